import json
import subprocess
import sys
import time

import pytest

# Even without a dashboard, Dask serves health checks, by default on every interface.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """Real processes, started by the documented commands."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self):
        from distributed import Client

        file = self.folder / "scheduler.json"
        self.scheduler = self._spawn("scheduler", "--port", "0", "--scheduler-file", str(file))
        deadline = time.monotonic() + 60
        while not (file.exists() and file.read_text().endswith("}")):
            assert self.scheduler.poll() is None and time.monotonic() < deadline
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False, timeout=3)

    def _spawn(self, *arguments):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def workers(self):
        return [each for each in self.processes[1:] if each.poll() is None]

    def resize(self, count):
        for worker in self.workers()[count:]:
            self.kill(worker)
        while len(self.workers()) < count:
            self._spawn("worker", self.address, "--no-nanny", "--nthreads", "2", "--local-directory", ".")
        deadline = time.monotonic() + 60
        while len(self.client.nthreads()) != count:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    def kill(self, process):
        process.kill()
        process.wait()

    def close(self):
        try:
            if hasattr(self, "client"):
                self.client.close()
        finally:
            for process in self.processes:
                self.kill(process)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    pytest.importorskip("distributed")
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.close()


@pytest.fixture
def cluster(running):
    if not running.workers():
        running.resize(1)
    return running
