"""Measure what a baseline of 20,000 entries adds to a whole run, and to a run on one file.

Run with `python benchmarks/baseline.py`.
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

FILES, FINDINGS_EACH, REPEATS = 1000, 20, 11
GUARDLINT = str(Path(sys.executable).with_name("guardlint"))
LESSON = """\
# postgres.js reports changed rows as `.count`

## Fix
Read `.count` instead.

## Rule
```yaml
languages: [typescript]
match: $RESULT.rowCount
```
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "project")
        os.environ["XDG_CACHE_HOME"] = str(Path(folder, "cache"))
        write_project(root)
        # The same scan with no baseline and no report, since printing 20,000 findings costs more.
        call = "import guardlint, sys; guardlint.check(sys.argv[1:])"
        runs = {"whole project": [], "one file": ["src/m0.ts"]}
        commands = {name: [sys.executable, "-c", call, *paths] for name, paths in runs.items()}
        subprocess.run([GUARDLINT, "baseline"], cwd=root, check=True)
        subprocess.run([GUARDLINT, "check"], cwd=root, check=True)
        baseline, aside = root / "guardlint-baseline.txt", Path(folder, "aside")
        for name, command in commands.items():
            pairs = []
            # In turns, because a machine's speed drifts.
            for _ in range(REPEATS):
                baseline.rename(aside)
                without = seconds(root, command)
                aside.rename(baseline)
                pairs.append((without, seconds(root, command)))
            before, after = map(statistics.median, zip(*pairs, strict=True))
            print(
                f"{name}: {before:.2f} s of CPU without, {after:.2f} s with, {after - before:+.2f} s"
            )


def write_project(root: Path) -> None:
    (root / "src").mkdir(parents=True)
    (root / "playbook").mkdir()
    (root / "guardlint.toml").write_text("builtin = false\n")
    (root / "playbook/rowcount.md").write_text(LESSON)
    for file in range(FILES):
        functions = (
            f"export function f{file}_{n}(db) {{\n  return db.run({n}).rowCount > 0\n}}\n"
            for n in range(FINDINGS_EACH)
        )
        (root / f"src/m{file}.ts").write_text("".join(functions))


def seconds(root: Path, command: list[str]) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(command, cwd=root, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


if __name__ == "__main__":
    main()
