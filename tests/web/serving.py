"""A real server on a loopback port, and a real browser to look at it."""

import os
import shutil
import threading
import time
from contextlib import contextmanager

import httpx

from edamame.settings import Settings
from edamame.web.app import create_app
from edamame.web.server import Server, bind
from edamame.web.table import State

KEY = "sk-test-0123456789abcdef"
QUIET_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    # Fewer processes to start: the tests need no isolation between their own pages.
    "--disable-software-rasterizer",
    "--in-process-gpu",
    "--process-per-site",
    "--renderer-process-limit=1",
    "--disable-site-isolation-trials",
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

    @contextmanager
    def stopped(self):
        self.__exit__()
        try:
            yield
        finally:
            self.__enter__()

    def restart(self, settings=None):
        with self.stopped():
            self.settings = settings or self.settings

    def deal(self, **setup):
        return (
            self.http.post("/api/games", json={"seed": "rhino", **setup}).raise_for_status().json()
        )

    def scene(self, game):
        return self.http.get(f"/api/games/{game['id']}").raise_for_status().json()

    def stored_game(self, game):
        """With its keys, which the page may not be told."""
        return State.load(self.data / "games" / f"{game['id']}.json").record.game

    def send(self, game, action, **details):
        move = {"version": game["version"], "action": action, **details}
        return self.http.post(f"/api/games/{game['id']}/moves", json=move)

    def move(self, game, action, **details):
        """The scene once the move is made, however long a model takes."""
        game = self.send(game, action, **details).raise_for_status().json()
        while game["thinking"]:
            time.sleep(0.02)
            game = self.scene(game)
        return game

    def next_move(self, game):
        """The action and details of a player who follows the hints."""
        if not {"clue", "guess"} & set(game["actions"]):
            return "lexicon" if "lexicon" in game["actions"] else game["actions"][0], {}
        hints = self.http.get(f"/api/games/{game['id']}/hints").json()
        if "clue" in game["actions"]:
            return "clue", {name: hints["clues"][0][name] for name in ("clue", "number")}
        turn = game["turns"][-1]
        if "stop" in game["actions"] and len(turn["guesses"]) >= turn["number"]:
            return "stop", {}
        return "guess", {"word": hints["picks"][0]["word"]}

    def good_clue(self, game):
        return self.next_move(game)[1]["clue"]

    def finish(self, game):
        while not game["outcome"]:
            action, details = self.next_move(game)
            game = self.move(game, action, **details)
        return game


def client(url):
    return httpx.Client(base_url=url, timeout=60, trust_env=False, verify=False)
