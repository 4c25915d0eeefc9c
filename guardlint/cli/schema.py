"""`guardlint schema`: JSON Schemas, made from the lists of keys that the readers go by."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable, Mapping
from typing import Any

from guardlint.engine.evaluate import COMPARISONS
from guardlint.engine.rule import CHANGES, REGEX_KINDS
from guardlint.lessons import nodes, operands, queries, rules
from guardlint.model import SEVERITIES
from guardlint.project import gate_settings, settings
from guardlint.project.plugins import load_plugins
from guardlint.ratchet.metrics.settings import REPORTS, THRESHOLDS

Schema = dict[str, Any]
_DRAFT = "http://json-schema.org/draft-07/schema#"
_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_FLAG: Schema = {"type": "boolean"}
_POSITIVE: Schema = {"type": "number", "exclusiveMinimum": 0}
_WHOLE: Schema = {"type": "integer", "minimum": 1}
_SEVERITY: Schema = {"enum": list(SEVERITIES)}
# A lesson reads every scalar as text, also one that YAML would take for a number.
_SCALAR: Schema = {"type": ["string", "number", "boolean"]}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=("settings", "rule"), help="what the schema describes")


def run(arguments: argparse.Namespace) -> int:
    schema = _settings() if arguments.name == "settings" else _rule()
    print(json.dumps({"$schema": _DRAFT, **schema}, indent=2))
    return 0


def _object(keys: Iterable[str], shapes: Mapping[str, Schema], *required: str) -> Schema:
    """The reader's own list decides which keys there are, so one with no shape is an error here."""
    found = {"type": "object", "properties": {key: shapes[key] for key in keys}}
    return found | {"additionalProperties": False} | ({"required": required} if required else {})


def _each(value: Schema) -> Schema:
    return {"type": "object", "additionalProperties": value}


def _some(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _named(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _settings() -> Schema:
    shapes = {
        **dict.fromkeys(("builtin", "hook-log"), _FLAG),
        **dict.fromkeys(("playbook", "required-version", "setup", "name", "command"), _TEXT),
        **dict.fromkeys(
            ("enable", "disable", "exclude", "plugins", "tests", "paths", "borrow"), _TEXTS
        ),
        **dict.fromkeys((*settings.LIMIT_KEYS, "timeout"), _POSITIVE),
        **dict.fromkeys(("severity", "new-code"), _SEVERITY),
        **dict.fromkeys((*THRESHOLDS, "repeat"), _WHOLE),
        **dict.fromkeys(REPORTS, _some(_TEXT)),
        "version": {"const": settings.FORMAT_VERSION},
        "options": _each(_some(_SCALAR)),
    }
    verifier = _object(gate_settings.Verifier._fields, shapes, "name", "command")
    shapes["verify"] = {"type": "array", "items": verifier}
    shapes["gate"] = _object(gate_settings.GATE_KEYS, shapes)
    shapes["limits"] = _object(settings.LIMIT_KEYS, shapes)
    shapes["metrics"] = _object((*THRESHOLDS, *REPORTS), shapes)
    shapes["lessons"] = _each(_object(settings.LESSON_KEYS, shapes))
    return {"title": "guardlint's settings", **_object(settings.KEYS, shapes)}


def _rule() -> Schema:
    languages = load_plugins().languages.all.values()
    names = sorted({"any", *(name for each in languages for name in (each.name, *each.aliases))})
    option = _object(["option"], {"option": _TEXT}, "option")
    texts, patterns = _named("texts"), _named("patterns")
    shapes = {
        "languages": _some(_named("language")),
        "match": patterns,
        "node": _some(_named("node")),
        **dict.fromkeys((*REGEX_KINDS, *queries.COMMENTED, "aliases", "imports"), texts),
        **dict.fromkeys(("paths", "exclude", "companion", "unless-changed"), texts),
        **dict.fromkeys(("check", "focus"), _TEXT),
        **{key: _or_all(patterns, not negated) for key, (_, negated) in queries.RELATIONS.items()},
        "elsewhere": _or_all(_named("places"), True),
        "not-elsewhere": _named("places"),
        "where": _each({"anyOf": [texts, _named("tests")]}),
        "change": _some({"enum": list(CHANGES)}),
        "fix": {"type": [*_SCALAR["type"], "null"]},
        "fix-safety": {"enum": ["safe", "unsafe"]},
        "files": {"enum": ["tests", "source"]},
        "new-code": _SEVERITY,
        "when": _object(rules.FACTS, dict.fromkeys(rules.FACTS, _some({"anyOf": [_TEXT, option]}))),
    }
    definitions = {
        # A plugin may add a language, so the names are offered and not required.
        "language": {"anyOf": [{"enum": names}, _TEXT]},
        "texts": _some(_SCALAR),
        "patterns": {"anyOf": [_SCALAR, _named("query"), {"type": "array", "items": patterns}]},
        "query": _object(queries.QUERY_KEYS, shapes),
        "places": _some({"anyOf": [_SCALAR, _object(rules.LOOKUP_KEYS, shapes)]}),
        "tests": _tests(option),
        **_nodes(),
    }
    rule = _object(rules.KEYS, shapes, "languages")
    return {"title": "A rule of a guardlint lesson", **rule, "definitions": definitions}


def _or_all(value: Schema, allowed: bool) -> Schema:
    every = _object(["all"], {"all": {"type": "array", "items": value}}, "all")
    return {"anyOf": [value, every]} if allowed else value


def _tests(option: Schema) -> Schema:
    given = {"anyOf": [_named("texts"), option]}
    shapes = {
        **dict.fromkeys(queries.NESTED, _named("patterns")),
        **dict.fromkeys(("regex", "verbatim", "one-of", "type", *COMPARISONS), given),
        "origin": {"anyOf": [_some({"enum": list(operands.ORIGINS)}), option]},
        "constant": _FLAG,
    }
    return _object(queries.WHERE_KEYS, shapes | {f"not-{key}": shapes[key] for key in shapes})


def _nodes() -> Schema:
    shapes = {
        **dict.fromkeys(("code", "kind", "regex"), _named("texts")),
        **dict.fromkeys(("part", "field"), _TEXT),
        **dict.fromkeys(("all", "any", "not"), _some(_named("node"))),
        **dict.fromkeys(nodes.RELATIONS, _some(_named("relation"))),
        "position": {"type": "integer"},
        "where": _each(_named("node")),
        "stop-by": {"anyOf": [{"const": "end"}, _named("node")]},
    }
    relation = _object((*nodes.NODE_KEYS, *nodes.RELATION_KEYS), shapes)
    return {"node": _object(nodes.NODE_KEYS, shapes), "relation": relation}
