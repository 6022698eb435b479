"""How much of the machine a model may use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sponda.errors import SpondaError

RANGES = {"threads": range(1, 513), "context": range(512, 262_145), "gpu_layers": range(1000)}


@dataclass(frozen=True)
class Resources:
    """None leaves the choice to the engine. `context` is in tokens."""

    threads: int | None = None
    context: int | None = None
    gpu_layers: int | None = None


def checked(name: str, value: object, place: str = "") -> int:
    allowed = RANGES[name]
    if type(value) is not int or value not in allowed:
        raise SpondaError(f"{place or name}: write a whole number from {allowed[0]} to {allowed[-1]}, not {value!r}.")
    return value


def resources(**given: int | None) -> Resources:
    """Each as it is given, else as its variable says."""
    found = {}
    for name in RANGES:
        variable = f"SPONDA_{name.upper()}"
        if given.get(name) is not None:
            found[name] = checked(name, given[name])
        elif text := os.environ.get(variable, "").strip():
            found[name] = checked(name, int(text) if text.isdecimal() and len(text) < 10 else text, variable)
    return Resources(**found)


def available_cores(root: Path = Path("/")) -> int:
    """The physical cores that this process may run on, within its container's CPU quota.

    llama.cpp's threads wait for each other at every layer, so one that is throttled or shares a core slows them all.
    """
    if not hasattr(os, "sched_getaffinity"):
        import psutil

        return psutil.cpu_count(logical=False) or 1
    cores = {_core_of(root, cpu) for cpu in os.sched_getaffinity(0)}
    return max(1, min([len(cores), *_quotas(root)]))


def _core_of(root: Path, cpu: int) -> str:
    try:
        return (root / f"sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list").read_text()
    except OSError:
        return str(cpu)


def _quotas(root: Path) -> Iterator[int]:
    """In whole cores, of the process's control group and of each above it, in either version."""
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if controllers and "cpu" not in controllers.split(","):
                continue
            names = ("cpu.cfs_quota_us", "cpu.cfs_period_us") if controllers else ("cpu.max",)
            own = Path(group.lstrip("/"))
            for folder in (root / "sys/fs/cgroup" / controllers / each for each in (own, *own.parents)):
                # With no quota, version 1 has -1 and version 2 "max".
                with suppress(OSError, ValueError):
                    quota, period = (int(word) for name in names for word in (folder / name).read_text().split())
                    if quota > 0:
                        yield quota // period
