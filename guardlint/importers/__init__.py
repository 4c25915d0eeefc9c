"""Turn other tools' rules, and other playbooks, into lessons.

`sources` finds the reader for a path. Each reader knows one format, and gives a `Draft` or a `Skip`
for each rule. `run` takes the drafts along one path: `simplify` writes the rule, `wording` the words,
`proving` tries it on its tests and completes its examples, and `record` names and stores the lesson.
"""
