"""Compile the mapping under `node` for one language."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from guardlint.engine.rule import NodeTest
from guardlint.lessons.fields import Field
from guardlint.lessons.operands import regex_fault
from guardlint.model import GuardlintError, suggestion
from guardlint.patterns.compile import CAPTURE
from guardlint.patterns.verbatim import compile_code, trees_of
from guardlint.syntax.language import Language

RELATIONS = ("inside", "has", "precedes", "follows")
# In the order of evaluation, whatever the order in which they are written.
NODE_KEYS = ("code", "part", "kind", "regex", "position", "all", "any", "not", *RELATIONS, "where")
RELATION_KEYS = ("field", "stop-by")


def compile_node(field: Field, language: Language | None, others: Sequence[Language]) -> NodeTest:
    """`others` are the rule's languages. JavaScript beside TypeScript may name its kinds."""
    grammars = [tree.language for tree in trees_of("", language)] if language else []
    if language is None or not grammars:
        name = language.name if language else "any"
        raise field.error(
            f"`{name}` has no grammar whose nodes can be named. Use `match` or `text`."
        )
    family = (other for other in others if other.family == language.family != "")
    grammars += [tree.language for other in family for tree in trees_of("", other)]
    kinds = {
        grammar.node_kind_for_id(number) or ""
        for grammar in set(grammars)
        for number in range(grammar.node_kind_count)
        if grammar.node_kind_is_named(number)
    }
    fields = {
        grammar.field_name_for_id(number + 1) or ""
        for grammar in set(grammars)
        for number in range(grammar.field_count)
    }
    return _Compiler(language, kinds | {"ERROR"}, fields).node(field, field.mapping(NODE_KEYS))


class _Compiler:
    def __init__(self, language: Language, kinds: set[str], fields: set[str]) -> None:
        self.language = language
        self.names = {"kind": kinds, "field": fields}

    def node(self, at: Field, fields: Mapping[str, Field]) -> NodeTest:
        if "part" in fields and "code" not in fields:
            raise fields["part"].error("`part` belongs to `code`. Add that, or write `kind`.")
        tests = [test for key in NODE_KEYS if key in fields for test in self._tests(key, fields)]
        if not tests:
            raise at.error(f"{at.key} tests nothing. Add `kind`, `code` or `regex`.")
        return tests[0] if len(tests) == 1 else NodeTest("all", parts=tuple(tests))

    def _tests(self, key: str, fields: Mapping[str, Field]) -> Iterator[NodeTest]:
        field = fields[key]
        if not (items := field.items()):
            raise field.error(f"{field.key} is an empty list. Fill it, or leave the key out.")
        if key == "code":
            part = self._name("kind", fields["part"]) if "part" in fields else ""
            yield _any([self._code(item, part) for item in items])
        elif key == "kind":
            yield NodeTest(key, tuple(self._name(key, item) for item in items))
        elif key == "regex":
            yield NodeTest(key, tuple(map(_regex, items)))
        elif key == "position":
            if not re.fullmatch(r"-?[1-9]\d{0,5}", field.text()):
                raise field.error("`position` counts from 1, or back from -1. Write such a number.")
            yield NodeTest(key, (field.text(),))
        elif key == "all":
            yield from map(self._nested, items)
        elif key in ("any", "not"):
            choice = _any([self._nested(item) for item in items])
            yield choice if key == "any" else NodeTest(key, parts=(choice,))
        elif key == "where":
            for name, test in field.mapping().items():
                if not re.fullmatch(CAPTURE, name) or "..." in name:
                    raise test.error(f"`{name}` is not a capture of one node, such as `$VALUE`.")
                yield NodeTest(key, (name,), (self._nested(test),))
        elif key in RELATIONS:
            yield _any([self._relation(key, item) for item in items])

    def _nested(self, field: Field) -> NodeTest:
        return self.node(field, field.mapping(NODE_KEYS))

    def _relation(self, key: str, at: Field) -> NodeTest:
        fields = at.mapping((*NODE_KEYS, *RELATION_KEYS))
        test = NodeTest(key, parts=(self.node(at, fields),))
        if "field" in fields:
            if key not in ("inside", "has"):
                raise fields["field"].error("only `inside` and `has` take a `field`. Leave it out.")
            test = test._replace(field=self._name("field", fields["field"]))
        if (stop := fields.get("stop-by")) and stop.is_mapping:
            return test._replace(parts=(*test.parts, self._nested(stop)), reaches_on=True)
        return test._replace(reaches_on=bool(stop and stop.choice(("end",))))

    def _code(self, field: Field, part: str) -> NodeTest:
        try:
            return NodeTest("code", pattern=compile_code(field.text(), self.language, part))
        except GuardlintError as error:
            raise field.error(error.cause) from None

    def _name(self, what: str, field: Field) -> str:
        if (name := field.text()) not in self.names[what]:
            remedy = suggestion(name, self.names[what])
            remedy = remedy if remedy.startswith("Did") else "Use tree-sitter's name for it."
            raise field.error(
                f"the grammar of {self.language.name} has no {what} `{name}`. {remedy}"
            )
        return name


def _any(tests: list[NodeTest]) -> NodeTest:
    return tests[0] if len(tests) == 1 else NodeTest("any", parts=tuple(tests))


def _regex(field: Field) -> str:
    text = field.text().removesuffix("\n")
    if fault := regex_fault(text):
        raise field.error(fault)
    return text
