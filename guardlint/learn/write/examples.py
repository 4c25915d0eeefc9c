"""Cut the code around an edit down to examples: the few lines that hold the mistake."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from guardlint.engine.fix.placing import indentation, starts_line
from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import digest
from guardlint.learn.draft.edits import compared_once
from guardlint.learn.draft.shapes import words_in
from guardlint.learn.judge.ranking import Scale
from guardlint.learn.values import Pair, Theory
from guardlint.lessons.lesson import Example
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages, Span
from guardlint.syntax.tree import Node

# Beyond this, the lines of an example hide what it is meant to show.
_SHORT = 5
# The examples are the shortest of so many edits.
_MOST_SHOWN = 8


def examples_of(
    scale: Scale, rule: Rule, theory: Theory, spared: list[Example]
) -> tuple[tuple[Example, ...], Example | None]:
    """Return the Bad examples and then the Good ones, and a short Good one from another edit."""
    pairs, languages, hits = scale.study.incident.pairs, scale.study.languages, theory.explained
    another = None
    if scale.examples:
        bad = [_given(rule, pairs[pair], hit, languages) for (pair, _), hit in hits.items()]
        good = sorted(spared, key=lambda each: each.code.encode() != pairs[0].after)
    else:
        draft = theory.drafts[0]
        asked = words_in(draft.rule.get("match")) if theory.asks else ()
        words = (*draft.gained(exact=True), *asked, *words_in(draft.remedy.exact, [t.TOKEN]))
        marks = {f"+{word}" for word in words}
        usual = sorted(hits, key=lambda x: marks.isdisjoint(scale.edits[x].marks))[:_MOST_SHOWN]
        shown = [
            *filter(None, (_of_edit(rule, pairs[x[0]], x[1], hits[x], languages) for x in usual))
        ]
        # The best has all the words of the remedy, and is short.
        shown.sort(key=lambda x: (-len(x), sum(w not in x[-1].code for w in words), len(str(x))))
        bad, mended = [x[0] for x in shown[:1]], [x[1] for x in shown if x[1:]]
        another = next((x for x in mended if x != mended[0] and x.code.count("\n") < _SHORT), None)
        good = [*mended[:1], *spared]
    return (*bad, *(good or [_in_a_comment(bad[0], languages)])) if bad else (), another


def first_example(
    rule: Rule, nodes: Sequence[Node], like: Example, languages: Languages
) -> Example | None:
    """Return the best excerpt of these nodes that is a true example, Bad or Good as `like` is."""
    found = (like._replace(code=code) for code in _excerpts(nodes))
    return next((x for x in found if trial.flags(rule, x, languages) == (x.kind == "bad")), None)


def _of_edit(rule: Rule, pair: Pair, number: int, hit: Span, languages: Languages) -> list[Example]:
    """Return an edit's old code, which the rule flags, and any new code, which it does not."""
    before, _, changes = compared_once(pair)
    change, like = changes[number], Example("bad", "", trial.fence_word(before))
    node = before.root.holding(*hit) if change.old.parent or change.old.children else change.old
    block = node.statement().parent
    beside = sorted(block.children if block else (), key=lambda x: abs(x.start - node.start))
    # A rule may ask for another statement before the mistake, or after it.
    for old in ([node, *more] for more in ([], *([each] for each in beside[1:_SHORT]))):
        if bad := first_example(rule, [*old, *change.gone], like, languages):
            stayed = {digest(each.statement()) for each in old}
            twins = [x for x in change.scopes[-1][1].children if digest(x) in stayed][: len(old)]
            new = change.counterpart(*hit)
            nodes = [*(twins if new.kind == t.BLOCK else [new]), *change.came] or [new]
            good = first_example(rule, nodes, like._replace(kind="good"), languages)
            return [bad, good] if good else [bad]
    return []


def _given(rule: Rule, pair: Pair, hit: Span, languages: Languages) -> Example:
    """Return the user's Bad example as it is or, if it is a file, the part that the rule flags."""
    source = pair.sources()[0]
    whole = Example("bad", source.text(0, len(source.data)), trial.fence_word(source))
    if source.path.startswith("<") and source.data.count(b"\n") <= 2 * _SHORT:
        return whole
    return first_example(rule, [source.root.holding(*hit)], whole, languages) or whole


def _excerpts(kept: Sequence[Node]) -> Iterator[str]:
    """Yield code that shows these nodes, best first, each also with the imports that it uses."""
    source = kept[0].source
    if source.language is None or not source.language.contexts:
        yield source.text(*source.line_span(source.line(kept[0].start)))
        return
    whole = source.root.holding(min(x.start for x in kept), max(x.end for x in kept))
    around = [whole, *whole.ancestors()]
    tops = [top for top in dict.fromkeys(map(_top, around)) if top.kind != t.BLOCK or top is whole]
    parts = [x for x in around[:4] if x.kind != t.BLOCK and tops and x.start >= tops[0].start]
    is_long = tops and _excerpt(tops[0], kept).count("\n") >= _SHORT
    for top in [*parts, *tops] if is_long else [*tops[:1], *parts, *tops[1:]]:
        code = _excerpt(top, kept)
        yield code
        if imports := _imports(kept, code):
            yield imports + code


def _in_a_comment(bad: Example, languages: Languages) -> Example:
    """Return the one Good example that needs no knowledge of the fix: the mistake in a comment."""
    language = trial.example_source(bad, languages).language
    opening, closing = language.comment_syntax if language else ("", "")
    lines = (f"{opening}{line}{closing}" for line in bad.code.strip().split("\n"))
    return bad._replace(kind="good", code="\n".join(lines) if opening else "{}")


def _top(node: Node) -> Node:
    """Return the statement around a node or, in data, the part that starts its line."""
    if node.kind == t.BLOCK or node.enclosing(t.BLOCK):
        return node if node.kind == t.BLOCK else node.statement()
    around = (node, *node.ancestors())
    return next((x for x in around if starts_line(x.source, x.start)), node)


def _excerpt(top: Node, kept: Sequence[Node]) -> str:
    path = {each for node in kept for each in (node, *node.ancestors())}
    if top.kind == t.BLOCK:
        parts = [child for child in top.children if child in path]
        # Where a statement only went, what is left around it is the good code.
        return "\n".join(_excerpt(part, kept) for part in parts or top.children[:1])
    margin = len(indentation(top.source, top.start))
    first, *rest = _pruned(top, path, kept).replace("\r\n", "\n").rstrip().split("\n")
    return "\n".join([first, *(line[:margin].lstrip() + line[margin:] for line in rest)])


def _pruned(node: Node, path: Collection[Node], kept: Collection[Node]) -> str:
    source = node.source
    if node.text.count("\n") < (_SHORT if node in kept else 1) or not node.children:
        return node.text
    children = [c for c in node.children if node.start <= c.start and c.end <= node.end]
    lines = {source.line(child.start) for child in children}
    if node.kind in (t.BLOCK, t.OBJECT) and 1 < len(children) == len(lines):
        shortest = min(children, key=lambda child: child.text.count("\n"))
        shown = [x for x in children if x in path] or [shortest]
        comma = "," if source.data.startswith(b",", children[0].end) else ""
        between = f"{comma}\n{indentation(source, children[-1].start)}"
        inner = between.join(_pruned(child, path, kept) for child in shown)
        opening = source.text(node.start, children[0].start)
        return opening + inner + source.text(children[-1].end, node.end)
    text, at = "", node.start
    for child in children:
        if child.start >= at:
            text += source.text(at, child.start) + _pruned(child, path, kept)
            at = child.end
    return text + source.text(at, node.end)


def _imports(kept: Sequence[Node], code: str) -> str:
    parts = (part for node in kept for part in node.statement().walk())
    found = (roles.import_of(x) for x in parts if x.kind == t.NAME and x.value in code)
    lines = "\n".join(dict.fromkeys(filter(None, found)))
    return f"{lines}\n\n" if lines else ""
