"""How Python builds strings and lists."""

from collections.abc import Sequence

from guardlint.syntax.outline import Span
from guardlint.syntax.strings import Strings, between_quotes
from guardlint.syntax.tree import Node


def _contents(string: Node) -> Sequence[Span]:
    adjacent = string.raw is not None and string.raw.type == "concatenated_string"
    literals = [c.byte_range for c in string.raw.children if c.type == "string"] if adjacent else []
    spans = literals or [(string.start, string.end)]
    return [between_quotes(string.source.data, *span) for span in spans]


STRINGS = Strings(
    contents=_contents,
    keeping_methods=("format", "split", "strip"),
    keeping_functions=("format", "split", "dedent"),
    spreads=("list_splat",),
    adders=("append", "extend"),
)
