"""Find tests that check nothing.

Nearly every test has a plain assertion, and its text shows that far sooner than its tree does. So
the text rules tests out, and only the tree can rule one in.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from guardlint import Code, File, rule
from guardlint_rules._assertions import ASSERTING
from guardlint_rules._names import is_one_of, written
from guardlint_rules._options import option

_OWN_RUNNERS = rb"\b(?:it|test) as (\w+)|(?:const|let) (\w+) = \w+\.extend\b"
_MODIFIERS = r"only|concurrent|sequential|serial|each|for|skipIf|runIf|effect|live|scoped"
# Checks of the common frameworks whose names do not say so.
_JAVASCRIPT_CHECKS = (
    r"^(screen\.|within\.)?(get|find)(All)?By[A-Z]|^cy\b.*\.(contains|and)$|\.should\b"
    r"|^t\.(?!log|diagnostic|mock|after|before|teardown|timeout|end|context)|^done\.|\.skip$"
    r"|(^|\.)(fail|attest|waitFor(URL|Selector|Function|ElementToBeRemoved)|until[A-Z]\w*)$"
    r"|(^|\.)exec(File)?(Sync|Async)$|^page\..*\.waitFor$|\.find(All)?By(Text|Role|TestId)$"
)
_PYTHON_CHECKS = (
    r"(^|\.)(raises|warns|deprecated_call|fail|xfail|skip|skipTest|fail(If|Unless)\w*)$"
    r"|^(self|cls)\._*check|^super\.|\.(fnmatch|re_match)_lines$|^benchmark\b|^check\."
    r"|(^|\.)(check_call|check_output|check_returncode|raise_for_status|does_not_raise)$"
    r"|(^|\.)_*wait_(for_(?!timeout|load_state)\w+|until\w*)$|_assert_|^snapshot\b|\.RaisesGroup$"
)
# What `unittest.TestCase` gives a test, besides assertions.
_INHERITED = r"subTest|add\w*Cleanup|enterContext|setUp|tearDown|(modify_)?settings|patch\w*"
_NOT_RUN = r"fixture|\bskip\b|xfail|expectedFailure|abstract|\btask\b|route"
_ONLY_RUNS = (
    r"(?i)(?<![a-z])(?:(?:(?:can)?not|never|(?:do|does|should|wo)n'?t)[ _](?:[a-z]+[ _]){0,2}?"
    r"|(?:no|without)[ _](?:[a-z]+[ _])??)"
    r"(?:rais|throw|crash|error|exception|fail|hang|reject|blow|warn|trip|break)"
    r"|smoke|survives|@ts-expect-error| satisfies |Expect<|AssertTrue<"
)
_PROMISES_NO_MORE = (
    r"(?i)(?<![a-z])(?:no[-_ ]?op|tolerates|compiles\W*$|(?:runs|completes)[ _]success)"
)
# A test that hands valid input to something that throws on the invalid.
_ACCEPTS = r"(?i)(?<![a-z])(?:accept|allow|pass(?:es)?(?![a-z])|valid(?![a-z]))"
_REFUSES = r"(?i)(?<![a-z])(?:not|never|no|only)(?![a-z])|n't"
_VALIDATES = (
    r"(?m)^\s*(?:await )?(?:[\w.]+\.)?_?(?:\w+_)?"
    r"(?:(?:validate|ensure|enforce)\w*|(?:check|require)[A-Z_]\w*|clean)\("
)
_WAIVED = rb"(?:eslint|oxlint)-disable[^\n]*expect-expect"
_PLAIN_ASSERTION = rb"\n[ \t]*(?:await |with |return )?(?:\w+\.)*(?:expect\(|assert(?![a-z]))"
_FUNCTION = "(...) => { ... }"
_GROUPS = ("describe(...)", "context(...)", "$_.describe(...)")
# That the console stayed quiet says nothing of what a test is named for.
_OWN_CHECK = r"(?m)^[^/#\n]*(?:\bexpect\((?!console)|\bassert|\.should\()"


@rule("test-call-without-assertion", literals=["it(", "it.", "it (", "test", "specify"])
def test_call_without_assertion(file: File) -> Iterator[Code]:
    suite = _Suite(file)
    own = [b"".join(names) for names in re.findall(_OWN_RUNNERS, file.data)]
    # Each choice starts with its name, and looks back afterwards, which is several times quicker.
    names = [b"it", b"test", b"specify", b"Deno\\.test", *own]
    runners = b"|".join(rb"%b(?<![\w.$]%b)" % (name, name) for name in names)
    for found in re.finditer(rb"(?:%b)(?=\s*[.(])" % runners, file.data):
        if _plainly_asserts(_indented(file.data, found.start())):
            continue
        test = _test_call(file.at(found.span()))
        if test is None or _only_runs(test, test["$TITLE"]) or _is_waived(file, test):
            continue
        if not suite.asserts(test["$...REST"]) and not suite.asserts_after(test):
            yield file.at((test.start, test["$TITLE"].end))


@rule("test-function-without-assertion", literals=["def test"])
def test_function_without_assertion(file: File) -> Iterator[Code]:
    suite = _Suite(file)
    for found in re.finditer(rb"def (test\w*)", file.data):
        if suite.plainly_asserts(_indented(file.data, found.start())):
            continue
        test = suite.function_at(found.span(1))
        if test is None or not _is_collected(test) or _only_runs(test, test["$NAME"]):
            continue
        if not suite.asserts(test) and not suite.asserts_after(test):
            yield test["$NAME"]


class _Suite:
    """One test file and its helpers."""

    def __init__(self, file: File) -> None:
        self.file = file
        self.python = file.language == "python"
        self.own_assertions = option(file, "assertions")

    @cached_property
    def helpers(self) -> dict[str, list[tuple[int, int]]]:
        """Where each name seems to be given to a function."""
        header = (
            rb"def (\w+)"
            if self.python
            else rb"function\*? ?(\w+)|(?:const|let|var) (\w+).{0,200}(?:=>|function|\(\r?\n)"
            rb"|\n[ \t]*(?:\w+ )*(\w+)[(<].{0,200}\{"
        )
        places: dict[str, list[tuple[int, int]]] = {}
        for found in re.finditer(header, self.file.data):
            name = found.lastindex or 0
            places.setdefault(found[name].decode(), []).append(found.span(name))
        return places

    @cached_property
    def renames(self) -> bool:
        """Whether an import may bring in an assertion under a name that does not say so."""
        imports = rb"assert(?:/strict)?['\"]|(?:assert|expect|raises|warns)\w* as "
        return re.search(imports, self.file.data) is not None

    def plainly_asserts(self, body: bytes) -> bool:
        """Say whether the text of a body, or of a helper that starts one of its lines, asserts."""
        if _plainly_asserts(body):
            return True
        calls = re.findall(rb"\n[ \t]*(?:self\.)?(\w+)\(", body.rpartition(b'"""')[2])
        places = (place for name in calls for place in self.helpers.get(name.decode(), ()))
        return any(_plainly_asserts(_indented(self.file.data, start)) for start, _ in places)

    def asserts(self, test: Code) -> bool:
        """Say whether code asserts, itself or through the helpers in this file."""
        seen, waiting = {test}, [test]
        while waiting:
            code = waiting.pop()
            callees = [call["$CALLED"] for call in code.find("$CALLED(...)")]
            if any(map(self._is_assertion, callees)) or self._has_check(code):
                return True
            fresh = set(self._helpers_of(code, callees)) - seen
            seen |= fresh
            waiting += fresh
        return False

    def asserts_after(self, test: Code) -> bool:
        """Say whether the test's own group checks each of its tests in a tear-down."""
        if self.python:
            group = test.enclosing("class $_: ...")
            hooks = ("def tearDown(...): ...", "def teardown_method(...): ...")
        else:
            group = test.enclosing(*_GROUPS)
            hooks = ("afterEach(...)", "$_.afterEach(...)")
        found = group.find(*hooks) if group else []
        own = (hook for hook in found if self.python or hook.enclosing(*_GROUPS) == group)
        return any(re.search(_OWN_CHECK, hook.text) for hook in own)

    def function_at(self, name: tuple[int, int]) -> Code | None:
        forms = (
            ["def $NAME(...): ..."]
            if self.python
            else ["function $NAME(...) { ... }", "$NAME = $_"]
        )
        function = self.file.at(name).enclosing(*forms)
        return function if function and function["$NAME"].start == name[0] else None

    def _has_check(self, code: Code) -> bool:
        if not re.search(r"\b(assert|raise|throw|should|reject)\b", code.text):
            return False
        javascript = ("throw $_", "$_.should", "reject(...)")
        forms = ("assert ...", "raise ...") if self.python else javascript
        return bool(code.find(*forms))

    def _is_assertion(self, callee: Code) -> bool:
        name = written(callee)
        checks = _PYTHON_CHECKS if self.python else _JAVASCRIPT_CHECKS
        names = [name, *(callee.names if self.renames else ())]
        if any(re.search(ASSERTING, each) or re.search(checks, each) for each in names):
            return True
        if self.python and self._is_inherited(name):
            return True
        return bool(self.own_assertions) and is_one_of(callee, self.own_assertions)

    def _is_inherited(self, called: str) -> bool:
        """A method from a base class in another file may well assert."""
        owner, _, name = called.rpartition(".")
        if owner != "self" or name in self.helpers or re.fullmatch(_INHERITED, name):
            return False
        return f"self.{name} =".encode() not in self.file.data

    def _helpers_of(self, code: Code, callees: list[Code]) -> Iterator[Code]:
        """Yield what this file defines under the names that the code calls or passes on."""
        methods = {written(callee).rpartition(".")[2] for callee in callees}
        for name in self.helpers.keys() & set(re.findall(r"\w+", code.text)):
            if name in methods or any(each.text == name for each in code.find("$NAME")):
                yield from filter(None, map(self.function_at, self.helpers[name]))


def _only_runs(test: Code, title: Code) -> bool:
    """Say whether a test shows that its whole point is that nothing is thrown."""
    accepts = re.search(_ACCEPTS, title.text) and not re.search(_REFUSES, title.text)
    if accepts and re.search(_VALIDATES, test.text):
        return True
    return bool(re.search(_PROMISES_NO_MORE, title.text) or re.search(_ONLY_RUNS, test.text))


def _is_waived(file: File, test: Code) -> bool:
    """Say whether the line above a test turns off another linter's rule for this same thing."""
    above = file.data[: test.start].rsplit(b"\n", 2)[-2:]
    return re.search(_WAIVED, above[0]) is not None


def _indented(data: bytes, header: int) -> bytes:
    """Return the lines after the one at this offset that are indented further than it is."""
    block = rb"([ \t]*).*((?:\n\1[ \t)].*|\n\r?(?=\n))*)"
    found = re.compile(block).match(data, data.rfind(b"\n", 0, header) + 1)
    return found[2] if found else b""


def _plainly_asserts(body: bytes) -> bool:
    """Say whether a line starts with an assertion, outside any long comment or string."""
    found = re.search(_PLAIN_ASSERTION, body)
    before = body[: found.start()] if found else b""
    closed = all(before.count(quote) % 2 == 0 for quote in (b'"""', b"'''", b"`"))
    return found is not None and closed and before.count(b"/*") == before.count(b"*/")


def _test_call(runner: Code) -> Code | None:
    """Return the call that starts with this name, if it declares a test that runs a body."""
    test, call = None, runner.enclosing("$CALLED(...)")
    while call and call.start == runner.start:
        test, call = call, call.enclosing("$CALLED(...)")
    if test is None:
        return None
    chain = re.sub(r"(?s)`.*`|<.*>", "", written(test["$CALLED"])).removeprefix(runner.text)
    if not re.fullmatch(rf"(\.({_MODIFIERS}))*", chain):
        return None
    if test.matches("$_(..., {skip: $_}, ...)", "$_(..., {todo: $_}, ...)"):
        return None
    if test.enclosing("$_.skip(...)", "xdescribe(...)"):
        return None
    parts = test.matches("$_($TITLE, $...REST)")
    bodies = [each.definition or each for each in parts["$...REST"].items] if parts else []
    readable = any(body.matches(_FUNCTION, f"$_(..., {_FUNCTION})") for body in bodies)
    return parts if readable else None


def _is_collected(test: Code) -> bool:
    """Say whether pytest or unittest runs this function as a test."""
    owner = test.enclosing("class $CLASS: ...", "def $_(...): ...")
    if owner and not (owner.get("$CLASS") and re.search(r"class [^:]*(?i:test)", owner.text)):
        return False
    if owner and owner.enclosing("def $_(...): ..."):
        return False
    return not re.search(_NOT_RUN, test.text.partition("def test")[0])
