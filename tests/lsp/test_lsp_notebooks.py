"""The cells of a notebook editor are checked together, and each gets its own diagnostics."""

from lsprotocol import types

from editor import Editor, span
from harness import lesson

CELLS = {"cell:a": "from time import sleep", "cell:b": '%pwd\r\nx = "😀\\n"; sleep(1)'}


def test_a_finding_lies_in_its_cell_and_follows_the_edits_of_another(project):
    rule = {"languages": ["python"], "match": "time.sleep(...)"}
    project.write({"playbook/r.md": lesson(rule), "a.ipynb": "{}"})
    uri = (project.root / "a.ipynb").as_uri()
    with Editor(project.root) as editor:

        def shown(cell):
            sent = [each.diagnostics for each in editor.published if each.uri == cell]
            return [each.range for each in sent[-1]] if sent else None

        def change(**cells):
            event = types.NotebookDocumentChangeEvent(
                cells=types.NotebookDocumentCellChanges(**cells)
            )
            named = types.VersionedNotebookDocumentIdentifier(2, uri)
            editor.client.notebook_document_did_change(
                types.DidChangeNotebookDocumentParams(named, event)
            )

        cells = [types.NotebookCell(types.NotebookCellKind.Code, each) for each in CELLS]
        texts = [types.TextDocumentItem(cell, "python", 1, text) for cell, text in CELLS.items()]
        notebook = types.NotebookDocument(uri, "jupyter-notebook", 1, cells)
        editor.client.notebook_document_did_open(
            types.DidOpenNotebookDocumentParams(notebook, texts)
        )
        assert (editor.until(lambda: shown("cell:b")), shown("cell:a")) == ([span(1, 12, 20)], [])

        typed = types.TextDocumentContentChangePartial(span(0, 0), "\n")
        second = types.VersionedTextDocumentIdentifier(2, "cell:b")
        change(text_content=[types.NotebookDocumentCellContentChanges(second, [typed])])
        editor.until(lambda: shown("cell:b") == [span(2, 12, 20)])

        removed = types.NotebookCellArrayChange(0, 1)
        closed = [types.TextDocumentIdentifier("cell:a")]
        change(structure=types.NotebookDocumentCellChangeStructure(removed, did_close=closed))
        editor.until(lambda: shown("cell:b") == [])
