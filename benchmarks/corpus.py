"""Unpack a million lines of real TypeScript, Python and Go from pinned packages into a folder.

Needs npm, pip, and Debian 12's apt-get after `apt-get update`.
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

NPM = [
    "effect@3.10.0",
    "rxjs@7.8.1",
    "zod@3.25.76",
    "@trpc/server@11.0.0",
    "@tanstack/query-core@5.59.0",
]
GO_PACKAGES = ["net", "database", "encoding", "go/types", "text", "os"]


def build(root):
    """Fill `root`, unless an earlier call has."""
    if (root / ".git").exists():
        return
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def run(command):
            subprocess.run(command, shell=True, cwd=scratch, check=True, stdout=subprocess.DEVNULL)

        for package in NPM:
            run(f'rm -rf package && tar xzf "$(npm pack -s {package})"')
            copy(scratch / "package/src", ".ts", root / package.strip("@").split("@")[0])
        run("python3 -m pip download -q --no-deps --no-binary django django==5.1.2")
        run("tar xzf [Dd]jango-5.1.2.tar.gz --strip-components 1")
        for part in ("django", "tests"):
            copy(scratch / part, ".py", root / "django" / part)
        run("apt-get download -qq golang-1.19-src && dpkg-deb -x golang*.deb go")
        for package in GO_PACKAGES:
            copy(scratch / "go/usr/share/go-1.19/src" / package, ".go", root / "go" / package)
    subprocess.run("git init -q && git add -A", shell=True, cwd=root, check=True)


def copy(source, suffix, target):
    for path in source.rglob(f"*{suffix}"):
        if path.is_file() and "testdata" not in path.parts:
            destination = target / path.relative_to(source)
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, destination)
