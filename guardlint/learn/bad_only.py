"""Rules for Bad examples that no fix explains: the API that they use, or the code as it stands."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from guardlint.learn import own_rule, roles, trial
from guardlint.learn.candidate import Candidate, Spared
from guardlint.learn.incident import Incident
from guardlint.learn.outlines import with_holes
from guardlint.learn.sketch import Sketch, Style, plainest
from guardlint.model import GuardlintError
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages
from guardlint.syntax.source import Source
from guardlint.syntax.tree import Node

# These only carry the code that the example is about.
_CARRIERS = (t.STATEMENT, t.RETURN, t.GROUP, t.ASSIGN, "declaration", "await")
_COST_OF_WHOLE_CODE = 0.9


def candidates(
    incident: Incident, spared: Sequence[Spared], languages: Languages
) -> list[Candidate]:
    """Return up to two rules, each of which flags every bad example and no good one."""
    pairs = [pair.sources() for pair in incident.pairs]
    bad = [before for before, _ in pairs]
    # Beside a good example, several statements differ by their order, which is no pattern.
    if any(after.data and len(before.root.children) > 1 for before, after in pairs):
        return []
    names = trial.family(incident.pairs[0].language, languages)
    found = []
    widest, narrowest = zip(*map(_patterns, bad), strict=True)
    for cost, each in ((0, widest), (_COST_OF_WHOLE_CODE, narrowest)):
        patterns = [*dict.fromkeys(each)]
        keys = {"match": patterns if len(patterns) > 1 else patterns[0]}
        try:
            rule = trial.compiled({"languages": names, **keys}, languages)
            if not any(trial.matches(rule, after) for _, after in pairs):
                candidate = own_rule.on_examples(keys, names, bad, spared, languages)
                found.append(candidate._replace(cost=cost))
        except GuardlintError:
            continue  # not all code is still a pattern once it has holes
    return found


def _patterns(source: Source) -> tuple[str, str]:
    """Return the widest pattern that still says what the example says, and the narrowest."""
    statements = source.root.children
    code = [each for each in statements if each.kind != t.IMPORT] or statements
    whole = "\n".join(map(with_holes, code))
    return (next(_core(code[0]), whole) if len(code) == 1 else whole), whole


def _core(node: Node) -> Iterator[str]:
    while node.kind in _CARRIERS and node.children and not roles.is_set_member(node.children[0]):
        node = node.children[-1]
    if handlers := [each for each in node.children if each.kind == t.HANDLER]:
        yield Sketch(handlers[0], Style(open=False), handlers[0].operands).pattern
    elif node.kind in roles.CALLS:
        yield plainest(node, [*_settings(node.children[-1])])
    elif node.kind == t.MEMBER:
        yield plainest(node)
    elif node.kind in (t.WRAPPER, t.BINARY, t.STRING):
        yield with_holes(node)


def _settings(items: Node) -> Iterator[Node]:
    """Yield what a call is given that may be the mistake: `verify=False`, or a template."""
    for item in items.children:
        if item.kind == t.OBJECT:
            yield from _settings(item)
        elif item.kind == t.TEMPLATE or (
            roles.is_keyed(item) and item.children[-1].kind in t.LITERALS
        ):
            yield item
