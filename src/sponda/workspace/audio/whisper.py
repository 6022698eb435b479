"""A local Whisper: downloaded and converted on first use, then read from the cache."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from cachetools import LRUCache

from sponda import SpondaError, ToolError
from sponda.models import hub
from sponda.models.cache import cache_path, write_once
from sponda.models.spec import HubSpec
from sponda.workspace.messages import say

SIZES = ("tiny", "base", "small", "medium")
_KEPT_TRANSCRIPTS = 64


@dataclass(frozen=True)
class Transcript:
    text: str
    seconds: float
    gaps: bool


class Whisper:
    def __init__(self, size: str, *, offline: bool) -> None:
        self._size, self._offline = size, offline
        self._heard: LRUCache[tuple[Path, int, int], Transcript] = LRUCache(_KEPT_TRANSCRIPTS)

    def hear(self, file: Path, name: str) -> Transcript:
        """What is said in `file`. It is kept while the file stays the same, for the next question about it."""
        from sponda.workspace.audio.sound import RATE, decode

        state = file.stat()
        key = (file, state.st_size, state.st_mtime_ns)
        if key not in self._heard:
            sound = decode(file, name)
            # Whisper invents words for silence, and repeats a mistake that it is shown as context.
            segments, _ = self._model.transcribe(sound.samples, vad_filter=True, condition_on_previous_text=False)
            text = "\n".join(segment.text.strip() for segment in segments)
            self._heard[key] = Transcript(text.strip(), len(sound.samples) / RATE, sound.gaps)
        return self._heard[key]

    @cached_property
    def _model(self) -> Any:
        from faster_whisper import WhisperModel

        path = self._fetch()
        try:
            with ZipFile(path) as archive:
                files = {name: archive.read(name) for name in archive.namelist()}
        except (BadZipFile, OSError) as error:
            raise ToolError(say("audio_damaged_model", file=path)) from error
        return WhisperModel(str(path), device="cpu", compute_type="int8", files=files)

    def _fetch(self) -> Path:
        from sponda.workspace.audio.convert import SOURCES, convert_whisper

        path = cache_path("whisper", f"{self._size}-int8.zip")
        if self._offline and not path.exists():
            raise ToolError(say("audio_offline", size=self._size))
        spec = HubSpec(f"openai/whisper-{self._size}")
        try:
            return write_once(path, lambda target: convert_whisper(hub.look_up(spec).download(SOURCES), target))
        except SpondaError as error:
            raise ToolError(say("audio_no_model", size=self._size, cause=error)) from error
