"""One pass over a reply's text, which drops reasoning and finds whatever is shaped like a call."""

import re
from dataclasses import dataclass, field, replace

from sponda.models.repair.attempt import CUT_OFF, UNREADABLE, Attempt, Unmendable
from sponda.models.repair.envelopes import NAME_KEYS, unpack
from sponda.models.repair.offered import Offered
from sponda.models.repair.python_style import python_call
from sponda.models.repair.syntax import extent, read
from sponda.models.repair.tagged import tagged_call

_THINK = r"(?:seed:)?(?:think|thinking|thought|reasoning|reflection|scratchpad|scratch_pad|inner_monologue)"
_TAG = r"(?:\w{1,12}:)?(?:tool_?calls?|function_?calls?|tool_use|tool_code|tool_request)"
_NAME = r"[A-Za-z_][\w.-]{0,200}+"
_START = re.compile(
    rf"""
      (?P<literal>`</?{_THINK}>`)
    | (?P<thinking><{_THINK}>|\[THINK\]|◁think▷|<\|START_THINKING\|>|<\|channel>thought
        | <\|channel\|>analysis(?!\ to=)|\Aanalysis(?=(?-i:[A-Z])))
    | (?P<thought></{_THINK}>|\[/THINK\]|◁/think▷)
    | (?P<result><tool_(?:response|result|output)>|\[TOOL_RESULTS\]|```tool_outputs?|<start_function_response>)
    | (?P<head>(?:<function=|<(?:function|invoke)\ name=)["']?(?P<tag>{_NAME})["']?>?
        | (?:<\|channel\|>\w++\ |(?:assistant)?commentary\ |\b)to=(?P<recipient>{_NAME})
            (?:\s|<\|(?:channel|constrain)\|>|commentary|analysis|json|code){{0,12}}+(?:<\|message\|>|(?=\{{))
        | \bcall:\ ?(?P<gemma>{_NAME}(?::{_NAME})?)(?=\{{)
        | ^Action:\ *+(?P<action>{_NAME})\s++Action\ Input:)
    | (?P<opener><{_TAG}>|<\|{_TAG}(?:_start|_begin|_section_begin)?\|?>|<\|python_(?:tag|start)\|>
        | <start_function_call>|\[TOOL_(?:CALLS?|REQUEST)\]|\bfunctools(?=\ ?\[)|<\|START_ACTION\|>
        | <｜tool▁calls?▁begin｜>(?:function<｜tool▁sep｜>)?|<tools>(?=\s*+\{{))
    | (?P<closer></{_TAG}>|<{_TAG}\|>|<\|/{_TAG}\|>|<end_function_call>|\[(?:END_|/)TOOL_(?:REQUEST|CALLS?)\]
        | </(?:function|invoke|tools)>)
    | (?P<special><\|start\|>assistant|<\|channel\|>(?:final|commentary)|assistantfinal|<[|｜][\w▁]{{1,40}}[|｜]>
        | <end_of_turn>|<turn\|>|<eos>|</s>\s*+\Z)
    | (?P<fence>```(?:tool_code|tool_calls?|tool)\b)
    | (?P<json>(?:\[\s*+)?\{{(?=\s*+\\?["'“‘]|\s*+\w++\s*+:))
    | (?P<python>(?P<list>\[\s*+)?(?P<print>print\(\s*+)?(?<![\w.-])(?P<function>{_NAME})(?=\())
    | (?P<line>^(?P<first>{_NAME})(?::|\[ARGS\])?\s*+(?=\{{))
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_THINKING_END = re.compile(
    rf"</{_THINK}>|\[/THINK\]|◁/think▷|<\|END_THINKING\|>|<channel\|>|<\|end\|>|(?=<\|start\|>|<\|channel\|>)"
    r"|(?=assistantfinal|assistantcommentary)",
    re.IGNORECASE,
)
_RESULT_END = re.compile(r"</tool_\w+>|\[/TOOL_RESULTS\]|```|<end_function_response>")
_NAME_AFTER_TAG = re.compile(
    rf"\s*+(?!call:)({_NAME})(?::\d+)?(?:\[CALL_ID\]\w++)?(?:\[ARGS\]|<\|tool_call_argument_begin\|>|<｜tool▁sep｜>)?"
    r"(?=\s*+(?:[{<]|```|\Z))"
)
_BRACE = re.compile(r"\s*+(?:\(|(```)(?:json)?\s*+)?(?=\{)")
_FENCE_END = re.compile(r"\s*+```")
_LIST_END = re.compile(r"\s*+,?\s*+\]")
_PRINT_END = re.compile(r"\s*+\)")
GLUE = re.compile(r"(?:[\s,;}\]]|```\w*+)*+")
_CLAIMED_NAME = re.compile(rf"""\b(?:{"|".join(NAME_KEYS)})["']?\s*+:\s*+["']({_NAME})""")


@dataclass(frozen=True)
class Piece:
    """Prose, or else markup, which may hold `attempts`. `marked` says that a call tag vouches for them."""

    text: str
    markup: bool = False
    attempts: tuple[Attempt, ...] = ()
    marked: bool = False


def scan(text: str, offered: Offered, *, everything: bool = False) -> list[Piece]:
    """The pieces of `text`, in order. With `everything`, reasoning and results are read like the rest."""
    return _Scanner(text, offered, everything).run()


@dataclass
class _Scanner:
    text: str
    offered: Offered
    everything: bool
    pieces: list[Piece] = field(default_factory=list)
    marked: bool = False
    listed: bool = False

    def run(self) -> list[Piece]:
        position = 0
        while match := _START.search(self.text, position):
            gap = self.text[position : match.start()]
            self.pieces.append(Piece(gap))
            if not GLUE.fullmatch(gap):
                self.marked = self.listed = False
            position = self._take(match)
        if self.marked and self.text[position:].strip() in ("{", "[", "[{"):
            self._call(position, len(self.text), Attempt(fault=CUT_OFF))
        else:
            self.pieces.append(Piece(self.text[position:]))
        return [piece for piece in self.pieces if piece.text]

    def _take(self, match: re.Match[str]) -> int:
        start, end = match.span()
        match match.lastgroup:
            case "thinking" | "result" if not self.everything:
                closing = (_THINKING_END if match["thinking"] else _RESULT_END).search(self.text, end)
                return closing.end() if closing else len(self.text)
            case "thought" if not self.everything:
                # The chat template opened the reasoning, so all so far was part of it.
                self.pieces.clear()
                self.marked = False
            case "head":
                self.marked = self.marked or not match["gemma"] or bool(self.offered.find(match["gemma"]))
                return self._named(match["tag"] or match["recipient"] or match["gemma"] or match["action"], start, end)
            case "opener":
                self.marked = True
                if name := _NAME_AFTER_TAG.match(self.text, end):
                    return self._named(name[1], start, name.end())
                if not self.text[end : end + 1]:
                    return self._call(start, end, Attempt(fault=CUT_OFF))
                self.pieces.append(Piece(match[0], markup=True))
            case "closer":
                self.marked = False
                self.pieces.append(Piece(match[0], markup=True))
            case "special":
                pass
            case "fence":
                self.marked = True
                self.pieces.append(Piece(match[0]))
            case "json":
                return self._json(start)
            case "python":
                return self._python(match)
            case "line" if match["first"] in self.offered.schemas:
                return self._named(match["first"], start, end)
            case _:
                return self._prose(start, end)
        return end

    def _prose(self, start: int, end: int) -> int:
        self.marked = self.listed = False
        self.pieces.append(Piece(self.text[start:end]))
        return end

    def _call(self, start: int, end: int, *attempts: Attempt) -> int:
        self.pieces.append(Piece(self.text[start:end], True, attempts, self.marked))
        return end

    def _named(self, name: str, start: int, position: int) -> int:
        if tagged := tagged_call(name, self.text, position):
            return self._call(start, *tagged)
        if not (brace := _BRACE.match(self.text, position)):
            return self._call(start, position, Attempt(name, fault=UNREADABLE))
        end, whole = extent(self.text, brace.end())
        if brace[1] and (fence := _FENCE_END.match(self.text, end)):
            end = fence.end()
        try:
            if not whole:
                raise Unmendable(CUT_OFF)
            arguments, mended = read(whole)
        except Unmendable as fault:
            return self._call(start, end, Attempt(name, fault=str(fault)))
        # Gemma's bare keys are its format, and no slip.
        sloppy = mended and "call:" not in self.text[start:position]
        return self._call(start, end, Attempt(name, arguments, "syntax" if sloppy else "text"))

    def _json(self, start: int) -> int:
        end, whole = extent(self.text, start)
        try:
            if not whole:
                raise Unmendable(CUT_OFF)
            value, mended = read(whole)
        except Unmendable as fault:
            claimed = _CLAIMED_NAME.search(self.text, start, end)
            name = self.offered.find(claimed[1]) if claimed else None
            attempts = [Attempt(name or "", fault=str(fault))] if name or self.marked else []
        else:
            sloppy = mended or len(whole) > end - start
            attempts = unpack(value, self.offered, self.marked, "syntax" if sloppy else "text")
            if self.marked and not attempts:
                attempts = [Attempt(fault=UNREADABLE)]
        return self._call(start, end, *attempts) if attempts else self._prose(start, end)

    def _python(self, match: re.Match[str]) -> int:
        name, listed = match["function"].removesuffix(".call"), self.listed or bool(match["list"])
        if not (self.marked or self.offered.find(name) or (listed and "_" in name)):
            return self._prose(*match.span())
        end, whole = extent(self.text, match.end())
        try:
            attempt = python_call(name, whole) if whole else Attempt(name, fault=CUT_OFF)
        except Unmendable as fault:
            attempt = Attempt(name, fault=str(fault))
        if match["print"] and (closing := _PRINT_END.match(self.text, end)):
            end = closing.end()
        closing = _LIST_END.match(self.text, end) if listed else None
        self.listed = listed and not closing
        if self.listed and end == len(self.text):
            attempt = replace(attempt, fault=CUT_OFF)
        return self._call(match.start(), closing.end() if closing else end, attempt)
