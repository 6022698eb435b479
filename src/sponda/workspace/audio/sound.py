"""Decodes a recording into the samples that Whisper takes."""

from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from sponda import ToolError
from sponda.workspace.messages import say

RATE = 16_000
MAX_MINUTES = 120
# A playlist under a recording's name would have FFmpeg open other files and addresses.
_NO_OTHER_SOURCE = {"protocol_whitelist": "none"}


@dataclass(frozen=True)
class Sound:
    """`gaps` is whether parts that could not be decoded were left out."""

    samples: NDArray[np.float32]
    gaps: bool


def decode(file: Path, name: str) -> Sound:
    try:
        with file.open("rb") as data, av.open(data, "r", options=_NO_OTHER_SOURCE, metadata_errors="ignore") as media:
            return _decode(media, name)
    except (av.FFmpegError, IndexError, OSError, ValueError) as error:
        raise ToolError(say("audio_corrupt", path=name)) from error


def _decode(media: InputContainer, name: str) -> Sound:
    too_long = ToolError(say("audio_too_long", path=name, minutes=MAX_MINUTES))
    if (media.duration or 0) > MAX_MINUTES * 60 * av.time_base:
        raise too_long
    resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
    sound, gaps = bytearray(), False
    for packet in media.demux(media.streams.audio[0]):
        try:
            sound += b"".join(part.to_ndarray().data for frame in packet.decode() for part in resampler.resample(frame))
        # Players skip these too: a tag between two joined MP3 files is one.
        except av.InvalidDataError:
            gaps = True
        # The header may give no length, or a wrong one.
        if len(sound) > MAX_MINUTES * 60 * RATE * np.int16().itemsize:
            raise too_long
    if gaps and not sound:
        raise ToolError(say("audio_corrupt", path=name))
    return Sound(np.divide(np.frombuffer(sound, np.int16), 2**15, dtype=np.float32), gaps)
