"""YAML, built from libyaml's events, with aliases and merge keys resolved."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from guardlint.languages.bash import Jobs, shell_in_jobs
from guardlint.languages.yaml.templates import Splice, masked, unmasked
from guardlint.model import PastLimitError
from guardlint.syntax import tree as t
from guardlint.syntax.conventions import TESTS_BY_FOLDER
from guardlint.syntax.data import (
    ARRAY,
    MOST_DEPTH,
    Aliased,
    documents,
    pair,
    string_kind,
    too_deep,
)
from guardlint.syntax.editing import Editing
from guardlint.syntax.language import Context, Language, Span
from guardlint.syntax.source import Source, find_all, per_source
from guardlint.syntax.tree import Node, Reading

MERGE = "<<"
_BOOLEANS = frozenset({"True", "TRUE", "False", "FALSE"})
# Kubernetes, Ansible and other readers of YAML 1.1 take these values for booleans too.
_OLD_BOOLEANS = {"yes": "true", "on": "true", "no": "false", "off": "false"}
_MOST_ALIASED = 300_000
_MOST_BROKEN_ENTRIES = 8
_DOCUMENT = r"(?<![^\r\n])(?:%(?:YAML|TAG) [^\r\n]*\s+){0,9}---(?!\S)"
_BLANK = r"(?:\s|#[^\r\n]*+)*+"
_PROPERTIES = r"(?:[&!][^\s,\]}]*(?:\s+#[^\r\n]*)*\s*)*"


def parse(source: Source) -> Node:
    return _read(source)[0]


@per_source
def _read(source: Source) -> tuple[Node, _Builder]:
    """Return the tree, and its builder, which knows where the scalars lie."""
    builder = _Builder(source)
    starts = [found.start() for found in re.finditer(_DOCUMENT, builder.text)]
    # Each document has a parser of its own, so that a broken one hides no other.
    spans = pairwise([0, *starts, len(builder.text)])
    return documents(source, [value for span in spans for value in builder.values(*span)]), builder


def comments(source: Source) -> Sequence[Span]:
    end = source.root.end
    _, builder = _read(source)
    gaps = pairwise([(0, 0), *builder.scalars, (end, end)])
    comment = re.compile(r"(?<!\S)#[^\r\n]*")
    found = (c.span() for (_, at), (to, _) in gaps for c in comment.finditer(builder.text, at, to))
    return sorted([*found, *builder.template_comments])


def prepare(pattern: str) -> str:
    """Make YAML of a pattern's `...` lines, and let a lone list item stand for any item."""
    # With an entry below it, the `...` after a dash stands for more entries.
    lines = re.sub(r"(?m)^( *)- \.\.\.$(?=\n\1  [^\s.])", r"\1- ? ...", pattern).split("\n")
    for number, line in enumerate(lines):
        if line.strip() == "...":
            lines[number] = line.replace("...", f"{_indicator(lines, number)}...")
    if lines[0].startswith("- ") and all(not line[:2].strip() for line in lines[1:]):
        lines = [line[2:] for line in lines]
    return "\n".join(lines)


def _indicator(lines: list[str], number: int) -> str:
    """Return what makes a `...` line an entry like its neighbours: a list's, or a mapping's."""
    indent = lines[number].index("...")
    siblings = []
    for side in (reversed(lines[:number]), lines[number + 1 :]):
        code = (line for line in side if line.strip() not in ("", "..."))
        nearest = next((line for line in code if line[: indent + 1].strip()), "")
        siblings.append("" if nearest[:indent].strip(" -") else nearest[indent:])
    if any(sibling.startswith("- ") for sibling in siblings):
        return "- "
    return "? " if any(siblings) else ""


class _Open(NamedTuple):
    """A collection whose end is still to come."""

    kind: str
    start: int
    event: Any
    # A mapping's keys and values alternate.
    parts: list[Node]


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text, self.templates, self.template_comments = masked(source.data)
        # Those of the current document that have no node yet.
        self.splices: deque[Splice] = deque()
        # The spans in which `#` starts no comment.
        self.scalars: list[Span] = []
        self.anchors: dict[str, Node] = {}
        self.aliased = 0

    def values(self, start: int, end: int) -> list[Node]:
        """Return the value of the document between two offsets, less the entries that are broken."""
        import yaml

        first, last = (bisect_left(self.templates, (at,)) for at in (start, end))
        text, scalars = self.text[start:end], len(self.scalars)
        broken: list[Splice] = []
        while len(broken) <= _MOST_BROKEN_ENTRIES:
            self.splices = deque(sorted([*self.templates[first:last], *broken]))
            try:
                values = list(self._values(yaml.parse(text, yaml.CBaseLoader), start))
            except yaml.MarkedYAMLError as error:
                del self.scalars[scalars:]
                at, to, indent = _broken_entry(text, error)
                broken.append(Splice(start + at, start + to, indent, t.ERROR))
                text = text[: at - indent].ljust(to, "\n") + text[to:]
                continue
            if not broken or _shows(values, broken):
                return values
            break
        return [Node(self.source, t.ERROR, start, end)]

    def _values(self, events: Iterator[Any], base: int) -> Iterator[Node]:
        stack: list[_Open] = []
        for event in events:
            name = type(event).__name__
            start, end = base + event.start_mark.index, base + event.end_mark.index
            if self.splices and stack:
                self._splice(stack[-1], start, name.endswith("EndEvent"))
            if name == "ScalarEvent":
                node = self._scalar(event, start, end, stack[-1] if stack else None)
            elif name == "AliasEvent":
                node = self._alias(event.anchor, start, end)
            elif name in ("MappingStartEvent", "SequenceStartEvent"):
                if len(stack) >= MOST_DEPTH:
                    raise too_deep()
                kind = t.OBJECT if name == "MappingStartEvent" else ARRAY
                stack.append(_Open(kind, self._content(event, start, end), event, []))
                continue
            elif name in ("MappingEndEvent", "SequenceEndEvent"):
                event = stack[-1].event
                node = self._collection(stack.pop(), end)
            else:
                continue
            if event.anchor and name != "AliasEvent":
                self.anchors[event.anchor] = node
            if stack:
                stack[-1].parts.append(node)
            elif node.start < node.end:
                yield node

    def _content(self, event: Any, start: int, end: int) -> int:
        """Return where a node starts, after its anchor and tag."""
        found = (event.anchor or event.tag) and re.compile(_PROPERTIES).match(self.text, start, end)
        return found.end() if found else start

    def _scalar(self, event: Any, start: int, end: int, parent: _Open | None) -> Node:
        start, value = self._content(event, start, end), unmasked(event.value)
        body = start
        if event.style in ("|", ">"):
            written = self.text[start:end].rstrip()
            end = start + len(written)
            body += len(re.split(r"[\r\n]", written, maxsplit=1)[0])
        if parent and not value.strip() and event.style not in ("'", '"'):
            if spliced := self._spliced_value(start, end, parent):
                return spliced
            if start == end and parent.parts and self.text[start - 1] not in ":-":
                # libyaml puts a value that is left out at the next token, however far that is.
                body = start = end = parent.parts[-1].end
        if value in _BOOLEANS and not event.style:
            value = value.lower()
        if "#" in value:
            self.scalars.append((body, end))
        return Node(self.source, string_kind(value), start, end, value)

    def _spliced_value(self, start: int, end: int, parent: _Open) -> Node | None:
        """Return the template that gives an empty scalar its value."""
        if not self.splices:
            return None
        splice = self.splices[0]
        if end < splice.start and not re.compile(_BLANK).fullmatch(self.text, end, splice.start):
            return None
        self.splices.popleft()
        if splice.indent <= self._column(parent):
            self.splices.appendleft(splice)  # it may as well give the next keys
        start = start if start < end else splice.start
        return self._unknown(splice._replace(start=start))

    def _splice(self, parent: _Open, before: int, closing: bool) -> None:
        """Add the entries that templates give: an unknown item, or a merge of unknown keys."""
        if parent.kind == t.OBJECT and len(parent.parts) % 2:
            return
        while self.splices and self.splices[0].start < before:
            if closing and self.splices[0].indent < self._column(parent):
                return
            node = self._unknown(self.splices.popleft())
            if node.start >= (parent.parts[-1].end if parent.parts else 0):
                if parent.kind == t.OBJECT:
                    parent.parts.append(Node(self.source, t.LABEL, node.start, node.start, MERGE))
                parent.parts.append(node)

    def _unknown(self, splice: Splice) -> Node:
        start, end, _, kind = splice
        return Node(self.source, kind, start, end, self.source.text(start, end))

    def _column(self, collection: _Open) -> int:
        return int(collection.event.end_mark.column)

    def _alias(self, anchor: str, start: int, end: int) -> Node:
        if anchor not in self.anchors:
            return Node(self.source, t.UNKNOWN, start, end, f"*{anchor}")
        top = Aliased(self.anchors[anchor], start, end)
        top.kind = t.STRING if top.kind == t.LABEL else top.kind
        stack = [(top, self.anchors[anchor], 0)]
        while stack:
            copy, original, depth = stack.pop()
            self.aliased += 1
            if self.aliased > _MOST_ALIASED:
                raise PastLimitError(f"its aliases expand to over {_MOST_ALIASED:,} values")
            if depth > 2 * MOST_DEPTH:
                raise too_deep()
            children = [Aliased(child, start, end) for child in original.children]
            copy.adopt(children)
            stack += ((*both, depth + 1) for both in zip(children, original.children, strict=True))
        return top

    def _collection(self, collection: _Open, end: int) -> Node:
        kind, start, event, parts = collection
        if parts and not (event.flow_style and self.text[start] in "[{"):
            start, end = min(start, parts[0].start), parts[-1].end
        if kind == t.OBJECT:
            parts = _merged(list(map(pair, parts[::2], parts[1::2])))
        return Node(self.source, kind, start, end, children=parts)


def _broken_entry(text: str, error: Any) -> tuple[int, int, int]:
    """Return the span of the line at fault with all that is indented below it, and its indent."""
    # A quote or a bracket that is left open is noticed long after the line that opens it.
    opened = error.context_mark and "parsing a block" not in error.context
    at = (error.context_mark if opened else error.problem_mark).index
    line = max(text.rfind("\n", 0, at), text.rfind("\r", 0, at)) + 1
    indent = len(text[line:at]) - len(text[line:at].lstrip(" "))
    entry = re.compile(rf"[^\r\n]*(?:\s*[\r\n](?: {{{indent + 1}}}|\t)[^\r\n]*)*").match(text, line)
    return line + indent, entry.end() if entry else len(text), indent


def _shows(values: list[Node], broken: list[Splice]) -> bool:
    """Say whether each broken entry has a node, so that nothing is skipped in silence."""
    ends = {node.end for value in values for node in value.walk() if node.kind == t.ERROR}
    return all(entry.end in ends for entry in broken)


def _merged(pairs: list[Node]) -> list[Node]:
    """Put the entries of merged mappings in their key's place, but for those that are overridden."""
    taken = {entry.children[0].value for entry in pairs}
    if MERGE not in taken:
        return pairs
    taken.remove(MERGE)
    result = []
    for entry in pairs:
        key, value = entry.children
        mappings = value.children if value.kind == ARRAY else [value]
        if key.value != MERGE or any(mapping.kind != t.OBJECT for mapping in mappings):
            result.append(entry)
            continue
        for mapping in mappings:
            result += [each for each in mapping.children if each.children[0].value not in taken]
            taken.update(each.children[0].value for each in mapping.children)
    return result


def _as_written(node: Node) -> list[Node]:
    """What an alias or a merge key brings in is written elsewhere."""
    data, marks = node.source.data, {t.UNKNOWN: b"*", t.PAIR: MERGE.encode()}
    own = (child for child in node.children if not child.is_copy)
    return [c for c in own if not (c.kind in marks and data.startswith(marks[c.kind], c.start))]


def _as_boolean(scalar: Node) -> list[Node]:
    boolean = _OLD_BOOLEANS.get(scalar.value.lower())
    is_quoted = scalar.source.data[scalar.start : scalar.start + 1] in b"'\""
    return [Reading(scalar, t.STRING, boolean)] if boolean and not is_quoted else []


def _old_booleans(source: Source, word: bytes) -> list[int]:
    spellings = [old.encode() for old, new in _OLD_BOOLEANS.items() if word in new.encode()]
    return [at for old in spellings for at in find_all(source.lowered, old)]


def _jobs(source: Source) -> Jobs:
    from guardlint.languages.bash.in_data import pipeline_jobs

    return pipeline_jobs(source)


LANGUAGES = [
    Language(
        "yaml",
        (".yaml", ".yml"),
        parse,
        aliases=("yml",),
        opening=rb"\s*(?:- )?[\w.-]+:\s",
        comments=comments,
        # Beside another key, a pattern of one key is that entry and not a whole mapping.
        contexts=(Context("_: _\n", kind=t.PAIR), Context()),
        prepare=prepare,
        readings={t.STRING: _as_boolean},
        implied_at=_old_booleans,
        whole_values=True,
        editing=Editing(parts=_as_written, has_styles=True),
        anchored=False,
        is_data=True,
        has_directives=True,
        tests=TESTS_BY_FOLDER,
        measures=None,
        idioms=None,
        manifests=(),
        embedded=(shell_in_jobs(_jobs),),
    )
]
