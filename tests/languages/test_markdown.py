"""Markdown: `text` rules, and the patterns that tell code from prose."""

import pytest

from harness import findings, lines

BLOCK = "```\n...\n```"
PAGE = """---
title: TODO
---
# TODO `TODO`

Café TODO, ``a ` TODO``, \\`TODO`.

- item

  ```sh
  TODO
  ```

> ~~~
> TODO
> ~~~

    TODO

<pre>
TODO
</pre>

<!-- TODO

TODO -->
````md
```
<!-- TODO -->
````
"""


def flagged(code, **keys):
    return lines({"text": "TODO"}, code, "markdown", **keys)


@pytest.mark.parametrize("page", [PAGE, "\ufeff" + PAGE.replace("\n", "\r\n"), PAGE.rstrip()])
def test_code_blocks_and_spans_are_told_from_prose(page):
    assert flagged(page, inside=BLOCK) == [11, 15, 18, 21, 29]
    assert flagged(page, inside="`...`") == [4, 6]
    assert flagged(page, not_inside=[BLOCK, "`...`"]) == [2, 4, 6, 6]


def test_a_fence_can_name_its_language():
    assert flagged(PAGE, inside="```sh\n...\n```") == [11]


def test_a_fence_that_is_never_closed_runs_to_the_end():
    assert flagged("TODO\n```\nTODO", not_inside=BLOCK) == [1]


def test_a_heading_can_be_required_in_either_style():
    rule = {"must-contain": "## Rollback"}
    assert lines(rule, "# Plan\n\nRollback\n---\n", "markdown") == []
    assert lines(rule, "# Plan\n\n```\n## Rollback\n```\n### Rollback\n", "markdown") == [1]


def test_an_html_comment_suppresses():
    assert flagged("<!-- guardlint: ignore[rule] a quotation -->\nTODO\n\nTODO\n") == [4]


def test_mdx_has_fences_in_components_and_no_indented_code():
    page = "<Tab>\n```\nTODO\n```\n</Tab>\n\n    TODO {/* TODO */}\n"
    assert flagged(page, not_inside=BLOCK, path="a.mdx") == [7]


def test_a_stray_byte_moves_no_position():
    [found] = findings({"text": "TODO"}, b"caf\xe9 `TODO` TODO", "markdown", not_inside="`...`")
    assert (found.column, found.end_column) == (13, 17)
