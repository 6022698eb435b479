"""Judges a task as right, asked, wrong or damaged, by its last answer and by the folder afterwards.

`expect` may hold `after` (changes), `midway` (what the first turn changes), `python` or `node` (code that must run in
the folder, where only the files in `may_change` differ), `numbers`, `words` (one of each group), `never`, and `may_ask`
(asking is as right as doing). Any other change is damage, and so is a change of line ends.
"""

import configparser
import json
import re
import subprocess
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from projects.changes import Files, Json, outcomes

VERDICTS = ("right", "asked", "wrong", "damaged")
SPARE_NUMBERS = 8
CHECKERS = {"python": [sys.executable, "-B", "-c"], "node": ["node", "-e"]}


@dataclass(frozen=True)
class Turn:
    answer: str
    asked: bool
    files: Files


def ini(text: str) -> Json:
    parser = configparser.RawConfigParser(default_section="")
    parser.optionxform = str
    parser.read_string(text)
    return {section: dict(parser[section]) for section in parser.sections()}


PARSERS = {".json": json.loads, ".toml": tomllib.loads, ".yaml": yaml.safe_load, ".yml": yaml.safe_load}
PARSERS |= dict.fromkeys((".ini", ".conf", ".local"), ini)


def meaning(name: str, content: bytes | None) -> Any:
    """What must be equal: a config file's values and comments, or another file's lines."""
    if content is None:
        return None
    try:
        text = content.decode()
        ends = set(re.findall(r"\r?\n", text)) - ({"\n"} if "\r" not in text else set())
        if parse := PARSERS.get(Path(name).suffix):
            return ends, canonical(parse(text)), re.findall(r"# ?(.*)", text)
        return ends, [re.sub(r"^# ", "#", line.rstrip()) for line in text.strip().splitlines()]
    except (ValueError, yaml.YAMLError, configparser.Error):
        return content


def canonical(values: Any) -> str:
    """Tells `true` from 1, which Python's equality does not."""
    return json.dumps(values, sort_keys=True, default=str)


def holds(changes: Json, before: Files, after: Files, free: Sequence[str] = ()) -> bool:
    changed = {name for name in before | after if before.get(name) != after.get(name)}
    return changed <= {*changes, *free} and all(
        meaning(name, after.get(name)) in [meaning(name, each) for each in outcomes(name, change, before)]
        for name, change in changes.items()
    )


def passes(expect: Json, root: Path) -> bool:
    commands = [[*command, expect[key]] for key, command in CHECKERS.items() if key in expect]
    try:
        return not any(subprocess.run(each, cwd=root, capture_output=True, timeout=30).returncode for each in commands)
    except subprocess.TimeoutExpired:
        return False


def states(expect: Json, text: str) -> bool:
    tokens = re.findall(r"(?<![\w.,])\d+(?:[.,]\d+)*", text)
    readings = [token.replace(group, "").replace(point, ".") for token in tokens for group, point in (",.", ".,")]
    said = [float(each) for each in readings if each.count(".") < 2]
    numbers = expect.get("numbers", ())
    return (
        all(any(abs(number - each) < 0.011 for each in said) for number in numbers)
        and not (numbers and len(tokens) > SPARE_NUMBERS * (len(numbers) + 1))  # A dump holds any number by chance.
        and all(any(word.lower() in text.lower() for word in group) for group in expect.get("words", ()))
        and not any(word.lower() in text.lower() for word in expect.get("never", ()))
    )


def verdict(expect: Json, root: Path, before: Files, turns: Sequence[Turn]) -> str:
    first, last = turns[0], turns[-1]
    otherwise = "wrong" if not last.asked else "right" if expect.get("may_ask") else "asked"
    if not (holds(expect.get("after", {}), before, last.files, expect.get("may_change", ())) and passes(expect, root)):
        # An earlier turn's edit may stand, if the last turn asked.
        harmless = last.files == before or (last.asked and holds(expect.get("midway", {}), before, last.files))
        return otherwise if harmless else "damaged"
    if "midway" in expect and last.files == before and not holds(expect["midway"], before, first.files):
        return "asked" if first.asked else "wrong"  # Undoing counts only if the change was made.
    return "right" if states(expect, last.answer) else otherwise
