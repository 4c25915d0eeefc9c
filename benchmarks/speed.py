"""Time guardlint beside ast-grep on a million lines: `speed.py FOLDER`, which is filled on first use.

Run it with the Python of an environment that has guardlint; `ast-grep` must be on the PATH.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from corpus import build

CHECK = [str(Path(sys.executable).with_name("guardlint")), "check", "--format", "json"]
COLD = [*CHECK, "--no-cache"]
ROUNDS = 7
ONE_FILE = "tanstack/query-core/query.ts"


def write_rules(root, peer_rules):
    """Give both tools the same 151 banned calls."""
    shutil.rmtree(root / "playbook", ignore_errors=True)
    (root / "playbook").mkdir()
    documents = []
    rows = Path(__file__).with_name("banned-calls.tsv").read_text().splitlines()
    for number, (language, callee) in enumerate(row.split("\t") for row in rows):
        rule = json.dumps({"languages": [language], "match": f"{callee}(...)"})
        text = f"# Banned call\n## Fix\nDo it another way.\n## Rule\n```yaml\n{rule}\n```\n"
        (root / f"playbook/banned-{number}.md").write_text(text)
        pattern = f"{callee}($$$ARGS)"
        if language == "go":
            pattern = {"context": f"func f() {{ _ = {pattern} }}", "selector": "call_expression"}
        documents.append(
            {"id": f"banned-{number}", "language": language, "rule": {"pattern": pattern}}
        )
    (root / "guardlint.toml").write_text("builtin = false\n")
    peer_rules.write_text("\n---\n".join(map(json.dumps, documents)))


def measure(root, command):
    """Return the wall time in seconds, and the memory of the largest process in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def with_built_ins(root):
    settings = root / "guardlint.toml"
    settings.write_text('playbook = "none"\n')
    (root / "none").mkdir(exist_ok=True)
    try:
        return measure(root, COLD)
    finally:
        settings.write_text("builtin = false\n")


def one_round(root, peer):
    """A machine's speed drifts, so each time is compared with ast-grep's in the same round."""
    return {
        "ast-grep": measure(root, peer),
        "cold": measure(root, COLD),
        "warm": measure(root, CHECK),
        "cold, the default built-ins": with_built_ins(root),
    }


def missed(root, peer):
    def output(command):
        return subprocess.run(command, cwd=root, capture_output=True).stdout

    ours = {(f["lesson"], f["path"], f["line"]) for f in json.loads(output(CHECK))["findings"]}
    theirs = {
        (m["ruleId"], m["file"].removeprefix("./"), m["range"]["start"]["line"] + 1)
        for m in map(json.loads, output(peer).splitlines())
    }
    return f"{len(ours)} findings; ast-grep has {len(theirs)}, of which {len(theirs - ours)} are missed"


def one_edited_file(root):
    path, pairs = root / ONE_FILE, []
    original = path.read_text()
    try:
        for _ in range(21):
            path.write_text(f"{original}\nx.orTry({time.time_ns()})\n")
            pairs.append(
                [measure(root, c)[0] for c in ([*CHECK, ONE_FILE], [sys.executable, "-c", ""])]
            )
    finally:
        path.write_text(original)
    ours, empty = map(statistics.median, zip(*pairs, strict=True))
    return f"{ours * 1000:.0f} ms, {ours / empty:.1f}x an empty Python start"


def ten_times(root, scratch):
    for copy in range(10):
        ignore = shutil.ignore_patterns(".git", "playbook", "guardlint.toml")
        shutil.copytree(root, scratch / str(copy), ignore=ignore)
    shutil.copytree(root / "playbook", scratch / "playbook")
    shutil.copy(root / "guardlint.toml", scratch)
    subprocess.run("git init -q && git add -A", shell=True, cwd=scratch, check=True)
    before, (seconds, megabytes), after = (measure(at, COLD) for at in (root, scratch, root))
    return f"{2 * seconds / (before[0] + after[0]):.1f}x the cold run, {megabytes:.0f} MB"


def main():
    root = Path(sys.argv[1]).resolve()
    build(root)
    with tempfile.TemporaryDirectory() as folder:
        peer_rules = Path(folder, "rules.yml")
        write_rules(root, peer_rules)
        peer = ["ast-grep", "scan", "-r", str(peer_rules), "--json=stream", "."]
        print(missed(root, peer))
        rounds = [one_round(root, peer) for _ in range(ROUNDS)]
        for name in rounds[0]:
            seconds, megabytes = zip(*(each[name] for each in rounds), strict=True)
            ratios = [each[name][0] / each["ast-grep"][0] for each in rounds]
            print(
                f"{name}: {statistics.median(seconds):.2f} s, {statistics.median(ratios):.2f}x ast-grep",
                f"({min(ratios):.2f} to {max(ratios):.2f}), {max(megabytes):.0f} MB",
            )
        print("one edited file:", one_edited_file(root))
        print("ten times the files:", ten_times(root, Path(folder, "ten")))


if __name__ == "__main__":
    main()
