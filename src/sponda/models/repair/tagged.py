"""Arguments written one to a tag, as Qwen Coder, GLM and MiniMax do."""

import re

from sponda.models.repair.attempt import CUT_OFF, Attempt

_KEY = re.compile(
    r"""\s*+<(?:param(?:eter)?(?:=|\ name=)["']?([\w.$-]++)[^>\n]{0,40}>|arg_key>([^<]++)</arg_key>\s*+<arg_value>)""",
    re.VERBOSE,
)
_VALUE_END = re.compile(r"</(?:param(?:eter)?|arg_value)>(?=\s*+(?:<|\Z))|(?<=\n)(?=<parameter=|</function>)")
_END = re.compile(r"\s*+</(?:function|invoke|tool_call)>")
_PADDING = re.compile(r"\A\r?\n|\r?\n\Z")


def tagged_call(name: str, text: str, position: int) -> tuple[int, Attempt] | None:
    """The call whose arguments start at `position`, and its end. None if they are not in tags."""
    arguments = {}
    while key := _KEY.match(text, position):
        if not (end := _VALUE_END.search(text, key.end())):
            return len(text), Attempt(name, fault=CUT_OFF)
        arguments[key[1] or key[2].strip()] = _PADDING.sub("", text[key.end() : end.start()])
        position = end.end()
    if end := _END.match(text, position):
        return end.end(), Attempt(name, arguments, untyped=True)
    return (len(text), Attempt(name, fault=CUT_OFF)) if arguments else None
