"""What a message takes over from the turn before."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sponda.lang.words import Word, numbered, split, word_class
from sponda.language.entities import is_above, narrowed, preferring
from sponda.language.mentions import Match, Naming, nearest, number_of, numbered_entries
from sponda.language.utterance import Utterance
from sponda.period import Period
from sponda.routing.demand import Demand
from sponda.routing.orders import Order
from sponda.tools.catalogue import Catalogues, Entry

_SHORT = 3  # the most words, function words aside, in a message that is only a reference


@dataclass(frozen=True)
class Earlier:
    """The last requests, and what the user was then asked for: one of `choices` or of `tools`, or a value."""

    lang: str = ""
    requests: tuple[Demand, ...] = ()
    asked: bool = False
    choices: tuple[Entry, ...] = ()
    tools: tuple[str, ...] = ()
    wants_value: bool = False
    order: Order = field(default_factory=Order)

    @property
    def period(self) -> Period | None:
        return next((each.periods[-1] for each in reversed(self.requests) if each.periods), None)

    @property
    def mentions(self) -> list[Naming]:
        return [mention for each in self.requests for mention in each.mentions if mention.match >= Match.HEAD]

    def preferred(self, mentions: Sequence[Naming]) -> tuple[Naming, ...]:
        return _preferred(mentions, self.mentions)


def _preferred(mentions: Sequence[Naming], before: Sequence[Naming]) -> tuple[Naming, ...]:
    settled = [each.entries[0] for each in before if len(each.entries) == 1 and each.match is not Match.UNKNOWN]
    return tuple(preferring(each, settled) if each.match >= Match.HEAD else each for each in mentions)


def with_references(message: Utterance, earlier: Earlier, catalogues: Catalogues) -> Utterance:
    """The message, where "the second", "yes" or a bare "5" counts as a mention."""
    telling = [word for word in message.words if word.text not in word_class("function")]
    if message.named or len(telling) > _SHORT:
        return message
    found = []
    for word in message.words:
        place = 1 if word.text in word_class("assents") and len(earlier.choices) == 1 else None
        place = numbered("ordinals").get(word.text, place)
        if place and place <= len(earlier.choices):
            found.append(Naming(word.text, (word,), (earlier.choices[place - 1],), Match.WHOLE))
        elif _stands_out(word, telling) and (number := number_of(word)) and (family := _family(earlier, catalogues)):
            entries = numbered_entries(family, number)
            text = f"{family[0].name.split()[0]} {number}"
            found.append(
                Naming(text, (word,), entries or nearest(text, family), Match.WHOLE if entries else Match.UNKNOWN)
            )
    return replace(message, mentions=tuple(found)) if found else message


def _stands_out(word: Word, telling: Sequence[Word]) -> bool:
    """One language's numeral can be another's plain word, so a spelt number must be all that the message says."""
    return word in telling and (word.text.isdigit() or len(telling) == 1)


def _family(earlier: Earlier, catalogues: Catalogues) -> list[Entry]:
    """The entries that are named like the numbered one last spoken of."""
    for mention in reversed(earlier.mentions):
        if any(word.text.isdigit() for entry in mention.entries for word in split(entry.name)):
            head = mention.entries[0].name.split()[:1]
            return [entry for entry in catalogues[mention.catalogue].entries.values() if entry.name.split()[:1] == head]
    return []


def carried_mentions(message: Utterance, before: Sequence[Naming], catalogues: Catalogues) -> tuple[Naming, ...]:
    """The message's own mentions, and those from before that it does not replace."""
    own = [_among_choices(each, before) for each in message.mentions]
    if not own:
        return tuple(before)
    sure = [each for each in own if each.match >= Match.HEAD]
    if message.has("comparisons") and len(sure) == 1 and any(old.catalogue == sure[0].catalogue for old in before):
        return tuple(dict.fromkeys((*before, *_preferred(sure, before))))
    kept = []
    for old in before:
        if any(old.catalogue == new.catalogue or is_above(old, new) for new in sure):
            continue
        if any(is_above(new, old) for new in sure):
            # "And at the other site?" asks for the namesake there.
            names = {entry.name for entry in old.entries[: 1 if old.outside else None]}
            alike = tuple(entry for entry in catalogues[old.catalogue].entries.values() if entry.name in names)
            old = replace(old, entries=alike or old.entries, outside=None)
        kept.append(old)
    own = [each for each in own if each in sure or not any(old.catalogue == each.catalogue for old in kept)]
    return _preferred(narrowed(list(dict.fromkeys([*kept, *own])), catalogues), before)


def _among_choices(mention: Naming, before: Sequence[Naming]) -> Naming:
    """A loose word is a sure mention where it picks from the names, or the family, just spoken of."""
    heads = {tuple(entry.name.split()[:1]) for old in before if old.match >= Match.HEAD for entry in old.entries}
    alike = tuple(entry for entry in mention.entries if tuple(entry.name.split()[:1]) in heads)
    if mention.match in (Match.STRAY, Match.PART) and alike:
        return replace(mention, entries=alike, match=Match.PART)
    if mention.match is Match.STRAY and any(is_above(mention, old) for old in before):
        return replace(mention, match=Match.PART)
    return mention
