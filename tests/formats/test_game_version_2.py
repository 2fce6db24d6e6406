"""A game record of version 2, as it was written. It must open, whole, for good."""

import json
from pathlib import Path

from edamame.engine.record import VERSION
from edamame.engine.record_file import load_record

PATH = Path(__file__).with_name("v2") / "none_of_ours.json"


def test_a_game():
    record = load_record(PATH)
    assert record.game.turns[0].none_of_ours and record.forfeit_rule == "repeated"
    upgraded = {**json.loads(PATH.read_text("utf-8")), "version": VERSION}
    assert json.loads(json.dumps(record.to_json())) == upgraded
