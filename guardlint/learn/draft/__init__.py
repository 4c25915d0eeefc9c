"""Step 2: find the edits, and draft the rules that might describe each.

`edits` leads. `changes` compares two trees; `expressions`, `statements` and `strings` draft rules
for a change, and `variants` varies them. `outline` makes a `shapes` tree of a piece of code.
"""
