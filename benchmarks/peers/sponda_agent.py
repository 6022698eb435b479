"""Sponda as a user runs it: `sponda explore`, then `sponda chat` with the toolkit unedited."""

import asyncio
import json
import subprocess
import sys
from pathlib import Path

from questions.judging import Json

SPONDA = (sys.executable, "-m", "sponda")
# It needs the chat model, which is then loaded.
WARM_UP = "In one word, what is the opposite of cold?"


class SpondaAgent:
    def __init__(self, weights: Path, url: str, folder: Path) -> None:
        self._weights, self._url, self._toolkit = weights, url, folder / "api.toml"
        self._chat: asyncio.subprocess.Process | None = None

    async def warm(self) -> None:
        await self.close()
        explore = ("explore", "--openapi", f"{self._url}/openapi.json", "--rate", "50", "--out", self._toolkit)
        if not self._toolkit.exists():
            subprocess.run([*SPONDA, *explore], check=True, stdin=subprocess.DEVNULL, capture_output=True)
        chat = ("chat", "--json", "--toolkit", self._toolkit, "--model", self._weights)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._chat = await asyncio.create_subprocess_exec(*SPONDA, *chat, **pipes, limit=2**24)
        await self.ask(WARM_UP)

    async def forget(self) -> None:
        self._chat.stdin.write(b"/new\n")

    async def ask(self, text: str) -> Json:
        self._chat.stdin.write(f"{text}\n".encode())
        # A crash may be the machine's doing, so it is not scored.
        line = await self._chat.stdout.readline() or sys.exit("sponda chat ended. Run the command again to go on.")
        return json.loads(line)

    async def close(self) -> None:
        if self._chat and self._chat.returncode is None:
            self._chat.kill()
            await self._chat.wait()
