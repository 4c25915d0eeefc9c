"""Rule a hit out from the bytes around it, before anything is parsed.

From the hit, the pattern is followed outward and compared with the text on either side. A side that
cannot be read with certainty is given up, so a hit is only ever dropped on plain evidence.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from guardlint.patterns.anchors import Anchor, anchors
from guardlint.patterns.pattern import ELLIPSIS, RUN, Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.meaning import BEHIND_NAMES
from guardlint.syntax.source import Source, per_source
from guardlint.syntax.surface import Surface

# In the place of an offset: the text on this side is in doubt, or it contradicts the pattern.
_UNSURE, _NO = -1, -2
# How far a look to the left goes.
_REACH = 200
_NAME_BYTES = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz$"
# After these, a word may be a module's name or a key, in a string.
_IN_STRING = b"\"'`/-@:"
# A module's name stands for each name that is imported from it.
_USES_OF_A_MODULE = 8
_LEAVES = (t.NAME, t.LABEL, t.CONSTANT)

_CLOSERS = re.compile(rb"[\s)]*+").match
_OPENERS = re.compile(rb"[\s(]*+").match
_NAME = re.compile(rb"\s*+([A-Za-z_$][\w$]*+)(?![\x80-\xff\\])").match
_INTEGER = re.compile(rb"(?:0|[1-9]\d{0,8})(?![\w.])").match
# After a name: it may be given a number, a constant or another name here.
_GIVEN_CONSTANT = (
    rb"(?:\s*:[^=;]{0,300}+|[\w\s.*\[\]]{0,80}+:?)=(?![=>])"
    rb"(?!\s*+(?:(?!not|typeof|void)[A-Za-z_$][\w$]*+[.(\[]|[\[{]))"
    rb"|[\w\s.*\[\]]{0,80}+[/\\]|\s*+,[\w\s,.*\[\]]{0,300}+:?="
)


class Lead(NamedTuple):
    """A word or symbol of a pattern, with the way from it to the root."""

    text: bytes
    part: Pattern
    # Each ancestor, innermost first, with the index of the child that the way comes from.
    trail: tuple[tuple[Pattern, int], ...]


@lru_cache(maxsize=4096)
def leads(pattern: Pattern) -> list[tuple[Anchor, Lead | None]]:
    """Return the words that can lead a search, the likely rarest first, each with its part if known."""
    if pattern.kind == RUN and anchors(pattern.children[0]):
        return leads(pattern.children[0])
    # Of a word that stands twice, the deeper place counts.
    by_word = {each.word: each for each in sorted(anchors(pattern), key=lambda each: each.depth)}
    return [
        (each, None if each.in_string else next(_leads(pattern, each.word, ()), None))
        for each in sorted(by_word.values(), key=lambda each: -len(each.word))
    ]


def _leads(part: Pattern, word: bytes, trail: tuple[tuple[Pattern, int], ...]) -> Iterator[Lead]:
    is_own = word in part.value.encode(errors="replace").split()
    if is_own and (part.children or part.kind in _LEAVES):
        yield Lead(word, part, trail)
    for index, child in enumerate(part.children):
        yield from _leads(child, word, ((part, index), *trail))


def own_tokens(pattern: Pattern, surface: Surface) -> tuple[bytes, ...]:
    """Return texts of which each match has one in its root itself, so that no alias can hide it."""
    if pattern.kind == t.RETURN and surface.short_function:
        return b"return", surface.short_function[0]
    if pattern.kind in surface.infixes or pattern.kind in surface.prefixes:
        # A cast has another spelling.
        return () if pattern.kind == t.WRAPPER else _tokens(pattern, surface)[:1]
    return (b"[",) if pattern.kind == t.INDEX else surface.openers.get(pattern.kind, ())


def _tokens(part: Pattern, surface: Surface) -> tuple[bytes, ...]:
    return tuple(part.value.encode().split()) or surface.openers.get(part.kind, ())


@per_source
def glance_at(source: Source) -> Glance | None:
    surface = source.language.surface if source.language else None
    return Glance(source, surface) if surface else None


class Glance:
    """Questions to one source's text. Each answers False only where it is certain."""

    def __init__(self, source: Source, surface: Surface) -> None:
        self.source, self.data, self.surface = source, source.data, surface
        self._unclear_after = re.compile(surface.unclear_after + rb"|[\x80-\xff]").match
        self._unclear_start = re.compile(surface.unclear_start + rb"|[\x80-\xff]").match
        self._unclear_before = re.compile(surface.unclear_before + rb"|(?<=[.\x80-\xff])").match
        self._renamed = re.compile(surface.renamed).match
        self._value_end = re.compile(surface.value_end).match
        self._constants: dict[bytes, bool] = {}

    def cost(self, lead: Lead, start: int) -> int:
        """Guess how many places a hit will have parsed: 0 if it is in no match and names no part of one."""
        end, part = start + len(lead.text), lead.part
        if part.kind not in _LEAVES:
            start = self._from_operator(lead, start, end)
            return start != _NO and self._fits(part, lead.trail, start, _UNSURE)
        if part.kind != t.LABEL:
            # A name can be qualified, as in `window.eval`.
            fits = self._fits(part, lead.trail, self._chain_start(start), end)
        elif lead.trail and lead.trail[0][0].kind == t.MEMBER:
            # An import or a destructuring lets a member stand without its owner.
            fits = self._fits(lead.trail[0][0], lead.trail[1:], self._chain_start(start), end)
        else:
            return 1
        if part.kind != t.CONSTANT and self._may_be_imported(start, end):
            return _USES_OF_A_MODULE if part.kind == t.NAME else 1
        return fits

    def may_stand_for(self, lead: Lead, start: int, end: int) -> bool:
        """Say whether an alias may stand here for some part that holds the lead."""
        parts = (lead.part, *(parent for parent, _ in lead.trail))
        return self._may_be_imported(start, end) or any(
            self._fits(part, lead.trail[level:], start, end)
            for level, part in enumerate(parts)
            if part.kind in BEHIND_NAMES
        )

    def _fits(
        self, part: Pattern, trail: Sequence[tuple[Pattern, int]], start: int, end: int
    ) -> bool:
        """Say whether what lies around a span fits what lies around a part of the pattern."""
        passed = []
        for parent, index in trail:
            if start == end == _UNSURE:
                return True
            if part.kind in BEHIND_NAMES:
                passed.append((start, end))
            start, end = self._widened(parent, index, start, end)
            if start == _NO or end == _NO:
                return any(self._may_be_value(*span) for span in passed)
            part = parent
        return True

    def _widened(self, parent: Pattern, index: int, start: int, end: int) -> tuple[int, int]:
        """Return a parent's span from that of one child."""
        kind, children, surface = parent.kind, parent.children, self.surface
        if kind in surface.prefixes and index == 0 and not children[0].role.startswith(t.OPTIONAL):
            if kind == t.NEW and end >= 0 and self.data.startswith(b"(", end):
                return self._before_operand(parent, start), self._arguments(children[-1], end + 1)
            return self._before_operand(parent, start), _UNSURE
        if kind == t.WRAPPER and parent.value == "!":
            return start, self._after(end, b"!")
        if kind == t.ARGUMENTS and not children[index].role:
            return self._before_argument(start), self._after_argument(end)
        if len(children) != 2 or any(child.role.startswith(t.OPTIONAL) for child in children):
            return _UNSURE, _UNSURE
        if index == 0:
            return self._to_the_right(parent, start, end)
        if kind in surface.infixes and parent.value:
            return min(self._before(start, _tokens(parent, surface)[-1]), _UNSURE), _UNSURE
        token = b"[" if kind == t.INDEX else b"=" if kind == t.ASSIGN else b""
        return min(self._before(start, token), _UNSURE) if token else _UNSURE, _UNSURE

    def _to_the_right(self, parent: Pattern, start: int, end: int) -> tuple[int, int]:
        """Return the span of a parent that has two children, from that of the first."""
        kind, (first, second) = parent.kind, parent.children
        if kind == t.MEMBER and not parent.value and second.kind != ELLIPSIS:
            return start, self._label(second, self._after(end, b"."))
        if kind == t.CALL and second.kind == t.ARGUMENTS:
            return start, self._arguments(second, self._after(end, b"("))
        if kind == t.ASSIGN and first.kind == t.MEMBER:
            # A type may follow the target.
            return start, min(max(self._after(end, b"="), self._after(end, b":")), _UNSURE)
        if kind == t.INDEX:
            end = self._after(end, b"[")
        elif kind in self.surface.infixes and kind != t.WRAPPER:
            for token in _tokens(parent, self.surface):
                end = self._after(end, token)
        else:
            return _UNSURE, _UNSURE
        return start, _NO if end == _NO or not self._may_start(second, end) else _UNSURE

    def _from_operator(self, lead: Lead, start: int, end: int) -> int:
        """Return where the part starts whose operator this is."""
        part, surface, data = lead.part, self.surface, self.data
        is_infix, is_prefix = part.kind in surface.infixes, part.kind in surface.prefixes
        if not (is_infix or is_prefix or part.kind == t.INDEX):
            return _UNSURE
        if data.startswith(b"=", end) or (lead.text[0] == 61 and data.endswith(b"=", 0, start)):
            return _NO  # a part of a longer operator
        tokens = (b"[",) if part.kind == t.INDEX else _tokens(part, surface)
        operands = [child for child in part.children if not child.role.startswith(t.OPTIONAL)]
        if lead.text not in tokens or len(operands) < (1 if is_prefix else 2):
            return _UNSURE
        for token in tokens[tokens.index(lead.text) + 1 :]:
            end = self._after(end, token) if len(operands) <= 2 else _UNSURE
        if end == _NO or not self._may_start(operands[0 if is_prefix else 1], end):
            return _NO
        return start if is_prefix and len(tokens) == 1 else _UNSURE

    def _after(self, at: int, token: bytes) -> int:
        """Return the end of a token that must follow an operand."""
        if at < 0:
            return at
        data = self.data
        at = _CLOSERS(data, at).end()  # type: ignore[union-attr]
        if data.startswith(token, at) and not data.startswith(b"=", at + len(token)):
            return at + len(token)
        return _UNSURE if self._unclear_after(data, at) else _NO

    def _before(self, at: int, token: bytes) -> int:
        """Return the start of a token that must stand before an operand."""
        at = self._code_before(at)
        if at < 0:
            return at
        if self.data.endswith(token, 0, at):
            is_longer = token == b"==" and self.data.endswith((b"===", b"!=="), 0, at)
            return _NO if is_longer else at - len(token)
        return _UNSURE if self._unclear_before(self.data, at) else _NO

    def _code_before(self, at: int, skipped: bytes = b"( \t\r\n\f\v") -> int:
        """Return where the code before an operand ends; unsure if that may be in a comment."""
        if at <= 0:
            return _UNSURE
        text = self.data[max(at - _REACH, 0) : at]
        code = text.rstrip(skipped)
        gap = text[len(code) :]
        if b"\n" in gap or b"\r" in gap:
            _, is_whole, line = code.rpartition(b"\n")
            if not is_whole or self.surface.line_comment in line:
                return _UNSURE
        return at - len(gap) if code else _UNSURE

    def _before_operand(self, parent: Pattern, at: int) -> int:
        tokens, short = _tokens(parent, self.surface), self.surface.short_function
        start = self._before(at, tokens[-1]) if len(tokens) == 1 else _UNSURE
        if start == _NO and parent.kind == t.RETURN and short:
            return min(self._before(at, short[1]), _UNSURE)
        return start

    def _before_argument(self, at: int) -> int:
        at = self._code_before(at, b" \t\r\n\f\v")
        if at < 0 or self.data[at - 1] in b"(," or self._unclear_before(self.data, at):
            return _UNSURE
        return _NO

    def _after_argument(self, at: int) -> int:
        is_last = at < 0 or b")" in _CLOSERS(self.data, at)[0]  # type: ignore[index]
        return _UNSURE if is_last else min(self._after(at, b","), _UNSURE)

    def _chain_start(self, at: int) -> int:
        """Return where `a.b.c` starts, from the start of `c`."""
        if not self.data.endswith(b".", 0, at):
            return at
        text = self.data[max(at - _REACH, 0) : at]
        rest = text.rstrip(_NAME_BYTES + b".")
        return at - len(text) + len(rest) if rest and text[len(rest)] != 46 else _UNSURE

    def _label(self, label: Pattern, at: int) -> int:
        name = _NAME(self.data, at) if at >= 0 else None
        if name is None:
            return min(at, _UNSURE)
        return _NO if label.kind == t.LABEL and name[1].decode() != label.value else name.end()

    def _arguments(self, pattern: Pattern, at: int) -> int:
        """Return the end of a call, from the end of its opening parenthesis."""
        if at < 0:
            return at
        data, wanted, starts = self.data, pattern.children, []
        if wanted and not any(each.role for each in wanted) and not self._may_start(wanted[0], at):
            return _NO
        argument, first = _argument().match, at
        while found := argument(data, at):
            if found[1].strip():
                starts.append(at)
            at = found.end()
            if found[2] == b")":
                break
        else:
            return _UNSURE
        if any(each.role for each in wanted) or any(
            data.find(word, first, at) >= 0 for word in self.surface.comma_words
        ):
            return at
        fixed = next((n for n, each in enumerate(wanted) if each.kind == ELLIPSIS), len(wanted))
        if len(starts) < fixed or (fixed == len(wanted) and len(starts) > fixed):
            return _NO
        return at if all(map(self._may_start, wanted[1:fixed], starts[1:])) else _NO

    def _may_start(self, pattern: Pattern, at: int) -> bool:
        """Say whether code that matches a pattern may start here."""
        kind, data, surface = pattern.kind, self.data, self.surface
        is_plain = kind in (t.NUMBER, t.CONSTANT, t.NAME, t.STRING)
        is_prefix = kind in surface.prefixes
        if at < 0 or not (is_plain or is_prefix or kind in surface.openers):
            return True
        at = _OPENERS(data, at).end()  # type: ignore[union-attr]
        if self._unclear_start(data, at):
            return True
        if not is_plain and data.startswith(tokens := _tokens(pattern, surface), at):
            return kind != t.UNARY or self._may_start(pattern.children[0], at + len(tokens[0]))
        if name := _NAME(data, at):
            if kind in (t.NUMBER, t.CONSTANT, t.UNARY):
                is_head = data.startswith((b".", b"("), name.end())
                is_same = name[1].decode() == pattern.value
                return is_same or (not is_head and self._may_be_constant(name[1]))
            return kind in BEHIND_NAMES
        first = data[at : at + 1]
        if first.isalpha() or first in b"_$":
            return True  # a name with more than ASCII in it
        if kind == t.NUMBER and (integer := _INTEGER(data, at)) and pattern.value.isdigit():
            return integer[0].decode() == pattern.value
        if kind == t.NUMBER:
            return first in b".0123456789"
        return kind in (t.STRING, t.CONSTANT) and first in b"\"'`."

    def _may_be_constant(self, name: bytes) -> bool:
        if name not in self._constants:
            given = re.compile(_GIVEN_CONSTANT).match
            places = self.source.occurrences(name)
            self._constants[name] = any(given(self.data, at + len(name)) for at in places)
        return self._constants[name]

    def _may_be_value(self, start: int, end: int) -> bool:
        """Say whether a variable may be given the code that has this span."""
        data = self.data
        if end >= 0 and data.startswith((b".", b"("), end):
            return False
        at = self._code_before(start)
        if at < 0 or self._unclear_before(data, at):
            return True
        if data[at - 1] == 44:
            return self.surface.pairs_values and not self._is_in_call_or_return(at, start, end)
        if data[at - 1] != 61 or data[at - 2 : at - 1] in b"=!<+-*%|&^":
            return False
        is_plain = end < 0 or b"(" in data[at:start] or data.endswith(b":=", 0, at)
        return is_plain or self._value_end(data, end) is not None

    def _is_in_call_or_return(self, comma_end: int, start: int, end: int) -> bool:
        line = self.data[max(comma_end - _REACH, 0) : comma_end].rpartition(b"\n")[2]
        if line.lstrip().startswith(b"return ") and b"=" not in line:
            return True
        is_grouped = b"(" in self.data[comma_end:start] or b"var" in line or b"const" in line
        return not is_grouped and end >= 0 and self.data.startswith(b")", end)

    def _may_be_imported(self, start: int, end: int) -> bool:
        """Say whether a word may name a module, or be given another name."""
        data = self.data
        if data[start - 1 : start] in _IN_STRING or self._renamed(data, end):
            return True
        if not self.surface.import_marks:
            return False
        first = data.rfind(b"\n", max(start - _REACH, 0), start)
        if first < 0 or data.endswith((b"\\", b"\\\r"), 0, first):
            return True
        return any(data.find(mark, first, start) >= 0 for mark in self.surface.import_marks)


@lru_cache(maxsize=1)
def _argument() -> re.Pattern[bytes]:
    """Match one argument and the `,` or `)` after it, unless it holds what is hard to read."""
    plain = rb"""[^][(){},"'`/#<\\]++|"(?:[^"\\\n{]++|\\.)*+"(?!")|'(?:[^'\\\n{]++|\\.)*+'(?!')"""
    nested = rb"(?!)"
    for _ in range(2):
        nested = rb"[(\[{](?:%b|,|%b)*+[)\]}]" % (plain, nested)
    return re.compile(rb"((?:%b|%b)*+)([,)])" % (plain, nested))
