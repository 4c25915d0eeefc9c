"""Read Semgrep's search rules, and the tests beside them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from guardlint.importers.documents import (
    below,
    is_on,
    listed,
    mapping,
    origin_of,
    text,
    text_of,
    texts,
)
from guardlint.importers.globs import without_braces
from guardlint.importers.semgrep.formula import OPERATORS, finds_of
from guardlint.importers.values import Case, Draft, DraftRule, Find, Keys, Read, Unsayable, attempt
from guardlint.model import GuardlintError, Severity
from guardlint.project.project import Project
from guardlint.syntax.language import Languages

TOOL = "Semgrep"
_SEVERITIES: dict[str, Severity] = {
    **dict.fromkeys(("critical", "high", "error"), "error"),
    **dict.fromkeys(("medium", "warning"), "warning"),
    **dict.fromkeys(("low", "info", "inventory", "experiment"), "note"),
}
_NAMES = {
    **dict.fromkeys(("generic", "regex", "none"), "any"),
    "python2": "python",
    "python3": "python",
    "golang": "go",
    "c#": "csharp",
    "hcl": "terraform",
    "docker": "dockerfile",
}
# The options that change what matches, with the value that guardlint's matching has.
_USUAL_OPTIONS = {
    **dict.fromkeys(("constant_propagation", "vardef_assign", "attr_expr", "let_is_var"), True),
    **dict.fromkeys(("implicit_deep_exprstmt", "arrow_is_function", "implicit_ellipsis"), True),
}
_MARK = re.compile(r"(?:#|//|<!--|/\*|--)\s*(ruleid|ok|todoruleid|todook)\s*:\s*([\w.,\s-]*)")


def holds_rules(document: Keys) -> bool:
    rules = document.get("rules")
    return isinstance(rules, list) and any(below(each, "id") for each in rules)


def read(path: Path, document: Keys, project: Project) -> Iterator[Read]:
    try:
        tests = {each: text_of(each) for each in _test_files(path)}
        ignored = _ignored(path, project.root)
    except GuardlintError as error:
        yield error
        return
    for number, rule in enumerate(document["rules"], 1):
        name = str(below(rule, "id") or f"rule {number} of {path.name}")
        yield attempt(name, _draft, rule, origin_of(path, project.root), tests, ignored, project)


def _draft(
    rule: Keys, origin: str, tests: dict[Path, str], ignored: list[str], project: Project
) -> Draft:
    name = text(mapping(rule, "rules").get("id"), "id")
    _refuse_other_meanings(rule)
    languages, notes = _languages(rule, project.registry.languages)
    paths = mapping(rule.get("paths"), "paths")
    include, exclude = (_globs(paths.get(key), key) for key in ("include", "exclude"))
    fix = text(rule["fix"], "fix").strip() if "fix" in rule else None
    formula = {key: value for key, value in rule.items() if key in OPERATORS}
    rules, advice = [], ""
    for language in languages:
        finds = finds_of(formula, language)
        rules.append(DraftRule((language,), finds, include, [*exclude, *ignored], _fix(fix, finds)))
    if "fix-regex" in rule:
        notes.append("it has no autofix: `fix-regex` cannot be said")
    elif fix is not None and rules[0].fix is None:
        notes.append("it has no autofix: its `fix` is for a focus that several patterns share")
        advice = f"Write `{fix}` there." if fix else ""
    links = listed(below(rule, "metadata", "references"))
    return Draft(
        name,
        TOOL,
        origin,
        rules,
        text(rule.get("message", ""), "message"),
        _SEVERITIES.get(str(rule.get("severity")).lower(), "error"),
        explanation=advice,
        links=[
            each for each in links if isinstance(each, str) and re.match(r"https?://\S+$", each)
        ],
        cases=[case for file, code in tests.items() if (case := _case(name, file, code))],
        notes=notes,
    )


def _refuse_other_meanings(rule: Keys) -> None:
    mode = "taint" if "taint" in rule else rule.get("mode", "search")
    if mode != "search":
        raise Unsayable(f"`mode: {mode}` is not a search rule, and guardlint follows no data flow")
    for key in ("r2c-internal-project-depends-on", "project-depends-on", "validators"):
        if key in rule:
            raise Unsayable(f"`{key}` cannot be said")
    for option, value in mapping(rule.get("options"), "options").items():
        is_idle = option.startswith(("taint_", "interfile"))
        if not is_idle and is_on(value) != _USUAL_OPTIONS.get(option, False):
            raise Unsayable(f"the option `{option}: {value}` cannot be said")


def _languages(rule: Keys, known: Languages) -> tuple[list[str], list[str]]:
    found, lacking = [], []
    for given in texts(rule.get("languages"), "languages"):
        name = _NAMES.get(given.lower(), given)
        if name == "any":
            found.append(name)
        elif language := known.named(name):
            found.append(language.name)
        else:
            lacking.append(given)
    if not found:
        cause = f"guardlint lacks the language `{'`, `'.join(lacking)}`"
        raise Unsayable(cause if lacking else "`languages` is missing")
    # Semgrep runs each JavaScript rule on TypeScript too.
    found += ["typescript"] if "javascript" in found else []
    notes = [f"it does not cover `{name}`, which guardlint lacks" for name in lacking]
    return list(dict.fromkeys(found)), notes


def _globs(value: object, key: str) -> list[str]:
    """Unless it starts with a slash, a glob of Semgrep's fits at any depth."""
    globs = (each for given in texts(value, key) for each in without_braces(given))
    return [
        f"**/{glob}"
        if "/" in glob.rstrip("/") and not glob.startswith(("/", "./", "**/"))
        else glob
        for glob in globs
    ]


def _fix(fix: str | None, finds: Sequence[Find]) -> str | None:
    """Semgrep's fix replaces the focus, and guardlint's the whole match."""
    if fix is None or not any(each.focus for each in finds):
        return fix
    if len(finds) > 1 or finds[0].key != "match":
        return None
    parts = re.split(rf"{re.escape(finds[0].focus)}\b", finds[0].value)
    return fix.join(parts) if len(parts) == 2 and fix else None


def _ignored(path: Path, root: Path) -> list[str]:
    """Return the lines of the project's `.semgrepignore`, for rules that are the project's own."""
    file = root / ".semgrepignore"
    if not (path.is_relative_to(root) and file.is_file()):
        return []
    lines = map(str.strip, text_of(file).splitlines())
    return [line for line in lines if line and not line.startswith(("#", ":"))]


def _test_files(path: Path) -> list[Path]:
    beside = (each for each in path.parent.iterdir() if each != path and each.is_file())
    return sorted(
        each
        for each in beside
        if each.stem in (path.stem, f"{path.stem}.test")
        and (each.stem != path.stem or each.suffix not in (".yml", ".yaml", ".md"))
        and re.search(rb"ruleid\s*:|ok\s*:", each.read_bytes())
    )


def _case(name: str, file: Path, code: str) -> Case | None:
    """A mark speaks of the line below it. The marks are blanked, so that no example has one."""
    marked: dict[str, set[int]] = {
        "ruleid": set(),
        "ok": set(),
        "todoruleid": set(),
        "todook": set(),
    }
    lines = code.split("\n")
    for index, line in enumerate(lines):
        if mark := _MARK.search(line):
            if name in re.split(r"[,\s]+", mark[2]):
                marked[mark[1]].add(index + 2)
            before = line[: mark.start()].rstrip()
            lines[index] = "" if before.strip() == "{" and line.rstrip().endswith("}") else before
    if not (marked["ruleid"] or marked["ok"]):
        return None
    return Case(
        file.name,
        file.suffix,
        "\n".join(lines),
        bad_lines=frozenset(marked["ruleid"]),
        good_lines=frozenset(marked["ok"]),
        open_lines=frozenset(marked["todoruleid"] | marked["todook"]),
    )
