"""Same input, same bytes out: whatever the fast path, the cache, the workers or the order of paths."""

import os
import random
import subprocess

import pytest

from guardlint import GuardlintError
from guardlint.output.formats.json import render
from harness import GUARDLINT, lesson
from programs import generated


@pytest.fixture
def code(tmp_path):
    folder = generated(tmp_path / "code", 9, files=4)
    folder.cache = tmp_path / "cache"

    def output(*arguments, cwd=".", **env):
        env = {"XDG_CACHE_HOME": str(folder.cache), **env}
        done = folder.run("check", "--format", "json", *arguments, env=env, cwd=cwd)
        assert (done.returncode, done.stderr) == (1, "")
        return done.stdout

    folder.output = output
    return folder


def test_workers_paths_folder_and_environment_change_nothing(code):
    names = sorted(os.listdir(code.root / "src"), reverse=True)
    assert {
        code.output("--no-cache", "--jobs", "1"),
        code.output("--no-cache", "--jobs", "5", PYTHONHASHSEED="1", LC_ALL="C", TZ="Asia/Tokyo"),
        code.output("--no-cache", *names, *names[:2], cwd="src"),
        code.output("--no-cache", cwd="src"),
    } == {code.output()}


def test_a_cold_warm_corrupt_or_unwritable_cache_changes_nothing(code):
    expected = code.output("--no-cache")
    assert not code.cache.exists()
    assert [code.output(), code.output()] == [expected, expected]
    entries = list(code.cache.rglob("*.json"))
    assert entries
    for damage in (lambda data: data[: len(data) // 2], lambda data: data.replace(b",1,", b",2,")):
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert code.output() == expected
    assert code.output(XDG_CACHE_HOME=str(code.root / "guardlint.toml")) == expected


@pytest.mark.parametrize("seed", range(2))
def test_no_history_of_edits_and_damage_lets_the_cache_change_a_byte(code, monkeypatch, seed):
    monkeypatch.setenv("XDG_CACHE_HOME", str(code.cache))
    chance, files = random.Random(seed), sorted((code.root / "src").iterdir())
    code.write({"guardlint.toml": "builtin = false\n[metrics]\nfunction-length = 3\n"})
    outputs = set()
    for _ in range(8):
        # Lines change places, so the file keeps its size; and it is given back its time.
        file = chance.choice(files)
        stamp, rows = file.stat(), file.read_bytes().splitlines(keepends=True)
        cut = chance.randrange(len(rows))
        file.write_bytes(b"".join(rows[cut:] + rows[:cut]))
        os.utime(file, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        for entry in sorted(code.cache.rglob("*.json")):
            if chance.random() < 0.2:
                data = bytearray(entry.read_bytes())
                data[int(chance.random() * len(data))] ^= 1
                entry.write_bytes(data)
        paths = [f"src/{each.name}" for each in chance.sample(files, chance.randint(9, 12))]
        expected = render(code.check(*sorted(paths), cache=False, jobs=1))
        assert render(code.check(*paths, jobs=chance.randint(1, 4))) == expected
        outputs.add(expected)
    assert len(outputs) > 4


def test_a_full_disk_and_two_runs_at_once_change_nothing(code):
    expected = code.output("--no-cache")
    environment = {**os.environ, "XDG_CACHE_HOME": str(code.cache)}
    # A limit on the size of files fails each write as a full disk does.
    scripts = ["ulimit -f 1; exec $0 check --format json", *["exec $0 check --format json"] * 2]
    runs = [
        subprocess.Popen(
            ["sh", "-c", script, GUARDLINT], cwd=code.root, env=environment, stdout=subprocess.PIPE
        )
        for script in scripts
    ]
    assert [run.communicate()[0].decode() for run in runs] == [expected] * 3


def test_the_cache_sees_every_kind_of_change(code):
    code.write({"src/x.py": "time.sleeq(1)", "package.json": "{}", "src/x.ts": "go()"})
    rule = {"languages": ["ts"], "match": "go()", "when": {"dependency": "pg"}}
    code.write({"playbook/go.md": lesson(rule)})
    stamp = os.stat(code.root / "src/x.py")
    outputs = [code.output()]
    for change in (
        {"src/x.py": "time.sleep(1)"},
        {"package.json": '{"dependencies": {"pg": "8"}}'},
        {"playbook/go.md": lesson(rule, title="Another title")},
        {"guardlint.toml": 'builtin = false\n[lessons.go]\nseverity = "note"'},
    ):
        code.write(change)
        os.utime(code.root / "src/x.py", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        outputs.append(code.output())
    assert len(set(outputs)) == 5
    assert outputs[-1] == code.output("--no-cache")


def test_settings_that_the_cache_has_seen_are_read_again_once_they_change(project):
    project.write({"a.py": "try: a()\nexcept Exception: pass\n"})
    off, on = 'disable = ["swallowed-error"]\n', 'enable  = ["swallowed-error"]\n'
    counts = [len(project.write({"guardlint.toml": t}).check().findings) for t in (off, on, off)]
    assert counts == [0, 1, 0]


@pytest.mark.parametrize(
    "rest",
    [" = 2024-01-01", f" = 0x{'f' * 5000}", f"{'.a' * 4000} = 1"],
    ids=["date", "long number", "deep table"],
)
def test_a_setting_that_the_cache_cannot_hold_is_refused_like_any_wrong_value(project, rest):
    project.write({"a.py": "", "guardlint.toml": f"builtin{rest}\n"})
    # A newer Python's own parser refuses so deep a table.
    with pytest.raises(GuardlintError, match=r"must be true or false|not valid TOML"):
        project.check()
