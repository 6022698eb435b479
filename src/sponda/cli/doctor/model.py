"""What `sponda doctor` finds by asking the model."""

import secrets
import time
from dataclasses import asdict

from sponda.cli.doctor.finding import Finding
from sponda.errors import SpondaError
from sponda.models import Capabilities, Message, Model, Request
from sponda.models.encoder import shared_encoder
from sponda.models.protocol import capabilities_of
from sponda.tools.toolkit import Toolkit
from sponda.turn import Setup

LEAST_CONTEXT = 2048
_FEWEST_TIMED = 8  # tokens; fewer give no rate worth showing
_ABILITIES = {
    "tools": "native tool calls",
    "schema": "output held to a schema",
    "logprobs": "log-probabilities",
    "vision": "vision",
    "thinking": "thinking",
}


async def reached(model: Model) -> Finding:
    """Also loads the model, so that the time of loading stays out of its speed."""
    reply = await model.complete(Request((Message("user", "Say hello."),), max_tokens=8))
    return Finding("model", "ok", f"{reply.model} answers")


async def abilities(model: Model) -> Finding:
    found = asdict(await capabilities_of(model))
    has, lacks = ([words for name, words in _ABILITIES.items() if found[name] is wanted] for wanted in (True, False))
    parts = (f"{verb} {', '.join(names)}" for verb, names in (("has", has), ("lacks", lacks)) if names)
    return Finding("capabilities", "ok" if found["tools"] or found["schema"] else "note", "; ".join(parts))


async def context(model: Model) -> Finding:
    match await capabilities_of(model):
        case Capabilities(context=int(tokens)) if tokens < LEAST_CONTEXT:
            detail = f"{tokens:,} tokens, and Sponda needs {LEAST_CONTEXT:,}. Raise it, or choose another model"
            return Finding("context", "problem", f"{detail}. With llama.cpp:", "llama-server -m MODEL.gguf -c 8192")
        case Capabilities(context=int(tokens)):
            return Finding("context", "ok", f"{tokens:,} tokens")
    return Finding("context", "note", "the server does not tell its length")


async def speed(model: Model) -> Finding:
    # The random start keeps the prompt out of the server's cache.
    prompt = f"{secrets.token_hex(4)}\nGo on counting, up to 200: {', '.join(map(str, range(1, 61)))},"
    started = time.perf_counter()
    arrivals: list[float] = []
    request = Request((Message("user", prompt),), max_tokens=48)
    reply = await model.complete(request, lambda _: arrivals.append(time.perf_counter()))
    if not reply.text.strip():
        raise SpondaError("the model gives an empty reply. Check its chat template, or choose another with --model.")
    usage = reply.usage
    if len(arrivals) < _FEWEST_TIMED or not usage.completion_tokens or arrivals[-1] == arrivals[0]:
        return Finding("speed", "note", f"a reply took {time.perf_counter() - started:.1f} s; too few pieces to time")
    reading, writing = arrivals[0] - started, (usage.completion_tokens - 1) / (arrivals[-1] - arrivals[0])
    return Finding(
        "speed", "ok", f"reads {usage.prompt_tokens} tokens in {reading:.2f} s, writes {writing:.1f} a second"
    )


async def gate(model: Model, toolkit: Toolkit) -> Finding:
    if not toolkit.groups:
        return Finding("gate", "ok", "not used by a toolkit without groups")
    asked = Setup(toolkit, shared_encoder(offline=True), model=model).gate()
    verdict = await asked.verdict() if asked else None
    if not verdict or not verdict.total:
        return Finding("gate", "note", "not checked, so the classifier decides doubtful requests")
    if verdict.trusted:
        score = f"{verdict.model} of {verdict.total} doubtful examples right, against {verdict.classifier}"
        return Finding("gate", "ok", f"trusted: {score} for the classifier")
    # The check stops once the model cannot win, so its count is no score.
    score = f"{verdict.classifier} of {verdict.total} doubtful examples"
    return Finding(
        "gate", "note", f"not trusted: no clear lead over the classifier's {score}, so the classifier decides"
    )


async def vision(model: Model) -> Finding:
    if (await capabilities_of(model)).vision:
        await reached(model)
        return Finding("vision model", "ok", "answers, and takes images")
    detail = "takes no images. Name one that does; a GGUF file needs its mmproj file beside it"
    return Finding("vision model", "problem", detail, "sponda doctor --vision-model MODEL")
