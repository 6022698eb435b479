"""What a call gives back, within a size that a model's context can take."""

import json
import re
from itertools import accumulate
from typing import TYPE_CHECKING, Any, Literal

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

if TYPE_CHECKING:
    from sponda.schema import Json

USUAL_ROWS, MOST_ROWS = 25, 1000
MOST_ROW_CHARACTERS = 40_000  # of all of a result's tables, as JSON
_TIME, _FIGURE = re.compile(r"\d{4}-\d\d-\d\d(T|$)"), re.compile(r"-?\d")

Kind = Literal["answer", "question", "decline", "chat", "preview", "failure"]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class Table(_Part):
    """The rows that an answer lists or, for a figure, that it was computed from."""

    about: str
    columns: list[str]
    units: dict[str, str] = Field(description="Of the columns that have one.")
    rows: list[list[Any]] = Field(description="An integer beyond 2^53 is a text. NaN and infinity are null.")
    meanings: dict[str, dict[str, str]] = Field(description="By column, what each code in `rows` stands for.")
    total: int = Field(description="How many rows there are, as far as is known.")
    cut: bool = Field(description="Whether rows are left out, here or by the source.")
    notes: list[str] = Field(description="Caveats to pass on, such as that the source gave only a part of its rows.")


class Result(_Part):
    kind: Kind = Field(
        description="`answer` is from the data. `question` needs a reply. `decline` has no figure and changed nothing. "
        "`chat` is not from the data, and not checked. `preview` is a change that waits for `confirm`."
    )
    answer: str
    understood: list[str] = Field(default=[], description="What the question was taken to ask, in parts.")
    calls: list[str] = Field(default=[], description="The calls that were made to the source.")
    choices: list[str] = Field(default=[], description="The replies that a question offers.")
    tables: list[Table] = []
    conversation: str = Field(description="Send it with a follow-up or a reply.")


def result_of(kind: Kind, text: str, extra: "Json", conversation: str, most_rows: int) -> Result:
    """`extra` is the served assistant's, whose tables already hold only the kept fields, as plain JSON values."""
    trace, sections = extra["trace"], extra["sections"]
    queries = [each["text"] for each in trace["events"] if each["stage"] == "query"]
    return Result(
        kind=kind,
        answer=encodable(text),
        understood=[each["text"] for each in extra["parts"] if each["text"]] or queries,
        calls=trace["calls"],
        choices=extra["choices"],
        tables=[_table(each, most_rows, MOST_ROW_CHARACTERS // len(sections)) for each in sections],
        conversation=conversation,
    )


def _table(section: "Json", most_rows: int, room: int) -> Table:
    table = section["table"]
    sizes = accumulate(len(_json(row)) + 1 for row in table["rows"][:most_rows])
    rows = table["rows"][: sum(size <= room for size in sizes)]
    return Table(
        about=section["headline"],
        columns=table["columns"],
        units={name: unit for name, unit in zip(table["columns"], table["units"], strict=True) if unit},
        rows=rows,
        meanings=_meanings(table, rows),
        total=table["total"],
        cut=len(rows) < table["total"] or table["partial"],
        notes=section["notes"],
    )


def _meanings(table: "Json", rows: list[list[Any]]) -> dict[str, dict[str, str]]:
    """A model would otherwise guess them. A time or a figure is only spelt another way."""
    found: dict[str, dict[str, str]] = {}
    for row, texts in zip(rows, table["texts"], strict=False):
        for column, text in zip(table["listed"], texts, strict=True):
            value = row[column]
            if text and isinstance(value, str | int) and not isinstance(value, bool) and _is_code(value, text):
                found.setdefault(table["columns"][column], {})[str(value)] = text
    return found


def _is_code(value: str | int, text: str) -> bool:
    if isinstance(value, int):
        return not _FIGURE.match(text)
    return not (_TIME.match(value) or text.startswith(value))


def tool_result(result: Result) -> types.CallToolResult:
    """Many clients show their model the text blocks alone, so the second holds the structured content again."""
    whole = encodable(_json(result.model_dump()))
    blocks: list[types.ContentBlock] = [types.TextContent(text=each) for each in (result.answer, whole)]
    return types.CallToolResult(content=blocks, structured_content=json.loads(whole), is_error=result.kind == "failure")


def failure(cause: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=encodable(cause))], is_error=True)


def encodable(text: str) -> str:
    """JSON from an API may hold half a surrogate pair, which would stop the SDK's writer."""
    return text.encode(errors="replace").decode()


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
