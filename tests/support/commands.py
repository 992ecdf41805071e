"""Running the real `muutto` command from a test."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

from portal.database.cluster import Cluster

MANAGE = Path(__file__).resolve().parents[2] / "manage.py"
PATIENCE = 240  # seconds; only a hung test waits this long


def wait_until(condition, what="the condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.1)
    return result


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=PATIENCE) as answer:
        return answer.read()


class Muutto:
    """One installation. Change `env` to configure it."""

    def __init__(self, data, logs, **env):
        self.data = data
        self.logs = logs
        self.env = {**os.environ, "MUUTTO_DATA": str(data), "OMP_NUM_THREADS": "1", **env}
        for only_for_pytest in ("DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"):
            self.env.pop(only_for_pytest, None)
        self.started = []

    def run(self, *arguments, check=True):
        done = subprocess.run(
            self._command(arguments), env=self.env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert not (check and done.returncode), f"muutto {arguments} failed:\n{done.stdout}\n{done.stderr}"
        return done

    def start(self, *arguments):
        """A command in the background. Its stdout and stderr go to the file `process.log`."""
        log = self.logs / f"{arguments[0]}-{len(self.started)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                self._command(arguments),
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        process.log = log
        self.started.append(process)
        return process

    def serve(self, *arguments, command="serve"):
        """Starts the site and waits until it answers at `process.url`."""
        port = free_port()
        process = self.start(command, "--port", port, *arguments)
        process.url = f"http://127.0.0.1:{port}"

        def answers():
            assert process.poll() is None, process.log.read_text()
            with suppress(OSError):
                return fetch(f"{process.url}/health/")

        wait_until(answers, "the site")
        return process

    def stop(self, process):
        process.send_signal(signal.SIGTERM)
        return process.wait(PATIENCE)

    def close(self):
        for process in self.started:
            if process.poll() is None:
                for member in [*psutil.Process(process.pid).children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
                process.wait()
            print(f"--- {process.log.name}\n{process.log.read_text()[-4000:]}")  # shown if the test failed

    def destroy(self):
        self.close()
        Cluster(self.data).destroy()

    @staticmethod
    def _command(arguments):
        return [sys.executable, str(MANAGE), *map(str, arguments)]
