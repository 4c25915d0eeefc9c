"""The language server among several projects, plugins, crashes and hangs."""

import os
import subprocess

import pytest
from lsprotocol import types

from editor import Editor, codes, span
from harness import GUARDLINT, Folder, lesson

# Its rule crashes or waits as a parser can, and leaves a mark when it is imported.
PLUGIN = """\
import os, pathlib, signal, time
import guardlint

HERE = pathlib.Path(__file__).parent
(HERE / "ran").touch()

@guardlint.rule("moody", literals=["mood"])
def moody(file):
    if b"crash" in file.data:
        os.kill(os.getpid(), signal.SIGSEGV)
    if b"slow" in file.data:
        (HERE / "slept").touch()
        time.sleep(0.1)
    if b"hang" in file.data:
        (HERE / "hanging").touch()
        time.sleep(600)
    yield from file.find("mood(...)")

@guardlint.hookimpl
def guardlint_coded_rules():
    return [moody]
"""
WITH_PLUGIN = {
    "guardlint.toml": (
        'builtin = false\nplugins = ["rules.py"]\n[limits]\nseconds = 100\n'
        '[lessons.moody]\nseverity = "warning"\n'
        '[[gate.verify]]\nname = "mark"\ncommand = "touch ran"\n'
    ),
    "rules.py": PLUGIN,
    "playbook/moody.md": lesson({"languages": ["python"], "check": "moody"}),
    "playbook/no-old.md": lesson({"languages": ["python"], "match": "old(...)"}),
}


def test_opening_a_repository_runs_none_of_its_code_until_it_is_trusted(project):
    mark = "open('ran', 'w')\n"
    project.write({**WITH_PLUGIN, "guardlint/__init__.py": mark, "pickle.py": mark})
    file = project.root / "a.py"
    with Editor(project.root, cwd=project.root, options={"trustedFolders": ["."]}) as editor:
        text = "old(1)\nmood(2)\nmood(3)  # guardlint: ignore[moody] it is wanted\n"
        assert codes(editor.open(file, text)) == ["no-old"]
        said = editor.client.messages[-1].message
        assert all(part in said for part in ("held back", "rules.py", "playbook/moody.md"))
        [doubt] = editor.open(project.root / "playbook/moody.md")
        assert "held back" in doubt.message
        assert not (project.root / "ran").exists()

        editor.act(file, span(0, 0), "Trust this project")
        editor.diagnostics(file, lambda found: codes(found) == ["no-old", "moody"])
        project.write({"rules.py": PLUGIN.replace('find("mood', 'find("other')})
        editor.diagnostics(file, lambda found: "moody" not in codes(found))


def test_a_crash_or_a_hang_costs_one_version_of_one_document(project):
    project.write(WITH_PLUGIN)
    stuck, other = project.root / "stuck.py", project.root / "other.py"
    with Editor(project.root, options={"trustedFolders": [str(project.root)]}) as editor:
        [fault] = editor.open(stuck, "mood(crash)\n")
        assert "crashed" in fault.message
        editor.change(stuck, "mood(hang)\n", wait=False)
        editor.until((project.root / "hanging").exists)
        assert codes(editor.open(other, "old(1)\n")) == ["no-old"]
        assert "A mistake" in editor.hover(other, 0, 1)
        assert codes(editor.change(stuck, "mood(fine)\n")) == ["moody"]

        for count in range(30):
            editor.change(stuck, "old(1)\n" * count, wait=False)
        assert len(editor.diagnostics(stuck)) == 29
        sent = [each for each in editor.published if each.uri == stuck.as_uri()]
        versions = [each.version for each in sent]
        assert versions == sorted(set(versions))
        assert 2 not in versions
        assert all(len(each.diagnostics) == each.version - 4 for each in sent[2:])


def test_a_cancelled_code_action_costs_no_worker_and_none_outlives_the_server(project):
    starts = "with open(HERE / 'starts', 'a') as log: print(os.getpid(), file=log)\n"
    project.write({**WITH_PLUGIN, "rules.py": PLUGIN + starts})
    file = project.root / "a.py"
    with Editor(project.root, options={"trustedFolders": [str(project.root)]}) as editor:
        # A comment cannot stand right above a continued line, so the action has to check the file.
        editor.open(file, "x = \\\nold(1)\nmood(slow)\n")
        (project.root / "slept").unlink()
        asked = types.CodeActionParams(editor.named(file), span(1, 0), types.CodeActionContext([]))
        editor.client.protocol.send_request(types.TEXT_DOCUMENT_CODE_ACTION, asked, msg_id="a")
        editor.until((project.root / "slept").exists)
        editor.client.cancel_request(types.CancelParams("a"))
        editor.change(file, "mood(hang)\n", wait=False)
        editor.until((project.root / "hanging").exists)
        workers = list(map(int, project.read("starts").split()))
        os.kill(workers[0], 0)
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(worker, 0)


def test_each_file_is_judged_by_its_own_project(tmp_path):
    for name in ("one", "two", "outside"):
        rule = lesson({"languages": ["python"], "match": f"{name}()"})
        Folder(tmp_path / name).write({f"playbook/{name}.md": rule})
    bare = Folder(tmp_path / "bare").write({"tests/a.py": "import time\ntime.sleep(1)\n"}).root
    with Editor(tmp_path / "one", tmp_path / "two") as editor:
        for name in ("one", "two", "outside"):
            assert codes(editor.open(tmp_path / name / "src/a.py", "one(); two(); outside()")) == [
                name
            ]
        # Only the editor's folder says that this file lies in a folder of tests.
        assert editor.open(bare / "tests/a.py") == []
        added = types.WorkspaceFoldersChangeEvent(
            [types.WorkspaceFolder(bare.as_uri(), "bare")], []
        )
        editor.client.workspace_did_change_workspace_folders(
            types.DidChangeWorkspaceFoldersParams(added)
        )
        assert codes(editor.diagnostics(bare / "tests/a.py", bool)) == ["sleep-in-test"]


def test_the_server_ends_when_its_editor_has_gone():
    done = subprocess.run([GUARDLINT, "lsp"], input=b"", capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (1, b"", b"")
