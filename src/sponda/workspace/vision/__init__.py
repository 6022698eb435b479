"""The vision group: the text in an image, and the facts that code can measure."""

from sponda import Passage, Toolkit
from sponda.workspace.folder import Folder


def add(kit: Toolkit, folder: Folder) -> None:
    @kit.add
    def read_image(path: str) -> Passage:
        """Give the text in an image."""
        raise NotImplementedError

    @kit.add
    def describe_image(paths: list[str]) -> Passage:
        """Describe or compare images."""
        raise NotImplementedError

    kit.group("vision", [read_image, describe_image])
