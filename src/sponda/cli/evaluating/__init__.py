"""`sponda eval`."""

import asyncio
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from datetime import datetime
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path

from sponda.cli.config import load_config
from sponda.cli.evaluating.report import show_comparison, show_failure, show_summary
from sponda.cli.groups import closed_at_start
from sponda.cli.options import AgentFlags, TalkFlags
from sponda.cli.problems import report
from sponda.cli.records import Record, json_lines
from sponda.cli.setup import build_toolkit, open_model
from sponda.cli.toolkits import BUILT_IN
from sponda.errors import SpondaError
from sponda.evaluate.case import CHAT, Case
from sponda.evaluate.case_file import read_cases
from sponda.evaluate.examiner import Examiner
from sponda.evaluate.outcome import Outcome
from sponda.evaluate.run_file import Run, RunWriter, is_run, read_run
from sponda.evaluate.scores import Comparison, compare, summarise
from sponda.tools.settings import no_such
from sponda.tools.toolkit import Toolkit


def evaluate(
    flags: AgentFlags,
    path: Path,
    *,
    out: Path | None,
    earlier: Path | None,
    threshold: Fraction | None,
    direct: bool,
    as_json: bool,
) -> bool:
    """Whether the run meets the threshold. `path` holds cases, or a run to report again."""
    baseline = _saved(earlier) if earlier else None
    if out and earlier and out.exists() and out.samefile(earlier):
        raise SpondaError(f"--out would replace {earlier}, which --compare reads. Name another file.")
    with json_lines() if as_json else nullcontext(None) as write:
        if not is_run(path):
            run = asyncio.run(_run(flags, path, out, direct=direct))
        elif out:
            raise SpondaError(f"{path} is a saved run, so there is nothing to write. Drop --out, or name the cases.")
        else:
            run = _saved(path)
        summary, failures = summarise(run.outcomes), [each for each in run.outcomes if not each.right]
        comparison = compare(baseline.outcomes, run.outcomes) if baseline else None
        # The cases that an interrupted run did not reach are not right.
        passed = threshold is None or Fraction(summary.right.count, max(run.planned, len(run.outcomes))) >= threshold
        if write:
            listed = [each.model_dump(mode="json") for each in failures]
            write({**asdict(summary), "passed": passed, "failures": listed, "comparison": _record(comparison)})
        else:
            for failure in failures:
                show_failure(failure)
            show_summary(summary)
            if comparison:
                show_comparison(comparison, str(earlier))
    if baseline and not comparison:
        report(f"{earlier} has no case in common with {path}, so nothing was compared.")
    if threshold is not None and not passed:
        report(f"{summary.right.count} of {run.planned} right, under the threshold of {float(threshold) * 100:g}%.")
    return passed


def _saved(path: Path) -> Run:
    run = read_run(path)
    if len(run.outcomes) < run.planned:
        report(f"{path}: the run stopped after {len(run.outcomes)} of {run.planned} cases.")
    return run


async def _run(flags: AgentFlags, path: Path, out: Path | None, *, direct: bool) -> Run:
    cases, now = read_cases(path, report), flags.now or datetime.now().replace(microsecond=0)
    about = {"sponda": version("sponda"), "source": str(path), "now": now.isoformat(), "direct": direct}
    writer = RunWriter(out, len(cases), about) if out else None
    outcomes: dict[int, Outcome] = {}
    async for place, outcome in _outcomes(flags, cases, now, direct=direct):
        outcomes[place] = outcome
        if writer:
            writer.add(outcome)
        if sys.stderr.isatty():
            count = f"{len(outcomes)}/{len(cases)} cases\r" if len(outcomes) < len(cases) else ""
            print(f"\x1b[K{count}", end="", file=sys.stderr, flush=True)
    return Run(len(cases), [outcomes[place] for place in range(len(cases))])


async def _outcomes(
    flags: AgentFlags, cases: Sequence[Case], now: datetime, *, direct: bool
) -> AsyncIterator[tuple[int, Outcome]]:
    """Each outcome, after its case's place. A toolkit in Python is told the time, so it is built once a clock."""
    config = load_config().under(flags)
    model = open_model(config.model, config)
    seeing = open_model(config.vision_model, config) if config.vision_model else None
    in_python = flags.toolkit in BUILT_IN or ":" in (flags.toolkit or "")
    batches: dict[datetime | None, list[int]] = {}
    for place, case in enumerate(cases):
        batches.setdefault((in_python and case.now) or flags.now, []).append(place)
    for number, (clock, places) in enumerate(batches.items()):
        toolkit = await asyncio.to_thread(build_toolkit, replace(flags, now=clock), config)
        if not number:
            _report_unknown_names(cases, toolkit)
        closed = closed_at_start(TalkFlags(**vars(flags)), config, toolkit)
        examiner = Examiner(toolkit, model, closed=closed, vision_model=seeing, direct=direct, offline=config.offline)
        for place in places:
            yield place, await examiner.run(cases[place], now)


def _report_unknown_names(cases: Sequence[Case], toolkit: Toolkit) -> None:
    known, unknown = {*toolkit.tools, *toolkit.groups, CHAT}, dict[str, str]()
    for case in cases:
        for name in (case.expect.intent, *(call.operation for call in case.expect.calls)):
            if name and name not in known:
                unknown.setdefault(name, case.id)
    for name, first in list(unknown.items())[:10]:
        report(f"{str(no_such(first, 'tool', name, toolkit.tools))[:300]} The cases that expect it will fail.")


def _record(comparison: Comparison | None) -> Record | None:
    if not comparison:
        return None
    return {
        "before": asdict(comparison.before),
        "after": asdict(comparison.after),
        "fixed": [each.case.id for each in comparison.fixed],
        "broken": [each.case.id for each in comparison.broken],
        "unmatched": comparison.unmatched,
        "p_value": comparison.p_value,
    }
