"""Text-to-SQL on the database itself: the model writes a query, is shown any error, and the rows are the answer."""

import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from questions.judging import Json

TRIES, SAMPLE_ROWS, QUERY_SECONDS = 3, 3, 10
SYSTEM = """\
You are a SQLite expert. Reply with one SQLite query that answers the user's question, and nothing else. \
Select only the columns that are asked for, and use only the tables and columns below.

{tables}"""


def described(db: sqlite3.Connection) -> str:
    """Each table's definition and first rows, as LangChain's SQL toolkit shows them."""
    parts = []
    for name, definition in db.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'").fetchall():
        if not name.startswith(("_", "sqlite_")):
            found = db.execute(f'SELECT * FROM "{name}" LIMIT {SAMPLE_ROWS}')
            lines = ["\t".join(map(str, row)) for row in ([each[0] for each in found.description], *found)]
            parts.append("\n".join([f"{' '.join(definition.split())};", f"/* First rows of {name}:", *lines, "*/"]))
    return "\n\n".join(parts)


class SqlAgent:
    def __init__(self, model: BaseChatModel, database: Path) -> None:
        self._model, self._address = model, f"{database.resolve().as_uri()}?mode=ro"
        with closing(sqlite3.connect(self._address, uri=True)) as db:
            self._messages: list[Any] = [SystemMessage(SYSTEM.format(tables=described(db)))]

    async def warm(self) -> None:
        await self._model.ainvoke([self._messages[0], HumanMessage("Hello")], max_completion_tokens=1)

    async def forget(self) -> None:
        del self._messages[1:]

    async def ask(self, text: str) -> Json:
        """A query that still fails, or finds nothing, counts as held back and not as wrong."""
        calls = []
        for _ in range(TRIES):
            self._messages.append(HumanMessage(text))
            self._messages.append(reply := await self._model.ainvoke(self._messages))
            fenced = re.search(r"```(?:sql\w*)?(.*?)(?:```|\Z)", reply.text, re.DOTALL | re.IGNORECASE)
            calls.append((fenced[1] if fenced else reply.text).strip())
            try:
                rows = self._run(calls[-1])
            except sqlite3.Error as error:
                text = f"That query failed: {error}. Reply with a corrected query."
            else:
                answer = "\n".join(" | ".join(map(str, row)) for row in rows)
                return {"answer": answer, "calls": calls, "declined": all(cell is None for row in rows for cell in row)}
        return {"answer": "", "calls": calls, "declined": True}

    def _run(self, sql: str) -> list[Any]:
        deadline = time.monotonic() + QUERY_SECONDS
        with closing(sqlite3.connect(self._address, uri=True)) as db:
            db.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            return db.execute(sql).fetchmany(1000)
