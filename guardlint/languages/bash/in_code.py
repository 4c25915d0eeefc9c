"""Find the commands that a program starts, given as a string or as a list of arguments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from guardlint.languages.bash import Launchers
from guardlint.syntax import tree as t
from guardlint.syntax.appended import built_before, with_added
from guardlint.syntax.fragment import Fragment
from guardlint.syntax.host_strings import TEXTS, is_text, items, resolved, strings_of, text_of
from guardlint.syntax.meaning import dotted_names
from guardlint.syntax.parts import KEYWORD_KIND
from guardlint.syntax.source import Source, find_all
from guardlint.syntax.tree import Node

_ARGUMENT_KEYS = ("args", "cmd", "command")


def commands(host: Source, hits: Iterable[int], launchers: Launchers) -> Iterator[list[Fragment]]:
    """Yield all of a file's commands as one script, so that each can see those before it."""
    sites = list(_sites(host, launchers))
    if not sites or not any(host.root.at(hit).kind in (*TEXTS, t.TEXT) for hit in hits):
        return
    around = {node for site in sites for node in host.root.at(site).ancestors()}
    calls = [node for node in around if node.kind in (t.CALL, t.NEW)]
    calls.sort(key=lambda call: (call.start, -call.end))
    yield [_forwards(script, call) for call in calls if (script := _script(call, launchers))]


def _forwards(script: Fragment, call: Node) -> Fragment:
    """Place words that are written above the program's name at the call's end, so no span runs back."""
    for index, start in enumerate(script.starts):
        if start < script.starts[0]:
            script.starts[index], script.ends[index] = call.end - 1, call.end
    return script


def _sites(host: Source, launchers: Launchers) -> Iterator[int]:
    """Yield where a launcher may be called: by its last name, or by a name that is given to one."""
    text, names = host.lowered, set()
    for found in re.finditer(launchers.last_name, text):
        start = max(0, found.start() - 80)
        # A formatter may break a line after `=` or `(`, and a type may stand before the `=`.
        before = re.split(rb"(?<![=(\r])\r?\n", text[start : found.start()])[-1]
        names.update(re.findall(rb"([\w$]++)(?=\s*(?:(?::[^=]*)?=|from\b))", before))
        name = re.compile(rb"([\w$]+)(?:(?:\s+as\s|\s*:)\s*([\w$]+))?").match(text, found.start())
        names.update(name.groups() if name else ())
    places = ((at, name) for name in filter(None, names) for at in find_all(text, name))
    is_called = re.compile(rb"(?<![\w$])([\w$]++)%b" % launchers.opening).match
    yield from (at for at, name in places if (call := is_called(text, at)) and call[1] == name)
    if launchers.marks:
        yield from (found.start() for found in re.finditer(launchers.marks, text))


def _script(call: Node, launchers: Launchers) -> Fragment | None:
    if len(call.operands) < 2:
        return None
    if words := launchers.words(call):
        return _quoted(call.source, _spread(words))
    if pieces := launchers.line(call):
        return _line(call.source, pieces)
    callee, given = call.operands[:2]
    arguments = given.operands if given.kind == t.ARGUMENTS else [given]
    if not arguments:
        return None
    names = [name for name in (launchers.names or dotted_names)(callee.bare()) if name]

    def is_one_of(expression: str) -> bool:
        return any(re.fullmatch(expression, name) for name in names)

    if is_either := is_one_of(launchers.either):
        # A mapping holds the environment, or options.
        arguments = [each for each in arguments if resolved(each).kind != t.OBJECT]
    if is_one_of(launchers.spread) or (is_either and len(arguments) != 1):
        arguments = arguments[is_one_of(launchers.after_context) :]
        return _quoted(call.source, [w for each in arguments for w in _words(each) or [each]])
    return _whole(call.source, arguments) if is_either or is_one_of(launchers.whole) else None


def _line(host: Source, pieces: Sequence[Node]) -> Fragment:
    """Return the command that a program's name and its arguments, as a text or a list, make."""
    script = _quoted(host, pieces[:1])
    for piece in pieces[1:]:
        script.extend(_quoted(host, words) if (words := _words(piece)) else text_of(piece))
        script.separate(b" ")
    return script


def _whole(host: Source, arguments: Sequence[Node]) -> Fragment | None:
    """Return the command of a launcher that takes a script or a list, and perhaps more words."""
    given = _named(arguments) or arguments[0]
    if words := _words(given):
        return _quoted(host, words)
    first, added = resolved(given), list[Node]()
    if first.kind == t.NAME and len(pieces := built_before(first)) > 1:
        first, *added = pieces
    more = resolved(arguments[1]) if arguments[1:] else None
    rest = _words(_named(more.children) or arguments[1]) if more else []
    if not is_text(first):
        return None
    if rest and arguments[0].bare().kind == t.NAME and first.kind == t.STRING:
        return _quoted(host, [arguments[0], *rest])
    script = with_added(text_of(first), added)
    if rest:
        script.starts[:1] = [first.start][: len(script.starts)]
        script.separate(b" ")
        script.extend(_quoted(host, rest))
    return script


def _words(argument: Node) -> list[Node]:
    """Return a list's items, with those that the same function may have added to it by then."""
    words, name = items(argument) or [], argument.text.strip("*.")
    if not name.isidentifier():
        return words
    source, function = argument.source, argument.enclosing(t.FUNCTION)
    for at in source.occurrences(name.encode(), function.start if function else 0, argument.start):
        around = source.root.at(at).ancestors()
        node = next((n for n in around if n.kind in (t.ASSIGN, t.CALL) or n.value == "+="), None)
        if node and node.end <= argument.start and node.enclosing(t.FUNCTION) is function:
            words = _after(node, name, words)
    return words


def _after(change: Node, name: str, words: list[Node]) -> list[Node]:
    """Return the items of the list with this name, after a call or an assignment."""
    target, last = change.children[0].text, change.children[-1]
    if change.kind == t.CALL:
        adders = (f"{name}.{method}" for method in strings_of(change).adders)
        added = last.operands if target in adders else ()
    elif target != name:
        added = ()
    elif last.text.startswith(f"append({name},"):
        added = last.children[-1].operands[1:]
    elif change.value == "+=":
        added = [last]
    else:
        return items(last) or []
    return words and words + _spread(added)


def _spread(arguments: Sequence[Node]) -> list[Node]:
    return [word for each in arguments for word in items(each) or [each]]


def _named(entries: Sequence[Node]) -> Node | None:
    """Return the command where it is a keyword argument or an option."""
    pairs = (each.children for each in entries if each.kind in (KEYWORD_KIND, t.PAIR))
    return next((pair[-1] for pair in pairs if pair[0].value in _ARGUMENT_KEYS), None)


def _quoted(host: Source, words: Sequence[Node]) -> Fragment:
    """Return the shell command that has exactly these words."""
    script = Fragment(host)
    for word in words:
        text = text_of(word)
        script.insert(b'"', word.start, word.start)
        script.extend(text, escaped=b'"\\`' if b"${{" in text.data else b'"\\`$')
        script.insert(b'" ', word.end, word.end)
    return script
