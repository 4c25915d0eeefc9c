"""Compare the calls and member accesses that guardlint sees with those of each language's own parser.

    python benchmarks/oracle.py CORPUS          # a million lines from corpus.py, and part of the JDK
    python benchmarks/oracle.py --only PATH...  # other folders or files

Needs node, npm, go and a JDK. Each program in oracles/ reads paths from its input, and prints a line
for each file that it can parse: `[path, facts]`. A fact is its kind, then the start and end of the
node and of each operand, in bytes. Exits 1 if guardlint lacks a fact or cannot parse a file.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import corpus

from guardlint.patterns.compile import is_sound
from guardlint.project.plugins import load_plugins
from guardlint.syntax import tree as t
from guardlint.syntax.source import Source

ORACLES = Path(__file__).resolve().parent / "oracles"
TYPESCRIPT = "typescript@5.6.3"
JDK_PACKAGES = ("java.base/java/", "java.net.http/", "java.sql/")
COMMANDS = {
    "python": [sys.executable, ORACLES / "python_ast.py"],
    "typescript": ["node", ORACLES / "typescript.js"],
    "javascript": ["node", ORACLES / "typescript.js"],
    "go": ["go", "run", ORACLES / "go_ast.go"],
    "java": ["java", ORACLES / "Javac.java"],
}
KINDS = {"call": (t.CALL, t.NEW), "member": (t.MEMBER,)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--only", action="store_true", help="download no corpus")
    args = parser.parse_args()
    if not args.only:
        corpus.build(args.paths[0] / "million")
        unpack_jdk(args.paths[0] / "jdk")
    languages = load_plugins().languages
    every = (each for path in args.paths for each in (path, *sorted(path.rglob("*"))))
    files = [(str(path), languages.of_path(str(path))) for path in every if path.is_file()]
    counts = {}
    for name in COMMANDS:
        if paths := [path for path, language in files if language and language.name == name]:
            counts[name] = compare(paths, languages.named(name))
    columns = ("files", "lines", "call", "member", "differences", "unparsed")
    print(f"{'':12}", *(f"{column:>12}" for column in columns))
    for name, count in counts.items():
        print(f"{name:12}", *(f"{count[column]:12,}" for column in columns))
    return int(not counts or any(c["differences"] or c["unparsed"] for c in counts.values()))


def compare(paths, language):
    count = Counter()
    for path, facts in facts_of(paths, language.name):
        source = Source(path, Path(path).read_bytes(), language)
        count.update(fact[0] for fact in facts)
        count.update(files=1, lines=source.data.count(b"\n"))
        if not is_sound(source):
            count["unparsed"] += 1
            print(f"{path}: does not parse")
        for kind, *offsets in facts:
            spans = list(zip(offsets[::2], offsets[1::2], strict=True))
            if not is_seen(source, KINDS[kind], spans):
                count["differences"] += 1
                print(f"{path}:{source.line(offsets[0])}: {kind} {source.text(*spans[0])[:80]!r}")
    return count


def is_seen(source, kinds, spans):
    """Reach the node as a search does, down from the root, and compare its operands."""
    whole, *operands = spans
    leaf = source.root.at(whole[1] - 1)
    for node in (leaf, *leaf.ancestors()):
        if node.kind in kinds and (node.start, node.end) == whole:
            parts = [part for each in node.operands for part in spread(each)]
            return len(parts) == len(operands) and all(map(has_span, parts, operands))
    return False


def spread(node):
    return node.children if node.kind == t.ARGUMENTS else [node]


def has_span(node, span):
    """Python's tree leaves parentheses out."""
    while (node.start, node.end) != span and node.kind == t.GROUP and node.operands:
        node = node.operands[0]
    return (node.start, node.end) == span


def facts_of(paths, name):
    with tempfile.TemporaryDirectory() as folder:
        environment = dict(os.environ)
        if COMMANDS[name][0] == "node" and "NODE_PATH" not in environment:
            subprocess.run(["npm", "install", "-s", "--prefix", folder, TYPESCRIPT], check=True)
            environment["NODE_PATH"] = f"{folder}/node_modules"
        listed = "\n".join(paths).encode()
        done = subprocess.run(
            COMMANDS[name], input=listed, stdout=subprocess.PIPE, env=environment, check=True
        )
    return map(json.loads, done.stdout.splitlines())


def unpack_jdk(target):
    """Needs Debian 12's apt-get after `apt-get update`."""
    if target.exists():
        return
    with tempfile.TemporaryDirectory() as folder:
        command = "apt-get download -qq openjdk-17-source && dpkg-deb -x openjdk*.deb jdk"
        subprocess.run(command, shell=True, cwd=folder, check=True)
        archive = next(path for path in Path(folder).rglob("src.zip") if not path.is_symlink())
        with zipfile.ZipFile(archive) as sources:
            sources.extractall(
                target, [n for n in sources.namelist() if n.startswith(JDK_PACKAGES)]
            )


if __name__ == "__main__":
    sys.exit(main())
