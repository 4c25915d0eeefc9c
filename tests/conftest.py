import gc
import os
import sys

import pytest

import processes
from harness import Folder

# Without bytecode, each run would compile guardlint and rewrite every test's assertions again.
sys.dont_write_bytecode = False
# Left to itself, git starts a second process after each commit and copies its sample hooks.
GIT_CONFIG = """\
[maintenance]
auto = false
[receive]
autogc = false
[core]
fsync = none
[init]
templateDir = "{template}"
"""


def pytest_addoption(parser):
    parser.addoption(
        "--real-processes",
        action="store_true",
        help="start the command and fork its workers in every test, which is slow",
    )


def pytest_collection_finish():
    # What collection made lives to the end, and each full collection would walk it again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory, pytestconfig):
    """Keep the tests away from the user's own cache and git configuration."""
    home = Folder(tmp_path_factory.mktemp("home"))
    config = GIT_CONFIG.format(template=home.root / "template")
    home.write({"gitconfig": config, "template/info/exclude": ""})
    (home.root / "template/hooks").mkdir()
    os.environ["XDG_CACHE_HOME"] = str(home.root / "cache")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["GIT_CONFIG_GLOBAL"] = str(home.root / "gitconfig")
    os.environ["GIT_CONFIG_NOSYSTEM"] = "1"
    with processes.real(pytestconfig.getoption("--real-processes")):
        yield home.root


@pytest.fixture(scope="session")
def built_in_entries():
    return set()


@pytest.fixture(autouse=True)
def small_cache(private_environment, built_in_entries):
    """Drop what a test cached about its own project, which would push out the built-in lessons."""
    yield
    for entry in set(private_environment.glob("cache/guardlint/*.json")) - built_in_entries:
        if b"playbook/core/" in entry.read_bytes():
            built_in_entries.add(entry)
        else:
            entry.unlink()


@pytest.fixture(autouse=True)
def chosen_processes(request):
    with processes.real(request.node.get_closest_marker("real_processes") is not None):
        yield


@pytest.fixture
def project(tmp_path):
    root = tmp_path / "project"
    root.mkdir()
    return Folder(root)
