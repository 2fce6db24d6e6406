"""Find what an entrant's code needs that the organisers' Python may lack."""

from __future__ import annotations

import ast
import io
import tokenize
from collections.abc import Iterator

OLDEST_PYTHON = "3.9"  # the one in the competition's instructions

_TYPE_NAMES = ("bool", "bytes", "dict", "float", "int", "list", "set", "str", "tuple")


def too_new(source: bytes) -> str:
    """The first line that fails on the oldest Python, and why; or empty. Raises SyntaxError."""
    tree = ast.parse(source)
    try:
        ast.parse(source, feature_version=(3, int(OLDEST_PYTHON.partition(".")[2])))
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    found = [*_unions(tree), *_new_f_strings(source), *_new_library_names(source)]
    return "line {}: {}".format(*min(found)) if found else ""


def _new_library_names(source: bytes) -> Iterator[tuple[int, str]]:
    import vermin

    config = vermin.Config()
    config.add_target(f"{OLDEST_PYTHON}-")
    config.set_only_show_violations(True)
    config.set_format(vermin.formats.ParsableFormat())
    for report in vermin.visit(source, config).output_text().splitlines():
        _, line, _, _, version, feature = report.split(":", 5)
        advice = "If that is wrong, end the line with `# novermin`"
        yield int(line or 1), f"{feature} needs Python {version}. {advice}"


def _unions(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """`int | None` raises TypeError before 3.10, wherever it is evaluated. Vermin misses most."""
    futures = (n for n in tree.body if isinstance(n, ast.ImportFrom) and n.module == "__future__")
    postponed = any(alias.name == "annotations" for node in futures for alias in node.names)
    hints = (getattr(n, "annotation", None) or getattr(n, "returns", None) for n in ast.walk(tree))
    annotations = {node for hint in hints if hint for node in ast.walk(hint)}
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            sides = (ast.unparse(side).partition("[")[0] for side in (node.left, node.right))
            if node in annotations and not postponed:
                advice = "Begin the file with `from __future__ import annotations`"
                yield node.lineno, f"{ast.unparse(node)} needs Python 3.10. {advice}"
            elif node not in annotations and {"None", *_TYPE_NAMES}.intersection(sides):
                yield node.lineno, f"{ast.unparse(node)} needs Python 3.10"


def _new_f_strings(source: bytes) -> Iterator[tuple[int, str]]:
    """Only Python 3.12 and later read these, and their parser cannot be told to refuse them."""
    quotes: list[str] = []  # of the f-strings that are open
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        kind = tokenize.tok_name[token.type]
        inside = quotes[:-1] if kind in ("FSTRING_MIDDLE", "FSTRING_END") else quotes
        broken = kind == "NL" and any(len(quote) == 1 for quote in inside)
        if broken or (inside and any(mark in token.string for mark in (*inside, "\\"))):
            what = "an f-string's own quote, a backslash or a line break within its braces"
            yield token.start[0], f"{what} needs Python 3.12"
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
        elif kind == "FSTRING_END":
            quotes.pop()
