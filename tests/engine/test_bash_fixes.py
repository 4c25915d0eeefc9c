"""A fix of a command keeps the words that its pattern left unwritten, or gives no edit."""

import pytest

from harness import lesson

LEASE = "git push ... --force", "git push ... --force-with-lease"
COMPOSE = "docker-compose ...", "docker compose ..."


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (LEASE, "git -C a push --force b > c", "git -C a push --force-with-lease b > c"),
        (LEASE, "git push -uf b", "git push -uf b"),
        (COMPOSE, "sudo docker-compose -f a up -d", "sudo docker compose -f a up -d"),
        (COMPOSE, "A=1 docker-compose up", "A=1 docker compose up"),
        (LEASE, "retry 3 git push --force b", "retry 3 git push --force-with-lease b"),
        (LEASE, "$GIT push --force b", "$GIT push --force-with-lease b"),
        (COMPOSE, "retry docker-compose up", "retry docker compose up"),
        (("curl $URL", "curl --fail $URL"), "curl -s a", "curl --fail -s a"),
    ],
)
def test_no_word_is_lost(project, rule, before, after):
    text = lesson(
        {"languages": ["bash"], "match": rule[0], "fix": rule[1], "not": "curl ... --fail"}
    )
    project.write({"playbook/rule.md": text, "a.sh": f"{before}\n"})
    assert project.run("check", "--select", "rule", "--unsafe-fixes").returncode != 2
    assert project.read("a.sh") == f"{after}\n"
