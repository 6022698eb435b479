"""Hiding the values that nobody asked to see."""

import re

from sponda.lang.lexicon import words_of
from sponda.workspace.file_words import words

HIDDEN = "•••"

_ENVIRONMENT = re.compile(r"(?:.*/)?(?:\.env(?!.*\.(?:example|sample|template|dist)$).*|[^/]*\.env)")
_VAULT = re.compile(
    r"(?:.*/)?(?:id_(?:rsa|dsa|ecdsa|ed25519)|[._](?:netrc|pgpass|htpasswd|git-credentials)|credentials"
    r"|[^/]*\.(?:pem|key)|secrets?\.\w+)"
)
_PAIR = re.compile(r"""(?P<key>[\w.-]{1,80})["']?\s*[=:]\s*(?P<value>\S.*)""")
_HARMLESS = re.compile(r"""["']?(?:\d{1,5}|[a-z]{1,12}|True|False|[A-Z]{1,8}|[\d.]{7,15})["',]*""")
_VERSION = re.compile(r"""["']?[~^][\d.]+["',]*""")
_LOGIN = re.compile(r"(?<=://)([^/\s:@]*:)[^/\s@]+(?=@)")


def holds_secrets(path: str) -> bool:
    return bool(_ENVIRONMENT.fullmatch(path.lower()) or _VAULT.fullmatch(path.lower()))


def is_secret(key: str) -> bool:
    *sections, own = key.lower().split(".")
    return not words("secret").isdisjoint(
        [*words_of(key[len(key) - len(own) :]), *(each.rstrip("s") for each in sections)]
    )


def masked(path: str, line: str, *, private: bool) -> str:
    """In a `private` file, one that is hidden or that git ignores, any key may hold a secret."""
    if not (private or holds_secrets(path)):
        return line
    for pair in (_PAIR.match(line, each.start()) for each in re.finditer(r"(?<![\w.-])[\w.-]", line[:1000])):
        if not pair or _VERSION.fullmatch(pair["value"]):
            continue
        plain = _HARMLESS.fullmatch(pair["value"].strip()) and not _VAULT.fullmatch(path.lower())
        if is_secret(pair["key"]) or (holds_secrets(path) and not plain):
            return line[: pair.start("value")] + HIDDEN if pair.start() < 40 or not holds_secrets(path) else HIDDEN
        if holds_secrets(path):
            return line
    if (
        holds_secrets(path)
        and line.strip()
        and not re.fullmatch(r"\s*(?:#[\w\s.,']*|\[.*\]|[\w.-]{1,30}[=:]\s*)", line)
    ):
        return HIDDEN
    return _LOGIN.sub(rf"\1{HIDDEN}", line)
