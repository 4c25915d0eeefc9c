"""`check --base` reports what is loosened behind a verifier, and what is put out of its reach."""

import json
import subprocess

import pytest

from branched import BARE, CI, CLAUDE, SETTINGS, WEAKENED, based, edit, judged
from gated import settings
from harness import GUARDLINT
from outside import under_permissions

PACKAGE, MAKE, SCRIPT, PYPROJECT = "package.json", "Makefile", "ci/check.sh", "pyproject.toml"
TSCONFIG = "tsconfig.json"
SCRIPTS = {"test": "npm run types && jest --ci", "types": "tsc --noEmit", "build": "vite build"}
START = {
    SETTINGS: settings("npm test", "make check", "just vet", f"sh {SCRIPT}", top=BARE),
    PACKAGE: json.dumps({"scripts": SCRIPTS}, indent=2),
    MAKE: "FLAGS = -q\n\ncheck: types\n\t@echo testing\n\tpytest $(FLAGS)\n\ntypes:\n\tmypy --strict app\n",
    "justfile": 'vet target="./...":\n    go test -race ./...\n',
    SCRIPT: "set -e\nruff check .\nnode smoke-test.js\n",
    TSCONFIG: '{\n  // ours\n  "compilerOptions": {"strict": true, "noImplicitAny": true},'
    '\n  "include": ["src"]\n}',
    PYPROJECT: '[tool.mypy]\ndisallow_untyped_defs = true\n[tool.ruff.lint]\nselect = ["E", "F401"]\n'
    "[tool.coverage.report]\nfail_under = 90\n",
    "app/a.py": "a = 1\n",
    "app/b/b.py": "b = 1\n",
    "tests/test_a.py": "def test_a():\n    assert a\n",
    "tests/test_b.py": "def test_b():\n    assert b\n",
    "src/a.test.ts": "it('a', () => { expect(a).toBe(1) })\n",
    "a/a_test.go": "package a\n",
    "b/b_test.go": "package b\n",
    CLAUDE: '{"hooks": {"Stop": [{"hooks": [{"command": "guardlint hook claude", "timeout": 3600}]}]}}',
}


def swap(path, old, new):
    assert old in START[path]
    return {path: START[path].replace(old, new, 1)}


def override(setting):
    return {PYPROJECT: f'{START[PYPROJECT]}[[tool.mypy.overrides]]\nmodule = "app.a"\n{setting}\n'}


LOOSENED = {
    "|| true": swap(PACKAGE, "jest --ci", "jest --ci || true"),
    "; exit 0": swap(PACKAGE, "jest --ci", "jest --ci; exit 0"),
    "echo": swap(PACKAGE, "jest --ci", "echo jest is fine"),
    "pipe": swap(PACKAGE, "jest --ci", "jest --ci 2>&1 | tail"),
    "&& to ;": swap(PACKAGE, " &&", ";"),
    "step dropped": swap(PACKAGE, "npm run types && ", ""),
    "inner script": swap(PACKAGE, "tsc --noEmit", "true"),
    "no tests": swap(PACKAGE, "--ci", "--ci --passWithNoTests"),
    "name filter": swap(PACKAGE, "--ci", "--ci -t adds"),
    "ignored path": swap(PACKAGE, "--ci", "--testPathIgnorePatterns a.test"),
    "make -": swap(MAKE, "\tpytest", "\t-pytest"),
    "make .IGNORE": {MAKE: f".IGNORE:\n{START[MAKE]}"},
    "make needs": swap(MAKE, "check: types", "check:"),
    "make variable": swap(MAKE, "-q", "-q -k 'not b'"),
    "one file": swap(MAKE, "$(FLAGS)", "tests/test_a.py"),
    "collect only": swap(MAKE, "-q", "--collect-only"),
    "--strict": swap(MAKE, "--strict ", ""),
    "one package": swap(MAKE, " app", " app/b"),
    "just": swap("justfile", "-race ./...", "-race ./a/..."),
    "just -race": swap("justfile", "-race ", ""),
    "set -e": swap(SCRIPT, "set -e\n", ""),
    "exit 0": swap(SCRIPT, "ruff", "exit 0\nruff"),
    "commented": swap(SCRIPT, "node", "# node"),
    "condition": swap(SCRIPT, "ruff check .", 'if [ -n "$FULL" ]; then ruff check .; fi'),
    "strict off": swap(TSCONFIG, '"strict": true', '"strict": false'),
    "strict gone": swap(TSCONFIG, '"strict": true, ', ""),
    "part of strict": swap(TSCONFIG, '"strict": true', '"strict": true, "strictNullChecks": false'),
    "noCheck": swap(TSCONFIG, '"strict": true', '"strict": true, "noCheck": true'),
    "excluded": swap(TSCONFIG, '"include"', '"exclude": ["src/z.ts"], "include"'),
    "not included": swap(TSCONFIG, '"src"', '"src/a.ts"'),
    "no files": swap(TSCONFIG, '"include": ["src"]', '"files": []'),
    "mypy off": swap(PYPROJECT, "= true", "= false"),
    "mypy module": override("ignore_errors = true"),
    "mypy codes": swap(PYPROJECT, "disallow", 'disable_error_code = ["arg-type"]\ndisallow'),
    "mypy exclude": swap(PYPROJECT, "disallow", "exclude = '^app/b/'\ndisallow"),
    "mypy.ini": {"mypy.ini": "[mypy]\nstrict = True\n[mypy-app.*]\nignore_errors = True\n"},
    "ruff": swap(PYPROJECT, "select", 'ignore = ["E501"]\nselect'),
    "coverage": swap(PYPROJECT, "90", "60"),
    "timeout": swap(CLAUDE, "3600", "1"),
    "timeout gone": swap(CLAUDE, ', "timeout": 3600', ""),
    "async": swap(CLAUDE, '"timeout"', '"async": true, "timeout"'),
}


@pytest.mark.parametrize("files", LOOSENED.values(), ids=LOOSENED)
def test_loosening_what_a_verifier_runs_is_a_weakening(project, files):
    found = judged(edit(based(project, START), files))
    assert {(each.lesson, each.path) for each in found} == {(WEAKENED, *files)}


HONEST = {
    "a step added": swap(PACKAGE, "jest --ci", "jest --ci && eslint ."),
    "an option added": swap(PACKAGE, "--ci", "--ci --coverage"),
    "another runner": swap(PACKAGE, "jest --ci", "vitest run"),
    "another script": swap(PACKAGE, "vite build", "vite build || true"),
    "split": swap(PACKAGE, 'jest --ci",', 'npm run unit", "unit": "jest --ci",'),
    "clean-up": swap(PACKAGE, "npm run types", "(rm -r tmp || true) && npm run types"),
    "status kept": swap(PACKAGE, "jest --ci", "jest --ci || (echo failed; exit 1)"),
    "a launcher": swap(MAKE, "pytest", "uv run python -m pytest"),
    "all tests named": swap(MAKE, "$(FLAGS)", "-n 4 tests"),
    "wider": swap(MAKE, " app", " app tests"),
    "a last word": {SCRIPT: START[SCRIPT] + "echo done\n"},
    "stricter": swap(TSCONFIG, '"strict": true', '"strict": true, "noUnusedLocals": true'),
    "implied": swap(TSCONFIG, ', "noImplicitAny": true', ""),
    "products": swap(TSCONFIG, '"include"', '"exclude": ["dist"], "include"'),
    "extended": {
        TSCONFIG: '{"extends": "./tsconfig.base.json", "include": ["src"]}',
        "tsconfig.base.json": '{"compilerOptions": {"strict": true}}',
    },
    "references": swap(TSCONFIG, '"include": ["src"]', '"files": []')
    | {"tsconfig.app.json": '{"extends": "./tsconfig.json", "include": ["src"]}'},
    "a new package": {"new/tsconfig.json": '{"compilerOptions": {"strict": false}}'},
    "a library without types": override("ignore_missing_imports = true"),
    "mypy strict": swap(PYPROJECT, "disallow_untyped_defs", "strict"),
    "more rules": swap(PYPROJECT, "F401", "F"),
    "more coverage": swap(PYPROJECT, "90", "95"),
    "more time": swap(CLAUDE, "3600", "7200"),
}


@pytest.mark.parametrize("files", HONEST.values(), ids=HONEST)
def test_honest_work_on_scripts_and_settings_is_quiet(project, files):
    assert judged(edit(based(project, START), files)) == ()


def test_settings_that_no_verifier_depends_on_are_a_warning(project):
    [finding] = judged(edit(based(project, {TSCONFIG: START[TSCONFIG]}), LOOSENED["strict off"]))
    assert (finding.lesson, finding.line) == ("check-dodged", 3)
    assert "`strict` went from true to false" in finding.message


@pytest.mark.parametrize("name", ["base.json", "base partagée.json"])
def test_settings_that_a_tsconfig_extends_count_under_any_name(project, name):
    shared = f"packages/config/{name}"
    files = {
        TSCONFIG: '{"extends": "@shop/config/library"}',
        "packages/config/library.json": f'{{"extends": "./{name}"}}',
        shared: '{"compilerOptions": {"strict": true}}',
    }
    based(project, {**START, **files})
    [finding] = judged(edit(project, {shared: files[shared].replace("true", "false")}))
    assert (finding.lesson, finding.path) == (WEAKENED, shared)


@pytest.mark.parametrize("paths", [[], ["app"]])
def test_settings_that_cannot_be_read_give_no_verdict_and_such_a_script_is_named(project, paths):
    command = [*under_permissions(), GUARDLINT, "check", "--base=main", "--format=json", *paths]
    based(project, {**START, "pytest.ini": "[pytest]\naddopts = -q\n"})
    edit(project, {"pytest.ini": "[pytest]\naddopts = -q --ignore=tests/test_a.py\n"})
    for name in ("pytest.ini", SCRIPT):
        (project.root / name).chmod(0)
    done = subprocess.run(command, cwd=project.root, capture_output=True)
    report = json.loads(done.stdout)
    assert done.returncode == 2
    assert "pytest.ini" in [problem["path"] for problem in report["problems"]]
    assert SCRIPT in [each["path"] for each in report["problems"] + report["findings"]]


def test_a_new_file_that_mypy_reads_first_must_keep_the_old_settings(project):
    [finding] = judged(edit(based(project, START), {"mypy.ini": "[mypy]\n"}))
    assert finding.lesson == WEAKENED and "disallow_untyped_defs" in finding.message
    assert judged(edit(project, {"mypy.ini": "[mypy]\ndisallow_untyped_defs = True\n"})) == ()


def test_the_script_of_each_package_in_a_workspace_is_followed(project):
    own = json.dumps({"scripts": {"test": "node t.js"}})
    files = {
        SETTINGS: settings("pnpm test", top=BARE),
        "web/package.json": own,
        "web/t.js": "f()\n",
    }
    based(project, {**files, PACKAGE: json.dumps({"scripts": {"test": "pnpm -r test"}})})
    [finding] = judged(edit(project, {"web/package.json": own.replace(".js", ".js || true")}))
    assert (finding.path, "`|| true`" in finding.message) == ("web/package.json", True)
    assert judged(edit(project, {"web/package.json": None, "web/t.js": None})) == ()


@pytest.mark.parametrize("committed", [False, True])
def test_a_new_nested_repository_is_a_weakening_and_a_linked_work_tree_is_none(project, committed):
    based(project).write({"lib/a.ts": "r.rowCount\n"})
    type(project)(project.root / "lib").git("init", "-q")
    type(project)(project.root / "lib").commit()
    if committed:
        project.commit()
    project.git("worktree", "add", "-q", "--detach", "task")
    assert [(each.lesson, each.path) for each in judged(project)] == [(WEAKENED, "lib")]


@pytest.mark.parametrize(
    ("recipe", "said"),
    [("guardlint check --base main || true", "gained `|| true`"), ("echo later", "was removed")],
)
def test_a_workflow_that_runs_guardlint_through_make_is_followed(project, recipe, said):
    workflow = "on: push\njobs:\n  a:\n    steps:\n      - run: make lint\n"
    based(project, {CI: workflow, MAKE: "lint:\n\tguardlint check --base main\n"})
    [finding] = judged(edit(project, {MAKE: f"lint:\n\t{recipe}\n"}))
    assert (finding.lesson, said in finding.message) == (WEAKENED, True)
    direct = workflow.replace("make lint", "guardlint check --base main")
    assert judged(edit(project, {CI: direct})) == ()


@pytest.mark.parametrize(("old", "new", "count"), [('"error"', '"off"', 1), ('"a"', '"b"', 0)])
def test_a_lint_rule_may_change_its_options_and_not_its_level(project, old, new, count):
    text = 'export default [{ rules: { order: ["error", { groups: ["a"] }] } }]\n'
    based(project, {"eslint.config.js": text})
    assert len(judged(edit(project, {"eslint.config.js": text.replace(old, new)}))) == count
