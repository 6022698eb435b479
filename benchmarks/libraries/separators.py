"""Compares `separator_of` with CleverCSV and `csv.Sniffer` on generated files. Needs `pip install clevercsv`.

A guess is right if it gives the cells that were written. Each library chooses among the same four separators.
"""

import csv
import io
import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator

import clevercsv

from sponda.tools.delimited import SEPARATORS, separator_of

FILES = 100  # of each kind
NAMES = ["Ann Lee", "Rossi, Mario", "Caffè Verdi", "D'Amico", 'The "Oak"', "bolts; nuts", "Hall"]
TITLES = ["Invoices", "Fatture emesse, primo trimestre", "Exported: 2026-02-25 14:00", "Stock | north"]
GUESSERS = {
    "Sponda": separator_of,
    "CleverCSV": lambda text: getattr(clevercsv.Sniffer().sniff(text, list(SEPARATORS)), "delimiter", ""),
    "csv.Sniffer": lambda text: csv.Sniffer().sniff(text, SEPARATORS).delimiter,
}


def table(chance: random.Random, width: int, mark: str) -> list[list[str]]:
    columns = {
        "amount": lambda: f"{chance.uniform(0, 999):.2f}".replace(".", mark),
        "weight, kg": lambda: f"{chance.uniform(0, 50):.1f}".replace(".", mark),
        "name": lambda: chance.choice(NAMES),
        "day": lambda: f"{chance.randint(1, 28):02}/02/2026",
        "id": lambda: str(chance.randint(1, 9999)),
    }
    names = chance.sample(list(columns), width)
    return [names, *([columns[name]() for name in names] for _ in range(chance.choice([2, 5, 20, 150])))]


def files() -> Iterator[tuple[str, str, str]]:
    """Each with its kind and its separator."""
    chance = random.Random(0)
    for _ in range(FILES):
        separator, width, title = chance.choice(SEPARATORS), chance.randint(2, 5), [[chance.choice(TITLES)], []]
        for kind, gap, rows in (
            ("plain", separator, table(chance, width, ".")),
            ("title above", separator, title + table(chance, width, ".")),
            ("decimal commas", ";", table(chance, width, ",")),
            ("title and decimal commas", ";", title + table(chance, width, ",")),
            ("one column", ",", table(chance, 1, ".")),
            ("one column, saved with ;", ";", table(chance, 1, ",")),
        ):
            csv.writer(text := io.StringIO(), delimiter=gap, lineterminator="\n").writerows(rows)
            yield kind, gap, text.getvalue()


def cells(text: str, separator: str) -> list[list[str]]:
    return list(csv.reader(io.StringIO(text), delimiter=separator or "\x1f"))


def main() -> None:
    right: dict[str, Counter[str]] = defaultdict(Counter)
    seconds: Counter[str] = Counter()
    for kind, separator, text in files():
        for name, guess in GUESSERS.items():
            started = time.process_time()
            try:
                found = guess(text)
            except (csv.Error, clevercsv.Error):
                found = ""  # Taken to mean one column.
            seconds[name] += time.process_time() - started
            right[kind][name] += cells(text, found) == cells(text, separator)
    print(f"{f'right of {FILES}':26}", *(f"{name:>12}" for name in GUESSERS))
    for kind, counts in right.items():
        print(f"{kind:26}", *(f"{counts[name]:12}" for name in GUESSERS))
    print(f"{'ms a file':26}", *(f"{1000 * seconds[name] / FILES / len(right):12.2f}" for name in GUESSERS))


if __name__ == "__main__":
    main()
