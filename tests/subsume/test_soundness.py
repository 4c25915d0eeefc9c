"""Seeded pairs of rules and programs, in search of a proved claim that is false."""

import re
from functools import cache, partial
from itertools import permutations, product
from random import Random

import pytest

from guardlint.consolidate.proposal import overlap
from guardlint.engine.checker import Checker
from guardlint.engine.rule import Guard, Scope
from guardlint.engine.scope import applies
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Example, OtherFile
from guardlint.lessons.read import read_lesson
from guardlint.model import SEVERITIES, GuardlintError
from guardlint.patterns import compare
from guardlint.project.plugins import load_plugins
from guardlint.subsume import guards as proof
from guardlint.subsume import queries
from guardlint.subsume.queries import never_matches
from guardlint.subsume.scopes import covered
from guardlint.syntax.source import Source
from harness import lesson

covers = partial(proof.covers, languages=load_plugins().languages)

SEEDS = range(1500)
LANGUAGES = load_plugins().languages
ATOMS = ["a", "b", "1", "7", '"s"', "$A", "$A", "$B", "$_"]
SHARED = ["f({})", "g({})", "f({}, {})", "f({}, ...)", "f(..., {})", "f({}, $...R)", "{}.p", "{}.q"]
SHARED += ["{}.p({})", "({} > {})", "({} + {})", "[{}, {}]", "f(<... {} ...>)", "{}[{}]"]
FORMS = {
    "typescript": [
        *SHARED,
        *("f({{k: {}}})", "f({{k: {}, j: {}}})", "(await {})", "(!{})", "new C({})", "require({})"),
        *("f(() => {{ {} }})", "f(() => {{ ...; {}; ... }})", "f(() => {{ $...S; {} }})"),
    ],
    "python": [
        *SHARED,
        *("f({}, k={})", "f(k={}, j={})", "f(..., k={})", "(not {})", "(lambda: {})"),
        '"s".format({})',
    ],
}
TESTS = [{"regex": "^a"}, {"not-regex": "^a"}, {"one-of": ["a", "b"]}, {"one-of": "a"}]
TESTS += [{"above": 1}, {"at-least": 1}, {"not-below": 7}, {"constant": True}, {"constant": False}]
TESTS += [{"verbatim": "^a"}, {"not-verbatim": "^s"}, {"regex": "^s"}, {"verbatim": "^s"}]
PATHS = ["a/x", "a/b/x", "b/a/x", "tests/x", "x"]
GLOBS = ["a", "a/", "/a", "a/**", "a/*", "b/**", "**/b/**", "*.ts", "a/*.ts", "**/x.*", "?/x.ts"]
GLOBS += ["*", "*/", "**/", "a/**/*.ts", "./a/b", "!a/b", "!*.ts", "[ab]/**", "*/*/*", "a/**/"]


class Facts:
    def is_test(self, path):
        return path.startswith("tests/")


def tree(random, language, depth):
    """A pattern as a form and its parts, so that parts can be swapped."""
    if depth == 0:
        return random.choice(ATOMS), ()
    form = random.choice(FORMS[language])
    return form, tuple(tree(random, language, random.randrange(depth)) for _ in slots(form))


def slots(form):
    return re.findall(r"\{\}", form.replace("{{", ""))


def spelt(node):
    form, parts = node
    return form.format(*map(spelt, parts)).replace("1.", "(1).").replace("7.", "(7).")


def mutated(random, language, node):
    """Return a pattern that is often wider, and often only looks it."""
    form, parts = node
    roll = random.random()
    if parts and roll < 0.2:
        return random.choice(parts)
    if parts and roll < 0.35:
        other = random.choice([each for each in FORMS[language] if each[0] == form[0]])
        return other, tuple(parts[index % len(parts)] for index, _ in enumerate(slots(other)))
    if not parts:
        return random.choice(["$A", "$B", "$_", "$C", '"..."', form]), ()
    at = random.randrange(len(parts))
    part = mutated(random, language, parts[at]) if roll < 0.8 else (random.choice(ATOMS[5:]), ())
    return form, (*parts[:at], part, *parts[at + 1 :])


def condition(random, language, pattern):
    key = random.choice(
        ["where", "where", "focus", "not", "inside", "not-inside", "has", "not-has"]
    )
    capture = random.choice(re.findall(r"\$[A-C]", spelt(pattern)) or ["$A"])
    if key in ("where", "focus"):
        return {key: capture if key == "focus" else {capture: random.choice(TESTS)}}
    near = mutated(random, language, pattern) if key == "not" else tree(random, language, 1)
    return {key: spelt(near)}


def pair(random, language):
    narrow = tree(random, language, random.randint(1, 3))
    wide = mutated(random, language, narrow) if random.random() < 0.7 else narrow
    rules = [{"match": spelt(wide)}, {"match": spelt(narrow)}]
    for _ in range(random.randrange(3)):
        added = condition(random, language, narrow)
        for rule in random.choice([rules, rules, rules[:1], rules[1:]]):
            rule |= added
    if random.random() < 0.3:
        rules[0] |= condition(random, language, wide)
    if random.random() < 0.15:
        for rule in rules:
            rule["focus"] = random.choice(re.findall(r"\$[A-C]", rule["match"]) or ["$A"])
    if random.random() < 0.2:
        for rule in rules:
            rule |= random.choice([{"paths": [random.choice(GLOBS)]}, {"files": "tests"}, {}])
    return rules, narrow


def program(random, language, pattern):
    """Return code that the pattern matches, spelt in ways that matching sees through."""
    script = language == "typescript"
    lines = []
    values = ["a", "b", "1", "7", '"s"', "g(a)", "a.p", "f(1)"]
    held = {name: random.choice(values) for name in ("$A", "$B")}

    def code(node, top=False):
        form, parts = node
        form = re.sub(r"<\.\.\. \{\} \.\.\.>", lambda _: random.choice(["{}", "g({})"]), form)
        form = form.replace("...; {};", random.choice(["{};", "g(1); if (a) {{ {} }};"]))
        form = re.sub(r"\$\.\.\.\w|\.\.\.", lambda _: random.choice(["a", "1", "b, g(7)"]), form)
        form = random.choice([form, form.replace(".p", '["p"]')]) if script else form
        inner = [code(part) for part in parts]
        text = held.get(form) or form.replace("$_", random.choice(values)).format(*inner)
        text = re.sub(r"\b([17])\.", r"(\1).", text)
        name, roll = f"v{len(lines)}", random.random()
        if script and form == "{}.p" and roll < 0.3:
            lines.append(f"const {{ p: {name} }} = {inner[0]};")
        elif roll < 0.35 and not top:
            lines.append(f"const {name} = {text};" if script else f"{name} = {text}")
        else:
            return text if roll < 0.9 else f"({text})"
        return name

    for _ in range(6):
        around = random.choice(["{}", "{}", "g({})", "f({}, a)", "({}).p()", "[{}, 1]"])
        line = around.format(code(pattern, top=True))
        lines.append(f"{line};" if script else line)
    return "\n".join(lines) + "\n"


def guard(rule, language, severity):
    text = lesson({"languages": [language], **rule}, front=f"severity: {severity}")
    return next(read_lesson(text, "rule.md", LANGUAGES, ()).guards())


@cache
def case(seed):
    random = Random(seed)
    language = random.choice(sorted(FORMS))
    rules, pattern = pair(random, language)
    try:
        wide, narrow = (guard(r, language, random.choice(["error"] * 9 + ["note"])) for r in rules)
    except GuardlintError:
        return None
    language = LANGUAGES.named(language)
    path = random.choice(PATHS) + language.suffixes[0]
    return wide, narrow, (path, program(random, language.name, pattern).encode(), language)


def found(guard, file):
    checker = Checker([guard], LANGUAGES, {})
    outcome = checker.check(Source(*file), checker.applicable(file[0], file[2], Facts()))
    assert not outcome.problems
    return outcome.findings


def trials(prove, seeds=SEEDS):
    """Yield, for each proved claim with a finding to test it on, its seed and whether it held."""
    for seed in seeds:
        if case(seed) and prove([case(seed)[0]], case(seed)[1]):
            wide, narrow, file = case(seed)
            if narrower := found(narrow, file):
                rank = SEVERITIES.index(narrow.severity)
                wider = [f for f in found(wide, file) if SEVERITIES.index(f.severity) <= rank]
                code = file[1].decode().splitlines()
                yield seed, all(any(flags(each, one, code) for each in wider) for one in narrower)


def flags(wider, narrower, code):
    """A member that is an operand through a name is flagged where that name is bound."""
    bound = re.match(
        r"(?:const )?(?:\{ p: )?(v\d+)(?: \} = | = .*(?:\.[pq]|\]);?$)", code[wider.line - 1]
    )
    operand = bound and re.search(rf"\b{bound[1]}\b(?!\)*\()", code[narrower.line - 1])
    return overlap(narrower, wider) or bool(operand)


def test_no_proved_claim_is_false():
    results = dict(trials(covers))
    assert [seed for seed, held in results.items() if not held] == []
    assert len(results) > 200


# For the languages that the generator does not write: patterns, and code in several spellings.
SAMPLES = {
    "bash": (
        "git push|git push ...|git push -f|git push ... --force|git push $X|git push $X $X|git ..."
        "|git $S ...|$C push ...|git push -o $X|sudo git push|git push --$F|git push a a",
        "git push\ngit -C r push -uf\nsudo -u ci git push\ngit push -o --force a\ngit push a a\n"
        "x=--force\ngit push $x\ngit push -- --force\nbash -c 'git push a'\n",
    ),
    "sql": (
        "SELECT * FROM $T|SELECT ... FROM $T|SELECT $X FROM t|SELECT * FROM $T WHERE $C|WHERE $C"
        "|DROP TABLE $T|DROP TABLE ...|DROP $K $T|DROP TABLE $T CASCADE|$A = $A|$A = $B|a = 1",
        "select * from t u where (a = 1); select a as b from t where a = a;\n"
        "drop table if exists s.t cascade; drop table a, b;\n",
    ),
    "yaml": (
        'a: $X|a: x|a: "..."|$K: x|$K: $K|{a: x}|{}|{a: $X, b: $X}|{a: x, b: $Y}|a: {}|a: {b: y}'
        "|a: [...]|a: [$X]|a: [..., x, ...]|a: [x]",
        "- &v x\n- &m {b: y}\n- {a: *v, b: x}\n- {a: {<<: *m}}\n- a: a\n- a: {}\n- a: [*v]\n"
        "- a: ${X}\n",
    ),
    "json": (
        '"a": $X|"a": "x"|"a": "..."|"a": 1|"$K": $V|{"a": $X}|{}|{"a": $X, "b": $X}|"a": [...]'
        '|"a": [1]|"a": {}',
        '[{"a": "x", "b": "x"}, {"a": 1e0}, {"a": "1"}, {"a": [1]}, {"a": {}}]',
    ),
    "java": (
        "$F(...)|$T.sleep(...)|Thread.sleep(1)|@Disabled(...)|System.out|System.out.println(...)"
        "|new $T(...)|new E(1)|throw new E(...);|throw $E;|$O.println($X)",
        "import static java.lang.Thread.sleep;\nimport static java.lang.System.out;\n"
        'class A { @Disabled("x") void a() { sleep(1); out.println(1); throw new E(1); } }\n',
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_no_proved_claim_is_false_in_the_other_languages(name):
    (patterns, code), language = SAMPLES[name], LANGUAGES.named(name)
    file = f"a{language.suffixes[0]}", code.encode(), language
    guards = [guard({"match": pattern}, name, "error") for pattern in patterns.split("|")]
    pairs = permutations([(each, found(each, file)) for each in guards], 2)
    held = {
        (wide.rule.yaml, narrow.rule.yaml): all(any(overlap(x, y) for y in wider) for x in narrower)
        for (wide, wider), (narrow, narrower) in pairs
        if narrower and covers([wide], narrow)
    }
    assert len(held) > 3
    assert [pair for pair in held if not held[pair]] == []


LOOKUPS = ["g($A)", "g($B)", "g($_)", "f($A, $B)", {"match": "g($A)", "paths": ["other.py"]}]
LOOKUPS += [["g($A)", "h($A)"], {"match": "g($A)", "where": {"$A": {"type": "int"}}}]
FURTHER_KEYS = [
    *({key: lookup} for key in ("elsewhere", "not-elsewhere") for lookup in LOOKUPS),
    *({key: text} for key in ("commented", "not-commented") for text in ("x", ["x", "y"])),
    *(
        {"where": {"$A": {key: names}}}
        for key in ("type", "not-type")
        for names in ("int", ["int", "str"])
    ),
    {"focus": "$B"},
]
# Each pair's first finds all that its second does.
FINDERS = [
    {"match": ("f($A, $B)", "f($A, $B)")},
    {"match": ("f($B, $A)", "f($A, $B)")},
    {"match": ("f($A, $B)", "k(f($A, $B))")},
    {"match": ("f($A, ...)", "f($A, $B)")},
    {"comment": ("x", "x y")},
    {"comment": (r"(?P<A>\d) (?P<B>\w)",) * 2},
]
CHANGES = [["added"], ["edited"], ["added", "edited"], ["edited", "deleted"]]
EXCUSES = [["m/"], ["m/*.py"], ["m/", "other.py"]]


def further_rules(random):
    """Return two rules with the keys on comments, other files, types and changes."""
    if random.random() < 0.25:
        wide, narrow = random.choice(CHANGES), random.choice(CHANGES)
        return [
            {"change": each, "unless-changed": random.choice(EXCUSES)}
            for each in (random.choice([wide, narrow]), narrow)
        ]
    [(key, texts)] = random.choice(FINDERS).items()
    rules = [{key: text} for text in texts]
    for _ in range(random.randint(1, 2)):
        added = random.choice(FURTHER_KEYS)
        alike = [each for each in FURTHER_KEYS if each.keys() == added.keys()]
        rules[1] |= added
        rules[0] |= random.choice([added, added, random.choice(alike), {}])
    return rules


def further_example(random):
    def code(forms):
        values = ["1", "2", '"s"', "a"]
        lines = (random.choice(forms).format(*random.choices(values, k=2)) for _ in range(6))
        return "\n".join(
            line + random.choice(["", "", " # x", " # y", " # x y 1 a"]) for line in lines
        )

    own = code(["f({}, {})", "k(f({}, {}))", "k( # x\n\nf({},\n\n{}))", "g({})"])
    others = (
        OtherFile(path, code(["g({})", "h({})", "z()", "z()"]), change=random.choice(["", "added"]))
        for path in ("other.py", "m/a.py", "m/b.txt")
    )
    change = random.choice(["added", "edited", "deleted"])
    return Example("bad", own, path="a.py", change=change, others=tuple(others))


@cache
def further_case(seed):
    random = Random(seed)
    texts = [lesson({"languages": ["python"], **rule}) for rule in further_rules(random)]
    try:
        lessons = [read_lesson(text, "rule.md", LANGUAGES, {}) for text in texts]
    except GuardlintError:
        return None
    return lessons, further_example(random)


def further_trials():
    """Yield each proved pair of rules that has a finding to test it on, and whether it held."""
    for lessons, example in filter(None, map(further_case, range(500))):
        wide, narrow = (next(each.guards()) for each in lessons)
        if covers([wide], narrow):
            runner = ExampleRunner(LANGUAGES, {})
            wider, narrower = (runner.run(each, example).findings for each in lessons)
            held = all(any(x == y or overlap(x, y) for y in wider) for x in narrower)
            yield from [(wide.rule.yaml, narrow.rule.yaml, held)] if narrower else ()


def test_no_proved_claim_is_false_with_comments_other_files_types_and_changes():
    proved = list(further_trials())
    assert [each for each in proved if not each[2]] == []
    for key in ('"elsewhere', "not-elsewhere", '"comment"', "commented", "type", "unless-changed"):
        assert sum(key in wide and wide != narrow for wide, narrow, _ in proved) > 1, key


@pytest.mark.parametrize("forgotten", ["_shares_alike", "_holds_of_part", "are_within"])
def test_the_search_catches_a_prover_that_is_careless_with_those_keys(monkeypatch, forgotten):
    monkeypatch.setattr(queries, forgotten, lambda *_: True)
    assert not all(held for *_, held in further_trials())


def test_a_rule_that_is_proved_dead_finds_nothing():
    dead = [
        (narrow, file)
        for _, narrow, file in filter(None, map(case, SEEDS))
        if all(never_matches(q) for queries in narrow.rule.queries.values() for q in queries)
    ]
    assert len(dead) > 10
    assert [narrow.rule.yaml for narrow, file in dead if found(narrow, file)] == []


def without(**fields):
    def prove(wide, narrow):
        rule = wide[0].rule
        queries = {k: tuple(q._replace(**fields) for q in each) for k, each in rule.queries.items()}
        return covers([wide[0]._replace(rule=rule._replace(queries=queries))], narrow)

    return prove


UNSOUND = {
    "conditions": without(conditions=()),
    "focus": without(focus=""),
    "severity": lambda wide, narrow: covers(wide, narrow._replace(severity="note")),
    "scope": lambda wide, narrow: covers(
        [wide[0]._replace(rule=wide[0].rule._replace(scope=Scope()))], narrow
    ),
}


@pytest.mark.parametrize("ignored", UNSOUND)
def test_the_search_catches_a_prover_that_ignores_a_part_of_the_rule(ignored):
    assert not all(held for _, held in trials(UNSOUND[ignored]))


def test_the_search_catches_a_prover_that_forgets_repeated_holes(monkeypatch):
    link = compare._Comparison.link
    monkeypatch.setattr(
        compare._Comparison, "link", lambda s, hole, part, _: link(s, hole, part, {})
    )
    assert not all(held for _, held in trials(covers))


def test_the_search_catches_a_prover_that_forgets_that_names_hold_values(monkeypatch):
    monkeypatch.setattr(compare, "_may_be_held", lambda pattern: False)
    assert not all(held for _, held in trials(covers))


def test_a_scope_that_is_proved_covered_has_no_file_outside():
    random = Random(0)
    names = ["a", "b", "x.ts", "y.py"]
    paths = ["/".join(parts) for depth in (1, 2, 3) for parts in product(names, repeat=depth)]

    def scope():
        lists = (tuple(random.sample(GLOBS, random.choice([0, 1, 1, 2]))) for _ in range(2))
        return Scope(*lists)

    def files(scope):
        scoped = Guard("", "", "", "error", case(0)[0].rule._replace(scope=scope))
        return {path for path in paths if applies(scoped, path, Facts())}

    cases = ((scope(), scope(), scope()) for _ in range(3000))
    proved = [each for each in cases if covered([each[:1], each[1:2]], each[2:])]
    assert len(proved) > 500
    assert [(a, b, n) for a, b, n in proved if not files(n) <= files(a) | files(b)] == []


def test_no_proved_claim_about_nodes_or_verbatim_text_is_false():
    call = {"code": "f($A)"}
    rules = [{key: text} for key in ("text", "verbatim") for text in ("f", r"f\(a")]
    rules += [{"node": each} for each in (call, {"kind": "call"}, {**call, "regex": "a"})]
    rules += [{"node": call, "where": {"$A": test}} for test in ("a", {"not-verbatim": "a"})]
    rules += [{"match": "f($A)", key: {"node": call}} for key in ("not", "has", "inside")]
    file = ("a.py", b"f(a)\nf(b)\nf(f(a))\ng(a)\n# f(a)\n", LANGUAGES.named("python"))
    guards = [guard(rule, "python", "error") for rule in rules]
    proved = [(wide, narrow) for wide, narrow in permutations(guards, 2) if covers([wide], narrow)]
    assert len(proved) >= 4
    for wide, narrow in proved:
        wider = found(wide, file)
        assert all(any(overlap(one, each) for each in wider) for one in found(narrow, file))
