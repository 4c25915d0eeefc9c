"""Time the hooks that an agent waits for, in a repository of 2,000 files with the built-in lessons.

Run it with the Python that guardlint is installed in: `python benchmarks/hook.py`.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

GUARDLINT = str(Path(sys.executable).with_name("guardlint"))
FILES = 2000
RUNS = 15
FUNCTION = """\
export async function load{0}(id: string) {{
  try {{
    return await db.find("row{0}", id)
  }} catch (error) {{
    logger.warn(error)
    throw error
  }}
}}

"""
MISTAKE = "export async function list() {\n  try { return await db.all() } catch { return [] }\n}\n"


def module(functions):
    return "".join(map(FUNCTION.format, range(functions)))


def make_repository(root):
    for number in range(FILES):
        path = root / f"src/part{number % 40}/file{number}.ts"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(module(10))
    (root / "src/edited.ts").write_text(module(110))
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *arguments], cwd=root, check=True)


def processor_time():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def report(label, root, event, tool, given, speaks):
    payload = {"hook_event_name": event, "tool_name": tool, "tool_input": given, "cwd": str(root)}
    times, work = [], []
    for _ in range(RUNS + 1):
        started, used = time.perf_counter(), processor_time()
        done = subprocess.run(
            [GUARDLINT, "hook", "claude"], input=json.dumps(payload).encode(), capture_output=True
        )
        times.append(1000 * (time.perf_counter() - started))
        work.append(1000 * (processor_time() - used))
        if done.returncode or bool(done.stdout) != speaks:
            sys.exit(f"{label}: a wrong answer: {done}")
    wall, used = (statistics.median(each[1:]) for each in (times, work))
    print(f"{label:<50} {wall:5.0f} ms (first run {times[0]:.0f}; processor time {used:.0f})")


def main():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        # An installed copy has its bytecode, so a checkout gets to keep its own too.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        make_repository(root)
        edited = root / "src/edited.ts"
        for label, added in (("no finding", ""), ("a new finding", MISTAKE)):
            edited.write_text(module(111) + added)
            label, given = f"after an edit to 1,000 lines, {label}", {"file_path": str(edited)}
            report(label, root, "PostToolUse", "Edit", given, bool(added))
        for command, denied in (("npm test", False), ("git commit -anm wip", True)):
            report(f"before `{command}`", root, "PreToolUse", "Bash", {"command": command}, denied)


if __name__ == "__main__":
    main()
