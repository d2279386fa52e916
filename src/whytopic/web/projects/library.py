"""All the projects in the user's data folder."""

import re
import secrets
import shutil
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from pathlib import Path

from starlette.exceptions import HTTPException

from whytopic.errors import InputError
from whytopic.web.models import Models
from whytopic.web.projects.pool import Pool
from whytopic.web.projects.project import DELETED, Project
from whytopic.web.projects.schemas import Listed, Parsing
from whytopic.web.projects.store import Store

_ID = re.compile("[0-9a-f]{32}")


class Library:
    """A folder with a folder for each project, named by its id."""

    def __init__(self, folder: Path, models: Models) -> None:
        self._folder, self._models, self._pool = folder.absolute(), models, Pool()
        self._opened: dict[str, Project] = {}

    async def add(self, parsing: Parsing, chunks: AsyncIterator[bytes]) -> Project:
        store = Store.create(self._folder / secrets.token_hex(16), parsing)
        project = self.find(store.folder.name)
        try:
            await project.receive_file(chunks)
        except BaseException:
            await self.delete(project)
            raise
        return project

    def find(self, id_: str) -> Project:
        if _ID.fullmatch(id_) and (self._folder / id_).is_dir():
            if id_ not in self._opened:
                self._opened[id_] = Project(Store(self._folder / id_), self._pool, self._models)
            if not self._opened[id_].is_closed:
                return self._opened[id_]
        raise HTTPException(404, DELETED)

    def listed(self) -> list[Listed]:
        """The latest first."""
        folders = (folder for folder in self._folder.glob("*/") if _ID.fullmatch(folder.name))
        return sorted(map(_listed, folders), key=lambda item: item.changed, reverse=True)

    async def delete(self, project: Project) -> None:
        if project.is_closed:
            return
        project.close()
        try:
            await self._pool.release(project.store)
            shutil.rmtree(project.store.folder)
        finally:
            del self._opened[project.id]

    def close(self) -> None:
        for project in self._opened.values():
            project.close()
        self._pool.close()


def _listed(folder: Path) -> Listed:
    """One that cannot be opened is listed with the cause, so that it can be deleted."""
    store = Store(folder)
    file = (store.path if store.path.exists() else folder).stat()
    changed = datetime.fromtimestamp(file.st_mtime, UTC)
    item = Listed(id=folder.name, name=folder.name, changed=changed, bytes=file.st_size)
    try:
        item.name = store.parsing().name
        preview = store.preview()
        item.name, item.rows, item.edits = preview.name, preview.rows, store.count_edits()
    except InputError as error:
        item.problem = str(error)
    return item
