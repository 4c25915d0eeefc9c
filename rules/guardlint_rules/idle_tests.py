"""Find tests that check nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint import Code, File, rule
from guardlint_rules._assertions import is_assertion
from guardlint_rules._names import is_one_of, option, spellings

_RUNNERS = ("it", "test", "specify")
_FORMS = ("", ". ... .$_", ". ... .$_(...)", ". ... .each`...`")
_DECLARES = r"\w+(\.(only|concurrent|sequential|serial|each|for|skipIf|runIf|effect|live|scoped))*"
# Checks of the common frameworks whose names do not say so.
_JAVASCRIPT_CHECKS = (
    r"^(screen\.|within\.)?(get|find)(All)?By[A-Z]|^cy\b.*\.(contains|and)$|(^|\.)(fail|attest)$"
    r"|^t\.(?!log|diagnostic|mock|after|before|teardown|timeout|end|context)|^done\.|\.skip$"
)
_PYTHON_CHECKS = (
    r"(^|\.)(raises|warns|deprecated_call|fail|xfail|skip|skipTest|fail(If|Unless)\w*)$"
    r"|^(self|cls)\._*check|^super\.|\.(fnmatch|re_match)_lines$|^benchmark\b|^check\."
)
# What `unittest.TestCase` gives a test, besides assertions.
_INHERITED = r"subTest|add\w*Cleanup|enterContext|setUp|tearDown|(modify_)?settings|patch\w*"
_ONLY_RUNS = (
    r"(?i)(?:not|n't|nt|no|never|without)[ _](?:[a-z]+[ _]){0,2}?"
    r"(?:rais|throw|crash|error|exception|fail|hang|reject|blow|warn)|smoke|@ts-expect-error"
)
_FUNCTION = "(...) => { ... }"
_DEFINITION = "def $NAME(...): $...BODY"


@rule("test-call-without-assertion", literals=["it(", "it.", "it (", "test", "specify"])
def test_call_without_assertion(file: File) -> Iterator[Code]:
    extended = [each["$NAME"].text for each in file.find("$NAME = test.extend(...)")]
    runners = [*_RUNNERS, *filter(str.isidentifier, extended)]
    callees = [f"{runner}{form}" for runner in runners for form in _FORMS] + ["Deno.test"]
    for test in file.find(*(f"{callee}($TITLE, $...REST)" for callee in callees)):
        rest = test["$...REST"]
        if _plainly_asserts(rest.text) or not _declares_test(test):
            continue
        if not re.search(_ONLY_RUNS, test.text) and not _asserts(file, rest, set()):
            yield file.at((test.start, test["$TITLE"].end))


@rule("test-function-without-assertion", literals=["def test"])
def test_function_without_assertion(file: File) -> Iterator[Code]:
    # Nearly every test has a plain assertion, and its text shows that sooner than its tree.
    tests = rb"(?m)^([ \t]*)(?:async )?def (test\w*).*((?:\n(?:\1[ \t)].*|\r?$))*)"
    for found in re.finditer(tests, file.data):
        if _plainly_asserts(found[3].decode(errors="replace")):
            continue
        test = file.at(found.span(2)).enclosing(_DEFINITION)
        if test is None or test["$NAME"].start != found.start(2) or not _is_collected(test):
            continue
        if not re.search(_ONLY_RUNS, test.text) and not _asserts(file, test, {test}):
            yield test["$NAME"]


def _plainly_asserts(text: str) -> bool:
    """Say whether a line starts with an assertion, before any long comment or string begins."""
    found = re.search(r"(?m)^\s*(?:(?:await |with )?(?:expect\(|self\.assert)|assert\b)", text)
    before = text[: found.start()] if found else ""
    balanced = all(before.count(quote) % 2 == 0 for quote in ('"""', "'''", "`"))
    return found is not None and balanced and before.count("/*") == before.count("*/")


def _declares_test(call: Code) -> bool:
    """Say whether a call declares a test that runs, with a body that can be read here."""
    called = (call.matches("$CALLED(...)") or call)["$CALLED"]
    names = (re.sub(r"(?s)`.*`|<.*>|^Deno\.", "", name) for name in spellings(called))
    if not any(re.fullmatch(_DECLARES, name) for name in names):
        return False
    if call.matches("$_(..., {skip: $_}, ...)", "$_(..., {todo: $_}, ...)"):
        return False
    if call.enclosing("describe.skip(...)", "test.describe.skip(...)", "xdescribe(...)"):
        return False
    return any(
        each.matches(_FUNCTION)
        or _is_function(each.definition)
        or each.matches(f"$_(..., {_FUNCTION})")
        for each in call["$...REST"].items
    )


def _is_function(code: Code | None) -> bool:
    return code is not None and code.matches(_FUNCTION) is not None


def _is_collected(test: Code) -> bool:
    """Say whether pytest or unittest runs this function as a test."""
    owner = test.enclosing("class $CLASS: ...", "def $_(...): ...")
    if owner:
        named = owner.get("$CLASS")
        if named is None or not re.search(r"(?i)test", owner.text.partition(":")[0] + named.text):
            return False
    decorators = test.text[: test.text.find("def test")]
    return not re.search(
        r"fixture|\bskip\b|xfail|expectedFailure|abstract|\btask\b|route", decorators
    )


def _asserts(file: File, code: Code, seen: set[Code]) -> bool:
    """Say whether code asserts, itself or through a helper in this file."""
    python = file.language == "python"
    if code.find(*(("assert ...", "raise ...") if python else ("throw $_", "$_.should"))):
        return True
    checks, own = _PYTHON_CHECKS if python else _JAVASCRIPT_CHECKS, option(file, "assertions")
    callees = [call["$CALLED"] for call in code.find("$CALLED(...)")]
    for callee in callees:
        if is_assertion(callee) or is_one_of(callee, own):
            return True
        if any(re.search(checks, name) for name in spellings(callee)):
            return True
    if python and any(_is_inherited(file, callee) for callee in callees):
        return True
    for helper in _helpers(file, code, callees):
        if helper not in seen:
            seen.add(helper)
            if _asserts(file, helper, seen):
                return True
    return False


def _helpers(file: File, code: Code, callees: list[Code]) -> Iterator[Code]:
    """Yield what this file defines under the names that the code calls or passes on."""
    for callee in callees:
        if method := callee.matches("$_.$METHOD"):
            yield from _methods(file, method["$METHOD"].text)
    for name in code.find("$NAME"):
        if name.text.isidentifier() and (definition := name.definition):
            yield definition


def _methods(file: File, name: str) -> Iterator[Code]:
    python = file.language == "python"
    header = rb"\bdef (%b)\(" if python else rb"(?m)^\s*(?:\w+ )*(%b)[(<]"
    for found in re.finditer(header % re.escape(name.encode()), file.data):
        method = file.at(found.span(1)).enclosing(
            _DEFINITION if python else "function $NAME(...) { ... }"
        )
        if method and method["$NAME"].start == found.start(1):
            yield method


def _is_inherited(file: File, callee: Code) -> bool:
    """A method from a base class in another file may well assert."""
    method = callee.matches("self.$METHOD")
    name = method["$METHOD"].text if method else ""
    if not name or re.fullmatch(_INHERITED, name) or f"self.{name} =".encode() in file.data:
        return False
    return not any(_methods(file, name))
