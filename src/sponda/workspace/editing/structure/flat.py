"""The entries of formats with a key a line: INI, .env, requirements, and constants in code. No library places these."""

import re
from dataclasses import replace

from sponda.workspace.editing.structure.entry import Entry, Key

_STRING = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_HEADER = re.compile(r"\s*(\[([^\]]+)\])\s*(?:[#;].*)?")
_VALUE = rf"(?P<value>{_STRING}|(?:\S.*?)??)(?:(?<=\s)[#;].*|\s+[#;].*|\s*)"
_LITERAL = rf"(?P<value>{_STRING}|-?\d[\w.]*(?: \* \d+)*|true|false|null)\s*[,;]?\s*(?:(?://|#).*)?"
_SPACED = re.compile(r"\s*(?P<name>[A-Za-z][\w.-]*)\s+(?P<value>[^\s{#;][^{#;]*?);?(?:\s+#.*|\s*)")
_CODE = re.compile(rf"""\s*(?:\w+ +)*(?P<name>["']?[\w$.]+["']?)\s*(?::\s*\w+ =|:=|=|:)\s*{_LITERAL}""")
_FORMS = {
    "ini": re.compile(rf"\s*(?P<name>[\w.*/@-]+(?: [\w.-]+){{0,3}}?)\s*(?:=|:(?!\S))[ \t]*{_VALUE}"),
    "env": re.compile(rf"\s*(?:export +)?(?P<name>[\w./@-]+)\s*[=:][ \t]*{_VALUE}"),
    "script": re.compile(rf"(?:(?:export|readonly|ENV|ARG) +)?(?P<name>\w+) *[:?]?= *{_VALUE}"),
    "requirements": re.compile(
        r"(?P<name>\w[\w.-]*)(?:\[.*\])?(?: *(?:[=~>]=|>) *)?(?P<value>(?:\d[\w.*+!-]*)?)(?:\s*[,;#].*|\s*)"
    ),
}
_LONGEST_LINE = 1000


def flat_entries(text: str, form: str) -> list[Entry]:
    found: list[Entry] = []
    section: Key = ()
    header, at, depth = None, 0, -1
    for line in text.split("\n"):
        start, at, indent = at, at + len(line) + 1, len(line) - len(line.lstrip())
        if not line.strip() or line.lstrip()[0] in "#;" or len(line) > _LONGEST_LINE:
            continue
        end = start + len(line.rstrip())
        if form == "ini" and (match := _HEADER.fullmatch(line)):
            section, header, depth, last = (match[2].strip(),), len(found), -1, start + match.end(1)
            found.append(Entry(section, "map", start + indent, last, last, last))
            continue
        if section and 0 <= depth < indent:
            # A value that goes on over indented lines is a list of them.
            owner = found.pop()
            index = int(found[-1].key[-1]) + 1 if owner.kind == "list" else 0
            first = start + indent
            found.append(Entry((*owner.key, str(index)), "value", first, first, first, end))
            found.append(replace(owner, kind="list", end=end))
        elif match := _FORMS.get(form, _CODE).fullmatch(line) or (_SPACED.fullmatch(line) if form == "ini" else None):
            edges = (start + edge for edge in (*match.span("name"), *match.span("value")))
            name_start, name_end, first, last = edges
            found.append(Entry((*section, match["name"].strip("\"'")), "value", name_start, name_end, first, last))
            depth = indent
        else:
            depth = -1
        if header is not None:
            found[header] = replace(found[header], end=end)
    return [*found, Entry((), "map", 0, 0, 0, len(text))] if form in ("ini", "env") else found
