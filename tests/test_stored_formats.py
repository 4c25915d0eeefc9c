"""What the first release stored still opens, and gives the same verdicts."""

import json
import shutil

import pytest

from gated import InProcess
from harness import REPOSITORY

STORED = REPOSITORY / "fixtures/stored-v1"
NEW_MISTAKE = {"shop/visits.py": "from datetime import datetime\nseen = datetime.utcnow()\n"}
IN_STOCK = {"IN_STOCK": "yes"}


@pytest.fixture
def stored(project, monkeypatch):
    """The stored project, at the very commit that the records name."""
    shutil.copytree(STORED / "project", project.root, dirs_exist_ok=True)
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "2026-01-01T00:00:00Z")
    project.commit()
    return InProcess(project.root)


def places(project):
    return [(each["lesson"], each["path"]) for each in project.json("check")["findings"]]


def stop(project):
    event = {"hook_event_name": "Stop", "session_id": "s1", "stop_hook_active": True}
    return json.loads(project.run("hook", "claude", stdin=json.dumps(event), env=IN_STOCK).stdout)


def test_the_lessons_pass_their_examples_and_answer_to_their_aliases(stored):
    assert stored.run("test").returncode == 0
    assert "`utcnow()` gives a time with no zone" in stored.run("explain", "utcnow").stdout
    assert "A float lost a cent" in stored.run("explain", "prices-in-cents").stdout


def test_the_baseline_holds_every_finding_and_every_measure(stored):
    # The file's blank lines were counted then, so its entry is lowered once, and nothing is added.
    [stale] = stored.check().findings
    assert "`file-length` in shop/orders.py" in stale.message
    lowered = stored.json("baseline")
    assert (lowered["added"], lowered["removed"], lowered["outside"]) == (0, 1, {})
    assert places(stored) == []
    assert len(stored.check().baselined) == 13


def test_the_settings_and_the_plugin_give_the_frozen_findings(stored):
    (stored.root / "guardlint-baseline.txt").unlink()
    selected = ["--select=" + name for name in ("long-wait", "no-print", "utcnow")]
    found = stored.run("check", "--format", "places", *selected).stdout.split()
    assert found == [f"shop/orders.py:{line}" for line in (6, 12, 18, 23, 24)]
    [handler] = stored.check(select=["swallowed-error"]).findings
    assert (handler.path, handler.severity) == ("web/cart.ts", "error")


def test_a_new_finding_and_a_grown_measure_fail_under_the_baseline(stored):
    grown = stored.read("web/preview.ts").replace("  return", "  audit(cart)\n  return")
    stored.write({**NEW_MISTAKE, "web/preview.ts": grown})
    assert {("naive-now", "shop/visits.py"), ("function-length", "web/preview.ts")} <= {
        *places(stored)
    }


def test_a_stored_refusal_stands_though_the_verifier_would_now_pass(stored):
    shutil.copytree(STORED / "refusals", stored.root / ".git/guardlint/refusals")
    verdict = stored.json("gate", "--commit", "HEAD", env=IN_STOCK)
    assert verdict["stored"]
    assert [(each["name"], each["status"]) for each in verdict["verifiers"]] == [
        ("stock", "failed")
    ]


def test_a_conversation_keeps_its_count_of_blocked_stops(stored):
    stored.write(NEW_MISTAKE)
    assert "last time" not in stop(stored)["reason"]
    # A record's name depends on where the repository lies.
    [record] = (stored.root / ".git/guardlint/conversations").iterdir()
    shutil.copyfile(STORED / "conversation.json", record)
    assert "last time" in stop(stored)["reason"]
    assert "not fit to merge" in stop(stored)["systemMessage"]
