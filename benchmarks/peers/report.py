"""The figures of a run, over the questions that every contestant has finished, and their table."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from peers.contestants import CONTESTANTS, TOO_SLOW, Contestant
from plant import Json

from sponda.evaluate.scores import Share, share

NOTES = """\
Ranges are 95% Wilson intervals. A question with no answer (an error, a full context, or over the limit of {limit:g} s)
counts as wrong, and as wrong without asking. Time and tokens are means for a question's last turn, with the model
already loaded. Tokens include cached ones and retries, but not a completion that the limit cut short.
Memory is the peak of all the contestant's processes, the model included.
The peers are given a larger context (8,192 tokens) and prompt cache (2 GiB) than Sponda, and both add to their memory.\
"""


@dataclass(frozen=True)
class Figures:
    contestant: Contestant
    right: Share
    wrong_without_asking: Share
    unanswered: int
    too_slow: int
    seconds: float
    tokens: float
    memory: int


def figures(rows: Sequence[Json]) -> list[Figures]:
    """Empty while no question has been put to all."""
    by_name = {name: {row["id"]: row for row in rows if row["contestant"] == name} for name in CONTESTANTS}
    entered = {name: own for name, own in by_name.items() if own}
    common = {row["id"] for row in rows if all(row["id"] in own for own in entered.values())}
    return [summary(name, [own[key] for key in common]) for name, own in entered.items() if common]


def summary(name: str, rows: Sequence[Json]) -> Figures:
    return Figures(
        CONTESTANTS[name],
        right=share(not row["faults"] for row in rows),
        wrong_without_asking=share(bool(row["faults"]) and not row["asked"] for row in rows),
        unanswered=sum("no answer" in row["faults"] for row in rows),
        too_slow=sum(row["answer"] == TOO_SLOW for row in rows),
        seconds=mean(row["seconds"] for row in rows),
        tokens=mean(sum((row["usage"] or {}).values()) for row in rows),
        memory=max(row["memory"] for row in rows),
    )


def caption(settings: Json, results: Sequence[Figures]) -> str:
    model, count = settings["model"].rpartition("/")[2], results[0].right.total
    return f"{model}, {settings['cores']} CPU cores, {count} questions of the set “{settings['set']}”"


def percent(part: Share) -> str:
    return f"{part.count}/{part.total}, {part.count / part.total:.0%} ({part.low:.0%} to {part.high:.0%})"


def amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"


def times_less(own: float, peer: float) -> str:
    return f"{amount(peer / own)}×" if own else "none used"


def table(settings: Json, results: Sequence[Figures]) -> str:
    faster = min((each for each in results if each.contestant.peer), key=lambda each: each.seconds, default=None)
    head = ["", "Right", "Wrong without asking", "No answer (too slow)", "Seconds", "Tokens", "Memory"]
    head += ["Less time", "Fewer tokens"] if faster else []
    lines = [head, ["---"] + ["---:"] * (len(head) - 1)]
    for each in results:
        cells = [each.contestant.label, percent(each.right), percent(each.wrong_without_asking)]
        cells += [f"{each.unanswered} ({each.too_slow})", amount(each.seconds), amount(each.tokens)]
        cells += [f"{each.memory / 1e9:.2f} GB"]
        cells += [times_less(each.seconds, faster.seconds), times_less(each.tokens, faster.tokens)] if faster else []
        lines.append(cells)
    rows = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    against = f"\nThe last two columns are against the faster peer, {faster.contestant.label}." if faster else ""
    versions = ", ".join(f"{name} {version}" for name, version in settings["versions"].items())
    return f"{caption(settings, results)}.\n\n{rows}\n\n{NOTES.format(**settings)}{against}\nVersions: {versions}.\n"
