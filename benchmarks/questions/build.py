"""Build the practice questions: `build.py FOLDER` writes FOLDER/databases/NAME.sqlite and FOLDER/cases.jsonl.

The databases are invented, and the questions are model-written and model-labelled: no person has checked their SQL.
They are for practice, not evidence of how well people's questions are answered.
"""

import argparse
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from typing import Any

MAX_ROWS, MAX_CELLS = 8, 16


def fault(db: sqlite3.Connection, sql: str, rows: list[Any]) -> str | None:
    """Why these rows cannot be an expected answer, if they cannot."""
    if not 1 <= len(rows) <= MAX_ROWS or len(rows) * len(rows[0]) > MAX_CELLS:
        return f"{len(rows)} rows, {sum(map(len, rows))} cells"
    if any(cell is None for row in rows for cell in row):
        return "a null"
    query, limit = re.split(r"(?= LIMIT \d+$)", sql) if re.search(r" LIMIT \d+$", sql) else (sql, "")
    if " LIMIT " in query or (limit and " ORDER BY " not in query):
        return "a LIMIT must end the query, after an ORDER BY"
    if " ORDER BY " in query:  # A tie shows when breaking it the two opposite ways gives different answers.
        for direction in ("ASC", "DESC"):
            breakers = "".join(f", {column} {direction}" for column in range(1, len(rows[0]) + 1))
            if db.execute(query + breakers + limit).fetchall() != rows:
                return "a tie"
    return None


def build(folder: Path) -> None:
    (folder / "databases").mkdir(parents=True, exist_ok=True)
    cases, faults = [], []
    for script in sorted(Path(__file__).parent.glob("*.sql")):
        path = folder / "databases" / f"{script.stem}.sqlite"
        path.unlink(missing_ok=True)
        with closing(sqlite3.connect(path)) as db:
            db.executescript(script.read_text(encoding="utf-8"))
            db.execute("CREATE TABLE IF NOT EXISTS _labels (table_name, column_name, label)")
            faults += [f"{script.stem}: broken link {row}" for row in db.execute("PRAGMA foreign_key_check")]
            for number, line in enumerate(script.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines(), 1):
                question = json.loads(line)
                case = {"id": f"{script.stem}-{number:02}", "database": script.stem, "source": "own"}
                rows = db.execute(question["sql"]).fetchall()
                if problem := fault(db, question["sql"], rows):
                    faults.append(f"{case['id']}: {problem}: {question['sql']}")
                case |= {key: question[key] for key in ("lang", "level", "turns", "sql")}
                cases.append(case | {"expect": {"rows": rows, "ordered": question["ordered"]}})
    if faults:
        sys.exit("\n".join(faults))
    lines = "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases)
    (folder / "cases.jsonl").write_text(lines, encoding="utf-8")
    print(f"{len(cases)} cases in {folder}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    build(parser.parse_args().folder)
