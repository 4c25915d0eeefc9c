"""Prove from the rules alone that one rule covers another.

`guards.covers` is the way in. The "wide" rule flags all that the "narrow" one does.
"""
