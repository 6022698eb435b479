"""Puts what was measured into words. The facts go in the heading, which is shown as it is."""

from collections.abc import Iterator, Sequence
from difflib import unified_diff
from functools import reduce

from PIL import ImageChops

from sponda import Passage
from sponda.workspace.messages import joined, say, say_around
from sponda.workspace.vision.picture import Picture, for_a_model

# With fewer words than this a model has little to answer from, and would make up the picture.
WORDS_FOR_A_MODEL = 25
# Compression moves a channel by less than this, out of 255.
_CLEAR_CHANGE = 48

Words = dict[str, str]


def reading(picture: Picture) -> Passage:
    found = say("vision_read" if picture.text else "vision_no_text", path=picture.name)
    note = say("vision_read_note" if picture.text else "vision_blind")
    return Passage(joined([*_unread(picture), found]), picture.text, note=note)


def description(picture: Picture) -> Passage:
    verbatim = len(picture.text.split()) < WORDS_FOR_A_MODEL
    lead = [say("vision_found")] if picture.text and verbatim else []
    heading = joined([*_facts(picture), *lead])
    return Passage(heading, picture.text, verbatim, say("vision_blind"), for_a_model([picture]))


def comparison(pictures: Sequence[Picture]) -> Passage:
    first, *others = pictures
    lines = [line for picture in pictures for line in _facts(picture)]
    lines += _verdicts(pictures)
    lines += [_pixel_change(first, other) for other in others if other.pixels.size == first.pixels.size]
    if len(others) == 1 and first.text and others[0].text and _words(first) != _words(others[0]):
        lines.append(say("vision_diff", first=first.name, second=others[0].name))
        text = _text_change(first, others[0])
    elif text := "\n\n".join(f"{picture.name}:\n{picture.text}" for picture in pictures if picture.text):
        lines.append(say("vision_found"))
    return Passage(joined(lines), text, note=say("vision_blind"), images=for_a_model(pictures))


def _facts(picture: Picture) -> Iterator[Words]:
    shares = (
        {lang: f"{word} {share:.0%}" for lang, word in say(f"vision_colour_{name}").items()}
        for name, share in picture.colours.items()
    )
    width, height = picture.pixels.size
    colours = joined(shares, ", ")
    yield say_around(
        "vision_facts", "colours", colours, path=picture.name, format=picture.format, width=width, height=height
    )
    yield from _unread(picture)
    if not picture.text:
        yield say("vision_no_text", path=picture.name)


def _unread(picture: Picture) -> list[Words]:
    return [say("vision_frames", path=picture.name, frames=picture.frames)] if picture.frames > 1 else []


def _verdicts(pictures: Sequence[Picture]) -> Iterator[Words]:
    variants = {
        "vision_format": len({each.format for each in pictures}),
        "vision_size": len({each.pixels.size for each in pictures}),
        "vision_colours": len({frozenset(each.colours) for each in pictures}),
    }
    if any(each.text for each in pictures):
        variants["vision_text"] = len({_words(each) for each in pictures})
    for key, same in (("vision_same", True), ("vision_different", False)):
        if aspects := [say(aspect) for aspect, count in variants.items() if (count == 1) == same]:
            yield say_around(key, "aspects", joined(aspects, ", "))


def _pixel_change(first: Picture, second: Picture) -> Words:
    names = {"first": first.name, "second": second.name}
    # Premultiplied, so that a colour hidden under full transparency does not count.
    channels = zip(first.pixels.convert("RGBa").split(), second.pixels.convert("RGBa").split(), strict=True)
    change = reduce(ImageChops.lighter, (ImageChops.difference(*pair) for pair in channels))
    clear = change.point(lambda level: 255 * (level >= _CLEAR_CHANGE))
    if (box := clear.getbbox()) is None:
        return say("vision_nearly" if change.getbbox() else "vision_identical", **names)
    share = clear.histogram()[255] / (clear.width * clear.height)
    corners = dict(zip(("left", "top", "right", "bottom"), box, strict=True))
    return say("vision_changed", share=f"{share:.0%}" if share >= 0.01 else "<1%", **names, **corners)


def _text_change(first: Picture, second: Picture) -> str:
    before, after = first.text.splitlines(), second.text.splitlines()
    _, _, _, *lines = unified_diff(before, after, n=len(before) + len(after), lineterm="")
    return "\n".join(f"{line[0]} {line[1:]}" for line in lines if line[1:])


def _words(picture: Picture) -> tuple[str, ...]:
    return tuple(picture.text.split())
