"""Find the handlers in a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from guardlint import Code, File
from guardlint_rules._assertions import later_uses
from guardlint_rules._handlers import go
from guardlint_rules._handlers.handler import Handler, nodes_around
from guardlint_rules._handlers.spellings import BLOCKS, CLAUSES, SPELLINGS
from guardlint_rules._names import is_one_of, written

_COMMENTS = rb"\s*+(?:(?://[^\r\n]*+|#[^\r\n]*+|/\*(?s:.*?)\*/)\s*+)*+"
# The text cannot tell what such a body does first: it may open with a statement that does nothing.
_UNREAD = rb"[^\w}]|(?:pass|void|del|_)\b"
_STORES = (
    r"(^|\.)((save|persist|commit|upload|charge)(_\w+)?|fs\.(write|rename|copy)|sync_(all|data))$"
)
# Where they are not awaited, these may work on a map in memory.
_AWAITED_STORES = rf"{_STORES}|(^|\.)(insert|update|upsert|publish|execute)(_\w+)?$"
_NOOP = r"(?:\(\) => (?:undefined|\{\s*\})|noop)"
_SETTLES = rf"\s*\.then\(\s*{_NOOP},\s*{_NOOP},?\s*\)".encode()


def handlers(file: File, opening: bytes = b"", unless: bytes = b"") -> Iterator[Handler]:
    """Yield the handlers that may take in an unforeseen error.

    `opening` matches at the first statement of every wanted one, and `unless` at that of none.
    They spare work, and others may still come.
    """
    body = _body_start(opening, unless)
    if file.language == "go":
        yield from go.checks(file, body, may_pass_on=bool(opening))
        return
    broad = SPELLINGS[file.language].broad
    yield from _catching(file, lambda types: not types or bool(re.search(broad, types)), body)
    yield from _callbacks(file)
    yield from _fallbacks(file)


def discards(file: File) -> Iterator[Handler]:
    """Yield the statements that throw away the result of a call which stores something."""
    forms = SPELLINGS[file.language].discards
    if not forms:
        return
    for found in file.find(*forms):
        work = found["$WORK"]
        awaited = work.matches("$CALL.await")
        call = (awaited["$CALL"] if awaited else work).matches("$CALLED(...)")
        stores = _AWAITED_STORES if awaited else _STORES
        if not call or work.text.endswith("?") or not re.search(stores, written(call["$CALLED"])):
            continue
        whole = (found.start, found.end + (not found.text.endswith(";")))
        around = nodes_around(file, found)
        if any(node.byte_range == whole and node.children[-1].type == ";" for node in around):
            yield Handler(file, file.at(whole), (), "", partial(found.get, "$WORK"))


def io_handlers(file: File, opening: bytes = b"") -> Iterator[Handler]:
    """Yield the handlers that take in a whole family of I/O errors, but no unforeseen ones."""
    spelling = SPELLINGS[file.language]

    def is_family(types: str) -> bool:
        return bool(re.search(spelling.io_family, types)) and not re.search(spelling.broad, types)

    if spelling.io_family:
        yield from _catching(file, is_family, _body_start(opening))


def _body_start(opening: bytes, unless: bytes = b"") -> bytes:
    """Return an expression that looks ahead, after a handler's `:` or `{`, for a wanted body."""
    wanted = rb"(?:%b|%b)" % (opening, _UNREAD) if opening else b""
    spared = rb"(?!%b)" % unless if unless else b""
    return rb"(?=%b%b%b)" % (_COMMENTS, spared, wanted)


def _catching(file: File, is_wanted: Callable[[str], bool], body: bytes) -> Iterator[Handler]:
    """Yield the clauses and suppressors that are wanted, going by the text of their types."""
    spelling = SPELLINGS[file.language]
    for call in file.find(*spelling.suppressors):
        types = ", ".join(each.text for each in call["$...TYPES"].items)
        if types and is_wanted(types):
            yield Handler(file, call, (), "", partial(_work_under, file, call))
    for clause in _clauses(file, is_wanted, body):
        kind = clause.get("$TYPE")
        is_narrowed = spelling.narrowed and re.match(spelling.narrowed, clause.text)
        if is_wanted(kind.text if kind else "") and not is_narrowed:
            caught = clause.matches(spelling.binds)
            error = caught["$ERROR"].text if caught else ""
            work = partial(_work_before, file, clause)
            yield Handler(file, clause, clause["$...BODY"].items, error, work)


def _clauses(file: File, is_wanted: Callable[[str], bool], body: bytes) -> list[Code]:
    """Return at least the wanted clauses whose body starts like this. Most others are not parsed."""
    spelling = SPELLINGS[file.language]
    if not spelling.head:
        return file.find(*spelling.clauses)

    def may_be_wanted(head: re.Match[bytes]) -> bool:
        if head[0].endswith((b":", b"{")) and not re.compile(body).match(file.data, head.end()):
            return False
        return not head[1] or is_wanted(head[1].decode())

    starts = (head.start() for head in filter(may_be_wanted, re.finditer(spelling.head, file.data)))
    around = ((at, file.at((at, at + 1)).enclosing(*spelling.clauses)) for at in starts)
    return [clause for at, clause in around if clause and clause.start == at]


def _callbacks(file: File) -> Iterator[Handler]:
    spelling = SPELLINGS[file.language]
    for call in file.find(*spelling.callbacks):
        callback = call["$HANDLER"]
        function = (callback.definition or callback).matches(*spelling.functions)
        named = (function or is_one_of(callback, ["noop"])) and call.matches("$TASK.$METHOD(...)")
        if not named or _fails_elsewhere(file, named):
            continue
        code = file.at((named["$METHOD"].start, call.end))
        body = function["$...BODY"].items if function else ()
        error = function.get("$ERROR") if function else None
        names = error.text if error else "it arguments"
        yield Handler(file, code, body, names, partial(named.get, "$TASK"))


def _fallbacks(file: File) -> Iterator[Handler]:
    """Yield what reads a failed `runCatching` as an empty collection."""
    spelling = SPELLINGS[file.language]
    if not spelling.fallbacks:
        return
    for found in file.find(*spelling.fallbacks):
        task, value = found["$TASK"], found.get("$VALUE")
        is_empty = not value or re.fullmatch(spelling.collection, value.text)
        if is_empty and task.matches("runCatching(...)"):
            code = file.at((file.data.index(b".", task.end) + 1, found.end))
            yield Handler(file, code, (), "", partial(found.get, "$TASK"))


def _fails_elsewhere(file: File, call: Code) -> bool:
    """Say whether the promise has another holder, who sees it reject."""
    task, awaits = call["$TASK"], SPELLINGS[file.language].awaits
    if not awaits:
        return False
    if _waits_its_turn(file, call):
        return True
    if not task.text.isidentifier():
        return False
    if _only_waits(file, call):
        return True
    # Only what takes the promise itself sees it reject; `await task.catch(noop)` does not.
    later = (use.enclosing(*awaits) for use in later_uses(file, task))
    return any(each.text == task.text for taker in later if taker for each in _taken(taker))


def _taken(taker: Code) -> Sequence[Code]:
    one = taker.get("$TASK")
    return [one] if one else taker["$...TASKS"].items


def _only_waits(file: File, call: Code) -> bool:
    """`Promise.race([work.catch(noop), timer])` waits for work that its caller holds to settle."""
    race = call.enclosing("Promise.race([...])")
    in_list = race and re.compile(rb"\s*[,\]]").match(file.data, call.end)
    return (
        bool(in_list and re.search(rf"{_NOOP}\s*\)$", call.text)) and not call["$TASK"].definition
    )


def _waits_its_turn(file: File, call: Code) -> bool:
    """`previous.catch(noop).then(next)` queues behind work that some other call started."""
    task = call["$TASK"]
    if re.fullmatch(_SETTLES, file.data[task.end : call.end]):
        return task.text.isidentifier()
    # A look-up that may find nothing gives a promise that was stored, and starts none.
    source = (task.definition or task).text + ("?" if file.data.startswith(b"?", task.end) else "")
    starts_work = "(" in re.sub(r"\.get\([^()]*\)\s*\?|Promise\.resolve\(|^\(", "", source)
    goes_on = re.compile(rb"\s*(\.then\(|\?\?)").match(file.data, call.end)
    return not starts_work and bool(goes_on and re.search(rf"{_NOOP}\s*\)$", call.text))


def _work_before(file: File, clause: Code) -> Code | None:
    """Return the body of the `try` that a clause belongs to."""
    if pattern := SPELLINGS[file.language].attempt:
        attempt = clause.enclosing(pattern)
        return attempt and (attempt.get("$WORK") or attempt["$...WORK"])
    node = next((each for each in nodes_around(file, clause) if each.type in CLAUSES), None)
    parts = node.parent.named_children if node and node.parent else []
    # What a Java `try` opens in its header can fail too, and is not in its body.
    tried = next((part for part in parts if not part.type.endswith("comment")), None)
    return file.at(tried) if tried and tried.type in BLOCKS else None


def _work_under(file: File, manager: Code) -> Code | None:
    """Return the body of the `with` that a context manager opens."""
    opened = (each for each in nodes_around(file, manager) if each.type == "with_statement")
    body = next((each.child_by_field_name("body") for each in opened), None)
    return file.at(body) if body and manager.end <= body.start_byte else None
