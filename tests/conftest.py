import os

import pytest

from harness import Folder


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """Keep the tests away from the user's own cache and git configuration."""
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
    os.environ["GIT_CONFIG_NOSYSTEM"] = "1"


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    return Folder(root)
