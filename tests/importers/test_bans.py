"""A linter's imported ban flags what the linter flags. In each file, `!` ends a line to flag."""

import json

import pytest

from imported import agrees


def test_ruffs_bans_keep_their_ignored_files(project):
    settings = """
[tool.ruff.lint]
flake8-tidy-imports.banned-api = {"os.getenv".msg = "Use settings.", cgi.msg = "It is gone."}
per-file-ignores = {"tools/*.py" = ["TID"], "conf.py" = ["TID251"], "a.py" = ["E501"]}
"""
    code = "import os as o\nfrom os import getenv !\ngetenv()\no.getenv !\nimport cgi.x !\n"
    files = {"a.py": code + "def f(os): os.getenv\n", "tools/x/a.py": "import cgi\n"}
    assert agrees(project, "pyproject.toml", settings, files | {"x/conf.py": "import cgi\n"})


def test_eslints_bans_keep_their_exceptions_and_overrides(project):
    paths = [
        "fs",
        {"name": "lib", "importNames": ["old"]},
        {"name": "db", "allowTypeImports": True},
        {"name": "kit", "allowImportNames": ["safe"]},
    ]
    rules = {
        "no-restricted-imports": [2, {"paths": paths, "patterns": ["ui/*", "!ui/ok"]}],
        "no-restricted-globals": ["warn", "event"],
        "no-restricted-properties": ["error", {"object": "Math", "property": "pow"}],
    }
    overrides = [{"files": "*.test.ts", "rules": {"no-restricted-imports": "off"}}]
    code = """\
import "fs" !
import "fs/promises"
require("fs")
export * from "lib" !
import { old as a } from "lib" !
import { fresh as old } from "lib"
import type { A } from "db"
import { B } from "db" !
import { safe } from "kit"
import { risky } from "kit" !
import kit from "kit" !
import c from "UI/a/b" !
import d from "ui/ok"
use(event) !
let e: event
function f(event) { return [event, a.event] }
const { pow } = Math !
"""
    settings = "// ours\n" + json.dumps({"rules": rules, "overrides": overrides})
    assert agrees(
        project, ".eslintrc.json", settings, {"a.ts": code, "x/a.test.ts": 'import "fs"\n'}
    )


def test_depguard_and_forbidigo_keep_their_files_and_exclusions(project):
    settings = r"""
linters:
  settings:
    depguard:
      rules:
        main:
          files: [$all, "!$test"]
          deny: [{pkg: io/ioutil, desc: Use os.}, {pkg: log$}]
        core: {files: ["**/core/**"], allow: [$gostd]}
    forbidigo:
      forbid: [{pattern: ^fmt\.Print.*$, msg: Log it.}, ^panic$]
  exclusions:
    rules: [{path: ^cmd/, linters: [forbidigo]}]
"""
    code = 'package a\nimport (\n"io/ioutil" !\n"log" !\n"log/slog"\n"a.io/b"\n)\n'
    files = {
        "a.go": code + "func f() {\nfmt.Println() !\npanic(1) !\nx.panic()\n}\n",
        "a_test.go": code.replace(" !", ""),
        "cmd/a.go": "package a\nfunc f() { panic(1) }\n",
        "core/a.go": 'package a\nimport "os"\nimport "a.io/b" !\n',
    }
    assert agrees(project, ".golangci.yml", settings, files)


def test_an_exclusion_of_all_but_some_paths_keeps_only_those(project):
    settings = "linters:\n  enable: [forbidigo]\n  exclusions:\n"
    settings += "    rules: [{path-except: ^pkg/db/, linters: [forbidigo]}]\n"
    code = "package a\nfunc f() { println() } !\n"
    files = {"pkg/db/x/a.go": code, "pkg/a.go": code.replace(" !", "")}
    assert agrees(project, ".golangci.yml", settings, files)


def test_clippys_bans_follow_imports_and_one_that_needs_types_is_skipped(project):
    settings = """
disallowed-methods = [{path = "std::env::var", reason = "Use the config."}, "std::time::Instant::now"]
disallowed-types = ["std::sync::Mutex"]
disallowed-macros = ["std::dbg"]
"""
    code = """\
use std::{env, time::Instant};
use std::sync::Mutex; !
fn f(a: Mutex<u8>) { !
    env::var("a"); !
    Instant::now(); !
    dbg!(a); !
    other::var("a");
}
"""
    assert agrees(project, "clippy.toml", settings, {"a.rs": code})
    project.write({"clippy.toml": 'disallowed-methods = ["std::vec::Vec::leak"]\n'})
    assert "receiver" in project.json("import", "clippy.toml")["skipped"][0]["reason"]


def test_the_nearest_ruff_settings_decide_and_a_ban_stays_one_lesson(project):
    nested = {
        "own/ruff.toml": "line-length = 99\n",
        "own/back/ruff.toml": 'extend = "../../ruff.toml"\n',
        "same/ruff.toml": 'extend = "../ruff.toml"\n',
        "off/ruff.toml": 'extend = "../ruff.toml"\nlint.ignore = ["TID251"]\n',
        "less/ruff.toml": 'extend = "../ruff.toml"\nlint.per-file-ignores = {"x/*" = ["TID"]}\n',
        "plain/pyproject.toml": '[project]\nname = "plain"\n',
    }
    settings = '[lint]\nflake8-tidy-imports.banned-api.cgi.msg = "It is gone."\n'
    settings += 'per-file-ignores = {"x/*" = ["TID"]}\n'
    files = {f"{name}/a.py": "import cgi\n" for name in ("own", "off", "x", "less/x")}
    files |= {f"{name}/a.py": "import cgi !\n" for name in ("own/back", "same/x", "less", "plain")}
    assert agrees(project.write(nested), "ruff.toml", settings, files)
    again = project.json("import", "same/ruff.toml")["imported"]
    assert again == [{"source_id": "cgi", "lesson": "no-cgi"}]
    assert [each["source"] for each in project.json("import")["found"]] == ["ruff.toml"]


def test_eslint_settings_follow_what_they_extend_and_yield_to_those_below(project):
    off = {"rules": {"no-restricted-globals": "off"}}
    others = {
        "base.json": {
            "rules": {"no-restricted-globals": ["off", "name"], "no-restricted-imports": [2, "fs"]}
        },
        "off/.eslintrc.json": off,
        "alone/.eslintrc.json": {"root": True},
        "part/.eslintrc.json": {"overrides": [{"files": "*.ts", **off}]},
        "same/.eslintrc.json": {"extends": "../.eslintrc.json"},
    }
    project.write({name: json.dumps(keys) for name, keys in others.items()})
    rules = {"no-restricted-globals": "error", "no-restricted-imports": "off"}
    settings = json.dumps({"extends": ["./base.json", "a-package"], "rules": rules})
    files = dict.fromkeys(("off/a.js", "alone/a.js", "part/a.ts"), "use(name)\n")
    files |= dict.fromkeys(("a.js", "part/a.js", "same/a.js"), 'import "fs"\nuse(name) !\n')
    assert agrees(project, ".eslintrc.json", settings, files)
    assert "`a-package`" in project.run("import", ".eslintrc.json").stdout


def test_golangci_lint_spares_generated_files_and_examples_but_no_folder_by_its_end(project):
    settings = 'version: "2"\nlinters:\n  enable: [forbidigo]\n'
    settings += '  exclusions: {paths: [examples$, "(^|/)mocks/"]}\n'
    files = {
        "x/mocks/a.go": "package a\nfunc f() { println() }\n",
        "examples/a.go": "package a\nfunc f() { println() } !\n",
        "a.go": "// Code generated by a. DO NOT EDIT.\n\npackage a\nfunc f() { println() }\n",
        "a_test.go": "package a\nfunc ExampleF() { println() }\nfunc f() { println() } !\n",
    }
    assert agrees(project, ".golangci.yml", settings, files)


def test_the_nearest_clippy_settings_decide_and_core_is_also_std(project):
    call = "fn f() { std::mem::swap(a, b); }"
    files = {"a.rs": f"{call} !\n", "own/a.rs": f"{call}\n"}
    project.write({"own/clippy.toml": "\n"})
    assert agrees(project, "clippy.toml", 'disallowed-methods = ["core::mem::swap"]\n', files)


@pytest.mark.parametrize(
    ("name", "settings", "named"),
    [
        ("clippy.toml", 'disallowed-methods = ["my_crate::old"]', "the crate `my_crate`"),
        ("ruff.toml", '[lint]\nignore = ["TID"]\nflake8-tidy-imports.banned-api.a.msg = ""', "off"),
        (
            ".golangci.yml",
            "linters-settings: {depguard: {rules: {a: {files: [x/*.go], deny: [pkg: log]}}}}",
            "absolute path",
        ),
    ],
)
def test_a_ban_that_would_hold_elsewhere_than_in_its_tool_is_skipped(
    project, name, settings, named
):
    project.write({name: f"{settings}\n", "Cargo.toml": '[package]\nname = "my-crate"\n'})
    [skipped] = project.json("import", name)["skipped"]
    assert named in skipped["reason"]
