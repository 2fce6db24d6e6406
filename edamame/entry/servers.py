"""What `pack` says about an entry's model servers: to the entrant, and to the organisers."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from ..agents.policies import policy_for
from ..llm.route import is_local
from ..settings import FILE_NAME, KEY_SETTINGS, OPENAI_URL, ROLES, Server, Settings, variable_for
from ..testing.server import is_stand_in

_INSTALLED_OLLAMA_PORT, _OWN_OLLAMA_PORT, _VLLM_PORT, _LLAMA_CPP_PORT = 11434, 11435, 8000, 8080
_SHARE_OF_THE_CARD = 0.45  # vLLM would take nine tenths, and leave the opponent nothing
# Without its parser, vLLM holds a model to the schema from its first token, so it cannot think.
_REASONING_PARSERS = {
    "gpt-oss": "openai_gptoss",
    "deepseek-r1": "deepseek_r1",
    "qwq": "deepseek_r1",
    "qwen3": "qwen3",
    "glm-4.5": "glm45",
    "gemma-4": "gemma4",
}
# These versions of those families never think, and a parser could take their answer for thought.
_NEVER_THINKS = re.compile("instruct|coder")
_CONTEXT_TOKENS = 16_384  # holds a prompt and the largest reply that is asked for
_SAFE_IN_A_COMMAND = re.compile(r"\w[\w./:@-]*", re.ASCII)


def server_rows(settings: Settings) -> dict[str, str]:
    """Rows for the table of what the entry plays with."""
    rows = {"Efforts": f"primary {settings.primary_effort}, backup {settings.backup_effort}"}
    for server, roles in _roles_by_server(settings).items():
        role, setting = roles[0], KEY_SETTINGS[ROLES.index(roles[0])]
        missing = f'none packed: set {variable_for(setting)}, or add "{setting}" to {FILE_NAME}'
        key = "none packed; a local server seldom asks for one" if is_local(server.url) else missing
        whose = "" if role == "primary" else f"{role.capitalize()}'s "
        rows[f"{whose}server".capitalize()] = server.url
        rows[f"{whose}API key"] = f"in {FILE_NAME}; keep it private" if server.key else key
    if all(is_local(server.url) for server in _roles_by_server(settings)):
        rows["Outside services"] = "none; the models run on the tournament's computer"
    return rows


def server_warnings(settings: Settings) -> list[str]:
    warnings, servers = [], _roles_by_server(settings)
    loss = "every move" if len(servers) == 1 else "that server's part"
    for server, roles in servers.items():
        if is_stand_in(server.url):
            warnings.append(
                f"{server.url} is the stand-in, which the organisers do not have. This entry is"
                " only good for trying out. Pack again without that address before you send it."
            )
        elif is_local(server.url):
            warnings.append(
                f"The server {server.url} is on this computer. Unless the organisers run it on"
                f" theirs, as the entry's README asks, the entry will play {loss} on its fallback."
            )
            if urlsplit(server.url).port == _INSTALLED_OLLAMA_PORT:
                warnings.append(
                    "The server that Ollama's installer starts takes one request at a time, so a"
                    f" slow primary holds up the backup. With port {_OWN_OLLAMA_PORT} in the"
                    " address, the organisers start one that takes several."
                )
            defaults = {Settings.primary_model, Settings.backup_model}
            if stock := defaults.intersection(_models(settings, roles)):
                warnings.append(
                    f"{server.url} is asked for OpenAI's {' and '.join(sorted(stock))}. Name your"
                    " own models with --primary-model and --backup-model."
                )
        elif not server.key:
            whose = "" if len(servers) == 1 else f" for the {roles[0]}"
            warnings.append(
                f"This entry has NO API KEY{whose}. Unless the organisers supply one"
                f"{'' if server.url == OPENAI_URL else ', or the server needs none'}, it will play"
                f" {loss} on its fallback. Pack with --with-key, or with --policy offline if that"
                " is what you want."
            )
    return warnings


def local_server_instructions(settings: Settings) -> str:
    """A section of the organisers' README; empty unless they must run a server."""
    steps = [
        _how_to_start(server.url, _models(settings, roles))
        for server, roles in _roles_by_server(settings).items()
        if is_local(server.url) and not is_stand_in(server.url)
    ]
    if not steps:
        return ""
    paragraphs = [
        "## Start the model server first",
        "This entry asks a model that runs on your computer. Both of its agents share the server."
        " It must run during the games. Only the download needs the internet.",
        *steps,
        "Then run the `doctor` command above. It loads each model, and ends with `Ready` when all"
        " have answered in time. If the first load is slow, run it again. Should a server stop"
        " during the tournament, the entry goes on with legal but weaker moves, and says so.",
    ]
    return "\n" + "\n\n".join(paragraphs) + "\n"


def _how_to_start(url: str, models: list[str]) -> str:
    """Each program is known by its port."""
    port, model = urlsplit(url).port, models[0]
    safe = all(map(_SAFE_IN_A_COMMAND.fullmatch, models))
    if safe and port == _INSTALLED_OLLAMA_PORT:
        steps = _installed_ollama(models)
    elif safe and port == _OWN_OLLAMA_PORT:
        steps = _own_ollama(models)
    elif safe and port == _VLLM_PORT and len(models) == 1:
        steps = _vllm(model)
    elif safe and port == _LLAMA_CPP_PORT and len(models) == 1 and "gguf" in model.lower():
        source = "-m" if model.lower().endswith(".gguf") else "-hf"
        steps = [
            "Install a release of llama.cpp that is built for your graphics card. Then run:",
            _block(f"llama-server {source} {model} -c {2 * _CONTEXT_TOKENS} -np 2 -ngl 999"),
        ]
    else:
        names = " and ".join(f"`{name.replace('`', '')}`" for name in models)
        return f"Run a Chat Completions server at {url} that offers {names}."
    return f"For {url}: " + "\n\n".join(steps)


def _installed_ollama(models: list[str]) -> list[str]:
    """That server reads no variable that is set later, so each model carries its own context."""
    steps = [
        "Install Ollama from ollama.com. Its installer starts the server that this entry uses."
    ]
    for name in models:
        steps += [
            f"To give `{name}` a context that holds a whole move, save this as `Modelfile.txt`:",
            _block(f"FROM {name}", f"PARAMETER num_ctx {_CONTEXT_TOKENS}"),
            "Then run, in the same folder:",
            _block(f"ollama pull {name}", f"ollama create {name} -f Modelfile.txt"),
        ]
    return steps


def _own_ollama(models: list[str]) -> list[str]:
    host = {"OLLAMA_HOST": f"127.0.0.1:{_OWN_OLLAMA_PORT}"}
    tuned = {
        **host,
        "OLLAMA_CONTEXT_LENGTH": str(_CONTEXT_TOKENS),
        "OLLAMA_NUM_PARALLEL": "2",
        "OLLAMA_KEEP_ALIVE": "-1",
    }
    runs = [(tuned, "ollama serve"), *((host, f"ollama pull {name}") for name in models)]
    posix = [" ".join([*(f"{n}={v}" for n, v in given.items()), run]) for given, run in runs]
    windows = [
        "; ".join([*(f'$env:{n}="{v}"' for n, v in given.items()), run]) for given, run in runs
    ]
    return [
        "Install Ollama from ollama.com. The server that its installer starts can stay as it is,"
        " since this entry has its own, on another port. Run the first line and leave it running;"
        " run the rest in a second terminal. On Linux or macOS:",
        _block(*posix),
        "In PowerShell on Windows:",
        _block(*windows),
    ]


def _vllm(model: str) -> list[str]:
    command = f"vllm serve {model} --host 127.0.0.1 --max-model-len {_CONTEXT_TOKENS}"
    command += f" --gpu-memory-utilization {_SHARE_OF_THE_CARD}"
    name = model.lower()
    parsers = [parser for family, parser in _REASONING_PARSERS.items() if family in name]
    if parsers and not _NEVER_THINKS.search(name):
        command += f" --reasoning-parser {parsers[0]}"
    return [
        "Install vLLM, which needs Linux or WSL, with `pip install vllm`. Then run:",
        _block(command),
    ]


def _block(*lines: str) -> str:
    return "\n".join(["```", *lines, "```"])


def _roles_by_server(settings: Settings) -> dict[Server, list[str]]:
    listens = policy_for(settings).has_listeners or settings.rules == "table"
    roles: dict[Server, list[str]] = {}
    for role in ROLES if listens else ROLES[:2]:
        roles.setdefault(settings.server(role), []).append(role)
    return roles


def _models(settings: Settings, roles: list[str]) -> list[str]:
    return list(dict.fromkeys(settings.model(role) for role in roles))
