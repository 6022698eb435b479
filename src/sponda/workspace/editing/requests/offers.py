"""The stretches of a clause that may be a new value."""

from collections.abc import Iterator
from dataclasses import dataclass

from sponda.workspace.editing.requests.words import Word, Words, has, is_prose, is_value, number, trimmed

_BETWEEN = ("small", "courtesy", "mark", "where", "instead", "and")


@dataclass(frozen=True)
class Offer:
    """Words that may be the new value, and the `rest` of the clause. It is `marked` if a word such as "to" leads it."""

    value: Words
    rest: Words
    marked: bool


def offers(words: Words, marks: tuple[str, ...] = ("to", "use")) -> Iterator[Offer]:
    """The likeliest first: a marked word, a marked run of words, the first word of such a run, a word on its own."""
    starts = [at for at in range(len(words) - 1, 0, -1) if words[at - 1].has(*marks)]
    single = [at for at in starts if is_value([words[at]]) and (is_figure(words[at]) or not words[at].has(*_BETWEEN))]
    ended = [at for at in single if all(each.has(*_BETWEEN) for each in words[at + 1 : at + 2])]
    runs = [(at, end) for at in starts for end in range(len(words), at + 1, -1) if _closes(words, end)]
    runs = [(at, end) for at, end in runs if is_value(words[at:end]) or is_prose(words[at:end])]
    for at, end in (*((at, at + 1) for at in ended), *runs, *((at, at + 1) for at in single if at not in ended)):
        yield Offer(words[at:end], [*words[: at - 1], *words[end:]], True)
    for at in (at + 1 for at in starts if words[at].has("definite") and len(trimmed(words[at:])) == 3):
        # "Switch to the dark theme".
        if not trimmed(words[: at - 2], "small") and is_value([words[at]]) and not words[at].idle:
            yield Offer([words[at]], words[at + 1 :], True)
    for at, word in enumerate(words):
        led = has(words[at - 1 : at], "instead", "by") or (has(words[at - 1 : at], "place") and not is_figure(word))
        if at not in starts and not led and is_value([word]) and (not word.idle or word.has("true", "false")):
            yield Offer([word], [*words[:at], *words[at + 1 :]], False)


def _closes(words: Words, end: int) -> bool:
    return not words[end - 1].has("courtesy", "mark") and not trimmed(words[end:])


def is_figure(word: Word) -> bool:
    return (
        word.has("quoted", "true", "false")
        or word.text[:1].isdigit()
        or (number(word.text) is not None and not word.has("small"))
    )
