"""Show which lessons earn their keep.

- `gather` is the way in. It gives one `Overview` (`values`), which each of the `formats` renders.
- `past` counts what the commits did, `waivers` dates the waivers, `playbook` asks the consolidator,
  and `costs` times the lessons. `advice` says what to do about all that.
"""
