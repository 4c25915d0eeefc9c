"""A frozen finding is recognised after a move or a reformat, and a new one is not."""

import pytest

from baselined import CLEAN, REVOKE, ROWCOUNT, STALE, fixed, frozen, lower, verdict
from harness import lesson

REFORMATTED = """\
export function revoke(db, id) {
    const result = db.run("revoke", id);
    return report(
        (result
            .rowCount) > 0, // the driver's count
        /* why */ "revoked",
    );
}
"""


@pytest.mark.parametrize(
    "files",
    [
        {"a.ts": "// A heading\n\n" + CLEAN + REVOKE},
        {"a.ts": REFORMATTED},
        {"a.ts": "\ufeff" + REFORMATTED.replace("\n", "\r\n")},
        {"src/renamed.tsx": REVOKE},
        {"a.ts": CLEAN, "clean.ts": CLEAN + REFORMATTED},
        {"a.ts": REVOKE.replace("revoke(", "withdraw(").replace("'revoke'", "'w'")},
        {"a.ts": REVOKE.replace("  const", "  audit(id)\n  const").replace("db, id", "db, id, by")},
    ],
    ids=["shifted", "reformatted", "crlf", "renamed", "moved", "function renamed", "edited nearby"],
)
def test_the_same_finding_in_another_shape_or_place_passes(project, files):
    frozen(project, {"a.ts": REVOKE})
    (project.root / "a.ts").unlink()
    project.write(files)
    assert verdict(project) == []
    assert [verdict(project, name) for name in files] == [[]] * len(files)
    assert lower(project)[:3] == (1, 0, 0)
    assert verdict(project) == []


def test_black_and_an_edit_to_a_matched_function_change_nothing(project):
    rule = {"languages": ["python"], "match": ["def test_big(...): ...", "sleep(...)"]}
    code = "def test_big(a):\n    x = 1\n    if x: sleep(.5, U'a')\n"
    frozen(project, {"a.py": code}, big=lesson(rule))
    after = 'def test_big(\n    a,  # why\n):\n    y = 2\n    if y:\n        sleep(0.5, u"a")\n'
    assert verdict(project.write({"a.py": after})) == []


def test_handlers_that_look_alike_are_told_apart_by_what_they_guard(project):
    rule = {"languages": ["typescript"], "match": "catch {}"}
    frozen(project, {"a.ts": "try { load() } catch {}\n"}, empty=lesson(rule))
    assert verdict(project.write({"a.ts": "try { load(); more() } catch {}\n"})) == []
    project.write({"a.ts": "try { load() } catch { log() }\ntry { save() } catch {}\n"})
    assert verdict(project) == [("empty", "a.ts"), STALE]


def test_a_handler_is_not_changed_by_its_neighbours(project):
    rule = {"languages": ["python"], "match": "except Exception: pass"}
    code = "try:\n    load()\nexcept Exception:\n    pass\n"
    frozen(project, {"a.py": code}, empty=lesson(rule))
    more = code.replace("except", "except OSError:\n    log()\nexcept") + "finally:\n    close()\n"
    assert verdict(project.write({"a.py": more})) == []


def test_gos_error_checks_are_told_apart_by_the_call_before_them(project):
    rule = {"languages": ["go"], "match": "if err != nil { return nil }"}
    check = "\terr = {}()\n\tif err != nil {{\n\t\treturn {}\n\t}}\n"

    def code(first, second):
        body = check.format("load", first) + check.format("save", second)
        return {"a.go": f"package a\nfunc f() (err error) {{\n{body}}}\n"}

    frozen(project, code("nil", "err"), lost=lesson(rule))
    assert verdict(project.write(code("err", "nil"))) == [("lost", "a.go"), STALE]


def test_an_edit_far_away_in_a_long_statement_changes_nothing(project):
    code = "const all = {" + "".join(f"k{n}: {n}, " for n in range(60)) + "n: r.rowCount}\n"
    frozen(project, {"a.ts": code}).write({"a.ts": code.replace("k3: 3", "k3: 4, extra: 5")})
    assert verdict(project) == []


def test_code_that_is_exported_or_a_union_that_is_wrapped_stays_the_same(project):
    frozen(project, {"a.ts": "const n = (r): A | B => r.rowCount\n"})
    moved = "export const n = (r):\n  | A\n  | B => r.rowCount\n"
    assert verdict(project.write({"a.ts": "import { n } from './b'\n", "b.ts": moved})) == []


def test_code_outside_a_function_cannot_be_swapped_for_its_twin_in_another_file(project):
    code = "use(r.rowCount)\n"
    frozen(project, {"a.ts": code}).write({"a.ts": fixed(code), "b.ts": code})
    assert verdict(project) == [("rowcount", "b.ts"), STALE]


@pytest.mark.parametrize("padding", ["", "1 + " * 60])
def test_fixing_one_finding_of_a_statement_does_not_make_the_other_new(project, padding):
    code = f"use(a.rowCount, b.rowCount, {padding}1)\n"
    frozen(project, {"a.ts": code}).write({"a.ts": code.replace("a.rowCount", "a.count")})
    assert verdict(project) == verdict(project, "a.ts", select=["rowcount"]) == [STALE]
    assert lower(project)[:3] == (1, 0, 1)
    assert verdict(project) == []
    assert project.run("check", "--base", "main").returncode == 0


def test_a_statement_with_two_findings_shelters_no_third(project):
    frozen(project, {"a.ts": "use(a.rowCount, b.rowCount)"})
    project.write({"a.ts": "use(a.rowCount, b.rowCount, c.rowCount)"})
    assert verdict(project) == [("rowcount", "a.ts")]


def test_select_holds_a_finding_whose_statement_lost_another_lessons_finding(project):
    rows = lesson({**ROWCOUNT, "match": "$R.rows"})
    frozen(project, {"a.ts": "use(r.rowCount, r.rows)"}, one=lesson(ROWCOUNT), two=rows)
    assert verdict(project.write({"a.ts": "use(r.rowCount, r)"}), select=["one"]) == []


def test_a_finding_about_a_whole_file_moves_only_with_its_file(project):
    rule = {"languages": ["python"], "paths": ["src/"], "companion": "tests/test_{name}"}
    frozen(project, {"src/a.py": "a = 1\n"}, untested=lesson(rule))
    assert verdict(project.write({"src/a.py": "import os\n"})) == []
    project.git("mv", "src/a.py", "src/b.py")
    assert verdict(project) == []
    lower(project)
    project.write({"tests/test_b.py": "", "src/c.py": "import os\n"})
    assert verdict(project) == [STALE, ("untested", "src/c.py")]
