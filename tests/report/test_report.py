"""`guardlint report`, on histories whose figures are known."""

import random
import time

import pytest

from harness import Folder, lesson

COUNTS = ("standing", "suppressed", "introduced", "fixed", "caught")
WAIVER = "  # guardlint: ignore[risky] the input is ours"


def teach(project, name="risky", front="", **keys):
    rule = {"languages": ["python"], "match": f"{name}(...)", **keys}
    rule = {key: value for key, value in rule.items() if value}
    project.write({f"playbook/{name}.md": lesson(rule, front=front, fix=f"Avoid {name}.")})
    return project.write({"guardlint.toml": "builtin = false\n"})


def function(name, *lines):
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in lines) + "\n"


def lessons(report):
    return {each["id"]: each for each in report["lessons"]}


def figures(project, *arguments, name="risky", keys=COUNTS[:4]):
    found = lessons(project.json("report", *arguments))[name]
    return tuple(found[key] for key in keys)


def advice(project):
    return {(x["kind"], *x["lessons"]): x["message"] for x in project.json("report")["advice"]}


def test_each_figure_of_a_known_history(project, monkeypatch):
    one, two = function("one", "risky(1)"), function("two", "risky(2)")
    start = project.write({"a.py": one + two, "b.py": "risky(3)\nkeep()\n"}).commit("Bring 3")
    project.write({"a.py": two + one}).commit("Move within a file")
    project.write({"a.py": two + "risky(3)\n", "b.py": "keep()\n" + one}).commit("Swap two")
    project.git("mv", "b.py", "c.py")
    project.commit("Rename")
    project.write({"c.py": "keep()\n" + function("one", "safe(1)")}).commit("Fix 1")
    project.write({"d.py": "risky(4)\nother()\n", "e.py": "risky(5, five)\n"}).commit("Bring 2")
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"{int(time.time()) - 40 * 86400} +0000")
    project.write({"d.py": f"risky(4){WAIVER}\nother()\n"}).commit("Waive 1")
    teach(teach(teach(project), "other"), "never").run("baseline")
    project.commit("Add the guardrails")
    project.write({"f.py": f"risky(6)\nrisky(7){WAIVER}\n"})

    report = project.json("report")
    risky, other, never = report["lessons"]
    assert [risky[key] for key in (*COUNTS, "frozen", "waived")] == [4, 2, 5, 1, 0, 3, 1]
    assert [other[key] for key in COUNTS] == [1, 0, 1, 0, 0]
    assert (never["status"], risky["status"]) == ("quiet", "active")
    assert [(x["path"], x["reason"], x["age_days"]) for x in risky["waivers"]] == [
        ("d.py", "the input is ours", 40),
        ("f.py", "the input is ours", 0),
    ]
    history = report["history"]
    assert risky["trend"] == [3, 3, 3, 3, 2, 4, 3, 3, 4]
    assert [point["standing"] for point in history["debt"]] == [3, 3, 3, 3, 2, 5, 4, 4, 5]
    assert (history["commits"], history["guardrail_share"]) == (8, 1 / 8)
    assert (report["version"], report["missing"], report["folders"]) == (1, [], {".": 5})
    assert project.json("report") == report == project.json("report", "--no-cache")
    assert figures(project, "--since", start) == (4, 2, 2, 1)


def test_a_merge_counts_only_what_it_does_itself(project):
    teach(project).write({"a.py": function("old", "risky(1)"), "b.py": "risky(b=2)\n"}).commit()
    project.git("checkout", "-qb", "side")
    project.write({"a.py": function("old", "safe(1)"), "s.py": "risky('side')\n"}).commit()
    project.git("checkout", "-q", "main")
    project.write({"m.py": "risky([main])\n"}).commit()
    project.git("merge", "-q", "--no-commit", "side")
    project.write({"b.py": "safe()\n", "own.py": "x = risky(merge, 3)\n"}).commit("Merge")
    assert figures(project) == (3, 0, 5, 2)
    assert figures(project, keys=["trend"]) == ([2, 3, 3],)


def test_a_merge_that_drops_a_branchs_work_undoes_its_mistake_and_its_fix(project):
    teach(project).write({"a.py": "risky(1)\n", "b.py": "safe()\n"}).commit()
    project.git("checkout", "-qb", "side")
    project.write({"a.py": "safe(1)\n", "b.py": "risky(b, 2)\nrisky()\n"}).commit()
    project.git("checkout", "-q", "main")
    project.write({"m.py": "risky([main])\n"}).commit()
    project.git("merge", "-q", "-s", "ours", "side")
    assert figures(project) == (2, 0, 5, 3)


def test_what_two_branches_both_did_counts_once_and_what_comes_back_counts_again(project):
    teach(project).write({"a.py": "risky(1)\n"}).commit()
    project.git("checkout", "-qb", "side")
    picked = project.write({"a.py": "safe()\n", "b.py": "x = risky(b, 2)\n"}).commit()
    project.git("checkout", "-q", "main")
    project.write({"m.py": "m = 1\n"}).commit()
    project.git("cherry-pick", picked)
    project.git("merge", "-q", "--no-edit", "side")
    assert figures(project) == (1, 0, 2, 1)
    project.git("revert", "--no-edit", picked)
    project.git("revert", "--no-edit", "HEAD")
    assert figures(project) == (1, 0, 4, 3)


@pytest.mark.parametrize(
    ("when", "off", "on"),
    [
        ({"file": ["*.lock"]}, {"x.txt": ""}, {"x.lock": ""}),
        ({"dependency": ["x"]}, {"requirements.txt": "y\n"}, {"requirements.txt": "y\nx\n"}),
    ],
)
def test_a_commit_that_turns_a_rule_on_counts_in_the_files_that_it_leaves(project, when, off, on):
    teach(project, when=when).write({"src/a.py": "risky(1)\nrisky(a, b)\n", **off})
    project.write({"pyproject.toml": '[project]\ndependencies = ["z"]\n'}).commit()
    project.write(on).commit()
    project.write({"src/a.py": "risky(1)\n"}).commit()
    (project.root / next(iter(on))).unlink()
    assert figures(project, keys=[*COUNTS[:4], "trend"]) == (0, 0, 2, 1, [0, 2, 1, 0])


def test_the_figures_of_a_random_history_are_what_was_done(project):
    chance, files = random.Random(19), {f"p{n % 2}/m{n}.py": [] for n in range(5)}
    teach(project).commit()
    brought, fixed, debt = 0, 0, [0]
    for number in range(45):
        source, target = chance.sample(sorted(files), 2)
        action = chance.choice(["bring", "bring", "fix", "move"]) if files[source] else "bring"
        if action == "bring":
            files[source].append(function(f"f{number}", f"risky({number})"))
        elif action == "move":
            files[target].insert(0, files[source].pop())
        else:
            files[source].pop(0)
        brought, fixed = brought + (action == "bring"), fixed + (action == "fix")
        for name, functions in files.items():
            (project.root / name).unlink(missing_ok=True)
            project.write({name: "".join(functions)} if functions else {})
        project.commit()
        debt.append(brought - fixed)
        if number == 3:
            project.run("report")  # the rest is read beside cached commits
    assert figures(project) == (brought - fixed, 0, brought, fixed)
    assert [each["standing"] for each in project.json("report")["history"]["debt"]] == debt


def test_the_history_is_counted_under_todays_rules_and_settings(project):
    teach(project).write({"a.py": "risky(1)\nrisky()\n", "vendor/b.py": "risky(2)\n"}).commit()
    assert figures(project) == (3, 0, 3, 0)
    assert figures(teach(project, match="risky($X)")) == (2, 0, 2, 0)
    project.write({"guardlint.toml": 'builtin = false\nexclude = ["vendor/"]\n'})
    assert figures(project) == (1, 0, 1, 0)


def test_a_commit_that_could_not_be_checked_fixes_nothing(project):
    teach(project).write({"a.py": "risky(1)\n"}).commit()
    project.write({"a.py": "risky(1)\n".encode("utf-16")}).commit()
    project.write({"a.py": "risky(1)\n"}).commit()
    assert figures(project) == (1, 0, 1, 0)
    assert "`a.py`" in project.json("report")["missing"][0]


def test_a_lesson_on_several_files_counts_commits_that_touch_only_the_other_one(project):
    lookup = {"languages": ["json"], "paths": ["en.json"], "match": '"$KEY": $_'}
    teach(project, match='t("$KEY")', **{"not-elsewhere": lookup})
    project.write({"a.py": 't("save")\nt("quit")\n', "en.json": '{"save": 1, "quit": 2}'}).commit()
    project.write({"en.json": '{"other": 1}'}).commit()
    project.write({"en.json": '{"save": 1}'}).commit()
    project.write({"en.json": '{"save": 1, "quit": 2}'})
    assert figures(project, keys=[*COUNTS[:4], "trend"]) == (0, 0, 2, 1, [0, 2, 1, 0])


def test_adding_a_companion_fixes_the_file_that_lacked_it(project):
    teach(project, match=None, paths=["src/"], companion="tests/**/test_{stem}.py")
    project.write({"src/a.py": "a = 1\n", "src/b.py": "b = 2\n"}).commit()
    project.write({"tests/test_a.py": "a = 1\n"}).commit()
    assert figures(project) == (1, 0, 2, 1)


def test_a_lesson_on_changes_judges_a_branch_as_a_whole_and_has_no_fixes(project):
    teach(project, match=None, languages=["any"], paths=["migrations/"], change=["edited"])
    project.write({"migrations/1.sql": "SELECT 1;\n", "a.py": ""}).commit()
    project.write({"migrations/1.sql": "SELECT 2;\n"}).commit()
    project.git("checkout", "-qb", "side")
    project.write({"migrations/2.sql": "SELECT 1;\n"}).commit()
    project.write({"migrations/2.sql": "SELECT 2;\n"}).commit()
    project.git("checkout", "-q", "main")
    project.git("merge", "-q", "--no-ff", "side")
    assert figures(project, keys=["introduced", "unknown"]) == (1, ["fixed"])


def test_a_project_below_the_top_counts_its_own_files_and_settings(project):
    inner = teach(Folder(project.root / "web"))
    (inner.root / "guardlint.toml").unlink()
    settings = '[project]\nname = "{}"\n[tool.guardlint]\nbuiltin = false\nexclude = ["{}"]\n'
    project.write(
        {"web/pyproject.toml": settings.format("a", "x"), "web/a.py": "risky()\n"}
    ).commit()
    project.write({"outside.py": "risky()\n"}).commit()
    project.write({"web/pyproject.toml": settings.format("a", "y")}).commit()
    project.write({"web/pyproject.toml": settings.format("b", "y")}).commit()
    history = inner.json("report")["history"]
    assert figures(inner) == (1, 0, 1, 0)
    assert (history["guardrail_commits"], history["changing_commits"]) == (1, 3)


def test_the_advice_names_each_lesson_that_needs_a_decision_and_spares_a_quiet_one(project):
    teach(teach(project), "quiet")
    teach(teach(project, "mended", "severity: warning"), "grown", "severity: note")
    teach(project, "lost", paths=["nowhere/"])
    teach(teach(project, "twin-a", match="twin(...)"), "twin-b", match="twin(...)")
    project.write({"a.py": "mended(1)\nmended(a, b)\nmended()\n"}).commit()
    project.write({"a.py": f"risky(){WAIVER}\n" * 3 + "risky(4)\n" + "grown()\n" * 10}).commit()
    found = advice(project)
    assert [*found] == [
        ("scope", "lost"),
        ("narrow", "risky"),
        ("raise", "mended"),
        ("growing", "grown"),
        ("merge", "twin-a", "twin-b"),
    ]
    assert "3 of its 4 findings" in found["narrow", "risky"]
    assert "`guardlint add-lesson --narrow risky`" in found["narrow", "risky"]
    assert "`severity: error` in `playbook/mended.md`" in found["raise", "mended"]
    merge = found["merge", "twin-a", "twin-b"].split("`")[-2].split()
    assert project.run(*merge[1:]).returncode == 0
    project.write({"b.py": "mended(9)\nrisky(5)\nrisky(6)\n"})
    assert [*advice(project)] == [("scope", "lost"), ("growing", "grown")]


def test_a_team_is_told_when_the_machinery_is_becoming_the_product(project):
    for number in range(10):
        teach(project, f"rule{number}").write({"a.py": f"a = {min(number, 5)}\n"}).commit()
    assert "40% of 10 commits" in advice(project)["machinery",]


def test_a_lesson_that_takes_most_of_the_time_is_named(project):
    plugin = (
        "import time\nimport guardlint\n"
        "@guardlint.rule('spin')\n"
        "def spin(file):\n"
        "    end = time.thread_time() + 0.002\n"
        "    while time.thread_time() < end: pass\n"
        "    return []\n"
        "@guardlint.hookimpl\n"
        "def guardlint_coded_rules(): return [spin]\n"
    )
    teach(teach(project), "slow", match=None, check="spin")
    project.write({"guardlint.toml": 'builtin = false\nplugins = ["spin.py"]\n', "spin.py": plugin})
    project.write({f"m{number}.py": "a = 1\n" for number in range(400)})
    assert [*advice(project)] == [("cost", "slow")]


def test_a_shallow_clone_gives_what_it_has_and_says_so(project):
    teach(project).write({"a.py": f"risky(1)\nrisky(2){WAIVER}\n"}).commit()
    project.commit()
    project.write({"b.py": "risky(3)\n"}).commit()
    clone = Folder(project.root.with_name("clone"))
    project.git("clone", "-q", "--depth=2", project.root.as_uri(), str(clone.root))
    report = clone.json("report")
    assert figures(clone) == (2, 1, 1, 0)
    assert report["lessons"][0]["waivers"][0]["age_days"] is None
    assert "git fetch --unshallow" in report["missing"][0]


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json"])
@pytest.mark.parametrize(
    ("state", "said"),
    [
        ("outside", "in no git repository"),
        ("unborn", "no commit yet"),
        ("empty", "No lesson is on"),
    ],
)
def test_it_says_what_is_missing_and_still_exits_with_0(project, form, state, said):
    teach(project).write({"a.py": f"risky(1)\nrisky(2){WAIVER}\n"})
    if state == "unborn":
        project.git("init", "-q")
    if state == "empty":
        (project.root / "playbook/risky.md").unlink()
        project.commit()
    done = project.run("report", "--format", form)
    assert (done.returncode, said in done.stdout) == (0, True), done.stderr


def test_a_count_that_cannot_be_known_is_not_shown_as_0(project):
    teach(project).write({"a.py": "risky(1)\n"})
    assert figures(project, keys=["standing", "unknown"]) == (1, [*COUNTS[2:]])
    assert ["risky", "1", "0", "–", "–", "–"] in map(
        str.split, project.run("report").stdout.split("\n")
    )


def test_text_and_markdown_show_the_table_and_keep_users_text_inert(project):
    teach(teach(project), "lost", paths=["\x1b[2J`<b>@team/"]).write({"a.py": "a = 1\n"}).commit()
    project.write({"a.py": "risky(1)\n"}).commit()
    text, markdown = (project.run("report", "--format", x).stdout for x in ("text", "markdown"))
    assert "risky          1           0           1      0       0  ▁▁▁▁▁▁██████ +1" in text
    assert "| risky | 1 | 0 | 1 | 0 | 0 | " in markdown
    assert ("\x1b" in text + markdown, "<b>" in markdown) == (False, False)


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json"])
def test_output_replaces_an_earlier_report_which_it_does_not_count_and_no_other_file(project, form):
    teach(project, match=None, languages=["any"], text="risk[y]").write(
        {"a.py": "risky\n"}
    ).commit()
    write = ["report", "--format", form, "--output"]
    assert project.run(*write, f"site/page.{form}").returncode == 0
    first = project.read(f"site/page.{form}")
    assert project.run(*write, f"site/page.{form}").returncode == 0
    assert project.read(f"site/page.{form}") == first
    assert (project.run(*write, "a.py").returncode, project.read("a.py")) == (2, "risky\n")


def test_output_replaces_no_source_file_that_only_looks_like_a_report(project):
    files = {"__init__.py": "", "run.sh": "guardlint report\n", "a.md": "## guardlint report\nOurs"}
    teach(project).write(files).commit()
    files |= {"report.c": "int a;\n", "results.css": "a {}\n"}
    project.write(files)
    assert [project.run("report", "--output", name).returncode for name in files] == [2] * 5
    assert {name: project.read(name) for name in files} == files


@pytest.mark.parametrize(("ref", "cause"), [("nowhere", "no commit `nowhere`"), ("", "is empty")])
def test_a_wrong_ref_is_refused(project, ref, cause):
    teach(project).commit()
    done = project.run("report", "--since", ref)
    assert (done.returncode, cause in done.stderr, done.stdout) == (2, True, "")
