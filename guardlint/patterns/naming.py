"""Say from the text whether a name may stand for a part of a pattern."""

from __future__ import annotations

from itertools import repeat

from guardlint.patterns import layout as lay
from guardlint.patterns.layout import Item, Part, named_part
from guardlint.patterns.pattern import Pattern
from guardlint.syntax import tree as t
from guardlint.syntax.mask import DOUBT, STRING
from guardlint.syntax.reader import CODE, NAME_BYTES, NUMBER_STARTS, Reader, reader_of
from guardlint.syntax.stand_ins import stand_ins_of
from guardlint.syntax.tree import Node

_FIRST_BYTES = {lay.NUMBER: NUMBER_STARTS, lay.STRING: STRING}


def may_name(name: bytes, part: Part, reader: Reader) -> bool:
    """Say whether a name may stand for code that matches a part."""
    if name in reader.surface.reserved or name[:1].isdigit():
        return False
    pattern, stand_ins = part.pattern, stand_ins_of(reader.source)
    if pattern.kind == t.MEMBER and pattern.children[-1].kind == t.LABEL:
        return stand_ins.may_be_member(name, pattern.children[-1].value.encode(errors="replace"))
    if not part.value or stand_ins.may_be_given(name, part.value):
        return True
    return pattern.kind == t.NAME and stand_ins.is_renamed(pattern.value.encode(), is_label=False)


def may_be_read_as(pattern: Pattern, name: Node) -> bool:
    """Say whether a name may stand for code that matches a pattern, before its bindings are parsed."""
    source, surface = name.source, name.source.language and name.source.language.surface
    if not (surface and source.is_in_pieces and name.raw and name.value.isascii()):
        return True
    part, reader = named_part(pattern, surface), reader_of(source)
    is_hidden = reader.place(name.start) != CODE
    return part is not None and (is_hidden or may_name(name.value.encode(), part, reader))


def may_start(item: Item, token: bytes, reader: Reader) -> bool:
    """Say, as a quick first test, whether an item's code may start with a name or another byte."""
    surface = reader.surface
    if token in surface.unclear_start or token.endswith(DOUBT) or token in surface.openers:
        return True
    if token[0] in NAME_BYTES and token[0] not in NUMBER_STARTS:
        if token == item.text or item.sort == lay.STRING:
            return True
        return any(map(may_name, repeat(token), item.opens, repeat(reader)))
    if item.sort == lay.PREFIX:
        return token == item.text[:1]
    return token in _FIRST_BYTES.get(item.sort, b"")
