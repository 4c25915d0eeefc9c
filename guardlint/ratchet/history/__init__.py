"""Say what each commit did to the findings of today's rules, from git's objects alone.

- `steps` is the way in. It compares a commit with its parents, through the one pairing.
- `replay` takes one lesson through `steps`: on its own fix, or on each commit since one.
- `states` gives each commit's files, and `versions` checks each version of a file once.
- `ties` adds the files that a commit bears on without changing them.
- `merges` keeps a merge from counting its branches' work again, and `repeats` a cherry-pick.

The "mainline" is the newest commit and its first parents: what the branch was at each time.
"""
