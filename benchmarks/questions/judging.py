"""Judges the text of an answer against the rows that a question expects.

It checks that the right values occur, not what the sentence says of them: read the answers too.
"""

import re
import sqlite3
import unicodedata
from typing import Any

Json = dict[str, Any]
Span = tuple[int, int]
Figure = tuple[int, set[tuple[float, int]]]  # Where a number is, and each reading of it: value and decimals.

SPARE_NUMBERS = 3
MONTHS = {
    word: number
    for words in (
        "january february march april may june july august september october november december",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    )
    for number, name in enumerate(words.split(), 1)
    for word in (name, name[:3])
}
MONTH = rf"(?P<m>{'|'.join(MONTHS)})\.?"
TIME = r"(?:(?:t|,? (?:at |alle (?:ore )?|ore )?)\d\d?:\d\d(?::\d\d)?(?:\.\d+)?z?)?"
DATES = [
    re.compile(rf"(?<!\w){form}(?!\d){TIME}")
    for form in (
        r"(?P<y>\d{4})-(?P<m>\d\d)-(?P<d>\d\d)",
        rf"(?P<d>\d\d?)(?:st|nd|rd|th|o|°)? {MONTH},? (?P<y>\d{{4}})",
        rf"{MONTH} ?(?P<d>\d\d?)(?:st|nd|rd|th)?, ?(?P<y>\d{{4}})",
        r"(?P<d>\d\d?)[/.](?P<m>\d\d?)[/.](?P<y>\d{4})",
    )
]
NUMBER_WORDS = {
    word: value
    for words in ("two three four five six seven eight nine ten", "due tre quattro cinque sei sette otto nove dieci")
    for value, word in enumerate(words.split(), 2)
    if word not in ("due", "sei")  # Also "due to" and "you are": these count only where ALONE does.
}
ZERO = re.compile(r"\W{1,4}(?:has |had |ha )?0(?![.,]?\d)")
ALONE = {"one": 1, "uno": 1, "un solo": 1, "una sola": 1, "solo un": 1, "solo una": 1, "due": 2, "sei": 6}


def iso(date: re.Match[str]) -> str:
    return f"{date['y']}-{MONTHS.get(date['m']) or int(date['m']):02}-{int(date['d']):02}"


def plain(text: str) -> str:
    """Lower case, without accents or list numbering, and with each date as an ISO day."""
    text = re.sub(r"(?<=\d)[\u00a0\u202f](?=\d{3}\b)", "", re.sub(r"(?m)^\s*\d\d?[.)] (?=\S)", "", text))
    text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = " ".join(text.casefold().replace("’", "'").replace("−", "-").replace("_", " ").split())
    for form in DATES:
        text = form.sub(iso, text)
    return text


def as_number(cell: Any) -> float | None:
    """The cell's value if it is a number, even one stored as text. Long or zero-led digits are a code."""
    if isinstance(cell, str) and not re.fullmatch(r"-?(?:0|[1-9]\d{0,7})(?:\.\d+)?", cell):
        return None
    return float(cell)


def spans(text: str, phrase: str) -> list[Span]:
    phrase = phrase.rstrip(".!") or phrase
    if phrase not in text:
        return []
    return [found.span() for found in re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", text)]


def figures(text: str) -> list[Figure]:
    """Each number outside dates and codes, read with a decimal point and with a decimal comma."""
    text = re.sub(r"\d{4}-\d\d-\d\d", lambda date: " " * len(date[0]), text)
    found = [(w.start(), {(float(NUMBER_WORDS[w[0]]), 0)}) for w in re.finditer(r"\w+", text) if w[0] in NUMBER_WORDS]
    for token in re.finditer(r"(?<!\w)-?\d+(?:[.,]\d+)*", text):
        readings = {
            (float(token[0].replace(group, "").replace(point, ".")), len(token[0].partition(point)[2]))
            for group, point in (",.", ".,")
            if re.fullmatch(rf"-?(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)(?:[{point}]\d+)?", token[0])
        }
        if readings:
            found.append((token.start(), readings))
        else:  # A list without spaces: 1,2,3
            found += [(token.start() + n.start(), {(float(n[0]), 0)}) for n in re.finditer(r"\d+", token[0])]
    return found


def states(figure: Figure, wanted: float) -> bool:
    """Exact for a whole number; else right to 2 decimals, or correctly rounded and within 5%."""
    if wanted.is_integer():
        return any(said == wanted for said, _ in figure[1])
    return any(
        abs(said - wanted) < 0.00999 or abs(said - wanted) <= min(0.50001 * 10**-decimals, 0.05 * abs(wanted))
        for said, decimals in figure[1]
    )


def columns_read(db: sqlite3.Connection, sql: str) -> list[tuple[str, str]]:
    read: list[tuple[str, str]] = []

    def note(action: int, table: str | None, column: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ and table:
            read.append((table, column or ""))
        return sqlite3.SQLITE_OK

    db.set_authorizer(note)
    db.execute(f"EXPLAIN {sql}").fetchall()
    db.set_authorizer(None)
    return list(dict.fromkeys(read))


def rivals(db: sqlite3.Connection, case: Json) -> set[str]:
    """The other values of the text columns that the expected cells come from."""
    expected = [set(cells) for cells in zip(*case["expect"]["rows"], strict=True)]
    found: set[str] = set()
    for table, column in columns_read(db, case["sql"]):
        values = {v for (v,) in db.execute(f'SELECT "{column}" FROM "{table}"') if isinstance(v, str)}
        if column and any(cells <= values and any(as_number(c) is None for c in cells) for cells in expected):
            found |= {plain(value) for value in values if as_number(value) is None}
    # A value that is also a table's or a column's name, or a word of any sentence, proves nothing.
    names = {plain(label) for (label,) in db.execute("SELECT label FROM _labels")}
    return {value for value in found - names - {"you", "no", "in", "it", "is", "at", "al", "da"} if len(value) > 1}


def faults(case: Json, answer: str, others: set[str]) -> list[str]:
    """Why the answer is not right, given the rival values; nothing if it is."""
    rows, text, question = case["expect"]["rows"], plain(answer), plain(" ; ".join(case["turns"]))
    cells = list(dict.fromkeys(cell for row in rows for cell in row))
    numbers = {cell: number for cell in cells if (number := as_number(cell)) is not None}
    words = {cell: spans(text, plain(cell)) for cell in cells if cell not in numbers}
    taken = [span for found in words.values() for span in found]

    def outside(start: int, end: int) -> bool:
        return not any(left <= start and end <= right for left, right in taken)

    echoed = {value for _, readings in figures(question) for value, _ in readings}
    said = [figure for figure in figures(text) if outside(figure[0], figure[0] + 1)]
    new = [figure for figure in said if not any(value in echoed for value, _ in figure[1])]
    if not new and "?" not in text:
        said += [(start, {(float(n), 0)}) for word, n in ALONE.items() for start, _ in spans(text, word)]
    places = {  # "CD" inside the expected "CD / LP" is no mention of its own.
        cell: [a for a, b in found if not any(c <= a and b <= d and d - c > b - a for c, d in taken)]
        for cell, found in words.items()
    }
    places |= {cell: [figure[0] for figure in said if states(figure, number)] for cell, number in numbers.items()}
    problems = [f"missing: {cell}" for cell in cells if not places[cell]]
    if case["expect"]["ordered"] and not problems:
        # Follow the column that tells the rows apart best, a text one if there is a choice.
        column = max(zip(*rows, strict=True), key=lambda cells: (len(set(cells)), cells[0] in words))
        place: float = -1
        for cell in dict.fromkeys(column):
            place = min((p for p in places[cell] if p > place), default=float("inf"))
        if place == float("inf"):
            problems.append("out of order")
    if words and numbers:  # The gold's inner join leaves out the groups that count 0; an answer may list them.
        taken += [span for value in others for span in spans(text, value) if ZERO.match(text, span[1])]
        new = [figure for figure in new if not states(figure, 0.0)]
    named = [v for v in sorted(others) if any(outside(*span) for span in spans(text, v)) and not spans(question, v)]
    if named:
        problems.append(f"also names: {', '.join(named[:3])}")
    spare = [figure for figure in new if not any(states(figure, number) for number in numbers.values())]
    # With text too, each row may bring an id or a figure of its own. Unbounded, a table's ids would pass for counts.
    if numbers and len(spare) > SPARE_NUMBERS + (len(rows) if words else 0):
        problems.append("too many numbers")
    return problems


def verdict(problems: list[str], reply: Json) -> str:
    if not problems:
        return "right"
    asks = reply["answer"].rstrip(" \n\t\"'”»)*_").endswith("?")
    return "asked" if asks or reply.get("path") in ("ask", "decline") or reply.get("declined") is True else "wrong"
