import json
import zipfile

import pytest

from edamame.entry.servers import local_server_instructions, server_rows, server_warnings
from edamame.settings import load_settings
from tests.entry.framework import pack_lightly

KEYS = {"api_key": "first-secret", "backup_api_key": "second-secret"}
TWO_SERVERS = {"base_url": "http://127.0.0.1:1/v1", "backup_base_url": "http://127.0.0.1:2/v1"}


def readme(entry):
    return (entry.folder / "README.md").read_text("utf-8")


@pytest.mark.parametrize("with_key", [False, True])
def test_each_roles_server_is_packed_and_its_key_only_when_asked(tmp_path, with_key):
    options = {"backup_options": {"temperature": 0, "reasoning_effort": None}}
    entry = pack_lightly(tmp_path, with_key=with_key, **TWO_SERVERS, **KEYS, **options)
    file = entry.folder / "edamame.json"
    packed = load_settings(file=file, packed=True, environ={})
    assert (
        packed.server("listener").url == entry.summary["Backup's server"] == "http://127.0.0.1:2/v1"
    )
    assert packed.server("backup").key == ("second-secret" if with_key else None)
    assert packed.backup_options == options["backup_options"]
    with zipfile.ZipFile(entry.archive) as archive:
        holders = [name for name in archive.namelist() if b"second-secret" in archive.read(name)]
    assert holders == (["players/Edamame/edamame.json"] if with_key else [])


def test_an_offline_entry_keeps_no_server(tmp_path):
    entry = pack_lightly(tmp_path, policy="offline", **TWO_SERVERS, **KEYS)
    stored = json.loads((entry.folder / "edamame.json").read_bytes())
    assert not {*TWO_SERVERS, *KEYS} & set(stored) and "Start the model" not in readme(entry)


def local(port, model, **more):
    chosen = {"primary_model": model, "backup_model": model, **more}
    return load_settings({"base_url": f"http://127.0.0.1:{port}/v1", **chosen}, environ={})


@pytest.mark.parametrize(
    ("port", "model", "instruction"),
    [
        (11434, "gpt-oss:20b", "\nollama pull gpt-oss:20b\nollama create gpt-oss:20b -f "),
        (11434, "gpt-oss:20b", "\nFROM gpt-oss:20b\nPARAMETER num_ctx 16384\n"),
        (11435, "gpt-oss:20b", "\nOLLAMA_HOST=127.0.0.1:11435 ollama pull gpt-oss:20b\n"),
        (11435, "gpt-oss:20b", '\n$env:OLLAMA_HOST="127.0.0.1:11435"; ollama pull gpt-oss:20b\n'),
        (11435, "gpt-oss:20b", "OLLAMA_NUM_PARALLEL=2 OLLAMA_KEEP_ALIVE=-1 ollama serve\n"),
        (8080, "maker/model-GGUF:Q8_0", "\nllama-server -hf maker/model-GGUF:Q8_0 "),
        (8000, "maker/model", "\nvllm serve maker/model "),
        (8000, "Qwen/Qwen3-8B", " --gpu-memory-utilization 0.45 --reasoning-parser qwen3\n"),
        (8000, "Qwen/Qwen3-4B-Instruct-2507", " --gpu-memory-utilization 0.45\n"),
        (11434, "two; words", "server at http://127.0.0.1:11434/v1 that offers `two; words`"),
    ],
)
def test_the_organisers_are_told_how_to_run_a_local_model(port, model, instruction):
    assert local_server_instructions(local(port, model)).count(instruction) == 1
    assert server_rows(local(port, model))["Outside services"].startswith("none")


def test_an_entry_for_the_installed_ollama_starts_no_server_and_suits_its_model(tmp_path):
    models = dict.fromkeys(("primary_model", "backup_model"), "gpt-oss:20b")
    entry = pack_lightly(tmp_path, base_url="http://localhost:11434/v1", **models)
    assert "ollama pull gpt-oss:20b" in readme(entry) and "ollama serve" not in readme(entry)
    stored = json.loads((entry.folder / "edamame.json").read_bytes())
    assert (stored["primary_effort"], stored["backup_effort"]) == ("medium", "low")
    assert "With port 11435" in " ".join(entry.warnings)


def test_an_effort_that_is_set_stays_and_other_models_keep_the_stock_ones():
    chosen = local(11435, "gpt-oss:20b", primary_effort="high")
    assert server_rows(chosen)["Efforts"] == "primary high, backup low"
    assert server_rows(local(11435, "qwen3:8b"))["Efforts"] == "primary high, backup none"


def test_a_hosted_primary_beside_a_local_backup_is_warned_of_by_role():
    settings = load_settings({"backup_base_url": "http://127.0.0.1:11434/v1"}, environ={})
    warnings = " ".join(server_warnings(settings))
    assert "NO API KEY for the primary" in warnings and "asked for OpenAI's" in warnings
    assert "Outside services" not in server_rows(settings)


def test_the_stand_ins_address_is_not_packed_unnoticed():
    settings = load_settings({"base_url": "http://127.0.0.1:8766/stand-in/v1"}, environ={})
    [warning] = server_warnings(settings)
    assert "is the stand-in" in warning and local_server_instructions(settings) == ""
