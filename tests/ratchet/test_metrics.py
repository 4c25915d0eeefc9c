"""`[metrics]` puts numbers under the ratchet."""

import json
import re
from pathlib import Path

import pytest

from guardlint import GuardlintError
from guardlint.project.project import open_project
from guardlint.ratchet.baseline.update import update
from guardlint.verdict import Comparison, judge

REPORTS = Path(__file__).parent / "data/reports"
BASELINE = "guardlint-baseline.txt"
STALE = ("stale-baseline", BASELINE)
SOURCES = dict.fromkeys(["src/a.ts", "src/b (old).ts", "src/a.py", "src/b.py"], "a = 1\n")


def measured(project, metrics, files):
    return project.write({"guardlint.toml": f"builtin = false\n[metrics]\n{metrics}\n", **files})


def lower(project):
    return update(open_project(project.root))


def findings(project, *paths, base="", **keywords):
    report = judge(open_project(project.root), paths, comparison=Comparison(base), **keywords)
    assert report.problems == ()
    return report.findings


def verdict(project, *paths, **keywords):
    return sorted((each.lesson, each.path) for each in findings(project, *paths, **keywords))


def real(name):
    return (REPORTS / name).read_text()


def function(size, name="work"):
    return f"def {name}(a):\n" + "".join(f"    if a == {n}: step({n})\n" for n in range(size - 1))


@pytest.mark.parametrize("metric", ["file-length", "function-length", "complexity"])
def test_what_is_over_is_recorded_may_not_grow_and_is_recorded_again_when_it_shrinks(
    project, metric
):
    measured(project, f"{metric} = 5", {"a.py": function(8), "b.py": function(5, "small")})
    assert verdict(project) == [(metric, "a.py")]
    assert lower(project).added == 1
    assert verdict(project) == []
    lower(project.write({"a.py": function(9), "b.py": function(6, "small")}))
    grown, new = findings(project)
    assert "9" in grown.message and "the baseline allows 8" in grown.message
    assert "the limit is 5" in new.message
    [stale] = findings(project.write({"a.py": function(7), "b.py": ""}))
    assert "went from 8 to 7" in stale.message and stale.severity == "error"
    assert lower(project).changed == 1
    assert verdict(project.write({"a.py": function(8)})) == [(metric, "a.py")]
    assert verdict(project.write({"a.py": function(5)})) == [STALE]
    assert lower(project).entries == 0


@pytest.mark.parametrize("metric", ["file-length", "function-length"])
def test_a_renamed_file_keeps_its_entry_and_a_copy_gets_none(project, metric):
    lower(measured(project, f"{metric} = 5", {"a.py": function(8)}))
    (project.root / "a.py").unlink()
    project.write({"b.py": "\ufeff" + function(8).replace("\n", "\r\n")})
    assert verdict(project) == verdict(project, "b.py") == []
    project.write({"c.py": function(8)})
    assert verdict(project) == verdict(project, "c.py") == [(metric, "c.py")]
    assert verdict(project, "b.py") == []


@pytest.mark.parametrize(
    ("path", "code", "complexity"),
    [
        ("a.py", "def f():\n if a and b: pass\n elif c: pass\n else: x = [y for y in z if y]\n", 6),
        ("a.py", "def f():\n match a:\n  case 1: b\n  case _: c\n try: d\n except E: e\n", 3),
        ("a.py", "def f():\n 'if or'  # while\n def g():\n  if a: b\n while c: d\n", 2),
        ("a.ts", "function f() { switch (a) { case 1: case 2: b; default: c ? d : e ?? g } }", 5),
        ("a.js", "const f = () => { for (a of b) do {} while (c); try {} catch {} }", 4),
        ("a.go", "package a\nfunc f() { for { switch { case a || b: default: } } }\n", 4),
        ("A.java", "class A { void f() { switch (a) { case 1 -> b(); default -> c(); } } }", 2),
        ("a.kt", "fun f() {\n when (a) {\n 1 -> b\n else -> c ?: d\n }\n}\n", 3),
        ("a.sh", "f() {\n case $a in x) b;; y) c;; *) d && e;; esac\n}\n", 4),
    ],
)
def test_complexity_is_one_plus_the_branches(project, path, code, complexity):
    found = findings(measured(project, "complexity = 1", {path: code}))
    assert f"`f` has a complexity of {complexity}," in found[0].message


def test_duplicated_code_is_found_through_spacing_comments_and_quotes(project):
    block = "".join(f"    step({n}, 'x')\n" for n in range(4))
    imports = "".join(f"import m{n}\n" for n in range(5))
    other = block.replace("'", '"').replace("step(2", "# why\n\n    step( 2")
    files = {"a.py": f"{imports}def a():\n{block}", "b.py": f"{imports}def b():\n{other}"}
    assert verdict(measured(project, "duplicated-code = 4", files)) == []
    first, _ = findings(measured(project, "duplicated-code = 3", files))
    assert first.line == 7 and "4 lines of this file are repeated, these at b.py:7" in first.message
    assert findings(project, "a.py") == (first,)
    lower(project)
    assert verdict(project.write({"c.py": f"def c():\n{block}"})) == [("duplicated-code", "c.py")]
    assert verdict(project.write({"b.py": "", "c.py": ""})) == [STALE, STALE]


@pytest.mark.parametrize(
    ("suffix", "opening", "closing"),
    [("py", "from m import (", ")"), ("ts", "import type {", "} from 'm'")],
)
def test_an_import_of_many_lines_is_no_duplicated_code(project, suffix, opening, closing):
    code = f"{opening}\n" + "".join(f"    name{n},\n" for n in range(6)) + f"{closing}\n"
    files = {f"a.{suffix}": code, f"b.{suffix}": code}
    assert verdict(measured(project, "duplicated-code = 3", files)) == []


def test_a_new_metric_is_recorded_once_and_a_tightened_one_needs_accept(project):
    lower(measured(project, "", {"a.py": function(8), "b.py": function(4)}))
    assert lower(measured(project, "file-length = 5", {})).added == 1
    assert lower(measured(project, "file-length = 3", {})).outside == {"file-length": 1}
    update(open_project(project.root), ["file-length"])
    assert verdict(project) == []
    assert lower(measured(project, "", {})).entries == 0


def test_a_metric_takes_a_lessons_settings_and_select(project):
    files = {"a.py": function(8), "gen/b.py": function(8), "data.json": "[\n" + "1,\n" * 9 + "1]"}
    scoped = '[lessons.file-length]\nseverity = "warning"\nexclude = ["gen/"]'
    measured(project, f"file-length = 5\ncomplexity = 5\n{scoped}", files)
    [found] = findings(project, select=["file-length"])
    assert (found.path, found.severity) == ("a.py", "warning")
    with pytest.raises(GuardlintError, match="does not set it up"):
        findings(project, select=["function-length"])


def test_cached_measures_follow_the_files(project):
    files = {f"m{n}.py": function(3, f"f{n}") for n in range(9)}
    assert verdict(measured(project, "complexity = 3", files)) == []
    first = findings(project.write({"m1.py": function(4)}))
    assert len(first) == 1 and findings(project) == first


@pytest.mark.parametrize(
    ("key", "report", "counts"),
    [
        ("tsc", "tsc-errors.txt", {"src/a.ts": 2, "src/b (old).ts": 1}),
        ("tsc", "tsc-pretty.txt", {"src/a.ts": 2, "src/b (old).ts": 1}),
        ("tsc", "tsc-clean.txt", {}),
        ("mypy", "mypy-errors.txt", {"src/a.py": 2, "src/b.py": 1}),
        ("mypy", "mypy-pretty.txt", {"src/a.py": 2, "src/b.py": 1}),
        ("mypy", "mypy-clean.txt", {}),
        ("sarif", "ruff.sarif", {"src/a.py": 1, "src/b.py": 1}),
    ],
)
def test_errors_are_counted_by_file_from_real_output(project, key, report, counts):
    for text in (real(report), "\ufeff" + real(report).replace("\n", "\r\n")):
        found = findings(
            measured(project, f'{key} = "out/report"', {**SOURCES, "out/report": text})
        )
        assert {f.path: int(f.message.split(" has ")[1].split()[0]) for f in found} == counts


def test_a_report_in_a_package_names_that_packages_files(project):
    files = {"web/tsc.txt": real("tsc-errors.txt"), **{f"web/{n}": "" for n in SOURCES}, **SOURCES}
    found = findings(measured(project, 'tsc = ["web/tsc.txt"]', files), "web/src/a.ts")
    assert [each.path for each in found] == ["web/src/a.ts"]


FAILED_RUN = {"runs": [{"results": [], "invocations": [{"executionSuccessful": False}]}]}


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        ("tsc", None, "is missing"),
        ("tsc", "", "--diagnostics"),
        ("tsc", "sh: tsc: not found\n", "nothing that shows that tsc ran"),
        ("tsc", real("tsc-syntax.txt"), "before it checked any types"),
        ("tsc", real("tsc-no-inputs.txt"), "TS18003"),
        ("tsc", real("tsc-errors.txt").encode("utf-16"), "not UTF-8"),
        ("mypy", real("mypy-syntax.txt"), "mypy stopped"),
        ("mypy", real("mypy-errors.txt").rpartition("Found")[0], "may not have finished"),
        ("mypy", real("mypy-errors.txt").partition("\n")[2], "counted 3 errors"),
        ("sarif", real("ruff.sarif")[:-9], "not SARIF"),
        ("sarif", '{"runs": [{}]}', "did not finish"),
        ("sarif", json.dumps(FAILED_RUN), "its tool failed"),
        ("coverage", "", "no line of code"),
        ("coverage", real("c8.lcov").partition("DA:5")[0], "breaks off"),
        ("coverage", real("c8.xml")[:-30], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 35 else "",
)
def test_a_report_of_no_finished_run_gives_no_verdict_and_drops_no_entry(project, key, text, cause):
    good = {"tsc": "tsc-errors.txt", "mypy": "mypy-errors.txt", "sarif": "ruff.sarif"}
    lower(measured(project, f'{key} = "r"', {**SOURCES, "r": real(good.get(key, "c8.lcov"))}))
    (project.root / "r").unlink()
    report = project.write({} if text is None else {"r": text}).check()
    assert (report.exit_code(), report.findings) == (2, ())
    assert cause in report.problems[0].message
    result = lower(project)
    assert result.problems and result.entries and not result.written


@pytest.mark.parametrize(
    ("reports", "floor"),
    [
        (["c8.lcov"], "71.4"),
        (["c8.xml"], "71.4"),
        (["coverage-py.lcov"], "80"),
        (["coverage-py.xml"], "80"),
        (["c8.lcov", "coverage-py.xml"], "75"),
    ],
)
def test_the_coverage_floor_is_what_the_real_tool_reported(project, reports, floor):
    measured(project, f"coverage = {reports}", {**SOURCES, **{n: real(n) for n in reports}})
    assert verdict(project) == [("coverage-floor", "guardlint.toml")]
    lower(project)
    assert project.read(BASELINE).endswith(f"\n. coverage file ={floor}\n")


def lcov(covered):
    lines = "".join(f"DA:{n + 1},{int(n < covered)}\n" for n in range(1000))
    return {"lcov.info": f"SF:a.py\n{lines}end_of_record\n"}


def test_the_coverage_floor_only_rises(project):
    lower(measured(project, 'coverage = "lcov.info"', {**SOURCES, **lcov(800)}))
    project.commit()
    assert verdict(project.write(lcov(809))) == []
    lower(project.write(lcov(799)))
    assert verdict(project) == [("coverage-floor", BASELINE)]
    update(open_project(project.root), ["coverage"])
    assert verdict(project, base="main") == [("guardrail-weakened", BASELINE)]
    assert verdict(project.write(lcov(850))) == [STALE]
    lower(project)
    assert verdict(project, base="main") == []
    assert verdict(project.write(lcov(849))) == [("coverage-floor", BASELINE)]


def test_a_change_may_freeze_the_bases_measures_but_not_its_own(project):
    measured(project, "", {"a.py": function(8)}).commit()
    assert verdict(measured(project, "complexity = 5", {}), base="main") == []
    lower(project)
    assert verdict(project, base="main") == []
    assert verdict(project.write({"a.py": function(9)}), base="main") == [("complexity", "a.py")]
    update(open_project(project.root), ["complexity"])
    assert verdict(project, base="main") == [("guardrail-weakened", BASELINE)]


def test_a_change_may_start_to_count_errors_but_not_record_more(project):
    measured(project, "", SOURCES).commit()
    lower(measured(project, 'tsc = "r"', {"r": real("tsc-errors.txt")}))
    assert verdict(project, base="main") == []
    project.commit()
    (project.root / BASELINE).unlink()
    lower(project.write({"r": real("tsc-errors.txt") * 2}))
    assert verdict(project, base="main") == [("guardrail-weakened", BASELINE)] * 2


@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("file-lenght = 5", "Did you mean `file-length`?"),
        ('complexity = "5"', "a number above 0"),
        ("complexity = 2.5", "a whole number"),
        ("coverage = 80", "the path of a report"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_line(project, setting, said):
    with pytest.raises(GuardlintError) as refusal:
        measured(project, setting, SOURCES).check()
    assert refusal.value.line == 3 and said in refusal.value.cause


@pytest.mark.parametrize("command", ["check", "baseline"])
def test_a_threshold_in_the_environment_is_refused(project, command):
    measured(project, "file-length = 5", {"a.py": function(8)})
    done = project.run(command, env={"GUARDLINT_METRICS_FILE_LENGTH": "900"})
    assert done.returncode == 2 and "GUARDLINT_METRICS_FILE_LENGTH is refused" in done.stderr


LONG_TS = "function work(a) {\n" + "".join(f"  if (a) step({n})\n" for n in range(12)) + "}\n"


@pytest.mark.parametrize("metric", ["function-length", "complexity"])
@pytest.mark.parametrize(
    ("path", "code", "old", "new"),
    [
        ("a.py", function(14), "(a):", "(a"),
        ("a.py", function(14), "def work(a):", "def work"),
        ("a.py", function(14), "step(7)", "step((7"),
        ("a.ts", LONG_TS, "(a) {", "(a {{"),
        ("a.ts", LONG_TS, "step(7)", "step(7) }"),
        ("a.ts", LONG_TS, "step(1)", "step(1) }"),
        ("a.ts", LONG_TS, "}", ""),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_a_syntax_error_costs_a_function_no_entry(project, metric, path, code, old, new):
    lower(measured(project, f"{metric} = 5", {path: code}))
    assert not lower(project.write({path: code.replace(old, new)})).written


@pytest.mark.parametrize("metric", ["function-length", "complexity"])
def test_a_syntax_error_hides_no_new_function(project, metric):
    files = {"a.py": function(14).replace("def work(a):", "def work"), "a.ts": LONG_TS[:-2]}
    assert verdict(measured(project, f"{metric} = 5", files)) == [(metric, p) for p in files]


def test_an_error_elsewhere_in_the_file_lets_a_function_shrink(project):
    rejected = "interface A<out T> {}\n"
    lower(measured(project, "complexity = 5", {"a.ts": rejected + LONG_TS}))
    for code in (LONG_TS.replace("if (a) step(1)", ""), "function work() {}\n", ""):
        assert verdict(project.write({"a.ts": rejected + code})) == [STALE]


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_files_entry_follows_its_code_and_passes_to_no_other_file(project, is_committed):
    lower(measured(project, "file-length = 5", {"a.py": function(8), "b.py": "b = 1\n"}))
    project.commit()
    (project.root / "a.py").unlink()
    project.write({"b.py": "b = 1\n" * 8})
    if is_committed:
        project.commit()
    assert sorted(verdict(project)) == [("file-length", "b.py"), STALE]
    project.write({"c.py": function(8, "renamed")})
    assert verdict(project) == [("file-length", "b.py")]
    assert verdict(project, "c.py") == []


def test_minified_code_is_not_measured(project):
    code = "function f(a){" + "if(a.b&&a.c){a.d(1,2)}else{a.e=3};" * 300 + "}"
    plain = code.replace(";", ";\n  ").replace("{", " { ").replace("&&", " && ")
    measured(project, "complexity = 5", {"vendor.js": code, "own.js": plain})
    assert verdict(project) == [("complexity", "own.js")]


def test_in_a_change_a_deleted_file_leaves_its_allowance_to_no_other(project):
    lower(measured(project, "file-length = 5", {"a.py": function(8), "b.py": "b = 1\n"}))
    project.commit()
    project.git("mv", "a.py", "c.py")
    assert verdict(project, base="main") == []
    lower(project)
    assert verdict(project, base="main") == []
    (project.root / "c.py").unlink()
    project.write({"b.py": "b = 1\n" * 8})
    assert verdict(project, base="main") == [("guardrail-weakened", BASELINE)]


def test_a_check_with_no_baseline_loads_next_to_nothing_of_the_ratchet(project):
    imported = project.write(SOURCES).run("check", "src/a.py", env={"PYTHONVERBOSE": "1"}).stderr
    assert set(re.findall(r"import 'guardlint\.ratchet\.(\w+)", imported)) == {"environment"}


def test_metrics_cost_nothing_until_they_are_configured(project):
    lower(project.write({"guardlint.toml": "builtin = false\n", **SOURCES}))
    imported = project.run("check", env={"PYTHONVERBOSE": "1"}).stderr
    assert "guardlint.ratchet.baseline" in imported
    assert "ratchet.metrics.measure" not in imported and "ratchet.change" not in imported
