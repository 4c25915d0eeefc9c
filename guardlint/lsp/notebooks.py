"""A notebook editor's cells as the file that they would be saved in, and its diagnostics as theirs."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from copy import copy
from functools import reduce

from lsprotocol import types

from guardlint.lsp.text import Text

SYNC = types.NotebookDocumentSyncOptions(
    [
        types.NotebookDocumentFilterWithCells(
            [types.NotebookCellLanguage("python")],
            types.NotebookDocumentFilterPattern("**/*.ipynb"),
        )
    ]
)
_CELL_START, _CELL_END = '{"cell_type": "code", "source": [', "]},"


class Notebook:
    def __init__(self, opened: types.DidOpenNotebookDocumentParams, encoding: str) -> None:
        self._encoding = encoding
        self._cells = list(opened.notebook_document.cells)
        # By each cell's address.
        self.texts: dict[str, Text] = {}
        self._open(opened.cell_text_documents)

    def change(self, changes: types.NotebookDocumentCellChanges) -> None:
        if structure := changes.structure:
            start, count = structure.array.start, structure.array.delete_count
            self._cells[start : start + count] = structure.array.cells or ()
            for closed in structure.did_close or ():
                self.texts.pop(closed.uri, None)
            self._open(structure.did_open or ())
        for edit in changes.text_content or ():
            if text := self.texts.get(edit.document.uri):
                self.texts[edit.document.uri] = reduce(Text.changed, edit.changes, text)

    def as_file(self) -> Text:
        body = "\n".join(line for line, _, _ in self._lines())
        return Text(f'{{"cells": [\n{body.removesuffix(",")}\n]}}\n', self._encoding)

    def by_cell(self, found: Iterable[types.Diagnostic]) -> dict[str, list[types.Diagnostic]]:
        """Move the diagnostics of `as_file` into the cells. One of the whole file goes to the first."""
        lines = list(self._lines())
        cells: dict[str, list[types.Diagnostic]] = {uri: [] for uri in self.texts}

        def place(position: types.Position) -> tuple[str, types.Position]:
            line, uri, number = lines[min(max(position.line - 1, 0), len(lines) - 1)]
            end = Text(line, self._encoding).offset(types.Position(0, position.character))
            before, _ = json.JSONDecoder().raw_decode(f'{line[:end]}"' if number and end else '""')
            return uri, self.texts[uri].position(number or 1, len(before) + 1)

        if not lines:
            return cells
        for each in found:
            (uri, start), (last, end) = place(each.range.start), place(each.range.end)
            moved = copy(each)
            moved.range = types.Range(start, max(start, end) if last == uri else start)
            cells[uri].append(moved)
        return cells

    def _open(self, items: Iterable[types.TextDocumentItem]) -> None:
        self.texts |= {item.uri: Text(item.text, self._encoding) for item in items}

    def _lines(self) -> Iterator[tuple[str, str, int]]:
        """Yield each line of JSON, its cell, and the number of the cell's line that it holds, or 0."""
        code = (each.document for each in self._cells if each.kind == types.NotebookCellKind.Code)
        for uri in filter(self.texts.__contains__, code):
            yield _CELL_START, uri, 0
            lines = self.texts[uri].lines
            for number, line in enumerate(lines, 1):
                comma = "," if number < len(lines) else ""
                yield json.dumps(line, ensure_ascii=False) + comma, uri, number
            yield _CELL_END, uri, 0
