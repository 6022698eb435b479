"""Parameters that take only one kind of a listing's codes, such as its sensors and not its pumps."""

import re

from sponda.explore.matching import MOST_KINDS, kinds_of
from sponda.explore.survey import Probe, Survey

_DENSE = 10  # rows for every other code, which show that an empty answer is no accident


def examine_kinds(survey: Survey, probe: Probe) -> None:
    for name, link in probe.takes.items():
        kinds = kinds_of(link.column.latest.distinct.values())
        told = {"pattern", "enum", "items"} & probe.schema(name).keys()
        if told or name not in probe.tool.required or not probe.rows or not 1 < len(kinds) <= MOST_KINDS:
            continue
        replies = {
            kind: [survey.ask(probe, {name: probe.typed(name, code)}) for code in (codes[0], codes[-1])]
            for kind, codes in kinds.items()
            if survey.caller.left > survey.caller.requests / 2
        }
        refused = [kind for kind, each in replies.items() if all(reply.refused for reply in each)]
        empty = [kind for kind, each in replies.items() if all(reply.ok and not reply.rows for reply in each)]
        rest = (reply for kind, each in replies.items() if kind not in (*refused, *empty) for reply in each)
        if not all(len(reply.rows) >= _DENSE for reply in rest) or any(len(kinds[kind]) < 2 for kind in empty):
            empty = []
        taken = [kind for kind in kinds if kind not in (*refused, *empty)]
        if taken and len(taken) < len(kinds) == len(replies):
            pattern = f"^{taken[0]}$" if len(taken) == 1 else f"^({'|'.join(taken)})$"
            left_out = ", ".join(re.sub(r"\\d\+|\[.*|\\", "", kind) for kind in (*refused, *empty))
            evidence = f"the other codes of {link.column} ({left_out}) {'get no rows' if empty else 'are refused'}"
            probe.note(("parameters", name, "pattern"), pattern, evidence, doubt=bool(empty))
