"""Rule a hit out from the bytes around it, before anything is parsed.

From the hit, the pattern is followed outward and compared with the text on either side. A side that
cannot be read with certainty is given up, so a hit is only ever dropped on plain evidence.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from guardlint.patterns.chains import CONNECTIVES
from guardlint.patterns.pattern import ELLIPSIS, HOLE, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import BEHIND_NAMES
from guardlint.syntax.reader import NO, UNSURE, Reader
from guardlint.syntax.surface import Surface

# The ancestors of a part, innermost first, each with the index of the child that the way comes from.
_Trail = tuple[tuple[Pattern, int], ...]
# Gives a parent's span from the start and the end of one child.
_Step = Callable[[Reader, int, int], tuple[int, int]]
_LEAVES = (t.NAME, t.LABEL, t.CONSTANT)
# A module's name stands for each name that is imported from it.
_USES_OF_A_MODULE = 8
# Of a name that is given more values, none is looked at.
_MOST_VALUES = 10


def lead_at(pattern: Pattern, word: bytes, surface: Surface) -> Lead | None:
    """Return the lead for a part of the pattern that is this word, or has it as its operator."""
    return next((Lead(word, *each, surface) for each in _parts(pattern, word, ())), None)


def own_leads(pattern: Pattern, surface: Surface) -> list[Lead]:
    """Return leads of which each match has one in its root itself, so that no alias can hide it."""
    if pattern.kind == t.WRAPPER:
        # A cast has another spelling.
        return [Lead(b"!", pattern, (), surface)] if pattern.value == "!" else []
    texts = _tokens(pattern, surface)[:1]
    if pattern.kind == t.RETURN and surface.short_function:
        texts += surface.short_function[:1]
    return [Lead(text, pattern, (), surface) for text in texts]


class Lead:
    """A word or symbol of a pattern, with the steps from it to the root."""

    def __init__(self, text: bytes, part: Pattern, trail: _Trail, surface: Surface) -> None:
        self.text, self._part = text, part
        self._kinds = [part.kind, *(parent.kind for parent, _ in trail)]
        # The levels at which a name can stand. At the root, it stands only for what it imports.
        self._named = [at for at, kind in enumerate(self._kinds[:-1]) if kind in BEHIND_NAMES]
        if self._kinds[-1] in (t.NAME, t.MEMBER):
            self._named.append(len(trail))
        self._steps = [_step(parent, index, surface) for parent, index in trail]
        if trail and self._steps[-1] and _takes_any_arguments(trail[-1][0]):
            # Where the outermost call ends is of no use.
            self._steps[-1] = lambda reader, start, end: (start, reader.after(end, b"("))
        self._tokens = _tokens(part, surface)
        self._operands = [each for each in part.children if not each.role.startswith(t.OPTIONAL)]

    def cost(self, reader: Reader, start: int) -> int:
        """Guess how many places a hit will have parsed: 0 if it is in no match, and names no part of one."""
        cost = self._cost_in_code(reader, start)
        return 0 if not cost or reader.is_in_prose(start) else cost

    def _cost_in_code(self, reader: Reader, start: int) -> int:
        end, kind = start + len(self.text), self._part.kind
        if kind not in _LEAVES:
            start = self._from_operator(reader, start, end)
            return start != NO and self._fits(reader, 0, start, UNSURE)
        if kind == t.LABEL and self._kinds[1:2] != [t.MEMBER]:
            return 1
        if kind != t.CONSTANT and reader.may_be_imported(start, end):
            return _USES_OF_A_MODULE if kind == t.NAME else 1
        # A member can stand without its owner once it is imported, and a name with one: `window.eval`.
        return self._fits(reader, int(kind == t.LABEL), reader.chain_start(start), end)

    def may_stand_for(self, reader: Reader, start: int, end: int) -> bool:
        """Say whether an alias may stand here for some part that holds the lead."""
        return reader.may_be_imported(start, end) or any(
            self._fits(reader, level, start, end) for level in self._named
        )

    def _fits(self, reader: Reader, first: int, start: int, end: int) -> bool:
        """Say whether a span may be the part at some level, in a match or in the value of an alias."""
        passed = []
        for level in range(first, len(self._steps)):
            step = self._steps[level]
            if step is None or start == end == UNSURE:
                return True
            if self._kinds[level] in BEHIND_NAMES:
                passed.append((start, end))
            start, end = step(reader, start, end)
            if start == NO or end == NO:
                return any(reader.may_be_value(*span) for span in passed)
        return True

    def _from_operator(self, reader: Reader, start: int, end: int) -> int:
        """Return where the part starts whose operator this is."""
        tokens, operands, data = self._tokens, self._operands, reader.data
        is_prefix = self._part.kind in reader.surface.prefixes
        is_postfix = self._part.kind == t.INDEX or self._part[:2] == (t.WRAPPER, "!")
        if is_postfix and (data.startswith(b"!=", start) or not reader.follows_operand(start)):
            return NO
        if self.text not in tokens or self._part.kind in reader.surface.literals:
            return UNSURE
        if data[end : end + 1] == b"=" or data[start - 1 : start + 1] in (b"==", b"!="):
            return NO  # a part of a longer operator
        if is_prefix and reader.is_in_infix(start):
            return NO
        place = tokens.index(self.text)
        if len(operands) == 2 and not is_prefix:
            for token in tokens[place + 1 :]:
                end = reader.after(end, token)
            place = 0
        following = operands[place + (not is_prefix) :]
        if end == NO or (following and not _may_start(following[0], reader, end)):
            return NO
        return start if is_prefix else UNSURE


def _takes_any_arguments(call: Pattern) -> bool:
    return call.kind == t.CALL and call.children[-1].children == (Pattern(ELLIPSIS),)


def _parts(part: Pattern, word: bytes, trail: _Trail) -> Iterator[tuple[Pattern, _Trail]]:
    is_own = word in part.value.encode(errors="replace").split()
    if is_own and (part.children or part.kind in _LEAVES):
        yield part, trail
    for index, child in enumerate(part.children):
        yield from _parts(child, word, ((part, index), *trail))


def _tokens(part: Pattern, surface: Surface) -> tuple[bytes, ...]:
    """Return the tokens that are written before or between a part's operands; none if unknown."""
    kind = part.kind
    if kind in surface.tokens:
        return surface.tokens[kind]
    if kind in surface.literals:
        return (surface.literals[kind],)
    if kind == t.INDEX:
        return (b"[",)
    tokens = tuple(part.value.encode(errors="replace").split())
    if kind in surface.prefixes:
        return tokens if len(tokens) == 1 else ()
    return tokens if kind in surface.infixes and len(part.children) == 2 else ()


def _step(parent: Pattern, index: int, surface: Surface) -> _Step | None:
    """Return the way from a child's span to its parent's; None if the text there is not known."""
    kind, children, tokens = parent.kind, parent.children, _tokens(parent, surface)
    if kind == t.ARGUMENTS:
        return None if children[index].role else _as_argument
    if any(child.role.startswith(t.OPTIONAL) for child in children) or kind in surface.literals:
        return None
    if kind in surface.prefixes:
        return partial(_after_prefix, parent, tokens[0]) if tokens and index == 0 else None
    if kind == t.WRAPPER and parent.value == "!":
        return lambda reader, start, end: (start, reader.after(end, b"!"))
    before, after = _beside(parent, index, tokens)
    if before or after:
        return partial(_between, before, after, children[index + 1 :])
    return None if index else _from_first(parent)


def _beside(parent: Pattern, index: int, tokens: tuple[bytes, ...]) -> tuple[Sequence[bytes], ...]:
    """Return the token that stands before a child, and those that follow it, where they are known."""
    count = len(parent.children)
    if count > 2 and len(tokens) == count - 1:
        return tokens[max(index - 1, 0) : index], tokens[index : index + 1]
    if count == 2 and index:
        return (b"=",) if parent.kind == t.ASSIGN else tokens[-1:], ()
    # A cast may stand before its operand instead.
    return (), tokens if count == 2 and parent.kind != t.WRAPPER else ()


def _from_first(parent: Pattern) -> _Step | None:
    if len(parent.children) != 2:
        return None
    kind, (first, second) = parent.kind, parent.children
    if kind == t.MEMBER and not parent.value and second.kind != ELLIPSIS:
        return partial(_as_owner, second.value.encode() if second.kind == t.LABEL else b"")
    if kind == t.CALL and second.kind == t.ARGUMENTS:
        return lambda reader, start, end: (
            start,
            _call_end(second, reader, reader.after(end, b"(")),
        )
    return _as_target if kind == t.ASSIGN and first.kind == t.MEMBER else None


def _between(
    before: Sequence[bytes],
    after: Sequence[bytes],
    later: Sequence[Pattern],
    reader: Reader,
    start: int,
    end: int,
) -> tuple[int, int]:
    if before:
        start = min(reader.before(start, before[0]), UNSURE)
    for token in after:
        end = reader.after(end, token)
    fits = not after or (end != NO and _may_start(later[0], reader, end))
    return start, UNSURE if fits else NO


def _after_prefix(
    parent: Pattern, token: bytes, reader: Reader, start: int, end: int
) -> tuple[int, int]:
    first, short = reader.before(start, token), reader.surface.short_function
    if first == NO and parent.kind == t.RETURN and short:
        first = min(reader.before(start, short[1]), UNSURE)
    if parent.kind == t.NEW and end >= 0 and reader.data.startswith(b"(", end):
        return first, _call_end(parent.children[-1], reader, end + 1)
    return first, UNSURE


def _as_argument(reader: Reader, start: int, end: int) -> tuple[int, int]:
    return UNSURE if reader.may_be_argument(start, end) else NO, UNSURE


def _as_target(reader: Reader, start: int, end: int) -> tuple[int, int]:
    """A type may follow the target."""
    return start, NO if reader.after(end, b"=") == reader.after(end, b":") == NO else UNSURE


def _as_owner(label: bytes, reader: Reader, start: int, end: int) -> tuple[int, int]:
    at = reader.after(end, b".")
    name = reader.name_at(reader.data, at) if at >= 0 else None
    if name is None:
        return start, min(at, UNSURE)
    return start, NO if label and name[1] != label else name.end()


def _call_end(arguments: Pattern, reader: Reader, at: int) -> int:
    """Return the end of a call, from the end of its opening parenthesis."""
    if at < 0:
        return at
    starts, end = reader.arguments(at)
    wanted = arguments.children
    if any(each.role for each in wanted):
        return end
    if starts is None:
        return end if not wanted or _may_start(wanted[0], reader, at) else NO
    for pattern, start in zip(wanted, [*starts, NO], strict=False):
        if pattern.kind == ELLIPSIS:
            return end
        if start == NO or not _may_start(pattern, reader, start):
            return NO
    return end if len(starts) == len(wanted) else NO


def _may_start(pattern: Pattern, reader: Reader, at: int, aliases: int = 2) -> bool:
    """Say whether code that matches a pattern may start here, as far as through so many aliases."""
    while pattern.kind in (t.CALL, t.MEMBER) and pattern.children:
        pattern = pattern.children[0]
        if pattern.kind not in (t.CALL, t.MEMBER, t.NAME):
            return True
    kind, data, surface = pattern.kind, reader.data, reader.surface
    if kind == HOLE:
        return at < 0 or data[at : at + 2] not in (b":\n", b":\r")
    if kind == t.BINARY:
        return _may_be_operation(pattern, reader, at, aliases)
    is_opened = kind in surface.prefixes or kind in surface.literals
    if not (is_opened or kind in (t.NUMBER, t.CONSTANT, t.NAME, t.STRING)):
        return True
    if (at := reader.operand(at)) < 0:
        return True
    if is_opened:
        tokens = _tokens(pattern, surface)
        if not tokens or data.startswith(tokens, at):
            is_unary = kind == t.UNARY and bool(tokens)
            return not is_unary or _may_start(pattern.children[0], reader, at + len(tokens[0]))
    if name := reader.name_at(data, at):
        return _may_be_named(pattern, reader, name, aliases)
    return _may_be_literal(pattern, data, at)


def _may_be_named(pattern: Pattern, reader: Reader, name: re.Match[bytes], aliases: int) -> bool:
    if pattern.kind not in (t.NUMBER, t.CONSTANT, t.UNARY):
        return pattern.kind in BEHIND_NAMES
    return name[1].decode() == pattern.value or _may_be_alias(pattern, reader, name, aliases)


def _may_be_operation(pattern: Pattern, reader: Reader, at: int, aliases: int) -> bool:
    name = reader.name_at(reader.data, at) if at >= 0 else None
    is_tighter = pattern.value not in CONNECTIVES
    if name and reader.stands_alone(name.end(), or_in_condition=is_tighter):
        return _may_be_alias(pattern, reader, name, aliases)
    return True


def _may_be_alias(pattern: Pattern, reader: Reader, name: re.Match[bytes], aliases: int) -> bool:
    if reader.data.startswith((b".", b"("), name.end()):
        return False
    values = reader.values_of(name[1])
    if values and (not aliases or len(values) > _MOST_VALUES):
        return True
    return any(_may_start(pattern, reader, at, aliases - 1) for at in values)


def _may_be_literal(pattern: Pattern, data: bytes, at: int) -> bool:
    first = data[at : at + 1]
    if first.isalpha() or first in b"_$":
        return True  # a name with more than ASCII in it
    if pattern.kind != t.NUMBER:
        return pattern.kind in (t.STRING, t.CONSTANT) and first in b"\"'`."
    integer = re.match(rb"(?:0|[1-9]\d{0,8})(?![\w.])", data[at : at + 12])
    if integer and pattern.value.isdigit():
        return integer[0].decode() == pattern.value
    return first in b".0123456789"
