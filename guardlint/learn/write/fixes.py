"""Give a rule an autofix only where that repeats every edit, and harms none of the rule's hits."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from guardlint.engine.rule import Rule
from guardlint.learn import trial
from guardlint.learn.draft import roles
from guardlint.learn.draft.changes import IMPORTS, digest
from guardlint.learn.draft.shapes import HOLE, REST, Printer, Shape, shapes_in, words_in
from guardlint.learn.judge.ranking import Joined
from guardlint.learn.read.incident import Incident, Pair
from guardlint.learn.values import Draft, EditId, Remedy, Site
from guardlint.project.project import Project
from guardlint.scan.discovery import language_of
from guardlint.syntax import tree as t
from guardlint.syntax.language import Languages
from guardlint.syntax.source import Source


def fix_for(rule: Mapping[str, Any], remedy: Remedy) -> dict[str, Any]:
    """Return the keys of a fix; none if it would drop or invent what the pattern leaves open."""
    template, pattern = remedy.exact, rule.get("match")
    if template is None or remedy.imports is None or not isinstance(pattern, Shape):
        return {}
    if _open_parts(pattern) != _open_parts(template):
        return {}
    imports = {"imports": list(remedy.imports)} if remedy.imports else {}
    return {"fix": Printer(rule).text(template), **imports}


def suits_other_hits(project: Project, incident: Incident, rule: Joined, remedy: Remedy) -> bool:
    """Say whether nothing suggests that the edit would be wrong where the author did not make it."""
    part, paths = rule.parts[0], {path for path, _, _ in rule.left}
    traits = {trait for each in rule.parts for trait in each.first.traits}
    old, new = set(words_in(part.rule["match"])), set(words_in(remedy.exact))
    if paths and old - new and not _are_called_alike(project, incident, rule):
        return False
    if not paths or incident.examples:
        return True
    # A common word may be another type's. What another operator does depends on the values.
    if traits & {"vague", "widened"} or new <= old:
        return False
    # The author saw the edited files, and a module cannot import itself.
    modules = {name for path in paths for name in posixpath.splitext(path)[0].split("/")[-2:]}
    is_own = remedy.imports and (new - old) & modules
    return not is_own and paths.isdisjoint(pair.path for pair in incident.pairs)


def repeats_every_edit(
    rule: Rule, incident: Incident, drafts: Mapping[EditId, Draft], languages: Languages
) -> bool:
    sites: dict[int, list[Site]] = {}
    for (pair, _), each in drafts.items():
        sites.setdefault(pair, []).append(each.site)
    return all(
        _repeats(rule, incident.pairs[pair], [] if incident.examples else own, languages)
        for pair, own in sites.items()
    )


def is_harmless(project: Project, rule: Rule, paths: Collection[str]) -> bool:
    """Say whether the fix settles in these files, and leaves them parsing."""
    sources = _sources(project, paths)
    return all(trial.autofixed(rule, each, project.registry.languages) for each in sources)


def is_known_everywhere(project: Project, names: Collection[str], path: str) -> bool:
    """Say whether names that a file uses undeclared are the language's, and not its folder's."""
    folder, language = posixpath.dirname(path), project.registry.languages.of_path(path)
    if not names or not language or not language.names or not project.files.is_file(path):
        return True
    beside = (each for each in project.files.names if posixpath.dirname(each) == folder)
    for other in (each for each in beside if language_of(project, each) is language):
        source = Source(other, project.files.read(other), language)
        leaves = (source.root.at(at) for name in names for at in source.occurrences(name.encode()))
        found = filter(None, map(language.names.binding, leaves))
        if any(each.name in names and not each.paths for each in found):
            return False
    return True


def _are_called_alike(project: Project, incident: Incident, rule: Joined) -> bool:
    """Say whether the other hits pass only such arguments as the fixed code did.

    Another function need not take the others: `load(text, Loader=…)`, or a size in place of bytes.
    """

    def given(source: Source) -> Iterator[tuple[object, str]]:
        found = (
            x for part in rule.parts if part.compiled for x in trial.matches(part.compiled, source)
        )
        calls = (call for match in found for call in roles.calls(match.node)[:1])
        for place, each in (x for call in calls for x in enumerate(call.children[-1].children)):
            key = each.children[0].value if roles.is_keyed(each) else place
            yield key, each.kind if each.kind in (t.NUMBER, t.CONSTANT) else ""

    seen = {each for pair in incident.pairs for each in given(pair.sources()[0])}
    return all(
        seen.issuperset(given(each)) for each in _sources(project, {x[0] for x in rule.left})
    )


def _sources(project: Project, paths: Iterable[str]) -> Iterator[Source]:
    return (Source(path, project.files.read(path), language_of(project, path)) for path in paths)


def _open_parts(shape: Shape) -> tuple[set[int], int]:
    parts = list(shapes_in(shape))
    return {each.code for each in parts if each.kind == HOLE}, parts.count(REST)


def _repeats(rule: Rule, pair: Pair, sites: Sequence[Site], languages: Languages) -> bool:
    """Say whether the fix writes the new code of each site or, with none, all of the new code."""
    before, after = pair.sources()
    result = trial.autofixed(rule, before, languages)
    if result is None or result.data == before.data:
        return False
    if not sites:
        return not pair.after or _code(result) == _code(after)
    made = {digest(node) for node in result.root.walk()}
    return all(digest(after.root.holding(*site.after)) in made for site in sites)


def _code(source: Source) -> list[int]:
    return [digest(node) for node in source.root.children if node.kind not in IMPORTS]
