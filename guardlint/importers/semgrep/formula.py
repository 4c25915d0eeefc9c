"""Turn Semgrep's boolean operators into ways to find a mistake.

Semgrep combines ranges. Two that must both match give the one that lies in the other, and how an
excluded range counts depends on the operator that it came from.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from guardlint.importers.documents import listed, mapping, text, texts
from guardlint.importers.semgrep.bodies import with_long_gaps
from guardlint.importers.semgrep.comparisons import comparison
from guardlint.importers.semgrep.patterns import anchored, is_word_in, spellings
from guardlint.importers.values import Find, Keys, Test, Unsayable

OPERATORS = ("pattern", "patterns", "pattern-either", "pattern-regex", "match")
_MOST_WAYS = 500
_PLAIN, _INSIDE, _REGEX = "plain", "inside", "regex"
# The operators of the newer syntax, under `match`.
_NEWER = {"all": "patterns", "any": "pattern-either", "regex": "pattern-regex"}
_NEWER |= {"not": "pattern-not", "inside": "pattern-inside"}
_NEGATIVE = ("pattern-not", "pattern-not-inside", "pattern-not-regex")
# The keys that exclude a match, by the kind of range that must not be there.
_EXCLUSIONS = {_PLAIN: ("not",), _INSIDE: ("not-inside",), _REGEX: ("not-inside", "not-has")}


class _Range(NamedTuple):
    find: Find
    kind: str


def finds_of(formula: Keys, language: str) -> list[Find]:
    if len(formula) != 1:
        raise Unsayable(f"it needs exactly one of `{'`, `'.join(OPERATORS[:4])}`")
    return [_into_callbacks(each.find, language) for each in _ranges(formula, language)]


def _into_callbacks(find: Find, language: str) -> Find:
    def respelt(value: Any) -> Any:
        return _into_callbacks(value, language) if isinstance(value, Find) else value

    return find._replace(
        value=with_long_gaps(find.value, language) if find.key == "match" else find.value,
        tests=tuple(test._replace(values=[*map(respelt, test.values)]) for test in find.tests),
    )


def _operator(formula: Any) -> tuple[str, Any]:
    if isinstance(formula, str):
        return "pattern", formula
    keys = dict(mapping(formula, "patterns"))
    if "where" in keys:
        conditions = [
            _newer_condition(mapping(each, "where")) for each in listed(keys.pop("where"))
        ]
        key, value = _operator(keys)
        return "patterns", [*(listed(value) if key == "patterns" else [keys]), *conditions]
    if len(keys) != 1:
        raise Unsayable(f"an item has the keys `{'`, `'.join(keys)}`, and not one operator")
    [(key, value)] = keys.items()
    return _operator(value) if key == "match" else (_NEWER.get(key, key), value)


def _newer_condition(keys: Keys) -> Keys:
    if "focus" in keys:
        return {"focus-metavariable": keys["focus"]}
    name = next((key for key in ("comparison", "type", "analyzer") if key in keys), "pattern")
    return {"metavariable-regex" if "regex" in keys else f"metavariable-{name}": keys}


def _ranges(formula: Any, language: str) -> list[_Range]:
    key, value = _operator(formula)
    if key == "pattern" and isinstance(value, str):
        found = [_Range(each, _PLAIN) for each in spellings(value, language)]
    elif key == "pattern":
        found = _ranges(value, language)
    elif key == "pattern-regex":
        found = [_Range(Find("verbatim", text(value, key).removesuffix("\n")), _REGEX)]
    elif key == "pattern-inside":
        found = [each._replace(kind=_INSIDE) for each in _ranges(value, language)]
    elif key == "pattern-either":
        found = [each for item in listed(value) for each in _ranges(item, language)]
    elif key == "patterns":
        found = _all([_operator(item) for item in listed(value)], language)
    else:
        raise Unsayable(f"`{key}` cannot be said here")
    if not 0 < len(found) <= _MOST_WAYS:
        raise Unsayable(
            f"`{key}` has over {_MOST_WAYS} cases" if found else f"`{key}` can never match"
        )
    return found


def _all(items: list[tuple[str, Any]], language: str) -> list[_Range]:
    conditions = [(key, value) for key, value in items if "metavariable" in key]
    negative = [(key, value) for key, value in items if key in _NEGATIVE]
    positive = [
        _ranges(dict([item]), language) for item in items if item not in conditions + negative
    ]
    if not positive:
        raise Unsayable("`patterns` has no positive pattern")
    exclusions = [test for key, value in negative for test in _excluded(key, value, language)]
    runs = [] if language in ("yaml", "json") else exclusions
    found = [
        each._replace(find=_tested(each.find, [*exclusions, *_open_ended(runs, each.find)]))
        for index in range(len(positive))
        for each in _within(positive[index], positive[:index] + positive[index + 1 :])
    ]
    for key, value in conditions:
        if key != "focus-metavariable" and len(found) <= _MOST_WAYS:
            found = list(_meeting(found, key, mapping(value, key), language))
    return _focused(
        found, [texts(value, key) for key, value in conditions if key == "focus-metavariable"]
    )


def _meeting(ranges: list[_Range], key: str, keys: Keys, language: str) -> Iterator[_Range]:
    for each in ranges:
        for tests in _condition(key, keys, each.find, language):
            if all(_may_bind(each.find, test.capture) for test in tests):
                yield each._replace(find=each.find.with_tests(*tests))


def _focused(ranges: list[_Range], foci: list[list[str]]) -> list[_Range]:
    if not foci:
        return ranges
    if foci[1:] or any(each.find.focus for each in ranges):
        raise Unsayable("`focus-metavariable` is given twice for one match")
    return [
        each._replace(find=find)
        for each, name in product(ranges, foci[0])
        if _may_bind(each.find, name)
        for find in _overlaps(each.find, name)
    ]


def _overlaps(find: Find, focus: str) -> list[Find]:
    """Semgrep keeps what a range shares with its focus, which a pattern around it may have bound."""
    own = find._replace(tests=tuple(test for test in find.tests if test.key != "inside"))
    if _may_bind(own, focus):
        return [find._replace(focus=focus)]
    within = Test("inside", [Find(find.key, find.value)], focus)
    return [
        find.with_tests(Test("inside", [Find("match", focus)])),
        find.with_tests(within)._replace(focus=focus),
    ]


def _open_ended(exclusions: list[Test], find: Find) -> Iterator[Test]:
    """Yield what more a `pattern-not` of several statements excludes in Semgrep.

    There a final `...` may end anywhere, and not only with the block. And what follows a `...` may
    lie within the compound statement before it.
    """
    if find.key != "match" or find.value.endswith("\n..."):
        return
    last = find.value.rpartition("\n")[2]
    is_nestable = find.value.endswith(f"\n...\n{last}")
    for other in (each for test in exclusions if test.key == "not" for each in test.values):
        ending = re.search(rf"\n\.\.\.(\n{re.escape(last)})?\Z", other.value)
        if other.key != "match" or ending is None:
            continue
        core = other.value[: ending.start()]
        is_run = re.search(r"\n[^\s})\]]", core)
        body = re.search(r"\n([ \t]+)\.\.\.(?=(?:\n\})?\Z)", core)
        if not ending[1]:
            yield Test("not-has" if is_run else "not", [other._replace(value=core)])
            before, gap, compound = core.rpartition("\n...\n")
            if gap and is_nestable:
                # Semgrep's match ends with the outermost statement around its last one.
                earlier = Test("not", [Find("match", gap.join([before, last, compound]))])
                yield Test("not-inside", [other._replace(value=core).with_tests(earlier)])
        elif is_run and body and is_nestable:
            nested = f"{core[: body.end()]}\n{body[1]}{last}{body[0]}{core[body.end() :]}"
            yield Test("not-inside", [other._replace(value=nested)])


def _within(ranges: list[_Range], others: list[list[_Range]]) -> Iterator[_Range]:
    """A range from `pattern-inside` is never the inner one of itself and a plain range."""
    for each in ranges:
        around = [
            [o for o in other if each.kind != _INSIDE or o.kind == _INSIDE] for other in others
        ]
        if all(around):
            tests = [Test("inside", _unfocused(outer)) for outer in around]
            yield each._replace(find=_tested(each.find, tests))


def _excluded(key: str, value: Any, language: str) -> Iterator[Test]:
    wrapped = value if key == "pattern-not" else {key.replace("-not", ""): value}
    ranges = _ranges(wrapped, language)
    for kind, keys in _EXCLUSIONS.items():
        if finds := _unfocused([each for each in ranges if each.kind == kind]):
            yield from (Test(each, finds) for each in keys)


def _unfocused(ranges: Sequence[_Range]) -> list[Find]:
    if any(each.find.focus for each in ranges):
        raise Unsayable("`focus-metavariable` in a pattern that only bounds or excludes another")
    return [each.find for each in ranges]


def _tested(find: Find, tests: Sequence[Test]) -> Find:
    """Once a range has a focus, all that is said of the range is about that."""
    if find.focus:
        tests = [
            Test("not-pattern" if key == "not" else key, values, find.focus)
            for key, values, _ in tests
        ]
    return find.with_tests(*tests)


def _binders(find: Find) -> Iterator[Find]:
    yield find
    for test in find.tests:
        if not test.key.startswith("not"):
            nested = (each for each in test.values if isinstance(each, Find))
            yield from (inner for each in nested for inner in _binders(each))


def _may_bind(find: Find, capture: str) -> bool:
    """A condition on a name that a case never binds rules that case out."""
    if re.fullmatch(r"\$\d+", capture):
        raise Unsayable(f"the numbered group `{capture}` cannot be said: give it a name")
    spelt = rf"{re.escape(capture)}\b|<{re.escape(capture[1:])}>"
    return any(re.search(spelt, each.value) for each in _binders(find))


def _condition(key: str, keys: Keys, find: Find, language: str) -> list[list[Test]]:
    """Return the choices, of which all the tests of one must hold."""
    if key == "metavariable-comparison":
        return comparison(text(keys.get("comparison"), "comparison"))
    capture = text(keys.get("metavariable"), "metavariable")
    # Of a word, or a string's content, the text is also what guardlint's `regex` sees.
    is_word = is_word_in(capture, [each.value for each in _binders(find)])
    search = "regex" if is_word else "verbatim"
    if key == "metavariable-regex":
        return [[Test(search, [anchored(text(keys.get("regex"), "regex"))], capture)]]
    if key == "metavariable-type":
        return [[Test("type", texts(keys.get("type") or keys.get("types"), "type"), capture)]]
    if key != "metavariable-pattern":
        raise Unsayable(f"`{key}` cannot be said")
    formula = {name: value for name, value in keys.items() if name != "metavariable"}
    inner = text(formula.pop("language", language), "language")
    if inner not in (language, "generic", "regex"):
        raise Unsayable(f"`metavariable-pattern` in another language, `{inner}`, cannot be said")
    return _Capture(capture, search, language if inner == language else "any").choices(formula)


class _Capture(NamedTuple):
    """A `metavariable-pattern`, which searches the captured code and nothing around it."""

    name: str
    search: str
    language: str

    def choices(self, formula: Any) -> list[list[Test]]:
        key, value = _operator(formula)
        if key == "pattern-either":
            return _merged([tests for item in listed(value) for tests in self.choices(item)])
        if key == "patterns":
            items = [_operator(item) for item in listed(value)]
            if len(items) == 1 and items[0][0] not in _NEGATIVE:
                return self.choices(dict(items))
            if all(item[0] in _NEGATIVE for item in items):
                return [[test for item in items for test in self._absent(*item)]]
        finds = _unfocused(_ranges(formula, self.language))
        if any(
            "inside" in test.key for each in finds for test in each.tests if not _is_regex(test)
        ):
            raise Unsayable("`pattern-inside` within `metavariable-pattern` cannot be said")
        return [[test] for test in self._tests(finds, "has", whole=False)]

    def _absent(self, key: str, value: Any) -> Iterator[Test]:
        """With no positive pattern, the range is all of the capture."""
        wrapped = value if key == "pattern-not" else {key.replace("-not", ""): value}
        for each in _ranges(wrapped, self.language):
            [test] = self._tests([each.find], "pattern", whole=each.kind != _REGEX)
            yield test._replace(key=f"not-{test.key}")

    def _tests(self, finds: list[Find], key: str, whole: bool) -> Iterator[Test]:
        """A word after a dot is no expression, so no pattern matches it: it is compared as text."""
        for each in finds:
            if each.key == "verbatim" and not each.tests:
                expression = f"^(?:{each.value})$" if whole else each.value
                yield Test(self.search, [expression], self.name)
            elif self.search == "regex" and re.fullmatch(r"\w+", each.value) and not each.tests:
                yield Test("one-of", [each.value], self.name)
            else:
                yield Test(key, [each], self.name)


def _merged(choices: list[list[Test]]) -> list[list[Test]]:
    """Choices that are each one test of the same kind are that test with a list."""
    keys = {tests[0].key if len(tests) == 1 else "not" for tests in choices}
    if len(keys) != 1 or keys.pop().startswith("not"):
        return choices
    return [[choices[0][0]._replace(values=[each for [test] in choices for each in test.values])]]


def _is_regex(test: Test) -> bool:
    return all(isinstance(each, Find) and each.key == "verbatim" for each in test.values)
