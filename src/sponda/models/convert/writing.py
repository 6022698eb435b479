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
        data = np.concatenate([quantize(self.source.rows(start, start + ROWS_AT_ONCE), self.quant) for start in starts])
        return self.reorder(data) if self.reorder else data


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
