"""The time phrases of a question that were not read whole."""

from sponda.language.reading import Reading
from sponda.understand.periods import read_time

_EXPLAINED = ("period", "literal", "table", "term")
_OF_THE_DATA = (*_EXPLAINED, "value", "col")
_LIMITING = ("not", "timecmp", "cmp")


def unread_time(reading: Reading, *, lastly: bool) -> str:
    """The first such phrase. A limit, or words that the data also has, may still be planned: they count `lastly`."""
    meant = _EXPLAINED if lastly else _OF_THE_DATA
    setting, tokens = reading.setting, reading.tokens
    for start, end in read_time(reading.text, now=setting.now, anchor=setting.anchor).unread:
        inside = [span for span in reading.likeliest if start <= tokens[span.start].start < end]
        if len(inside) < 2 or any(span.kind in meant or "settled" in span.tags for span in inside):
            continue
        if lastly or not any(span.start == inside[0].start and span.kind in _LIMITING for span in reading.spans):
            return reading.text[start:end]
    return ""
