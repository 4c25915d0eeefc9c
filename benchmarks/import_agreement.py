"""Compare imported lessons' findings with those of the tool that they came from.

Run `guardlint import` in a repository, and then this there, with the other tool's JSON output:

    python benchmarks/import_agreement.py PEER.json

Findings agree if they have the same file and line, and for Semgrep and ast-grep the same rule.
"""

import json
import os
import sys
from collections import Counter
from pathlib import Path

import guardlint

Place = tuple[str, str, int]


def main() -> None:
    lessons = json.loads(Path("playbook/imported.json").read_text())["lessons"]
    ids = {name: entry["source_id"] for name, entry in lessons.items()}
    theirs = peer_places(json.loads(Path(sys.argv[1]).read_text()), set(ids.values()))
    by_rule = any(rule for rule, _, _ in theirs)
    findings = (each for each in guardlint.check().findings if each.lesson in ids)
    ours = {(ids[each.lesson] if by_rule else "", each.path, each.line) for each in findings}
    print(f"peer {len(theirs)}, guardlint {len(ours)}, both {len(theirs & ours)}")
    for who, places in (("peer", theirs - ours), ("guardlint", ours - theirs)):
        for rule, count in Counter(rule for rule, _, _ in sorted(places)).items():
            _, path, line = min(each for each in places if each[0] == rule)
            print(f"only {who}: {count} {rule}, as at {path}:{line}")


def peer_places(output: object, ids: set[str]) -> set[Place]:
    found: set[Place] = set()
    for each in output["results"] if isinstance(output, dict) else output:  # type: ignore[attr-defined]
        if "check_id" in each:  # Semgrep puts the rule's folders before its id
            own = (name for name in ids if f".{each['check_id']}".endswith(f".{name}"))
            rule = max(own, key=len, default=each["check_id"])
            found.add((rule, each["path"], each["start"]["line"]))
        elif "range" in each:  # ast-grep
            found.add((each["ruleId"], each["file"], each["range"]["start"]["line"] + 1))
        elif "messages" in each:  # ESLint
            path = os.path.relpath(each["filePath"])
            found.update(("", path, one["line"]) for one in each["messages"] if one["ruleId"])
        else:  # Ruff
            found.add(("", os.path.relpath(each["filename"]), each["location"]["row"]))
    return found


if __name__ == "__main__":
    main()
