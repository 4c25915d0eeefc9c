"""Freeze old debt, and keep a change from loosening its own checks.

The ratchet pairs today's findings with the baseline's entries: a finding with
an entry is "held", one with none is "fresh", and an entry with no finding is "stale". An entry is
"unseen" if the run could not have found its finding, and then it is left alone.
"""
