"""Tell from where a value comes whether it differs for each item, where its name only hints at it."""

from __future__ import annotations

import re

from guardlint import Code, File
from guardlint_rules._options import option
from guardlint_rules.variable_error_message.spellings import SPELLINGS
from guardlint_rules.variable_error_message.values import FEW, item_names, items_in, words_of

_REQUEST = r"_?req(uest)?\b"
_COUNT = r"(?i).*(count|total|\blen|\blength)"
_CONSTANT = r"\b[A-Z][A-Z_]{3,}\b"
# A list of strings that is written out, or a constant's items.
_FIXED_LIST = rf"""^[\[(]\s*["']|{_CONSTANT}(\.\w+\(\)|\))?$"""
_LOOKS_UP = r"(\[|\.(get|has|find|includes|contains)\w*\()"
# How far the text before a message is read for what is done with its value.
_NEAR = 600


def is_of_a_record(file: File, call: Code, value: str) -> bool:
    """Say whether a value is a record's identifier, is built from one, or is a record's field."""
    root, identifiers = _root(value), option(file, "identifiers")
    if f"len({value})" in call.text or _is_one_of_a_few(file, call, value):
        return False
    if _names_one(value, identifiers):
        return True
    if root in ("self", "this") or is_a_count(value):
        return False
    if root != value:
        # What has an identifier is a record.
        fields = " ".join(re.findall(rf"\b{re.escape(root)}[?!]?\.\w+", _text_around(file, call)))
        has_identifier = any(item_names(fields, file.language, identifiers))
        return has_identifier or re.match(_REQUEST, root) is not None
    built = _definition(call, value)
    return built is not None and any(
        not _is_one_of_a_few(file, built, each) for each in items_in(file, built, identifiers)
    )


def changes_in_a_loop(file: File, call: Code, value: str) -> bool:
    """Say whether a value is, or is a field of, the variable of a loop over data."""
    return _looped_over(file, call, value) is not None and not _is_one_of_a_few(file, call, value)


def is_a_given_url(file: File, call: Code, value: str) -> bool:
    """Say whether a value is the URL that a function is called with, and so differs for each call."""
    if not _names_one(value, ["url", "uri"]) or "base" in words_of(value):
        return False
    return any(value in re.findall(r"\w+", each) for each in _parameters_around(file, call))


def is_a_count(value: str) -> bool:
    return re.fullmatch(_COUNT, value) is not None


def takes_a_request(file: File, call: Code) -> bool:
    return any(re.match(_REQUEST, each) for each in _parameters_around(file, call))


def _parameters_around(file: File, code: Code) -> list[str]:
    function = code.enclosing(*SPELLINGS[file.language].functions)
    return [each.text for each in function["$...PARAMETERS"].items] if function else []


def _is_one_of_a_few(file: File, code: Code, value: str) -> bool:
    """Say whether a value belongs to the settings, or to a table that the program itself holds."""
    looped = _looped_over(file, code, value)
    source = looped.text if looped else ""
    owners = [*words_of(value), *words_of(source.partition("(")[0])]
    if any(word in FEW or word.removesuffix("s") in FEW for word in owners):
        return True
    if re.search(_FIXED_LIST, source):
        return True
    name = re.escape(value)
    lookup = rf"{_CONSTANT}{_LOOKS_UP}.*\b{name}\b|\b{name} (not )?in {_CONSTANT}"
    return re.search(lookup, _text_around(file, code)) is not None


def _looped_over(file: File, code: Code, value: str) -> Code | None:
    """Return the collection whose items a loop around this code puts in the value's variable."""
    loop: Code | None = code
    while loop := loop and loop.enclosing(*SPELLINGS[file.language].loops):
        if _root(value) in re.findall(r"\w+", loop["$EACH"].text):
            return loop["$ALL"]
    return None


def _definition(call: Code, name: str) -> Code | None:
    uses = call.find(name) if name.isidentifier() else []
    return uses[0].definition if uses else None


def _names_one(value: str, nouns: list[str]) -> bool:
    last = words_of(value)[-1]
    return last in nouns or last.removesuffix("s") in nouns


def _root(value: str) -> str:
    return re.split(r"\W", value)[0]


def _text_around(file: File, code: Code) -> str:
    return file.data[max(0, code.start - _NEAR) : code.end].decode(errors="replace")
