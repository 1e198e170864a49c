"""`opwarden serve` as a process that can be killed, frozen and started again, and `opwarden runner`."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from bot.web.webhooks import WEBHOOK_ROUTE
from tests.support.background import wait_for
from tests.support.postgres import free_port
from tests.support.programs import required
from tests.support.scripted_runner import RUNNER_TOKEN

HURRIED = (sys.executable, "-m", "tests.support.hurried")
OPWARDEN = Path(sys.executable).with_name("opwarden")
ROOT = Path(__file__).parents[2]


class Served:
    """It has a data folder of its own, as on a machine of its own."""

    def __init__(self, github, name, database_url=None, command=HURRIED):
        self.folder = github.folder / name
        self.folder.mkdir()
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.webhook_url = self.url + WEBHOOK_ROUTE
        self.command = command
        self.process = None
        self._environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("OPWARDEN_")},
            **github.settings(self.folder / "data"),
            **({"OPWARDEN_DATABASE_URL": database_url} if database_url else {}),
            "OPWARDEN_RUNNER_TOKEN": RUNNER_TOKEN,
            "PYTHONPATH": str(ROOT),
        }

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.kill()

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def is_running(self):
        return self.process.poll() is None

    def start(self):
        with (self.folder / "log").open("a") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port)],
                cwd=self.folder,
                env=self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def wait_until_ready(self):
        wait_for(lambda: "Listening on" in self.log[self._log_start :] or not self.is_running)
        assert self.is_running, self.log
        return self

    def kill(self):
        """With its children, as when the machine dies."""
        if self.is_running:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def sent(self, request):
        """Whether this request to the fake GitHub came from this process."""
        if not request.transport or not self.is_running:
            return False
        _, port = request.transport.get_extra_info("peername")
        return any(c.laddr.port == port for c in psutil.Process(self.process.pid).net_connections("tcp4"))


@contextmanager
def real_runner(log, *arguments):
    required("bubblewrap", "bwrap")
    with (
        log.open("w") as output,
        subprocess.Popen([OPWARDEN, "runner", *arguments], stdout=output, stderr=output) as process,
    ):
        try:
            yield process
        finally:
            process.send_signal(signal.SIGTERM)
            try:
                process.wait(30)
            finally:
                process.kill()
                print(log.read_text())
