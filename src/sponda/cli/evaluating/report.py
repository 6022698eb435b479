"""What `sponda eval` prints for a person."""

from collections.abc import Iterable, Sequence

from sponda.cli.printable import one_line
from sponda.evaluate.outcome import Outcome
from sponda.evaluate.scores import Comparison, Summary

_LONGEST = 300
_SIGNIFICANT = 0.05


def show_failure(outcome: Outcome) -> None:
    print(_title(outcome))
    lines = [(outcome.stage, outcome.cause), ("faults", "; ".join(outcome.faults)), ("said", outcome.answer)]
    print(*(f"  {one_line(label) + ':':11}{_short(text)}" for label, text in lines if text), "", sep="\n")


def show_summary(summary: Summary) -> None:
    groups = (("Kind", summary.by_kind), ("Language", summary.by_lang))
    rows = [(f"{key} {name}", str(each)) for key, shares in groups if len(shares) > 1 for name, each in shares.items()]
    rows += _figures(summary).items()
    if summary.stages:
        rows.append(("Failures by stage", ", ".join(f"{stage} {count}" for stage, count in summary.stages.items())))
    _table(rows)
    print("Ranges are 95% Wilson intervals.")


def show_comparison(comparison: Comparison, earlier: str) -> None:
    left_out = f" ({comparison.unmatched} in only one)" if comparison.unmatched else ""
    print(f"\nCompared with {one_line(earlier)}, on the {comparison.after.right.total} cases in both{left_out}:")
    before, after = _figures(comparison.before), _figures(comparison.after)
    _table([("", "Before", "After"), *((label, before[label], after[label]) for label in after)])
    for label, outcomes in (("Fixed", comparison.fixed), ("Broken", comparison.broken)):
        for outcome in outcomes:
            print(f"{label + ':':8}{_title(outcome)}")
    verdict = "more than" if comparison.p_value < _SIGNIFICANT else "within what"
    changes = f"{len(comparison.fixed)} fixed, {len(comparison.broken)} broken"
    print(f"{changes}: {verdict} chance would give (p = {comparison.p_value:.2g}).")


def _figures(summary: Summary) -> dict[str, str]:
    return {
        "Right": str(summary.right),
        "Right intent": str(summary.intent),
        "Wrong without asking": str(summary.wrong_without_asking),
        "Seconds": f"median {summary.median_seconds:.2f}, mean {summary.mean_seconds:.2f}",
        "Tokens": f"mean {summary.mean_prompt_tokens:.0f} read, {summary.mean_completion_tokens:.0f} written",
    }


def _title(outcome: Outcome) -> str:
    return _short(f"{outcome.case.id}: {' >> '.join(outcome.case.turns)}")


def _short(text: str) -> str:
    return one_line(text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…")


def _table(rows: Iterable[Sequence[str]]) -> None:
    cells = [[_short(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
