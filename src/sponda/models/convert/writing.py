"""Quantises tensors and streams them into a GGUF file."""

import errno
import math
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gguf import GGML_QUANT_SIZES, GGMLQuantizationType, GGUFWriter, quantize
from numpy.typing import NDArray

from sponda.models.convert.checkpoint import Tensor
from sponda.models.progress import announce, format_size, with_bar

ROWS_AT_ONCE = 1024
_CACHED_BLOCKS = 2048  # as many as stay in the processor's cache
_UNDER_HALF = np.nextafter(np.float32(0.5), np.float32(0))  # adding it, then cutting, rounds as C's roundf does


@dataclass(frozen=True)
class Conversion:
    """What becomes of one tensor. `reorder` rearranges its rows, which quantisation keeps independent."""

    source: Tensor
    name: str
    wanted: GGMLQuantizationType
    reorder: Callable[[NDArray[np.generic]], NDArray[np.generic]] | None = None

    @property
    def quant(self) -> GGMLQuantizationType:
        if len(self.source.shape) == 1:
            return GGMLQuantizationType.F32
        block, _ = GGML_QUANT_SIZES[self.wanted]
        return GGMLQuantizationType.F16 if self.source.shape[-1] % block else self.wanted

    @property
    def size(self) -> int:
        block, block_bytes = GGML_QUANT_SIZES[self.quant]
        return math.prod(self.source.shape) // block * block_bytes

    def run(self) -> NDArray[np.generic]:
        starts = range(0, self.source.shape[0], ROWS_AT_ONCE)
        data = np.concatenate(
            [quantised(self.source.rows(start, start + ROWS_AT_ONCE), self.quant) for start in starts]
        )
        return self.reorder(data) if self.reorder else data


def quantised(rows: NDArray[np.float32], quant: GGMLQuantizationType) -> NDArray[np.generic]:
    """The library's very bytes. For Q8_0, which the first answer waits for, it takes over twice as long."""
    if quant != GGMLQuantizationType.Q8_0:
        return quantize(rows, quant)
    blocks = rows.reshape(-1, GGML_QUANT_SIZES[quant][0])
    parts = [_eight_bits(blocks[at : at + _CACHED_BLOCKS]) for at in range(0, len(blocks), _CACHED_BLOCKS)]
    return np.concatenate(parts).reshape(len(rows), -1)


def _eight_bits(blocks: NDArray[np.float32]) -> NDArray[np.uint8]:
    # NumPy is slow to reduce a short last axis.
    scales = np.abs(blocks.T, order="C").max(axis=0)[:, None] / 127
    with np.errstate(divide="ignore"):
        steps = blocks * np.where(scales == 0, 0, 1 / scales)
    steps += np.copysign(_UNDER_HALF, steps)
    return np.hstack([scales.astype(np.float16).view(np.uint8), steps.astype(np.int8).view(np.uint8)])


def write_gguf(writer: GGUFWriter, conversions: Sequence[Conversion], target: Path, label: str) -> None:
    """Write the metadata in `writer`, then the tensors, holding one at a time in memory."""
    size = sum(conversion.size for conversion in conversions)
    if shutil.disk_usage(target.parent).free < size:
        raise OSError(errno.ENOSPC, f"{os.strerror(errno.ENOSPC)} ({format_size(size)} needed)")
    announce(f"Converting {label} ({format_size(size)}). This is done once.")
    for each in conversions:
        writer.add_tensor_info(each.name, each.source.shape, np.dtype(np.float32), each.size, raw_dtype=each.quant)
    try:
        writer.write_header_to_file(target)
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for conversion in with_bar(conversions, "Converting"):
            writer.write_tensor_data(conversion.run())
            _check_written(writer, target)
    finally:
        writer.close()


def _check_written(writer: GGUFWriter, target: Path) -> None:
    """NumPy raises no error if the disk fills within the last few kilobytes of a tensor."""
    for file in writer.fout or ():
        file.flush()
        if target.stat().st_size < file.tell():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
