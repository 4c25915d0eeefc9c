"""`check --base` reports only what a change brought in."""

import shlex
import subprocess

import pytest

from branched import (
    BARE,
    CI,
    LESSON,
    NEW,
    OLD,
    RULE,
    SETTINGS,
    SUPPRESSED,
    WEAKENED,
    WORKFLOW,
    based,
    edit,
    judged,
    places,
    rule,
    settings,
)
from guardlint import GuardlintError
from guardlint.project.project import open_project
from guardlint.ratchet.baseline.update import update
from harness import Folder, lesson


def test_only_what_the_change_brought_in_is_reported_committed_or_not(project):
    based(project).write({"src/b.ts": NEW}).commit()
    project.write({"src/a.ts": NEW + OLD, "src/untracked.ts": NEW})
    new = [("rowcount", f"src/{name}.ts", 2) for name in ("a", "b", "untracked")]
    assert places(project) == new
    assert places(project, "src/b.ts") == [new[1]]


def test_the_base_is_where_the_branches_parted(project):
    based(project).git("checkout", "-q", "main")
    project.write({"src/a.ts": "", "playbook/more.md": lesson({**RULE, "match": "x()"})}).commit()
    project.git("checkout", "-q", "change")
    assert places(project.write({"src/b.ts": "b()\n"})) == []


def test_moved_and_reformatted_findings_are_not_new_but_a_copy_is(project):
    edit(based(project), {"src/a.ts": None, "lib/c.ts": OLD.replace("\n", "\r\n\r\n")})
    assert places(project) == []
    assert places(project.write({"src/a.ts": OLD})) == [("rowcount", "lib/c.ts", 3)]


def test_of_two_identical_findings_the_one_that_was_added_is_reported(project):
    based(project, {"src/a.ts": "first()\nuse(r.rowCount)\n"})
    project.write({"src/a.ts": "zero()\nuse(r.rowCount)\nfirst()\nuse(r.rowCount)\n"})
    assert places(project) == [("rowcount", "src/a.ts", 2)]


def test_a_file_renamed_out_of_an_excluded_folder_has_new_findings(project):
    based(project, {SETTINGS: BARE + 'exclude = ["vendor/"]', "vendor/v.ts": NEW})
    project.git("mv", "vendor/v.ts", "src/v.ts")
    assert places(project) == [("rowcount", "src/v.ts", 2)]


def test_the_baseline_may_freeze_old_debt_but_not_the_changes_own(project):
    based(project, {"src/b.ts": "old()\n"})
    project.write({"playbook/calls.md": lesson({**RULE, "match": "old()"})})
    assert update(open_project(project.root)).added == 2
    assert places(project) == []
    for added in (NEW, OLD):
        update(open_project(project.write({"src/0.ts": added}).root), ["rowcount"])
        [finding] = judged(project)
        assert "the baseline grew by an entry for `rowcount` in src/0.ts" in finding.message


def test_an_entry_that_is_written_twice_by_hand_is_growth(project):
    update(open_project(based(project).root))
    base, text = project.commit(), project.read("guardlint-baseline.txt")
    project.write({"guardlint-baseline.txt": text + text.split("\n")[-2]})
    assert WEAKENED in [finding.lesson for finding in judged(project, base=base)]


def test_a_folder_of_a_project_cannot_adopt_guardlint_afresh(project):
    based(project).write({"src/guardlint.toml": BARE})
    assert places(Folder(project.root / "src")) == [(WEAKENED, SETTINGS, 1)]


def test_a_fix_must_lower_the_baseline_but_an_older_stale_entry_is_not_this_changes(project):
    based(project, {"src/b.ts": NEW})
    update(open_project(project.root))
    base = project.write({"src/b.ts": ""}).commit()
    assert places(project, base=base) == []
    project.write({"src/a.ts": ""})
    assert [f.lesson for f in judged(project, base=base)] == ["stale-baseline"]
    update(open_project(project.root))
    assert places(project, base=base) == []


def test_a_change_may_adopt_guardlint_but_its_own_findings_meet_the_defaults(project):
    based(project, {SETTINGS: None, LESSON: None})
    project.write(settings('exclude = ["new/"]') | rule() | {"src/a.ts": SUPPRESSED})
    assert places(project) == []
    hidden = NEW.replace("  return", "  // guardlint: ignore[postgres-js-rowcount] no\n  return")
    assert places(project.write({"new/b.ts": hidden})) == [("postgres-js-rowcount", "new/b.ts", 3)]


def test_a_project_in_a_subfolder_with_a_shared_playbook(project):
    files = {"app/guardlint.toml": BARE + 'playbook = "../playbook"', "app/a.ts": OLD, CI: WORKFLOW}
    based(project, files | {SETTINGS: None})
    app = Folder(project.root / "app")
    assert places(app.write({"b.ts": NEW})) == [("rowcount", "b.ts", 2)]
    edit(project, {CI: None} | rule(match="x.rowCount"))
    assert places(app) == [(WEAKENED, f"../{CI}", 1), (WEAKENED, f"../{LESSON}", 1)]


@pytest.mark.parametrize("ref", ["origin/main", "main"])
def test_a_shallow_clone_gets_the_command_that_mends_it(project, tmp_path, ref):
    based(project).write({"src/b.ts": NEW}).commit()
    project.git("clone", "-q", "--depth=1", project.root.as_uri(), str(tmp_path / "clone"))
    clone = Folder(tmp_path / "clone")
    done = clone.run("check", "--base", ref)
    assert done.returncode == 2
    command = shlex.split(done.stderr.partition("Run `")[2].partition("`")[0])
    subprocess.run(command, cwd=clone.root, check=True, capture_output=True)
    assert places(clone, base=ref) == [("rowcount", "src/b.ts", 2)]


def test_a_base_that_does_not_exist_is_refused(project):
    with pytest.raises(GuardlintError, match="no commit `mian`"):
        judged(based(project), base="mian")
