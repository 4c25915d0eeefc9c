"""Score `add-lesson` on real fixes: shown a part of one, does its rule find the other sites?

    python benchmarks/fixes.py 'clones/{owner}+{name}' --show one --set held-out

`fixes.jsonl` points at the commits, and at the lines of each commit's parent that have the mistake.
Those lines are model-labelled. `one` shows one hunk and `half` every second file, and the sites that
were not shown are scored. `all` shows the whole commit with its message, and every site is scored.
A rule that floods, with more extra hits than ten and than twice the sites, scores zero. A sure
lesson is right if it scores 0.8. `vendor/` is left out. The clones need no work tree.
"""

import argparse
import json
import re
import statistics
from pathlib import Path
from typing import Any, NamedTuple

from guardlint.learn import trial
from guardlint.learn.judge.evidence import hits_of
from guardlint.learn.propose import Request, propose
from guardlint.learn.read.incident import deleted_words, described
from guardlint.learn.values import Candidate, Incident, Pair
from guardlint.learn.write.authoring import Words, author
from guardlint.model import Finding
from guardlint.project.plugins import load_plugins
from guardlint.project.project import Project
from guardlint.project.settings import Settings
from guardlint.system.cache import Cache
from guardlint.system.files import Revision
from guardlint.system.git import edited_files, git

HUNK = re.compile(rb"(?m)^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
SOURCES = (".py", ".go", ".ts", ".tsx", ".js", ".mjs", ".cjs", "package.json", "go.mod")
LONGEST_SPAN = 30


class Site(NamedTuple):
    path: str
    first: int
    last: int


class Score(NamedTuple):
    recall: float
    candidate: Candidate | None = None
    summary: str = "no lesson"
    breaks_code: bool = False
    lesson: str = ""


class Sources(Revision):
    """The source files of a commit, some of them with other content."""

    def __init__(self, root: Path, commit: str, edited: dict[str, bytes]) -> None:
        super().__init__(root, commit)
        own = (name for name in self.blobs if not name.startswith("vendor/"))
        self.blobs = {name: self.blobs[name] for name in own if name.endswith(SOURCES)}
        self._contents.update(edited)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", help="where each clone is, such as 'clones/{owner}+{name}'")
    parser.add_argument("--show", choices=["one", "half", "all"], default="one")
    parser.add_argument("--set", choices=["tuned", "held-out"], default="held-out")
    parser.add_argument("--lessons", type=Path, help="a folder for the sure lessons, to be read")
    arguments = parser.parse_args()
    rows = Path(__file__).with_suffix(".jsonl").read_text().splitlines()
    scores = []
    for case in (each for each in map(json.loads, rows) if each["set"] == arguments.set):
        owner, name = case["repo"].split("/")
        clone = Path(arguments.clones.format(owner=owner, name=name)).resolve()
        scores.append(score(case, clone, arguments.show))
        print(case["repo"], case["commit"][:8], scores[-1].summary, flush=True)
        if arguments.lessons and scores[-1].lesson:
            arguments.lessons.mkdir(exist_ok=True)
            (arguments.lessons / f"{name}-{case['commit'][:8]}.md").write_text(scores[-1].lesson)
    print(total(scores))


def total(scores: list[Score]) -> str:
    sure = [each for each in scores if each.candidate and each.candidate.is_sure]
    fixes = [each for each in sure if each.candidate and "fix" in each.candidate.keys]
    return (
        f"mean {statistics.mean(each.recall for each in scores):.2f} over {len(scores)} commits; "
        f"{sum(each.recall >= 0.8 for each in sure)} of {len(sure)} sure lessons right; "
        f"{sum(each.breaks_code for each in fixes)} of {len(fixes)} fixes refused at some hit"
    )


def score(case: dict[str, Any], clone: Path, show: str) -> Score:
    fix, (path, start, count) = case["commit"], case["hunk"]
    # An insertion has no lines of its own, so the code around it stands for it.
    own = Site(path, start - 3 * (not count), start + max(count, 1))
    others = [Site(name, line, line) for name, lines in case["others"].items() for line in lines]
    before, after = Sources(clone, f"{fix}^", {}), Revision(clone, fix)
    project = Project(clone, before, Settings(builtin=False), load_plugins(), (), Cache())
    changed = edited_files(clone, f"{fix}^", fix)
    edited = {new for _, new in changed if new in before.blobs}
    files = sorted({site.path for site in others} - {path})
    incident = Incident(title="Fix the incident")
    if show == "all":
        shown, wanted = {name: after.read(name) for name in edited}, [own, *others]
        deleted = deleted_words(project, changed, before)
        incident = described(project, fix)._replace(commit="", deleted=deleted)
    elif show == "half" and files:
        shown = {name: after.read(name) for name in {path, *files[1::2]} & edited}
        wanted = [site for site in others if site.path not in {path, *files[1::2]}]
    else:
        shown, wanted = {path: with_hunk(before, after, *case["hunk"])}, others
    language_of = project.registry.languages.of_path
    pairs = [Pair(x, language_of(x), before.read(x), shown[x]) for x in sorted(shown)]
    fixed = project.with_files(Sources(clone, f"{fix}^", shown))
    candidates = propose(fixed, Request(incident._replace(pairs=pairs))).candidates
    if not candidates:
        return Score(0)
    best = candidates[0]
    lesson = author(fixed, incident, best, Words()).text if best.is_sure else ""
    return scored(project, best, wanted, [own, *others])._replace(lesson=lesson)


def scored(project: Project, best: Candidate, wanted: list[Site], every: list[Site]) -> Score:
    found = hits_of(trial.Study(project, Incident(), []), [best.rule])[best.rule.yaml]
    hits = sum(any(covers(each, site) for each in found) for site in wanted)
    extra = sum(not any(covers(each, site) for site in every) for each in found)
    flooded = extra > max(10, 2 * (len(every) - 1))
    summary = f"{hits}/{len(wanted)} found, {extra} extra{', flooded' * flooded}, {best.confidence}"
    languages, paths = project.registry.languages, {each.path for each in found}
    rule = trial.compiled(best.keys, languages)
    mended = (trial.autofixed(rule, trial.source_of(project, path), languages) for path in paths)
    breaks = "fix" in best.keys and not all(mended)
    return Score(0 if flooded else hits / len(wanted), best, summary, breaks)


def with_hunk(before: Revision, after: Revision, path: str, start: int, count: int) -> bytes:
    diff = git(before.root, "diff", "-U0", before.commit, after.commit, "--", path)
    hunks = ([int(number or 1) for number in hunk] for hunk in HUNK.findall(diff))
    first, size = next(hunk[2:] for hunk in hunks if hunk[:2] == [start, count])
    lines, at = before.read(path).split(b"\n"), start - 1 if count else start
    lines[at : at + count] = after.read(path).split(b"\n")[first - 1 : first - 1 + size]
    return b"\n".join(lines)


def covers(finding: Finding, site: Site) -> bool:
    last = min(finding.end_line, finding.line + LONGEST_SPAN)
    return finding.path == site.path and finding.line <= site.last and site.first <= last


if __name__ == "__main__":
    main()
