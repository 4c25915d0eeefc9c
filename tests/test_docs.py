"""The docs describe the product as it is."""

import re
import subprocess
import sys

import pytest

from harness import REPOSITORY

PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted((REPOSITORY / "docs").glob("*.md"))]


def test_the_page_of_built_in_lessons_is_what_the_playbook_gives():
    script = [sys.executable, REPOSITORY / "scripts/builtin_docs.py"]
    generated = subprocess.run(script, capture_output=True, check=True).stdout
    assert (REPOSITORY / "docs/built-in-lessons.md").read_bytes() == generated


def test_every_link_leads_to_a_file():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([\w./-]+)(?:#[\w-]+)?\)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_every_test_that_the_architecture_names_exists():
    named = re.findall(r"`(test_\w+)`", (REPOSITORY / "docs/architecture.md").read_text())
    tests = "".join(path.read_text() for path in (REPOSITORY / "tests").rglob("*.py"))
    assert named
    assert [name for name in named if f"def {name}(" not in tests] == []


@pytest.mark.parametrize(
    "text", re.findall(r"(?s)````markdown\n(.*?)````", (REPOSITORY / "docs/lessons.md").read_text())
)
def test_each_lesson_in_the_reference_proves_itself(project, text):
    done = project.write({"playbook/example.md": text}).run("test", "example")
    assert (done.returncode, done.stderr) == (0, "")


def test_each_recipe_of_the_cookbook_proves_itself(project):
    recipes = (REPOSITORY / "docs/cookbook.md").read_text().split("\n## ")[1:]
    for number, recipe in enumerate(recipes):
        rule, bad, *good = re.findall(r"(?s)```.*?```\n", recipe)
        text = (
            f"# A mistake\n## Fix\nMend it.\n## Rule\n{rule}## Bad\n{bad}## Good\n{''.join(good)}"
        )
        project.write({f"playbook/recipe-{number}.md": text})
    done = project.write({"guardlint.toml": "builtin = false\n"}).run("test")
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{len(recipes)} lessons, {2 * len(recipes)} examples" in done.stdout
