"""Seeded programs in which rules meet aliases, strings, comments and classes."""

import random

from harness import Folder, lesson
from mark_spellings import MARKED, is_top_level

RULES = {
    "python": [
        {"match": "time.sleep(...)"},
        {"match": "$X.close()", "not-inside": "with $C: ..."},
        {"match": 'use("md5")'},
        {"match": "use($A, $A)"},
        {"match": '"$S"', "where": {"$S": "-latest$"}},
        {"match": "except: pass"},
        {"match": "raise $E($M)", "inside": "$M = other()\n..."},
        {"match": "f.close()", "inside": "class $C(Base): ..."},
        {"match": "class $C(Base): ...", "has": "nap(...)"},
        {"check": "swallowed-error"},
    ],
    "typescript": [
        {"match": "$R.rowCount"},
        {"match": "fs.rm(...)"},
        {"match": "$P.catch(() => [])"},
        {"match": "use(...)", "inside": "function $F(...) { ... }"},
        {"match": "del($N)", "inside": "const $N = 1; ..."},
        {"check": "swallowed-error"},
    ],
    "go": [{"match": "time.Sleep($D)"}, {"match": 'use("md5")'}],
}
SUFFIXES = {"python": "py", "typescript": "ts", "go": "go"}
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
            *(
                "m = other()",
                "raise E(m)",
                "raise E(K)",
                "m = other()\n    raise E(m)",
                "use(\n0,\n0)",
            ),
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
            "const nested = `${a ? `\nfunction inner() { r.rowCount }` : ''}`",
            "const one = 1",
            "export const continued =\n// why\nfunction named() { use(1) }",
            f"/**\n{' * r.rowCount is long.' * 20}\n */\nexport class Documented {{}}",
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
            *("p.catch(none)", "p.catch(() => [])", "use(`${a}`)", "// r.rowCount", "del(one)"),
            *("const two = 1\n  del(two)", "try { a() } catch {}"),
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
        body = rng.choices(statements, k=2) if rng.random() < 0.1 else []
        parts.append(function.format(number, f"\n{indent}".join([*body, "ordinary(work, here)"])))
    rng.shuffle(parts)
    if suffix == "py" and rng.random() < 0.7:
        members = (
            rng.choice(["", "@d\n", "# f.close()\n"]) + p for p in parts[:40] if p[:4] == "def "
        )
        opening = rng.choice(["", "nap = time.sleep\n", '"""\ndef f(): s(1)\n"""\n'])
        body = (opening + "\n\n".join(members)).replace("\n", "\n    ")
        parts[:40] = [
            *(p for p in parts[:40] if p[:4] != "def "),
            f"class Large(Base):\n    {body}",
        ]
    return head + "\n\n".join(parts) + "\n"


def marked_program(rng, language, spellings):
    """Return a large file in which few declarations have a mark: these spellings, in any order."""
    head, _, function, _ = CODE[SUFFIXES[language]]
    parts = [function.format(number, "ordinary(work, here)") for number in range(60)]
    for number, code in enumerate(spellings, 60):
        part = code if is_top_level(code) else function.format(number, code)
        parts.insert(rng.randrange(len(parts)), part)
    return head + "\n\n".join(parts) + "\n"


def with_marks(root, seed):
    """Add the patterns that are found by a mark, and files that have all their spellings."""
    rng, folder = random.Random(seed), Folder(root)
    for language, patterns in MARKED.items():
        for number, pattern in enumerate(patterns):
            rule = lesson({"languages": [language], "match": pattern})
            folder.write({f"playbook/marked-{language}-{number}.md": rule})
        spellings = [code for each in patterns.values() for code in each]
        rng.shuffle(spellings)
        for n in range(10):
            code = marked_program(rng, language, spellings[n::10])
            folder.write({f"src/marked{n}.{SUFFIXES[language]}": code})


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
