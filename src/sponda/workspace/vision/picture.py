"""Opens an image, and gathers what code can tell about it."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from math import sqrt
from pathlib import Path

from PIL import Image, ImageOps

from sponda import ToolError
from sponda.workspace.messages import say
from sponda.workspace.vision.colours import main_colours
from sponda.workspace.vision.ocr import flattened, read_text

MAX_MEGAPIXELS = 80
SHOWN_PIXELS, SHOWN_SIDE = 1_000_000, 2000
# Pillow goes by content, not by name, and would hand a PostScript program to Ghostscript.
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF", "AVIF")


@dataclass(frozen=True)
class Picture:
    """`pixels` is the first frame, upright and in RGBA."""

    name: str
    format: str
    frames: int
    pixels: Image.Image
    colours: dict[str, float]
    text: str


def examine(file: Path, name: str) -> Picture:
    too_large = ToolError(say("vision_too_large", path=name, megapixels=MAX_MEGAPIXELS))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            # A phone's JPEG with a preview or a depth map inside counts as MPO.
            kind, frames = ("JPEG", 1) if image.format == "MPO" else (str(image.format), getattr(image, "n_frames", 1))
            pixels = _in_eight_bits(ImageOps.exif_transpose(image)).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, EOFError, IndexError, SyntaxError, TypeError, ValueError) as error:
        raise ToolError(say("vision_corrupt", path=name)) from error
    return Picture(name, kind, frames, pixels, main_colours(pixels), read_text(pixels))


def for_a_model(pictures: Sequence[Picture]) -> tuple[bytes, ...]:
    """JPEG files without metadata. They share one allowance of pixels, so that they fit a small context."""
    return tuple(_jpeg(picture.pixels, SHOWN_PIXELS / len(pictures)) for picture in pictures)


def _jpeg(pixels: Image.Image, most: float) -> bytes:
    scale = min(1, sqrt(most / (pixels.width * pixels.height)), SHOWN_SIDE / max(pixels.size))
    size = (max(1, int(pixels.width * scale)), max(1, int(pixels.height * scale)))
    file = BytesIO()
    flattened(pixels.resize(size)).save(file, "JPEG", quality=90)
    return file.getvalue()


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow clips a scanner's 16-bit greys, which turns the page white."""
    return image.convert("I").point(lambda level: level / 257) if image.mode.startswith("I;16") else image
