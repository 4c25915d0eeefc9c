"""Say what an edit put right, in terms that hold for other places too."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import Change, holds, vocabulary
from guardlint.learn.draft.outline import Outline, Rewrite
from guardlint.learn.draft.shapes import ANY, HOLE, WORDS
from guardlint.learn.values import Remedy, Site
from guardlint.syntax import tree as t
from guardlint.syntax.tree import Node


def site_of(old: Sequence[Node], new: Sequence[Node]) -> Site:
    """The rule must lose a match between the first of each. The examples show them all."""
    bad, good = (tuple((node.start, node.end) for node in nodes) for nodes in (old, new))
    return Site(bad[0], good[0] if good else (0, 0), bad, good)


def remedy_of(outline: Outline | None, change: Change, new: Node | None) -> Remedy:
    """Describe a change to an outline's anchor. Without `new`, no one piece took its place."""
    word = gained(change)
    complaint = _complaint(change, word)
    verb = "Add" if complaint.startswith("without") else "Use"
    plain = f"{verb} {code_span(word)}," if word else "Write it" if change.came else "Take it out,"
    plain += " as the Good example does."
    if outline is None or new is None:
        # Where a result was used, something else must have taken its place.
        is_alone = change.old.parent is not None and change.old.parent.kind == t.STATEMENT
        return Remedy(complaint, plain, is_clear=is_alone and not change.came)
    exact, loose = (Rewrite(outline, new, change.came, loose=each) for each in (False, True))
    advice = "Write {} instead."
    is_dropped = not change.came and all(map(roles.is_keyed, change.gone))
    if is_dropped or _is_unwrapped(change, exact):
        advice = f"Leave out {code_span(lost(change))}."
    if is_dropped:
        complaint = f"with {code_span(lost(change))}"
    undeclared = [name.value for name in exact.introduced if roles.origin(name) == "unknown"]
    is_portable = _is_portable(change, outline, new)
    imports = _imports(exact) if is_portable else None
    is_clear = change.old.kind != t.STRING or change.new.kind not in (t.STRING, t.TEMPLATE)
    is_general = (is_portable or word == "await") and is_clear and ANY not in exact.shape.walk()
    shapes = exact.shape, loose.shape
    return Remedy(complaint, advice, *shapes, imports, (*undeclared,), plain, is_clear, is_general)


def gained(change: Change) -> str:
    """Return the main thing that a change brought in: an API, a key, a keyword or a literal."""
    return next(_novelties(change.came, vocabulary(change.gone)), "")


def lost(change: Change) -> str:
    return next(_novelties(change.gone, vocabulary(change.came)), "")


def code_span(code: str) -> str:
    """Return code as Markdown, on one line."""
    lines = re.sub(r"(?<=[\w)\]\"'])[ \t]*\r?\n\s*(?=\w)", "; ", code.strip())
    flat = " ".join(lines.split())
    return f"`` {flat} ``" if "`" in flat else f"`{flat}`"


def _is_unwrapped(change: Change, rewrite: Rewrite) -> bool:
    """Say whether all that is left of the old code is one of its holes."""
    return rewrite.shape.kind == HOLE and rewrite.shape is not ANY and bool(lost(change))


def _complaint(change: Change, word: str) -> str:
    if change.wraps or not change.gone:
        too_few = (
            "with too few arguments" if change.old.kind == t.ARGUMENTS and not change.gone else ""
        )
        return f"without {code_span(word)}" if word else too_few
    setting = change.new.parent
    if setting and roles.is_keyed(setting) and change.new.kind in t.LITERALS:
        word = setting.text
    return f"instead of {code_span(word)}" if word else ""


def _novelties(nodes: Sequence[Node], known: set[str]) -> Iterator[str]:
    """Yield what some code has that is not known: names of APIs first, then other words."""
    parts = [part for node in nodes for part in node.walk()]
    for part in parts:
        use = part
        if part in nodes and part.kind in WORDS and part.parent:
            use = part.parent if part.parent.kind == t.MEMBER else part
        if roles.is_keyed(use) and use.children[0].value not in known:
            yield use.children[0].text
        elif use.kind == "await" and use.value not in known:
            yield use.value
        elif _is_api(use) and set(roles.dotted(use).split(".")) - known - {""}:
            yield roles.dotted(use)
    for part in parts:
        if part.kind == "flag":
            yield part.text
        elif part.value and part.value not in known and part.kind not in (t.NAME, t.TEXT):
            yield part.text if part.kind in t.LITERALS else part.value


def _is_api(node: Node) -> bool:
    is_own = roles.is_variable(node) and roles.origin(node) != "unknown"
    is_word = node.kind in WORDS and (roles.is_keyword(node) or not is_own)
    return is_word or node.kind in (t.MEMBER, *roles.CALLS)


def _is_portable(change: Change, outline: Outline, new: Node) -> bool:
    """Say whether the same edit is right wherever the pattern matches."""
    parts = [part for node in change.came for part in node.walk()]
    is_wording = any(part.kind in (t.STRING, t.TEXT) and " " in part.value for part in parts)
    # `await` is an error in most functions, and a clause or a body is about this one place.
    own = {"await", "clause", t.BLOCK} & {part.kind for part in parts}
    is_rehoused = holds(new, outline.anchor) and new.kind == t.ASSIGN
    return not (is_wording or own or is_rehoused)


def _imports(rewrite: Rewrite) -> tuple[str, ...] | None:
    """Return the imports that a fix needs; None if it needs a name that only this file has."""
    imports = []
    for name in rewrite.introduced:
        where = roles.origin(name)
        if where == "import":
            imports.append(roles.import_of(name))
        elif where != "unknown" or (roles.is_local(name) and not roles.is_owner(name)):
            return None
    if any(roles.is_relative(each) or not each for each in imports):
        return None
    return tuple(dict.fromkeys(imports))
