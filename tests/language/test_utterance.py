from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.lang.words import split
from sponda.language.mentions import Scan
from sponda.language.name_index import Names
from sponda.language.utterance import read_message
from sponda.tools.catalogue import Catalogue, Entry
from sponda.tools.settings import CatalogueSettings

seeded = settings(max_examples=200, derandomize=True, deadline=None, database=None)

MILL = Entry("site", "S-1", "Old Mill")
DEVICES = [
    Entry("device", f"DEV-00{at}", name, MILL) for at, name in enumerate(["Pump 1", "Pump 2", "Line A", "Città"])
]
NAMES = Names(
    {
        name: Catalogue(name, CatalogueSettings(), {entry.code: entry for entry in entries})
        for name, entries in {"site": [MILL], "device": DEVICES, "empty": []}.items()
    }
)
KNOWN = {"pressure"}
PIECES = [
    *(
        "pump",
        "pumps",
        "pmup",
        "line",
        "A",
        "old",
        "mill",
        "città",
        "device",
        "site",
        "empty",
        "DEV",
        "S-1",
        "pressure",
    ),
    *("1", "002", "two", "number", "and", "e", "the", "yesterday", "now", "3 March", "²", "٣", "İ", "ß", "\u0301"),
]
pieces = st.tuples(st.sampled_from(PIECES) | st.text(max_size=2), st.sampled_from([" ", " ", ", ", "-", "_", ""]))
texts = st.text() | st.lists(pieces.map("".join), max_size=10).map("".join)


def test_names_and_periods_are_masked_so_that_only_the_wording_is_left(now):
    message = read_message("Pressure of pump 2 yesterday?", NAMES, KNOWN, now)
    assert (message.sample.text, message.sample.marks) == ("Pressure of X T?", ("names device", "period"))


def test_the_number_of_a_date_is_not_the_number_of_an_entity(now):
    (mention,) = read_message("pump 1, 2 March", NAMES, KNOWN, now).mentions
    assert mention.entries == (DEVICES[0],)


@seeded
@given(texts)
def test_any_text_scans_to_mentions_in_order_that_quote_it_and_keep_to_one_catalogue(text):
    mentions = Scan(text, split(text), NAMES, KNOWN).mentions()
    starts = [mention.words[0].start for mention in mentions]
    assert starts == sorted(starts)
    for mention in mentions:
        assert mention.text in text
        assert {entry.catalogue for entry in mention.entries} == {mention.catalogue}


@seeded
@given(text=texts)
def test_any_text_is_read_and_masked_with_no_word_in_both_a_name_and_a_period(now, text):
    message = read_message(text, NAMES, KNOWN, now)
    named = [word for mention in message.mentions for word in mention.words]
    assert not any(start <= word.start < end for word in named for start, end in message.times)
    assert message.sample.text == " ".join(message.sample.text.split())
