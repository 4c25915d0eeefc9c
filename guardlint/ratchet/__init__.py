"""Freeze old debt, and keep a change from loosening its own checks.

`baseline/` freezes findings and `metrics/` numbers. `change/` judges a change against its base, and
`history/` each commit against its parent. All of them ask `pairing/` whether a finding is new.
"""
