"""Rewrite rules as their authors would: as YAML, with the keys that need no change left alone."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from guardlint.engine.rule import Rule
from guardlint.lessons.keys import as_list, keys_in
from guardlint.lessons.queries import FINDERS, QUERY_KEYS
from guardlint.lessons.write import to_yaml

Keys = dict[str, Any]


def written(keys: Keys, *sources: Rule) -> Rule:
    """Return a rule that is not yet compiled, under the comments of those that it comes from."""
    comments = (line for rule in sources for line in re.findall(r"(?m)^#.*\n", rule.yaml))
    return Rule({}, yaml="".join(dict.fromkeys(comments)) + to_yaml(keys))


def with_both_scopes(one: Rule, other: Rule) -> Rule:
    """Return the first rule with roughly the union of both scopes. The caller must prove it exact."""
    keys, first, second = keys_in(one.yaml), one.scope, other.scope
    facts = {fact.name: fact.values for fact in second.when}
    changes = {
        "languages": _union(one.queries, other.queries),
        "paths": first.paths and second.paths and _union(first.paths, second.paths),
        "exclude": _union(first.exclude, second.exclude),
        "files": first.files if first.files == second.files else "",
        "when": {fact: _union(each, facts[fact]) for fact, each, _ in first.when if fact in facts},
    }
    kept = {key: value for key, value in (keys | changes).items() if value or key not in changes}
    return written(kept, one, other)


def listing(members: Sequence[tuple[Rule, Sequence[str]]]) -> list[Rule]:
    """Return as few rules as list all these rules' patterns, each under its own aliases."""
    groups: dict[object, list[tuple[Rule, Sequence[str]]]] = {}
    for rule, aliases in members:
        groups.setdefault(
            (frozenset(rule.queries), rule.scope, rule.fix, rule.new_code), []
        ).append((rule, aliases))
    return [_listed(group) for group in groups.values()]


def with_aliases(rule: Rule, patterns: Mapping[str, Collection[str]]) -> Rule:
    """Give each alias to the items of a rule that hold one of its patterns."""

    def marked(item: Any) -> Any:
        texts = set(_patterns(item))
        return _aliased(item, [name for name, own in patterns.items() if texts & set(own)])

    before = keys_in(rule.yaml)
    if isinstance(before.get("match"), list):
        after = before | {"match": [marked(item) for item in before["match"]]}
    else:
        after = marked(before)
    return rule if after == before else written(after, rule)


def with_pattern(rule: Rule, pattern: str) -> list[Rule]:
    """Add a pattern to a rule, or beside it if the rule has a fix or aliases that do not suit it."""
    keys = keys_in(rule.yaml)
    if rule.fix is None and "aliases" not in keys:
        return [written(keys | {"match": [pattern, *as_list(keys["match"])]}, rule)]
    own = ("fix", "fix-safety", "imports", "aliases")
    return [rule, written({k: v for k, v in keys.items() if k not in own} | {"match": pattern})]


def _listed(members: Sequence[tuple[Rule, Sequence[str]]]) -> Rule:
    every = [_with_match(keys_in(rule.yaml)) for rule, _ in members]
    conditions = [{k: v for k, v in keys.items() if k in QUERY_KEYS[1:]} for keys in every]
    shared = conditions[0] if all(each == conditions[0] for each in conditions) else {}
    items = []
    for keys, own, (_, aliases) in zip(every, conditions, members, strict=True):
        found = as_list(keys["match"]) if own == shared else [{"match": keys["match"], **own}]
        items += [_aliased(item, aliases) for item in found]
    kept = {k: v for k, v in every[0].items() if k in shared or k not in QUERY_KEYS[1:]}
    return written(kept | {"match": items}, *(rule for rule, _ in members))


def _with_match(keys: Keys) -> Keys:
    """Turn `text` and its like into items of `match`, since only those can have aliases of their own."""
    kind = next((key for key in FINDERS[1:] if key in keys), None)
    if kind is None:
        return keys
    items = [{kind: text} for text in as_list(keys[kind])]
    return {key: value for key, value in keys.items() if key != kind} | {"match": items}


def _aliased(item: Any, aliases: Sequence[str]) -> Any:
    if not aliases:
        return item
    keys = item if isinstance(item, dict) else {"match": item}
    before = as_list(keys.get("aliases", []))
    return item if set(aliases) <= set(before) else keys | {"aliases": _union(before, aliases)}


def _patterns(item: Any) -> Iterator[str]:
    if isinstance(item, list):
        for each in item:
            yield from _patterns(each)
    elif isinstance(item, dict):
        yield from _patterns([item[key] for key in (*FINDERS, "check", "change") if key in item])
    else:
        yield str(item).strip()


def _union(one: Collection[str], other: Collection[str]) -> list[str]:
    return list(dict.fromkeys([*one, *other]))
