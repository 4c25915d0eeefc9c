"""Say from the text whether a hole that a pattern has twice may be given the same code again."""

from __future__ import annotations

from guardlint.syntax.mask import STRING, compiled
from guardlint.syntax.reader import BLANKS, CHAIN, NAME, NUMBER_STARTS, Reader
from guardlint.tuples import NamedTuple


class Twin(NamedTuple):
    """A span that holds all the code of a hole, and ends with it. Its start may be unsure."""

    hole: str
    start: int
    end: int


def may_repeat(twin: Twin, reader: Reader, at: int, is_owner: bool) -> bool:
    """Say whether a hole's code may start here again. If it `is_owner`, members follow it."""
    first = twin.start if twin.start >= 0 else reader.operand_start(twin.end)
    if first >= 0 and not may_start_alike(first, twin.end, reader, at, is_owner):
        return False
    return _may_have_last_name(twin.end, reader, at)


def may_start_alike(first: int, last: int, reader: Reader, at: int, is_owner: bool) -> bool:
    """Say whether the start of the operand after an offset may be found in a span."""
    start, name = reader.operand(at)
    short = reader.surface.short_function
    if start < 0 or (short and name == short.long_form):
        return True
    code, earlier = reader.code, reader.data[first:last]
    if code.startswith(STRING, start + len(name or b"")):
        return STRING in code[first:last]
    if name is None:
        if code[start] in NUMBER_STARTS:
            # A number has many spellings, and `...` is none.
            return compiled(rb"\d|\.\.").search(earlier) is not None
        return code[start] in earlier or code[start] not in b"[{!-~"
    chain = compiled(CHAIN).match(code, start)
    assert chain is not None
    names = [name] if is_owner or b"[" in earlier else chain[0].split(b".")
    return set(names) <= set(compiled(NAME).findall(earlier))


def _may_have_last_name(last: int, reader: Reader, at: int) -> bool:
    """Say whether the operand after an offset may have the name with which an earlier one ends."""
    name_end, end = reader.code_before(last, BLANKS + b")"), reader.operand_end(at)
    if name_end < 0 or end < 0:
        return True
    if reader.code.endswith(b"[", 0, at) and not reader.code.startswith(b"]", end):
        return True  # a subscript can hold a bare `,` or `:=`
    name, later = reader.name_before(name_end), reader.data[at:end]
    # A key can be spelt in many ways, and so can a number, whose dot may stand before a letter.
    if name in later or b"[" in later or name[:1].isdigit():
        return True
    is_number = compiled(rb"(?<=\d\.)").match(reader.code, name_end - len(name)) is not None
    return is_number or reader.may_end_otherwise(last)
