"""An answer as Markdown that shows just its text, and that text again from the history that a client sends back."""

import re

from sponda.server.assistant.approval import split_token

_GAP = " "  # a blank line to Markdown, and one that no answer has
_HIDES = ": #"  # makes the line in brackets a link's definition, which is not shown
# Only what could be markup is escaped, since a program may read the text too. `\[` would start a formula.
_INLINE = re.compile(
    r"[\\`~]|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z/!?$@#])|&(?=#?\w{1,32};)|\](?=[(\[:])"
    r"|\$(?=[^$]{0,500}\$)"
)
_BLOCK = re.compile(r"(?=#{1,6} |>|[-=|:][-=|: ]*$)")
_NESTED_LIST = re.compile(r"(?=[-+*] )|\d{1,9}(?=[.)] )")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")


def as_markdown(text: str) -> str:
    shown, token = split_token(text)
    lines: list[str] = []
    in_list = False
    for line in shown.split("\n"):
        # Otherwise a total or a note would be drawn as part of the last row.
        if in_list and line[:1].strip() and not line.startswith("- "):
            lines.append(_GAP)
        in_list = line.startswith("- ") or (in_list and line.startswith(" "))
        lines.append(_escaped(line))
    return "\n".join(lines) + (text[len(shown) :].rstrip().replace("\\", "\\\\") + _HIDES if token else "")


def as_plain(markdown: str) -> str:
    text = _ESCAPED.sub(r"\1", markdown.replace(f"\n{_GAP}\n", "\n"))
    bare = text.rstrip().removesuffix(_HIDES)
    return bare if split_token(bare)[1] else text


def _escaped(line: str) -> str:
    indent = line.removesuffix(line.removeprefix("- ").lstrip(" "))
    rest = _INLINE.sub(r"\\\g<0>", line[len(indent) :])
    start = _BLOCK.match(rest) or (indent and _NESTED_LIST.match(rest))
    return indent + (f"{start[0]}\\{rest[start.end() :]}" if start else rest)
