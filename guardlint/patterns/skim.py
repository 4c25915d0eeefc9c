"""Compare a pattern's layout with the text, to the right or to the left of an offset.

Each function gives the offset that it gets to: `NO` on plain evidence that the code is something else,
and `UNSURE` where the text cannot be read further. Any operand may stand in parentheses.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from guardlint.patterns import layout as lay
from guardlint.patterns.layout import Item, Part
from guardlint.patterns.naming import may_name
from guardlint.patterns.twins import Twin, may_repeat, may_start_alike
from guardlint.syntax import tree as t
from guardlint.syntax.mask import DOUBT, STRING, compiled
from guardlint.syntax.reader import BLANKS, NAME, NO, NUMBER_STARTS, UNSURE, Reader
from guardlint.syntax.source import find_all
from guardlint.syntax.stand_ins import stand_ins_of
from guardlint.syntax.surface import Surface

# No operand starts with one of the first, or ends with one of the second.
_NO_START = (b",", b";", b")", b"]", b"}", b"?", b">")
_NO_END = b"=,([{:;&|?*%^~"
# The end of a hole is tried at so many places. With several holes, their numbers multiply.
_MOST_PLACES = 3
_DOT = ord(".")
_HOLES = (lay.ANY, lay.LOOSE)
_AFTER_HOLES = (lay.INFIX, lay.POSTFIX, lay.LABEL)
_MEMBER = rb"\s*+(#?%b)(?!\x01)" % NAME
_INTEGER = rb"(?:0|[1-9]\d{0,8})(?![\w.])"
_PLAIN_STRING = rb"""["'`]([^"'`\\{}\r\n\x80-\xff]*)["'`]"""


def ahead(
    items: Sequence[Item], index: int, stop: int, reader: Reader, at: int, twin: Twin | None = None
) -> int:
    """Return where the items from an index up to `stop` end, if they start at an offset."""
    if at < 0 or index == stop:
        return at
    item = items[index]
    if item.sort in _HOLES:
        end = _over_hole(items, index, stop, reader, at, twin)
    elif (end := _AHEAD[item.sort](item, reader, at)) >= 0 and index + 1 < stop:
        bound = Twin(item.hole, at, end) if item.hole and item.sort == lay.LABEL else twin
        end = ahead(items, index + 1, stop, reader, end, bound)
    if end != NO or not item.opens:
        return end
    start, name = reader.operand(at)
    if name:
        for part in item.opens:
            goes_on = ahead(items, min(part.stop, stop), stop, reader, start + len(name))
            if goes_on != NO and may_name(name, part, reader):
                return UNSURE
    return NO


def behind(
    items: Sequence[Item], index: int, first: int, reader: Reader, at: int, is_hit: bool = False
) -> int:
    """Return where the items from `first` up to an index start, if they end at an offset.

    `is_hit` says that the last item is the word that was searched for. It is then known to end at
    the offset, so no cast or the like can stand between the two.
    """
    if at < 0 or index == first:
        return at
    item = items[index - 1]
    if item.sort in _HOLES:
        start = _back_over_hole(items, index - 1, first, reader, at)
        if start == NO and item.closes and reader.may_end_otherwise(at):
            return UNSURE  # a name for the part may lie behind a cast
    else:
        start = _BEHIND[item.sort](item, reader, at)
        if start == NO and not is_hit and item.sort not in (lay.PREFIX, lay.INFIX, lay.SIGN):
            start = UNSURE if reader.may_end_otherwise(at) else NO
        if start >= 0 and index - 1 > first:
            start = behind(items, index - 1, first, reader, start)
    if start == NO and item.sort == lay.ARGUMENTS:
        # The parenthesis that was taken for the call's may be one around it.
        end = reader.code_before(at)
        if reader.code.endswith(b")", 0, end):
            start = behind(items, index, first, reader, end - 1)
    if start != NO or not item.closes:
        return start
    return _name_behind(items, item.closes, first, reader, at)


def _name_behind(
    items: Sequence[Item], parts: Sequence[Part], first: int, reader: Reader, at: int
) -> int:
    """Return `NO` unless a name that ends at an offset may stand for one of these parts."""
    end = reader.code_before(at, BLANKS + b")")
    if end < 0:
        return end
    name = reader.name_before(end)
    if name and not _is_member(reader, end - len(name)):
        for part in parts:
            goes_on = behind(items, max(part.first, first), first, reader, end - len(name))
            if goes_on != NO and may_name(name, part, reader):
                return UNSURE
    return NO


def _over_hole(
    items: Sequence[Item], index: int, stop: int, reader: Reader, at: int, twin: Twin | None
) -> int:
    item = items[index]
    following = items[index + 1] if index + 1 < len(items) else item
    if index + 1 < stop and following.sort in _AFTER_HOLES and following.text:
        reached = _after_hole(items, index + 1, stop, reader, at, twin)
    else:
        reached = UNSURE
    if reached == NO or _starts_no_operand(reader, at, items[index - 1].text == b"["):
        return NO
    is_owner = following.sort == lay.LABEL
    if twin and twin.hole == item.hole and not may_repeat(twin, reader, at, is_owner):
        return NO
    return reached


def _after_hole(
    items: Sequence[Item], index: int, stop: int, reader: Reader, at: int, twin: Twin | None
) -> int:
    """Go on from each place where an item may stand, after a hole that starts at an offset."""
    if (end := reader.operand_end(at)) < 0:
        return end
    item, code = items[index], reader.code
    token, is_label = item.text, item.sort == lay.LABEL
    if token == b"]":
        return ahead(items, index, stop, reader, end, twin) if code[end] == token[0] else UNSURE
    if (count := code.count(token, at, end)) > _MOST_PLACES:
        return UNSURE
    for place in find_all(code, token, at, end) if count else ():
        if (
            (is_label or reader.is_whole(place, token))
            and ahead(items, index + 1, stop, reader, place + len(token), twin) != NO
            and reader.may_be_operand(at, place, is_tight=_is_tight(item, reader.surface))
        ):
            return UNSURE
    if is_label and _may_be_key(token, reader):
        return UNSURE
    return _no_or_unsure(ahead(items, index, stop, reader, end, twin))


def _is_tight(item: Item, surface: Surface) -> bool:
    """Say whether a token holds the operand before it more tightly than a connective does."""
    is_conditional = item.pattern.kind in surface.tokens
    return not (is_conditional or compiled(surface.connectives).fullmatch(item.text))


def _no_or_unsure(reached: int) -> int:
    """A look from a guessed place can rule a hit out, but cannot say where the code ends."""
    return NO if reached == NO else UNSURE


def _starts_no_operand(reader: Reader, at: int, is_subscript: bool) -> bool:
    code, (start, name) = reader.code, reader.operand(at)
    if name or start < 0 or b"(" in code[at:start]:
        return False
    if code.startswith(b".", start):
        return code[start + 1 : start + 2] not in NUMBER_STARTS
    return code.startswith(_NO_START, start) or (code.startswith(b":", start) and not is_subscript)


def _may_be_key(label: bytes, reader: Reader) -> bool:
    """A string can stand for a member, as in `a["b"]` and `require("a/b")`."""
    stand_ins = stand_ins_of(reader.source)
    return reader.surface.quotes_keys and stand_ins.is_renamed(label, is_label=True)


def _back_over_hole(items: Sequence[Item], index: int, first: int, reader: Reader, at: int) -> int:
    item, code = items[index], reader.code
    if item.sort == lay.LOOSE or (end := reader.code_before(at)) < 0:
        return UNSURE
    if code[end - 1] in _NO_END:
        return NO
    is_value = index > first and items[index - 1].sort == lay.SIGN
    is_owner = index + 1 < len(items) and items[index + 1].sort == lay.LABEL
    if is_owner and not (is_value or item.closes) and (start := reader.chain_start(end)) >= 0:
        return behind(items, index, first, reader, start)
    if index == first or (start := reader.operand_start(at)) < 0:
        return UNSURE
    before = items[index - 1]
    if is_value:
        if item.hole and item.hole == before.hole and not _may_be_target(reader, start):
            return NO
    elif code.count(before.text, start, at) > _MOST_PLACES or any(
        behind(items, index, first, reader, place + len(before.text)) != NO
        for place in find_all(code, before.text, start, at)
    ):
        return UNSURE
    return _no_or_unsure(behind(items, index, first, reader, start))


def _may_be_target(reader: Reader, start: int) -> bool:
    """Say whether the operand that starts a value may be what that value is given to."""
    sign = reader.before(start, b"=")
    head = stand_ins_of(reader.source).head_start(sign) if sign >= 0 else UNSURE
    return head < 0 or may_start_alike(head, sign, reader, start, True)


def _prefix_ahead(item: Item, reader: Reader, at: int) -> int:
    start, _ = reader.operand(at)
    if start < 0:
        return start
    return start + len(item.text) if reader.code.startswith(item.text, start) else NO


def _token_ahead(item: Item, reader: Reader, at: int) -> int:
    end = reader.after(at, item.text)
    # A type may follow a target, and a comma an index.
    other = b":" if item.sort == lay.SIGN else b"," if item.text == b"]" else None
    return UNSURE if end == NO and other and reader.after(at, other) != NO else end


def _word_ahead(item: Item, reader: Reader, at: int) -> int:
    start, name = reader.operand(at)
    if name in reader.surface.openers or start < 0:
        return UNSURE
    return start + len(item.text) if name == item.text else NO


def _label_ahead(item: Item, reader: Reader, at: int) -> int:
    code = reader.code
    if (at := at + 1 if code.startswith(b".", at) else reader.after(at, b".")) < 0:
        return at
    if (name := compiled(_MEMBER).match(code, at)) is None:
        return UNSURE
    return name.end() if name[1] == item.text or not item.text else NO


def _number_ahead(item: Item, reader: Reader, at: int) -> int:
    start, _ = reader.operand(at)
    if start < 0:
        return start
    integer = compiled(_INTEGER).match(reader.code, start)
    if integer and item.text.isdigit():
        return integer.end() if integer[0] == item.text else NO
    return UNSURE if reader.code[start] in NUMBER_STARTS else NO


def _string_ahead(item: Item, reader: Reader, at: int) -> int:
    start, name = reader.operand(at)
    if start < 0:
        return start
    if name:
        # It may be a prefix, or the first of several pieces.
        end = start + len(name)
        is_string = reader.code.startswith(STRING, end) or reader.after(end, b"+") != NO
        return UNSURE if is_string else NO
    if not reader.code.startswith(STRING, start):
        return NO
    start, end = reader.mask.quoted_at(start)
    plain = compiled(_PLAIN_STRING).fullmatch(reader.data, start, end)
    following, is_unclear = reader.gap(end)
    goes_on = is_unclear or compiled(rb"\+|\w{0,2}\0").match(reader.code, following)
    if item.pattern.kind != t.STRING or plain is None or goes_on:
        return UNSURE
    return end if plain[1] == item.text else NO


def _arguments_ahead(item: Item, reader: Reader, at: int) -> int:
    code = reader.code
    if not code.startswith(b"(", at):
        if item.text:
            return UNSURE  # after `new` they may be left out
        if (inside := reader.after(at, b"(")) < 0:
            return inside
        at = inside - 1
    assert item.arguments
    rows, fewest, is_open, keywords = item.arguments
    spans, end = reader.arguments(at + 1)
    if end < 0:
        # Only the first argument's place is known.
        row = dict(rows).get(0, [])
        return _no_or_unsure(ahead(row, 0, len(row), reader, at + 1))
    if len(spans) < fewest or (len(spans) > fewest and not is_open):
        return NO
    for place, row in rows:
        start, limit = spans[place]
        reached = ahead(row, 0, len(row), reader, start)
        if reached == NO or (reached >= 0 and not _ends_by(reader, reached, limit)):
            return NO
    return end if all(map(reader.data[at:end].__contains__, keywords)) else NO


def _ends_by(reader: Reader, end: int, limit: int) -> bool:
    following, is_unclear = reader.gap(end)
    return is_unclear or following >= limit


def _end_ahead(item: Item, reader: Reader, at: int) -> int:
    return NO if reader.code.startswith((b".", b"("), at) else at


def _token_behind(item: Item, reader: Reader, at: int) -> int:
    start = reader.before(at, item.text)
    short = reader.surface.short_function
    if start == NO and short and item.pattern.kind == t.RETURN:
        start = reader.before(at, short.last)
        if start >= 0:
            marks = reader.source.every(short.mark)
            return UNSURE if marks and marks[0] < at else NO
    return start


def _sign_behind(item: Item, reader: Reader, at: int) -> int:
    """A type may stand between the sign and its target."""
    end = reader.code_before(at, BLANKS + b"(")
    is_possible = end < 0 or reader.code[end - 1] == ord("=") or reader.is_unclear_before(end)
    return UNSURE if is_possible else NO


def _postfix_behind(item: Item, reader: Reader, at: int) -> int:
    if (end := reader.code_before(at, BLANKS + b")")) < 0:
        return end
    return UNSURE if reader.code.endswith(item.text, 0, end) else NO


def _word_behind(item: Item, reader: Reader, at: int) -> int:
    if (end := reader.code_before(at, BLANKS + b")")) < 0:
        return end
    name = reader.name_before(end)
    start = end - len(name)
    if reader.code.endswith((DOUBT, STRING), 0, start):
        return UNSURE  # a module's name, perhaps
    if not name or (item.text and name != item.text):
        return NO
    dot = reader.code_before(start) - 1
    if dot >= 0 and reader.code.startswith(DOUBT, dot):
        return UNSURE
    if dot < 1 or reader.code[dot] != _DOT:
        return start if item.sort == lay.WORD else NO
    owner = reader.name_before(dot)
    if owner[:1].isdigit() or reader.code[dot - 1] == _DOT:
        return UNSURE  # the dot may be a number's, or the last of three
    if item.sort == lay.LABEL:
        return dot - 1 if reader.code.endswith(b"?", 0, dot) else dot
    return UNSURE if not owner or owner in reader.surface.openers else NO


def _is_member(reader: Reader, start: int) -> bool:
    """Say whether the name that starts here is sure to follow its owner and a dot."""
    owner = reader.name_before(start - 1) if reader.code[start - 1] == _DOT else b""
    return bool(owner) and not owner[:1].isdigit()


def _number_behind(item: Item, reader: Reader, at: int) -> int:
    if (end := reader.code_before(at, BLANKS + b")")) < 0:
        return end
    name = reader.name_before(end)
    may_be_fraction = reader.code.endswith((b".", DOUBT), 0, end - len(name))
    return UNSURE if name[:1].isdigit() or may_be_fraction else NO


def _arguments_behind(item: Item, reader: Reader, at: int) -> int:
    if (end := reader.code_before(at)) < 0 or item.text:
        return UNSURE
    if not reader.code.endswith(b")", 0, end):
        return NO
    if (start := reader.group_start(end)) < 0:
        return start
    return NO if _arguments_ahead(item, reader, start) == NO else start


_Step = Callable[[Item, Reader, int], int]
_AHEAD: dict[str, _Step] = {
    **dict.fromkeys([lay.INFIX, lay.POSTFIX, lay.SIGN], _token_ahead),
    lay.PREFIX: _prefix_ahead,
    lay.WORD: _word_ahead,
    lay.LABEL: _label_ahead,
    lay.NUMBER: _number_ahead,
    lay.STRING: _string_ahead,
    lay.ARGUMENTS: _arguments_ahead,
    lay.END: _end_ahead,
    lay.OPAQUE: lambda item, reader, at: UNSURE,
}
_BEHIND: dict[str, _Step] = {
    **dict.fromkeys([lay.PREFIX, lay.INFIX], _token_behind),
    **dict.fromkeys([lay.WORD, lay.LABEL], _word_behind),
    **dict.fromkeys([lay.STRING, lay.OPAQUE], lambda item, reader, at: UNSURE),
    lay.POSTFIX: _postfix_behind,
    lay.SIGN: _sign_behind,
    lay.NUMBER: _number_behind,
    lay.ARGUMENTS: _arguments_behind,
    lay.END: lambda item, reader, at: at,
}
