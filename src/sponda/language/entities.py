"""Settling what mentions name, by their parents and by the turn before."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sponda.lang.words import Word, is_conjunction, word_class
from sponda.language.mentions import Match, Naming, nearest
from sponda.tools.catalogue import Catalogues, Entry


def without_echoes(mentions: Sequence[Naming], words: Sequence[Word], text: str) -> list[Naming]:
    """Drop a vague mention that only goes with a clearer one: "station" in "the Mill station"."""

    def listed_apart(one: Naming, other: Naming) -> bool:
        start, end = sorted((one.words[0].start, other.words[0].start))
        return "," in text[start:end] or any(start < word.start < end and is_conjunction(word, text) for word in words)

    def beside(one: Naming, other: Naming) -> bool:
        first, second = sorted((one, other), key=lambda each: each.words[0].start)
        between = (word for word in words if first.words[-1].start < word.start < second.words[0].start)
        return all(word.text in word_class("function") for word in between)

    def echoes(one: Naming, other: Naming) -> bool:
        weaker = one.catalogue == other.catalogue and one.match < min(other.match, Match.WHOLE)
        if one.match is Match.PART:
            return weaker and (bool(set(one.entries) & set(other.entries)) or not listed_apart(one, other))
        akin = beside(one, other) or bool(set(one.entries) & set(other.entries))
        return weaker and (one.match is not Match.HEAD or (akin and not listed_apart(one, other)))

    def completed(one: Naming) -> Naming:
        """ "The pressure" with "the filters", however far apart."""
        vague = (
            (Match.STRAY,) if one.match is Match.HEAD else (Match.STRAY, Match.PART) if one.match is Match.WHOLE else ()
        )
        strays = (
            other
            for other in mentions
            if other.match in vague and (one.match is Match.HEAD or not listed_apart(one, other))
        )
        shared = (tuple(entry for entry in one.entries if entry in other.entries) for other in strays)
        return replace(one, entries=next(filter(None, shared), one.entries))

    return [completed(one) for one in mentions if not any(echoes(one, other) for other in mentions)]


def _under(mention: Naming, parent: Naming) -> tuple[Entry, ...]:
    parents = set(parent.entries)
    return tuple(entry for entry in mention.entries if entry.within(parent.catalogue) in parents)


def is_above(parent: Naming, child: Naming) -> bool:
    return parent.catalogue != child.catalogue and child.entries[0].within(parent.catalogue) is not None


def narrowed(mentions: Sequence[Naming], catalogues: Catalogues) -> list[Naming]:
    """Each mention within the parents that were named. With several parents it stands for an entry in each."""
    result: list[Naming] = []
    for mention in mentions:
        parents = [
            each for each in mentions if is_above(each, mention) and each.match not in (Match.PLURAL, Match.UNKNOWN)
        ]
        peers = [each for each in mentions if each.catalogue == mention.catalogue]
        if len(parents) == len(peers) > 1 and all(map(_under, peers, parents)):
            parents = [parents[peers.index(mention)]]
        result += _within(mention, parents, catalogues) if parents and mention.match is not Match.UNKNOWN else [mention]
    # A lone word that fits nothing under the parent was no name, if something else does fit.
    found = {each.catalogue for each in result if not each.outside}
    return [each for each in result if not (each.outside and each.match is Match.PART and each.catalogue in found)]


def _within(mention: Naming, parents: Sequence[Naming], catalogues: Catalogues) -> Iterator[Naming]:
    if inside := [entries for parent in parents if (entries := _under(mention, parent))]:
        yield from (replace(mention, entries=entries) for entries in inside)
    elif all(parent.match <= Match.HEAD for parent in parents):
        yield mention
    elif mention.match is not Match.STRAY:
        everything = replace(mention, entries=tuple(catalogues[mention.catalogue].entries.values()))
        choices = (*mention.entries[:2], *nearest(mention.text, _under(everything, parents[0]), 3))
        yield replace(mention, entries=choices, outside=parents[0].entries[0])


def preferring(mention: Naming, earlier: Sequence[Entry]) -> Naming:
    """Of several entries, the one spoken of before, or those that share a parent with one."""
    for depth in (1, None):
        places = {above for entry in earlier for above in list(entry.lineage())[:depth]}
        if near := tuple(entry for entry in mention.entries if places.intersection(entry.lineage())):
            return replace(mention, entries=near) if mention.match is not Match.UNKNOWN else mention
    return mention
