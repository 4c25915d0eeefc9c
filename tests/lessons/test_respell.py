"""`guardlint test` warns of spellings of a Bad example that escape its rule."""

import re

import pytest

from harness import lesson

CASES = [
    (
        "typescript",
        r"result\.rowCount",
        "$R.rowCount",
        "const n = result.rowCount",
        {"an optional chain", "a cast", "another layout"},
    ),
    (
        "python",
        r"time\.sleep\(5\)",
        "time.sleep(5)",
        "import time\ntime.sleep(5)",
        {"an import alias", "a local constant", "another layout"},
    ),
    (
        "go",
        r"time\.\s*Sleep",
        "time.Sleep(...)",
        'import "time"\nfunc f() {\n\ttime.Sleep(5)\n}',
        {"an import alias"},
    ),
    (
        "javascript",
        r"\bexec\(\s*",
        "exec(...)",
        'import { exec } from "child_process"\nexec("ls")',
        {"an import alias"},
    ),
]


@pytest.mark.parametrize(("language", "text", "match", "bad", "kinds"), CASES)
def test_a_text_rule_is_warned_of_what_a_pattern_sees_through(
    project, language, text, match, bad, kinds
):
    project.write({"guardlint.toml": "builtin = false\n"})
    for key, value in (("text", text), ("match", match)):
        rule = {"languages": [language], key: value}
        project.write({f"playbook/{key}.md": lesson(rule, bad=bad, good="other")})
    by_match, by_text = project.json("test")["lessons"]
    said = {re.search(r"escapes with (.*):", each["message"])[1] for each in by_text["warnings"]}
    assert (said, by_match["warnings"]) == (kinds, [])


def test_a_warning_shows_the_spelling_and_fails_nothing(project):
    rule = {"languages": ["js"], "text": r"r\.\s*rowCount"}
    done = project.write({"playbook/a.md": lesson(rule, bad="r.rowCount", good="r.n")}).run(
        "test", "a"
    )
    assert done.returncode == 0
    assert (
        "playbook/a.md:12: warning a: this Bad example escapes with an optional chain:\n    r?.rowCount\n"
        in done.stdout
    )
    assert done.stdout.endswith("all pass, 1 warning.\n")
