"""A real server on a loopback port, and a real browser to look at it."""

import os
import shutil
import threading

import httpx

from edamame.settings import Settings
from edamame.web.app import create_app
from edamame.web.server import Server, bind

QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
# Read on import: the tests run with every EDAMAME_ variable removed.
CHROMIUM = os.environ.get("EDAMAME_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)


class Site:
    """`edamame serve` on a thread. `restart` keeps the port and the data folder."""

    def __init__(self, data, settings=None, token=None):
        self.data, self.settings, self.token = data, settings or Settings(), token
        self.port = 0

    def __enter__(self):
        listener = bind("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        ready = threading.Event()
        self._server = Server(create_app(self.settings, self.data, self.token), ready.set)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()
        assert ready.wait(60), "the server did not start"
        self.http = client(self.url)
        return self

    def __exit__(self, *error):
        self.http.close()
        self._server.should_exit = True
        self._thread.join()

    def restart(self, settings=None):
        self.__exit__()
        self.settings = settings or self.settings
        self.__enter__()


def client(url):
    return httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False)
