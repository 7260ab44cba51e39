"""A real nginx on loopback, running the manual's own example."""

import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
import trustme

_MANUAL = Path(__file__).parents[2] / "docs" / "deployment.md"
# As a stock nginx.conf: both logs are on, and the site's file is included in `http`.
_MAIN = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log info;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {site}
}}
"""


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in held]


def nginx_program():
    """Skips the calling test if there is none."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return program or pytest.skip("nginx is not installed")


@contextmanager
def nginx(folder, upstream, prefix, https_port, http_port):
    """Only names, ports and paths differ from the manual. Its authority is `folder`/ca.pem."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
    certificate.private_key_pem.write_to_path(folder / "privkey.pem")
    (site,) = re.findall(r"```nginx\n(.*?)```", _MANUAL.read_text("utf-8"), re.DOTALL)
    for theirs, ours in {
        "listen 443": f"listen 127.0.0.1:{https_port}",
        "listen 80": f"listen 127.0.0.1:{http_port}",
        "/etc/ssl/library.example": str(folder),
        "https://library.example": f"https://127.0.0.1:{https_port}",
        "http://127.0.0.1:8000": upstream,
        "/tibetan/": prefix,
    }.items():
        assert theirs in site
        site = site.replace(theirs, ours)
    (folder / "nginx.conf").write_text(_MAIN.format(site=site), "utf-8")
    command = [nginx_program(), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", https_port)):
                    break
                time.sleep(0.02)
            assert process.poll() is None, (folder / "error.log").read_text()
            yield
        finally:
            process.terminate()
