"""The baseline, `--base`, the after-edit hook and `replay` agree on which finding is new."""

import json

import pytest

from branched import BARE, SETTINGS, edit
from gated import InProcess
from harness import lesson

RULES = [
    {"languages": ["typescript"], "match": ["$R.rowCount", "catch { return [] }"]},
    {"languages": ["python"], "match": "sleep(...)"},
]
COUNT = "export function get(db) {\n  const r = db.get(1)\n  return { n: r.rowCount }\n}\n"
HANDLER = """\
export async function list(id) {
  try {
    return await fetchRows(id, "all rows")
  } catch {
    return []
  }
}
"""
CALLER = "export async function list(id) {\n  return cached(read(id))\n}\n"
EXTRACTED = HANDLER.replace("list", "read")
OTHER = "export function other(db) {\n  const r = db.get(2)\n  return { n: 0 }\n}\n"
FIXED = COUNT.replace("rowCount", "count")
SECOND = COUNT.replace("  return", "  log(r.rowCount)\n  return")
WIDE = "send({\n" + "".join(f"  k{n}: v{n},\n" for n in range(20)) + "  n: r.rowCount,\n})\n"
LONG_NAME = "resultOfTheStatementThatWasRun"

# The files before and after, and the number of findings that are then new.
EDITS = {
    "variable renamed": (
        {"a.ts": COUNT},
        {"a.ts": COUNT.replace(" r", " result").replace("resulteturn", "return")},
        0,
    ),
    "field renamed": ({"a.ts": COUNT}, {"a.ts": COUNT.replace("n:", "total:")}, 0),
    "sibling field": (
        {"a.ts": COUNT},
        {"a.ts": COUNT.replace("{ n", "{ ok: isOk(db), at: now(), n")},
        0,
    ),
    "fields in a long statement": (
        {"a.ts": WIDE},
        {"a.ts": WIDE.replace("  n:", "".join(f"  x{n}: y{n},\n" for n in range(9)) + "  n:")},
        0,
    ),
    "renamed and wrapped": (
        {"a.ts": "use(first, second, r.rowCount)\n"},
        {"a.ts": f"use(\n  first,\n  second,\n  {LONG_NAME}.rowCount,\n);\n"},
        0,
    ),
    "helper renamed": ({"a.ts": HANDLER}, {"a.ts": HANDLER.replace("fetchRows", "load")}, 0),
    "string reworded": (
        {"a.ts": HANDLER},
        {"a.ts": HANDLER.replace("all rows", "each, it's said")},
        0,
    ),
    "prefix dropped": ({"a.py": "sleep(1, u'a')\n"}, {"a.py": 'sleep(1, "a")\n'}, 0),
    "function renamed, its name still called": (
        {"a.ts": COUNT},
        {"a.ts": COUNT.replace("n get", "n read")},
        0,
    ),
    "function and helper renamed": (
        {"a.ts": HANDLER},
        {"a.ts": HANDLER.replace("list", "every").replace("fetchRows", "load")},
        0,
    ),
    "function moved": ({"a.ts": COUNT + OTHER}, {"a.ts": OTHER, "b.ts": COUNT}, 0),
    "function moved, helper renamed": (
        {"a.ts": HANDLER + OTHER},
        {"a.ts": OTHER, "b.ts": HANDLER.replace("fetchRows", "load")},
        0,
    ),
    "file renamed": ({"a.ts": WIDE}, {"a.ts": None, "b.ts": WIDE}, 0),
    "copy": ({"a.ts": COUNT}, {"b.ts": COUNT}, 1),
    "second in the function": ({"a.ts": COUNT}, {"a.ts": SECOND}, 1),
    "second, and a rename": ({"a.ts": COUNT}, {"a.ts": SECOND.replace("n:", "total:")}, 1),
    "swap into another function": (
        {"a.ts": COUNT + OTHER},
        {"a.ts": FIXED + OTHER.replace("n: 0", "n: r.rowCount")},
        1,
    ),
    "function extracted": ({"a.ts": HANDLER}, {"a.ts": CALLER + EXTRACTED}, 0),
    "method extracted, with other names": (
        {"a.py": "class A:\n    def run(self):\n        sleep(self.delay * 2)\n"},
        {
            "a.py": "class A:\n    def run(self):\n        self._pause()\n\n"
            "    def _pause(self):\n        sleep(self.wait * 2)\n"
        },
        0,
    ),
    "extracted twice": (
        {"a.ts": HANDLER},
        {
            "a.ts": CALLER.replace("(id))", "(id), more(id))")
            + EXTRACTED
            + EXTRACTED.replace("read", "more")
        },
        1,
    ),
    "swap into a new function that only a comment names": (
        {"a.ts": HANDLER},
        {"a.ts": CALLER.replace("read(id))", "id) // as read does") + EXTRACTED},
        1,
    ),
    "swap in the function": (
        {"a.ts": HANDLER},
        {
            "a.ts": HANDLER.replace(
                "return []\n  }",
                "throw fail()\n  }\n  try { return await older(id, 'b') } catch { return [] }",
            )
        },
        1,
    ),
    "function replaced by another": (
        {"a.ts": HANDLER},
        {
            "a.ts": HANDLER.replace("list", "save").replace(
                'fetchRows(id, "all rows")', "db.put(id)"
            )
        },
        1,
    ),
}


def begun(project, files):
    project = InProcess(project.root)
    project.write({SETTINGS: BARE, "playbook/r.md": lesson(RULES), **files})
    return project, project.commit()


def told_after_edit(project, name):
    event = {"hook_event_name": "PostToolUse", "tool_input": {"file_path": name}}
    answer = project.run("hook", "claude", stdin=json.dumps(event)).stdout
    return answer.count(f"  {name}:")


def count(report):
    return sum(finding["lesson"] == "r" for finding in report["findings"])


@pytest.mark.parametrize("name", EDITS)
def test_every_front_end_counts_the_same_new_findings(project, name):
    before, after, new = EDITS[name]
    project, base = begun(project, before)
    project.run("baseline")
    assert project.check().baselined
    edit(project, after)
    written = [path for path, text in after.items() if text]
    found = {
        "baseline": count(project.json("check")),
        "its files": count(project.json("check", written[-1])),
    }
    (project.root / "guardlint-baseline.txt").unlink()
    found["base"] = count(project.json("check", "--base", base))
    found["hook"] = told_after_edit(project, written[-1])
    project.commit()
    steps = project.json("replay", "r", "--since", base)["commits"]
    found["replay"] = sum(len(step["introduced"]) for step in steps)
    # History counts mistakes, so there the same code in another function is no further one.
    replayed = 0 if name.startswith("swap into") else new
    assert found == {**dict.fromkeys(found, new), "replay": replayed}


def test_of_two_findings_that_are_the_same_the_added_one_is_reported(project):
    code = "function f(r) {\n  a()\n  use(r.rowCount)\n  b()\n}\n"
    project, base = begun(project, {"a.ts": code})
    project.write({"a.ts": code.replace("  a()", "  use(r.rowCount)\n  a()")})
    assert [each["line"] for each in project.json("check", "--base", base)["findings"]] == [2]


def test_a_swap_into_a_function_that_was_already_called_is_new_under_a_base(project):
    calls = "function get(r) {\n  other(r)\n  use(r.%s)\n}\nfunction other(r) {\n  use(r.%s)\n}\n"
    project, base = begun(project, {"a.ts": calls % ("rowCount", "count")})
    project.write({"a.ts": calls % ("count", "rowCount")})
    assert count(project.json("check", "--base", base)) == 1


def test_a_line_that_is_rewritten_in_its_place_is_not_new_under_a_base(project):
    project, base = begun(project, {"a.ts": COUNT})
    project.write({"a.ts": COUNT.replace("return { n: r.rowCount }", "if (r.rowCount > 0) go()")})
    assert count(project.json("check", "--base", base)) == 0


def test_a_rename_across_thousands_of_findings_keeps_them_all_frozen(project):
    code = "".join(f"record(k{n}, r.rowCount)\n" for n in range(2000))
    project, _ = begun(project, {"a.ts": code})
    project.run("baseline")
    assert project.write({"a.ts": code.replace("record", "note")}).json("check")["findings"] == []


def test_fix_lowers_a_stale_baseline_and_takes_nothing_in(project):
    project, _ = begun(project, {"a.ts": COUNT, "b.ts": HANDLER})
    project.run("baseline")
    done = project.write({"a.ts": FIXED, "c.ts": WIDE}).run("check", "--fix")
    assert "Lowered guardlint-baseline.txt to 1 entry" in done.stderr
    assert [each["path"] for each in project.json("check")["findings"]] == ["c.ts"]


def test_a_blank_line_or_a_comment_changes_no_length(project):
    limits = BARE + "[metrics]\nfile-length = 3\nfunction-length = 3\n"
    project, base = begun(project, {SETTINGS: limits, "a.ts": OTHER})
    project.write({"a.ts": OTHER.replace("  return", "\n  // why\n  /* and\n  why */\n  return")})
    assert project.json("check", "--base", base)["findings"] == []
    messages = [each["message"] for each in project.json("check")["findings"]]
    assert ["has 4 lines of code" in each for each in messages] == [True, True]
