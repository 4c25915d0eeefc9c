"""Find lessons that overlap, prove it from their rules, and merge them.

- `plan` is the way in. It gathers proved merges (`merger`), changes that need a person's consent
  (`offers`), and what can only be pointed out (`reports`).
- `building` makes the merged lesson, `verify` compares the verdicts, and `writing` saves it.
"""
