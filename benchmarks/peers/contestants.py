"""Starts each contestant's processes, and puts a question to them under a time limit."""

import json
import select
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil
from plant import CHAT, Json, judged, take_requests

AGENT = str(Path(__file__).parents[1] / "langchain_agent.py")
ENDPOINT = str(Path(__file__).with_name("endpoint.py"))
WARM_UP_SECONDS = 900
POLL_SECONDS = 0.2
TOO_SLOW = "Error: over the time limit"


@dataclass(frozen=True)
class Contestant:
    """`command` is Python's arguments for a program like `sponda chat --json`. A peer gets an endpoint of its own."""

    label: str
    command: tuple[str, ...]
    peer: bool = False


CONTESTANTS = {
    "sponda": Contestant("Sponda", CHAT),
    "no-direct": Contestant("Sponda --no-direct", (*CHAT, "--no-direct")),
    "middleware": Contestant("LangChain + Sponda", (AGENT, "--middleware")),
    "langchain": Contestant("LangChain", (AGENT, "--insist"), peer=True),
    "forge": Contestant("LangChain + forge", (AGENT,), peer=True),
}


@dataclass(frozen=True)
class Setting:
    """`forge` is a Python that has forge-guardrails, `api` the demo API, and `limit` the seconds for a message."""

    model: str
    forge: str
    api: str
    now: str
    limit: float
    folder: Path


class Running:
    """One contestant. It starts at its first question, and again after one that it did not answer."""

    def __init__(self, name: str, setting: Setting, stack: ExitStack) -> None:
        self.name, self.contestant, self.setting, self.stack = name, CONTESTANTS[name], setting, stack
        self.log = setting.folder / f"{name}.log"
        self.processes: list[subprocess.Popen[str]] = []
        self.chat: subprocess.Popen[str] | None = None
        self.clients = stack.enter_context(ExitStack())
        self.endpoint = ""
        self.peak = 0

    def run(self, case: Json) -> Json:
        """As in plant.py, the last turn is judged and its time and tokens are counted."""
        if not self.chat:
            self.start()
        self.send("/new")
        take_requests(self.setting.api)
        self.peak, requests = 0, []
        for message in case["turns"]:
            self.take_usage()
            reply, seconds = self.ask(message, self.setting.limit)
            if failed := reply["path"] == "stopped":
                self.clients.close()
                self.chat = None
            # forge reports only its last try, so a peer's tokens are counted at the endpoint.
            reply["usage"] = self.take_usage() or reply["usage"]
            requests += (latest := take_requests(self.setting.api))
            if failed:
                break
        return {"contestant": self.name, **judged(case, reply, seconds, requests, latest), "memory": self.peak}

    def start(self) -> None:
        """Loading the model, and reading the prompt that all questions share, are left out of the times."""
        setting, flags = self.setting, ["--model", self.setting.model]
        if self.contestant.peer:
            if not self.endpoint:
                server = self.spawn(self.stack, sys.executable, ENDPOINT, *flags)
                assert server.stdout
                self.endpoint = server.stdout.readline().strip() or sys.exit(f"no endpoint started: see {self.log}")
            flags = ["--openai", self.start_forge() if self.name == "forge" else self.endpoint]
        flags += ["--toolkit", "demo", "--base-url", setting.api, "--now", setting.now]
        self.chat = self.spawn(self.clients, sys.executable, *self.contestant.command, *flags)
        reply, _ = self.ask("/warm" if self.contestant.peer else "Hello", WARM_UP_SECONDS)
        if reply.get("path") in ("stopped", "error"):
            sys.exit(f"{self.name} did not start ({reply['answer']}): see {self.log}")

    def start_forge(self) -> str:
        """With its defaults, and the `respond` tool, which its authors call a must for small models."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        proxy = self.spawn(
            self.clients,
            *(self.setting.forge, "-m", "forge.proxy", "--port", str(port), "--inject-respond-tool"),
            *("--backend-url", self.endpoint.removesuffix("/v1"), "--backend-timeout", str(WARM_UP_SECONDS)),
        )
        while proxy.poll() is None:
            with suppress(httpx.TransportError):
                httpx.get(f"http://127.0.0.1:{port}/forge/health", trust_env=False)
                return f"http://127.0.0.1:{port}/v1"
            time.sleep(POLL_SECONDS)
        sys.exit(f"forge did not start: see {self.log}")

    def spawn(self, stack: ExitStack, *command: str) -> "subprocess.Popen[str]":
        with self.log.open("a") as log:
            pipe = subprocess.PIPE
            process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, encoding="utf-8")
        stack.enter_context(process)
        stack.callback(process.kill)
        self.processes.append(process)
        return process

    def send(self, line: str) -> None:
        assert self.chat
        print(line, file=self.chat.stdin, flush=True)

    def ask(self, message: str, limit: float) -> tuple[Json, float]:
        assert self.chat and self.chat.stdout
        before, ready = time.perf_counter(), False
        self.send(message)
        while not ready and (left := before + limit - time.perf_counter()) > 0:
            ready = bool(select.select([self.chat.stdout], [], [], min(left, POLL_SECONDS))[0])
            seconds = time.perf_counter() - before
            self.peak = max(self.peak, self.memory())
        if not ready:
            return {"answer": TOO_SLOW, "intent": None, "path": "stopped", "usage": None}, limit
        line = self.chat.stdout.readline()
        # A crash may be the machine's doing, so it is not scored.
        if not line or any(each.poll() is not None for each in self.processes):
            sys.exit(f"a process of {self.name} ended: see {self.log}. Run the command again to go on.")
        return json.loads(line), seconds

    def memory(self) -> int:
        """The resident bytes of all its processes."""
        self.processes = [each for each in self.processes if each.returncode is None]
        return sum(psutil.Process(each.pid).memory_info().rss for each in self.processes)

    def take_usage(self) -> Json | None:
        if not self.endpoint:
            return None
        return httpx.get(f"{self.endpoint.removesuffix('/v1')}/_usage", trust_env=False).json()
