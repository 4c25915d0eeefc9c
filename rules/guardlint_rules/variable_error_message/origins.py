"""Tell from where a value comes whether it differs for each item, where its name only hints at it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File
from guardlint_rules._options import option
from guardlint_rules.variable_error_message.spellings import SPELLINGS
from guardlint_rules.variable_error_message.values import FEW, words_of

_CONSTANT = r"\b[A-Z][A-Z_]{3,}\b"
# What gives the items of a collection in another order or form.
_VIEW = r"^(enumerate|sorted|reversed|list|Object\.\w+)\((?P<of>.*)\)$|\.(items|values|keys|entries)\(\)$"
# A list of strings that is written out, a constant, or a count of tries.
_FIXED_LIST = (
    rf"""^(listOf|List\.of|\[\]string)?[\[({{]\s*["']|^[\w.]*{_CONSTANT}$"""
    r"|^range\([\d, ]+\)$|(?i:(^range\(|<).*(retries|attempts))"
)
_VALIDATOR = rb"\b_?[vV]alidate\w*\s*[(<=]"
_LOOKS_UP = r"(\[|\.(get|has|find|includes|contains)\w*\()"
# How far the text before a message is read for what is done with its value.
_NEAR = 600


def identifies_a_record(file: File, call: Code, value: str) -> bool:
    """Say whether a value is an identifier, and of something that the program has many of."""
    last = words_of(value)[-1]
    if {last, last.removesuffix("s")}.isdisjoint(option(file, "identifiers")):
        return False
    return f"len({value})" not in call.text and not _is_one_of_a_few(file, call, value)


def changes_in_a_loop(file: File, call: Code, value: str) -> bool:
    """Say whether a value comes from the variable of a loop over data, or is set in its body."""
    built = _definition(call, _root(value))
    changes = any(
        _gives(file, loop, value) or (built and built.start > loop["$ALL"].end)
        for loop in _loops_around(file, call)
        if not _has_few_turns(loop)
    )
    return changes and not _is_one_of_a_few(file, call, value)


def is_in_a_validator(file: File, call: Code) -> bool:
    function = call.enclosing(*SPELLINGS[file.language].functions)
    if function is None:
        return False
    # A function that is a variable's value has its name earlier on the line.
    line = file.data.rfind(b"\n", 0, function.start) + 1
    return re.search(_VALIDATOR, file.data[line : function["$...PARAMETERS"].start]) is not None


def _is_one_of_a_few(file: File, code: Code, value: str) -> bool:
    """Say whether a value belongs to the settings, or to a table that the program itself holds."""
    loop = next((each for each in _loops_around(file, code) if _gives(file, each, value)), None)
    if _names_a_few(value) or (loop and _has_few_turns(loop)):
        return True
    name = re.escape(value)
    lookup = rf"{_CONSTANT}{_LOOKS_UP}.*\b{name}\b|(?<!for )\b{name} (not )?in {_CONSTANT}"
    return re.search(lookup, _text_around(file, code)) is not None


def _has_few_turns(loop: Code) -> bool:
    source = loop["$ALL"].text
    while re.search(_VIEW, source):
        source = re.sub(_VIEW, r"\g<of>", source)
    # Of a call, only the function's name tells what it gives: `models.Order.all()` holds no models.
    named, is_call, _ = source.partition("(")
    is_fixed = re.search(_FIXED_LIST, source) is not None
    return is_fixed or _names_a_few(named.rpartition(".")[2] if is_call else named)


def _names_a_few(name: str) -> bool:
    return any(word in FEW or word.removesuffix("s") in FEW for word in words_of(name))


def _loops_around(file: File, code: Code) -> Iterator[Code]:
    loop: Code | None = code
    while loop := loop and loop.enclosing(*SPELLINGS[file.language].loops):
        yield loop


def _gives(file: File, loop: Code, value: str) -> bool:
    """Say whether a value is a loop's variable, a field of it, or is indexed by it."""
    given = " ".join(each.text for name in ("$INDEX", "$EACH") if (each := loop.get(name)))
    names = re.findall(r"\w+", given or SPELLINGS[file.language].unnamed_item)
    return any(each in names for each in (_root(value), *re.findall(r"\[(\w+)\]", value)))


def _definition(call: Code, name: str) -> Code | None:
    uses = call.find(name) if name.isidentifier() else []
    return uses[0].definition if uses else None


def _root(value: str) -> str:
    return re.split(r"\W", value)[0]


def _text_around(file: File, code: Code) -> str:
    return file.data[max(0, code.start - _NEAR) : code.end].decode(errors="replace")
