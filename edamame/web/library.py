"""The games in the data folder."""

from __future__ import annotations

import secrets
import threading
from contextlib import nullcontext
from pathlib import Path

from fallback.errors import InputError

from ..engine.judge import Judge
from ..engine.match import Match
from ..engine.players import Edamame, seat_people
from ..game.pool import normal_seed
from ..settings import Settings
from . import limits
from .files import Damaged, delete_file
from .limits import Refusal
from .provider import Provider
from .setup import Setup, random_seed
from .state import State
from .table import Table
from .wordlists import WordLists


class Library:
    def __init__(self, folder: Path, provider: Provider, wordlists: WordLists) -> None:
        self._folder = folder
        self._provider = provider
        self._wordlists = wordlists
        self._tables: dict[str, Table] = {}
        self._adding = threading.Lock()

    @property
    def changed_at(self) -> str:
        """Changes whenever a game is saved or deleted."""
        return str(self._folder.stat().st_mtime_ns) if self._folder.is_dir() else ""

    def get(self, game_id: str) -> Table:
        if not (game_id.isalnum() and len(game_id) <= 32):
            raise Refusal(404, "There is no such game.")
        if table := self._tables.get(game_id):
            return table
        return self._tables.setdefault(game_id, Table(self._path(game_id), self._provider))

    def all(self) -> tuple[list[tuple[Table, State]], list[Damaged]]:
        """The games, latest first, and the files that cannot be read."""
        games, problems = [], []
        for path in sorted(self._folder.glob("*.json")):
            try:
                table = self.get(path.stem)
                games.append((table, table.moment().state))
            except InputError as error:
                problem = f"A saved game is left out: {str(error).rstrip('.')}."
                problems.append(Damaged(path.stem, problem))
            except Refusal:
                if path.exists():
                    problem = f"{path} is left out: name it with letters and digits only."
                    problems.append(Damaged(path.stem, problem))
        return sorted(games, key=lambda game: -game[0].saved_at), problems

    def create(self, setup: Setup) -> Table:
        self._provider.refuse_key(setup.seed, "The seed")
        self._provider.refuse_key(setup.wordlist, "The word list's name")
        policy = setup.policy or self._provider.policies(duet=setup.duet)[0]
        self._provider.require_policy(policy, duet=setup.duet)
        name, digest = setup.wordlist, setup.wordlist_digest
        words = self._wordlists.find(name, digest) if name else None
        if words and setup.seed and digest not in ("", words.digest):
            raise InputError(f"Your list “{words.name}” has other words than this link's list.")
        settled = {
            "seed": setup.seed or random_seed(),
            "policy": policy,
            "wordlist": words.name if words else "",
            "wordlist_digest": words.digest if words else "",
        }
        setup = setup.model_copy(update=settled)
        game = setup.deal(words.words if words else None)
        match = Match(
            game,
            seat_people(game, setup.own_seats, Edamame(Settings(policy=setup.policy))),
            seed=normal_seed(setup.seed),
            judge=Judge(None, setup.rules),
        )
        game_id = secrets.token_hex(8)
        with self._adding:
            self._require_room()
            State(setup, match.record).save(self._path(game_id))
        return self.get(game_id)

    def delete(self, game_id: str) -> None:
        table = self._tables.get(game_id)  # a damaged file has none
        with table.closing() if table else nullcontext():
            delete_file(self._folder, game_id, "There is no such game.")
        self._tables.pop(game_id, None)

    def _require_room(self) -> None:
        if len(list(self._folder.glob("*.json"))) < min(limits.OPEN_GAMES, limits.SAVED_GAMES):
            return
        games = self.all()[0]
        if sum(not state.record.over for _, state in games) >= limits.OPEN_GAMES:
            raise Refusal(
                429, f"The limit is {limits.OPEN_GAMES} unfinished games. Finish or delete one."
            )
        if len(games) >= limits.SAVED_GAMES:
            raise Refusal(429, f"The limit is {limits.SAVED_GAMES:,} saved games. Delete one.")

    def _path(self, game_id: str) -> Path:
        return self._folder / f"{game_id}.json"
