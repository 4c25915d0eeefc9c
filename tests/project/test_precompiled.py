"""The built-in lessons that the package's build compiles."""

import pytest

from guardlint.project import playbook, precompiled
from guardlint.project.project import open_project


def test_they_equal_those_compiled_now_until_a_module_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(precompiled, "FOLDER", tmp_path)
    compiled_now = open_project(tmp_path, cache=False).lessons
    playbook.precompile(tmp_path, for_checkout=True)
    asked, compile_all = [], playbook._compiled
    monkeypatch.setattr(
        playbook,
        "_compiled",
        lambda texts, registry: asked.extend(texts) or compile_all([], registry),
    )
    assert open_project(tmp_path, cache=False).lessons == compiled_now
    assert asked == []

    entry = playbook._entry(compiled_now[0].path.removeprefix("guardlint:"), compiled_now[0].text)
    assert precompiled.precompiled(entry)
    monkeypatch.setattr(precompiled, "checkout_stamp", lambda: "edited")
    assert precompiled.precompiled(entry) is None


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data.replace(b"rowCount", b"rowCounu"),
        lambda data: data[: len(data) // 2],
        lambda data: bytes(4),
    ],
    ids=["changed", "cut short", "zeroed"],
)
def test_a_damaged_one_is_compiled_again(tmp_path, monkeypatch, damage):
    monkeypatch.setattr(precompiled, "FOLDER", tmp_path)
    (tmp_path / "guardlint.toml").write_text('builtin = false\nenable = ["postgres-js-rowcount"]\n')
    sound = open_project(tmp_path, cache=False).lessons
    playbook.precompile(tmp_path, for_checkout=True)
    for file in tmp_path.glob("*.pickle"):
        file.write_bytes(damage(file.read_bytes()))
    assert open_project(tmp_path, cache=False).lessons == sound
