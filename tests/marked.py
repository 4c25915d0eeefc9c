"""Rows for a table, from code in which a `+` opens each line that the rule must flag."""

from tables import Row


def marked(language, cases, path=None):
    """Each case is a rule and its code."""
    for rule, code in cases:
        lines = code.split("\n")
        expected = [number for number, line in enumerate(lines, 1) if line.startswith("+")]
        text = "\n".join(line.removeprefix("+") for line in lines) + "\n"
        yield Row(rule, text, language, path, expected=expected)


def fixing(language, cases):
    """Each case is a pattern, a template, code, the fixed code or None, and perhaps an import."""
    for pattern, template, code, fixed, *imports in cases:
        keys = {"imports": imports} if imports else {}
        yield Row(pattern, code, language, expected=fixed, fix=template, **keys)


def fixed_code(row):
    """Apply the first finding's edits; None if it has none."""
    first, *_ = row.findings
    if first.fix is None:
        return None
    data = row.code.encode()
    for edit in reversed(first.fix.edits):
        data = data[: edit.start] + edit.text.encode() + data[edit.end :]
    return data.decode()
