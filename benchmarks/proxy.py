"""The proxy's own time a request: over HTTP, with a model that answers at once and a tool list seen before.

Every question is new, so no cache of vectors helps. The time is the client's, which runs in the same process.
"""

import argparse
import json
import statistics
import threading
import time
from collections import Counter
from itertools import product
from random import Random

import httpx

from sponda.models import OnText, Reply, Request
from sponda.server.app import create_app
from sponda.server.listening import listen, server_for, url_of

ASPECTS = ("status", "price", "owner", "history", "location", "weight", "rating", "warranty", "notes", "photos")
THINGS = ("order", "invoice", "parcel", "ticket", "vehicle", "booking", "contract", "printer", "course", "recipe")
QUESTIONS = ("What is the {} of {} {}?", "Show me the {} of the {} with code {}", "I need the {} for {} {}, please")
RANDOM = Random()  # unseeded, so that no run finds the vectors of another in the cache


class Instant:
    """Writes the call that it was last told to expect, or a sentence where no schema holds it."""

    call: dict[str, object]

    async def complete(self, request: Request, on_text: OnText | None = None) -> Reply:
        return Reply(json.dumps(self.call) if request.schema else "Here it is.")


def function(aspect: str, thing: str) -> dict[str, object]:
    code = {"type": "string", "description": f"The code of the {thing}."}
    parameters = {"type": "object", "properties": {"code": code}, "required": ["code"]}
    described = {"name": f"get_{thing}_{aspect}", "description": f"Get the {aspect} of one {thing}."}
    return {"type": "function", "function": described | {"parameters": parameters}}


def measure(http: httpx.Client, model: Instant, size: int, requests: int) -> None:
    subjects = list(product(ASPECTS, THINGS))[:size]
    tools = [function(*each) for each in subjects]
    times: dict[str, list[float]] = {"question": [], "result": []}
    endings: Counter[str] = Counter()

    def timed(step: str, messages: list[object]) -> dict:
        start = time.perf_counter()
        response = http.post("/v1/chat/completions", json={"messages": messages, "tools": tools})
        times[step].append(1000 * (time.perf_counter() - start))
        [choice] = response.raise_for_status().json()["choices"]
        endings[f"{step}: {choice['finish_reason']}"] += 1
        return choice["message"]

    for _ in range(requests + 1):
        (aspect, thing), code = RANDOM.choice(subjects), f"K-{RANDOM.randrange(10**8)}"
        model.call = {"name": f"get_{thing}_{aspect}", "arguments": {"code": code}}
        asked = {"role": "user", "content": RANDOM.choice(QUESTIONS).format(aspect, thing, code)}
        message = timed("question", [asked])
        content = json.dumps({"code": code, aspect: RANDOM.randrange(1000)})
        if calls := message.get("tool_calls"):
            results = [{"role": "tool", "tool_call_id": each["id"], "content": content} for each in calls]
            timed("result", [asked, message, *results])
    for step, (first, *rest) in ((step, each) for step, each in times.items() if len(each) > 2):
        median, slow = statistics.median(rest), statistics.quantiles(rest, n=20, method="inclusive")[-1]
        print(f"{size:3} tools, {step:8}: median {median:.1f} ms, 95% {slow:.1f} ms; the first took {first:.0f} ms")
    print(f"           {dict(endings)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--tools", type=int, nargs="+", default=[1, 10, 100], help="Sizes of the list, up to 100.")
    options, model = parser.parse_args(), Instant()
    with listen("127.0.0.1", 0) as listener:
        server = server_for(create_app(model))
        threading.Thread(target=server.run, args=([listener],), daemon=True).start()
        with httpx.Client(base_url=url_of(listener), timeout=300, trust_env=False) as http:
            for size in options.tools:
                measure(http, model, size, options.requests)


if __name__ == "__main__":
    main()
