"""Measure the default lessons on real projects: what they report, and what they miss.

    python benchmarks/noise.py sample FOLDER...   a seeded sample of findings, to be read and judged
    python benchmarks/noise.py plant FOLDER...    mistakes put into copies of the files, and counted

Run it with the Python that guardlint is installed in. Each folder is a git checkout.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

GUARDLINT = str(Path(sys.executable).with_name("guardlint"))
LANGUAGES = {".ts": "js", ".tsx": "js", ".js": "js", ".py": "py", ".go": "go"}
LANGUAGES |= {".java": "java", ".kt": "kt"}
TEST_FILE = r"\.(test|spec)\.\w+$|(^|/)test_\w+\.py$|_test\.go$|/test/.*Test\.(java|kt)$"
NOT_SOURCE = r"(?i)test|spec|e2e|fixture|mock|vendor|\.min\.|\.d\.ts"
# The line that opens a function's body: of any function, and of a test.
OPENINGS = {
    "js": (r"(export )?(async )?function \w+\(.*\)(.*[\w>\]])? \{", r" *(it|test)\(.*\(\) => \{"),
    "py": (r" *def \w+\(.*\).*:", r" *def test\w+\(.*\).*:"),
    "go": (r"func .*\) error \{", r"func Test\w+\(t \*testing\.T\) \{"),
    "java": (r" *(public|private) void \w+\(.*\) \{", r" *public void test\w+\(\).* \{"),
    "kt": (r" *(private )?fun \w+\(.*\) \{", r" *fun `.*`\(\) \{"),
}
# Statements that go first in a body. One that starts with ^ goes before the function.
IN_SOURCE = {
    "postgres-js-rowcount": {"js": ["if ((done as any).rowCount) go()", "const { rowCount } = r"]},
    "swallowed-error": {
        "js": [
            "try { await save(order) } catch {}",
            "try { return JSON.parse(await load(id)) } catch (e) { return null }",
            "const all = await db.orders().catch(() => [])",
            "sendReceipt(order).catch(() => {})",
            "try { store.write(order) } catch { /* ignore */ }",
        ],
        "py": [
            "try: save(order)\nexcept Exception: pass",
            "try: return load(key)\nexcept: return []",
            "try: store.write(order)\nexcept Exception: pass  # best effort",
        ],
        "go": ["if err := save(order); err != nil { return nil }"],
        "java": ["try { save(order); } catch (IOException e) {}"],
        "kt": ["val all = try { load() } catch (e: Exception) { emptyList() }"],
    },
    "variable-error-message": {
        "js": ["if (a) throw new Error(`no order ${id}`)", 'if (a) throw new ApiError("no " + id)'],
        "py": [
            'if a: raise ValueError(f"no order {key}")',
            'planted = "no order %s" % key; raise LookupError(planted)',
        ],
    },
}
IN_TESTS = {
    "sleep-in-test": {
        "js": ["await new Promise((r) => setTimeout(r, 200))", "await page.waitForTimeout(500)"],
        "py": ["import time; time.sleep(2)"],
        "go": ["time.Sleep(time.Second)"],
        "java": ["Thread.sleep(500);"],
        "kt": ["Thread.sleep(500)"],
    },
    "focused-test": {"js": ['^it.only("planted", () => { expect(a).toBe(1) });']},
    "skipped-test": {
        "js": ['^it.skip("planted", () => { expect(a).toBe(1) });'],
        "py": ['^@pytest.mark.skip(reason="flaky")'],
        "go": ['t.Skip("flaky")'],
        "java": ["^@Ignore"],
        "kt": ["^@Disabled"],
    },
    "test-without-assertion": {
        "js": ['^it("adds tax", () => { const total = priceOf("pen") });'],
        "py": ['^def test_adds_tax(self): total = price_of("pen")'],
    },
    "retried-test": {"js": ["^jest.retryTimes(3);"], "py": ["^@pytest.mark.flaky(reruns=3)"]},
    "unseeded-random-in-test": {
        "js": ["const drawn = Math.random(); expect(round(drawn)).toBe(0)"],
        "py": ["import random; assert discount(random.randint(1, 9)) < 5"],
    },
    "wall-clock-in-test": {
        "js": ["const t0 = Date.now(); go(); expect(Date.now() - t0).toBeLessThan(50)"],
        "py": ["import time; t0 = time.time(); go(); assert time.time() - t0 < 1"],
        "go": ['t0 := time.Now(); run(); if time.Since(t0) > limit { t.Fatal("slow") }'],
    },
}


def check(folder, lessons):
    chosen = ["--select", lessons] if lessons else []
    command = [GUARDLINT, "check", "--format", "json", *chosen]
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)["findings"]


def sample(args):
    found = defaultdict(list)
    for folder in args.folders:
        for finding in check(folder, args.lessons):
            found[finding["lesson"]].append((folder, finding["path"], finding["line"]))
    for lesson, places in sorted(found.items()):
        drawn = random.Random(args.seed).sample(places, min(args.size, len(places)))
        print(f"## {lesson}: {len(drawn)} of {len(places)}")
        for number, (folder, path, line) in enumerate(sorted(drawn), 1):
            print(f"-- {number}. {folder.name}/{path}:{line}")
            lines = (folder / path).read_text(errors="replace").split("\n")
            for at in range(max(1, line - args.context), min(len(lines), line + args.context) + 1):
                print(">" if at == line else " ", lines[at - 1].rstrip().expandtabs(2)[:160])


def bodies(folders, in_tests):
    """Yield the folder, path, language and line index of each function that can take a mistake."""
    for folder in folders:
        listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=folder, text=True)
        for path in listed.split("\0"):
            language = LANGUAGES.get(Path(path).suffix)
            fits = re.search(TEST_FILE, path) if in_tests else not re.search(NOT_SOURCE, path)
            if language and fits and (folder / path).is_file():
                lines = (folder / path).read_text(errors="replace").split("\n")
                for index, line in enumerate(lines[:-1]):
                    if re.fullmatch(OPENINGS[language][in_tests], line) and lines[index + 1]:
                        yield folder, path, language, index


def planted(text, index, mistake):
    """Return the text with the mistake in it, and the numbers of the mistake's lines."""
    lines = text.split("\n")
    at = index if mistake.startswith("^") else index + 1
    indent = re.match(r"\s*", lines[at])[0]
    added = [indent + line for line in mistake.removeprefix("^").split("\n")]
    return "\n".join(lines[:at] + added + lines[at:]), range(at + 1, at + 1 + len(added))


def plant(args):
    wanted = {}
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        for in_tests, table in enumerate([IN_SOURCE, IN_TESTS]):
            places = list(bodies(args.folders, in_tests))
            for lesson, mistakes in table.items():
                chance = random.Random(args.seed)
                fitting = [place for place in places if place[2] in mistakes]
                for folder, path, language, index in chance.sample(
                    fitting, min(args.size, len(fitting))
                ):
                    text = (folder / path).read_text(errors="replace")
                    text, lines = planted(text, index, chance.choice(mistakes[language]))
                    copy = f"{len(wanted)}/{path}"
                    (root / copy).parent.mkdir(parents=True)
                    (root / copy).write_text(text)
                    wanted[lesson, copy] = lines, f"{folder.name}/{path}:{index + 1}"
        findings = check(root, ",".join([*IN_SOURCE, *IN_TESTS]))
    reported = {(each["lesson"], each["path"], each["line"]) for each in findings}
    caught = Counter()
    for (lesson, copy), (lines, origin) in wanted.items():
        if any((lesson, copy, line) in reported for line in lines):
            caught[lesson] += 1
        else:
            print(f"missed: {lesson} at {origin}")
    for lesson, total in Counter(lesson for lesson, _ in wanted).items():
        print(f"{lesson}: {caught[lesson]} of {total}")
    print(f"all: {caught.total()} of {len(wanted)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("action", choices=["sample", "plant"])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--size", type=int, default=40, help="findings or mistakes per lesson")
    parser.add_argument("--lessons", help="comma-separated ids to sample, in place of the defaults")
    parser.add_argument("--context", type=int, default=5, help="lines shown around a finding")
    arguments = parser.parse_args()
    {"sample": sample, "plant": plant}[arguments.action](arguments)
