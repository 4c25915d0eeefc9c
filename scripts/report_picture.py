"""Make docs/report.png: the report's page for the demo project, which is given a made-up history.

Needs `chromium` on the PATH.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

from browser import chromium
from harness import REPOSITORY, Folder, lesson

DEMO = REPOSITORY / "fixtures/demo"
LESSONS = {
    "playbook/no-console.md": lesson(
        {"languages": ["typescript"], "match": "console.log(...)"},
        title="`console.log` goes round the logger",
        fix="Use the logger.",
    ),
    "playbook/float-price.md": lesson(
        {"languages": ["typescript"], "match": "parseFloat($X.price)"},
        title="A price as a float loses cents",
        fix="Keep prices in cents.",
        front="severity: warning",
    ),
}


def changes():
    """Yield each commit's files: the demo's own, and between them some mistakes that come and go."""
    files = sorted(path for path in DEMO.rglob("*") if path.is_file())
    yield LESSONS
    for number, path in enumerate(files):
        yield {path.relative_to(DEMO).as_posix(): path.read_bytes()}
        if number % 3 == 1:
            yield {f"src/cart{number}.ts": f"add(parseFloat(item{number}.price))\n"}
        if number % 4 == 0:
            waiver = "// guardlint: ignore[no-console] a script prints its result"
            yield {f"scripts/task{number}.ts": f"console.log(done) {waiver}\n"}
    for number in range(1, len(files), 3):
        yield {f"src/cart{number}.ts": f"add(item{number}.cents)\n"}


with tempfile.TemporaryDirectory() as scratch:
    project = Folder(Path(scratch, "demo"))
    for day, files in enumerate(changes()):
        when = f"{1_772_400_000 + day * 3 * 86400} +0000"
        os.environ.update(GIT_AUTHOR_DATE=when, GIT_COMMITTER_DATE=when)
        project.write(files).commit()
    for command in ("git commit --no-verify", "git push --no-verify"):
        event = {"hook_event_name": "PreToolUse", "session_id": "demo", "tool_name": "Bash"}
        event |= {"cwd": str(project.root), "tool_input": {"command": command}}
        project.spawn("hook", "claude", stdin=json.dumps(event))
    page = Path(scratch, "report.html")
    project.spawn("report", "--format", "html", "--output", page).check_returncode()
    with chromium("chromium") as tab:
        tab.open(page, width=1040, height=1018)
        (REPOSITORY / "docs/report.png").write_bytes(tab.picture())
