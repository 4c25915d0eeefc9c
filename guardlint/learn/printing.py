"""Print a node as pattern text, from its own punctuation and what stands in for its children."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

REST = "..."
LISTS = frozenset({t.ARGUMENTS, t.PARAMETERS, t.OBJECT, "dictionary", "elements", "array"})
# Optional parts that the text around them cannot do without.
WRITTEN = ("?declares", "?declarator", "?item", "?format", "?clause", "?body", t.NAME_ROLE)
# What leads in to an optional part, and goes when that goes.
_LEAD_IN = r"(?:\bas|\belse:?|\bfrom|->|[:=])\s*$"
_BRACKETS = {"(": ")", "[": "]", "{": "}"}
# The brackets of a list that has none in the source, as YAML's blocks have not.
_IMPLIED = {t.ARGUMENTS: "(", t.OBJECT: "{", "array": "["}


def spliced(node: Node, write: Callable[[Node], str], kept: Collection[Node]) -> str:
    """Return a node on one line, with its children as `write` has them and no optional ones."""
    if not node.children:
        return node.text
    text, at, dropped = "", node.start, False
    for child in node.children:
        if child.start < at or child.end > node.end:
            continue
        text, at = _joined(text, _gap(node, at, child.start), dropped), child.end
        optional = child.role.startswith(t.OPTIONAL) and child.role not in WRITTEN
        dropped = optional and child not in kept
        if not dropped:
            text += write(child) + "\n" * (child.kind == t.DECORATOR)
        elif child.role == "?chain":
            text += "." * (node.kind == t.MEMBER)
        else:
            text = re.sub(_LEAD_IN, "", text)
    return _joined(text, _gap(node, at, node.end), dropped)


def _joined(text: str, gap: str, dropped: bool) -> str:
    if dropped and text.endswith("(") and gap.startswith(")"):
        return text[:-1].rstrip() + gap[1:]
    gap = gap.lstrip(";") if dropped else gap
    return text + (gap.lstrip() if text.endswith((" ", "\n")) else gap)


def _gap(node: Node, start: int, end: int) -> str:
    """Return the keywords and punctuation between two children."""
    source = node.source
    code = bytes(source.data[at] for at in range(start, end) if not source.in_comment(at))
    gap = code.decode(errors="replace").replace("\\\n", "")
    return re.sub(r"\s+", " ", re.sub(r"\s*\n\s*(?=[.)\]])|(?<=[.(\[])\s+", "", gap))


def bracketed(node: Node, items: Sequence[str]) -> str:
    """Return arguments, entries or statements between the node's own brackets."""
    items = [REST, *items, REST] if node.kind == t.PARAMETERS else [*filter(None, items)]
    items = [x for item, run in groupby(items) for x in ([item] if item == REST else run)]
    items = items or [REST] * bool(node.children)
    first = node.text.strip()[:1]
    opens = not node.children or node.children[0].start > node.start
    opening = first if opens and first in _BRACKETS else ""
    if node.kind == "command":
        return " ".join(items)
    if node.kind == t.BLOCK:
        return _block(node, items, opening)
    inner = ", ".join(items)
    if not opening and not (node.kind == t.ARGUMENTS and inner.startswith(("(", "{", "`"))):
        opening = _IMPLIED.get(node.kind, "")
    padding = " " * (node.kind == t.OBJECT and bool(inner))
    return f"{opening}{padding}{inner}{padding}{_BRACKETS.get(opening, '')}"


def _block(node: Node, statements: Sequence[str], opening: str) -> str:
    inner = "; ".join(statement.rstrip(";") for statement in statements)
    if opening:
        return f"{{ {inner} }}" if inner else "{}"
    if node.raw is None:
        return inner  # a lone statement or expression, which the tree puts in a block
    return "".join(f"\n    {line}" for each in statements for line in each.split("\n")) + "\n"


def in_template(node: Node, write: Callable[[Node], str], wanted: Collection[Node]) -> str:
    """Return a template string with one of its expressions and none of its wording, if it can be."""
    parts = [child for child in node.operands if child.kind != t.TEXT]
    opening = re.match(r"\w*[\"'`]", node.text)
    if opening is None or not parts:
        return ""
    part = next((each for each in parts if each in wanted), parts[0])
    dollar = "$" * ("${" in node.text and opening[0] in ("`", '"'))
    return f"{opening[0]}...{dollar}{{{write(part)}}}...{opening[0][-1]}"


def tidy(pattern: str, node: Node) -> str:
    """Finish the pattern for a node, so that it parses alone."""
    if node.kind in ("jsx_tag", "jsx_element"):
        pattern = re.sub(r"(?<=\w)=(\$\w+)", r"={\1}", pattern)
    if node.kind == "jsx_tag":
        # An opening tag is a whole pattern only when it closes itself.
        pattern = re.sub(r"\s*/?>$", " />", pattern)
    return re.sub(r" +\n", "\n", re.sub(r" +:\s*\n", ":\n", pattern)).strip().rstrip(";")
