"""Do guardlint's work in the test's own process, unless a process is what the test is about.

Starting the command, or forking a worker, costs many times what a small check does.
"""

import io
import os
import pickle
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from unittest.mock import patch

from guardlint.cli.main import main
from guardlint.syntax.tree import DEEPEST
from guardlint.system import workers

_forked = workers.in_workers
_real = False


def are_real():
    return _real


@contextmanager
def real(wanted=True):
    """Start the command and fork its workers as a user's run does."""
    with patch(f"{__name__}._real", _real or wanted):
        yield


def run_here(arguments, cwd, stdin, env):
    """Run the command, and return what `subprocess.run` would."""
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "utf-8", "backslashreplace") for _ in "12")
    with (
        chdir(cwd),
        patch.dict(os.environ, env),
        patch("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8")),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            status = main([os.fspath(each) for each in arguments])
        except SystemExit as ending:
            status = ending.code
    stdout.seek(0)
    stderr.seek(0)
    return subprocess.CompletedProcess(arguments, status, stdout.read(), stderr.read())


def _in_workers(function, items, jobs=0, seconds=10):
    if _real or (jobs <= 0 and workers._works_alone):
        yield from _forked(function, items, jobs, seconds)
        return
    for item in items:
        try:
            result = _as_a_worker(function, item)
        except Exception:
            # What an error becomes is for a real worker to say.
            yield from _forked(function, [item], 1, seconds)
        else:
            yield item, result


def _as_a_worker(function, item):
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(DEEPEST)
    try:
        # What a worker notes about itself ends with it.
        with patch.object(workers, "_works_alone", False):
            # A result that could not cross a worker's pipe must not pass here either.
            return pickle.loads(pickle.dumps(function(item)))
    finally:
        sys.setrecursionlimit(limit)


# conftest.py imports this module before any other takes the function by name.
workers.in_workers = _in_workers
