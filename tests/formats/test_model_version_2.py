"""The model dialog's file of version 2, as it was written. It must open, whole, for good."""

import json
import shutil
from pathlib import Path

from tests.web.serving import Site

FOLDER = Path(__file__).with_name("v2") / "served"


def test_the_model_settings(tmp_path):
    stored = json.loads((FOLDER / "model.json").read_text("utf-8"))
    with Site(shutil.copytree(FOLDER, tmp_path / "data")) as site:
        model = site.http.get("/api/status").json()["model"]
    assert model["typed"]["backup_base_url"] and stored.items() >= model["typed"].items()
    assert [role["key"] for role in model["roles"]] == ["none", "lost", "none"]
