"""Turn a fix into a proved lesson. `propose` leads through the steps, each a package:

1. `read` takes the code before and after the fix from a commit, the work tree or examples.
2. `draft` finds the edits, and drafts for each the rules that might describe it.
3. `judge` proves each draft on all the edits, counts what it flags that the author left alone,
   joins those of like edits, and says how sure each rule is.
4. `write` gives the best rules their examples, fix and words, and writes the lesson.

`mining` does the same for many commits. `values` holds what passes between the steps, and `trial`
runs a rule on code for all of them.
"""
