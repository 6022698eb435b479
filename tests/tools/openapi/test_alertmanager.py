"""The tools against a real Alertmanager, started here on loopback with clustering off."""

import asyncio
import shutil
import socket
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from sponda import Toolkit
from sponda.tools.openapi import OpenApiSource, openapi_tools

PROGRAM = shutil.which("prometheus-alertmanager")
pytestmark = pytest.mark.skipif(PROGRAM is None, reason="prometheus-alertmanager is not installed")

ALERTS = {"DiskFull": "critical", "HighLoad": "warning", "NodeDown": "critical", "Slow&Odd/é": "warning", "Lag": "info"}
SILENCE = {
    "matchers": [{"name": "alertname", "value": "DiskFull", "isRegex": False}],
    "startsAt": "2020-01-01T00:00:00Z",
    "endsAt": "2099-01-01T00:00:00Z",
    "createdBy": "Ada",
    "comment": "cleanup",
}


@pytest.fixture
def url(tmp_path):
    (tmp_path / "config.yml").write_text("route: {receiver: nobody}\nreceivers: [{name: nobody}]\n")
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    flags = ["--config.file=config.yml", "--storage.path=data", "--cluster.listen-address="]
    with subprocess.Popen([PROGRAM, *flags, f"--web.listen-address={address}"], cwd=tmp_path) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, "Alertmanager stopped"
                with suppress(httpx.TransportError):
                    if httpx.get(f"http://{address}/-/ready").is_success:
                        break
                time.sleep(0.05)
            yield f"http://{address}"
        finally:
            process.kill()


@pytest.fixture
def toolkit(url):
    source = OpenApiSource(openapi="alertmanager.yaml", base_url=url)
    toolkit = Toolkit(openapi_tools(source, folder=Path(__file__).parent))
    alerts = [{"labels": {"alertname": name, "severity": severity}} for name, severity in ALERTS.items()]
    assert run(toolkit, "raise_alerts", alerts=alerts) == {"status": 200}
    return toolkit


def run(toolkit, name, **arguments):
    return asyncio.run(toolkit.tools[name].run(arguments))


def names(toolkit, **arguments):
    return sorted(each["labels"]["alertname"] for each in run(toolkit, "list_alerts", **arguments))


def test_lists_and_filters_give_the_alerts_that_were_posted(toolkit):
    assert names(toolkit) == sorted(ALERTS)
    assert names(toolkit, filter=['severity="warning"', 'alertname="Slow&Odd/é"']) == ["Slow&Odd/é"]
    for severity, count in Counter(ALERTS.values()).items():
        assert len(names(toolkit, filter=[f'severity="{severity}"'])) == count


def test_an_agent_counts_the_alerts(toolkit, agent):
    answer = agent(toolkit, ("list_alerts", {}), "There are 5 alerts.").ask("How many alerts are firing?")
    assert len(answer.artifacts[0].rows) == 5
    assert "5" in answer.text


def test_a_silence_is_made_only_with_approval(toolkit, agent):
    order = "Create a silence for alertname DiskFull from 2020-01-01T00:00:00Z to 2099-01-01T00:00:00Z, by Ada: cleanup"
    script = (("create_silence", SILENCE), "Done.")
    assert "approve=" in agent(toolkit, *script).ask(order).text
    assert run(toolkit, "list_silences") == []
    agent(toolkit, *script, approve=lambda call: True).ask(order)
    assert [each["createdBy"] for each in run(toolkit, "list_silences")] == ["Ada"]
    assert names(toolkit, silenced=False) == sorted(ALERTS.keys() - {"DiskFull"})
