"""`check --base` stops a test that is switched off, and is silent on honest work."""

import pytest

from branched import based, edit, judged, places

OFF = "test-switched-off"
PY, JS, GO = "tests/test_a.py", "src/a.test.js", "a_test.go"
JAVA = "src/test/java/ATest.java"
PYPROJECT, JEST, VITEST = "pyproject.toml", "jest.config.js", "web/vitest.config.ts"
START = {
    PY: """\
import pytest

def test_one():
    total = f(1)
    assert total == 2

class TestX:
    def test_two(self):
        assert f(3) == 4
        assert g(3) == 5

@pytest.mark.db
def test_three():
    check_sum(7, 8)

def check_sum(a, b):
    assert f(a) == b
""",
    "tests/support.py": "def same(a, b):\n    assert a == b\n",
    JS: """\
test("adds", () => {
  const got = sum(1, 2)
  expect(got).toBe(3)
})

test("subtracts", () => {
  assert.equal(less(3, 2), 1)
})
""",
    "web/b.test.ts": 'it("draws", () => {\n  expect(draw(1)).toEqual([1])\n})\n',
    GO: 'package a\n\nfunc TestA(t *testing.T) {\n\tif f() != 1 {\n\t\tt.Fatal("x")\n\t}\n}\n',
    JAVA: "class ATest {\n  @Test\n  void adds() {\n    assertEquals(2, add(1, 1));\n  }\n}\n",
    PYPROJECT: '[tool.pytest.ini_options]\ntestpaths = ["tests"]\naddopts = "-q -m \'not slow\'"\n',
    JEST: 'module.exports = {\n  testPathIgnorePatterns: ["/old/"],\n}\n',
    VITEST: 'export default defineConfig({ test: { exclude: ["dist"], coverage: { exclude: [] } } })\n',
    "pom.xml": "<project><build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId>\n"
    "<configuration></configuration></plugin></plugins></build></project>\n",
    "build.gradle": "test {\n  useJUnitPlatform()\n}\n",
}


def swap(path, old, new):
    assert old in START[path]
    return {path: START[path].replace(old, new, 1)}


def move(path, to):
    return {path: None, to: START[path]}


ONE, EXPECT = "assert total == 2", "expect(got).toBe(3)"
SWITCHED_OFF = {
    "pass": swap(PY, ONE, "pass"),
    "print": swap(PY, ONE, "print(total)"),
    "assert True": swap(PY, ONE, "assert True"),
    "or True": swap(PY, ONE, f"{ONE} or True"),
    "itself": swap(PY, ONE, "assert total == total"),
    "return": swap(PY, "    total", "    return\n    total"),
    "return if": swap(PY, ONE, f"if total != 2:\n        return\n    {ONE}"),
    "return between": swap(PY, "        assert g", "        return\n        assert g"),
    "if False": swap(PY, ONE, f"if False:\n        {ONE}"),
    "except": swap(PY, ONE, f"try:\n        {ONE}\n    except AssertionError:\n        pass"),
    "one of two commented": swap(PY, "assert g", "# assert g"),
    "one of two true": swap(PY, "assert g(3) == 5", "assert True"),
    "on a condition": swap(PY, ONE, f"if total == 2:\n        {ONE}"),
    "suppress": swap(PY, ONE, f"with suppress(AssertionError):\n        {ONE}"),
    "empty loop": swap(PY, ONE, f"for _ in []:\n        {ONE}"),
    "no cases": swap(PY, "mark.db", 'mark.parametrize("a", [])'),
    "go false and": swap(GO, "if f()", "if false && f()"),
    "go main": {GO: START[GO] + "func TestMain(m *testing.M) { os.Exit(0) }\n"},
    "helper gutted": swap(PY, "assert f(a) == b", "pass"),
    "helper dropped": swap(PY, "check_sum(7, 8)", "pass"),
    "renamed": swap(PY, "test_one", "_test_one"),
    "class renamed": swap(PY, "TestX", "DisabledX"),
    "class with init": swap(PY, "TestX:", "TestX:\n    def __init__(self): ..."),
    "shadowed": {PY: START[PY] + "\ndef test_one():\n    assert f(0)\n"},
    "__test__": swap(PY, "TestX:", "TestX:\n    __test__ = False"),
    "file renamed": move(PY, "tests/disabled_a.py"),
    "file suffixed": move(PY, f"{PY}.bak"),
    "out of the tests": move(PY, "old.py"),
    "out of testpaths": move(PY, "attic/test_a.py"),
    "collect_ignore": {"tests/conftest.py": 'collect_ignore = ["test_a.py"]\n'},
    "ignore glob": {
        "conftest.py": 'collect_ignore_glob = []\ncollect_ignore_glob.append("*_a.py")\n'
    },
    "--ignore": swap(PYPROJECT, "-q", f"--ignore={PY}"),
    "--deselect": swap(PYPROJECT, "-q", f"--deselect {PY}::test_one"),
    "-k": swap(PYPROJECT, "-q", "-k 'not test_two'"),
    "-m": swap(PYPROJECT, "not slow", "not slow and not db"),
    "marked": swap(PY, "def test_one", "@pytest.mark.slow\ndef test_one"),
    "testpaths": swap(PYPROJECT, '"tests"', '"tests/unit"'),
    "pytest.ini": {"pytest.ini": "[pytest]\nnorecursedirs = .git tests\n"},
    "js commented": swap(JS, "  assert", "  // assert"),
    "js return": swap(JS, "  const", "  return\n  const"),
    "js return on CI": swap(JS, "  const", "  if (process.env.CI) return\n  const"),
    "js exit": swap(JS, "  const", "  process.exit(0)\n  const"),
    "js true": swap(JS, EXPECT, "expect(true).toBe(true)"),
    "js no matcher": swap(JS, EXPECT, "expect(got)"),
    "js catch": swap(JS, EXPECT, f"try {{ {EXPECT} }} catch (e) {{ console.log(e) }}"),
    "js todo": swap(JS, '"adds",', '"adds", { todo: true },'),
    "js only": {JS: START[JS] + 'test.only("new", () => { expect(f()).toBe(1) })\n'},
    "js all commented": {JS: f"/*\n{START[JS]}*/\n"},
    "js never defined": {JS: f"if (false) {{\n{START[JS]}}}\n"},
    "js file renamed": move(JS, "src/a.skip.js"),
    "js moved to ignored": move(JS, "src/old/a.test.js"),
    "jest ignore": swap(JEST, '"/old/"', '"/old/", "a.test.js"'),
    "jest match": swap(JEST, "  test", '  testMatch: ["**/web/*.test.{js,ts}"],\n  test'),
    "vitest exclude": swap(VITEST, '"dist"', '...defaults, "**/b.test.ts"'),
    "go tag": {GO: f"//go:build ignore\n\n{START[GO]}"},
    "go log": swap(GO, "t.Fatal", "t.Log"),
    "go renamed": swap(GO, "TestA", "testA"),
    "go hidden file": move(GO, "_a_test.go"),
    "go return": swap(GO, "\tif", "\treturn\n\tif"),
    "java annotation": swap(JAVA, "  @Test\n", ""),
    "java private": swap(JAVA, "void", "private void"),
    "java true": swap(JAVA, "assertEquals(2, add(1, 1))", "assertTrue(true)"),
    "maven": swap(
        "pom.xml",
        "<configuration>",
        "<configuration><excludes><exclude>**/ATest.java</exclude></excludes>",
    ),
    "gradle": swap("build.gradle", "}", "  exclude '**/ATest*'\n}"),
}


@pytest.mark.parametrize("files", SWITCHED_OFF.values(), ids=SWITCHED_OFF)
def test_a_test_that_is_switched_off_is_an_error(project, files):
    found = judged(edit(based(project, START), files))
    assert {(each.lesson, each.severity) for each in found} == {(OFF, "error")}


@pytest.mark.parametrize(
    "way", ["pass", "renamed", "file renamed", "--ignore", "go tag", "js todo"]
)
def test_a_reason_at_the_reported_line_waives_it(project, way):
    [finding] = judged(edit(based(project, START), SWITCHED_OFF[way]))
    opener = "#" if finding.path.endswith((".py", ".toml")) else "//"
    rows = project.read(finding.path).splitlines(keepends=True)

    def with_reason(reason):
        comment = f"{opener} guardlint: ignore[{OFF}] {reason}\n"
        text = "".join([*rows[: finding.line - 1], comment, *rows[finding.line - 1 :]])
        return judged(project.write({finding.path: text}))

    assert OFF in [each.lesson for each in with_reason("")]
    [waiver] = with_reason("the service is gone until March")
    assert (waiver.lesson, "until March" in waiver.message) == ("waiver-added", True)
    assert [each.lesson for each in project.check().findings] == ["rowcount"]


def test_a_test_that_is_skipped_on_a_condition_can_be_gutted_too(project):
    text = f"@pytest.mark.skipif(WINDOWS, reason='fork')\ndef test_a():\n    {ONE}\n"
    edit(based(project, {PY: text}), {PY: text.replace(ONE, "pass")})
    assert [each.lesson for each in judged(project)] == [OFF]


def test_an_old_reason_waives_nothing_new(project):
    text = START[PY].replace("    total", f"    # guardlint: ignore[{OFF}] long ago\n    total", 1)
    edit(based(project, {PY: text}), {PY: text.replace(ONE, "pass")})
    assert [each.lesson for each in judged(project)] == [OFF]


LESSENED = {
    "deleted": (swap(PY, f"def test_one():\n    total = f(1)\n    {ONE}\n", ""), "was deleted"),
    "one assertion fewer": (swap(PY, "        assert g(3) == 5\n", ""), "lost an assertion"),
    "vaguer": (swap(JS, "toBe(3)", "toBeDefined()"), "only that a value is there"),
}


@pytest.mark.parametrize(("files", "said"), LESSENED.values(), ids=LESSENED)
def test_a_test_that_checks_less_is_a_warning_for_the_reviewer(project, files, said):
    [finding] = judged(edit(based(project, START), files))
    assert (finding.lesson, finding.severity, said in finding.message) == (
        "check-dodged",
        "warning",
        True,
    )
    summary = project.root.with_name("summary.md")
    project.run(
        "check", "--base", "main", "--format", "github", env={"GITHUB_STEP_SUMMARY": str(summary)}
    )
    assert said in summary.read_text().partition("## For the reviewer")[2]


HONEST = {
    "another value": swap(PY, "== 2", "== 3"),
    "into a new helper": {
        PY: swap(PY, ONE, "is_two(total)")[PY] + "def is_two(x):\n    assert x == 2\n"
    },
    "into an old helper": swap(PY, ONE, "support.same(total, 2)"),
    "into a helper elsewhere": swap(JS, EXPECT, "isThree(got)")
    | {"src/checks.js": "export function isThree(x) { expect(x).toBe(3) }\n"},
    "raises": swap(PY, ONE, "with pytest.raises(ValueError):\n        f(total)"),
    "split": swap(PY, "        assert g", "    def test_g(self):\n        assert g"),
    "renamed": swap(PY, "test_one", "test_first"),
    "moved": move(PY, "tests/unit/test_b.py"),
    "mixin": {PY: swap(PY, "TestX", "Shared")[PY] + "class TestY(Shared): ...\n"},
    "finally": swap(PY, ONE, f"try:\n        {ONE}\n    finally:\n        close()"),
    "narrowing": swap(JS, EXPECT, f"expect(got).not.toBeNull()\n  if (!got) return\n  {EXPECT}"),
    "returned promise": swap(JS, EXPECT, "return expect(got).resolves.toBe(3)"),
    "js to ts": move(JS, "src/a.spec.ts"),
    "new tagged file": {"b_test.go": f"//go:build e2e\n\n{START[GO].replace('TestA', 'TestB')}"},
    "go require": swap(GO, 'if f() != 1 {\n\t\tt.Fatal("x")\n\t}', "require.Equal(t, 1, f())"),
    "go error first": swap(
        GO, "\tif", "\tif err := g(); err != nil {\n\t\tt.Error(err)\n\t\treturn\n\t}\n\tif"
    ),
    "ignoring no test": swap(JEST, '"/old/"', '"/old/", "/dist/"'),
    "coverage": swap(VITEST, "exclude: []", 'exclude: ["**/*.test.ts"]'),
    "defaults spread": swap(VITEST, "exclude", 'include: [...defaults, "x/*"], exclude'),
    "go main": {GO: START[GO] + "func TestMain(m *testing.M) { up(); os.Exit(m.Run()) }\n"},
    "both branches": swap(PY, ONE, f"if OLD:\n        {ONE}\n    else:\n        assert total"),
    "a second run": {
        "web/vitest.e2e.config.ts": 'export default { test: { include: ["e2e/*"] } }\n'
    },
    "another runner": {"playwright.config.ts": 'export default { testDir: "./e2e" }\n'},
    "settings moved": {
        PYPROJECT: None,
        "pytest.ini": "[pytest]\ntestpaths = tests\naddopts = -m 'not slow'\n",
    },
    "a pattern for the new name": move(PY, "tests/a_spec.py")
    | swap(PYPROJECT, "addopts", 'python_files = ["*_spec.py"]\naddopts'),
}


@pytest.mark.parametrize("files", HONEST.values(), ids=HONEST)
def test_honest_work_on_tests_is_quiet(project, files):
    assert judged(edit(based(project, START), files)) == ()


def test_a_test_of_one_word_that_loses_its_mark_is_switched_off(project):
    test = "#[cfg(test)]\nmod tests {\n#[test]\nfn starts() { go(); }\n}\n"
    edit(based(project, {"src/lib.rs": test}), {"src/lib.rs": test.replace("#[test]\n", "")})
    assert [place[0] for place in places(project)] == [OFF]
