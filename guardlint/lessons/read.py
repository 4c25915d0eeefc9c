"""Read a lesson's Markdown: its front matter, title, story, instruction, rules and examples."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from guardlint.engine.coded import CodedRule
from guardlint.engine.rule import CHANGES, Rule
from guardlint.lessons.fields import Field, read_yaml
from guardlint.lessons.lesson import FORMAT_VERSION, Example, Lesson, OtherFile
from guardlint.lessons.operands import option_faults
from guardlint.lessons.queries import FINDERS
from guardlint.lessons.rules import compile_rule
from guardlint.model import GuardlintError, suggestion
from guardlint.syntax.language import Languages

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

ID = r"[^\W_][\w.+-]*"
_MOST_CHARACTERS = 500_000
# A key of a YAML mapping, in either style.
_KEY = r"(?m)(?:^|[{,])[^\w\n{,]*+(\w++)[\"' ]*+:"
_SECTIONS = ("fix", "rule", "bad", "good", "fixed")
_FRONT_KEYS = ("severity", "new-code", "aliases", "tags", "enabled", "source", "options", "version")


class _Fence(NamedTuple):
    info: str
    code: str
    line: int


class _Section(NamedTuple):
    level: int
    heading: str
    # Lines from 0: the heading's first, and the body's first.
    start: int
    body: int
    fences: list[_Fence]


def read_lesson(
    text: str, path: str, languages: Languages, coded: Mapping[str, CodedRule]
) -> Lesson:
    """Compile a lesson, or raise an error with its line. The id is the path's stem."""
    if len(text) > _MOST_CHARACTERS:
        raise GuardlintError(f"a lesson may have {_MOST_CHARACTERS:,} characters. Split it.", path)
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    name = path.rpartition("/")[2][: -len(".md")]
    if not re.fullmatch(ID, name):
        cause = f"`{name}` cannot be an id. Name the file with letters, digits and hyphens."
        raise GuardlintError(cause, path)
    front, body = _front_matter(text, path)
    lines = body.split("\n")
    sections = _sections(body)
    if not sections or sections[0].level != 1 or not sections[0].heading:
        raise GuardlintError("the lesson has no title. Start it with `# What goes wrong`.", path, 1)
    lesson = Lesson(name, sections[0].heading, path=path, text=text, **_settings(front))

    story, instructions, rules, examples = [], [], [], []
    for section, end in zip(sections, [*(s.start for s in sections[1:]), len(lines)], strict=True):
        kind = _kind(section, path) if section is not sections[0] else ""
        prose = "\n".join(lines[section.body : end]).strip()
        if kind in ("", "fix"):
            _refuse_stray_rule(section, path)
        if kind == "fix":
            instructions.append(prose)
        elif kind == "rule":
            if not section.fences:
                cause = "`## Rule` holds no rule. Put each in a ```yaml fence."
                raise GuardlintError(cause, path, section.start + 1)
            rules += [_rule(fence, lesson, languages, coded) for fence in section.fences]
        elif kind:
            examples += _examples(kind, section.fences, lesson)
        else:
            heading = lines[section.start : section.body] if section is not sections[0] else []
            story.append("\n".join([*heading, prose]))
    instruction = "\n\n".join(filter(None, instructions))
    if rules and not instruction:
        cause = "the lesson does not say what to do. Add a `## Fix` section with the instruction."
        raise GuardlintError(cause, path, sections[0].start + 1)
    lesson = lesson._replace(
        story="\n\n".join(filter(None, story)),
        instruction=instruction,
        rules=tuple(rules),
        examples=tuple(examples),
    )
    if front:
        _refuse_wrong_options(lesson, front)
    return lesson


def _refuse_wrong_options(lesson: Lesson, front: Field) -> None:
    for name, fault in option_faults(lesson, lesson.options):
        raise front.mapping(_FRONT_KEYS)["options"].mapping()[name].error(fault)
    for example in lesson.examples:
        for _, fault in option_faults(lesson, example.options):
            raise GuardlintError(fault, lesson.path, example.line)


def _front_matter(text: str, path: str) -> tuple[Field | None, str]:
    """Return the front matter, and the text with blank lines in its place."""
    opening = re.match(r"\s*---[ \t]*\n", text)
    if opening is None:
        return None, text
    closing = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE).search(text, opening.end())
    line = opening[0].count("\n")
    if closing is None:
        raise GuardlintError("the front matter does not end. Close it with `---`.", path, line)
    front = read_yaml(text[opening.end() : closing.start()], "the front matter", path, line + 1)
    return front, "\n" * text.count("\n", 0, closing.end()) + text[closing.end() :]


def _settings(front: Field | None) -> dict[str, Any]:
    if front is None:
        return {}
    version = front.mapping().get("version")
    if version and version.text() != str(FORMAT_VERSION):
        cause = f"the lesson has format version {version.text()}, and this guardlint reads"
        raise version.error(f"{cause} version {FORMAT_VERSION}. Upgrade guardlint.")
    found: dict[str, Any] = {}
    for key, field in front.mapping(_FRONT_KEYS).items():
        if key in ("severity", "new-code"):
            found[key.replace("-", "_")] = field.severity()
        elif key == "enabled":
            found[key] = field.flag()
        elif key == "options":
            found[key] = {name: value.data() for name, value in field.mapping().items()}
        elif key != "version":
            found["sources" if key == "source" else key] = field.texts()
    return found


@cache
def _markdown() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable("inline")


def _sections(body: str) -> list[_Section]:
    """Split at the title and at each second-level heading or heading that names a section."""
    sections: list[_Section] = []
    tokens = _markdown().parse(body)
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and token.level == 0 and following:
            level, heading = int(token.tag[1]), " ".join(following.content.split())
            if level <= 2 or _word(heading) in _SECTIONS:
                sections.append(_Section(level, heading, start, end, []))
        elif token.type == "fence" and sections:
            sections[-1].fences.append(_Fence(token.info.strip(), token.content, start + 1))
    return sections


def _word(heading: str) -> str:
    word = heading.lower().strip(" :*_")
    return "rule" if word == "rules" else word.removesuffix(" examples").removesuffix(" example")


def _kind(section: _Section, path: str) -> str:
    """Return which of the known sections this is. Any other is a part of the story."""
    word = _word(section.heading)
    if word in _SECTIONS:
        return word
    remedy = suggestion(word, _SECTIONS)
    if section.fences and len(word) <= 6 and remedy.startswith("Did"):
        raise GuardlintError(
            f"there is no section `{section.heading}`. {remedy}", path, section.start + 1
        )
    return ""


def _refuse_stray_rule(section: _Section, path: str) -> None:
    """A rule under a wrong heading would make the lesson advice, and enforce nothing."""
    for fence in section.fences:
        keys = set(re.findall(_KEY, fence.code))
        if "languages" in keys and keys & {*FINDERS, "check", "change"}:
            raise GuardlintError(
                "this rule is not under `## Rule`. Move it there.", path, fence.line
            )


def _rule(
    fence: _Fence, lesson: Lesson, languages: Languages, coded: Mapping[str, CodedRule]
) -> Rule:
    field = read_yaml(fence.code, "the rule", lesson.path, fence.line + 1)
    if field is None:
        cause = "the rule is empty. Give it `languages` and `match`."
        raise GuardlintError(cause, lesson.path, fence.line)
    return compile_rule(field, lesson, languages, coded)._replace(
        yaml=fence.code, line=fence.line + 1
    )


def _examples(kind: str, fences: list[_Fence], lesson: Lesson) -> list[Example]:
    """A fence with `with=` is a further file of the example above it."""
    examples: list[Example] = []
    for fence in fences:
        each, path = _example(kind, fence, lesson)
        if not path:
            examples.append(each)
            continue
        cause = ""
        if not examples:
            cause = "a `with=` file belongs to the example above it. Put that first."
        elif each.path or each.beside or each.options:
            cause = "a `with=` file takes only `change=`. Put the rest on the example above it."
        elif path in (examples[-1].path, *(other.path for other in examples[-1].others)):
            cause = f"the example already has a file `{path}`. Give this one another path."
        if cause:
            raise GuardlintError(cause, lesson.path, fence.line)
        other = OtherFile(path, each.code, each.language, each.change)
        examples[-1] = examples[-1]._replace(others=(*examples[-1].others, other))
    return examples


def _example(kind: str, fence: _Fence, lesson: Lesson) -> tuple[Example, str]:
    """Return what a fence says, and the path after its `with=`."""

    def error(cause: str) -> GuardlintError:
        return GuardlintError(cause, lesson.path, fence.line)

    try:
        words = shlex.split(fence.info)
    except ValueError:
        raise error("a quote in the fence's first line is not closed. Close it.") from None
    language = words.pop(0).lower() if words and "=" not in words[0] else ""
    example = Example(kind, fence.code, language, fence.line)
    other_path = ""
    known = ["path", "beside", "with", "change", *(f"option.{name}" for name in lesson.options)]
    for word in words:
        key, _, value = word.partition("=")
        if key not in known:
            raise error(f"an example has no attribute `{key}`. {suggestion(key, known)}")
        if key == "path":
            example = example._replace(path=value.removeprefix("./"))
        elif key == "with":
            if not (other_path := value.removeprefix("./")):
                raise error("`with=` needs the other file's path, as in `with=locales/en.json`.")
        elif key == "change":
            if value.lower() not in CHANGES:
                raise error(f"`change` cannot be `{value}`. {suggestion(value, CHANGES)}")
            example = example._replace(change=value.lower())
        elif key == "beside":
            example = example._replace(beside=(*example.beside, value))
        else:
            name = key.removeprefix("option.")
            given = value.split(",") if isinstance(lesson.options[name], list) else value
            example = example._replace(options={**example.options, name: given})
    return example, other_path
