"""Cut the code around an edit down to examples: the few lines that hold the mistake."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.read.incident import Pair
from guardlint.learn.values import Site
from guardlint.lessons.lesson import Example
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages, Span
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# Beyond this, the lines of an example hide what it is meant to show.
SHORT = 5


def examples_of(rule: Rule, pair: Pair, site: Site, languages: Languages) -> tuple[Example, ...]:
    """Return an edit's old code, which the rule flags, and any new code, which it does not."""
    before, after = pair.sources()
    word = trial.fence_word(before)
    bads = (Example("bad", code, word) for code in excerpts(before, site.bad))
    bad = next((each for each in bads if trial.flags(rule, each, languages)), None)
    if bad is None:
        return ()
    goods = (Example("good", code, word) for code in excerpts(after, site.good))
    good = next((each for each in goods if trial.flags(rule, each, languages) is False), None)
    return (bad, good) if good else (bad,)


def given_examples(rule: Rule, pair: Pair, languages: Languages) -> Iterator[Example]:
    """Yield the user's Bad example as it is or, if it is a file, the part that the rule flags."""
    source = pair.sources()[0]
    whole = Example("bad", source.text(0, len(source.data)), trial.fence_word(source))
    if not source.path.startswith("<") or source.data.count(b"\n") > 2 * SHORT:
        match = trial.matches(rule, source)[0]
        cut = (whole._replace(code=code) for code in excerpts(source, [(match.start, match.end)]))
        whole = next((each for each in cut if trial.flags(rule, each, languages)), whole)
    yield whole
    yield in_a_comment(whole, source)


def excerpts(source: Source, spans: Sequence[Span]) -> Iterator[str]:
    """Yield code that shows these spans, best first, each also with the imports that it uses."""
    if not spans:
        return
    if source.language is None or not source.language.contexts:
        yield source.text(*source.line_span(source.line(spans[0][0])))
        return
    kept = [source.root.holding(*span) for span in spans]
    whole = source.root.holding(min(x.start for x in kept), max(x.end for x in kept))
    around = [whole, *whole.ancestors()]
    tops = [top for top in dict.fromkeys(map(_top, around)) if top.kind != t.BLOCK or top is whole]
    parts = [x for x in around[:4] if x.kind != t.BLOCK and tops and x.start >= tops[0].start]
    is_long = tops and _excerpt(tops[0], kept).count("\n") >= SHORT
    for top in [*parts, *tops] if is_long else [*tops[:1], *parts, *tops[1:]]:
        code = _excerpt(top, kept)
        yield code
        if imports := _imports(kept, code):
            yield imports + code


def in_a_comment(bad: Example, source: Source) -> Example:
    """Return the one Good example that needs no knowledge of the fix: the mistake in a comment."""
    opening, closing = source.language.comment_syntax if source.language else ("", "")
    lines = (f"{opening}{line}{closing}" for line in bad.code.strip().split("\n"))
    return bad._replace(kind="good", code="\n".join(lines) if opening else "{}")


def _top(node: Node) -> Node:
    """Return the statement around a node or, in data, the part that starts its line."""
    if node.kind == t.BLOCK or node.enclosing(t.BLOCK):
        return node if node.kind == t.BLOCK else node.statement()
    return next((each for each in (node, *node.ancestors()) if _starts_line(each)), node)


def _starts_line(node: Node) -> bool:
    return node.source.position(node.start)[1] == len(_margin(node)) + 1


def _lines(node: Node) -> int:
    return node.source.line(node.end) - node.source.line(node.start) + 1


def _excerpt(top: Node, kept: Sequence[Node]) -> str:
    path = {each for node in kept for each in (node, *node.ancestors())}
    if top.kind == t.BLOCK:
        parts = [child for child in top.children if child in path]
        # Where a statement only went, what is left around it is the good code.
        return "\n".join(_excerpt(part, kept) for part in parts or top.children[:1])
    margin = len(_margin(top))
    first, *rest = _pruned(top, path, kept).replace("\r\n", "\n").rstrip().split("\n")
    return "\n".join([first, *(line[:margin].lstrip() + line[margin:] for line in rest)])


def _pruned(node: Node, path: Collection[Node], kept: Collection[Node]) -> str:
    source = node.source
    if _lines(node) <= (SHORT if node in kept else 1) or not node.children:
        return node.text
    children = [c for c in node.children if node.start <= c.start and c.end <= node.end]
    if node.kind in (t.BLOCK, t.OBJECT) and len(children) > 1 and _is_one_a_line(children):
        shown = [child for child in children if child in path] or [min(children, key=_size)]
        comma = "," * source.text(children[0].end, children[1].start).startswith(",")
        inner = f"{comma}\n{_margin(children[-1])}".join(_pruned(c, path, kept) for c in shown)
        opening = source.text(node.start, children[0].start)
        closing = source.text(children[-1].end, node.end)
        return opening + inner + closing
    text, at = "", node.start
    for child in children:
        if child.start >= at:
            text += source.text(at, child.start) + _pruned(child, path, kept)
            at = child.end
    return text + source.text(at, node.end)


def _is_one_a_line(nodes: Sequence[Node]) -> bool:
    return len({node.source.line(node.start) for node in nodes}) == len(nodes)


def _size(node: Node) -> int:
    return node.end - node.start


def _margin(node: Node) -> str:
    start, _ = node.source.line_span(node.source.line(node.start))
    line = node.source.text(start, node.start)
    return line[: len(line) - len(line.lstrip())]


def _imports(kept: Sequence[Node], code: str) -> str:
    names = {
        part.value: part
        for node in kept
        for part in node.statement().walk()
        if part.kind == t.NAME and part.value in code
    }
    found = (roles.import_of(name) for name in names.values() if roles.origin(name) == "import")
    lines = "\n".join(dict.fromkeys(filter(None, found)))
    return f"{lines}\n\n" if lines else ""
