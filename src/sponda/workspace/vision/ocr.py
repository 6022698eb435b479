"""The text in an image, by RapidOCR. Its models come in its package, so nothing is downloaded."""

from functools import cache
from math import sqrt

import numpy as np
from PIL import Image, ImageOps, ImageStat
from rapidocr import RapidOCR
from rapidocr.utils.output import RapidOCROutput

_MAX_PIXELS, _MAX_SIDE = 4_000_000, 5000
# The detector enlarges an image until its shorter side has this many pixels.
_DETECTOR_SIDE = 736
_MARGIN, _WIDEST_GAP, _FAINTEST_INK = 16, 64, 16
_SETTINGS = {
    "Global.log_level": "error",
    # `read_text` scales and pads.
    "Global.use_preprocess_img": False,
    "Global.use_vertical_padding": False,
    # The library's defaults miss more of the text that stands alone.
    "Det.mean": [0.485, 0.456, 0.406],
    "Det.std": [0.229, 0.224, 0.225],
    "Det.thresh": 0.2,
    "Det.box_thresh": 0.4,
}


def read_text(pixels: Image.Image) -> str:
    """The lines from top to bottom, with the cells of a row kept on one line."""
    # Blank space costs time, and makes the detector miss a few words on an otherwise empty screen.
    page = _scaled(_closed_up(_closed_up(flattened(pixels))))
    paper = tuple(page.crop((0, 0, 1, 1)).tobytes())
    # A thin strip gets a wider margin, or it would be enlarged enormously.
    least = min(_DETECTOR_SIDE, max(page.size) // 3)
    margins = tuple(max(_MARGIN, (least - side) // 2) for side in page.size)
    found = _engine()(ImageOps.expand(page, margins, paper))
    text = found.to_markdown() if isinstance(found, RapidOCROutput) and found.txts else ""
    # A plain shape is often read as a dash or a dot.
    return text if any(map(str.isalnum, text)) else ""


@cache
def _engine() -> RapidOCR:
    return RapidOCR(params=_SETTINGS)


def flattened(pixels: Image.Image) -> Image.Image:
    """The image on a background against which its opaque parts show."""
    shade = ImageStat.Stat(pixels.convert("L"), pixels.getchannel("A"))
    page = Image.new("RGB", pixels.size, "black" if shade.count[0] and shade.mean[0] > 127 else "white")
    page.paste(pixels, mask=pixels)
    return page


def _closed_up(page: Image.Image) -> Image.Image:
    """The page with long runs of like rows cut short. It comes back transposed, so a second call does the columns."""
    rows, kept, start = np.asarray(page), [], 0
    for index, row in enumerate(rows):
        if np.abs(row.astype(np.int16) - rows[start]).max() >= _FAINTEST_INK:
            start = index
        if index - start < _WIDEST_GAP:
            kept.append(index)
    return Image.fromarray(rows[kept]).transpose(Image.Transpose.TRANSPOSE)


def _scaled(page: Image.Image) -> Image.Image:
    scale = min(1, sqrt(_MAX_PIXELS / (page.width * page.height)), _MAX_SIDE / max(page.size))
    return page.resize((max(1, round(page.width * scale)), max(1, round(page.height * scale))))
