"""Time guardlint beside ast-grep on a million lines: `speed.py FOLDER`, which is filled on first use.

Run it with the Python of an environment that has guardlint; `ast-grep` must be on the PATH.
"""

import json
import os
import re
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
ROUNDS = 3
SETS = (
    "structural-rules",
    "more-structural-rules",
    "catalogue-rules",
    "untuned-rules",
    "banned-calls",
)
ONE_FILE = "tanstack/query-core/query.ts"
CHANGED = (ONE_FILE, "django/django/db/models/query.py", "go/net/http/client.go")


def write_rules(root, peer_rules, name):
    """Give both tools the same rules. A row is a language and a callee, or each tool's pattern."""
    shutil.rmtree(root / "playbook", ignore_errors=True)
    (root / "playbook").mkdir()
    documents = []
    rows = Path(__file__).with_name(f"{name}.tsv").read_text().splitlines()
    for number, (language, ours, *theirs) in enumerate(row.split("\t") for row in rows):
        ours, pattern = (ours, theirs[0]) if theirs else (f"{ours}(...)", f"{ours}($$$ARGS)")
        rule = json.dumps({"languages": [language], "match": ours})
        text = f"# A mistake\n## Fix\nDo it another way.\n## Rule\n```yaml\n{rule}\n```\n"
        (root / f"playbook/rule-{number}.md").write_text(text)
        if language == "go":
            kind = "binary_expression" if re.search(" (==|>) ", pattern) else "call_expression"
            pattern = {"context": f"func f() {{ _ = {pattern} }}", "selector": kind}
        documents.append(
            {"id": f"rule-{number}", "language": language, "rule": {"pattern": pattern}}
        )
    (root / "guardlint.toml").write_text("builtin = false\n")
    peer_rules.write_text("\n---\n".join(map(json.dumps, documents)))


def measure(root, command):
    """Return the wall time, the memory of the largest process in MB, and the processor time."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    return time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


def with_built_ins(root):
    settings = root / "guardlint.toml"
    settings.write_text('playbook = "none"\n')
    (root / "none").mkdir(exist_ok=True)
    try:
        return measure(root, COLD)
    finally:
        settings.write_text("builtin = false\n")


def one_round(root, peer, name):
    """A machine's speed drifts, so each time is compared with ast-grep's in the same round."""
    times = {
        "ast-grep": measure(root, peer),
        "cold": measure(root, COLD),
        "warm": measure(root, CHECK),
    }
    if name == "banned-calls":
        times["cold, the default built-ins"] = with_built_ins(root)
    return times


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
    before, (seconds, megabytes, _), after = (measure(at, COLD) for at in (root, scratch, root))
    return f"{2 * seconds / (before[0] + after[0]):.1f}x the cold run, {megabytes:.0f} MB"


def three_changed_files(root, scratch):
    """Time `--base` with the default built-ins, each time with an empty cache."""
    clone = scratch / "clone"
    shutil.copytree(root, clone, ignore=shutil.ignore_patterns(".git", "playbook", "*.toml"))
    identity = "-c user.name=benchmark -c user.email=benchmark@example.com -c gc.auto=0"
    script = f"git init -q && git add -A && git {identity} commit -qm Start"
    subprocess.run(script, shell=True, cwd=clone, check=True)
    for name in CHANGED:
        (clone / name).write_text(f"{(clone / name).read_text()}\n")
    times = []
    for run in range(7):
        empty = ["env", f"XDG_CACHE_HOME={scratch}/cache-{run}"]
        times.append(measure(clone, [*empty, *CHECK, "--base", "HEAD"]))
    seconds, _, work = map(statistics.median, zip(*times, strict=True))
    return f"{seconds:.2f} s, at best {min(times)[0]:.2f} s; {work:.2f} s of processor time"


def compare(root, peer_rules, name):
    write_rules(root, peer_rules, name)
    peer = ["ast-grep", "scan", "-r", str(peer_rules), "--json=stream", "."]
    print(f"{name}: {missed(root, peer)}")
    rounds = [one_round(root, peer, name) for _ in range(ROUNDS)]
    for run in rounds[0]:
        seconds, megabytes, _ = zip(*(each[run] for each in rounds), strict=True)
        ratios = [each[run][0] / each["ast-grep"][0] for each in rounds]
        work = statistics.median(each[run][2] / each["ast-grep"][2] for each in rounds)
        print(
            f"  {run}: {statistics.median(seconds):.2f} s, {statistics.median(ratios):.2f}x ast-grep",
            f"({min(ratios):.2f} to {max(ratios):.2f}), {max(megabytes):.0f} MB;",
            f"{work:.2f}x its processor time",
        )


def main():
    root = Path(sys.argv[1]).resolve()
    build(root)
    with tempfile.TemporaryDirectory() as folder:
        for name in SETS:
            compare(root, Path(folder, "rules.yml"), name)
        print("one edited file:", one_edited_file(root))
        print("--base, three changed files:", three_changed_files(root, Path(folder)))
        print("ten times the files:", ten_times(root, Path(folder, "ten")))


if __name__ == "__main__":
    main()
