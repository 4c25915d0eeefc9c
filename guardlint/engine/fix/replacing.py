"""Put a part of a filled template in the place of the code that a part of the pattern matched."""

from __future__ import annotations

from collections.abc import Sequence

from guardlint.engine.fix import data
from guardlint.engine.fix.placing import (
    COMMA_LISTS,
    Change,
    Inexpressible,
    code_of,
    keep_comments,
    spaced,
)
from guardlint.engine.fix.template import Filled, is_in_braces
from guardlint.engine.fix.trace import Trace, has_unwritten
from guardlint.patterns.captures import SEQUENCE, sequence
from guardlint.patterns.chains import LastTerms
from guardlint.patterns.pattern import ELLIPSIS, HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.editing import is_optional_chain
from guardlint.syntax.source import find_all
from guardlint.syntax.tree import OPTIONAL, Node, Reading

_CHAINED = (t.MEMBER, t.INDEX, t.CALL, t.WRAPPER)


def replacement(filled: Filled, patterns: Sequence[Pattern], nodes: Sequence[Node]) -> Change:
    trace, language = filled.trace, filled.language
    are_statements = nodes[0].parent is not None and nodes[0].parent.kind == t.BLOCK
    first, end, parent = _place(trace, patterns, are_statements)
    source, start = first.source, first.start
    low, high = nodes[0].start, nodes[-1].end
    if language.wordwise:
        keep_cluster(first)
        _give_the_rest(filled, patterns[0], low, high)
    _keep_code(filled, patterns)
    keep_comments(source, start, end, filled.captures_in(low, high))
    trees = filled.trees(nodes)
    if language.editing.has_styles:
        return Change(start, end, _as_data(trees, first, patterns[0], trace), parent, trees)
    _keep_chain(trace, patterns[0], first, trees)
    text = filled.text(low, high, first)
    if source.data[end - 1 : end] == b";" and not text.endswith((";", "}")):
        text += ";"
    if _is_shorthand(first):
        return _in_full(first, text, trees)
    is_one = len(nodes) == 1 and first.kind != t.LABEL
    may_group = is_one or (language.wordwise and are_statements)
    opening, closing = filled.bracketed(nodes[0], language.editing.brackets if may_group else ())
    text = spaced(opening + text + closing, source, start, end)
    if isinstance(first, LastTerms):
        return _with_earlier_terms(first, text, trees)
    return Change(start, end, text, parent, trees, brackets=(opening, closing))


def header(filled: Filled, pattern: Pattern, new: Node, code: Node) -> Change:
    """Replace what stands before a body that stays."""
    source = code.source
    for part in pattern.children[:-1]:
        filled.trace.refuse_loss(part)
    if has_unwritten(pattern, code):
        raise Inexpressible
    end = filled.trace.code(pattern.children[-1]).start
    while source.data[end - 1 : end].isspace() or source.in_comment(end - 1):
        end -= 1
    keep_comments(source, code.start, end)
    text = filled.text(new.start, new.children[-1].start, code).rstrip()
    head = [node for node in new.children[:-1] if node.start < node.end]
    return Change(code.start, end, text, code, filled.trees(head), new.value)


def swap(new: Node, code: Node) -> Change | None:
    """Change a keyword or an operator, if each node has its own in one piece."""
    old, now = _own_word(code), _own_word(new)
    if not (old and now):
        return None
    (start, end), text, source = old, new.source.text(*now), code.source
    if text[0].isalpha():
        if start > code.start and not source.data[start - 1 : start].isspace():
            text = f" {text}"
        if not source.data[end : end + 1].isspace():
            text = f"{text} "
    return Change(start, end, text, code, value=new.value)


def keep_cluster(code: Node) -> None:
    """Refuse to cut a cluster of flags."""
    is_letter = code.kind == t.SYMBOL and len(code.value) == 1
    flag = code.parent if code.parent and is_letter else code
    siblings = flag.parent.children if flag.parent and flag.role else ()
    if any(flag.start == other.end or flag.end == other.start for other in siblings):
        raise Inexpressible


def _place(
    trace: Trace, patterns: Sequence[Pattern], for_statements: bool
) -> tuple[Node, int, Node]:
    """Return the first node that is replaced, where the last one ends, and the node that holds them."""
    spans = [node for node in map(trace.code, patterns) if node.start < node.end]
    first = spans[0] if spans else trace.code(patterns[0])
    if first.kind in t.TRANSPARENT and patterns[0].kind not in (HOLE, t.WRAPPER):
        first = first.bare()
    elif is_in_braces(first):
        first = first.children[0]
    outer = first
    if first.kind == SEQUENCE and not first.children:
        holder = next(part for part in trace.pattern.walk() if patterns[0] in part.children)
        return first, first.end, trace.code(holder)
    if first.kind == SEQUENCE:
        outer = first.children[0]
    elif (statement := first.parent) and statement.kind == t.STATEMENT:
        is_all = (first.start, first.end) == (statement.start, statement.end)
        outer = statement if for_statements or is_all else first
    end = max(node.end for node in (first, outer, *spans[1:]))
    return first, end, outer.parent or trace.match.node


def _keep_code(filled: Filled, patterns: Sequence[Pattern]) -> None:
    """Refuse to replace what the template has no place for."""
    for pattern in patterns:
        filled.trace.refuse_loss(pattern)
    replaced = {id(part) for pattern in patterns for part in pattern.walk()}
    if any(filled.trace.code(dots).children for dots in filled.unpaired if id(dots) in replaced):
        raise Inexpressible


def _keep_chain(trace: Trace, pattern: Pattern, first: Node, trees: Sequence[Node]) -> None:
    """A `?.` in a capture also guards the members and calls after it, and must guard no other code."""
    for value in (trace.captures.get(part.value) for part in pattern.walk() if part.kind == HOLE):
        if value and is_optional_chain(value) and _is_receiver(value):
            head = trees[0] if trees else None
            while head and head is not value and head.kind in _CHAINED and head.children:
                head = head.children[0]
            if head is not value or value.start != first.start or first.kind not in _CHAINED:
                raise Inexpressible


def _give_the_rest(filled: Filled, pattern: Pattern, low: int, high: int) -> None:
    """A `...` at the end of a command takes all the rest, flags and redirections too."""
    trace = filled.trace
    for command in pattern.walk():
        if not any(child.kind == ELLIPSIS and not child.role for child in command.children):
            continue
        written = [trace.code(child) for child in command.children if child.kind != ELLIPSIS]
        others = [child for child in trace.code(command).children if child not in written]
        if not any(child.role.startswith(OPTIONAL) for child in others):
            continue
        last = trace.code(command.children[-1])
        taken = [last, trace.captures.get(command.children[-1].value, last)]
        holes = [h for h in filled.template.holes_in(low, high) if filled.values.get(h) in taken]
        mixed = any(word.end > others[0].start for word in written)
        if mixed or len(command.children) - len(written) > 1 or not holes or last.kind != SEQUENCE:
            raise Inexpressible
        filled.values.update(dict.fromkeys(holes, sequence(others, trace.code(command))))


def _as_data(trees: Sequence[Node], code: Node, pattern: Pattern, trace: Trace) -> str:
    if len(trees) != 1:
        raise Inexpressible
    text = data.written(trees[0], code, code.enclosing(*COMMA_LISTS))
    # Quotes that make a string of `true` or `1` stay, unless it is they that the template drops.
    quote, is_plain = data.quote_of(code), text == trees[0].value
    drops = any(f"{mark}{pattern.value}{mark}" in trace.written for mark in "'\"")
    if quote and is_plain and data.is_typed(code.value) and data.is_typed(text) and not drops:
        return data.quoted(text, quote)
    return text


def _own_word(node: Node) -> tuple[int, int] | None:
    """Return where the keyword or the operator that is a node's value stands."""
    source, word = node.source, node.value.encode()
    if not word:
        return None
    text = source.lowered if source.language and source.language.folds_case else source.data
    edges = [node.start, *(at for c in node.children for at in (c.start, c.end)), node.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for at in find_all(text, word, start, end):
            if not source.in_comment(at):
                return at, at + len(word)
    return None


def _with_earlier_terms(terms: LastTerms, text: str, trees: Sequence[Node]) -> Change:
    """The end of a chain is no node, so all of the chain is written again."""
    chain = terms.chain
    kept = code_of(Node(chain.source, t.TEXT, chain.start, terms.start))
    wanted = Reading(chain, t.BINARY, chain.value, [terms.before, *trees])
    return Change(chain.start, chain.end, kept + text, chain.parent, [wanted])


def _is_receiver(node: Node) -> bool:
    while node.parent and node.parent.kind == t.WRAPPER:
        node = node.parent
    parent = node.parent
    return parent is not None and parent.kind in _CHAINED and parent.children[0] is node


def _is_shorthand(node: Node) -> bool:
    """In `{ a }`, one word is both the key and the value."""
    parent = node.parent
    siblings = parent.children if parent and node.kind in (t.NAME, t.LABEL) else ()
    return len(siblings) > 1 and siblings[0].start == siblings[1].start == node.start


def _in_full(word: Node, text: str, trees: Sequence[Node]) -> Change:
    """Change one half of a shorthand entry, and write out the other."""
    entry = word.parent
    assert entry is not None
    key, value, *_ = entry.children
    halves = [*trees, value] if word is key else [key, *trees]
    text = f"{text}: {word.text}" if word is key else f"{word.text}: {text}"
    return Change(word.start, word.end, text, entry, halves)
