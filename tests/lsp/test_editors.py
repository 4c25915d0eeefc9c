"""The settings in editors/, in the editors themselves."""

import json
import os
import subprocess
import tomllib
import zipfile
from pathlib import Path

from guardlint.engine.suppressions import REASON_TO_WRITE
from guardlint.version import __version__
from harness import GUARDLINT, REPOSITORY, Folder, lesson
from outside import program

EDITORS = REPOSITORY / "editors"
RULE = {"languages": ["python"], "match": "old($X)", "fix": "new($X)", "fix-safety": "safe"}
IN_NEOVIM = """
local function shown(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), 'no diagnostics')
  return vim.diagnostic.get(0)[1]
end
vim.opt.runtimepath:prepend(arg[1])
vim.cmd('filetype on')
vim.lsp.enable('guardlint')
vim.cmd.edit('a.py')
local found = shown(1)
io.write(found.code, ' ', vim.api.nvim_get_current_line():sub(found.col + 1, found.end_col))
vim.api.nvim_win_set_cursor(0, { 1, found.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
shown(0)
vim.cmd('silent write')
os.rename('later.txt', 'playbook/later.md')
io.write(' ', shown(1).code)
"""


def environment(home):
    folders = {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    return {**os.environ, **folders, "PATH": f"{Path(GUARDLINT).parent}:{os.environ['PATH']}"}


def test_neovim_shows_a_diagnostic_applies_its_fix_and_sees_a_new_lesson(project, tmp_path):
    project.write(
        {
            "guardlint.toml": "builtin = false\n",
            "playbook/no-old.md": lesson(RULE),
            "later.txt": lesson({"languages": ["python"], "match": "new(...)"}),
            "a.py": '\ufeffé = "😀" + old("😀")\r\n',
            "../script.lua": IN_NEOVIM,
        }
    )
    command = [program("nvim"), "--clean", "--headless", "-l", "../script.lua", EDITORS / "neovim"]
    done = subprocess.run(
        command, cwd=project.root, env=environment(tmp_path), capture_output=True, timeout=200
    )
    assert done.stdout.decode() == 'no-old old("😀") later', done.stderr
    assert project.read("a.py") == '\ufeffé = "😀" + new("😀")\r\n'


def test_helix_takes_the_settings_and_finds_the_server_for_each_language(tmp_path):
    settings = (EDITORS / "helix/languages.toml").read_text()
    Folder(tmp_path).write({"helix/languages.toml": settings})
    for language in tomllib.loads(settings)["language"]:
        command = [program("hx"), "--health", language["name"]]
        done = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True)
        assert GUARDLINT in done.stdout, done.stdout + done.stderr


def test_the_extension_runs_no_executable_of_an_untrusted_workspace(project, tmp_path):
    own, outside = project.root / ".venv/bin/guardlint", tmp_path / "bin/guardlint"
    for file in (own, outside):
        Folder(file.parent).write({file.name: ""})
        file.chmod(0o755)

    def found(trusted, configured=""):
        asked = {"configured": configured, "folders": [str(project.root)], "trusted": trusted}
        script = f"require('./executable').findExecutable({json.dumps(asked)})"
        return subprocess.check_output(
            [
                program("node"),
                "-p",
                f"process.env.PATH = process.argv[1], {script}",
                f"{own.parent}:{outside.parent}",
            ],
            cwd=EDITORS / "vscode",
            text=True,
        ).strip()

    assert (found(True), found(False)) == (str(own), str(outside))
    assert found(True, "${workspaceFolder}/.venv/bin/guardlint") == str(own)
    assert found(False, ".venv/bin/guardlint") == found(True, "/no/such/file") == "undefined"


def test_the_extension_agrees_with_the_server():
    assert json.loads((EDITORS / "vscode/package.json").read_text())["version"] == __version__
    assert json.dumps(REASON_TO_WRITE) in (EDITORS / "vscode/extension.js").read_text()


def test_the_extension_packages_with_its_language_client(tmp_path):
    vsce, npm = program("vsce"), program("npm")
    files = filter(Path.is_file, (EDITORS / "vscode").iterdir())
    Folder(tmp_path).write(
        {file.name: file.read_bytes() for file in files if file.suffix != ".vsix"}
    )
    path = {**os.environ, "PATH": f"{Path(vsce).parent}:{os.environ['PATH']}"}
    # vsce is installed already, and even with `--omit=dev` npm would look up all that it needs.
    for command in ("pkg delete devDependencies", "install --no-audit --no-fund", "run package"):
        subprocess.run([npm, *command.split()], cwd=tmp_path, env=path, check=True)
    names = zipfile.ZipFile(tmp_path / "guardlint.vsix").namelist()
    assert {
        "extension/executable.js",
        "extension/node_modules/vscode-languageclient/package.json",
    } <= set(names)
