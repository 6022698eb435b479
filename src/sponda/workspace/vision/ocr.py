"""The text in an image, by RapidOCR. Its models come in its package, so nothing is downloaded."""

from functools import cache
from math import sqrt

from PIL import Image, ImageStat
from rapidocr import RapidOCR
from rapidocr.utils.output import RapidOCROutput

_MAX_PIXELS, _MAX_SIDE = 4_000_000, 8000
# The detector enlarges an image until its shorter side has this many pixels.
_DETECTOR_SIDE = 736


def read_text(pixels: Image.Image) -> str:
    """The lines from top to bottom, with the cells of a row kept on one line."""
    found = _engine()(_page(pixels))
    return found.to_markdown() if isinstance(found, RapidOCROutput) and found.txts else ""


@cache
def _engine() -> RapidOCR:
    return RapidOCR(params={"Global.log_level": "error", "Global.max_side_len": _MAX_SIDE})


def _page(pixels: Image.Image) -> Image.Image:
    """The image at a size that bounds time and memory, on a background against which its ink shows."""
    scale = min(1, sqrt(_MAX_PIXELS / (pixels.width * pixels.height)), _MAX_SIDE / max(pixels.size))
    scaled = pixels.resize((max(1, round(pixels.width * scale)), max(1, round(pixels.height * scale))))
    opacity = scaled.getchannel("A")
    ink = ImageStat.Stat(scaled.convert("L"), opacity)
    light = bool(ink.count[0]) and ink.mean[0] > 127
    opaque = opacity.getextrema()[0] == 255
    # A thin strip gets a margin of its own shade, or it would be enlarged enormously.
    least = min(_DETECTOR_SIDE, max(scaled.size) // 3)
    size = (max(scaled.width, least), max(scaled.height, least))
    page = Image.new("RGB", size, "white" if light == opaque else "black")
    page.paste(scaled, mask=opacity)
    return page
