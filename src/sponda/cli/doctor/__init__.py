"""`sponda doctor`. It downloads nothing, and contacts only the model server that the user named."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator
from contextlib import nullcontext
from dataclasses import asdict, replace
from typing import Any

from sponda.cli.config import Config, config_path, load_config
from sponda.cli.doctor import machine
from sponda.cli.doctor import model as asking
from sponda.cli.doctor.finding import Finding, problem
from sponda.cli.options import AgentFlags
from sponda.cli.printable import one_line
from sponda.cli.records import json_lines
from sponda.cli.setup import build_toolkit, open_model
from sponda.errors import SpondaError


def examine(flags: AgentFlags, *, as_json: bool) -> bool:
    """Print each finding as it is made, or all of them as JSON. True if none is a problem."""
    findings = []
    with json_lines() if as_json else nullcontext(None) as write:
        for finding in _findings(flags):
            findings.append(finding)
            if not write:
                _print(finding)
        healthy = all(each.status != "problem" for each in findings)
        if write:
            write({"ok": healthy, "findings": [asdict(each) for each in findings]})
    return healthy


def _findings(flags: AgentFlags) -> Iterator[Finding]:
    yield from machine.installed()
    yield from machine.storage()
    yield (encoder := machine.encoder())
    try:
        config = replace(load_config().under(flags), offline=True)
    except SpondaError as error:
        # Which model was meant is now unknown.
        yield problem("config", error)
        return
    yield Finding("config", "ok", f"{config_path()}{'' if config_path().exists() else ' is absent: using defaults'}")
    yield from _of_the_models(flags, config, can_route=encoder.status == "ok")


def _of_the_models(flags: AgentFlags, config: Config, *, can_route: bool) -> Iterator[Finding]:
    with asyncio.Runner() as runner:

        def tried(check: str, ask: Callable[[], Coroutine[Any, Any, Finding]]) -> Finding:
            try:
                return runner.run(ask())
            except Exception as error:
                return problem(check, error)

        try:
            model = open_model(config.model, config)
            first = tried("model", lambda: asking.reached(model))
        except SpondaError as error:
            first = problem("model", error)
        yield first
        if first.status == "ok":
            yield tried("capabilities", lambda: asking.abilities(model))
            yield tried("context", lambda: asking.context(model))
            yield tried("speed", lambda: asking.speed(model))
            if can_route:
                yield tried("gate", lambda: asking.gate(model, build_toolkit(flags, config)))
        if config.vision_model:
            yield tried("vision model", lambda: asking.vision(open_model(config.vision_model, config)))


def _print(finding: Finding) -> None:
    print(f"{finding.status:<8} {finding.check:<16} {one_line(finding.detail)}")
    if finding.fix:
        print(f"{'':<8} {'fix':<16} {one_line(finding.fix)}")
