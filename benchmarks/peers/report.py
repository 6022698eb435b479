"""The table of a run, over the questions that every contestant has finished."""

from collections.abc import Sequence
from statistics import mean, median

from questions.judging import Json

from sponda.evaluate.scores import share

LABELS = {"sponda": "Sponda", "langchain": "LangChain, over the API", "sql": "Text-to-SQL, on the database"}
VERDICTS = ("right", "asked", "wrong")
NOTES = """\
Ranges are 95% Wilson intervals. Asked includes a decline, an error and no answer within {limit:g} s.
Time and tokens are those of a question's last turn. Tokens include cached ones, but not a call that was cut short."""


def finished(rows: Sequence[Json]) -> dict[str, list[Json]]:
    by_name = {name: {row["id"]: row for row in rows if row["contestant"] == name} for name in LABELS}
    entered = {name: own for name, own in by_name.items() if own}
    common = sorted({row["id"] for row in rows if all(row["id"] in own for own in entered.values())})
    return {name: [own[key] for key in common] for name, own in entered.items() if common}


def _share(rows: Sequence[Json], verdict: str) -> str:
    part = share(row["verdict"] == verdict for row in rows)
    return f"{part.count} ({part.low:.0%} to {part.high:.0%})"


def _amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def table(settings: Json, results: dict[str, list[Json]]) -> str:
    head = ["", *map(str.title, VERDICTS), "No answer", "Median seconds", "Mean seconds", "Mean tokens"]
    lines = [head, ["---"] * len(head)]
    for name, rows in results.items():
        seconds = [row["seconds"] for row in rows]
        amounts = (
            sum("failure" in row for row in rows),
            median(seconds),
            mean(seconds),
            mean(row["tokens"] for row in rows),
        )
        lines.append([LABELS[name], *(_share(rows, each) for each in VERDICTS), *map(_amount, amounts)])
    count = len(next(iter(results.values())))
    versions = ", ".join(f"{name} {version}" for name, version in settings["versions"].items())
    text = [f"{settings['model']}, {settings['cores']} cores, {count} questions. {versions}.", ""]
    text += [*(f"| {' | '.join(cells)} |" for cells in lines), "", NOTES.format(**settings)]
    if planned := [row["seconds"] for row in results.get("sponda", ()) if row["tokens"]]:
        text.append(f"Sponda called the model for {len(planned)}, which took a median of {median(planned):.1f} s.")
    return "\n".join(text) + "\n"
