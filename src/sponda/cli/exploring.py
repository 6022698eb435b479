"""`sponda explore`: a progress bar, then a short report."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from sponda.cli.printable import one_line
from sponda.cli.problems import report
from sponda.errors import SpondaError
from sponda.explore.caller import Caller
from sponda.explore.overview import overview
from sponda.explore.run import Exploration, Explored
from sponda.tools.loading.file import load_file
from sponda.tools.toolkit import Toolkit

_MOST_LINES = 12
_REPEATS = re.compile(r"^\S+ (?:lists the .*|has its name)|^the .* hold these")


def explore(out: Path, source: dict[str, Any], *, budget: int, rate: float, now: datetime | None) -> bool:
    """True if the file that was written loads."""
    console = Console(stderr=True)
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("requests  {task.description}", markup=False))
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=budget)
        caller = Caller(budget, rate, lambda count, name: bar.update(task, completed=count, description=name))
        given = {key: value for key, value in source.items() if value}
        outcome = Exploration(out, given, caller, now or datetime.now(), report).run()
        tried = [] if outcome.problem or caller.stopped else _overview(out, caller, now)
    for line in (*_report(outcome), *map(one_line, tried)):
        print(line)
    if outcome.problem:
        report(outcome.problem)
    print(one_line(f"Wrote {out}. Try: sponda chat --toolkit {out}"))
    return not outcome.problem


def _overview(out: Path, caller: Caller, now: datetime | None) -> list[str]:
    try:
        kit = load_file(out, Toolkit(), notify=lambda _: None, before_request=caller.before_request)
        return overview(kit, now).splitlines()
    except SpondaError as error:
        return [f"No question was tried: {error}"]


def _report(outcome: Explored) -> Iterator[str]:
    survey, findings = outcome.survey, outcome.findings
    seen, writes = sum(bool(each.rows) for each in survey.reads), len(survey.probes) - len(survey.reads)
    yield f"Sampled {seen} of {len(survey.reads)} reading operations in {survey.caller.requests} requests."
    if writes:
        yield f"Writes, not called: {writes}."
    reasons = Counter(_REPEATS.sub("another operation lists them", each) for each in survey.left.values())
    examples = {_REPEATS.sub("another operation lists them", why): name for name, why in survey.left.items()}
    yield from _listed("Left out", [f"{n}, such as {examples[why]}: {why}" for why, n in reasons.most_common()])
    if survey.caller.stopped:
        yield one_line(f"Stopped early: {survey.caller.stopped}.")
    for title, section, key in (("Catalogues", "catalogues", "source"), ("Windows", "tools", "window")):
        if found := [f"{each.path[1]} ({each.value})" for each in findings if each.path[::2] == (section, key)]:
            yield one_line(f"{title}: {', '.join(found)}.")
    if traps := {each.path[1] for each in findings if each.evidence.startswith("trap")}:
        yield f"Operations that answer 200 to an unknown code: {len(traps)}."
    yield from _listed(
        "Doubts", [f"{'.'.join(each.path[1:] or each.path)}: {each.evidence}" for each in findings if each.doubt]
    )
    if changes := outcome.changes:
        yield from _listed("Changed since the last run", changes.api) if changes.api else ["Nothing has changed."]
        yield from _listed("Your edits, kept", changes.kept)


def _listed(title: str, lines: Sequence[str]) -> Iterator[str]:
    lines = list(dict.fromkeys(lines))
    if lines:
        yield f"{title}:"
        yield from (f"  {one_line(line)[:160]}" for line in lines[:_MOST_LINES])
    if len(lines) > _MOST_LINES:
        yield f"  and {len(lines) - _MOST_LINES} more"
