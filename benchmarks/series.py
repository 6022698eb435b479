"""Serves each CSV file as a tool's result, and prints the facts that Sponda computes from it.

Cells reach the agent as text, as they do from many APIs. Compare the facts with the figures published for the file.
"""

import argparse
import csv
from pathlib import Path

from sponda import Agent, Toolkit
from sponda.models import ScriptedModel
from sponda.results.artifact import Artifact

QUESTION = "How many samples are there?"


def analysed(path: Path) -> Artifact:
    def get_samples() -> list[dict[str, str]]:
        """Every recorded sample."""
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    toolkit = Toolkit()
    toolkit.add(get_samples, examples=[QUESTION])
    # With an empty script, no figure can come from a model.
    answer = Agent(toolkit, ScriptedModel()).ask(QUESTION)
    if not answer.artifacts:
        raise SystemExit(f"{path}: {answer.text}")
    return answer.artifacts[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="CSV files with a header and a column of times")
    for path in parser.parse_args().files:
        artifact = analysed(path)
        print(f"{path.name}: {artifact.shape}")
        for fact in artifact.facts:
            value = f"{fact.value:.4f}" if isinstance(fact.value, float) else str(fact.value)
            print(f"  {fact.field:16}{fact.name:12}{value}{f'  at {fact.at}' if fact.at else ''}")


if __name__ == "__main__":
    main()
