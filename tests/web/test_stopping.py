import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

import yomifuda

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends signals")
ROOT = Path(__file__).parents[2]


@pytest.fixture
def launcher(tmp_path):
    """A copy of run.py whose environment is this one."""
    folder = tmp_path.resolve() / "checkout"
    (folder / ".venv/bin").mkdir(parents=True)
    (folder / "pyproject.toml").touch()
    (folder / ".venv/installed").write_bytes(os.fsencode(folder))
    python = folder / ".venv/bin/python"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    return shutil.copy(ROOT / "run.py", folder)


@pytest.mark.parametrize(
    ("name", "is_built"), [("SIGINT", False), ("SIGTERM", True), ("SIGINT", True), ("SIGHUP", True)]
)
def test_a_stopped_server_leaves_nothing_behind(tmp_path, launcher, reviews, name, is_built):
    store = tmp_path / "work" / "a.yomi"
    store.parent.mkdir()
    if is_built:
        with yomifuda.build(reviews, topics=2, iterations=5) as built:
            built.save(store)
    command = [sys.executable, launcher, "serve", store, "--port", "0"]
    environment = os.environ | {"TMPDIR": str(store.parent)}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = urlsplit(re.search(r"http://[\d.:]+", server.stderr.readline())[0])
            for waiting in ("upload=1&name=a.tsv", "upload=2&folder=notes&name=b/c.md"):
                assert httpx.post(
                    f"{address.geturl()}/api/upload?{waiting}", content="text", trust_env=False
                ).is_success
            request = "GET /api/export" if is_built else "POST /api/upload?name=a.csv"
            headers = (
                f"Host: {address.netloc}\r\nContent-Type: application/octet-stream\r\nContent-Length: 99"
            )
            with socket.create_connection((address.hostname, address.port)) as client:
                client.sendall(f"{request} HTTP/1.1\r\n{headers}\r\n\r\ntext".encode())
                if is_built:
                    assert b"200" in client.recv(100)
                while not is_built and not list(store.parent.rglob("*.csv")):
                    time.sleep(0.02)
                server.send_signal(number := getattr(signal, name))
                said = server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert server.returncode in (128 + number, -number)
    assert "Traceback" not in said
    assert list(store.parent.iterdir()) == [store] * is_built
