"""The colours that cover most of an image, by name."""

from bisect import bisect
from collections import Counter
from colorsys import rgb_to_hsv

import numpy as np
from PIL import Image

_SAMPLE = (128, 128)
_MOST, _LEAST_SHARE = 4, 0.03
# Each hue ends at this angle of the colour wheel.
_HUES = {15: "red", 45: "orange", 70: "yellow", 165: "green", 200: "cyan", 260: "blue", 315: "purple", 345: "pink"}


def main_colours(pixels: Image.Image) -> dict[str, float]:
    """The share of each, largest first. The names are the ends of message keys."""
    # Any smoother scaling would mix colours that are not in the image.
    sample = np.asarray(pixels.resize(_SAMPLE, Image.Resampling.NEAREST)).reshape(-1, 4) / 255
    counts = Counter(_name(*pixel) for pixel in sample.tolist())
    shares = {name: count / len(sample) for name, count in counts.most_common(_MOST)}
    return {name: share for name, share in shares.items() if share >= _LEAST_SHARE}


def _name(red: float, green: float, blue: float, opacity: float) -> str:
    hue, saturation, brightness = rgb_to_hsv(red, green, blue)
    if opacity < 0.5:
        return "transparent"
    if brightness < 0.2:
        return "black"
    if saturation < 0.15:
        return "white" if brightness > 0.85 else "grey"
    name = [*_HUES.values(), "red"][bisect(list(_HUES), hue * 360)]
    if name == "orange" and brightness < 0.7:
        return "brown"
    return "pink" if name == "red" and saturation < 0.45 and brightness > 0.8 else name
