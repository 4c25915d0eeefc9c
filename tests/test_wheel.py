"""The built package, away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig

from harness import REPOSITORY


def test_a_wheel_brings_the_built_in_lessons_and_the_reports_page(project, tmp_path):
    target, cache = tmp_path / "site", tmp_path / "cache"
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile"]
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        *offline,
        "--target",
        target,
        REPOSITORY,
    ]
    subprocess.run(install, check=True)
    # Some packages leave theirs among the installed ones, which makes no checkout of that folder.
    (target / "pyproject.toml").touch()
    # Without `site`, the checkout's own editable install is out of sight.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    paths = [str(target), sysconfig.get_path("purelib"), *libraries]
    done = subprocess.run(
        [sys.executable, "-S", "-m", "guardlint", "check", "--format", "json"],
        cwd=project.write({"a.ts": "result.rowCount"}).root,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(paths), "XDG_CACHE_HOME": str(cache)},
        capture_output=True,
    )
    assert [each["lesson"] for each in json.loads(done.stdout)["findings"]] == [
        "postgres-js-rowcount"
    ]
    compiled = list(target.glob("guardlint/project/compiled-lessons/*.pickle"))
    assert len(compiled) == len(list(REPOSITORY.glob("playbook/**/*.md")))
    assert not cache.exists(), "a lesson was compiled again"
    pages = (root / "guardlint/report/formats/page" for root in (target, REPOSITORY))
    shipped, written = (sorted(os.listdir(each)) for each in pages)
    assert shipped == written
