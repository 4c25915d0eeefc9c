"""`check --base` reports each guardrail that a change loosened."""

import json

import pytest

from branched import (
    BARE,
    CI,
    CLAUDE,
    IGNORE,
    LESSON,
    NEW,
    OLD,
    RULE,
    SETTINGS,
    SUPPRESSED,
    WEAKENED,
    WORKFLOW,
    based,
    edit,
    judged,
    places,
    rule,
    settings,
)
from harness import lesson

VERIFIER = BARE + '[[gate.verify]]\nname = "tests"\ncommand = "npm test"\n'
HOOK = {"hooks": [{"type": "command", "command": "guardlint hook claude"}]}
HOOKS = {"PostToolUse": [{"matcher": "Edit|Write", **HOOK}], "Stop": [HOOK]}
OWN_CI = ".github/workflows/guardlint.yml"
ON_MAIN = WORKFLOW.replace("[push, pull_request]", "{push: {branches: [main]}, pull_request: }")
ACTION = ".github/actions/guardlint/check.sh"
PRE_COMMIT = "repos:\n- repo: ../guardlint\n  hooks:\n  - id: check\n"
PLUGIN = "import guardlint\n\n@guardlint.hookimpl\ndef guardlint_coded_rules():\n    return []\n"


def hooks(**keys):
    return {CLAUDE: json.dumps({"hooks": HOOKS, **keys})}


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
    "plugin added": ({}, settings('plugins = ["p.py"]') | {"p.py": PLUGIN}, "`p.py` was added"),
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
    assert places(project) == [(WEAKENED, "src/a.ts", 2), ("unused-suppression", "src/a.ts", 2)]
    assert (WEAKENED, "src/a.ts", 2) in places(project, "src/z.ts", select=["rowcount"])


def test_allow_weakening_makes_notes_but_lets_no_finding_through(project):
    based(project).write({"src/a.ts": SUPPRESSED + "// @ts-ignore\nx()\n"})
    done = project.run("check", "--base", "main")
    assert done.returncode == 1 and "--allow-weakening" in done.stdout
    assert [f.severity for f in judged(project, allow_weakening=True)] == ["note", "note"]
    project.write({"src/b.ts": NEW})
    assert project.run("check", "--base", "main", "--allow-weakening").returncode == 1
