"""Print docs/built-in-lessons.md, from the playbook. A test keeps the page up to date."""

import tempfile
from pathlib import Path

from guardlint.project.project import open_project

HEAD = """\
# Built-in lessons

<!-- Generated: python scripts/builtin_docs.py > docs/built-in-lessons.md -->

`guardlint explain ID` shows a lesson's story, rule and examples. `enable`, `disable` and
`[lessons.ID]` in the [settings](commands.md#settings) change what is on. A `bash` or `sql` lesson
also applies to [code inside other files](shell-and-sql.md). "New code" is the severity of a finding
that [a change brings in](ratchet.md), where that differs.

| Lesson | Default | New code | Languages | Options | Says |
|---|---|---|---|---|---|
"""
CORE = """
## Reported by guardlint itself

These have no rule, and `builtin = false` leaves them on.

| Lesson | Default | Says |
|---|---|---|
"""


def in_new_code(lesson):
    own = sorted({rule.new_code for rule in lesson.rules if rule.new_code})
    return lesson.new_code or ", ".join(f"{severity} in some projects" for severity in own)


def row(lesson):
    name = f"[`{lesson.id}`](../{lesson.path.removeprefix('guardlint:')})"
    cells = [name, lesson.severity if lesson.enabled else "off"]
    if lesson.origin != "core":
        cells.append(in_new_code(lesson))
        cells.append(", ".join(sorted({name for rule in lesson.rules for name in rule.queries})))
        cells.append(", ".join(f"`{option}`" for option in lesson.options))
    return "| " + " | ".join([*cells, lesson.title.replace("|", "\\|")]) + " |\n"


with tempfile.TemporaryDirectory() as empty:
    lessons = open_project(Path(empty), cache=False).lessons
for head, origin in ((HEAD, "builtin"), (CORE, "core")):
    print(head + "".join(row(lesson) for lesson in lessons if lesson.origin == origin), end="")
