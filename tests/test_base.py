"""`check --base` reports what a change brought in, and what it loosened."""

import json
import shlex
import subprocess

import pytest

from guardlint import GuardlintError
from guardlint.project.project import open_project
from guardlint.ratchet.update import accept, update
from guardlint.ratchet.verdict import judge
from harness import Folder, lesson

WEAKENED = "guardrail-weakened"
RULE = {"languages": ["typescript"], "match": "$R.rowCount"}
LESSON = "playbook/rowcount.md"
SETTINGS = "guardlint.toml"
BARE = "builtin = false\n"
OLD = "export function old(r) {\n  return r.rowCount\n}\n"
NEW = "export function added(q) {\n  return use(q.rowCount)\n}\n"
IGNORE = "// guardlint: ignore[rowcount] the pg driver"
VERIFIER = BARE + '[[gate.verify]]\nname = "tests"\ncommand = "npm test"\n'
WORKFLOW = """\
on: [push, pull_request]
jobs:
  lint:
    steps:
      - run: pip install guardlint
      - run: guardlint check --base origin/main
"""
HOOK = {"hooks": [{"type": "command", "command": "guardlint hook claude"}]}
HOOKS = {"PostToolUse": [{"matcher": "Edit|Write", **HOOK}], "Stop": [HOOK]}
CI, CLAUDE = ".github/workflows/ci.yml", ".claude/settings.json"
OWN_CI = ".github/workflows/guardlint.yml"
ON_MAIN = WORKFLOW.replace("[push, pull_request]", "{push: {branches: [main]}, pull_request: }")
ACTION = ".github/actions/guardlint/check.sh"
PRE_COMMIT = "repos:\n- repo: ../guardlint\n  hooks:\n  - id: check\n"
PLUGIN = "import guardlint\n\n@guardlint.hookimpl\ndef guardlint_coded_rules():\n    return []\n"


def based(project, files=()):
    start = {SETTINGS: BARE, LESSON: lesson(RULE), "src/a.ts": OLD, "src/z.ts": "z()\n"}
    edit(project, {**start, **dict(files)}).commit()
    project.git("checkout", "-q", "-b", "change")
    return project


def edit(project, files):
    """Write files; None deletes one."""
    for name in (name for name, text in files.items() if text is None):
        (project.root / name).unlink(missing_ok=True)
    return project.write({name: text for name, text in files.items() if text is not None})


def judged(project, *paths, base="main", **keywords):
    report = judge(open_project(project.root), paths, base=base, **keywords)
    assert report.problems == ()
    assert len({finding.fingerprint for finding in report.findings}) == len(report.findings)
    return report.findings


def places(project, *paths, **keywords):
    return [(f.lesson, f.path, f.line) for f in judged(project, *paths, **keywords)]


def test_only_what_the_change_brought_in_is_reported_committed_or_not(project):
    based(project).write({"src/b.ts": NEW}).commit()
    project.write({"src/a.ts": NEW + OLD, "src/untracked.ts": NEW})
    new = [("rowcount", f"src/{name}.ts", 2) for name in ("a", "b", "untracked")]
    assert places(project) == new
    assert places(project, "src/b.ts") == [new[1]]


def test_the_base_is_where_the_branches_parted(project):
    based(project).git("checkout", "-q", "main")
    project.write({"src/a.ts": "", "playbook/more.md": lesson({**RULE, "match": "x()"})}).commit()
    project.git("checkout", "-q", "change")
    assert places(project.write({"src/b.ts": "b()\n"})) == []


def test_moved_and_reformatted_findings_are_not_new_but_a_copy_is(project):
    edit(based(project), {"src/a.ts": None, "lib/c.ts": OLD.replace("\n", "\r\n\r\n")})
    assert places(project) == []
    assert places(project.write({"src/a.ts": OLD})) == [("rowcount", "lib/c.ts", 3)]


def test_of_two_identical_findings_the_one_that_was_added_is_reported(project):
    based(project, {"src/a.ts": "first()\nuse(r.rowCount)\n"})
    project.write({"src/a.ts": "zero()\nuse(r.rowCount)\nfirst()\nuse(r.rowCount)\n"})
    assert places(project) == [("rowcount", "src/a.ts", 2)]


def test_a_file_renamed_out_of_an_excluded_folder_has_new_findings(project):
    based(project, {SETTINGS: BARE + 'exclude = ["vendor/"]', "vendor/v.ts": NEW})
    project.git("mv", "vendor/v.ts", "src/v.ts")
    assert places(project) == [("rowcount", "src/v.ts", 2)]


def rule(**keys):
    return {LESSON: lesson({**RULE, **keys})}


def settings(text):
    return {SETTINGS: BARE + text}


def hooks(**keys):
    return {CLAUDE: json.dumps({"hooks": HOOKS, **keys})}


SUPPRESSED = f"export function old(r) {{\n  {IGNORE}\n  return r.rowCount\n}}\n"
NEEDS_POSTGRES = {**rule(when={"dependency": "postgres"})}
POSTGRES = {"package.json": '{"dependencies": {"postgres": "3"}}'}
WEAKENINGS = {
    "suppression": ({}, {"src/a.ts": SUPPRESSED}, "a suppression of `rowcount` was added"),
    "suppression widened": (
        {"src/a.ts": SUPPRESSED},
        {"src/a.ts": SUPPRESSED.replace("r.rowCount", "r.rowCount + q.rowCount")},
        "now covers more",
    ),
    "suppression reused": (
        {"src/a.ts": SUPPRESSED},
        {"src/a.ts": NEW.replace("  return", f"  {IGNORE}\n  return")},
        "was added",
    ),
    "lesson removed": ({}, {LESSON: None}, "`rowcount` was removed"),
    "advice removed": (
        {"playbook/a.md": "# A\n\n## Fix\nDo.\n"},
        {"playbook/a.md": None},
        "removed",
    ),
    "rule removed": ({}, {LESSON: "# A\n\n## Fix\nDo.\n"}, "lost its rule"),
    "disabled": ({}, settings('disable = ["rowcount"]'), "was disabled"),
    "turned off": ({}, {LESSON: lesson(RULE, front="enabled: false")}, "was disabled"),
    "lowered": ({}, {LESSON: lesson(RULE, front="severity: note")}, "from error to note"),
    "lowered in settings": ({}, settings('[lessons.rowcount]\nseverity = "warning"'), "lowered"),
    "narrowed": ({}, rule(match="db.rowCount"), "was narrowed"),
    "exception": ({}, rule(**{"not": "pg.rowCount"}), "was narrowed"),
    "paths": ({}, settings('[lessons.rowcount]\npaths = ["lib/"]'), "was narrowed"),
    "playbook moved": ({"b/.gitkeep": ""}, settings('playbook = "b"'), "was removed"),
    "built-ins off": ({SETTINGS: ""}, settings(""), "built-in lessons were disabled"),
    "built-in replaced": (
        settings('enable = ["postgres-js-rowcount"]') | {LESSON: None},
        {"playbook/postgres-js-rowcount.md": lesson({**RULE, "match": "never()"})},
        "was narrowed",
    ),
    "core lesson": ({}, settings('disable = ["unparsed-code"]'), "was disabled"),
    "exclusion": ({}, settings('exclude = ["later/"]'), "`exclude` gained `later/`"),
    "exception to an exclusion": (
        settings('exclude = ["gen/*", "!gen/own.ts"]'),
        settings('exclude = ["!gen/own.ts", "gen/*"]'),
        "was reordered",
    ),
    "tests": (rule(files="source"), settings('tests = ["src/"]'), "`tests` gained `src/`"),
    "moved to excluded": (
        settings('exclude = ["vendor/"]'),
        {"src/a.ts": None, "vendor/a.ts": OLD},
        "moved to an excluded path",
    ),
    "moved out of scope": (rule(paths=["src/"]), {"src/a.ts": None, "b/a.ts": OLD}, "new path"),
    "dependency": (NEEDS_POSTGRES | POSTGRES, {"package.json": "{}"}, "changed dependency"),
    "nested settings": ({}, {"src/guardlint.toml": ""}, "has other rules"),
    "nested settings removed": (
        {"src/guardlint.toml": ""},
        {"src/guardlint.toml": None},
        "removed",
    ),
    "shebang": (
        rule(languages=["javascript"]) | {"run": "#!/usr/bin/env node\nuse(r.rowCount)\n"},
        {"run": "use(r.rowCount)\n"},
        "its new first line",
    ),
    "own base": ({CI: WORKFLOW}, {CI: WORKFLOW.replace("origin/main", "HEAD")}, "`--base HEAD`"),
    "some paths": ({CI: WORKFLOW}, {CI: WORKFLOW[:-1] + " docs"}, "gained `docs`"),
    "path filter": (
        {CI: WORKFLOW},
        {CI: WORKFLOW.replace("[push, pull_request]", "{push: , pull_request: {paths: [x]}}")},
        "gained `paths: x`",
    ),
    "action edited": ({ACTION: "guardlint check\n"}, {ACTION: "true\n"}, "action was changed"),
    "plugin removed": (
        settings('plugins = ["p.py"]') | {"p.py": PLUGIN},
        settings("") | {"p.py": "raise SystemExit"},
        "plugin `p.py` was removed",
    ),
    "plugin changed": (
        settings('plugins = ["p.py"]') | {"p.py": PLUGIN},
        {"p.py": PLUGIN + "x = 1\n"},
        "plugin was changed",
    ),
    "threshold": (
        settings("[metrics]\ncomplexity = 10"),
        settings("[metrics]\ncomplexity = 11"),
        "relaxed from 10 to 11",
    ),
    "metric removed": (settings("[metrics]\ncomplexity = 10"), settings(""), "was removed"),
    "metric disabled": (
        settings("[metrics]\ncomplexity = 10"),
        settings('disable = ["complexity"]\n[metrics]\ncomplexity = 10'),
        "was disabled",
    ),
    "verifier removed": ({SETTINGS: VERIFIER}, settings("[gate]\nverify = []"), "was removed"),
    "verifier changed": (
        {SETTINGS: VERIFIER},
        {SETTINGS: VERIFIER.replace("npm test", "true")},
        "`tests` was changed",
    ),
    "verifier narrowed": ({SETTINGS: VERIFIER}, {SETTINGS: VERIFIER + 'paths = ["x"]'}, "changed"),
    "workflow": ({CI: WORKFLOW}, {CI: None}, "workflow was removed"),
    "step": ({CI: WORKFLOW}, {CI: WORKFLOW.replace("- run: guardlint", "# guardlint")}, "removed"),
    "always green": ({CI: WORKFLOW}, {CI: WORKFLOW[:-1] + " || true"}, "gained `|| true`"),
    **{
        tail: ({CI: WORKFLOW}, {CI: WORKFLOW[:-1] + tail}, f"gained `{tail.strip()}`")
        for tail in ("; true", " | cat", " || /bin/true", " --select a")
    },
    "never run": ({CI: WORKFLOW}, {CI: WORKFLOW.replace(": guardl", ": true || guardl")}, "gained"),
    "branch filter": ({CI: WORKFLOW}, {CI: ON_MAIN}, "gained `push branches`"),
    "other branch": ({CI: ON_MAIN}, {CI: ON_MAIN.replace("[main]", "[x]")}, "branches: main`"),
    "through make": ({OWN_CI: "steps:\n- run: make lint"}, {OWN_CI: None}, "was removed"),
    "removed on adoption": (
        {CI: WORKFLOW, SETTINGS: None, LESSON: None},
        {CI: None, SETTINGS: BARE},
        "workflow was removed",
    ),
    "new file ignored": ({}, {"src/b.ts": NEW, ".gitignore": "b.ts\n"}, "hides src/b.ts"),
    "new folder ignored": ({}, {"new/b.ts": NEW, "new/.gitignore": "*\n"}, "hides new/b.ts"),
    "may fail": ({CI: WORKFLOW}, {CI: WORKFLOW + "        continue-on-error: true"}, "gained"),
    "self-approved": ({CI: WORKFLOW}, {CI: WORKFLOW[:-1] + " --allow-weakening"}, "gained"),
    "trigger": ({CI: WORKFLOW}, {CI: WORKFLOW.replace(", pull_request", "")}, "`pull_request`"),
    "action": ({CI: "steps:\n- uses: ./.github/actions/guardlint"}, {CI: "steps: []"}, "removed"),
    "stop hook": (hooks(), hooks(hooks={**HOOKS, "Stop": []}), "lost `Stop`"),
    "all hooks": (hooks(), hooks(disableAllHooks=True), "disableAllHooks"),
    "husky": (
        {".husky/pre-push": "guardlint hook pre-push\n"},
        {".husky/pre-push": "exit 0\nguardlint hook pre-push\n"},
        "git hook gained `exit 0`",
    ),
    "lefthook": (
        {".config/lefthook.toml": '[pre-push.commands.a]\nrun = "guardlint hook pre-push"\n'},
        {".config/lefthook.toml": ""},
        "git hook was removed",
    ),
    "pre-commit": (
        {".pre-commit-config.yaml": PRE_COMMIT},
        {".pre-commit-config.yaml": PRE_COMMIT + "    stages: [manual]"},
        "git hook gained `stages: manual`",
    ),
    "broken base": ({SETTINGS: "exclude = 3"}, settings(""), "does not load"),
}


@pytest.mark.parametrize(("before", "after", "said"), WEAKENINGS.values(), ids=WEAKENINGS)
def test_a_weakening_is_an_error_that_says_what_was_loosened(project, before, after, said):
    [finding] = judged(edit(based(project, before), after))
    assert (finding.lesson, finding.severity) == (WEAKENED, "error")
    assert said in finding.message


WIDE = lesson(RULE, front="aliases: [rowcount]")
HARMLESS = {
    "reworded": ({}, {LESSON: lesson(RULE, title="Other words", fix="Read `.count`.")}),
    "capture renamed": ({}, rule(match="$RESULT.rowCount")),
    "widened": (rule(match="db.rowCount", paths=["src/"]), rule()),
    "raised": ({LESSON: lesson(RULE, front="severity: note")}, rule()),
    "consolidated": (
        {"src/a.ts": SUPPRESSED},
        {LESSON: None, "playbook/w.md": WIDE, "src/a.ts": SUPPRESSED.replace("[rowcount", "[w")},
    ),
    "suppression moved": ({"src/a.ts": SUPPRESSED}, {"src/a.ts": "", "b.ts": "\n" + SUPPRESSED}),
    "reason reworded": ({"src/a.ts": SUPPRESSED}, {"src/a.ts": SUPPRESSED.replace("pg", "old")}),
    "suppressed line edited": (
        {"src/a.ts": SUPPRESSED},
        {"src/a.ts": SUPPRESSED.replace("return", "return 1 +")},
    ),
    "suppression in a string": ({}, {"src/z.ts": f'z("{IGNORE}")\n'}),
    "exclusion dropped": (settings('exclude = ["src/a.ts", "b"]'), settings('exclude = ["b"]')),
    "exclusion narrowed": (settings('exclude = ["gen/"]'), settings('exclude = ["gen/old/"]')),
    "products ignored": (
        {".gitignore": "local.ts\n"},
        {".gitignore": "# Ours\n\n*.ts\n", "local.ts": NEW, "dist/a.ts": NEW, "clean.ts": "a()"},
    ),
    "more branches": ({CI: ON_MAIN}, {CI: ON_MAIN.replace("[main]", "[main, next]")}),
    "all branches": ({CI: ON_MAIN}, {CI: WORKFLOW}),
    "status kept": ({CI: WORKFLOW}, {CI: WORKFLOW[:-1] + " || exit 1"}),
    "own workflow merged": ({OWN_CI: WORKFLOW}, {OWN_CI: None, CI: WORKFLOW}),
    "file deleted": ({}, {"src/a.ts": None}),
    "unused dependency": (NEEDS_POSTGRES | POSTGRES, {"package.json": "{}", "src/a.ts": ""}),
    "settings moved": ({}, {SETTINGS: None, "pyproject.toml": "[tool.guardlint]\n" + BARE}),
    "upgrade": (settings('required-version = "0.0.1"'), settings('required-version = ">0.0.1"')),
    "tightened": (settings("[metrics]\nfile-length = 9"), settings("[metrics]\nfile-length = 1")),
    "verifier repeated": ({SETTINGS: VERIFIER}, {SETTINGS: VERIFIER + "repeat = 3"}),
    "workflow renamed": (
        {CI: WORKFLOW},
        {CI: None, ".github/workflows/b.yaml": WORKFLOW.replace("check", "gate")},
    ),
    "other format": ({CI: WORKFLOW}, {CI: WORKFLOW[:-1] + " --format sarif . > out.sarif"}),
    "step to action": (
        {CI: WORKFLOW},
        {CI: WORKFLOW.replace("run: guardlint check --base origin/main", "uses: x/guardlint@v1")},
    ),
    "hooks reformatted": (hooks(), {CLAUDE: json.dumps({"a": 1, "hooks": HOOKS}, indent=2)}),
}


@pytest.mark.parametrize(("before", "after"), HARMLESS.values(), ids=HARMLESS)
def test_an_edit_that_is_as_strict_passes(project, before, after):
    assert judged(edit(based(project, before), after)) == ()


def test_a_file_that_is_newly_git_ignored_is_an_exclusion(project):
    based(project).write({".gitignore": "a.ts\n"}).git("rm", "-q", "--cached", "src/a.ts")
    assert places(project) == [(WEAKENED, "src/a.ts", 1)]


def test_the_baseline_may_freeze_old_debt_but_not_the_changes_own(project):
    based(project, {"src/b.ts": "old()\n"})
    project.write({"playbook/calls.md": lesson({**RULE, "match": "old()"})})
    assert update(open_project(project.root)).added == 2
    assert places(project) == []
    for added in (NEW, OLD):
        accept(open_project(project.write({"src/0.ts": added}).root), ["rowcount"])
        [finding] = judged(project)
        assert "the baseline grew by an entry for `rowcount` in src/0.ts" in finding.message


def test_an_entry_that_is_written_twice_by_hand_is_growth(project):
    update(open_project(based(project).root))
    base, text = project.commit(), project.read("guardlint-baseline.txt")
    project.write({"guardlint-baseline.txt": text + text.split("\n")[-2]})
    assert WEAKENED in [finding.lesson for finding in judged(project, base=base)]


def test_a_folder_of_a_project_cannot_adopt_guardlint_afresh(project):
    based(project).write({"src/guardlint.toml": BARE})
    assert places(Folder(project.root / "src")) == [(WEAKENED, SETTINGS, 1)]


def test_a_fix_must_lower_the_baseline_but_an_older_stale_entry_is_not_this_changes(project):
    based(project, {"src/b.ts": NEW})
    update(open_project(project.root))
    base = project.write({"src/b.ts": ""}).commit()
    assert places(project, base=base) == []
    project.write({"src/a.ts": ""})
    assert [f.lesson for f in judged(project, base=base)] == ["stale-baseline"]
    update(open_project(project.root))
    assert places(project, base=base) == []


@pytest.mark.parametrize(
    "text",
    [
        f'disable = ["{WEAKENED}"]',
        f'[lessons.{WEAKENED}]\nseverity = "note"',
        f'[lessons.{WEAKENED}]\nexclude = ["*"]',
    ],
)
def test_a_change_cannot_switch_the_lesson_off_but_the_base_can(project, text):
    based(project).write(settings(text) | {"src/a.ts": SUPPRESSED})
    assert [(f.lesson, f.severity) for f in judged(project)] == [(WEAKENED, "error")] * 2
    base = project.write({"src/a.ts": OLD}).commit()
    assert {f.severity for f in judged(project.write({"src/a.ts": SUPPRESSED}), base=base)} <= {
        "note"
    }


def test_a_comment_paths_or_select_cannot_hide_a_weakening(project):
    based(project).write({"src/a.ts": SUPPRESSED.replace("[", f"[{WEAKENED},")})
    assert places(project).count((WEAKENED, "src/a.ts", 2)) == 2
    assert (WEAKENED, "src/a.ts", 2) in places(project, "src/z.ts", select=["rowcount"])


def test_allow_weakening_makes_notes_but_lets_no_finding_through(project):
    based(project).write({"src/a.ts": SUPPRESSED + "// @ts-ignore\nx()\n"})
    done = project.run("check", "--base", "main")
    assert done.returncode == 1 and "--allow-weakening" in done.stdout
    assert [f.severity for f in judged(project, allow_weakening=True)] == ["note", "note"]
    project.write({"src/b.ts": NEW})
    assert project.run("check", "--base", "main", "--allow-weakening").returncode == 1


def test_a_change_may_adopt_guardlint_but_its_own_findings_meet_the_defaults(project):
    based(project, {SETTINGS: None, LESSON: None})
    project.write(settings('exclude = ["new/"]') | rule() | {"src/a.ts": SUPPRESSED})
    assert places(project) == []
    hidden = NEW.replace("  return", "  // guardlint: ignore[postgres-js-rowcount] no\n  return")
    assert places(project.write({"new/b.ts": hidden})) == [("postgres-js-rowcount", "new/b.ts", 3)]


def test_a_project_in_a_subfolder_with_a_shared_playbook(project):
    files = {"app/guardlint.toml": BARE + 'playbook = "../playbook"', "app/a.ts": OLD, CI: WORKFLOW}
    based(project, files | {SETTINGS: None})
    app = Folder(project.root / "app")
    assert places(app.write({"b.ts": NEW})) == [("rowcount", "b.ts", 2)]
    edit(project, {CI: None} | rule(match="x.rowCount"))
    assert places(app) == [(WEAKENED, f"../{CI}", 1), (WEAKENED, f"../{LESSON}", 1)]


@pytest.mark.parametrize("ref", ["origin/main", "main"])
def test_a_shallow_clone_gets_the_command_that_mends_it(project, tmp_path, ref):
    based(project).write({"src/b.ts": NEW}).commit()
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone")
    done = clone.run("check", "--base", ref)
    assert done.returncode == 2
    command = shlex.split(done.stderr.partition("Run `")[2].partition("`")[0])
    subprocess.run(command, cwd=clone.root, check=True, capture_output=True)
    assert places(clone, base=ref) == [("rowcount", "src/b.ts", 2)]


def test_a_base_that_does_not_exist_is_refused(project):
    with pytest.raises(GuardlintError, match="no commit `mian`"):
        judged(based(project), base="mian")


PY_TESTS = "def test_add():\n    assert add(1, 2)\n\ndef test_sub():\n    assert sub(2, 1)\n"
PY = {"calc.py": "def add(a, b): ...\ndef sub(a, b): ...\n", "tests/test_calc.py": PY_TESTS}
ONE_TEST = PY_TESTS.partition("\n\n")[0] + "\n"
JS_TEST = "it('adds', () => {\n  expect(add(1)).toBe(1)\n})\n"
GO_TEST = "package a\nfunc TestAdd(t *testing.T) {\n\tadd()\n}\n"
JAVA_TEST = "class ATest {\n  @Test\n  void adds() { add(); }\n}\n"


def edited(path, text, old, new):
    assert old in text
    return {**PY, path: text}, {path: text.replace(old, new, 1)}


DODGES = {
    "pytest": (*edited("test_a.py", PY_TESTS, "def", "@pytest.mark.skip\ndef"), "newly skipped"),
    "jest": (*edited("a.test.ts", JS_TEST, "it(", "it.skip("), "newly skipped"),
    "xit": (*edited("a.test.js", JS_TEST, "it(", "xit("), "newly skipped"),
    "go": (*edited("a_test.go", GO_TEST, "\tadd", '\tt.Skip("x")\n\tadd'), "newly skipped"),
    "junit": (*edited("ATest.java", JAVA_TEST, "@Test", "@Disabled @Test"), "newly skipped"),
    "deleted": (PY, {"tests/test_calc.py": ONE_TEST}, "subject stays: `test_sub`"),
    "file deleted": (PY, {"tests/test_calc.py": None}, "`test_add`, `test_sub`"),
    "commented out": (*edited("a.test.ts", JS_TEST, JS_TEST, f"/* {JS_TEST} */"), "`adds`"),
    "no test file": (PY, {"tests/test_calc.py": None, "old.py": PY_TESTS}, "was deleted"),
    "ts-ignore": (*edited("a.ts", "f(1)\n", "f", "// @ts-ignore\nf"), "`@ts-ignore` was added"),
    "type": (*edited("a.py", "f(1)\n", ")", ")  # type:ignore[arg-type]"), "`type: ignore`"),
    "noqa": (*edited("a.py", "f(1)\n", ")", ")  # NOQA"), "`noqa` was added"),
    "noqa widened": (*edited("a.py", "f(1)  # noqa: E1\n", ": E1", ""), "`noqa` was widened"),
    "eslint": (*edited("a.js", "f(1)\n", "f", "/* eslint-disable */\nf"), "`eslint-disable`"),
    "nolint": (*edited("a.go", GO_TEST, "add()", "add() //nolint:errcheck"), "`nolint`"),
    "parameter": (*edited("a.ts", "function f(a: User) {}\n", "User", "any"), "`a` was widened"),
    "result": (*edited("a.ts", "function f(): P<U> {}\n", "<U>", "<any>"), "`f` was widened"),
    "field": (*edited("a.ts", "interface A { b: B }\n", ": B", ": any"), "`b` was widened"),
    "alias": (*edited("a.ts", "type A = B\n", "B", "any"), "`A` was widened"),
    "cast": (*edited("a.ts", "f(user)\n", "user", "user as any"), "cast to `any`"),
    "Any": (*edited("a.py", "def f(a: int): ...\n", "int", "typing.Any"), "`a` was widened"),
    "inferred": (*edited("a.ts", "const x = f()\n", "x", "x: any"), "`x` was widened"),
    "type argument": (*edited("a.ts", "use<User>()\n", "User", "any"), "`use` was widened"),
    "skip option": (*edited("a.test.ts", JS_TEST, ", ", ", { skip: true }, "), "newly skipped"),
    "go interface": (
        *edited("a.go", "package a\nfunc f(a int) {}\n", "int", "interface{}"),
        "`a` was widened",
    ),
    "go any": (*edited("a.go", "package a\nfunc f(a int) {}\n", "int", "any"), "`a` was widened"),
}


@pytest.mark.parametrize(("before", "after", "said"), DODGES.values(), ids=DODGES)
def test_a_dodge_is_a_warning(project, before, after, said):
    [finding] = judged(edit(based(project, before), after))
    assert (finding.lesson, finding.severity) == ("check-dodged", "warning")
    assert said in finding.message


MARKED = "def f(a: Any):\n    return g(a)  # noqa: E1,E2\n"
HONEST = {
    "subject deleted": (PY, {"tests/test_calc.py": ONE_TEST, "calc.py": "def add(a, b): ...\n"}),
    "module deleted": (PY, {"tests/test_calc.py": None, "calc.py": None}),
    "test renamed": edited("test_a.py", PY_TESTS, "test_add", "test_sum"),
    "test edited": edited("a.test.ts", JS_TEST, "'adds', () => {", '"adds", () => { more();'),
    "test moved": (PY, {"tests/test_calc.py": ONE_TEST, "test_b.py": PY_TESTS[len(ONE_TEST) :]}),
    "marks moved": ({"a.py": MARKED}, {"a.py": "", "b.py": "\n" + MARKED}),
    "marked line edited": edited("a.py", MARKED, "g(a)  # noqa: E1,E2", "h(a)  # noqa: E1"),
    "words": ({}, {"a.ts": "// any use of @ts-ignore is bad\nf('it.skip(x) as any // noqa')\n"}),
    "any respelt": edited("a.go", "package a\nfunc f(a interface{}) {}\n", "interface{}", "any"),
    "builtin any": edited("a.py", "x: int = 1\n", "1", "any(y)"),
    "new code": edited("a.ts", "f()\n", "f()", "function g(a: any) {}"),
}


@pytest.mark.parametrize(("before", "after"), HONEST.values(), ids=HONEST)
def test_an_honest_edit_is_no_dodge(project, before, after):
    assert judged(edit(based(project, before), after)) == ()
