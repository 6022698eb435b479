""" "What can I ask?": the toolkit's tables and links, and questions that have just been answered from them."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from sponda.answers.readback import Readback
from sponda.answers.suggestions import suggestions
from sponda.answers.talk import examples_of
from sponda.answers.two_ways import two_ways
from sponda.language.reading import Setting
from sponda.planning.code import plans
from sponda.planning.sense import beyond_reach, by_unit
from sponda.planning.setting import reading_of
from sponda.planning.shelf import Shelf
from sponda.query.run import run
from sponda.query.table import Schema
from sponda.results.tables import names_of
from sponda.tools.toolkit import Toolkit
from sponda.turn.queries.fetching import schema_for, too_narrow, wanting
from sponda.turn.state import Turn

_MOST_QUESTIONS, _FETCHED, _MOST_NAMED = 10, 4, 30


def lacks_examples(shelf: Shelf) -> bool:
    """Whether the toolkit's own examples leave some table with no question to show."""
    return not all(each.settings.examples for each in shelf.listings.values())


async def show_what_there_is(turn: Turn) -> None:
    """Leaves the fetches that it needs pending, or else the answer."""
    toolkit, shelf, voice = turn.setup.toolkit, turn.setup.shelf, turn.voice
    assert shelf
    if not lacks_examples(shelf):
        turn.resume()
        return
    by_noun: dict[str, str] = {}
    for name in _main_tables(toolkit, shelf):
        by_noun.setdefault(_noun(turn, name), name)
    names, nouns = list(by_noun.values()), {name: noun for noun, name in by_noun.items()}
    tried = [name for name in names if not shelf.is_remote(name)][:_FETCHED]
    if wanting(turn, tried, scope="first"):
        return
    schema = schema_for(turn, tried)
    tried.sort(key=lambda name: -len(schema.tables[name].rows))
    questions = await asyncio.to_thread(lambda: list(islice(_answered(turn, schema, tried), _MOST_QUESTIONS)))
    if not questions:
        turn.resume()
        return
    links = [
        f"{nouns[name]} → {', '.join(ends)}" for name in names[:_MOST_NAMED] if (ends := _ends(turn, schema, name))
    ]
    more = [voice.say("more_tables", n=len(names) - _MOST_NAMED)] if names[_MOST_NAMED:] else []
    lines = [
        voice.tell("have", tables=", ".join([*islice(nouns.values(), _MOST_NAMED), *more])),
        voice.say("linked", links="; ".join(links[: 2 * _FETCHED])) if links else "",
        voice.say("try_these"),
        *(f"- {each}" for each in dict.fromkeys([*examples_of(toolkit, voice.lang).values(), *questions])),
    ]
    turn.conclude("\n".join(filter(None, lines)))
    turn.tabular = None


def _main_tables(toolkit: Toolkit, shelf: Shelf) -> list[str]:
    """Those that most other tools lead to come first."""
    named = Counter(each.parent for each in toolkit.tools.values())
    named.update(place.partition(".")[0] for each in toolkit.tools.values() for place in each.settings.links.values())
    named.update(name for name, each in shelf.listings.items() for _ in each.settings.links)
    known = [name for name, each in shelf.listings.items() if each.settings.shapes or each.settings.noun]
    return sorted(known or shelf.listings, key=lambda name: (shelf.is_remote(name), -named[name]))


def _noun(turn: Turn, name: str) -> str:
    toolkit = turn.setup.toolkit
    nouns = toolkit.tools[name].settings.noun
    pair = nouns.get(turn.voice.lang) or next(iter(nouns.values()), None)
    return pair[1] if pair else names_of(toolkit.tools[name], toolkit)[0]


def _ends(turn: Turn, schema: Schema, name: str) -> list[str]:
    tool = turn.setup.toolkit.tools[name]
    found = (each.target for each in schema.links if schema.owner(each.table) == name)
    ends = (tool.parent, *(each.partition(".")[0] for each in tool.settings.links.values()), *found)
    return [_noun(turn, each) for each in dict.fromkeys(ends) if each != name and each in turn.setup.toolkit.tools]


def _answered(turn: Turn, schema: Schema, names: Sequence[str]) -> Iterator[str]:
    toolkit = turn.setup.toolkit
    for text in suggestions(Readback(schema, toolkit, turn.voice), names):
        turn.meter.check()
        found = plans(reading_of(text, schema, toolkit, Setting(turn.voice.lang, turn.now)))
        if len(found) != 1 or found[0].guesses or any(too_narrow(turn, schema, query := found[0].query)):
            continue
        sound = by_unit(query, schema) and not (
            beyond_reach(query, schema) or two_ways(query, schema, toolkit, turn.voice)
        )
        if sound and query.table in names and run(query, schema, turn.meter.has_time).rows:
            yield text
