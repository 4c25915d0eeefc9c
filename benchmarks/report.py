"""Time `guardlint report` on a made-up repository: `report.py FOLDER`, which is filled on first use.

It has 4,000 files in TypeScript, Python and Go, 150 lessons, and 1,000 commits that each edit five
files. Every figure is checked against what the commits were made to do. With `--page`, a second
repository has 2,000 lessons and 20,000 findings, and its page is timed in headless Chromium.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from history import GUARDLINT, git

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

FILES, LESSONS, COMMITS, EDITS, FUNCTIONS = 4000, 150, 1000, 5, 20
# A language's suffix, the start of a file, and a function with a name and a call.
LANGUAGES = {
    "typescript": (
        "ts",
        "",
        "export function {0}(items: Item[], limit: number) {{\n  let total = 0\n"
        "  for (const item of items) {{\n    if (item.size > limit) continue\n"
        "    total += {1}(item, {0}Rate)\n  }}\n  return total\n}}\n\n",
    ),
    "python": (
        "py",
        "",
        "def {0}(items, limit):\n    total = 0\n    for item in items:\n"
        "        if item.size > limit:\n            continue\n"
        "        total += {1}(item, {0}Rate)\n    return total\n\n\n",
    ),
    "go": (
        "go",
        "package shop\n\n",
        "func {0}(items []Item, limit int) (total int) {{\n\tfor _, item := range items {{\n"
        "\t\tif item.size <= limit {{\n\t\t\ttotal += {1}(item, {0}Rate)\n\t\t}}\n\t}}\n"
        "\treturn total\n}}\n\n",
    ),
}
NAMES = list(LANGUAGES)


def playbook(lessons):
    files = {"guardlint.toml": "builtin = false\n"}
    for number in range(lessons):
        rule = json.dumps({"languages": [NAMES[number % 3]], "match": f"banned{number}(...)"})
        text = (
            f"# Banned call {number}\n## Fix\nCall `safe{number}`.\n## Rule\n```yaml\n{rule}\n```\n"
        )
        files[f"playbook/banned-{number}.md"] = text
    return files


def source(number, calls):
    suffix, start, function = LANGUAGES[NAMES[number % 3]]
    text = "".join(function.format(f"total{number}x{at}", call) for at, call in enumerate(calls))
    return {f"part{number % 20}/area{number % 7}/file{number}.{suffix}": start + text}


def banned(chance, file, lessons):
    return f"banned{chance.randrange(file % 3, lessons, 3)}"


def made_up_history():
    """Yield each commit's files, with the findings that it brings in and takes out."""
    chance = random.Random(1)
    calls = [["weigh"] * FUNCTIONS for _ in range(FILES)]
    first = playbook(LESSONS)
    for number in range(FILES):
        calls[number][0] = banned(chance, number, LESSONS) if number % 2 else "weigh"
        first |= source(number, calls[number])
    yield first, FILES // 2, 0
    for commit in range(COMMITS):
        files, introduced, fixed = {}, 0, 0
        for number in chance.sample(range(FILES), EDITS):
            at = chance.randrange(3)
            if calls[number][at].startswith("banned"):
                calls[number][at], fixed = "weigh", fixed + 1
            elif chance.random() < 0.25:
                calls[number][at], introduced = banned(chance, number, LESSONS), introduced + 1
            else:
                calls[number][at] = f"weigh{commit}"
            files |= source(number, calls[number])
        yield files, introduced, fixed


def build(root, commits):
    if (root / ".git").exists():
        return
    root.mkdir(parents=True, exist_ok=True)
    git(root, "init", "-q", "-b", "main")
    with subprocess.Popen(
        ["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE
    ) as fed:
        for number, files in enumerate(commits):
            when = 1_760_000_000 + number * 20_000
            text = f"commit refs/heads/main\ncommitter a <a@example.com> {when} +0000\ndata 0\n"
            text += "".join(f"M 644 inline {n}\ndata {len(x)}\n{x}\n" for n, x in files.items())
            fed.stdin.write(text.encode())
    git(root, "reset", "-q", "--hard")


def measure(label, root, cache, *arguments):
    """Print the processor time of all processes, the wall time and the largest process's memory."""
    command, start = [GUARDLINT, "report", *arguments], time.perf_counter()
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    process = subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    spent, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - start
    print(f"{label:<22}{spent:6.1f} s user+sys{wall:7.1f} s wall{usage.ru_maxrss / 1024:6.0f} MB")
    return output


def time_history(root, scratch):
    build(root, (files for files, _, _ in made_up_history()))
    done = [counts for _, *counts in made_up_history()]
    runs = [
        ("200 commits, cold", "cache", 200, []),
        ("200 commits, warm", "cache", 200, []),
        (f"{COMMITS:,} commits, cold", "other", COMMITS, ["--since", f"HEAD~{COMMITS}"]),
    ]
    for label, cache, commits, more in runs:
        totals = json.loads(measure(label, root, scratch / cache, "--format", "json", *more))[
            "totals"
        ]
        assert [totals["introduced"], totals["fixed"]] == [
            *map(sum, zip(*done[-commits:], strict=True))
        ]
        assert totals["standing"] == sum(introduced - fixed for introduced, fixed in done)


def time_page(root, scratch):
    from browser import chromium

    chance, files = random.Random(1), playbook(2000)
    for number in range(20_000 // FUNCTIONS):
        files |= source(number, [banned(chance, number, 2000) for _ in range(FUNCTIONS)])
    build(root, [files])
    page = scratch / "page.html"
    page.write_bytes(measure("2,000 lessons, cold", root, scratch / "cache", "--format", "html"))
    print(f"{'the page':<22}{page.stat().st_size / 1e6:6.1f} MB")
    actions = {
        "open": "",
        "sort": "document.querySelector('[data-key=lesson]').click()",
        "filter": "filter.value = 'call 7'; filter.dispatchEvent(new Event('input'))",
        "clear the filter": "filter.value = ''; filter.dispatchEvent(new Event('input'))",
        "open a lesson": "document.querySelector('.lesson summary').click()",
    }
    drawn = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
    with chromium(
        shutil.which("chromium") or sys.exit("--page needs chromium on the PATH.")
    ) as tab:
        tab.send("Performance.enable", timeDomain="threadTicks")
        tab.open(page)
        before = 0
        for label, action in actions.items():
            tab.value(f"{action}; {drawn}")
            metrics = {x["name"]: x["value"] for x in tab.send("Performance.getMetrics")["metrics"]}
            print(f"{label:<22}{metrics['TaskDuration'] - before:6.2f} s of the page's thread")
            before = metrics["TaskDuration"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--page", action="store_true", help="time the page, and not the history")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        timed = time_page if arguments.page else time_history
        timed(arguments.folder / ("page" if arguments.page else "history"), Path(scratch))
