import io
import json
import random
import re
from dataclasses import replace
from html import unescape
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from edamame.arena.erratic import Habits
from edamame.arena.lineup import Fixture
from edamame.arena.report import page, paper
from edamame.arena.report.outline import tournament_outline
from edamame.arena.report.tables import Table
from edamame.arena.results import Played
from edamame.arena.summary import Scoreboard
from edamame.engine.match import Match
from edamame.engine.players import ViewPlayer, job_of
from edamame.game.classic import ClassicGame
from edamame.game.duet import DuetGame
from edamame.trace import Attempt, Decision, Pick, Proposal, Ranking, Trace, Usage
from tests.arena.lineups import keyless
from tests.cli.command import edamame

OLD_RESULTS = Path(__file__).parents[1] / "formats" / "v1" / "results.jsonl"
NASTY = r"[a]*_b_|<i>&amp; $x^2$ #1 ~{}\input 50% `c`"
GAME = ClassicGame.deal(0)
OURS, ASSASSIN = (GAME.words[GAME.key.index(kind)] for kind in ("Red", "Assassin"))


@pytest.fixture(scope="module")
def lost():
    """A model's game that ends on a near tie, with its setup and its outline."""
    proposal = Proposal("ZEPHYR", 1, (OURS,), reasoning="<script>light\x1b\ud800")
    heard = (Ranking("literal", (OURS, ASSASSIN)),)
    attempt = Attempt("primary", "m", 1, proposal, Decision("accept", 1, "Fine."), heard)
    clue = Trace("codemaster", "simulate", "primary", "ZEPHYR", 1, (OURS,), attempts=(attempt,))
    clue = replace(clue, usage=(Usage("m", 1, 1000, 500, 0, 200),))
    picks = (Pick(ASSASSIN, 0.41, False), Pick(OURS, 0.4, False))
    plan = Trace("guesser", "wordllama", "lexicon", "ZEPHYR", 1, (), picks, 1)
    agent = SimpleNamespace(give_clue=lambda view: clue, plan=lambda view: plan)
    players = {"Red codemaster": ViewPlayer(agent, "Al"), "Red guesser": ViewPlayer(agent, "Bo")}
    played = Played(Fixture(0, 0, "Red"), Match(GAME, players, seed=0).run())
    setup = keyless().setup()
    scoreboard = Scoreboard(setup)
    scoreboard.add(played)
    return setup, played, tournament_outline(scoreboard.summary({"m": (1, 10)}))


def page_of(lost, copies=1):
    setup, played, outline = lost
    out = io.StringIO()
    page.write_page(out, outline, [(setup, played)] * copies, {})
    return out.getvalue()


def test_the_page_tells_why_a_game_was_lost(lost):
    html = page_of(lost).encode().decode()
    text = unescape(re.sub("<[^>]+>", "", html))
    assert "<script>" not in html and r"reasoning: <script>light\x1b\ud800" in text
    assert f"literal listener: {OURS}, {ASSASSIN}" in text
    assert f"ranking {ASSASSIN} 41%; it would leave {OURS} 40%" in text
    assert f"near tie {ASSASSIN} over {OURS}" in text
    assert f"The guesser (Bo) put {ASSASSIN} at 41%, and nearly chose {OURS}." in text
    assert "Al Red codemaster" in text and "wordllama 1" in text and "lexicon" not in text


def test_a_lost_duet_shows_both_sides_of_the_key(lost):
    game, dice = DuetGame.deal(0), random.Random(0)
    players = {seat: Habits(0.3).player("Al", job_of(seat), dice) for seat in game.seats}
    played = Played(Fixture(0, 0, "A"), Match(game, players, seed=0).run())
    html = page_of((keyless("duet").setup(), played, lost[2]))
    assert html.count('class="board"') == html.count(' fatal"') == 2
    assert html.count("<details><summary><b>Seed 0") == 1


def test_a_long_page_says_where_it_starts_to_abridge(lost, monkeypatch):
    monkeypatch.setattr(page, "TOLD_IN_FULL", 2)
    assert [page_of(lost, n).count("From here on") for n in (2, 4)] == [0, 1]


def test_an_estimated_cost_is_marked(lost):
    outline = lost[2]
    assert outline.tiles["Cost"] == "~$0.0060 (~1,500 tokens)"
    [table] = (table for table in outline.details if table.title == "Tokens and cost")
    assert {"1,000", "~500", "~$0.0060"} <= set(table.rows[0]) and "200 of" in table.note


def with_table(outline, *rows):
    table = Table("Results", [NASTY, "Score"], rows, "A note.")
    return replace(outline, results=[table], details=[], warnings=["Mostly its fallback."])


def test_markdown_reads_back_as_the_same_cells(lost):
    text = paper.markdown(with_table(lost[2], [NASTY, "7.25 (6.90 to 7.60)"], ["a\nb", "<1 ms"]))
    html = MarkdownIt().enable(["table", "strikethrough"]).render(text)
    cells = [(c.text, len(c)) for c in ElementTree.fromstring(f"<p>{html}</p>").iterfind(".//td")]
    assert cells == [(cell, 0) for cell in (NASTY, "7.25 (6.90 to 7.60)", "a b", "<1 ms")]
    assert "**Warning:** Mostly its fallback." in text


def test_latex_escapes_names_and_keeps_intervals_and_warnings(lost):
    text = paper.latex(with_table(lost[2], [NASTY, "-1.5% (-3.0% to +0.2%)"], ["x--y gpt-5", "-"]))
    assert (
        r"{[}a{]}{*}\_b\_\textbar{}\textless{}i\textgreater{}\&amp; \$x\textasciicircum{}2\$ \#1 "
        r"\textasciitilde{}\{\}\textbackslash{}input 50\% {`}c{`} & "
        r"$-$1.5\% {\footnotesize[$-$3.0\%, +0.2\%]} \\"
    ) in text
    assert r"x{-}{-}y gpt-5 & -- \\" in text
    assert "A note. Mostly its fallback.}" in text


def test_old_results_export_with_their_paired_difference(tmp_path):
    exports = ["--markdown", tmp_path / "a.md", "--latex", tmp_path / "a.tex"]
    outcome = edamame("report", OLD_RESULTS, "--json", *exports, "--plots", tmp_path / "plots")
    figure = "{estimate:+.2f} ({low:+.2f} to {high:+.2f})".format(
        **json.loads(outcome.out)["comparisons"][0]["differences"]["score"]
    )
    plots = {path.stem: ElementTree.parse(path).getroot() for path in tmp_path.glob("plots/*.svg")}
    assert {"paired-difference", "difference-by-board", "score-distribution"} < set(plots)
    assert figure in "".join(plots["paired-difference"].itertext())
    assert figure in (tmp_path / "a.md").read_text("utf-8")
    assert r"\label{tab:paired-differences}" in (tmp_path / "a.tex").read_text("utf-8")
    for form in ("pdf", "png"):
        assert {path.stem for path in tmp_path.glob(f"plots/*.{form}")} == set(plots)
    assert all(paper.is_plot_name(path.name) for path in tmp_path.glob("plots/*"))
    for _ in range(2):  # each replaces its own kind
        edamame("report", OLD_RESULTS, *exports, "--csv", tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--latex", "a", "--markdown", "a"], "Two exports"),
        (["--html", "a", "--plots", "a"], "Two exports"),
        (["--latex", OLD_RESULTS], "overwrite results"),
        (["--plots", OLD_RESULTS], "needs a folder"),
        (["--markdown", "."], "is a folder"),
    ],
)
def test_an_export_that_would_lose_something_is_refused(flags, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cause in edamame("report", OLD_RESULTS, *flags, code=2).err
    assert not list(tmp_path.iterdir())


OWN_FILES = {
    "--html": ("index.html", "<!doctype html><title>My site</title>"),
    "--csv": ("words.csv", "seed,word\n1,whale\n"),
    "--markdown": ("README.md", "# Duet, my notes\n"),
    "--latex": ("paper.tex", "\\usepackage{booktabs,graphicx}"),
    "--plots": ("score-distribution.png", "a drawing"),
}


@pytest.mark.parametrize("command", [["arena"], ["rehearse"], ["report", OLD_RESULTS]])
@pytest.mark.parametrize("flag", OWN_FILES)
def test_no_export_replaces_a_file_of_another_kind(tmp_path, command, flag):
    name, text = OWN_FILES[flag]
    (tmp_path / name).write_text(text)
    refused = edamame(*command, flag, tmp_path if flag == "--plots" else tmp_path / name, code=2)
    assert f"{name} is not " in refused.err and not refused.out
    assert [path.read_text() for path in tmp_path.iterdir()] == [text]
