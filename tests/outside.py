"""Programs of other projects that tests drive. `.ci/tools` installs them."""

import shutil

import pytest


def program(name):
    """Return a program's path, or skip the test."""
    return shutil.which(name) or pytest.skip(f"{name} is not on the PATH; see .ci/tools")
