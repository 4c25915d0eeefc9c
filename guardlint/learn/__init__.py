"""Turn a fix into a proved lesson, and replay a lesson on history.

`proposal.propose` leads through these steps, and `authoring` writes the result:

1. `incident` and `snippets` read the code before and after the fix.
2. `changes` finds the edits, and `infer` picks those that look most like the fix.
3. `ladder` drafts many rules for each edit, from specific to general. Each has a cost, which says
   how unlikely a person would be to write it: 0 for the obvious rule, and about 1 for a doubtful one.
4. `bench` keeps the drafts that flag the code before the fix and not after. These are candidates.
5. `ranking` runs the candidates on the repository, and weighs their hits against their cost.
"""
