"""One shell or SQL rule applies wherever such code stands, and points at the host's own text."""

import pytest

from harness import findings, lines
from tables import Row, table

PUSH = "git push ... --force"
COUNT = "COUNT(*) > 0"
WORKFLOW = ".github/workflows/ci.yml"


def flagged(pattern, language, path, code, **keys):
    """Return the text under each finding, which must not depend on how the file was saved."""
    results = []
    for saved in (code, "\ufeff" + code.replace("\n", "\r\n")):
        rows, texts = code.split("\n"), []
        for each in findings(pattern, saved, language, path, **keys):
            assert each.lesson == "rule"
            span = rows[each.line - 1 : each.end_line]
            span[-1] = span[-1][: each.end_column - 1]
            texts.append("\n".join(span)[each.column - 1 :])
        results.append(texts)
    assert results[0] == results[1]
    return results[0]


def steps(*scripts):
    return "on: push\njobs:\n  a:\n    steps:\n" + "".join(f"    - {each}\n" for each in scripts)


@pytest.mark.parametrize(
    ("path", "code", "text"),
    [
        (WORKFLOW, steps("run: echo é && git push -f # why"), "git push -f"),
        (WORKFLOW, steps("run: git push\n        a -f"), "git push\n        a -f"),
        (WORKFLOW, steps("run: 'echo ''a''; git push -f ''b'''"), "git push -f ''b''"),
        (WORKFLOW, steps(r'run: "echo \u00e9\ngit push -f \"b\""'), r"git push -f \"b\""),
        (WORKFLOW, steps("run: | # git\n        a\n\n        git push -f"), "git push -f"),
        (WORKFLOW, steps("run: >-\n        git push\n        -f"), "git push\n        -f"),
        (WORKFLOW, steps("run: git push ${{ a || 'b' }} -f"), "git push ${{ a || 'b' }} -f"),
        (WORKFLOW, steps("run: echo 'open", "run: git push -f"), "git push -f"),
        ("action.yml", "runs:\n  steps:\n  - {run: git push -f, shell: bash}\n", "git push -f"),
        (".gitlab-ci.yml", ".a: &a\n- git push -f\nb:\n  script:\n  - *a\n", "git push -f"),
        ("ci/ship.yml", "a:\n  stage: b\n  script: git push -f\n", "git push -f"),
        (
            "package.json",
            r'{"scripts": {"a": "echo \"é\" && git push -f \"b\""}}',
            r"git push -f \"b\"",
        ),
        (
            "Makefile",
            "a: b\n\t@-git push \\\n\t  $(REMOTE) $$x -f\n",
            "git push \\\n\t  $(REMOTE) $$x -f",
        ),
        ("a.mk", "GIT ?= git\na: ; $(GIT) push $(word 1,$@) -f\n", "$(GIT) push $(word 1,$@) -f"),
        (
            "a.py",
            'import subprocess as s\ns.run(["git", "push", a, *b, "-f"])',
            '"git", "push", a, *b, "-f"',
        ),
        ("a.py", 'import os\nos.system(f"cd {a}\\ngit push -f {b}")', "git push -f {b}"),
        (
            "a.py",
            'c = ("git " # push\n r"push -f")\nsubprocess.run(c.split())',
            'git " # push\n r"push -f',
        ),
        ("a.py", 'subprocess.call(args=["sh", "-c", "git push -f"])', "git push -f"),
        (
            "a.py",
            'GIT = ["git"]\nsubprocess.run(["a"])\nsubprocess.run(("git", "push") + ("-f",))',
            '"git", "push") + ("-f"',
        ),
        (
            "a.ts",
            "import { execSync as x } from 'node:child_process'\nx(`git push ${a} -f`)",
            "git push ${a} -f",
        ),
        (
            "a.js",
            "require('child_process').spawn('git', ['push', '-f'], {})",
            "'git', ['push', '-f'",
        ),
        (
            "a.py",
            'c = ["git", "push"]\nc.append("-f")\nsubprocess.run(c)',
            '"git", "push"]\nc.append("-f"',
        ),
        ("a.ts", "const x = promisify(child_process.exec)\nx('git push -f')", "git push -f"),
        ("a.mjs", "await $`git push -f`", "git push -f"),
        (
            "a.go",
            'package a\nimport "os/exec"\nvar c = exec.CommandContext(x, "git", "push", "-f")',
            '"git", "push", "-f"',
        ),
        (
            "A.java",
            'class A { Object p = new ProcessBuilder(List.of("git", "push", "-f")); }',
            '"git", "push", "-f"',
        ),
        (
            "A.java",
            'class A { Object p = Runtime.getRuntime().exec("git push " + a + " -f"); }',
            'git push " + a + " -f',
        ),
        (
            "a.kt",
            'val p = ProcessBuilder().command("git", "push", "$a", "-f")\n',
            '"git", "push", "$a", "-f"',
        ),
        (".husky/pre-push", "npm test\ngit push -f\n", "git push -f"),
        ("Dockerfile", "FROM a\nrun --mount=type=ssh cd a && git push -f", "git push -f"),
        ("a/Dockerfile.ci", "RUN git push \\ \n # why\n\n -f\n", "git push \\ \n # why\n\n -f"),
        ("Containerfile", "# escape=`\nRUN git push `\n -f `\n", "git push `\n -f"),
        ("a.Dockerfile", 'ONBUILD RUN ["git", "push", "-f"]\n', '"git", "push", "-f"'),
        ("Dockerfile", 'RUN ["sh", "-c", "a; git push -f"]\n', "git push -f"),
        ("Dockerfile", "RUN <<'EOF'\nset -e\ngit push -f\nEOF\nUSER a\n", "git push -f"),
        ("Dockerfile", "RUN bash <<EOF\ngit push -f\nEOF\n", "git push -f"),
    ],
)
def test_shell_is_found_at_its_place_in_the_host(path, code, text):
    assert flagged(PUSH, "bash", path, code) == [text]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (WORKFLOW, steps("name: git push -f", "{run: git push -f, shell: python}")),
        (WORKFLOW, "defaults: {run: {shell: pwsh}}\n" + steps("run: git push -f")),
        ("a.yml", "help:\n  script: git push -f\n"),
        ("a.json", '{"scripts": {"a": "git push -f"}}'),
        ("Makefile", "A = git push -f\ndefine B\n\tgit push -f\nendef\nc:\n\t@# git push -f\n"),
        (
            "a.py",
            'import subprocess\nprint("git push -f")\nsubprocess.run(["echo", "; git push -f"])',
        ),
        ("a.py", 'import subprocess\nsubprocess.run(["git", "push", "a -f"])'),
        ("a.ts", "pattern.exec('git push -f')"),
        ("Dockerfile", "# RUN git push -f\nLABEL a=\\\n  RUN git push -f\nRUN echo git push -f\n"),
        ("Dockerfile", "COPY <<A /a\nRUN git push -f\nA\nRUN cat <<B > b\ngit push -f\nB\n"),
        ("Dockerfile", 'SHELL ["pwsh", "-c"]\nRUN if ($a) { git push -f }\n'),
        ("Dockerfile", "RUN <<A\n#!/usr/bin/env python\nprint('git push -f')\nA\n"),
    ],
)
def test_other_text_is_not_shell(path, code):
    assert flagged(PUSH, "bash", path, code) == []


STEPS = [
    (
        WORKFLOW,
        steps("run: plan", "uses: a", "run: ship") + "  b:\n    steps:\n    - run: ship\n",
        10,
    ),
    (
        ".gitlab-ci.yml",
        ".a: {before_script: [plan]}\n.b: {script: [ship]}\nc: {extends: [.a, .b]}\n"
        "d: {script: [!reference [.a, before_script], ship]}\ne: {script: [ship]}\n",
        5,
    ),
    ("package.json", '{"scripts": {"prea": "plan", "a": "ship",\n"b": "ship"}}', 2),
    ("Dockerfile", "FROM a\nRUN plan\nRUN ship\nFROM b\nRUN ship\n", 5),
    ("Makefile", "a:\n\tplan\nb: a\n\tship\nc:\n\tship\n", 6),
    (
        "a.py",
        'import os\ndef f():\n    os.system("ship")\n    os.system("plan")\n    os.system("ship")',
        3,
    ),
]


@table(
    Row("ship", code, "bash", path, not_preceded_by="plan", expected=line)
    for path, code, line in STEPS
)
def test_a_step_sees_the_earlier_steps_of_its_own_job(row):
    assert row.lines == [row.expected]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", 'c = ["git", "push"]\nif a:\n    c += ["-f"]\nsubprocess.run(c)'),
        ("a.py", 'from subprocess import (\n    call as c,\n)\nc("git push -f")'),
        (
            "a.go",
            'package a\nfunc f() {\na := []string{"push"}\na = append(a, "-f")\n'
            'exec.Command("git", a...)\n}',
        ),
        ("Makefile", "a:\n\t$(Q)git push -f\n"),
        ("Makefile", "a:\n\t$(GIT) push -f\n"),
        (WORKFLOW, steps("run: git push -f") + "    runs-on: windows-2022\n"),
    ],
)
def test_a_command_is_found_however_it_is_put_together(path, code):
    assert len(flagged(PUSH, "bash", path, code)) == 1


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("package.json", '{"scripts": {"a": "b" "c": "git push -f"}}'),
        (WORKFLOW, steps("run: git push -f && echo a: b")),
    ],
)
def test_a_script_in_a_broken_host_is_not_passed_in_silence(path, code):
    assert [each.lesson for each in findings(PUSH, code, "bash", path)] == ["unparsed-code"]
    assert not findings(PUSH, code.replace("push -f", "log"), "bash", path)


def test_a_comment_of_either_language_suppresses():
    ignore = "# guardlint: ignore[rule] a mirror"
    code = steps(f"run: |\n        {ignore}\n        git push -f", f"run: git push -f {ignore}")
    assert lines(PUSH, code, "bash", WORKFLOW) == []
    assert lines(PUSH, f"a:\n{ignore}\n\tgit push -f\n", "bash", "Makefile") == []
    assert lines(PUSH, f"{ignore}\nRUN git push -f\n", "bash", "Dockerfile") == []
    assert lines(PUSH, f"RUN a && \\\n{ignore}\n  git push -f\n", "bash", "Dockerfile") == []


@pytest.mark.parametrize(
    ("path", "code", "text"),
    [
        ("a.py", 'q = "SELECT é,\\n\\tCOUNT(*) > 0 FROM t"', COUNT),
        ("a.py", 'q = """\n-- why\nselect count(*)\n  > 0 from t"""', "count(*)\n  > 0"),
        ("a.py", 'q = ("SELECT COUNT(*) "\n f"> 0 FROM {t}")', 'COUNT(*) "\n f"> 0'),
        ("a.py", 'q = " ".join(["SELECT a", "FROM t HAVING COUNT(*)", "> 0"])', 'COUNT(*)", "> 0'),
        ("a.ts", "const q = sql<Row[]>`${a} and count(*) > 0`", "count(*) > 0"),
        ("a.ts", "db.$queryRaw`SELECT COUNT(*) > 0 FROM ${t}`", COUNT),
        ("a.js", "q = 'SELECT ' + a + ', COUNT(*) > 0 FROM t'", COUNT),
        ("a.js", "q.havingRaw('COUNT(*) > 0')", COUNT),
        ("a.go", "package a\nconst q = `\nSELECT COUNT(*) > 0 FROM t WHERE a = $1`", COUNT),
        (
            "A.java",
            'class A { @Query("""\n    SELECT a,\n    COUNT(*) > 0 FROM t""") void f() {} }',
            COUNT,
        ),
        ("a.kt", 'val q = """\n  SELECT $a, COUNT(*) > 0 FROM t\n""".trimIndent()\n', COUNT),
    ],
)
def test_sql_is_found_at_its_place_in_the_host(path, code, text):
    assert flagged(COUNT, "sql", path, code) == [text]


@pytest.mark.parametrize(
    "code",
    [
        'def f():\n    """SELECT COUNT(*) > 0 FROM t"""',
        '# "SELECT COUNT(*) > 0 FROM t"',
        'a = "Avoid SELECT COUNT(*) > 0 FROM t"',
        'a = "Select from the list where count(*) > 0"',
        'a = "SELECT COUNT(*) > 0 is slow."',
    ],
)
def test_prose_is_not_sql(code):
    assert flagged(COUNT, "sql", "a.py", code) == []


def test_a_constant_is_read_as_a_part_of_the_query():
    code = 'MINE = " WHERE a = 1"\nb = "DELETE FROM t" + MINE\nc = "DELETE FROM t"\n'
    assert lines("DELETE FROM $T", code, "sql", "a.py", not_has="WHERE") == [3]
