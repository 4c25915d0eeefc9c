"""Find the `if` statements that test an error in Go, which has no `catch`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from guardlint import Code, File
from guardlint_rules._handlers.handler import NEARBY, Handler, nodes_around

ERROR = r"e|err\w{0,2}|err[A-Z]\w*|\w+Err(or)?|[a-z]err"
# Go checks an error every few lines, so the text chooses the checks that are worth a look.
_TEST = rb"!= ?nil ?(?:(?:\|\||&&)[^{\n]*)?\{"
_PASSES_ON = rb"\s*(?:return\b[^\n/]*(?:\berr\b|Errorf|errors\.)|[tb]\.(?:Fatal|Error))"


def checks(file: File, body: bytes, *, may_pass_on: bool) -> Iterator[Handler]:
    """Yield each `if err != nil` whose block starts like this.

    Unless they `may_pass_on` the error, those whose first line does so are left out.
    """
    start = body if may_pass_on else rb"(?!%b)%b" % (_PASSES_ON, body)
    for found in re.finditer(_TEST + start, file.data):
        error = error_before(file, found.start())
        if error and (may_pass_on or not _hands_on(error, found)):
            check = if_at(file, found.start())
            if check and _takes_unforeseen(check["$CONDITION"].text, error):
                work = partial(source_of, file, check, error)
                yield Handler(file, check, check["$...BODY"].items, error, work)


def _takes_unforeseen(condition: str, error: str) -> bool:
    """Say whether all that a condition asks beyond `err != nil` is that it is no expected error."""
    excludes = rf"{error} != [\w.]+|![\w.]+\({error}\b.*\)"
    tests = [each.strip() for each in condition.split("&&")]
    return len(tests) == 1 or all(re.fullmatch(excludes, each) for each in tests)


def error_before(file: File, offset: int) -> str:
    """Return the name that ends at an offset, if it is one for an error."""
    before = file.data[max(0, offset - 60) : offset].removesuffix(b" ")
    name = re.split(rb"[^\w.]", before)[-1].decode()
    return name if re.fullmatch(ERROR, name) else ""


def if_at(file: File, offset: int) -> Code | None:
    """Return the `if` whose condition holds an offset."""
    check = file.at((offset, offset + 1)).enclosing("if $CONDITION { $...BODY }")
    return (
        check if check and check["$CONDITION"].start <= offset < check["$CONDITION"].end else None
    )


def has_else(check: Code) -> bool:
    return check.matches("if ... { ... } else { ... }") is not None


def source_of(file: File, check: Code, error: str) -> Code | None:
    """Return the statement that last gave a value to the error that an `if` looks at."""
    node = next((each for each in nodes_around(file, check) if each.type == "if_statement"), None)
    earlier = node and (node.child_by_field_name("initializer") or node.prev_named_sibling)
    assigns = re.compile(rb"(var )?(\w+, *)*%b *:?=" % error.encode())
    for _ in range(NEARBY):
        if earlier is None:
            break
        if assigns.match(file.data, earlier.start_byte, earlier.end_byte):
            return file.at(earlier)
        earlier = earlier.prev_named_sibling
    return None


def has_no_caller(handler: Handler) -> bool:
    """A goroutine or a serving loop has nobody to tell, and an error is how it learns to stop."""
    function = handler.code.enclosing("func(...) { ... }")
    if function and function.matches("func(...) $RESULTS { ... }"):
        return False
    in_test = handler.file.path.endswith("_test.go")
    return in_test or handler.code.enclosing("go $_", "for { ... }") is not None


def carries_error_out(handler: Handler) -> bool:
    """Say whether a bare `return` leaves the error in a named result, or to a deferred function."""
    function = handler.code.enclosing("func(...) { ... }")
    if function is None or handler.last != "return":
        return False
    typed = function.matches("func(...) $RESULTS { ... }")
    named = typed and re.search(rf"[(,]\s*{handler.error}\b", typed["$RESULTS"].text)
    return bool(named) or _is_deferred_to(handler, function)


def unfilled(handler: Handler, name: str) -> str:
    """Return what a variable was declared as, if nothing has been put in it before the check."""
    function = handler.code.enclosing("func(...) { ... }")
    if function is None or handler.code.enclosing("for ... { ... }"):
        return ""
    before = handler.file.data[function.start : handler.code.start].decode(errors="replace")
    mentions = re.findall(rf"(?m)^\s*(?!\s|return\b|//)(.*\b{name}\b.*?)\s*$", before)
    declared = len(mentions) == 1 and re.fullmatch(rf"{name} := (.*)|var {name} (\S+)", mentions[0])
    return declared[1] or f"{declared[2]}{{}}" if declared else ""


def _hands_on(error: str, check: re.Match[bytes]) -> bool:
    """Say whether the text of a check's first statement shows that it passes the error on."""
    first = re.compile(rb"\s*([^\n{}]*)").match(check.string, check.end())
    code = re.sub(rb'"(?:[^"\\]|\\.)*"|(?://|/\*|`).*', b"", first[1]) if first else b""
    return error.encode() in re.findall(rb"[(,] ?(\w+)[,).]", code)


def _is_deferred_to(handler: Handler, function: Code) -> bool:
    """Say whether a deferred function reads the same variable that this check looks at."""
    check = handler.code
    if b"defer" not in handler.file.data[function.start : check.start]:
        return False
    source = handler.work
    if source is None or (":=" in source.text and source.start > check.start):
        return False
    deferred = (each for each in function.find("defer $_") if each.end <= check.start)
    uses = (re.search(rf"\b{handler.error}\b( :?=)?", each.text) for each in deferred)
    return any(use and not use[1] for use in uses)
