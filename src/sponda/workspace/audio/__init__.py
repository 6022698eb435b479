"""The audio group: what is said in a recording."""

from sponda import Passage, Toolkit
from sponda.workspace.folder import Folder


def add(kit: Toolkit, folder: Folder, *, whisper: str = "base", offline: bool = False) -> None:
    @kit.add
    def transcribe(path: str) -> Passage:
        """Write out what is said in a recording."""
        raise NotImplementedError

    @kit.add
    def listen(path: str) -> Passage:
        """Summarise a recording, or answer a question about it."""
        raise NotImplementedError

    kit.group("audio", [transcribe, listen])
