"""The server plays the gate that its settings name, and no request can name another."""

from edamame.settings import Settings
from tests.web.serving import Site

GATE = """
from pathlib import Path
from edamame.gates import allow

Path(__file__).with_suffix(".loaded").touch()

def gate(proposal, key, limits):
    Path(__file__).with_suffix(".asked").touch()
    return allow(proposal, 1, "One.")
"""


def test_only_the_settings_gate_is_loaded(tmp_path, model):
    for name in ("chosen", "requested"):
        (tmp_path / f"{name}.py").write_text(GATE)
    settings = Settings(base_url=model.url, gate=f"{tmp_path / 'chosen.py'}:gate")
    requested = {"gate": f"{tmp_path / 'requested.py'}:gate"}
    with Site(tmp_path / "data", settings) as site:
        site.http.put("/api/model", json={"primary_model": "big", **requested})
        site.http.post("/api/games", json={"seat": "guesser", "table": "solo", **requested})
        site.move(site.deal(seat="guesser", table="solo"), "advance")
    assert (tmp_path / "chosen.asked").exists()
    assert not (tmp_path / "requested.loaded").exists()
