"""Makes text from a user, an API or a model safe to print: whatever could steer a terminal is spelled out."""

import re

# Control codes other than tab and newline, marks that reorder or break a line, and undecodable bytes.
_STEERING = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _STEERING.sub(lambda found: _spelled(found[0]), text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return re.sub(r"[ \t]*[\n\t]\s*", " ", printable(text).strip())


def _spelled(character: str) -> str:
    return character.encode("unicode_escape").decode()
