"""What `pack` says about an entry's model servers: to the entrant, and to the organisers."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from ..agents.policies import policy_for
from ..settings import FILE_NAME, KEY_SETTINGS, OPENAI_URL, ROLES, Server, Settings, variable_for

_OLLAMA_PORT, _VLLM_PORT, _LLAMA_CPP_PORT = 11434, 8000, 8080
_CONTEXT_TOKENS = 16_384  # holds a prompt and the largest reply that is asked for
_SAFE_IN_A_COMMAND = re.compile(r"\w[\w./:@-]*", re.ASCII)


def server_rows(settings: Settings) -> dict[str, str]:
    """Rows for the table of what the entry plays with."""
    rows = {}
    for server, roles in _roles_by_server(settings).items():
        role, setting = roles[0], KEY_SETTINGS[ROLES.index(roles[0])]
        missing = f'none packed: set {variable_for(setting)}, or add "{setting}" to {FILE_NAME}'
        key = "none packed; a local server seldom asks for one" if _is_local(server) else missing
        whose = "" if role == "primary" else f"{role.capitalize()}'s "
        rows[f"{whose}server".capitalize()] = server.url
        rows[f"{whose}API key"] = f"in {FILE_NAME}; keep it private" if server.key else key
    if all(map(_is_local, _roles_by_server(settings))):
        rows["Outside services"] = "none; the models run on the tournament's computer"
    return rows


def server_warnings(settings: Settings) -> list[str]:
    warnings, servers = [], _roles_by_server(settings)
    loss = "every move" if len(servers) == 1 else "that server's part"
    for server, roles in servers.items():
        if _is_local(server):
            warnings.append(
                f"The server {server.url} is on this computer. Unless the organisers run it on"
                f" theirs, as the entry's README asks, the entry will play {loss} on its fallback."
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
        if _is_local(server)
    ]
    if not steps:
        return ""
    paragraphs = [
        "## Start the model server first",
        "This entry asks a model that runs on your computer. Both of its agents share the server."
        " Start it before the games and leave it running. Only the download needs the internet.",
        *steps,
        "Then run the `doctor` command above. It loads each model, and ends with `Ready` when all"
        " have answered in time. If the first load is slow, run it again. Should a server stop"
        " during the tournament, the entry goes on with legal but weaker moves, and says so.",
    ]
    return "\n" + "\n\n".join(paragraphs) + "\n"


def _how_to_start(url: str, models: list[str]) -> str:
    """Each program is known by its usual port."""
    port, model = urlsplit(url).port, models[0]
    safe = all(map(_SAFE_IN_A_COMMAND.fullmatch, models))
    if safe and port == _OLLAMA_PORT:
        intro = (
            "Install Ollama from ollama.com. Set the environment variables"
            f" `OLLAMA_CONTEXT_LENGTH={_CONTEXT_TOKENS}`, `OLLAMA_NUM_PARALLEL=2` and"
            " `OLLAMA_KEEP_ALIVE=-1`, and start it with `ollama serve`. In a second terminal, run:"
        )
        commands = [f"ollama pull {name}" for name in models]
    elif safe and port == _VLLM_PORT and len(models) == 1:
        intro = "Install vLLM, which needs Linux or WSL, with `pip install vllm`. Then run:"
        commands = [f"vllm serve {model} --host 127.0.0.1 --max-model-len {_CONTEXT_TOKENS}"]
    elif safe and port == _LLAMA_CPP_PORT and len(models) == 1 and "gguf" in model.lower():
        intro = "Install a release of llama.cpp that is built for your graphics card. Then run:"
        source = "-m" if model.lower().endswith(".gguf") else "-hf"
        commands = [f"llama-server {source} {model} -c {2 * _CONTEXT_TOKENS} -np 2 -ngl 999"]
    else:
        names = " and ".join(f"`{name.replace('`', '')}`" for name in models)
        return f"Run a Chat Completions server at {url} that offers {names}."
    return "\n".join([f"For {url}: {intro}", "", "```", *commands, "```"])


def _roles_by_server(settings: Settings) -> dict[Server, list[str]]:
    listens = policy_for(settings).has_listeners or settings.rules == "table"
    roles: dict[Server, list[str]] = {}
    for role in ROLES if listens else ROLES[:2]:
        roles.setdefault(settings.server(role), []).append(role)
    return roles


def _models(settings: Settings, roles: list[str]) -> list[str]:
    return list(dict.fromkeys(settings.model(role) for role in roles))


def _is_local(server: Server) -> bool:
    host = urlsplit(server.url).hostname or ""
    return host in ("localhost", "::1") or host.startswith("127.")
