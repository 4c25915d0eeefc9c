"""Add imports to a Go file where gofmt would put them, and remove unused ones."""

from __future__ import annotations

import re
from collections.abc import Sequence

from guardlint.syntax import tree as t
from guardlint.syntax.conventions import Replacement
from guardlint.syntax.imports import after_imports, without_imports
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# Packages that register something when they are loaded: a format, a hash, a handler or a driver.
_REGISTERING = (
    r"^(?:embed|expvar|net/http/pprof|time/tzdata|(?:golang\.org/x/)?image/(?:gif|jpeg|png|bmp|tiff|webp))$"
    r"|/(?:pq|mysql|\w*-?sqlite\w*|pgx(?:/v\d+)?/stdlib|go-mssqldb|clickhouse-go(?:/v\d+)?|encoding/gzip)$"
    r"|/(?:driver|dialect|plugin)s?/"
)


def add_imports(statements: Sequence[str], source: Source) -> list[Replacement]:
    declarations = (node for node in source.root.children if node.kind == "imports")
    group = next((node for node in declarations if re.match(r"import\s*\(\s*\n", node.text)), None)
    specs = [re.fullmatch(r'import\s+((?:\S+\s+)?"(.+)")', each.strip()) for each in statements]
    if group is None or not group.children or not all(specs):
        return after_imports(statements, source)
    lines: dict[int, str] = {}
    for spec in sorted(filter(None, specs), key=lambda spec: spec[2]):
        at = _place(spec[2], group.children)
        lines[at] = f"{lines.get(at, '')}\n\t{spec[1]}"
    return [(at, at, text) for at, text in sorted(lines.items())]


def _place(path: str, specs: Sequence[Node]) -> int:
    """Return the end of the line after which a path belongs: in order, among those of its kind."""
    source = specs[0].source
    kin = [spec for spec in specs if _is_standard(_path(spec)) == _is_standard(path)] or specs
    earlier = [spec for spec in kin if _path(spec) < path]
    line = source.line(earlier[-1].start) if earlier else source.line(kin[0].start) - 1
    while not earlier and source.text(*source.line_span(line)).lstrip().startswith("//"):
        line -= 1
    return source.line_span(line)[1]


def remove_imports(names: Sequence[Node]) -> list[Replacement]:
    """An unused import does not compile, so one that has an effect stays under the blank name."""
    specs = {
        name: spec for name in names if (spec := name.enclosing(t.IMPORT)) and _path(spec) != "C"
    }
    active = [spec for spec in specs.values() if _has_effect(spec)]
    blanked = [(spec.start, spec.children[-1].start, "_ ") for spec in active]
    return sorted([*blanked, *without_imports([n for n in specs if specs[n] not in active])])


def _has_effect(spec: Node) -> bool:
    # `crypto.SHA256.New()` works only once `crypto/sha256` is loaded.
    if _path(spec).startswith("crypto/"):
        return b"crypto." + _path(spec)[7:].upper().encode() in spec.source.data
    return re.search(_REGISTERING, _path(spec)) is not None


def _path(spec: Node) -> str:
    return spec.children[-1].value


def _is_standard(path: str) -> bool:
    return "." not in path.partition("/")[0]
