"""Name a finding by its code, so that the name survives moving and reformatting.

An identity is `DIGEST` or `DIGEST:OWNER`: a digest of the statement in which the finding starts,
and the name of the function or test that holds it. Baselines store these, so what goes into them
is source text alone, and changing how it is chosen needs a new version of the baseline's format.
"""

from __future__ import annotations

import re

# Private, but hashlib gives this same function only after loading OpenSSL: measured at 4 ms a start.
from _blake2 import blake2b
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache

from guardlint.engine.excerpt import excerpt
from guardlint.syntax import tree as t
from guardlint.syntax.language import Span
from guardlint.syntax.mask import compiled
from guardlint.syntax.source import Source, SourceCache
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

# Stands in place of the digest for a finding about a file as a whole.
WHOLE_FILE = "file"
# Opens the digest of a part of a statement that is too long to count whole.
PARTIAL = "~"

# Anything else is what a formatter adds, drops or changes, such as the `|` that opens a union.
_PLAIN_TOKEN = rb"[\w\x80-\xff]+|[^\s\w\\\"'`,;(){}|]"
_TOKEN = rb"(\d*\.\d+\b|\d+\.(?![\w.]))|" + _PLAIN_TOKEN
_FRACTION = rb"\.(?:\d|(?<=\d\.))"
_MOST_TOKENS = 80
_BEFORE, _AFTER = 10, 20
_MOST_BYTES = 1000
_OWNER_WORDS = 12


class Description(NamedTuple):
    identity: str
    excerpt: str = ""
    owner: Span = (0, 0)


class _Statement(NamedTuple):
    """The code that names a finding, and its tokens. Only where those are many do their offsets count."""

    spans: list[Span]
    offsets: list[int]
    tokens: list[bytes]


_STATEMENTS: SourceCache[Span, _Statement] = SourceCache()
_DOCUMENTS: SourceCache[Node, str] = SourceCache()


def describe(file: Source, start: int, end: int, node: Node | None) -> Description:
    """Return the identity and the excerpt of the finding that has this span of the file."""
    if start == 0 and node is None:
        return Description(WHOLE_FILE)
    # Code in a section has the name that it would have in a file of its own.
    home = node.source.home if node and node.source.host else file
    if home.host is None:
        return _described(home, start, end, node)
    found = _described(home, home.from_file(start), home.from_file(end), node)
    return found._replace(owner=home.in_file(*found.owner))


def _described(file: Source, start: int, end: int, node: Node | None) -> Description:
    # In pieces, the way down from the root is long, and leads through the node anyway.
    is_held = node and node.raw and file.is_in_pieces and node.source is file
    top = node if node and is_held and node.start <= start < node.end else file.root
    leaf, source, at = top.at(start), file, start
    # A language with no patterns has no statements, though its tree may have tags.
    has_statements = file.language is not None and bool(file.language.contexts)
    if node and node.source is not file and node.parent:
        # Code in a string, such as a script in a workflow, has statements of its own.
        code, source, at = _code_of(_statement(node)), node.source, node.start
    elif node and has_statements and leaf.parent and leaf.kind not in (t.BLOCK, t.ERROR):
        code = _code_of(_statement(leaf))
    else:
        first, last = file.line_span(file.line(start))[0], file.line_span(file.line(end))[1]
        code = _tokens(file, [(max(first, start - _MOST_BYTES), min(last, start + _MOST_BYTES))])
    name, holder = _owner(leaf)
    return Description(
        f"{_digest_at(code, at)}:{name}".removesuffix(":"),
        excerpt(source, code.spans, at),
        (holder.start, holder.end) if holder else (0, len(file.data)),
    )


def owner_of(node: Node) -> str:
    """Return the name of the innermost function, test or class around a node, as words and `-`."""
    return _owner(node)[0]


def _owner(node: Node) -> tuple[str, Node | None]:
    document, holder = "", None
    each: Node | None = node
    while each:
        kind = each.kind
        if kind in (t.FUNCTION, t.CLASS) and (name := each.part(t.NAME_ROLE)):
            return _words(name.value), each
        if kind == t.CALL and (title := _title(each)):
            return _words(title), each
        if kind == t.OBJECT and _is_data(each) and (named := _document_name(each)):
            document, holder = named, each
        each = each.parent
    return _words(document), holder


def fingerprint(lesson: str, path: str, code: str, occurrence: int) -> str:
    """Return a name that is unique in a report, and stays while the code stays in its file."""
    return digest(f"{lesson}\0{path}\0{code}\0{occurrence}".encode(errors="surrogateescape"), 16)


def digest(data: bytes, size: int = 8) -> str:
    return blake2b(data, digest_size=size).hexdigest()


def _digest_at(code: _Statement, at: int) -> str:
    _, offsets, texts = code
    if len(texts) <= _MOST_TOKENS:
        return digest(b"".join(texts), 6)
    index = bisect_left(offsets, at)
    return PARTIAL + digest(b"".join(texts[max(index - _BEFORE, 0) : index + _AFTER]), 6)


def _statement(node: Node) -> Node:
    """Return the statement around a node; in data, which has none, the entry."""
    if _is_data(node):
        return node if node.kind == t.PAIR else node.enclosing(t.PAIR) or node
    while node.kind != t.HANDLER and (parent := node.parent) and parent.parent:
        if parent.kind == t.BLOCK and _is_body(parent):
            break
        node = parent
    # A finding on a whole `try` is about its handler.
    handlers = [child for child in node.children if child.kind == t.HANDLER]
    return handlers[0] if handlers else node


def _is_data(node: Node) -> bool:
    language = node.source.language
    return language is None or language.is_data


def _is_body(block: Node) -> bool:
    """The expression that an arrow function returns is part of the statement around it."""
    return block.raw is not None or block.parent is None or block.parent.kind != t.FUNCTION


def _code_of(statement: Node) -> _Statement:
    source = statement.source
    known = _STATEMENTS.of(source)
    key = statement.start, statement.end
    if key not in known:
        own = [span for node in (*_guarded(statement), statement) for span in _own_spans(node)]
        spans, offsets, texts = _tokens(source, list(_without_comments(source, own)))
        # Code that is moved to another file has to be exported.
        skipped = 0
        if texts[:1] == [b"export"]:
            skipped = 2 if texts[1:2] == [b"default"] else 1
        known[key] = _Statement(spans, offsets[skipped:], texts[skipped:])
    return known[key]


def _guarded(statement: Node) -> Sequence[Node]:
    """Handlers look alike. What tells two apart is the first statement that they guard."""
    parent = statement.parent
    if parent and statement.kind == t.HANDLER:
        return next((part.children[:1] for part in parent.children if part.kind == t.BLOCK), ())
    if parent and _checks_error(statement):
        index = parent.children.index(statement)
        return parent.children[max(index - 1, 0) : index]
    return ()


def _checks_error(statement: Node) -> bool:
    source = statement.source
    idioms = source.language.idioms if source.language else None
    if idioms is None or idioms.error_check is None:
        return False
    return compiled(idioms.error_check).match(source.data, statement.start) is not None


def _own_spans(statement: Node) -> Iterator[Span]:
    """Yield a statement without the bodies in it, so that an edit to those changes nothing."""
    data, at = statement.source.data, statement.start
    may_hold_body = compiled(rb"[{:;\r\n]").search
    stack = list(reversed(statement.children))
    while stack:
        node = stack.pop()
        if node.kind == t.BLOCK and _is_body(node):
            yield at, node.start
            at = max(at, node.end)
        elif may_hold_body(data, node.start, node.end):
            stack.extend(reversed(node.children))
    yield at, statement.end


def _tokens(source: Source, spans: list[Span]) -> _Statement:
    """Return where each token starts, and its text as a formatter would leave it."""
    data, find = source.data, compiled(_TOKEN).finditer
    text = b" ".join([data[start:end] for start, end in spans]).lower()
    if compiled(_FRACTION).search(text):
        found = (token for span in spans for token in find(data, *span))
        texts = [each[0].strip(b"0").rstrip(b".") if each[1] else each[0].lower() for each in found]
    else:
        texts = compiled(_PLAIN_TOKEN).findall(text)
    is_long = len(texts) > _MOST_TOKENS
    offsets = [token.start() for span in spans for token in find(data, *span)] if is_long else []
    return _Statement(spans, offsets, texts)


def _without_comments(source: Source, spans: list[Span]) -> Iterator[Span]:
    may_open = compiled(rb"#|//|/\*|--").search
    for start, end in spans:
        if may_open(source.data, start, end):
            for first, last in source.comments_in(start, end):
                yield start, first
                start = last
        yield start, end


def _title(call: Node) -> str:
    """`test("name", () => {})` and `app.get("/path", handler => {})` name their function."""
    parts = call.children[-1].children if call.children else ()
    named = len(parts) > 1 and parts[0].kind == t.STRING
    return parts[0].value if named and any(part.kind == t.FUNCTION for part in parts) else ""


def _document_name(mapping: Node) -> str:
    known = _DOCUMENTS.of(mapping.source)
    if mapping not in known:
        known[mapping] = _name_in(mapping)
    return known[mapping]


def _name_in(mapping: Node) -> str:
    for pair in mapping.children:
        if len(pair.children) == 2:
            key, value = pair.children
            if key.value == "name" and value.kind == t.STRING:
                return value.value
            if key.value == "metadata" and value.kind == t.OBJECT:
                return _document_name(value)
    return ""


@lru_cache(maxsize=256)
def _words(name: str) -> str:
    return "-".join(re.findall(r"\w+", name)[:_OWNER_WORDS])
