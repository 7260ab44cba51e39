"""Copy Noto Serif Tibetan and its licence (SIL OFL 1.1) into the site's static files.

Usage: python scripts/fetch_font.py

Needs npm. Fontsource packages the Noto project's fonts as WOFF2; its Tibetan subset of the
regular weight is taken unchanged.
"""

import subprocess
import tarfile
import tempfile
from pathlib import Path

PACKAGE = "@fontsource/noto-serif-tibetan@5.3.0"
STATIC = Path(__file__).parents[1] / "src/tshol/web/static"
FILES = {
    "package/files/noto-serif-tibetan-tibetan-400-normal.woff2": "noto-serif-tibetan.woff2",
    "package/LICENSE": "noto-serif-tibetan-licence.txt",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=scratch, check=True)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            for member, name in FILES.items():
                content = archive.extractfile(member)
                assert content
                (STATIC / name).write_bytes(content.read())


if __name__ == "__main__":
    main()
