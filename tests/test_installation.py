"""Installed away from the checkout, the demo works: no file that it needs is left out."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
# The dependencies are this environment's, so that nothing is downloaded.
PIP_FLAGS = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index"]


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, timeout=300, **options)


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *PIP_FLAGS, "--wheel-dir", folder, ROOT)
    return next(folder.glob("tshol-*.whl"))


def git_url(folder):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    shutil.copytree(ROOT / "src", folder / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-C", folder]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "All", "--no-gpg-sign"]):
        run(*git, *arguments)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_the_installed_demo_works(tmp_path, source):
    target = tmp_path / "installed"
    package = source(tmp_path / "source")
    run(sys.executable, "-m", "pip", "install", *PIP_FLAGS, "--target", target, package)
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(target)}}
    run(sys.executable, "-c", "import tshol; assert 'installed' in tshol.__file__", **options)
    command = [target / "bin" / "tshol", "demo", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as demo:
        try:
            address = re.search(r"http://\S+/", demo.stdout.readline())[0]
            with urlopen(f"{address}api/search?q=lha+sa", timeout=60) as answer:
                assert json.load(answer)["exact_total"] > 0
            with urlopen(f"{address}?q=Losar&lang=zh", timeout=60) as page:
                assert "<mark" in page.read().decode()
        finally:
            demo.terminate()
