"""The audio group: what is said in a recording."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sponda import Call, Passage, SpondaError, Toolkit
from sponda.workspace.audio.whisper import SIZES, Whisper
from sponda.workspace.folder import Folder
from sponda.workspace.media import media_extra
from sponda.workspace.messages import say
from sponda.workspace.paths import named_files

SUFFIXES = (".wav", ".mp3", ".m4a", ".aac", ".ogg", ".oga", ".opus", ".flac", ".amr", ".wma", ".aiff", ".mp4", ".webm")
# Enough for the longest recording on a slow machine, with the first download.
TIMEOUT_SECONDS = 4 * 3600


def add(kit: Toolkit, folder: Folder, *, whisper: str = "base", offline: bool = False) -> None:
    if whisper not in SIZES:
        raise SpondaError(f"whisper: no such size: {whisper}. Choose one of: {', '.join(SIZES)}.")
    model = Whisper(whisper, offline=offline)

    def transcribe(path: str) -> Passage:
        """Write out what is said in a recording."""
        file = folder.file(path)
        with media_extra():
            heard = model.hear(file, path)
        length = str(timedelta(seconds=round(heard.seconds))).removeprefix("0:")
        if not heard.text:
            return Passage(say("audio_silent", path=path, length=length))
        note = say("audio_gaps" if heard.gaps else "audio_note")
        return Passage(say("audio_heard", path=path, length=length, size=whisper), heard.text, note=note)

    def listen(path: str) -> Passage:
        """Summarise a recording, or answer a question about it."""
        transcript = transcribe(path)
        return replace(transcript, verbatim=not transcript.text)

    def fill(name: str, request: str, earlier: Sequence[Call]) -> list[Call]:
        return [Call(name, {"path": path}) for path in named_files(folder, request, earlier, suffixes=SUFFIXES)]

    for each in (transcribe, listen):
        kit.add(each, writes=False, timeout=TIMEOUT_SECONDS, budget=800)
        kit.filler(each)(partial(fill, each.__name__))
    kit.group("audio", [transcribe, listen])
