"""Print the calls and member accesses that Python's `ast` sees. See ../oracle.py."""

import ast
import json
import sys
import warnings
from itertools import accumulate
from pathlib import Path


def facts(data):
    starts = [0, 0, *accumulate(map(len, data.splitlines(keepends=True)))]

    def span(node):
        return starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset

    waiting = [ast.parse(data)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Call):
            parts = [span(node), span(node.func), *sorted(map(span, node.args + node.keywords))]
            yield ["call", *(offset for part in parts for offset in part)]
        elif isinstance(node, ast.Attribute):
            end = span(node)[1]
            yield ["member", *span(node), *span(node.value), end - len(node.attr.encode()), end]
        # Before Python 3.12, the positions in an f-string cannot be trusted.
        if sys.version_info >= (3, 12) or not isinstance(node, ast.JoinedStr):
            waiting.extend(ast.iter_child_nodes(node))


warnings.simplefilter("ignore")
for path in sys.stdin.read().splitlines():
    try:
        found = list(facts(Path(path).read_bytes().removeprefix(b"\xef\xbb\xbf")))
    except (SyntaxError, ValueError):
        print(f"{path}: not valid, so left out", file=sys.stderr)
    else:
        print(json.dumps([path, found]))
