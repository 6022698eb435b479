"""A sheet as a question about money needs it: a statement's outgoings alone, or quantity times price."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from sponda import Unsure
from sponda.lang import fold
from sponda.lang.lexicon import listed, words_of
from sponda.results.two_ways import numbers_in
from sponda.tools.sheets import Sheet
from sponda.workspace.file_words import pattern, table, words
from sponda.workspace.messages import say
from sponda.workspace.reading.wording import is_a_fragment, telling

_COMPARED = 50  # rows


def for_questions(sheet: Sheet, questions: Sequence[str]) -> Sheet:
    said = [fold(each) for each in reversed(questions)]
    whole = next((at for at, each in enumerate(said) if not is_a_fragment(each)), len(said))
    amounts, prices, counts = (
        _named(sheet, each) for each in (listed("totals"), words("prices"), listed("quantities"))
    )
    if len(amounts) == 1:
        ways = (
            found
            for text in said[: whole + 1]
            if (found := [way for way in ("money_out", "money_in") if pattern(way).search(text)])
        )
        return _one_way(sheet, amounts[0], way[0]) if len(way := next(ways, [])) == 1 else sheet
    has_takings = any(pattern("takings").fullmatch(word) for name in sheet.columns for word in words_of(name))
    if prices and counts and not (amounts or has_takings) and any(map(pattern("takings").search, said)):
        return _multiplied(sheet, counts, prices)
    return sheet


def as_meant(sheet: Sheet, question: str) -> str:
    """In a statement, "the balance" is the last one: neither all of them nor their sum."""
    said = set(telling(question, "of_a_balance"))
    if len(said) == 1 and (balances := _named(sheet, words("balances"))) and _runs(sheet, balances[0]):
        return str(table("last_balance").get(said.pop(), question))
    return question


def _runs(sheet: Sheet, balance: str) -> bool:
    """Whether most steps from one row's balance to the next are a sum in either row."""
    columns = {name: _read(cells[:_COMPARED]) for name, cells in sheet.columns.items()}
    steps = [(at, pair) for at, pair in enumerate(pairwise(columns.pop(balance))) if all(map(_is_number, pair))]
    explained = sum(
        round(abs(one - other), 2)
        in (abs(x) for cells in columns.values() for x in cells[at : at + 2] if _is_number(x))
        for at, (one, other) in steps
    )
    return 2 * explained > len(steps)


def _named(sheet: Sheet, names: frozenset[str]) -> list[str]:
    return [each for each in sheet.columns if not names.isdisjoint(words_of(each))]


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def _read(cells: Sequence[Any]) -> list[Any]:
    """With decimal commas and thousands marks read. What reads two ways stays as it is."""
    values = numbers_in(list({each: None for each in cells if isinstance(each, str)}), None)
    return [values[each] if isinstance(each, str) and _is_number(values.get(each)) else each for each in cells]


def _one_way(sheet: Sheet, column: str, way: str) -> Sheet:
    """Only in a statement, which has a balance or mostly negative sums: elsewhere those are refunds."""
    cells = _read(sheet.columns[column])
    negative = sum(_is_number(each) and each < 0 for each in cells)
    if not negative or (2 * negative < len(cells) and not _named(sheet, words("balances"))):
        return sheet
    # A cell that cannot be read stays, so that it is reported.
    kept = [at for at, each in enumerate(cells) if not _is_number(each) or (each < 0) == (way == "money_out")]
    columns = {name: [own[at] for at in kept] for name, own in sheet.columns.items()}
    columns[column] = [abs(each) if _is_number(each) else each for each in (cells[at] for at in kept)]
    notes, nouns = (*sheet.notes, say(f"read_{way}", column=column)), table("money_nouns")[way].split()
    return replace(sheet, columns=columns, notes=notes, guesses=(*sheet.guesses, *nouns), made={})


def _multiplied(sheet: Sheet, counts: list[str], prices: list[str]) -> Sheet:
    pairs = list(zip(_read(sheet.columns[counts[0]]), _read(sheet.columns[prices[0]]), strict=True))
    if counts[1:] or prices[1:] or not all(each is None or _is_number(each) for pair in pairs for each in pair):
        raise Unsure(say("read_no_product", count=counts[0], price=prices[0]))
    name = table("money_nouns")["product"]
    cells = [None if None in pair else round(pair[0] * pair[1], 6) for pair in pairs]
    notes = (*sheet.notes, say("read_product", name=name, count=counts[0], price=prices[0]))
    return replace(sheet, columns={**sheet.columns, name: cells}, notes=notes, made={})
