"""Questions that may ask for exactly some parts. Whether one does is known only once it has been planned."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from sponda.answers.parts.part import Kind, phrase
from sponda.lang.voice import Voice

_MANNERS = ("distinct", "counted")


class Said(Protocol):
    @property
    def kind(self) -> Kind: ...

    @property
    def slot(self) -> str: ...

    @property
    def said(self) -> str: ...


def questions(wanted: Sequence[Said], changed: Said | None, voice: Voice) -> list[str]:
    """Whole questions first, since they read best. Then the changed part alone, as a follow-up."""
    whole = [*_whole(wanted, voice)]
    short = [phrase(voice, key, part=changed.said) for key in ("instead", "and")] if changed else []
    texts = (" ".join(each.split()) for each in (*whole[:2], *short, *whole[2:]))
    return list(dict.fromkeys(each[:1].upper() + each[1:] for each in texts if each))


def _whole(wanted: Sequence[Said], voice: Voice) -> Iterator[str]:
    both = f" {voice.tell('and')} "

    def said(*kinds: Kind, joint: str = both) -> str:
        return joint.join(each.said for each in wanted if each.kind in kinds and each.slot not in _MANNERS)

    noun, shown, slots = said("subject"), said("field", "measure"), [each.slot for each in wanted]
    shown = f"{phrase(voice, 'distinct')} {shown}" if "distinct" in slots else shown
    is_named = not noun or shown.endswith(noun)
    heads = [shown if is_named else phrase(voice, "figure_of", figure=shown, noun=noun)] if shown else []
    heads += [shown] if shown else [noun] if "topic" in slots else [phrase(voice, "list", noun=noun), noun]
    if "counted" in slots:
        heads = [voice.tell("count", noun=each) for each in (shown or noun, noun)]
    if any(slots.count(each.slot) > 1 for each in wanted if each.kind in ("name", "period")):
        heads = [phrase(voice, "compare", figure=each) for each in heads]
    names = [each for each in wanted if each.kind == "name"]
    named = " ".join(
        f"{both if at and each.slot == names[at - 1].slot else ''}{each.said}" for at, each in enumerate(names)
    )
    rest = [named, said("period"), said("condition"), said("group"), said("limit"), said("top", "order", joint=", ")]
    for head in heads:
        selecting = " ".join(filter(None, [head, *rest[:5]]))
        yield ", ".join(filter(None, [selecting, rest[5]]))
        yield ", ".join(filter(None, [head, *rest]))
