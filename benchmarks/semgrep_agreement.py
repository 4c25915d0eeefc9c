"""Compare guardlint with Semgrep on the same patterns: `semgrep_agreement.py FOLDER`.

Needs `semgrep` on the PATH. Two findings agree when they start on the same line, or end on the same line.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import yaml

import guardlint

PATTERNS = yaml.safe_load(Path(__file__).with_name("semgrep_patterns.yaml").read_text())
RULES = {
    f"{language}-{number}": (language, pattern)
    for language, patterns in PATTERNS.items()
    for number, pattern in enumerate(patterns)
}


def ours(root):
    (root / "playbook").mkdir()
    (root / "guardlint.toml").write_text("builtin = false\n")
    for name, (language, pattern) in RULES.items():
        rule = json.dumps({"languages": [language], "match": pattern})
        text = f"# {name}\n## Fix\nNone.\n## Rule\n```yaml\n{rule}\n```\n"
        (root / f"playbook/{name}.md").write_text(text)
    report = guardlint.check(root=root, cache=False)
    assert not report.problems, report.problems
    return {(f.lesson, f.path, f.line, f.end_line) for f in report.findings}


def theirs(root):
    rules = [
        {
            "id": name,
            "languages": [language],
            "pattern": pattern,
            "message": name,
            "severity": "INFO",
        }
        for name, (language, pattern) in RULES.items()
    ]
    (root / "rules.json").write_text(json.dumps({"rules": rules}))
    (root / ".semgrepignore").touch()
    offline = ["--metrics=off", "--disable-version-check"]
    command = ["semgrep", "scan", "--config=rules.json", "--json", "--timeout=0", *offline]
    output = json.loads(subprocess.run(command, cwd=root, capture_output=True).stdout)
    return {
        (r["check_id"], r["path"], r["start"]["line"], r["end"]["line"]) for r in output["results"]
    }


def without(found, others):
    starts, ends = ({(*other[:2], other[at]) for other in others} for at in (2, 3))
    return {each for each in found if each[:3] not in starts and (*each[:2], each[3]) not in ends}


def main():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(sys.argv[1], Path(folder, "code")))
        semgrep, own = theirs(root), ours(root)
    groups = defaultdict(lambda: ([], [], []))
    only_semgrep, only_own = without(semgrep, own), without(own, semgrep)
    for side, found in enumerate([semgrep - only_semgrep, only_semgrep, only_own]):
        for name, path, line, _ in sorted(found):
            groups[name][side].append(f"{path}:{line}")
    for name, (language, pattern) in RULES.items():
        both, missed, extra = groups[name]
        if missed or extra:
            print(f"{language} {pattern!r}: {len(both)} in both")
            for label, places in (("only Semgrep", missed), ("only guardlint", extra)):
                if places:
                    print(f"    {len(places)} {label}: {' '.join(places[:3])}")
    shared = f"{len(semgrep - only_semgrep)} of Semgrep's {len(semgrep)} findings"
    print(f"{len(RULES)} patterns: {shared}, and {len(only_own)} more")


if __name__ == "__main__":
    main()
