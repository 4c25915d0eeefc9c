"""The docs describe the product as it is."""

import re
import subprocess
import sys

import pytest

from harness import REPOSITORY, lesson

PAGES = [*sorted(REPOSITORY.glob("*.md")), *sorted((REPOSITORY / "docs").glob("*.md"))]


def test_the_page_of_built_in_lessons_is_what_the_playbook_gives():
    script = [sys.executable, REPOSITORY / "scripts/builtin_docs.py"]
    generated = subprocess.run(script, capture_output=True, check=True).stdout
    assert (REPOSITORY / "docs/built-in-lessons.md").read_bytes() == generated


def prose(page):
    return re.sub(r"(?ms)^(`{3,}).*?^\1$", "", page.read_text())


def anchors(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Return the file and the anchor, or an empty one, of each link within the repository."""
    found = re.findall(r"\]\(([\w./-]*)(?:#([^)\s]+))?\)", prose(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


def is_broken(target, anchor):
    return not target.exists() or (anchor != "" and anchor not in anchors(target))


def test_every_link_leads_to_a_file_and_a_heading():
    found = [(page.name, *link) for page in PAGES for link in links(page)]
    assert any(anchor for _, _, anchor in found)
    assert [link for link in found if is_broken(*link[1:])] == []


def test_every_page_that_the_code_or_a_lesson_names_exists():
    files = [
        path
        for folder in ("guardlint", "rules", "playbook", "scripts")
        for path in (REPOSITORY / folder).rglob("*")
        if path.suffix in (".py", ".md")
    ]
    named = [
        (path.name, REPOSITORY / page, anchor)
        for path in files
        for page, anchor in re.findall(r"(?<![\w/])(docs/[\w-]+\.md)#?([\w-]*)", path.read_text())
    ]
    assert named
    assert [link for link in named if is_broken(*link[1:])] == []


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in links(REPOSITORY / "README.md")}
    assert set((REPOSITORY / "docs").glob("*.md")) - linked == set()


def test_every_test_that_the_architecture_names_exists():
    named = re.findall(r"`(test_\w+)`", (REPOSITORY / "docs/architecture.md").read_text())
    tests = "".join(path.read_text() for path in (REPOSITORY / "tests").rglob("*.py"))
    assert named
    assert [name for name in named if f"def {name}(" not in tests] == []


@pytest.mark.parametrize("page", ["lessons.md", "several-files.md", "consolidate.md"])
def test_each_lesson_in_the_reference_proves_itself(project, page):
    [text] = re.findall(r"(?s)````markdown\n(.*?)````", (REPOSITORY / "docs" / page).read_text())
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


def test_each_rule_in_the_reference_loads(project):
    reference = "".join(page.read_text() for page in PAGES if page.name != "cookbook.md")
    outside_lessons = re.sub(r"(?s)````markdown\n.*?````", "", reference)
    rules = re.findall(r"(?ms)^```yaml\n(languages:.*?)^```$", outside_lessons)
    assert rules
    files = {f"playbook/rule-{number}.md": lesson(rule) for number, rule in enumerate(rules)}
    done = project.write({**files, "guardlint.toml": "builtin = false\n"}).run("lessons")
    assert done.returncode == 0, done.stderr
