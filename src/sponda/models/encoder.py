"""The multilingual sentence encoder behind routing and matching."""

import json
import shutil
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from queue import SimpleQueue

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from sponda.errors import SpondaError
from sponda.models.cache import cache_path, write_once
from sponda.models.engine import Engine
from sponda.models.hub import look_up
from sponda.models.progress import with_bar
from sponda.models.resources import available_cores
from sponda.models.spec import HubSpec
from sponda.models.stored import stored

Vectors = NDArray[np.float32]

# Pinned, because trained classifiers and stored vectors hold only for these exact weights.
REPO = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
COMMIT = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
QUANT = "Q8_0"
VOCABULARY = "sentencepiece.bpe.model"
DIMENSIONS = 384
MAX_TOKENS = 128
MAX_CHARACTERS = 8192
REMEMBERED_TEXTS = 8192
STORED_MATRICES = 256
WORTH_THREADS, WORTH_A_BAR = 16, 200  # texts
MOST_ENGINES = 8

# The model numbers its tokens one higher than its SentencePiece vocabulary does, except for these.
START, END, UNKNOWN = 0, 2, 3


class Encoder:
    """Turns texts into unit vectors. Loads on first use; safe to share between threads."""

    name = str(HubSpec(REPO, QUANT, COMMIT))

    def __init__(self, offline: bool = False) -> None:
        self._offline = offline
        self._lock, self._computing = threading.Lock(), threading.Lock()
        self._recent: LRUCache[str, Vectors] = LRUCache(REMEMBERED_TEXTS)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row for each text, from its first 128 tokens."""
        if isinstance(texts, str):
            raise TypeError("encode takes a sequence of texts, not one text")
        matrix = np.empty((len(texts), DIMENSIONS), dtype=np.float32)
        for row, text in enumerate(texts):
            matrix[row] = self._vector(text[:MAX_CHARACTERS])
        return matrix

    def encode_stored(self, texts: Sequence[str]) -> Vectors:
        """Like `encode`, for a list that recurs between runs: the matrix is kept on disk, and then no model loads."""
        source = json.dumps([self.name, list(texts)])
        return stored("vectors", source, lambda: self._together(texts), most=STORED_MATRICES).reshape(-1, DIMENSIONS)

    def _together(self, texts: Sequence[str]) -> Vectors:
        new = [text for text in dict.fromkeys(texts) if self._remembered(text[:MAX_CHARACTERS]) is None]
        if len(new) < WORTH_THREADS:
            return self.encode(texts)
        with self._computing:
            network = self._network
        shown = with_bar(new, "Encoding the examples, once") if len(new) >= WORTH_A_BAR else new
        found = dict(zip(shown, network.embed_each([text[:MAX_CHARACTERS] for text in new]), strict=True))
        with self._lock:
            self._recent.update({text[:MAX_CHARACTERS]: vector for text, vector in found.items()})
        return np.array([found[text] if text in found else self._vector(text[:MAX_CHARACTERS]) for text in texts])

    def _vector(self, text: str) -> Vectors:
        """A text that was seen before does not wait for a new one."""
        if (vector := self._remembered(text)) is not None:
            return vector
        with self._computing:
            if (vector := self._remembered(text)) is None:
                vector = self._network.embed(text)
                with self._lock:
                    self._recent[text] = vector
            return vector

    def _remembered(self, text: str) -> Vectors | None:
        with self._lock:
            return self._recent.get(text)

    @cached_property
    def _network(self) -> "_Network":
        return _Network(*fetch_encoder(offline=self._offline))


class _Network:
    def __init__(self, weights: Path, vocabulary: Path) -> None:
        from sponda.models.tokenizer import Tokenizer

        self._weights, self._tokenizer = weights, Tokenizer(vocabulary)
        # A sentence is little work: more threads mostly wait for each other, above all on a busy machine.
        self._engine = self._started(threads=min(4, max(1, available_cores() // 2)))

    def embed(self, text: str, engine: Engine | None = None) -> Vectors:
        # One text a call, so that a vector does not depend on what it was batched with.
        pieces = self._tokenizer.pieces(text)[: MAX_TOKENS - 2]
        tokens = [START, *(piece + 1 if piece else UNKNOWN for piece in pieces), END]
        return np.array((engine or self._engine).embed([tokens])[0], dtype=np.float32)

    def embed_each(self, texts: Sequence[str]) -> Iterator[Vectors]:
        """An engine for each core. They share the mapped weights, and none waits for another."""
        engines = SimpleQueue[Engine]()
        for _ in range(count := min(MOST_ENGINES, available_cores())):
            engines.put(self._started(threads=1))

        def embedded(text: str) -> Vectors:
            engine = engines.get()
            try:
                return self.embed(text, engine)
            finally:
                engines.put(engine)

        with ThreadPoolExecutor(count) as pool:
            yield from pool.map(embedded, texts)

    def _started(self, threads: int) -> Engine:
        return Engine(self._weights, threads=threads, settings={"embedding": True, "n_ctx": 256, "cache_ram_mib": 0})


_sharing = threading.Lock()
_encoder_for = cache(Encoder)


def shared_encoder(offline: bool = False) -> Encoder:
    """The process's one encoder. An offline caller gets its own, which can never download."""
    with _sharing:
        return _encoder_for(offline)


def download_encoder() -> Path:
    """The folder of the encoder as it is published."""
    return look_up(HubSpec(REPO, revision=COMMIT)).download(["config.json", VOCABULARY, "model.safetensors"])


def fetch_encoder(*, offline: bool = False) -> tuple[Path, Path]:
    """The encoder's weights and vocabulary, downloaded and converted if they are not in the cache."""
    folder = cache_path("encoder", COMMIT)
    weights, vocabulary = folder / f"{QUANT}.gguf", folder / VOCABULARY
    if weights.exists() and vocabulary.exists():
        return weights, vocabulary
    if offline:
        raise SpondaError(f"the encoder, {REPO}, is not in the cache. Run `sponda pull` once while online.")

    from sponda.models.convert.bert import convert_bert

    source = download_encoder()
    write_once(vocabulary, lambda target: shutil.copyfile(source / VOCABULARY, target))
    write_once(weights, lambda target: convert_bert(source, target, REPO, QUANT))
    return weights, vocabulary
