"""Answer the Language Server Protocol's messages."""

from __future__ import annotations

import asyncio
import logging
import sys
from functools import reduce
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from guardlint.lsp import actions, notebooks, present
from guardlint.lsp.documents import Document, Documents
from guardlint.lsp.drafts import write_draft
from guardlint.lsp.opening import HeldBack
from guardlint.lsp.pool import stop_workers
from guardlint.lsp.text import Text
from guardlint.model import GuardlintError
from guardlint.output.plain import one_line
from guardlint.version import __version__

# Not every client can watch files, so the server looks for itself.
_SECONDS_BETWEEN_LOOKS = 1.0


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("guardlint", __version__, notebook_document_sync=notebooks.SYNC)
        # Each is checked as a document of its own, which has this address.
        self.notebooks: dict[str, notebooks.Notebook] = {}
        self.documents = Documents(self._deliver, self.ask_to_pull)
        self.watcher: asyncio.Task[None] | None = None
        self.was_shut_down = False
        self._announced: dict[Path, HeldBack] = {}
        # pygls's own handler miscounts lines (see `text`), and would alter the ranges to fit.
        self.protocol.fm.add_builtin_feature(types.TEXT_DOCUMENT_DID_CHANGE, self._edit)
        self.protocol.fm.add_builtin_feature(types.NOTEBOOK_DOCUMENT_DID_CHANGE, self._edit_cells)

    def can(self, capability: str) -> bool:
        """Say whether the client has a capability, given by its dotted path."""
        found: object = self.client_capabilities
        for name in capability.split("."):
            found = getattr(found, name, None)
        return bool(found)

    def say(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.window_show_message(types.ShowMessageParams(level, f"guardlint: {one_line(message)}"))

    def show(self, file: Path) -> None:
        if self.can("window.show_document.support"):
            self.window_show_document(types.ShowDocumentParams(file.as_uri(), take_focus=True))
        else:
            self.say(f"the lesson is in {file}", types.MessageType.Info)

    def publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        """A client that pulls would show pushed diagnostics a second time. None pulls a cell's."""
        if uri in self.notebooks:
            for cell, own in self.notebooks[uri].by_cell(found).items():
                self.push(cell, own)
        elif not self.can("text_document.diagnostic"):
            self.push(uri, found, version)

    def push(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))

    def recheck_all(self) -> None:
        for document in self.documents.by_uri.values():
            self.documents.recheck(document)
        self.ask_to_pull()

    def ask_to_pull(self) -> None:
        if self.can("workspace.diagnostics.refresh_support"):
            self.workspace_diagnostic_refresh(None)

    def _edit(self, params: types.DidChangeTextDocumentParams) -> None:
        if document := self.documents.by_uri.get(params.text_document.uri):
            document.text = reduce(Text.changed, params.content_changes, document.text)
            document.version = params.text_document.version
            document.is_unsaved = True
            self.documents.recheck(document)

    def _edit_cells(self, params: types.DidChangeNotebookDocumentParams) -> None:
        uri = _of_cells(params.notebook_document.uri)
        if (document := self.documents.by_uri.get(uri)) and params.change.cells:
            notebook = self.notebooks[uri]
            before = set(notebook.texts)
            notebook.change(params.change.cells)
            for closed in before - notebook.texts.keys():
                self.push(closed, [])
            document.text = notebook.as_file()
            self.documents.recheck(document)

    def _deliver(self, document: Document) -> None:
        root, held = document.project.root, document.diagnosis.held_back
        if held.plugins and self._announced.get(root) != held:
            self._announced[root] = held
            lessons = f", and with them {', '.join(held.lessons)}" if held.lessons else ""
            self.say(
                f"the plugins of {root} are held back until you trust it "
                f"({', '.join(held.plugins)}){lessons}. `guardlint check` may find more. To load "
                f"them, run the code action “{actions.TRUST_TITLE}” on a file's first line."
            )
        self.publish(document.uri, present.diagnostics(document), document.version)


server = Server()


def serve() -> int:
    """Serve on stdin and stdout. The protocol asks for status 1 if no `shutdown` came first."""
    # pygls warns of every request that is cancelled after its answer, which is no fault.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    # pygls closes the stream that it is given.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
    stop_workers()
    return int(not server.was_shut_down)


@server.feature(types.INITIALIZE)
def _initialize(ls: Server, params: types.InitializeParams) -> None:
    options = params.initialization_options
    trusted = options.get("trustedFolders") if isinstance(options, dict) else None
    if not isinstance(trusted, list):
        trusted = []
    for folder in trusted:
        # A relative folder would trust whichever project the editor was started in.
        if (path := Path(str(folder)).expanduser()).is_absolute():
            ls.documents.trusted.append(path.resolve())
        else:
            ls.say(f"`{folder}` in `trustedFolders` is ignored. Give an absolute path.")
    if not ls.can("text_document.diagnostic"):
        # Neovim pulls wherever that is on offer, even when it has asked to be pushed to.
        ls.protocol.fm.feature_options[types.TEXT_DOCUMENT_DIAGNOSTIC] = None
    _read_folders(ls)
    ls.watcher = asyncio.ensure_future(_watch(ls))


@server.feature(types.SHUTDOWN)
def _shut_down(ls: Server, params: None) -> None:
    ls.was_shut_down = True
    for uri in list(ls.documents.by_uri):
        ls.documents.close(uri)


@server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _folders_changed(ls: Server, params: types.DidChangeWorkspaceFoldersParams) -> None:
    _read_folders(ls)
    ls.recheck_all()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _disk_changed(ls: Server, params: Any) -> None:
    """Any file can bear on the others' verdicts, as a manifest or a sibling test does."""
    ls.recheck_all()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    if document := ls.documents.by_uri.get(params.text_document.uri):
        document.is_unsaved = False
    _disk_changed(ls, params)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    if path := to_fs_path(item.uri):
        encoding = types.PositionEncodingKind(ls.workspace.position_encoding).value
        ls.documents.open(item.uri, Path(path), Text(item.text, encoding), item.version)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.documents.close(params.text_document.uri)
    ls.publish(params.text_document.uri, [])


@server.feature(types.NOTEBOOK_DOCUMENT_DID_OPEN)
def _opened_notebook(ls: Server, params: types.DidOpenNotebookDocumentParams) -> None:
    item = params.notebook_document
    if path := to_fs_path(item.uri):
        encoding = types.PositionEncodingKind(ls.workspace.position_encoding).value
        ls.notebooks[_of_cells(item.uri)] = notebook = notebooks.Notebook(params, encoding)
        ls.documents.open(_of_cells(item.uri), Path(path), notebook.as_file(), item.version)


@server.feature(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def _closed_notebook(ls: Server, params: types.DidCloseNotebookDocumentParams) -> None:
    if (uri := _of_cells(params.notebook_document.uri)) in ls.notebooks:
        ls.documents.close(uri)
        ls.publish(uri, [])
        del ls.notebooks[uri]


def _of_cells(uri: str) -> str:
    """The same notebook may be open as JSON too."""
    return f"{uri}#cells"


@server.feature(
    types.TEXT_DOCUMENT_DIAGNOSTIC,
    types.DiagnosticOptions(
        identifier=present.SOURCE, inter_file_dependencies=True, workspace_diagnostics=False
    ),
)
async def _pull(
    ls: Server, params: types.DocumentDiagnosticParams
) -> types.RelatedFullDocumentDiagnosticReport:
    _look(ls)
    document = await ls.documents.settled(params.text_document.uri)
    return types.RelatedFullDocumentDiagnosticReport(
        present.diagnostics(document) if document else []
    )


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    document = await ls.documents.settled(params.text_document.uri)
    return present.hover(document, params.position) if document else None


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION,
    types.CodeActionOptions(
        code_action_kinds=[actions.QUICK_FIX, actions.FIX_ALL, actions.REFACTOR]
    ),
)
async def _code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    document = await ls.documents.settled(params.text_document.uri)
    if document is None:
        return []
    text, pool = document.text, ls.documents.pool(document)
    try:
        # Editors cancel at every move of the cursor, which must not cost a worker each time.
        found = await asyncio.shield(
            actions.code_actions(document, pool, params.range, params.context.only)
        )
    except GuardlintError:  # the diagnostics name the cause
        return []
    # Edits of an older text would damage the newer.
    return found if document.text is text else []


@server.command(actions.OPEN_LESSON)
async def _open_lesson(ls: Server, uri: str, lesson: str) -> None:
    document = await ls.documents.settled(uri)
    if document and (card := document.diagnosis.cards.get(lesson)):
        ls.show(card.file)


@server.command(actions.START_LESSON)
async def _start_lesson(ls: Server, uri: str, selection: types.Range) -> None:
    if document := ls.documents.by_uri.get(uri):
        text = document.text
        # The first line's indentation lets the lines below it be dedented alike.
        line = text.lines[min(selection.start.line, len(text.lines) - 1)]
        indent = line[: len(line) - len(line.lstrip(" \t"))]
        code = text.content[text.offset(selection.start) : text.offset(selection.end)]
        try:
            pool = ls.documents.pool(document)
            ls.show(await pool.ask(write_draft, document.name, indent + code.lstrip(" \t")))
        except GuardlintError as error:
            ls.say(str(error), types.MessageType.Error)


@server.command(actions.TRUST)
def _trust(ls: Server, uri: str) -> None:
    if document := ls.documents.by_uri.get(uri):
        ls.documents.trusted.append(document.project.root)
        ls.recheck_all()


def _read_folders(ls: Server) -> None:
    uris = [folder.uri for folder in ls.workspace.folders.values()] or [ls.workspace.root_uri or ""]
    ls.documents.workspace = [Path(path).resolve() for path in map(to_fs_path, uris) if path]


async def _watch(ls: Server) -> None:
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        _look(ls)


def _look(ls: Server) -> None:
    if ls.documents.recheck_outdated():
        ls.ask_to_pull()
