"""Plan the skill that teaches an agent to write a rule, and to have guardlint prove it."""

from __future__ import annotations

from guardlint.install.plan import Plan

# Other agents look in the folder that they share.
_FOLDERS = {"claude": ".claude/skills"}
_SHARED_FOLDER = ".agents/skills"
_SKILL = """\
---
name: guardlint-lesson
description: Turn a bug that was just fixed, or a house rule in AGENTS.md, into a guardlint lesson \
that stops it from coming back. Use after fixing a mistake that could be made again, or when asked \
to enforce a convention.
---
# Write a guardlint lesson

You propose the rule, and guardlint proves it. Do not write a file in the playbook yourself.

## After a fix

1. Run `guardlint add-lesson --dry-run`, with `--from-commit REF` if the fix is committed.
2. Read the hits. If the first candidate is `sure`, and each hit is the same mistake, go to step 5.
3. Write the rule that says why the code was wrong, and try it:

   ```sh
   guardlint add-lesson --from-commit HEAD --dry-run --rule - <<'RULE'
   languages: [python]
   match: [requests.get(...), requests.post(...)]
   not: $_(..., timeout=$_)
   RULE
   ```

4. It lists the edits that the rule missed, and what else it flags. Widen the rule for a miss. For a
   hit that is right as it stands, narrow by meaning and not by `paths`, or pass `--not PATH:LINE`.
5. Run it again with `--yes` in place of `--dry-run`. Give `--title` (the finding's message: what is
   wrong) and `--instruction` (what to write instead, for someone who has not seen the fix).
6. Fix the other hits, or tell the user of them. Commit the lesson with the fix.

## For the house rules in AGENTS.md

Take each rule that can be told from the code of one file. Write a bad and a good example, and follow
steps 3 to 6 with `--bad CODE --good CODE` in place of `--from-commit`. Many hits may mean that the
rule is wider than the sentence: ask the user before you freeze them in the baseline. For a rule that
no pattern can tell, use `guardlint add-lesson --title TITLE --advice TEXT`.

## Rules

A pattern is code in which `$X` is any expression, `$_` the same without a name, and `...` any
arguments or statements. `guardlint search PATTERN` tries one.

| Key | Meaning |
|---|---|
| `match` | a pattern, or a list of which any may match |
| `not`, `inside`, `not-inside`, `has`, `not-has` | a pattern at, around or within the match |
| `preceded-by`, `followed-by`, and their `not-` forms | a pattern earlier or later in the function |
| `where` | tests of a capture: `{$X: {regex: "(?i)url$"}}`, `one-of: [get, post]`, `constant: false` |
| `files` | `tests` or `source` |
| `fix` | the code that the match should be; kept only if it repeats every edit |
"""


def plan_skill(plan: Plan, agent: str) -> None:
    """A skill that is there already may have the team's own words, so it stays."""
    path = plan.root / _FOLDERS.get(agent, _SHARED_FOLDER) / "guardlint-lesson/SKILL.md"
    if not plan.read(path):
        plan.write(path, _SKILL)
