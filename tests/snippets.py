"""Check many small files in one run."""

import tempfile

from harness import Folder, lesson


def flagged_among(snippets, suffix, *, select="rule", rule=None):
    """Return the snippets that a built-in lesson or a rule flags. Each of them must parse."""
    files = {f"src/a{index}.{suffix}": code + "\n" for index, code in enumerate(snippets)}
    playbook = {"playbook/rule.md": lesson(rule)} if rule else {}
    with tempfile.TemporaryDirectory() as root:
        report = Folder(root).write(files | playbook).check(select=[select], cache=False)
    assert report.problems == ()
    assert [files[each.path] for each in report.findings if each.lesson != select] == []
    paths = {each.path for each in report.findings}
    return [code for path, code in zip(files, snippets, strict=True) if path in paths]
