"""Measures the server back ends.

`ollama` and `llama-server` start that program, which must be on PATH, with the embedded engine's own weights, and run
`plant.py --no-direct` through it. Other arguments, such as a set or `--every N`, go to plant.py.

`overhead` times model calls against a stand-in that answers at once. The stand-in's own time is included.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from servers_running import llama_server, ollama

from sponda.models import Message, Model, Request, load_model, pull
from sponda.models.embedded import CONTEXT_TOKENS
from sponda.models.resources import available_cores

CALLS = 300
PIECES = 50
REQUEST = Request(
    (Message("system", "Answer from the results. " * 100), Message("user", "How much was made yesterday?")),
    schema={"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]},
)


def plant(program: str, spec: str | None, folder: Path, arguments: Sequence[str]) -> int:
    weights, threads = pull(spec)[0].resolve(), available_cores()
    if program == "ollama":
        name, server = "ollama:bench", ollama(folder, {"bench": f'FROM "{weights}"\nPARAMETER num_thread {threads}\n'})
    else:
        flags = ("--threads", threads, "--parallel", 1, "--ctx-size", CONTEXT_TOKENS)
        name, server = "openai:bench", llama_server(folder, weights, "bench", *flags)
    with server as running:
        print(f"{program} with {weights}; peak memory leaves the server out", flush=True)
        options = ["--no-direct", "--model", name, "--model-url", running.url]
        return subprocess.call([sys.executable, Path(__file__).with_name("plant.py"), *options, *arguments])


def stream(events: Sequence[object], form: str) -> list[bytes]:
    return [form.format(json.dumps(event)).encode() for event in events]


REPLIES = {
    "/api/show": [b'{"capabilities": ["completion"], "model_info": {"llama.context_length": 8192}}'],
    "/api/chat": stream(
        [
            *[{"message": {"role": "assistant", "content": " word"}, "done": False}] * PIECES,
            {"message": {}, "done": True, "done_reason": "stop", "prompt_eval_count": 600, "eval_count": PIECES},
        ],
        "{}\n",
    ),
    "/v1/chat/completions": [
        *stream(
            [
                *[{"choices": [{"delta": {"content": " word"}}]}] * PIECES,
                {"choices": [{"delta": {}, "finish_reason": "stop"}]},
                {"choices": [], "usage": {"prompt_tokens": 600, "completion_tokens": PIECES}},
            ],
            "data: {}\n\n",
        ),
        b"data: [DONE]\n\n",
    ],
}


class Instant(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200 if self.path in REPLIES else 404)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in (*REPLIES.get(self.path, ()), b""):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    do_GET = do_POST

    def log_message(self, *args: object) -> None:
        pass


async def milliseconds(model: Model) -> list[float]:
    times = []
    for _ in range(1 + CALLS):
        before = time.perf_counter()
        reply = await model.complete(REQUEST, lambda piece: None)
        times.append(1000 * (time.perf_counter() - before))
        assert reply.text.split() == ["word"] * PIECES
    return times


def overhead(folder: Path) -> int:
    os.environ["SPONDA_CACHE"] = str(folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), Instant) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(f"milliseconds for a call whose reply has {PIECES} pieces, over {CALLS} calls after the first")
        for kind in ("ollama", "openai"):
            model = load_model(f"{kind}:instant", url=f"http://127.0.0.1:{server.server_port}")
            first, *times = asyncio.run(milliseconds(model))
            median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(f"  {kind:8}median {median:.1f}, 95th percentile {slow:.1f}, first {first:.0f}")
        server.shutdown()
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("what", choices=["ollama", "llama-server", "overhead"])
    parser.add_argument("--model", help="the weights to serve, as for `sponda pull` (default: Sponda's default model)")
    options, rest = parser.parse_known_args()
    if options.what == "overhead" and (rest or options.model):
        parser.error("overhead takes no arguments")
    if options.what != "overhead" and not shutil.which(options.what):
        parser.error(f"{options.what} is not on PATH; .ci/run shows how to install it")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        return overhead(folder) if options.what == "overhead" else plant(options.what, options.model, folder, rest)


if __name__ == "__main__":
    sys.exit(main())
