"""Put several lessons' words and examples into one, so that none is lost or said twice."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from guardlint.consolidate.candidates import queries_of
from guardlint.consolidate.captures import renamed, renaming
from guardlint.consolidate.proposal import listed
from guardlint.lessons.examples import ExampleRunner
from guardlint.lessons.lesson import Example, Lesson
from guardlint.patterns.compare import generalises

_FRONT_MATTER = r"(?s)\A\s*---[ \t]*\n.*?(?m:^(?:---|\.\.\.)[ \t]*$)"
_OCCASION = r"(?:For|In) `.*: |Also:\s"
# A section's name, a heading or its underline, or either end of a fence.
_MARKUP = (
    r"(?i)[*_]*(?:fix|fixed|rules?|bad|good)(?: examples?)?[\s:*_]*$"
    r"|#{1,6}(?:\s|$)|[=-]+$|[\s>*+.\d-]*(?:```|~~~)"
)


def combined(base: Lesson, others: Sequence[Lesson], runner: ExampleRunner) -> Lesson:
    """Return `base` with all that the others hold but their rules."""
    every = [base, *others]
    story, instruction = _story_and_instruction(base, others)
    names = (name for lesson in every for name in (lesson.id, *lesson.aliases))
    return base._replace(
        story=story,
        instruction=instruction,
        examples=_examples(every, runner),
        aliases=_distinct(name for name in names if name != base.id),
        tags=_distinct(tag for lesson in every for tag in lesson.tags),
        sources=_distinct(source for lesson in every for source in lesson.sources),
        options={name: value for lesson in every for name, value in lesson.options.items()},
    )


def instructions(lesson: Lesson) -> list[str]:
    """Return a lesson's own instruction, and then those that earlier merges have added."""
    text = lesson.instruction
    return re.split(rf"\n\n(?={_OCCASION})", text) if lesson.aliases else [text]


def section(lesson: Lesson, story: str = "") -> str:
    """Return a part of a story that keeps a former title."""
    return f"\n\n## From `{lesson.id}`: {lesson.title}\n{story}".rstrip()


def flat(text: str) -> str:
    return " ".join(text.split())


def _story_and_instruction(base: Lesson, others: Sequence[Lesson]) -> tuple[str, str]:
    """Add to those of `base` whatever the others say and it does not."""
    story, instruction = _story(base), base.instruction
    for other in others:
        captures = renaming(queries_of(other), queries_of(base))
        told = [_story(other)]
        for index, part in enumerate(instructions(other)):
            retold = renamed(part, captures)
            if retold != part:
                told.append(f"Its instruction was:\n\n{part}")
            if not _says(instruction, retold):
                # The parts after the first came from earlier merges, and name their occasion.
                occasion = _occasion(other, base, captures) if index == 0 else ""
                instruction += f"\n\n{occasion}{retold}"
        new = [part for part in told if not _says(story, part)]
        if new or not _says(f"{base.title}\n{story}", other.title):
            story += section(other, "\n\n".join(new))
    return story.strip(), instruction


def _says(text: str, part: str) -> bool:
    """Say whether a text has a part as whole lines: "Use a." is not said by "Never use a."."""
    before = f"{text}\n".split(f"{part}\n")[:-1]
    leads = (each.rpartition("\n")[2] for each in before)
    return not part or any(re.fullmatch(rf"|## From `.*: |{_OCCASION}", lead) for lead in leads)


def _story(lesson: Lesson) -> str:
    """Return the story, with any remarks in the front matter and between rules and examples."""
    code = [*(rule.yaml for rule in lesson.rules), *(each.code for each in lesson.examples)]
    code += (other.code for each in lesson.examples for other in each.others)
    parts = (lesson.title, lesson.story, lesson.instruction, *code)
    known = {line.strip() for part in parts for line in part.split("\n")}

    def remark(line: str) -> str:
        words = re.sub(r"^\s*#{1,6}(?:\s+|$)|\s+#+\s*$", "", line)
        said = line.strip() in known or flat(words) in known or re.match(_MARKUP, words.strip())
        return "" if said else words

    text = re.sub(_FRONT_MATTER, lambda f: "\n".join(re.findall(r"\s(# .*)", f[0])), lesson.text)
    remarks = re.sub(r"\n{3,}", "\n\n", "\n".join(map(remark, text.split("\n")))).strip()
    # A former title with no story under it is read with a line end too many.
    story = re.sub(r"(?m)^(## From `.*\n\n)\n", r"\1", lesson.story).strip()
    return "\n\n".join(filter(None, [story, remarks]))


def _occasion(lesson: Lesson, base: Lesson, captures: Mapping[str, str]) -> str:
    """Say which findings an instruction was written for, where that takes a few words."""
    if not re.match(r"[^\W\d]|`[^`]", lesson.instruction):
        return "Also:\n\n"  # a list or a fence must start its line
    paths = _distinct(glob for rule in lesson.rules for glob in rule.scope.paths)
    if paths and all(rule.scope.paths for rule in lesson.rules):
        return f"In {listed([f'`{glob}`' for glob in paths])}: "
    (own, *rest), wider = queries_of(lesson), (query.pattern for query in queries_of(base))
    short = all(each.text == own.text for each in rest) and not re.search(r"[\n`]", own.text)
    if short and (pattern := own.pattern):
        same = (each and next(generalises(pattern, each, {}), None) is not None for each in wider)
        return "Also: " if all(same) else f"For `{renamed(own.text, captures)}`: "
    return "Also: "


def _examples(lessons: Sequence[Lesson], runner: ExampleRunner) -> tuple[Example, ...]:
    """Return the distinct examples. Fixed ones pair with Bad ones by order, so the pairs go first."""
    pairs: dict[object, tuple[Example, Example]] = {}
    single: dict[object, Example] = {}
    for lesson in lessons:
        examples = list(_with_languages(lesson, runner))
        bad, fixed = ([each for each in examples if each.kind == k] for k in ("bad", "fixed"))
        for pair in zip(bad, fixed, strict=False):
            pairs.setdefault(tuple(map(_key, pair)), pair)
        for example in examples:
            single.setdefault(_key(example), example)
    paired = [example for pair in pairs.values() for example in pair]
    placed = set(map(_key, paired))
    return (*paired, *(example for key, example in single.items() if key not in placed))


def _with_languages(lesson: Lesson, runner: ExampleRunner) -> Iterator[Example]:
    """Give each bare fence its language, which is that of a first rule that a merge can change."""
    for example in lesson.examples:
        language = None if example.language else runner.source(lesson, example).language
        yield example._replace(language=language.name) if language else example


def _key(example: Example) -> str:
    return repr(example._replace(line=0))


def _distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))
