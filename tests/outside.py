"""Programs of other projects that tests drive. `.ci/tools` installs them."""

import shutil

import pytest

from harness import REPOSITORY


def program(name):
    """Return a program's path, or skip the test."""
    found = shutil.which(name, path=REPOSITORY / ".venv/tools/bin") or shutil.which(name)
    return found or pytest.skip(f"{name} is not on the PATH; `bash .ci/tools --all` installs it")
