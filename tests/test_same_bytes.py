"""Same input, same bytes out: whatever the fast path, the cache, the workers or the order of paths."""

import os
import random
import subprocess

import pytest

from guardlint.output.formats.json import render
from guardlint.project.project import open_project
from guardlint.project.scan import scan
from harness import GUARDLINT, Folder, lesson

RULES = {
    "python": [
        {"match": "time.sleep(...)"},
        {"match": "$X.close()", "not-inside": "with $C: ..."},
        {"match": 'use("md5")'},
        {"match": "use($A, $A)"},
        {"match": '"$S"', "where": {"$S": "-latest$"}},
        {"match": "except: pass"},
    ],
    "typescript": [
        {"match": "$R.rowCount"},
        {"match": "fs.rm(...)"},
        {"match": "$P.catch(() => [])"},
        {"match": "use(...)", "inside": "function $F(...) { ... }"},
    ],
    "go": [{"match": "time.Sleep($D)"}, {"match": 'use("md5")'}],
}
# For each language: how a file opens, what can stand at its top, a function, and statements.
CODE = {
    "py": (
        "",
        [
            *(
                "import time",
                "import time as t",
                "from time import sleep as s",
                "from time import *",
            ),
            *("K = 'md5'", "K = other()", "nap = time.sleep", "s = 1", "M = 'a-latest'"),
            '"""\ndef quoted():\n    time.sleep(1)\n"""',
            "class A:\n    nap = time.sleep\n    def a(self):\n        pass\n"
            "    @d\n    def b(self):\n        s(1)\n    nap(1)",
            "if x:\n    def a():\n        t.sleep(1)\nelse:\n    def a():\n        f.close()",
            "with lock:\n    x = 1\n    def a():\n        f.close()",
        ],
        "def f{}(a, b):\n    {}",
        [
            *("time.sleep(1)", "t.sleep(2)", "s(3)", "sleep(4)", "nap(5)", "f.close()", "use(K)"),
            *(
                "use('md5')",
                "use(a, a)",
                "use(a, b)",
                "s = 2",
                "with a: f.close()",
                "# time.sleep(1)",
            ),
            "try: a()\n    except: pass",
        ],
    ),
    "ts": (
        "",
        [
            *(
                "import * as x from 'fs'",
                "import { rm as del } from 'node:fs'",
                "const K = 'rowCount'",
            ),
            *("const none = () => []", "const re = /[`'{]/", "const { rm } = require('fs')"),
            "const text = `\nfunction quoted() { r.rowCount }\n`",
            "/*\nfunction commented() { fs.rm(1) }\n*/",
            "namespace N {\nconst del = 1\nexport function g() { del(1); use(1) }\n}",
        ],
        "export function f{}(a, b) {{\n  {}\n}}",
        [
            *(
                "r.rowCount",
                "r[K]",
                "const { rowCount } = r",
                "fs.rm(1)",
                "x.rm(1)",
                "del(1)",
                "rm(1)",
            ),
            *("p.catch(none)", "p.catch(() => [])", "use(`${a}`)", "// r.rowCount"),
        ],
    ),
    "go": (
        "package a\n",
        [
            'import tm "time"',
            'import . "time"',
            'const k = "md5"',
            "var q = `\nfunc g() { time.Sleep(1) }\n`",
        ],
        "func f{}() {{\n\t{}\n}}",
        ["time.Sleep(1)", "tm.Sleep(2)", "Sleep(3)", "use(k)", 'use("md5")', "tm := 1"],
    ),
}


def program(rng, suffix):
    head, tops, function, statements = CODE[suffix]
    indent = function.partition("\n")[2].partition("{")[0]
    parts = rng.sample(tops, rng.randrange(4))
    for number in range(60):
        body = rng.choices(statements, k=2) if rng.random() < 0.05 else []
        parts.append(function.format(number, f"\n{indent}".join([*body, "ordinary(work, here)"])))
    rng.shuffle(parts)
    return head + "\n\n".join(parts) + "\n"


def generated(root, seed, files):
    rng = random.Random(seed)
    folder = Folder(root).write({"guardlint.toml": "builtin = false\n"})
    for language, rules in RULES.items():
        for number, rule in enumerate(rules):
            folder.write(
                {f"playbook/{language}-{number}.md": lesson({"languages": [language], **rule})}
            )
    return folder.write(
        {f"src/{n}.{suffix}": program(rng, suffix) for n in range(files) for suffix in CODE}
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_fast_path_finds_what_a_walk_of_every_node_finds(tmp_path, seed):
    generated(tmp_path, seed, files=25)
    fast = scan(open_project(tmp_path, cache=False))
    project = open_project(tmp_path, cache=False)
    project.checker().exhaustive = True
    assert render(scan(project)) == render(fast)
    assert len({finding.lesson for finding in fast.findings}) == sum(map(len, RULES.values()))


@pytest.fixture
def code(tmp_path):
    folder = generated(tmp_path / "code", 9, files=4)
    folder.cache = tmp_path / "cache"

    def output(*arguments, cwd=".", **env):
        env = {"XDG_CACHE_HOME": str(folder.cache), **env}
        done = folder.run("check", "--format", "json", *arguments, env=env, cwd=cwd)
        assert (done.returncode, done.stderr) == (1, "")
        return done.stdout

    folder.output = output
    return folder


def test_workers_paths_folder_and_environment_change_nothing(code):
    names = sorted(os.listdir(code.root / "src"), reverse=True)
    assert {
        code.output("--no-cache", "--jobs", "1"),
        code.output("--no-cache", "--jobs", "5", PYTHONHASHSEED="1", LC_ALL="C", TZ="Asia/Tokyo"),
        code.output("--no-cache", *names, *names[:2], cwd="src"),
        code.output("--no-cache", cwd="src"),
    } == {code.output()}


def test_a_cold_warm_corrupt_or_unwritable_cache_changes_nothing(code):
    expected = code.output("--no-cache")
    assert not code.cache.exists()
    assert [code.output(), code.output()] == [expected, expected]
    entries = list(code.cache.rglob("*.json"))
    assert entries
    for damage in (lambda data: data[: len(data) // 2], lambda data: data.replace(b",1,", b",2,")):
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert code.output() == expected
    assert code.output(XDG_CACHE_HOME=str(code.root / "guardlint.toml")) == expected


def test_a_full_disk_and_two_runs_at_once_change_nothing(code):
    expected = code.output("--no-cache")
    environment = {**os.environ, "XDG_CACHE_HOME": str(code.cache)}
    # A limit on the size of files fails each write as a full disk does.
    scripts = ["ulimit -f 1; exec $0 check --format json", *["exec $0 check --format json"] * 2]
    runs = [
        subprocess.Popen(
            ["sh", "-c", script, GUARDLINT], cwd=code.root, env=environment, stdout=subprocess.PIPE
        )
        for script in scripts
    ]
    assert [run.communicate()[0].decode() for run in runs] == [expected] * 3


def test_the_cache_sees_every_kind_of_change(code):
    code.write({"src/x.py": "time.sleeq(1)", "package.json": "{}", "src/x.ts": "go()"})
    rule = {"languages": ["ts"], "match": "go()", "when": {"dependency": "pg"}}
    code.write({"playbook/go.md": lesson(rule)})
    stamp = os.stat(code.root / "src/x.py")
    outputs = [code.output()]
    for change in (
        {"src/x.py": "time.sleep(1)"},
        {"package.json": '{"dependencies": {"pg": "8"}}'},
        {"playbook/go.md": lesson(rule, title="Another title")},
        {"guardlint.toml": 'builtin = false\n[lessons.go]\nseverity = "note"'},
    ):
        code.write(change)
        os.utime(code.root / "src/x.py", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        outputs.append(code.output())
    assert len(set(outputs)) == 5
    assert outputs[-1] == code.output("--no-cache")
