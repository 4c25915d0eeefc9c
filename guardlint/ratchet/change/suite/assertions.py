"""Work out which of a test's assertions can still fail it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from guardlint.ratchet.change.dodges import code_at
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node
from guardlint.tuples import NamedTuple

# These are matched against an assertion without its blanks.
_VALUE = r"""(?:[\w.]+|"[^"]*"|'[^']*')"""
_CANNOT_FAIL = (
    rf"(?i)(?:assert(?:\.ok|\.?_?true|that)?|require\.true)\(?(?:t,)?(?:true|1)(?:\)|,|;?$)"
    rf"|assertfalse\(false\)|.*(?:\|\|true|ortrue)\b|assert\(?({_VALUE})(?:==|is)\1\)?;?$"
    rf"|[\w.]*equals?\((?:t,)?({_VALUE}),\2\)|(?:expect|assertthat)\(({_VALUE})\)\.(?!not)[\w.]+\(\3\)"
    r"|expect\((?:true|1)\)\.(?!not)"
)
_ONLY_EXISTS = (
    r"(?i).*(?:\.(?:toBeDefined|toBeTruthy|isNotNull)\(\)|\.not\.toBe(?:Null|Undefined)\(\)"
    r"|isnotNone);?$|[\w.]*(?:NotNull|NotNil|IsNotNone)\("
)
_ENDS_RUN = r"(?:\w+\.)?_?[eE]xit\(0?\)"
# A handler of any other kind of error lets a failed assertion through.
_CATCHES_ALL = r"(?:Base)?Exception|Assertion\w*|Throwable|Error"


class Assertions(NamedTuple):
    """The assertions of a test or a function, each as its text without blanks."""

    # Those that can run and can fail.
    live: tuple[str, ...] = ()
    # How many of those no `return` can come before, and how many such returns there are.
    sure: int = 0
    exits: int = 0
    # The assertions that stand in its comments.
    commented: frozenset[str] = frozenset()
    # The last name of each function that it can call.
    calls: frozenset[str] = frozenset()
    # How many are reached but cannot fail, and the live ones under an `if` that has no `else`.
    idle: int = 0
    conditional: frozenset[str] = frozenset()

    @property
    def exact(self) -> int:
        """How many of the live ones say more than that a value is there."""
        return sum(not re.match(_ONLY_EXISTS, each) for each in self.live)


def assertions_of(test: Node) -> Assertions:
    source = test.source
    assert source.language is not None
    finder = re.compile(source.language.tests.assertion)
    body = next((each for each in test.children if each.kind == t.BLOCK), test)
    nodes = list(_reachable(body))
    reached = set(map(id, nodes))
    found: dict[int, Node] = {}
    commented = set()
    for word in finder.finditer(source.data, body.start, test.end):
        if source.in_comment(word.start()):
            end = source.line_span(source.line(word.start()))[1]
            commented.add(_squeezed(source.text(word.start(), end)))
        elif (node := code_at(source, word.start())) and id(node) in reached:
            found.setdefault(node.statement().start, node.statement())
    live = [each for each in found.values() if _can_fail(each, test)]
    exits = [each for each in nodes if _is_early_exit(each, live)]
    return Assertions(
        tuple(_squeezed(each.text) for each in live),
        sum(not any(_skips(way_out, each) for way_out in exits) for each in live),
        len(exits),
        frozenset(commented),
        frozenset(_callee(each) for each in nodes if each.kind == t.CALL and each is not test),
        len(found) - len(live),
        frozenset(_squeezed(each.text) for each in live if _is_conditional(each, test)),
    )


def _is_conditional(assertion: Node, test: Node) -> bool:
    branches = (each for each in assertion.ancestors() if each.kind == "if")
    return any(
        each.start > test.start and each.children[-1] is each.operands[-1] for each in branches
    )


def is_unreachable(node: Node) -> bool:
    """Say whether a node lies after a `return`, or under a condition that is always false."""
    path = (node, *node.ancestors())
    return any(each.parent and each not in _taken(each.parent) for each in path)


def _reachable(start: Node) -> Iterator[Node]:
    stack = [start]
    while stack:
        node = stack.pop()
        yield node
        stack += _taken(node)


def _taken(node: Node) -> list[Node]:
    """Return the children of a node that can run."""
    children = list(node.children)
    if node.kind == t.BLOCK:
        last = next((at for at, each in enumerate(children) if _always_leaves(each)), len(children))
        return children[: last + 1] + [
            each for each in children[last + 1 :] if each.kind == t.FUNCTION
        ]
    is_empty_loop = node.kind.startswith("for") and any(
        x.text in ("[]", "()") for x in node.operands
    )
    if is_empty_loop or (node.kind in ("if", "while") and _constant(node) is False):
        return [each for each in children if each is not node.operands[-1]]
    return children


def _constant(branch: Node) -> bool | None:
    """Return the value of a branch's condition, if that is written out."""
    condition = branch.operands[0].bare() if branch.operands else branch
    while condition.kind == t.BINARY and condition.value in ("&&", "and"):
        if any(each.text.lower() == "false" for each in condition.children):
            return False
        condition = condition.children[0]
        if condition.kind != t.BINARY:
            return None
    return {"true": True, "1": True, "false": False, "0": False}.get(condition.value.lower())


def _always_leaves(statement: Node) -> bool:
    if statement.kind == "if" and _constant(statement):
        return any(map(_always_leaves, statement.operands[-1].children))
    if statement.kind == t.STATEMENT and statement.end - statement.start < 20:
        return re.match(_ENDS_RUN, statement.text) is not None
    return statement.kind == t.RETURN


def _can_fail(statement: Node, test: Node) -> bool:
    text = _squeezed(statement.text).removeprefix("self.").removeprefix("return")
    call = statement.children[0] if statement.kind == t.STATEMENT else statement
    lacks_matcher = call.kind == t.CALL and call.children[0].text == "expect"
    if lacks_matcher or re.match(_CANNOT_FAIL, text):
        return False
    for block in statement.ancestors():
        if block is test:
            break
        is_guarded = block.kind == t.BLOCK and not block.role.startswith(t.OPTIONAL)
        if is_guarded and block.parent and any(map(_swallows, block.parent.children)):
            return False
    return True


def _swallows(handler: Node) -> bool:
    """Say whether a handler catches a failed assertion, and neither fails nor asserts in turn."""
    if handler.role == "?item":  # of a `with`
        return (
            re.search(rf"suppress\((?:{_CATCHES_ALL})\b|[rR]aises\(Assertion", handler.text)
            is not None
        )
    if handler.kind != t.HANDLER or handler.source.language is None:
        return False
    kinds = [each for each in handler.children[:-1] if each.role != "?binding"]
    words = re.findall(r"\w+", " ".join(each.text for each in kinds))
    if kinds and not any(re.fullmatch(_CATCHES_ALL, word) for word in words):
        return False
    code = handler.source.uncommented[handler.children[-1].start : handler.end]
    # It may also hand the error on, or keep it for later.
    passes_on = re.search(rb"\b(?:done|reject|append|push|add)\(|=", code)
    return not (passes_on or re.search(handler.source.language.tests.assertion, code))


def _is_early_exit(node: Node, live: list[Node]) -> bool:
    """Say whether a `return` leaves assertions out, with none just before it to account for that."""
    if node.kind != t.RETURN or not any(_skips(node, each) for each in live):
        return False
    branch = node.enclosing("if", t.HANDLER, t.FUNCTION)
    if branch is None or branch.kind == t.FUNCTION or branch.parent is None:
        return False
    if any(branch.start <= each.start <= node.start for each in live):
        return False
    # A check that narrows a type repeats what was asserted above it.
    tested = {each.value for each in branch.children[0].walk() if each.kind == t.NAME}
    earlier = (each for each in live if each.parent is branch.parent and each.end <= branch.start)
    return not any(name.value in tested for each in earlier for name in each.walk())


def _skips(way_out: Node, assertion: Node) -> bool:
    function = way_out.enclosing(t.FUNCTION)
    return function is not None and way_out.end <= assertion.start < function.end


def _callee(call: Node) -> str:
    callee = call.children[0]
    return callee.children[-1].value if callee.kind == t.MEMBER else callee.value


def _squeezed(text: str) -> str:
    return "".join(text.split()).rstrip(";")
