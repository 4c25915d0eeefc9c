"""Compile a rule's YAML: its languages, scope and fix here, and its queries next door."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import partial

from guardlint.engine.coded import CodedRule
from guardlint.engine.rule import (
    ANY_LANGUAGE,
    ELSEWHERE,
    UNLESS_CHANGED,
    Fact,
    Lookup,
    Query,
    Rule,
    Scope,
    Template,
)
from guardlint.engine.scope import glob_fault
from guardlint.lessons.fields import Field
from guardlint.lessons.lesson import Lesson
from guardlint.lessons.queries import QUERY_KEYS, QueryCompiler
from guardlint.lessons.sharing import bound
from guardlint.model import GuardlintError, suggestion
from guardlint.patterns.compile import CAPTURE, Hole, parse_pattern
from guardlint.patterns.pattern import ELLIPSIS
from guardlint.syntax.language import Language, Languages

KEYS = (
    *QUERY_KEYS,
    *("languages", "check", "fix", "fix-safety", "imports", "new-code"),
    *("paths", "exclude", "files", "when", "companion", "change", UNLESS_CHANGED),
)
LOOKUP_KEYS = (*QUERY_KEYS, "languages", "paths", "exclude", "files")
FACTS = ("dependency", "no-dependency", "file", "no-file", "option", "no-option")


def compile_rule(
    field: Field, lesson: Lesson, languages: Languages, coded: Mapping[str, CodedRule]
) -> Rule:
    fields = field.mapping(KEYS)
    if "languages" not in fields or not fields["languages"].texts():
        raise field.error("the rule names no language. Add, for example, `languages: [python]`.")
    named = _languages(fields, languages)
    chosen = _by_name(named, fields, languages)
    if "check" in fields and (name := fields["check"].text()) not in coded:
        remedy = suggestion(name, coded) if suggestion(name, coded).startswith("Did") else ""
        remedy = remedy or "Name the plugin that registers it under `plugins` in the settings."
        raise fields["check"].error(f"there is no coded rule `{name}`. {remedy}")
    _refuse_wrong_change(fields)
    family = [each for each in chosen.values() if each]
    lookup = partial(_lookup, lesson=lesson, languages=languages, inherited=named)
    queries = {
        name: QueryCompiler(lesson, language, family, lookup).rule(field, fields)
        for name, language in chosen.items()
    }
    conditions = (each for part in queries.values() for q in part for each in q.conditions)
    has_lookups = any(each.test == ELSEWHERE for each in conditions)
    is_cross_file = "check" in fields and coded[fields["check"].text()].join is not None
    return Rule(
        queries,
        _scope(fields, lesson),
        _fix(fields, queries, chosen),
        new_code=fields["new-code"].severity() if "new-code" in fields else None,
        joins=is_cross_file or has_lookups,
        has_lookups=has_lookups,
        on_change="change" in fields,
    )


def _lookup(
    field: Field, lesson: Lesson, languages: Languages, inherited: list[Language | None]
) -> Lookup:
    """Compile an item of `elsewhere`. It has the rule's languages, but not the rule's paths."""
    is_mapping = field.is_mapping and set(LOOKUP_KEYS) & set(map(str.lower, field.mapping()))
    fields = field.mapping(LOOKUP_KEYS) if is_mapping else {}
    if "languages" in fields and not fields["languages"].texts():
        raise fields["languages"].error("`languages` is empty. Name one, or leave the key out.")
    named = _languages(fields, languages) if "languages" in fields else inherited
    chosen = _by_name(named, fields, languages)
    family = [each for each in chosen.values() if each]
    queries = tuple(
        (name, QueryCompiler(lesson, language, family).other_place(field, fields or None))
        for name, language in chosen.items()
    )
    return Lookup(queries, _scope(fields, lesson))


def _refuse_wrong_change(fields: Mapping[str, Field]) -> None:
    if "change" not in fields and UNLESS_CHANGED in fields:
        cause = "`unless-changed` belongs to `change`. Add that, or leave it out."
        raise fields[UNLESS_CHANGED].error(cause)
    for key in ("elsewhere", "not-elsewhere", "fix", "focus"):
        if key in fields and "change" in fields:
            raise fields[key].error(f"`change` is about a file as a whole. Leave `{key}` out.")


def _by_name(
    named: list[Language | None], fields: Mapping[str, Field], languages: Languages
) -> dict[str, Language | None]:
    if None in named and "comment" in fields:
        # Only a language knows its comments, also where it lies in another's file.
        return dict(languages.all)
    return {each.name if each else ANY_LANGUAGE: each for each in named}


def _languages(fields: Mapping[str, Field], languages: Languages) -> list[Language | None]:
    found: list[Language | None] = []
    for item in fields["languages"].items():
        name = item.text().lower()
        if name != ANY_LANGUAGE and languages.named(name) is None:
            remedy = suggestion(name, [*languages.all, ANY_LANGUAGE])
            raise item.error(f"there is no language `{item.text()}`. {remedy}")
        found.append(languages.named(name))
    return [None] if None in found else found


def _scope(fields: Mapping[str, Field], lesson: Lesson) -> Scope:
    lists = {key: fields[key].texts() for key in ("paths", "exclude", "companion") if key in fields}
    for key, globs in lists.items():
        if fault := glob_fault(globs):
            raise fields[key].error(fault)
    if lists.get("paths") == () or lists.get("companion") == ():
        key = "paths" if lists.get("paths") == () else "companion"
        raise fields[key].error(f"`{key}` is empty. List at least one path, or leave the key out.")
    for name in re.findall(r"\{\w*\}", " ".join(lists.get("companion", ()))):
        if name not in (known := ("{dir}", "{name}", "{stem}", "{suffix}")):
            raise fields["companion"].error(f"there is no {name}. {suggestion(name, known)}")
    when = fields["when"].mapping(FACTS) if "when" in fields else {}
    return Scope(
        lists.get("paths", ()),
        lists.get("exclude", ()),
        fields["files"].choice(("tests", "source")) if "files" in fields else "",
        tuple(sorted(_fact(name, field, lesson) for name, field in when.items())),
        lists.get("companion", ()),
    )


def _fact(name: str, field: Field, lesson: Lesson) -> Fact:
    items = field.items()
    values = tuple(text for item in items if not item.is_mapping for text in item.texts())
    given = (item.mapping(("option",)) for item in items if item.is_mapping)
    options = tuple(option.text() for each in given for option in each.values())
    if not values and not options:
        raise field.error(f"`{name}` is empty. Give it a name, or a list of names.")
    for option in (*values, *options) if name.endswith("option") else options:
        if option not in lesson.options:
            raise field.error(f"there is no option `{option}`. Declare it in the front matter.")
    return Fact(name, values, options)


def _fix(
    fields: Mapping[str, Field],
    queries: Mapping[str, tuple[Query, ...]],
    languages: Mapping[str, Language | None],
) -> Template | None:
    if "fix" not in fields:
        for key in ("fix-safety", "imports"):
            if key in fields:
                raise fields[key].error(f"`{key}` belongs to a fix. Add `fix`, or leave it out.")
        return None
    field = fields["fix"]
    text = field.text().rstrip("\n")
    imports = fields["imports"].texts() if "imports" in fields else ()
    for name, language in languages.items():
        for query in queries[name]:
            _check_template(field, text, query, language)
        for line in imports:
            if language is None or language.names is None:
                raise fields["imports"].error(f"{name} has no imports. Leave `imports` out.")
            _parses(fields["imports"], line, language)
    safe = "fix-safety" in fields and fields["fix-safety"].choice(("safe", "unsafe")) == "safe"
    return Template(text, safe, imports)


def _check_template(field: Field, text: str, query: Query, language: Language | None) -> None:
    if query.kind == "file":
        raise field.error("a rule about a whole file has nothing to replace. Leave `fix` out.")
    names, dots = re.findall(CAPTURE, text), 0
    if query.pattern and language and text.strip():
        holes = [hole.text for hole in _parses(field, text, language)]
        names, dots = [hole for hole in holes if hole.startswith("$")], holes.count("...")
    for name in names:
        if query.kind != "check" and name not in bound(query):
            cause = f"the fix uses {name}, which the pattern does not capture."
            raise field.error(f"{cause}\nAdd {name} to `{query.kind}`, or write the value out.")
    parts = query.pattern.walk() if query.pattern else ()
    if dots > sum(part.kind == ELLIPSIS and not part.value for part in parts):
        raise field.error(
            "the fix has a `...` that the pattern lacks. Name it in both: `$...ARGS`."
        )


def _parses(field: Field, text: str, language: Language) -> list[Hole]:
    try:
        return parse_pattern(text, language, subject=field.key).code_holes()
    except GuardlintError as error:
        raise field.error(error.cause) from None
