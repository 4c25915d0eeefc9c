"""Programs of other projects that tests drive. `.ci/tools` installs them."""

import os
import shutil

import pytest

from harness import REPOSITORY


def program(name):
    """Return a program's path, or skip the test."""
    found = shutil.which(name, path=REPOSITORY / ".venv/tools/bin") or shutil.which(name)
    return found or pytest.skip(f"{name} is not on the PATH; `bash .ci/tools --all` installs it")


def under_permissions():
    """Return the start of a command that obeys files' modes. root must give its right to read up."""
    if os.getuid() != 0:
        return []
    if not shutil.which("setpriv"):
        pytest.skip("root can read every file")
    return ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
