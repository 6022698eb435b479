"""A text without the connection strings, passwords and tokens that it may hold."""

import os
import re

HIDDEN = "***"
_SHORTEST_SECRET = 8

_SECRET = r"(?:pass(?:w(?:or)?d|phrase)|secret|token|(?:api|access|account|private|secret)[-_ ]?key|credentials?)"
_NAME = rf"(?:{_SECRET}|(?<![a-z])(?:pwd|pass|auth|sig|signature|dsn|sessionid))"
_QUOTED = r"""\\?"[^"\n]*"|\\?'[^'\n]*'|\{[^{}\n]*\}"""
_VARIABLE = re.compile(rf"{_SECRET}|_KEY|_BASIC|_DSN", re.IGNORECASE)
# What each matches is hidden, but for its first group.
_RULES = tuple(
    re.compile(pattern, re.IGNORECASE | re.DOTALL)
    for pattern in (
        r"()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)",
        # The address of a database or a queue, whole. Of a web address, only who signs in.
        r"""\b((?!https?:|file:)[a-z][a-z0-9+]{1,30}://)[^\s"'<>]*[^\s"'<>.,;:)]""",
        r"(https?://)[^\s/?#]+(?=@)",
        r"(https?://)[^\s/:@]+:(?!\d+[/?#])\S{1,200}(?=@)",
        r"(?<![\w/*])()[\w.-]{1,64}[:/][^\s@/]{1,200}(?=@(?:tcp\(|//|[\w.-]+:\d))",
        r"""\b((?:authorization|cookie)\\?["']?\s?[:=]\s?\\?["']?)[^\n"']+""",
        rf"""({_NAME}\\?["']?\s?=\s?|{_NAME}\\?["']\s?:\s?|(?:password|secret|api[-_]?key):\s?)(?:{_QUOTED}|[^\s&;"']+)""",
        rf"\b((?:host|server|data source|user id|uid|dbname)=)(?:{_QUOTED}|[^\s&;]+)",
        r"([?&]key=)[^\s&\"']+",
        rf"(--password[ =]|password (?=[\"']))(?:{_QUOTED}|\S+)",
        rf"""((?:{_SECRET}|\bbearer|\bbasic):? ["']?)(?=[\w.~+/=-]{{0,200}}[\d=])[\w.~+/=-]{{6,}}(?<!\.)""",
        r"(?-i:\b(Bearer )[\w.~+/=-]{8,})",
        r"(?-i:()\b(?:[sr]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|AIza|eyJ)(?=[\w.-]{0,200}[A-Z\d])[\w.-]{12,})",
    )
)


def redacted(text: str) -> str:
    """Secrets are told by their form, by the name beside them, or as the value of a variable named like one."""
    held = (value.strip() for name, value in os.environ.items() if _VARIABLE.search(name))
    for value in sorted((each for each in held if len(each) >= _SHORTEST_SECRET), key=len, reverse=True):
        text = text.replace(value, HIDDEN)
    for rule in _RULES:
        text = rule.sub(rf"\g<1>{HIDDEN}", text)
    return text
