"""add-lesson on real commits: the rule it infers, what it refuses, and what it writes."""

import random

import pytest

from harness import Folder, lesson

SETTINGS = {"guardlint.toml": "builtin = false\n"}


def fixed(project, path, before, after, beside=None, message="Fix the incident"):
    """Commit some code and then its fix. Return the fix's id."""
    project.write({**SETTINGS, **(beside or {}), path: before}).commit("Start")
    return project.write({path: after}).commit(message)


def learn(project, *arguments):
    return project.json("add-lesson", "--yes", "--id", "learnt", *arguments)


def best(project, *arguments):
    rule = learn(project, *arguments)["candidates"][0]["rule"]
    return {key: value for key, value in rule.items() if key != "languages"}


def flagged(project):
    return [f"{f.path}:{f.line}" for f in project.check(select=["learnt"]).findings]


def test_the_row_count_incident_gives_the_rule_and_its_siblings_in_any_spelling(project):
    code = (
        "async function revoke(id) {{\n  const result = await db.delete(id)\n  return {} > 0\n}}\n"
    )
    others = (
        'const { rowCount } = await run()\nif (done?.["rowCount"]) go()\nconst n = done.count\n'
    )
    commit = fixed(
        project,
        "src/keys.ts",
        code.format("((result as any).rowCount ?? 0)"),
        code.format("result.count"),
        {"src/other.js": others},
        "fix(db): read the count\n\nRevoking never worked.\n\nSigned-off-by: x",
    )
    assert best(project, "--from-commit", "HEAD") == {
        "match": "$RESULT.rowCount",
        "fix": "$RESULT.count",
    }
    assert flagged(project) == ["src/other.js:1", "src/other.js:2"]
    assert project.read("playbook/learnt.md").startswith(
        f"---\nsource: {commit}\n---\n# Read the count\n\nRevoking never worked.\n\n## Fix"
    )
    assert project.run("test").returncode == 0


@pytest.mark.parametrize(
    "after",
    [
        "try {\n    return await load()\n  } catch (error) {\n    report(error)\n    return []\n  }",
        "try {\n    return await load()\n  } catch (cause) {\n    throw new Error('x', { cause })\n  }",
        "return await load()",
    ],
)
def test_the_empty_catch_incident_gives_the_handler_however_it_was_fixed(project, after):
    before = "try {\n    return await load()\n  } catch (e) {\n    return []\n  }"
    code = "async function list() {{\n  {}\n}}\n"
    fixed(project, "a.ts", code.format(before), code.format(after))
    assert best(project, "--from-commit", "HEAD") == {"match": "catch { return [] }"}


@pytest.mark.parametrize("pinned", ["claude-3-5-sonnet-20241022", "claude-sonnet-4-20250514"])
def test_the_latest_incident_gives_a_rule_for_any_such_string(project, pinned):
    code = 'const reply = await client.create({{ model: "{}" }})\n'
    beside = {"b.ts": "f('mistral-small-latest')\nf('latest-news')\nf('ubuntu-latest')\n"}
    fixed(project, "a.ts", code.format("claude-3-5-sonnet-latest"), code.format(pinned), beside)
    rule = best(project, "--from-commit", "HEAD")
    assert rule == {"match": '"$TEXT"', "where": {"$TEXT": {"regex": "-.*-latest$"}}}
    assert flagged(project) == ["b.ts:1"]


FIXES = {
    "an added keyword": (
        "a.py",
        "import requests as r\nr.get(url)\n",
        "import requests as r\nr.get(url, timeout=5)\n",
        "from requests import get\nget(a, headers=h)\nget(a, timeout=1)\ncache.get(a)\n",
        [2],
    ),
    "an added option": (
        "a.js",
        "fetchJson(url, { method: 'GET' })\n",
        "fetchJson(url, { method: 'GET', signal: s })\n",
        "fetchJson(a, { body })\nfetchJson(a, { signal: t, body })\n",
        [1],
    ),
    "an await": (
        "a.js",
        "async function f(a) { await put([hashPassword(a)]) }\n",
        "async function f(a) { await put([await hashPassword(a)]) }\n",
        "async function g(b) {\n  await hashPassword(b)\n  hashPassword(b)\n  return hashPassword(b)\n}\n",
        [3],
    ),
    "a lock": (
        "a.py",
        "def f(self, k):\n    self.cache.pop(k)\n",
        "def f(self, k):\n    with self.lock:\n        self.cache.pop(k)\n",
        "def g(self):\n    self.cache.pop(1)\n    with self.lock:\n        self.cache.pop(2)\n",
        [2],
    ),
    "a step before": (
        "a.py",
        "def f(user):\n    delete_account(user)\n",
        "def f(user):\n    require_admin(user)\n    delete_account(user)\n",
        "def g(u):\n    delete_account(u)\ndef h(u):\n    require_admin(u)\n    delete_account(u)\n",
        [2],
    ),
    "a step after": (
        "a.go",
        'package a\nimport "os"\nfunc f() {\n\tin, _ := os.Open("a")\n\tuse(in)\n}\n',
        'package a\nimport "os"\nfunc f() {\n\tin, _ := os.Open("a")\n\tdefer in.Close()\n\tuse(in)\n}\n',
        'package a\nimport "os"\nfunc g() {\n\tx, _ := os.Open("b")\n}\n'
        'func h() {\n\ty, _ := os.Open("b")\n\ty.Close()\n}\n',
        [4],
    ),
    "a decorator": (
        "a.py",
        '@app.route("/a")\ndef a():\n    return 1\n',
        '@app.route("/a")\n@login_required\ndef a():\n    return 1\n',
        '@app.route("/b")\ndef b(x): pass\n@login_required\n@app.route("/c")\ndef c(): pass\ndef d(): pass\n',
        [1],
    ),
    "a function that others reach through its package": (
        "a.go",
        "package a\nfunc f() { ListenTCP(0) }\n",
        "package a\nfunc f() { ListenTCP(0, false) }\n",
        'package b\nimport "x/a"\nfunc g() { a.ListenTCP(1) }\nfunc h() { a.ListenTCP(1, true) }\n',
        [3],
    ),
    "an operator": ("a.js", "if (a == b) go()\n", "if (a === b) go()\n", "x == 1\nx === 1\n", [1]),
    "a default": (
        "a.py",
        "def f(a, items=[]): pass\n",
        "def f(a, items=None): pass\n",
        "def g(seen=[], b=1): pass\ndef h(seen=()): pass\n",
        [1],
    ),
    "a removed call": ("a.js", "console.log(a)\ngo(a)\n", "go(a)\n", "go()\nconsole.log()\n", [2]),
    "an attribute": (
        "a.tsx",
        "const A = <img src={u} />\n",
        'const A = <img src={u} alt="" />\n',
        'const B = <img src="b" />\nconst C = <img alt="c" src="c" />\n',
        [1],
    ),
    "an argument in Java": (
        "A.java",
        "class A { String f(String s) { return s.toLowerCase(); } }\n",
        "class A { String f(String s) { return s.toLowerCase(Locale.ROOT); } }\n",
        "class B { String g() { return name().toLowerCase(); } }\n",
        [1],
    ),
    "a flag of a command": (
        "a.sh",
        'curl -s "$URL" -o out\n',
        'curl -s --fail "$URL" -o out\n',
        'curl --fail "$A"\ncurl "$B"\n',
        [2],
    ),
    "a wrapper in a template": (
        "a.ts",
        "function f(u) { fetch(`/a/${u.name}`) }\n",
        "function f(u) { fetch(`/a/${encode(u.name)}`) }\n",
        "fetch(`/b?q=${q}`)\nfetch(`/b?q=${encode(q)}`)\nlog(u.name)\n",
        [1],
    ),
    "a wrapper around the one argument": (
        "a.js",
        "function f(res, name) { res.send(name) }\n",
        "function f(res, name) { res.send(escapeHtml(name)) }\n",
        "res.send(title)\nres.send(escapeHtml(title))\nres.send('ok')\n",
        [1],
    ),
    "a comparison with a string": (
        "A.java",
        'class A { boolean f(String s) { return s == "a"; } }\n',
        'class A { boolean f(String s) { return "a".equals(s); } }\n',
        'class B { boolean a = t == "b";\nboolean b = n == 1;\nboolean c = t == null; }\n',
        [1],
    ),
    "a comparison with a library's value": (
        "a.go",
        'package a\nimport "io"\nfunc f(e error) bool { return e == io.EOF }\n',
        'package a\nimport "io"\nfunc f(e error) bool { return errors.Is(e, io.EOF) }\n',
        'package a\nimport "io"\nvar a = err == io.EOF\nvar b = err == nil\n',
        [3],
    ),
    "a fallback": ("a.ts", "f(o.n || 3)\n", "f(o.n ?? 3)\n", "g(a || 'x')\ng(a || b)\n", [1]),
    "an optional chain": (
        "a.js",
        "function f(u) { return u.profile.name }\n",
        "function f(u) { return u.profile?.name }\n",
        "f(a.profile.name)\nf(a.profile?.name)\nf(a.name)\n",
        [1],
    ),
    "an assertion": (
        "a.kt",
        "val n = user!!.name\n",
        "val n = user?.name\n",
        "val a = b!!.size\nval c = d.name\n",
        [1],
    ),
    "an asynchronous callback": (
        "a.js",
        "items.forEach(async (x) => {\n  await save(x)\n})\n",
        "for (const x of items) {\n  await save(x)\n}\n",
        "rows.forEach(async (r) => { await put(r) })\nrows.forEach((r) => { put(r) })\n",
        [1],
    ),
    "a dropped result": (
        "a.go",
        "package a\nfunc f() {\n\tsaveAll(b)\n}\n",
        "package a\nfunc f() {\n\tif err := saveAll(b); err != nil {\n\t\tpanic(err)\n\t}\n}\n",
        "package a\nfunc g() error {\n\tsaveAll(x)\n\terr := saveAll(y)\n\treturn saveAll(z)\n}\n",
        [3],
    ),
    "a handled promise": (
        "a.js",
        "sendMail(u)\n",
        "sendMail(u).catch(report)\n",
        "sendMail(a)\nsendMail(a).catch((e) => log(e))\nawait sendMail(a)\n",
        [1],
    ),
    "a subscript": (
        "a.py",
        'import os\nf(os.environ["A"])\n',
        'import os\nf(os.environ.get("A"))\n',
        'import os\nb = os.environ["B"]\nc = d["B"]\n',
        [2],
    ),
    "a keyword": ("a.js", "var n = 0\n", "let n = 0\n", "var a = f()\nlet b = 1\n", [1]),
    "an exit in the shell": ("a.sh", "cd a\n", "cd a || exit 1\n", "cd b\ncd c || die\n", [1]),
    "a word of SQL": (
        "a.sql",
        "CREATE INDEX i ON users (email);\n",
        "CREATE INDEX CONCURRENTLY i ON users (email);\n",
        "create index j on t (a, b);\ncreate index concurrently k on t (a);\n",
        [1],
    ),
    "a clause of SQL": (
        "a.sql",
        "DELETE FROM a;\n",
        "DELETE FROM a WHERE id = 1;\n",
        "delete from b;\ndelete from b where old;\n",
        [1],
    ),
    "a setting in YAML": (
        "a.yaml",
        "security:\n  privileged: true\n",
        "security:\n  privileged: false\n",
        "- privileged: false\n- {privileged: true}\n",
        [2],
    ),
}


@pytest.mark.parametrize("kind", FIXES)
def test_each_kind_of_fix_finds_its_siblings_and_spares_the_fixed_form(project, kind):
    path, before, after, other, expected = FIXES[kind]
    fixed(project, path, before, after, {f"more/{path}": other})
    assert learn(project, "--from-commit", "HEAD")["written"]
    assert flagged(project) == [f"more/{path}:{line}" for line in expected]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("TIMEOUT = 30\nget(url, retries=3)\n", "TIMEOUT = 60\nget(url, retries=5)\n"),
        ("save(a)\ncheck(a)\n", "check(a)\nsave(a)\n"),
        ("def f(a, n):\n    return a < n\n", "def f(a, n):\n    return a <= n\n"),
        ("def f(a):\n    return a\n", "def f(b):\n    return b\n"),
        ("import os\nx = f('a')\n", 'import sys\n# why\nx = f(\n    "a",\n)\n'),
    ],
)
def test_where_no_honest_rule_exists_it_says_so_and_offers_advice(project, before, after):
    fixed(project, "a.py", before, after)
    done = project.run("add-lesson", "--from-commit", "HEAD", "--yes")
    assert (done.returncode, "no honest rule" in done.stderr, "--advice" in done.stderr) == (
        1,
        True,
        True,
    )
    assert not (project.root / "playbook").exists()


def test_advice_takes_its_words_from_the_commit_and_has_no_rule(project):
    fixed(project, "a.py", "T = 1\n", "T = 2\n", message="Wait longer\n\n## Rule\n```yaml\nx")
    assert (
        project.run("add-lesson", "--from-commit", "HEAD", "--advice", "Measure it.").returncode
        == 0
    )
    [found] = [each for each in project.json("lessons")["lessons"] if each["id"] == "wait-longer"]
    assert (found["title"], found["rules"]) == ("Wait longer", 0)


def test_with_no_input_the_uncommitted_fix_is_used_and_paths_narrow_it(project):
    project.write(
        {**SETTINGS, "a/x.py": "import os\nos.system(c)\n", "b/y.py": "d.has_key(k)\n"}
    ).commit()
    project.write({"a/x.py": "import os\nrun(c)\n", "b/y.py": "k in d\n"})
    assert best(project, "b") == {"match": "$D.has_key($K)", "fix": "$K in $D"}


def test_the_repeated_edit_outranks_the_rest_of_a_commit_and_its_new_tests(project):
    old = "import json, yaml\nyaml.load(a)\nx = json.dumps(a)\nyaml.load(b)\n"
    project.write({**SETTINGS, "a.py": old, "test_a.py": "def test_a(): f()\n"}).commit()
    new = old.replace("load", "safe_load").replace("dumps(a", "dumps(a, indent=2")
    project.write({"a.py": new, "test_a.py": "def test_a(): f()\ndef test_b(): g()\n"}).commit()
    assert best(project, "--from-commit", "HEAD")["match"] == "yaml.load(...)"


def test_a_rule_that_fires_everywhere_is_kept_to_where_it_came_from(project):
    beside = {f"app/m{n}.js": "Date.now()\n" * 10 for n in range(9)} | {
        "hmr/b.js": "f(Date.now())\n"
    }
    fixed(project, "hmr/a.js", "send(1, Date.now())\n", "send(1, monotonic())\n", beside)
    assert best(project, "--from-commit", "HEAD")["paths"] == ["/hmr/"]
    assert flagged(project) == ["hmr/b.js:1"]


def test_a_handler_can_be_given_without_its_try(project):
    project.write({**SETTINGS, "a.ts": "try { f() } catch (e) { return [] }\n"})
    learn(project, "--bad", "catch { return [] }", "--good", "catch (e) { log(e); return [] }")
    assert flagged(project) == ["a.ts:1"]


@pytest.mark.parametrize(
    ("bad", "good", "pattern"),
    [
        ("const n = result.rowCount", "", "$RESULT.rowCount"),
        ("requests.get(url, verify=False)", "", "requests.get(..., verify=False)"),
        ("try { f() } catch (e) { return [] }", "", "catch { return [] }"),
        ("const y = x as any", "const y = x as User", "$X as any"),
        ('import m from "moment"', 'import d from "dayjs"', 'import $M from "moment"'),
        ("SELECT * FROM users", "SELECT id FROM users", "SELECT *"),
    ],
)
def test_a_bad_example_that_no_edit_explains_is_its_own_rule(project, bad, good, pattern):
    project.write(SETTINGS)
    assert best(project, "--bad", bad, *["--good", good] * bool(good)) == {"match": pattern}


def test_the_fix_of_a_command_keeps_its_other_words(project):
    project.write({**SETTINGS, "a.sh": "git push --force origin main\n"})
    learn(project, "--bad", "git push --force", "--good", "git push --force-with-lease")
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("a.sh") == "git push --force-with-lease origin main\n"


def test_the_fix_of_a_template_keeps_its_wording(project):
    code = "function f(q) {{ fetch(`/a?q=${{{}}}`) }}\n"
    fixed(project, "a.js", code.format("q"), code.format("encode(q)"), {"b.js": "fetch(`/b/${n}`)"})
    learn(project, "--from-commit", "HEAD")
    project.run("check", "--fix", "--unsafe-fixes")
    assert project.read("b.js") == "fetch(`/b/${encode(n)}`)"


def test_beside_examples_a_commit_gives_only_the_words_and_the_source(project):
    commit = fixed(project, "a.js", "T = 1\n", "T = 2\n", message="Read the count")
    assert best(project, "--from-commit", "HEAD", "--bad", "eval(a)") == {"match": "eval(...)"}
    assert f"source: {commit}\n---\n# Read the count" in project.read("playbook/learnt.md")


def test_further_examples_generalise_the_rule(project):
    project.write(
        {
            **SETTINGS,
            "a.py": "import os\nos.popen(x)\nos.system(y)\nos.getcwd()\n",
            "good.py": "run([c])\n",
        }
    )
    learn(
        project,
        "--bad",
        "os.system(c)",
        "--bad",
        "os.popen(c)",
        "--good",
        "good.py",
        "--not",
        "os.getcwd()",
    )
    assert flagged(project) == ["a.py:2", "a.py:3"]
    assert project.run("test").returncode == 0


@pytest.mark.parametrize("spared", ["b.ts:2", "table.rowCount"])
def test_what_must_stay_unflagged_does_and_becomes_a_good_example(project, spared):
    beside = {"b.ts": "const a = done.rowCount\nconst b = table.rowCount\n"}
    fixed(project, "a.ts", "use(result.rowCount)\n", "use(result.count)\n", beside)
    learn(project, "--from-commit", "HEAD", "--not", spared)
    assert flagged(project) == ["b.ts:1"]
    assert "table.rowCount" in project.read("playbook/learnt.md").partition("## Good")[2]


@pytest.mark.parametrize("code", ["import time\ntime.sleep(3)\n", "x = 1\n"])
def test_a_pattern_alone_gives_a_lesson_that_passes_its_test(project, code):
    project.write({**SETTINGS, "a.py": code})
    assert best(project, "--pattern", "time.sleep(...)") == {"match": "time.sleep(...)"}
    assert project.run("test").returncode == 0


def test_a_pattern_is_proved_on_the_commit_that_it_is_given_with(project):
    fixed(project, "a.py", "n = old(1)\nkeep()\n", "n = new(1)\nkeep()\n")
    wrong = project.run("add-lesson", "--from-commit", "HEAD", "--pattern", "keep()", "--yes")
    assert (wrong.returncode, "does not flag code that this commit fixed" in wrong.stderr) == (
        2,
        True,
    )
    learn(project, "--from-commit", "HEAD", "--pattern", "old(...)")
    assert "## Good\n```python\nn = new(1)\n```" in project.read("playbook/learnt.md")


def test_nothing_is_written_on_a_dry_run_or_with_no_terminal_and_no_choice(project):
    fixed(project, "a.js", "use(r.rowCount)\n", "use(r.count)\n", {"b.js": "q.rowCount\n"})
    dry = project.run("add-lesson", "--from-commit", "HEAD", "--dry-run")
    assert (dry.returncode, "## Rule" in dry.stdout) == (0, True)
    undecided = project.run("add-lesson", "--from-commit", "HEAD")
    assert (undecided.returncode, "--yes" in undecided.stderr) == (1, True)
    listed = project.json("add-lesson", "--from-commit", "HEAD")
    assert listed["candidates"][0]["hits"] == [
        {"path": "b.js", "line": 1, "column": 1, "code": "q.rowCount"}
    ]
    assert project.git("status", "--porcelain") == ""
    chosen = project.json("add-lesson", "--from-commit", "HEAD", "--candidate", "2")
    assert listed["candidates"][1]["rule"]["match"] in project.read(chosen["lesson"]["path"])


def test_a_lesson_is_never_overwritten_and_yes_only_mentions_one_that_covers_it(project):
    text = lesson({"languages": ["js", "ts"], "match": "$X.rowCount"}, bad="a.rowCount", good="a.n")
    fixed(project, "a.js", "r.rowCount\n", "r.count\n", {"playbook/db/rows.md": text})
    refused = project.run("add-lesson", "--from-commit", "HEAD", "--yes", "--id", "Rows")
    assert (refused.returncode, "already a lesson" in refused.stderr) == (2, True)
    answer = learn(project, "--from-commit", "HEAD")
    assert (answer["covered_by"], answer["written"]) == (["rows"], True)
    assert project.read("playbook/db/rows.md") == text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "no uncommitted edit"),
        (("--from-commit", "HEAD"), "first commit"),
        (("--from-commit", "nowhere"), "no commit `nowhere`"),
        (("--bad", "f(", "--good", "g()", "--language", "python"), "do not all parse"),
        (("--bad", "src/gone.py", "--good", "g()"), "no such file"),
        (("--bad", "f()", "g()"), "its own `--bad`"),
        (("--bad", "f()", "--good", "f()"), "also given as a good one"),
        (("--bad", "f()", "--good", "g()", "--not", "a.py:9"), "no such line"),
        (("--pattern", "f((", "--language", "python"), "does not parse"),
        (("--advice", "Mind.", "--id", "../up"), "cannot be an id"),
    ],
)
def test_bad_input_is_refused_with_its_cause(project, arguments, cause):
    project.write({"a.py": "x = 1\n"}).commit()
    done = project.run("add-lesson", "--yes", *arguments)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_merge_gives_what_it_brought_in(project):
    project.write({**SETTINGS, "a.js": "r.rowCount\n"}).commit()
    project.git("checkout", "-qb", "fix")
    project.write({"a.js": "r.count\n"}).commit()
    project.git("checkout", "-q", "main")
    project.write({"b.js": "x()\n"}).commit()
    project.git(
        "merge", "-q", "--no-ff", "fix", "-m", "Merge pull request #1 from a/fix\n\nRead count"
    )
    assert best(project, "--from-commit", "HEAD")["match"] == "$R.rowCount"
    assert "# Read count\n" in project.read("playbook/learnt.md")


def test_a_shallow_clone_says_how_to_get_the_parent(project, tmp_path_factory):
    fixed(project, "a.js", "r.rowCount\n", "r.count\n")
    clone = Folder(tmp_path_factory.mktemp("clone"))
    clone.git("clone", "-q", "--depth", "1", project.root.as_uri(), ".")
    done = clone.run("add-lesson", "--from-commit", "HEAD", "--yes")
    assert (done.returncode, "git fetch --deepen=1" in done.stderr) == (2, True)


def test_a_fix_is_found_in_a_renamed_file_with_crlf_among_binary_files(project):
    code = "\ufeff// café\r\n" + "".join(f"step{n}()\r\n" for n in range(9))
    project.write({**SETTINGS, "a.js": code + "use(r.rowCount)\r\n", "i.png": b"\0\1"}).commit()
    project.git("mv", "a.js", "b é.js")
    project.write({"b é.js": code + "use(r.count)\r\n", "i.png": b"\0\2"}).commit()
    assert best(project, "--from-commit", "HEAD")["match"] == "$R.rowCount"
    binary = project.run("add-lesson", "--from-commit", "HEAD", "--yes", "i.png")
    assert (binary.returncode, "binary" in binary.stderr) == (1, True)


def test_a_commit_of_500_files_gives_its_one_repeated_edit(project):
    def files(method, step):
        return {
            f"m{n}.py": f"N = {n + step}\n" + f"log.{method}(N)\n" * (n % 50 == 0)
            for n in range(500)
        }

    project.write({**SETTINGS, **files("warn", 0)}).commit()
    project.write(files("warning", 1)).commit()
    assert best(project, "--from-commit", "HEAD")["match"] == "log.warn(...)"


def test_the_rule_does_not_depend_on_the_code_around_the_fix(tmp_path):
    chance = random.Random(5)
    filler = ["n = count(a)", "# why", "", "if a:\n        b()", "print(f'{a}')", "a = [1, 2]"]
    rules = []
    for attempt in range(4):
        lines = chance.choices(filler, k=6)
        lines.insert(
            chance.randrange(7), chance.choice(["return CALL", "x = [CALL]", "use(CALL, 1)"])
        )
        code = "import tempfile\ndef f(a):\n    " + "\n    ".join(lines) + "\n"
        project = Folder(tmp_path / str(attempt))
        fixed(
            project,
            "a.py",
            *(code.replace("CALL", f"tempfile.{name}(a)") for name in ("mktemp", "mkstemp")),
        )
        rules.append(best(project, "--from-commit", "HEAD"))
    assert rules == [{"match": "tempfile.mktemp(...)", "fix": "tempfile.mkstemp(...)"}] * 4
