"""The demo project holds one of each incident, and each is found at its place."""

import shutil

from harness import REPOSITORY

EXPECTED = [
    ("blog/faster-search.md", 3, 1, "leaked-model-response"),
    ("deploy/shop.yaml", 17, 43, "k8s-request-over-node"),
    ("package.json", 6, 15, "untyped-build"),
    ("scripts/find-flaky-tests.sh", 8, 3, "synthetic-load"),
    ("src/announce.ts", 6, 12, "floating-model-alias"),
    ("src/keys.ts", 5, 10, "postgres-js-rowcount"),
    ("src/keys.ts", 11, 21, "variable-error-message"),
    ("src/orders.ts", 4, 34, "count-for-existence"),
    ("src/orders.ts", 11, 5, "swallowed-error"),
    ("tests/keys.test.ts", 8, 4, "focused-test"),
    ("tests/keys.test.ts", 10, 34, "sleep-in-test"),
]


def test_each_incident_is_found_and_nothing_else(project):
    shutil.copytree(REPOSITORY / "fixtures/demo", project.root, dirs_exist_ok=True)
    report = project.json("check")
    found = [(f["path"], f["line"], f["column"], f["lesson"]) for f in report["findings"]]
    assert (found, report["problems"]) == (EXPECTED, [])
