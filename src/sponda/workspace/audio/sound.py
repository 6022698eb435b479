"""Decodes a recording into the samples that Whisper takes."""

from itertools import chain
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from sponda import ToolError
from sponda.workspace.messages import say

RATE = 16_000
MAX_MINUTES = 120
# A playlist under a recording's name would have FFmpeg open other files and addresses.
_NO_OTHER_SOURCE = {"protocol_whitelist": "none"}


def samples(file: Path, name: str) -> NDArray[np.float32]:
    too_long = ToolError(say("audio_too_long", path=name, minutes=MAX_MINUTES))
    resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
    sound = bytearray()
    try:
        with (
            file.open("rb") as source,
            av.open(source, "r", options=_NO_OTHER_SOURCE, metadata_errors="ignore") as media,
        ):
            if (media.duration or 0) > MAX_MINUTES * 60 * av.time_base:
                raise too_long
            for frame in chain(media.decode(audio=0), [None]):
                for part in resampler.resample(frame):
                    sound += part.to_ndarray().tobytes()
                # The header may give no length, or a wrong one.
                if len(sound) > MAX_MINUTES * 60 * RATE * np.int16().itemsize:
                    raise too_long
    except (av.FFmpegError, IndexError, OSError, ValueError) as error:
        raise ToolError(say("audio_corrupt", path=name)) from error
    return np.divide(np.frombuffer(sound, np.int16), 2**15, dtype=np.float32)
