"""What the lessons on dropped errors share.

`finding` gives a file's handlers and `effects` says what one does with its error. `intent` then
clears those whose code shows that nothing is lost, and `reasons` finds the comment that waives one.
What differs by language is in `spellings`.
"""
