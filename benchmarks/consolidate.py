"""Time `guardlint consolidate` on generated playbooks, in a repository of one small file.

Run: python benchmarks/consolidate.py [LESSONS...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

GUARDLINT = Path(sys.executable).with_name("guardlint")
SIZES = (222, 2000)
# Each ten lessons hold a duplicate, a subsumption, a scope merge, a family and two that stay apart.
RULES = (
    ("match: $R.field#\nfix: $R.count#", "r.field#"),
    ('match: $X["field#"]', 'r["field#"]'),
    ("match: $R.field# > 0", "r.field# > 0"),
    ("match: load#($X)\npaths: [a/**]", "load#(1)"),
    ("match: load#($Y)\npaths: [b/**]", "load#(2)"),
    ("match: client#.get(...)", "client#.get(1)"),
    ("match: client#.put(...)", "client#.put(1)"),
    ("match: client#.post(...)", "client#.post(1)"),
    ("match: api.send#($X)\nnot-inside: try { ... } catch { ... }", "api.send#(1)"),
    ("text: 'token#_[a-z]+'", "const key = 'token#_abc'"),
)


def main() -> None:
    print("lessons  after  cold s  warm s  proposals")
    for size in map(int, sys.argv[1:] or SIZES):
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "project")
            write_project(root, size)
            cache = Path(folder, "cache")
            (cold, plan), (warm, _) = timed(root, cache), timed(root, cache)
        kinds = dict(Counter(proposal["kind"] for proposal in plan["proposals"]))
        print(f"{size:7}  {plan['after']['lessons']:5}  {cold:6.2f}  {warm:6.2f}  {kinds}")


def write_project(root: Path, size: int) -> None:
    (root / "playbook").mkdir(parents=True)
    (root / "a").mkdir()
    (root / "guardlint.toml").write_text("")
    (root / "a" / "main.ts").write_text("export const ready = true\n")
    for number in range(size):
        group, place = divmod(number, len(RULES))
        rule, bad = (text.replace("#", str(group)) for text in RULES[place])
        (root / "playbook" / f"lesson-{group}-{place}.md").write_text(
            f"# Mistake {number}\n\nIt broke release {number}.\n\n"
            f"## Fix\nUse the wrapper of group {group}.\n\n"
            f"## Rule\n```yaml\nlanguages: [typescript, javascript]\n{rule}\n```\n\n"
            f"## Bad\n```ts\n{bad}\n```\n\n## Good\n```ts\nwrapper{number}(1)\n```\n"
        )


def timed(root: Path, cache: Path) -> tuple[float, dict]:
    start = time.perf_counter()
    done = subprocess.run(
        [GUARDLINT, "consolidate", "--format", "json"],
        cwd=root,
        env={**os.environ, "XDG_CACHE_HOME": str(cache)},
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - start, json.loads(done.stdout)


if __name__ == "__main__":
    main()
