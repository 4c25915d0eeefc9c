"""Count the real incidents that the default lessons would have flagged, and stopped.

    python benchmarks/incidents.py 'clones/{owner}+{name}' [--held-out]

incidents.tsv points to lines that a later commit mended. Each file is checked as it was before that
commit, as a new file beside its project's manifests.

incidents-held-out.tsv is for measuring only: do not write or change a rule with its incidents at
hand. For that reason `--held-out` prints totals, and not which incidents were missed.
"""

import argparse
import csv
import tempfile
from collections import Counter
from pathlib import Path

from history import CLONES, check, clone_of, git

MANIFESTS = ("package.json", "pyproject.toml", "requirements.txt", "go.mod")
# A finding on a whole function says nothing of a line deep in it.
LONGEST_FINDING = 30


def copy(clone, revision, path, root):
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (root / path).write_bytes(git(clone, "show", f"{revision}:{path}"))


def findings_in(incident, clone):
    """Return the findings in an incident's file, and the number of its lines."""
    before, path = f"{incident['commit']}^", incident["path"]
    wanted = [str(folder / name) for folder in Path(path).parents for name in MANIFESTS]
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        for manifest in git(clone, "ls-tree", "--name-only", before, *wanted).decode().splitlines():
            copy(clone, before, manifest, root)
        git(root, "init", "-q")
        git(root, "add", "-A")
        git(root, "commit", "-qm", "Manifests", "--allow-empty")
        copy(clone, before, path, root)
        code, findings = check(root, "HEAD")
        if code not in (0, 1):
            raise SystemExit(f"{path} got no verdict.")
        lines = (root / path).read_bytes().count(b"\n")
    return [finding for finding in findings if finding["path"] == path], lines


def touches(finding, incident):
    last = min(finding["end_line"], finding["line"] + LONGEST_FINDING)
    return finding["line"] <= int(incident["end_line"]) and int(incident["line"]) <= last


def main(clones, held_out):
    name = "incidents-held-out.tsv" if held_out else "incidents.tsv"
    with Path(__file__).with_name(name).open() as table:
        incidents = list(csv.DictReader(table, delimiter="\t"))
    total, flagged, stopped = Counter(), Counter(), Counter()
    others = lines = 0
    for incident in incidents:
        findings, length = findings_in(incident, clone_of(clones, incident["repo"]))
        here = [finding for finding in findings if touches(finding, incident)]
        kind = incident["kind"]
        total[kind] += 1
        flagged[kind] += bool(here)
        stopped[kind] += any(finding["severity"] == "error" for finding in here)
        others, lines = others + len(findings) - len(here), lines + length
        if held_out:
            continue
        said = ", ".join(sorted({f"{each['severity']} {each['lesson']}" for each in here}))
        print(f"{incident['repo']} {incident['path']}:{incident['line']}: {said or 'missed'}")
    for kind in total:
        print(f"{kind}: {flagged[kind]} of {total[kind]} flagged, {stopped[kind]} stopped")
    print(f"all: {flagged.total()} of {total.total()} flagged, {stopped.total()} stopped")
    print(f"{1000 * others / lines:.1f} other findings in 1,000 lines")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", help=CLONES)
    parser.add_argument("--held-out", action="store_true", help="score the held-out incidents")
    arguments = parser.parse_args()
    main(arguments.clones, arguments.held_out)
