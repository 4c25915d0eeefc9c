"""Say what an edit put right, in terms that hold for other places too."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import Change, vocabulary
from guardlint.learn.draft.outline import Outline, Rewrite
from guardlint.learn.draft.shapes import REST, WORDS, printed, shapes_in
from guardlint.learn.values import Remedy
from guardlint.output.plain import counted
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node

_AS_SHOWN = "as the Good example does."


def plain_remedy(change: Change) -> Remedy:
    """Describe a change by the main thing that it brought in or took out."""
    word = gained(change)
    if change.gone and not change.came:
        is_part, part = change.old.kind != t.BLOCK and lost(change), code_span(lost(change))
        complaint = f"with {part}" if roles.is_keyed(change.gone[0]) else ""
        return Remedy(complaint, f"Leave out {part}." if is_part else f"Take it out, {_AS_SHOWN}")
    if change.gone and change.new.kind in (t.NAME, t.MEMBER) and _is_api(change.new):
        word = word or roles.dotted(change.new)
    is_passed = change.old.kind == t.ARGUMENTS and not change.gone
    if is_passed and (not word or change.came[0].kind in t.LITERALS):
        given = len(change.old.children)
        amount = f"only {counted(given, 'argument')}" if given else "no arguments"
        return Remedy(f"with {amount}", f"Pass the missing one too, {_AS_SHOWN}")
    if not word:
        return Remedy("", f"Write it {_AS_SHOWN}")
    if change.wraps or not change.gone:
        verb = "Pass" if is_passed else "Add"
        return Remedy(f"without {code_span(word)}", f"{verb} {code_span(word)}, {_AS_SHOWN}")
    return _swap(change, word)


def _swap(change: Change, word: str) -> Remedy:
    """Of an option, name the old key or value as well as the new one."""
    had, old, new = "", change.old, change.new
    if old.parent and new.parent and roles.is_keyed(new.parent) and not new.children:
        is_value = new.kind in t.LITERALS
        word = new.parent.text if is_value else word
        had = f"with {code_span(old.parent.text if is_value else old.text)} "
    return Remedy(f"{had}instead of {code_span(word)}", f"Use {code_span(word)}, {_AS_SHOWN}")


def remedy_of(outline: Outline, change: Change, new: Node) -> Remedy:
    """Describe a change by the code that took the place of an outline's anchor."""
    # Trees are compared without marks such as Rust's `?`, so a rewritten form would lack it.
    had, mark = ((x.parent or x).value for x in (outline.anchor, new))
    if mark != had and (new.parent or new).kind == t.WRAPPER and re.fullmatch(r"[?!]+", mark):
        return Remedy("", f"Write it with {code_span(mark)}, {_AS_SHOWN}")
    exact, loose = (Rewrite(outline, new, change.came, loose=each) for each in (False, True))
    remedy = plain_remedy(change)._replace(exact=exact.shape, loose=loose.shape)
    if printed(exact.shape) == "$_" and lost(change) and not gained(change):
        plain = f"Leave out {code_span(lost(change))}, and keep the value."
        is_alone = len(outline.holes) == 1 and REST not in shapes_in(outline.shape)
        remedy = remedy._replace(complaint="with only one value" if is_alone else "", plain=plain)
    # On one line, a body that has no brackets would be other code.
    elif (change.came or not remedy.complaint) and printed(exact.shape).count("\n") < 2:
        remedy = remedy._replace(advice="Write {} instead.")
    names = {name: roles.origin(name) for name in exact.introduced}
    imports = dict.fromkeys(map(roles.import_of, names))
    return remedy._replace(
        imports=(*filter(None, imports),),
        undeclared=(*(x.value for x in names if names[x] in ("unknown", "module")),),
        is_portable=_is_portable(change) and all(map(_is_known_anywhere, names)),
    )


def gained(change: Change) -> str:
    """Return the main thing that a change brought in: an API, a key, a keyword or a literal."""
    return next(novelties(change.came, change.gone), "")


def lost(change: Change) -> str:
    return next(novelties(change.gone, change.came), "")


def novelties(nodes: Sequence[Node], others: Sequence[Node]) -> Iterator[str]:
    """Yield what some code has and other code lacks: names of APIs first, then other words."""
    parts = [part for node in nodes for part in node.walk()]
    # A spread's `...` names nothing that a reader could look for.
    known = {*vocabulary(others), "", "..."}
    for part in parts:
        use = part
        if part in nodes and part.kind in WORDS and part.parent:
            use = part.parent if part.parent.kind == t.MEMBER else part
        if roles.is_keyed(use) and use.children[0].value not in known:
            yield use.children[0].text
        elif _is_api(use) and set(roles.dotted(use).split(".")) - known:
            yield _in_full(use) if roles.head(use) in parts else roles.dotted(use)
    for part in parts:
        if part.kind == "flag":
            yield part.text
        elif part.value not in known and part.kind not in (t.NAME, t.TEXT):
            yield part.text if part.kind in t.LITERALS else part.value


def code_span(code: str) -> str:
    """Return code as Markdown, on one line."""
    lines = re.sub(r"(?<=[\w)\]\"'])[ \t]*\r?\n\s*(?=\w)", "; ", code.strip())
    flat = re.sub(r"\s*\n\s*", " ", lines)
    return f"`` {flat} ``" if "`" in flat else f"`{flat}`"


def _in_full(use: Node) -> str:
    """An undeclared owner that the fix itself wrote is a global, such as `crypto`."""
    first, name = roles.head(use), roles.dotted(use)
    is_global = first.value + name in use.text and roles.origin(first) == "unknown"
    return first.value + name if is_global else name


def _is_api(node: Node) -> bool:
    is_own = roles.is_variable(node) and roles.origin(node) != "unknown"
    is_word = node.kind in WORDS and (roles.is_keyword(node) or not is_own)
    return is_word or node.kind in (t.MEMBER, *roles.CALLS)


def _is_portable(change: Change) -> bool:
    """Say whether the same edit is right wherever the pattern matches."""
    parts = [part for node in change.came for part in node.walk()]
    is_wording = any(part.kind in (t.STRING, t.TEXT) and " " in part.value for part in parts)
    # `await` is an error in most functions, and a clause or a body is about this one place.
    own = {"await", "clause", t.BLOCK} & {part.kind for part in parts}
    return not (is_wording or own)


def _is_known_anywhere(name: Node) -> bool:
    """Say whether a name is built in, or has an import that means the same in every folder."""
    if roles.origin(name) == "import":
        return bool(statement := roles.import_of(name)) and not roles.is_relative(statement)
    return roles.origin(name) == "unknown" and (roles.is_owner(name) or not roles.is_local(name))
