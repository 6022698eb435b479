"""The sentences that only lead up to a question: why it is asked, and for whom."""

from collections.abc import Iterator, Sequence

from sponda.language.cues import meanings_at
from sponda.language.spans import Span, Token

ASIDE = frozenset({"aside"})
_SELECTING = ("not", "cmp", "timecmp", "like", "empty", "counting", "between", "share")
_ASKING = ("count", "much", "function")
_SHORTEST, _LONGEST_ASKER = 3, 3


def asides(tokens: Sequence[Token], spans: Sequence[Span], lang: str) -> Iterator[Span]:
    """A filler for each word before the sentence that asks, if nothing there narrows it and it does not point back."""
    ends = [at + 1 for at, token in enumerate(tokens[:-1]) if token.text in (".", ":", "!", "?") and at >= _SHORTEST]
    ends = [at for at in ends if tokens[at].start > tokens[at - 1].end]
    wishes = (
        end
        for at in range(1, min(_LONGEST_ASKER, len(tokens)))
        for end, found in meanings_at(tokens, at, lang)
        if any(each.kind == "wishes" for each in found)
    )
    if not (end := max([*ends, *wishes], default=0)):
        return
    before, after = [each for each in spans if each.end <= end], [each for each in spans if each.start >= end]
    if any(each.kind in (*_SELECTING, *_ASKING) or "only" in each.tags for each in before):
        return
    if any(each.kind in _ASKING or "ask" in each.tags for each in after) and all(
        each.kind != "those" for each in after
    ):
        yield from (Span("filler", at, at + 1, 0.6, tags=ASIDE) for at in range(end) if tokens[at].is_word)
