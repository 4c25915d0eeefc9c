"""The open documents, each with the diagnosis of its latest text."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from guardlint.lsp.diagnosis import Diagnosis, diagnose, is_same_text
from guardlint.lsp.opening import Fault
from guardlint.lsp.pool import Pool
from guardlint.lsp.projects import ProjectVersion, project_of
from guardlint.lsp.text import Text
from guardlint.model import GuardlintError
from guardlint.syntax.source import BOM
from guardlint.system.files import WorkTree

# Seconds that a check of older text may still take. Ending it costs a worker.
_GRACE = 1.0


@dataclass
class Document:
    uri: str
    # With its folder's links resolved. A link keeps its own name, as on the command line.
    path: Path
    text: Text
    version: int
    project: ProjectVersion
    # Whether the text differs from the disk's, so that it stands in for the file in others' checks.
    is_unsaved: bool = False
    # The unsaved text that the other documents were last checked with.
    shown: Text | None = None
    diagnosis: Diagnosis = Diagnosis("")  # noqa: RUF009
    # The check of the latest text, and the question that is with a worker, which may be older.
    check: asyncio.Task[None] | None = None
    question: asyncio.Task[Diagnosis] | None = None

    @property
    def name(self) -> str:
        return self.path.relative_to(self.project.root).as_posix()


class Documents:
    def __init__(
        self, on_diagnosis: Callable[[Document], None], on_outdated: Callable[[], None]
    ) -> None:
        """`on_outdated` is told when an edit has documents other than its own checked again."""
        self._on_outdated = on_outdated
        self.by_uri: dict[str, Document] = {}
        self.workspace: list[Path] = []
        # Folders whose projects may load plugins. Only the client adds to it.
        self.trusted: list[Path] = []
        self._on_diagnosis = on_diagnosis
        self._pools: dict[Path, Pool] = {}

    def open(self, uri: str, path: Path, text: Text, version: int) -> None:
        self.close(uri)
        path = path.parent.resolve() / path.name
        project = project_of(path.parent, self.workspace)
        self.by_uri[uri] = Document(uri, path, text, version, project, not _is_on_disk(path, text))
        self.recheck(self.by_uri[uri])

    def close(self, uri: str) -> None:
        if document := self.by_uri.pop(uri, None):
            self.recheck(document)
            if document.shown:
                self._recheck_askers(document)

    def recheck(self, document: Document) -> None:
        document.check = asyncio.create_task(self._check(document))

    def recheck_outdated(self) -> bool:
        """Check again where lessons, settings, baseline or a compared file changed; say if there were any."""
        folders = {document.path.parent for document in self.by_uri.values()}
        projects = {folder: project_of(folder, self.workspace) for folder in folders}
        outdated = [
            each
            for each in self.by_uri.values()
            if each.project != projects[each.path.parent] or _has_outdated_ties(each)
        ]
        for document in outdated:
            document.project = projects[document.path.parent]
            self.recheck(document)
        return bool(outdated)

    async def settled(self, uri: str) -> Document | None:
        """Return a document once its diagnosis is that of its text."""
        while (document := self.by_uri.get(uri)) and document.check and not document.check.done():
            await asyncio.wait([document.check])
        return document

    def pool(self, document: Document) -> Pool:
        root = document.project.root
        if root not in self._pools:
            for unused in self._pools.keys() - {each.project.root for each in self.by_uri.values()}:
                self._pools.pop(unused).close()
            self._pools[root] = Pool(root)
        trusted = any(root.is_relative_to(folder) for folder in self.trusted)
        self._pools[root].keep_up(document.project.stamp, trusted)
        return self._pools[root]

    async def _check(self, document: Document) -> None:
        this = asyncio.current_task()
        if (older := document.question) and not older.done():
            await asyncio.wait([older], timeout=_GRACE)
            if document.check is this:
                older.cancel()
        if document.check is not this or self.by_uri.get(document.uri) is not document:
            return
        document.question = question = asyncio.create_task(self._diagnosis(document))
        await asyncio.wait([question])
        if document.check is this:
            was_asked = document.diagnosis.ties.is_asked
            document.diagnosis = question.result()
            self._on_diagnosis(document)
            shown = document.text if document.is_unsaved else None
            if shown is not document.shown and (was_asked or document.diagnosis.ties.is_asked):
                document.shown = shown
                self._recheck_askers(document)

    def _others(self, document: Document) -> list[Document]:
        others = (each for each in self.by_uri.values() if each is not document)
        return [each for each in others if each.project.root == document.project.root]

    def _recheck_askers(self, document: Document) -> None:
        """Check again the documents that may depend on this one. A check under way may lack its text."""
        askers = [
            x for x in self._others(document) if x.diagnosis.ties.asks or _is_being_checked(x)
        ]
        for each in askers:
            self.recheck(each)
        if askers:
            self._on_outdated()

    async def _diagnosis(self, document: Document) -> Diagnosis:
        document.project = project_of(document.path.parent, self.workspace)
        unsaved = {each.name: each.text.data for each in self._others(document) if each.is_unsaved}
        try:
            return await self.pool(document).ask(
                diagnose, document.name, document.text.data, unsaved
            )
        except (GuardlintError, OSError) as error:
            return Diagnosis(document.name, faults=[Fault(str(error))])


def _is_being_checked(document: Document) -> bool:
    return document.check is not None and not document.check.done()


def _has_outdated_ties(document: Document) -> bool:
    ties = document.diagnosis.ties
    return not _is_being_checked(document) and ties.are_outdated(document.project.root)


def _is_on_disk(path: Path, text: Text) -> bool:
    try:
        saved = WorkTree(path.parent).read(path.name, len(text.data) * 2 + len(BOM))
    except (OSError, ValueError):
        return False
    return is_same_text(saved, text.data)
