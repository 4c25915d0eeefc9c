"""The baseline: the file of frozen findings, and how a run is set against it.

A finding with an entry is "held", one with none is "fresh", and an entry with no finding is
"stale". An entry is "unseen" if the run could not have found its finding, and then it is left alone.
"""
