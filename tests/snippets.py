"""Check many small files in one run."""

import tempfile

from harness import Folder, lesson


def flagged_among(snippets, suffix, *, select="rule", rule=None):
    """Return the snippets that a built-in lesson or a rule flags. Each of them must parse."""
    files = {f"src/a{index}.{suffix}": code + "\n" for index, code in enumerate(snippets)}
    own = {"playbook/rule.md": lesson(rule), "guardlint.toml": "builtin = false\n"} if rule else {}
    with tempfile.TemporaryDirectory() as root:
        report = Folder(root).write(files | own).check(select=[select])
    assert report.problems == ()
    assert [files[each.path] for each in report.findings if each.lesson != select] == []
    paths = {each.path for each in report.findings}
    return [code for path, code in zip(files, snippets, strict=True) if path in paths]
