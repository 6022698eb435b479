"""A prompt that quotes a conversation, cut into its instructions and what was said."""

import re
from dataclasses import dataclass
from functools import cache

from sponda.lang import LANGUAGES, fold, load
from sponda.models.protocol import Message

_BLOCK = re.compile(r"<((?:\w{1,20}[_-])?(?:history|conversation|transcript|messages))>", re.IGNORECASE)
_QUOTES = "\"'` \n"


@dataclass(frozen=True)
class Quoting:
    """`fenced` says that tags set the conversation apart, as only a program does; `closed`, that they end it all."""

    instructions: str
    said: tuple[Message, ...] = ()
    fenced: bool = False
    closed: bool = False

    @property
    def has_both_sides(self) -> bool:
        return len({each.role for each in self.said}) > 1


@cache
def pattern(name: str) -> str:
    """One of the patterns in `housekeeping.toml`, for folded text in any language."""
    return "(?:" + "|".join(load(lang, "housekeeping")["patterns"][name] for lang in LANGUAGES) + ")"


def quoting(prompt: str) -> Quoting:
    """With nothing `said` if the prompt quotes no conversation."""
    # A prompt may name its tag before it uses it.
    for opening in [each for each in _BLOCK.finditer(prompt) if prompt[: each.start()][-1:] in "\n"][:5]:
        if (end := prompt.rfind(f"</{opening[1]}>")) > opening.start():
            around, inside = f"{prompt[: opening.start()]}\n{prompt[end:]}", prompt[opening.end() : end].strip()
            closed = not prompt[end:].partition(">")[2].strip()
            return Quoting(around, _said(inside)[1] or (Message("user", inside),), fenced=True, closed=closed)
    before, said = _said(prompt)
    if not said:
        return Quoting(prompt)
    # Nothing marks the end of the last message, so what follows its first paragraph may be instructions.
    return Quoting(f"{before}\n" + said[-1].content.partition("\n\n")[2], said)


def _said(text: str) -> tuple[str, tuple[Message, ...]]:
    """The text before the first speaker's label, and the messages."""
    label = rf"^[^\w\n]{{0,4}}(?:(?P<user>{pattern('user')})|{pattern('assistant')})\*{{0,2}}:"
    labels = list(re.finditer(label, fold(text), re.MULTILINE))
    ends = [*(each.start() for each in labels[1:]), len(text)]
    said = tuple(
        Message("user" if each["user"] else "assistant", text[each.end() : end].strip(_QUOTES))
        for each, end in zip(labels, ends, strict=False)
    )
    return text[: labels[0].start()] if labels else text, said
