"""Recognise a test's assertions, and the values that reach them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File
from guardlint_rules._names import spellings

# A part of a called name that makes the call an assertion.
ASSERTING = r"(?:^|\.)_*(?:assert|expect|should|verify)(?![a-z])|^require\.[A-Z]"
_FUNCTIONS = {"python": "def $_(...): ...", "go": "func(...) { ... }", "rust": "fn $_(...) { ... }"}
_FAILURES = tuple(
    f"$_.{name}(...)" for name in ("Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
)
# Each puts a $VALUE into a $TARGET.
_STORES = {
    "python": ("$TARGET = $VALUE", "$TARGET += $VALUE", "$TARGET.append($VALUE)"),
    "go": ("$TARGET = $VALUE", "$TARGET += $VALUE"),
}
_JAVASCRIPT_STORES = ("$TARGET = $VALUE", "$TARGET += $VALUE", "$TARGET.push($VALUE)")
_MOST_STEPS = 4


def is_assertion(callee: Code) -> bool:
    return any(re.search(ASSERTING, name) for name in spellings(callee))


def assertion_around(file: File, code: Code) -> Code | None:
    """Return the assertion whose verdict this code is a part of."""
    if file.language == "python":
        if statement := code.enclosing("assert $CHECK", "assert $CHECK, $_"):
            return statement if holds(statement["$CHECK"], code) else None
    elif file.language == "go":
        branch = code.enclosing("if $CHECK { $...BODY }")
        if branch and holds(branch["$CHECK"], code) and _fails_test(branch["$...BODY"]):
            return branch["$CHECK"]
    form = "$CALLED!(...)" if file.language == "rust" else "$CALLED(...)"
    call, found = code.enclosing(form), None
    while call:
        found = call if is_assertion(call["$CALLED"]) else found
        call = call.enclosing(form)
    return None if found and file.language == "rust" and _is_in_message(code, found) else found


def _is_in_message(code: Code, macro: Code) -> bool:
    """What follows a macro's format string is only printed."""
    later = macro.matches('$_!($_, ..., "...", $...PRINTED)')
    is_compared = macro["$CALLED"].text.endswith(("_eq", "_ne"))
    return bool(later and not is_compared and holds(later["$...PRINTED"], code))


def reaches_assertion(file: File, value: Code) -> bool:
    """Say whether a value is asserted on, directly or through a few variables."""
    seen, reached = {value}, {value}
    for _ in range(_MOST_STEPS):
        if any(assertion_around(file, each) for each in reached):
            return True
        reached = {use for each in reached for use in _passed_on(file, each)} - seen
        seen |= reached
    return False


def later_uses(file: File, target: Code) -> Iterator[Code]:
    """Yield the uses of the variables in an assignment's target, to the end of their function."""
    function = target.enclosing(_FUNCTIONS.get(file.language, "(...) => { ... }"))
    end = function.end if function else len(file.data)
    variables = re.findall(r"[\w$.]+", re.sub(r"(?<=\w)\[.*?\]", "", target.text))
    # That a step succeeded says nothing about the value that it was given.
    for name in sorted(set(variables) - {"_", "err", "ok"}):
        word = re.compile(rb"(?<![\w$.])%b(?![\w$])" % re.escape(name.encode()))
        for found in word.finditer(file.data, target.end, end):
            if use := file.at(found.span()).matches("$USE"):
                yield use


def holds(outer: Code, inner: Code) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _passed_on(file: File, value: Code) -> Iterator[Code]:
    store = value.enclosing(*_STORES.get(file.language, _JAVASCRIPT_STORES))
    if store and holds(store["$VALUE"], value):
        yield from later_uses(file, store["$TARGET"])


def _fails_test(body: Code) -> bool:
    return any(statement.matches(*_FAILURES) for statement in body.items)
