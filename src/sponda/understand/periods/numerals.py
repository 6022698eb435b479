"""Numbers written in words."""

from collections.abc import Iterator

from sponda.understand.periods.lexicon import Lexicon

_MOST_WORDS = 6
_LONGEST_WORD = 40


def spelled(words: list[str], start: int, lexicon: Lexicon) -> Iterator[tuple[int, int, bool]]:
    """Each number that begins at `words[start]`: where it ends, its value, and whether it is an ordinal."""
    parts: list[int] = []
    for end, word in enumerate(words[start : start + _MOST_WORDS], start + 1):
        ordinal = word in lexicon.ordinals
        more = [lexicon.ordinals[word]] if ordinal else _split(word, lexicon)
        if not more:
            roles = {name for name, _ in lexicon.roles.get((word,), ())}
            if parts and ((word == "-" and parts[-1] >= 20) or ("AND" in roles and parts[-1] >= 100)):
                continue
            return
        parts += more
        if (value := _add_up(parts) or _year_in_pairs(parts)) is not None:
            yield end, value, ordinal
        if ordinal:
            return


def _split(word: str, lexicon: Lexicon) -> list[int]:
    """The numbers that a word is made of: 40 and 8 in "quarantotto"."""
    if word in lexicon.numbers:
        return [lexicon.numbers[word]]
    if lexicon.joins_numbers and len(word) <= _LONGEST_WORD:
        for cut in range(min(len(word) - 2, 11), 2, -1):
            if word[:cut] in lexicon.numbers and (rest := _split(word[cut:], lexicon)):
                return [lexicon.numbers[word[:cut]], *rest]
    return []


def _add_up(parts: list[int]) -> int | None:
    total = 0
    for part in parts:
        if part == 1000 and total < 1000:
            total = (total or 1) * 1000
        elif part == 100 and total % 1000 < 10:
            total += (total % 1000 or 1) * 100 - total % 1000
        elif total % 100 == 0 or (0 < part < 10 and total % 10 == 0 and total % 100 >= 20):
            total += part
        else:
            return None
    return total


def _year_in_pairs(parts: list[int]) -> int | None:
    """1986 from "nineteen eighty six"."""
    if len(parts) < 2 or parts[0] not in (19, 20) or 0 < parts[1] < 10:
        return None
    rest = _add_up(parts[1:])
    return parts[0] * 100 + rest if rest and rest < 100 else None
