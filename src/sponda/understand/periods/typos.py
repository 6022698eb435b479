"""Cautious correction of mistyped time words."""

from itertools import groupby

from sponda.understand.periods.lexicon import Lexicon

# Shorter words have too many real neighbours ("marzo", "Marco") for a changed or added letter to count as a slip.
_ANY_SLIP_FROM = 7


def correct(word: str, lexicon: Lexicon) -> str:
    """The time word that `word` is one slip away from, or `word` itself."""
    if len(word) < 3 or word in lexicon.not_typos:
        return word
    targets = lexicon.typo_targets.get(word[0], ())
    near = (target for target in targets if abs(len(target) - len(word)) < 2)
    return next((target for target in near if _is_slip(word, target, lexicon)), word)


def _is_slip(word: str, target: str, lexicon: Lexicon) -> bool:
    same = next((i for i, pair in enumerate(zip(word, target, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        same = min(len(word), len(target))
    typed, meant = word[same:], target[same:]
    if typed[:2] == meant[1::-1] and typed[2:] == meant[2:]:
        return True
    if len(target) >= _ANY_SLIP_FROM:
        return typed[1:] in (meant, meant[1:]) or typed == meant[1:]
    # A name is a period by itself, so a word that is one letter short of it ("apri", "Marc") would be misread.
    if typed == meant[1:] and not any(role in ("MONTH", "WEEKDAY") for role, _ in lexicon.roles.get((target,), ())):
        return True
    return [letter for letter, _ in groupby(word)] == [letter for letter, _ in groupby(target)]
