"""One question to the model about a doubtful request: act, or explain? The model must first earn its vote."""

import hashlib
import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass

from sponda.errors import SpondaError
from sponda.models.cache import cache_path, write_once
from sponda.models.progress import announce, with_bar
from sponda.models.protocol import Identified, Message, Model, Reply, Request

ACTION, EXPLANATION = "action", "explanation"
ASKING = (
    "Say what the user's message wants from an assistant that can use the user's files, shell and web: "
    f'"{ACTION}" if it must use them now, or "{EXPLANATION}" if words are enough.'
)
_SHOTS = (
    ("how do I undo a commit?", EXPLANATION),
    ("undo my last commit", ACTION),
    ("cosa c'è in questa cartella?", ACTION),
    ("a cosa serve una cartella nascosta?", EXPLANATION),
    ("write a limerick about tea", EXPLANATION),
    ("any news on the strike?", ACTION),
)
_LEAD = 3  # how many more examples than the classifier the model must get right, so that luck is not enough


@dataclass(frozen=True)
class Doubtful:
    """A labelled example that the classifier was unsure of while it was held out, and its guess."""

    text: str
    acts: bool
    guess: bool


@dataclass(frozen=True)
class Verdict:
    """Of `total` doubtful examples, how many each got right. The check stops once the model cannot win."""

    model: int
    classifier: int
    total: int

    @property
    def trusted(self) -> bool:
        return self.model >= self.classifier + _LEAD


def _request(text: str) -> Request:
    shots = [each for shot, kind in _SHOTS for each in (Message("user", shot), Message("assistant", f'"{kind}"'))]
    schema = {"type": "string", "enum": [ACTION, EXPLANATION]}
    return Request((Message("system", ASKING), *shots, Message("user", text)), schema, max_tokens=8, logprobs=True)


def acts(reply: Reply) -> bool:
    """By the odds of the first word, summed over its spellings, or else by the word itself."""
    rivals = next((rivals for token, rivals in reply.logprobs if token.strip('" \n')), {})
    starts = [(start, math.exp(odds)) for token, odds in rivals.items() if (start := token.strip('" \n').lower())]
    action, explanation = (sum(p for start, p in starts if word.startswith(start)) for word in (ACTION, EXPLANATION))
    if action or explanation:
        return action > explanation
    if (word := reply.text.strip('" \n').lower()) not in (ACTION, EXPLANATION):
        raise SpondaError(f"the gate got {word[:40]!r} for an answer")
    return word == ACTION


class Gate:
    def __init__(self, model: Model, examples: Sequence[Doubtful]) -> None:
        self._model, self._examples = model, examples
        self._verdict: Verdict | None = None

    async def ask(self, text: str) -> Reply | None:
        """None if the model has not earned its vote."""
        return await self._model.complete(_request(text)) if (await self.verdict()).trusted else None

    async def verdict(self) -> Verdict:
        """Found once for each model. One that cannot be told from others would be checked on every run, so is not."""
        if self._verdict is None and isinstance(self._model, Identified) and self._examples:
            key = repr((await self._model.identity(), _request(""), self._examples))
            path = cache_path("gate", f"{hashlib.sha256(key.encode()).hexdigest()}.json")
            try:
                self._verdict = Verdict(**json.loads(path.read_bytes()))
            except (OSError, ValueError, TypeError):
                self._verdict = found = await self._check()
                with suppress(SpondaError, OSError):
                    path.unlink(missing_ok=True)
                    write_once(path, lambda target: target.write_text(json.dumps(asdict(found))))
        return self._verdict or Verdict(0, 0, 0)

    async def _check(self) -> Verdict:
        announce("Checking whether this model tells orders from questions. This is done once, and can take minutes.")
        total, classifier, right = len(self._examples), sum(each.acts == each.guess for each in self._examples), 0
        for done, example in enumerate(with_bar(self._examples, "Checking the model, once")):
            if right + total - done < classifier + _LEAD:
                break
            reply = await self._model.complete(_request(example.text))
            # A reply that cannot be read is a wrong one, or such a model would be checked on every request.
            with suppress(SpondaError):
                right += acts(reply) == example.acts
        return Verdict(right, classifier, total)
