"""Time `guardlint lsp` from an edit to its diagnostics: a 1,000-line file and 151 rules.

Every edit changes the findings, and every answer is checked. `--builtin` adds the built-in lessons.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RULES, LINES, EDITS = 151, 1000, 100
# Ten lines each. One call in ten is a mistake, each of another rule.
BLOCKS = {
    "py": (
        "python",
        "def handle_{n}(request, limit={n}):\n"
        '    """Answer a request."""\n'
        "    rows = store.fetch(request.user, limit=limit)\n"
        "    total = sum(row.price * row.count for row in rows)\n"
        "    if total > limit and not request.force:\n"
        '        log.warning("over the limit: %s", total)\n'
        "        return None\n"
        "    result = api.{call}(rows, total)\n"
        '    return {{"total": total, "result": result}}\n\n',
    ),
    "ts": (
        "typescript",
        "export async function handle{n}(request: Request, limit = {n}) {{\n"
        "  const rows = await store.fetch(request.user, {{ limit }})\n"
        "  const total = rows.reduce((sum, row) => sum + row.price * row.count, 0)\n"
        "  if (total > limit && !request.force) {{\n"
        '    log.warn("over the limit", total)\n'
        "    return null\n"
        "  }}\n"
        "  return {{ total, result: api.{call}(rows, total) }}\n"
        "}}\n\n",
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--builtin", action="store_true")
    builtin = parser.parse_args().builtin
    for suffix, (language, block) in BLOCKS.items():
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "project")
            write_project(root, language, builtin)
            calls = (f"allowed{n}" if n % 10 else f"banned{n}" for n in range(LINES // 10))
            text = "".join(block.format(n=n, call=call) for n, call in enumerate(calls))
            first, times = measure(root / f"app.{suffix}", text, Path(folder, "cache"))
        print(
            f"{language}: edit to diagnostics {statistics.median(times):.0f} ms median, "
            f"{statistics.quantiles(times, n=20)[-1]:.0f} ms p95 ({EDITS} edits); "
            f"start to first diagnostics {first:.0f} ms, with an empty cache"
        )


def write_project(root: Path, language: str, builtin: bool) -> None:
    (root / "playbook").mkdir(parents=True)
    (root / "guardlint.toml").write_text(f"builtin = {json.dumps(builtin)}\n")
    for n in range(RULES):
        rule = f"languages: [{language}]\nmatch: api.banned{n}(...)"
        lesson = f"# Banned\n\n## Fix\nDo not.\n\n## Rule\n```yaml\n{rule}\n```\n"
        (root / f"playbook/banned-{n}.md").write_text(lesson)


def measure(file: Path, text: str, cache: Path) -> tuple[float, list[float]]:
    """Return the milliseconds to the first diagnostics, and those after each edit."""
    file.write_text(text)
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "guardlint", "lsp"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "XDG_CACHE_HOME": str(cache)},
    ) as server:
        send(server, "initialize", {"capabilities": {}}, id=1)
        opened = {"uri": file.as_uri(), "languageId": "", "version": 0, "text": text}
        send(server, "textDocument/didOpen", {"textDocument": opened})
        count = len(diagnostics(server))
        first, times = 1000 * (time.perf_counter() - started), []
        for version in range(1, EDITS + 1):
            time.sleep(0.1)  # a fast typist
            name = {"uri": file.as_uri(), "version": version}
            change = {"text": text + f"api.banned7({version})\n" * (version % 2)}
            started = time.perf_counter()
            send(
                server, "textDocument/didChange", {"textDocument": name, "contentChanges": [change]}
            )
            found = diagnostics(server)
            times.append(1000 * (time.perf_counter() - started))
            if count < LINES // 100 or len(found) != count + version % 2:
                sys.exit(f"wrong diagnostics: {found}")
    return first, times


def send(server: subprocess.Popen, method: str, params: dict, **more: int) -> None:
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
    server.stdin.flush()


def diagnostics(server: subprocess.Popen) -> list[dict]:
    while True:
        length = int(server.stdout.readline().split(b":")[1])
        while server.stdout.readline().strip():
            pass
        message = json.loads(server.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            return message["params"]["diagnostics"]


if __name__ == "__main__":
    main()
