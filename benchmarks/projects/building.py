"""Builds a task's folder: a copy of the project, with the added files and their ages."""

import os
import shutil
import time
import tomllib
from pathlib import Path

from projects import formats, tables
from projects.fetching import fetched

ADDITIONS = tomllib.loads(Path(__file__).with_name("additions.toml").read_text("utf-8"))
USUAL_DAYS = 90
LOG_LINE = "{time},000 fail2ban.{part:<8} [812]: {level:<7} [{jail}] {message}\n"
DATA = {
    "itsdangerous": {
        "bench/timings.csv": lambda: formats.delimited(tables.timings(), ","),
        "tickets.db": lambda: formats.database("tickets", tables.tickets()),
    },
    "http-server": {
        "logs/access.jsonl": lambda: formats.json_lines(tables.requests()),
        "data/fatture.csv": lambda: formats.italian_export("Fatture emesse", tables.invoices()),
    },
    "fail2ban": {
        "log/fail2ban.log": lambda: "".join(LOG_LINE.format(**row) for row in tables.events()),
        "reports/bans.tsv": lambda: formats.delimited(tables.bans(), "\t"),
        "reports/hosts.xlsx": lambda: formats.workbook("hosts", tables.hosts()),
    },
}


def build(project: str, root: Path) -> None:
    shutil.copytree(fetched(project), root)
    clutter = ADDITIONS[project]["clutter"]
    added = ADDITIONS[project]["texts"] | {name: make() for name, make in DATA[project].items()}
    added |= {name: f"{name}\n".ljust(size, ".")[:size] for name, (size, _) in clutter.items()}
    for name, content in added.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    for path in root.rglob("*"):
        _, days = clutter.get(path.relative_to(root).as_posix(), (0, USUAL_DAYS))
        os.utime(path, (time.time() - days * 86400,) * 2)
