"""Takes reasoning out of a reply while it streams."""

import re

from sponda.models.protocol import OnText

_CLOSERS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "[THINK]": "[/THINK]",
    "<|channel>thought": "<channel|>",
    "<|channel|>analysis": "<|end|>",
    "<|start|>assistant<|channel|>final": "<|message|>",
}
_UNOPENED = "</think>"  # some templates write the opening tag themselves
_TAGS = (*_CLOSERS, _UNOPENED)
_TAG = re.compile("|".join(map(re.escape, _TAGS)))
_LONGEST = max(map(len, _TAGS))


class Visible:
    """The text outside reasoning tags. A tag inside JSON or after a backquote is text.

    With `unopened`, the reply is expected to start inside its reasoning, and nothing is passed on until that ends.
    With `free`, no schema holds the reply, so a start like JSON's may be that of its reasoning.
    With `padded` set, line breaks at its start are the template's, and are dropped.
    """

    def __init__(self, on_text: OnText | None = None, *, unopened: bool = False, free: bool = False) -> None:
        self.thought = self.unopened = self.padded = False
        self._on_text, self._holding, self._free = on_text, unopened, free
        self._pieces: list[str] = []
        self._space: list[str] = []
        self._pending = self._closer = self._first = ""

    @property
    def started(self) -> bool:
        return bool(self._first or self.thought)

    def set_apart(self) -> None:
        """Reasoning has been told from the text, by a tag or by the server, so what follows need not wait."""
        self.thought = True
        self._holding = self._holding and bool(self._pieces)

    def add(self, piece: str) -> None:
        text, at = self._pending + piece, 0
        while True:
            if self._closer:
                if (end := text.find(self._closer, at)) < 0:
                    self._pending = text[max(at, len(text) - _LONGEST) :]
                    return
                at, self._closer = end + len(self._closer), ""
            if (tag := _TAG.search(text, at)) is None:
                break
            self._show(text[at : tag.start()])
            self._meet(tag[0])
            at = tag.end()
        tails = range(max(at, len(text) - _LONGEST), len(text))
        cut = next((i for i in tails if text[i] in "<[" and any(tag.startswith(text[i:]) for tag in _TAGS)), len(text))
        self._show(text[at:cut])
        self._pending = text[cut:]

    def end(self, *, cut_off: bool = False) -> str:
        if not self._closer:
            self._show(self._pending)
        if self._holding and cut_off and (self._free or not self._is_json()):
            self.thought = True
            return ""
        text = "".join(self._pieces)
        if self._holding and self._on_text and text:
            self._on_text(text)
        return text

    def _is_json(self) -> bool:
        return self._first in ("{", "[", '"')

    def _meet(self, tag: str) -> None:
        quoted = bool(self._pieces) and self._pieces[-1].endswith("`")
        awaited = tag == _UNOPENED and (self._holding or (self._free and not self.thought))
        if quoted or (self._is_json() and not awaited):
            self._show(tag)
            return
        if tag != _UNOPENED:
            self._closer = _CLOSERS[tag]
        elif not self.thought:
            self.unopened, self._first = True, ""
            self._pieces.clear()
        self.set_apart()

    def _show(self, text: str) -> None:
        if not self._first:
            # Leading space waits, since it belongs to the reasoning if a tag follows.
            self._space.append(text)
            if not text.strip():
                return
            text = text.lstrip() if self.thought else "".join(self._space)
            text = text.lstrip("\n") if self.padded else text
            self._first = text.lstrip()[0]
        if text:
            self._pieces.append(text)
            if self._on_text and not self._holding:
                self._on_text(text)
