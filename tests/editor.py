"""An editor for tests: pytest-lsp's client on the real server, with calls that wait."""

import asyncio
import re
import time
from pathlib import Path

from lsprotocol import types
from pytest_lsp import make_test_lsp_client

from harness import GUARDLINT

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
PATIENCE = 60


def span(line, start, end=None, end_line=None):
    return types.Range(
        types.Position(line, start),
        types.Position(line if end_line is None else end_line, start if end is None else end),
    )


def codes(diagnostics):
    return [each.code for each in diagnostics]


class Editor:
    def __init__(self, *folders, encoding="utf-16", pull=False, options=None, cwd=None):
        self.encoding, self.folders, self.options, self.pulls = encoding, folders, options, pull
        self.cwd = cwd
        self.texts, self.versions, self.published, self.refreshes = {}, {}, [], []

    def __enter__(self):
        self.runner = asyncio.Runner()
        self.client = make_test_lsp_client()
        # lsprotocol would read a code action that has a command as the command alone.
        converter = self.client.protocol._converter
        converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda raw, _: converter.structure(raw, types.CodeAction),
        )
        features = self.client.protocol.fm.features
        features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = self.published.append
        features[types.WORKSPACE_DIAGNOSTIC_REFRESH] = self.refreshes.append
        self.wait(lambda: self.client.start_io(GUARDLINT, "lsp", "--stdio", cwd=self.cwd))
        capabilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[self.encoding]),
            window=types.WindowClientCapabilities(
                show_document=types.ShowDocumentClientCapabilities(support=True)
            ),
        )
        if self.pulls:
            capabilities.text_document = types.TextDocumentClientCapabilities(
                diagnostic=types.DiagnosticClientCapabilities()
            )
            capabilities.workspace = types.WorkspaceClientCapabilities(
                diagnostics=types.DiagnosticWorkspaceClientCapabilities(refresh_support=True)
            )
        start = types.InitializeParams(
            capabilities,
            workspace_folders=[types.WorkspaceFolder(f.as_uri(), f.name) for f in self.folders],
            initialization_options=self.options,
        )
        self.capabilities = self.wait(lambda: self.client.initialize_session(start)).capabilities
        return self

    def __exit__(self, *error):
        self.wait(self.client.shutdown_session)
        self.wait(self.client.stop)
        self.runner.close()

    def wait(self, call):
        async def waiting():
            return await asyncio.wait_for(call(), PATIENCE)

        return self.runner.run(waiting())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, self.published[-3:]
            self.wait(lambda: asyncio.sleep(0.01))
        return result

    def pushed(self, path):
        """Return what was published for a document's present version."""
        wanted = path.as_uri(), self.versions[path]
        return [
            list(each.diagnostics) for each in self.published if (each.uri, each.version) == wanted
        ]

    def diagnostics(self, path, condition=lambda found: True):
        if self.pulls:
            asked = types.DocumentDiagnosticParams(self.named(path))
            return list(self.wait(lambda: self.client.text_document_diagnostic_async(asked)).items)
        self.until(lambda: self.pushed(path) and condition(self.pushed(path)[-1]))
        return self.pushed(path)[-1]

    def open(self, path, text=None, wait=True):
        self.texts[path] = Path(path).read_bytes().decode() if text is None else text
        self.versions[path] = self.versions.get(path, 0) + 1
        item = types.TextDocumentItem(path.as_uri(), "", self.versions[path], self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self.diagnostics(path) if wait else None

    def change(self, path, text, at=None, wait=True):
        change = types.TextDocumentContentChangeWholeDocument(text)
        if at:
            change = types.TextDocumentContentChangePartial(at, text)
        self.texts[path] = self.edited(path, [types.TextEdit(at, text)]) if at else text
        self.versions[path] += 1
        name = types.VersionedTextDocumentIdentifier(self.versions[path], path.as_uri())
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        return self.diagnostics(path) if wait else None

    def save(self, path):
        path.write_bytes(self.texts[path].encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.named(path)))

    def close(self, path):
        del self.texts[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.named(path)))

    def hover(self, path, line, character):
        asked = types.HoverParams(self.named(path), types.Position(line, character))
        found = self.wait(lambda: self.client.text_document_hover_async(asked))
        return found and found.contents.value

    def actions(self, path, at, only=None):
        asked = types.CodeActionParams(self.named(path), at, types.CodeActionContext([], only))
        return list(self.wait(lambda: self.client.text_document_code_action_async(asked)))

    def act(self, path, at, title):
        """Run the one action whose title starts so, and return the text that results."""
        [action] = [each for each in self.actions(path, at) if each.title.startswith(title)]
        if action.edit:
            self.change(path, self.edited(path, action.edit.changes[path.as_uri()]))
        else:
            asked = types.ExecuteCommandParams(action.command.command, action.command.arguments)
            self.wait(lambda: self.client.workspace_execute_command_async(asked))
        return self.texts[path]

    def edited(self, path, edits):
        text = self.texts[path]
        places = [(*self.offsets(path, edit.range), n) for n, edit in enumerate(edits)]
        for start, end, number in sorted(places, reverse=True):
            text = text[:start] + edits[number].new_text + text[end:]
        return text

    def marked(self, path, diagnostics):
        return [self.texts[path][slice(*self.offsets(path, each.range))] for each in diagnostics]

    def offsets(self, path, at):
        text, (codec, size) = self.texts[path], CODECS[self.encoding]
        starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
        return [
            starts[p.line]
            + len(text[starts[p.line] :].encode(codec)[: p.character * size].decode(codec))
            for p in (at.start, at.end)
        ]

    def named(self, path):
        return types.TextDocumentIdentifier(path.as_uri())
