"""SentencePiece without its load: it needs half a second to index 250,000 pieces, of which a text can use a hundred."""

import hashlib
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

from sponda.errors import SpondaError
from sponda.models.stored import stored

_VERSION = 1  # of the stored index
_PIECE = 0x0A  # the protobuf tag that opens a piece's record, and the text within it
_RESERVED = 3  # unknown, start and end
_LONGEST = 16  # characters of a piece


class Tokenizer:
    """Gives the library a model of only those pieces that occur in the text, which splits it as the whole model does.

    A model's file is a record for each piece, likeliest first, and then its settings.
    """

    def __init__(self, path: Path) -> None:
        try:
            self._model = path.read_bytes()
            source = f"{_VERSION} {hashlib.sha256(self._model).hexdigest()}"
            index = stored("pieces", source, lambda: _index(self._model), most=2, dtype=np.uint32)
            self._hashes, self._numbers, self._ends = index.reshape(3, -1)
            self._settings = self._model[self._ends[-1] :]
            # The least likely piece sets the cost of an unknown character.
            self._always = [*range(_RESERVED), len(self._ends) - 1]
            self._normaliser = self._processor(self._always)
        except (OSError, RuntimeError, ValueError, IndexError) as error:
            raise SpondaError(f"cannot load {path}: it is damaged. Delete it to fetch it again.") from error

    def pieces(self, text: str) -> list[int]:
        text = text.encode(errors="replace").decode()
        plain = self._normaliser.normalize(text)
        runs = {plain[at : at + size] for at in range(len(plain)) for size in range(1, _LONGEST + 1)}
        hashes = np.array([zlib.crc32(run.encode()) for run in runs], dtype=np.uint32)
        firsts, lasts = self._hashes.searchsorted(hashes, "left"), self._hashes.searchsorted(hashes, "right")
        # A piece that only shares its hash with a run does no harm.
        found = (self._numbers[firsts[at] : lasts[at]].tolist() for at in np.flatnonzero(firsts < lasts))
        numbers = sorted(set(self._always).union(*found))
        return [numbers[each] for each in self._processor(numbers).encode(text)]

    def _processor(self, numbers: list[int]) -> SentencePieceProcessor:
        records = (self._model[self._ends[each - 1] if each else 0 : self._ends[each]] for each in numbers)
        return SentencePieceProcessor(model_proto=b"".join([*records, self._settings]))


def _index(model: bytes) -> NDArray[np.uint32]:
    """The pieces' hashes in order, the number of the piece that has each, and where each piece's record ends."""
    hashes, ends, at = [], [], 0
    # No piece is so long that a length needs a second byte.
    while model[at] == _PIECE:
        hashes.append(zlib.crc32(model[at + 4 : at + 4 + model[at + 3]]))
        at += 2 + model[at + 1]
        ends.append(at)
    numbers = np.argsort(unsorted := np.array(hashes, dtype=np.uint32))
    return np.array([unsorted[numbers], numbers, ends], dtype=np.uint32)
