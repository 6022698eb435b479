"""The lines that define a name, in most languages, and the outline of a source file that they make."""

import re

_KEYWORD = (
    r"(?:def|class|function\*?|func|fn|fun|sub|proc|interface|struct|enum|trait|type|module|namespace|object|record"
    r"|#\s*define|macro_rules!|(?i:create\s+(?:or\s+replace\s+)?(?:table|view|function|procedure)(?:\s+if\s+not\s+exists)?))"
)
_MODIFIERS = (
    r"(?:(?:export|default|public|private|protected|internal|static|final|abstract|async|pub(?:\(\w+\))?|unsafe|extern"
    r"|typedef|data|sealed|open|override|suspend|readonly|declare|local)\s+){0,5}"
)
_NO_TYPE = (
    r"(?!(?:return|await|new|else|yield|throw|raise|if|elif|while|for|with|switch|case|assert|not|in|catch|and|or)\b)"
)
_DECLARED = rf"\s*{_MODIFIERS}{_KEYWORD}\s+(?:\([^()]*\)\s*|self\.)?NAME(?![\w.])(?!\s+[a-z]+\s+[a-z]+\s)"
_ASSIGNED_CODE = (
    r"""\s*(?:(?:export|const|let|var)\s+){0,2}(?:[\w$.]+\.)?["']?NAME["']?\s*[=:]\s*"""
    r"(?:async\s*)?(?:function\b|lambda\b|(?:\([^()]*\)|\w+)\s*=>)"
)
_METHOD = (
    rf"\s*{_NO_TYPE}(?:[\w:<>\[\],*&]+[\s*&]+){{0,5}}(?:\w+::)?NAME\s*\([^()'\"]*\)(?:\s*:?\s*[\w<>\[\], ]+)?\s*\{{"
)
_VARIABLE = rf"\s*{_MODIFIERS}(?:const|let|var|val|static)\s+(?:mut\s+)?NAME\b(?!.*\brequire\()"
_ASSIGNED = r"""\s*(?:-\s+|export\s+|ENV\s+|ARG\s+|self\.|this\.|\$)?["']?NAME["']?\s*(?::(?!:)|[?:]?=(?!=))"""
_TIERS = ((_DECLARED, _ASSIGNED_CODE, _METHOD), (_VARIABLE, _ASSIGNED))
_LONGEST = 300  # characters of a line
_ANY = re.compile("|".join(_TIERS[0]).replace("NAME", r"([A-Za-z_$][\w$]*)"))
_REMARK = re.compile(r'''\s*(?:r?"""|//+|/?\*+|#+ )\s*\w''')


def rank(name: str, line: str) -> int:
    """0 where a function or a type is defined, 1 where the name is given a value, and 2 elsewhere."""
    own = re.escape(name.rpartition(".")[2] or name)
    tiers = ("|".join(forms).replace("NAME", own) for forms in _TIERS)
    return next((at for at, form in enumerate(tiers) if re.match(form, line[:_LONGEST])), len(_TIERS))


def defined(lines: list[str]) -> dict[int, str]:
    """The functions and types, by their place among the lines."""
    found = ((at, _ANY.match(line[:_LONGEST])) for at, line in enumerate(lines))
    return {at: match[match.lastindex or 0] for at, match in found if match}


def outline(lines: list[str], room: int) -> str:
    """The file's opening remarks, and each definition with the first line that describes it, for as long as all fit."""
    places = defined(lines)
    opening = [at for at, line in enumerate(lines[: min([15, *places])]) if _REMARK.match(line)][:4]
    outermost = min((_depth(lines[at]) for at in places), default=0)
    outer = [at for at in places if _depth(lines[at]) == outermost]

    def remarks(among: list[int]) -> list[int]:
        return [
            near for at in among for near in (at - 1, at + 1) if _REMARK.match("".join(lines[max(near, 0) : near + 1]))
        ]

    kept = set()
    for at in (*opening, *outer, *remarks(outer), *places, *remarks(list(places))):
        room -= 0 if at in kept else len(lines[at][:120]) + 1
        if room < 0:
            break
        kept.add(at)
    return "\n".join(lines[at][:120] for at in sorted(kept))


def bodies(lines: list[str], names: list[str]) -> str:
    """Each definition of one of the names, up to the next that is no deeper."""
    places, parts = defined(lines), []
    for start in (at for at, name in places.items() if name in names):
        end = next((at for at in places if at > start and _depth(lines[at]) <= _depth(lines[start])), len(lines))
        parts.append("\n".join(lines[start:end]).rstrip())
    return "\n\n".join(parts)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
