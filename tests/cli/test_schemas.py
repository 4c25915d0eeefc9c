"""The JSON Schemas are current, and agree with the readers."""

import json
import re
import tomllib

import pytest
import yaml
from jsonschema import Draft7Validator

from harness import REPOSITORY, lesson

PAGES = [*REPOSITORY.glob("*.md"), *(REPOSITORY / "docs").glob("*.md")]


def validator(name):
    schema = json.loads((REPOSITORY / f"schemas/{name}.schema.json").read_text())
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def fences(language, pages):
    found = (re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text()) for page in pages)
    return [text for each in found for text in each]


@pytest.mark.parametrize("name", ["settings", "rule"])
def test_the_shipped_schema_is_what_the_command_prints(project, name):
    shipped = (REPOSITORY / f"schemas/{name}.schema.json").read_text()
    remedy = f"Run: guardlint schema {name} > schemas/{name}.schema.json"
    assert project.run("schema", name).stdout == shipped, remedy


def test_every_built_in_and_documented_rule_validates():
    texts = fences("yaml", [*PAGES, *(REPOSITORY / "playbook").rglob("*.md")])
    rules = [yaml.safe_load(text) for text in texts if re.search(r"(?m)^languages:", text)]
    assert len(rules) > 50
    errors = validator("rule").iter_errors
    assert [error.message for rule in rules for error in errors(rule)] == []


def test_every_documented_setting_validates():
    settings = validator("settings")
    tables = [tomllib.loads(text) for text in fences("toml", PAGES)]
    tables = [each.get("tool", {}).get("guardlint", each) for each in tables]
    tables = [each for each in tables if each.keys() & settings.schema["properties"].keys()]
    assert len(tables) > 5
    assert [error.message for each in tables for error in settings.iter_errors(each)] == []


@pytest.mark.parametrize(
    "text",
    [
        "exlude = []",
        "builtin = 1",
        "[limits]\nseconds = 0",
        "[lessons.skipped-test]\nseverity = 'x'",
    ],
)
def test_settings_that_are_refused_do_not_validate(project, text):
    assert project.write({"guardlint.toml": text}).run("check").returncode == 2
    assert not validator("settings").is_valid(tomllib.loads(text))


@pytest.mark.parametrize(
    "keys",
    [{"insde": "g()"}, {"where": {"$X": {"rgx": "a"}}}, {"not": {"all": ["a"]}}, {"files": "all"}],
)
def test_a_rule_that_is_refused_does_not_validate(project, keys):
    rule = {"languages": ["python"], "match": "f($X)"}
    assert validator("rule").is_valid(rule)
    assert project.write({"playbook/a.md": lesson(rule | keys)}).run("check").returncode == 2
    assert not validator("rule").is_valid(rule | keys)
