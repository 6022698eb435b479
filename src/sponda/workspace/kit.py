"""Puts the groups of tools together."""

from collections.abc import Iterable
from os import PathLike

from sponda import Toolkit
from sponda.models import Model
from sponda.workspace import audio, belongings, editing, reading, shell, vision, web
from sponda.workspace.folder import Folder
from sponda.workspace.routing import teach


class Workspace(Toolkit):
    """The tools for `root`. `examples` are files of more example requests, each line a label, a tab and a text."""

    def __init__(
        self,
        root: str | PathLike[str] = ".",
        *,
        examples: Iterable[str | PathLike[str]] = (),
        searxng: str | None = None,
        allow_private: bool = False,
        whisper: str = "base",
        vision_model: Model | str | PathLike[str] | None = None,
        offline: bool = False,
    ) -> None:
        super().__init__()
        self.vision_model = vision_model
        folder = Folder(root)
        reading.add(self, folder)
        self._journal = editing.add(self, folder)
        shell.add(self, folder)
        web.add(self, searxng=searxng, allow_private=allow_private)
        vision.add(self, folder)
        audio.add(self, folder, whisper=whisper, offline=offline)
        belongings.add(self, folder)
        teach(self, examples)

    def undo(self) -> dict[str, str]:
        """Take back the last edit, and say so in every language. Raises `ToolError` if that cannot be done safely."""
        return self._journal.undo()
