"""The ways in which a document says that an operation takes a credential."""

import re
from dataclasses import dataclass
from functools import cache

from sponda.lang import LANGUAGES, fold, load
from sponda.lang.words import spaced, split
from sponda.schema import Json
from sponda.tools.openapi.parameters import Parameter
from sponda.tools.openapi.references import References, listed, mapping

_WORD, _QUOTE = r"([A-Za-z][\w-]{1,19})", "[\"'`“”‘’]"
_VALUE = r"(?:[<{\[$]|[A-Z_]{5,}|\w*\d\w*|x{3,})"
_LONGEST_DESCRIPTION = 2000


@dataclass(frozen=True)
class Scheme:
    """`title` is its name in the document. An `aside` takes no credential: a user to act as, a one-time code."""

    kind: str
    location: str = "header"
    name: str = "Authorization"
    title: str = ""
    prefix: str = ""
    aside: bool = False
    deprecated: bool = False

    @property
    def is_authorization(self) -> bool:
        return (self.location, self.name.lower()) == ("header", "authorization")


def defined_schemes(document: Json) -> Json:
    return mapping(document.get("securityDefinitions") or mapping(document.get("components")).get("securitySchemes"))


def schemes_of(operation: Json, refs: References) -> list[list[Scheme]]:
    """The alternatives. An empty one means that the operation is open to all; none, that the document is silent."""
    defined = defined_schemes(refs.document)
    demands = operation.get("security", refs.document.get("security") or None)
    if demands is None:
        demands = [{name: []} for name in defined]
    elif not demands:
        return [[]]
    found = ([_scheme(name, refs.resolve(defined.get(name))) for name in mapping(each)] for each in listed(demands))
    return [[scheme for scheme in each if scheme] for each in found if all(each)]


def is_key(parameter: Parameter, security: list[list[Scheme]]) -> bool:
    """Whether a parameter only repeats a credential, which a model must never be asked to write."""
    places = {(scheme.location, scheme.name.lower()) for each in security for scheme in each}
    return (parameter.location, parameter.name.lower()) in places


def _scheme(title: str, defined: Json) -> Scheme | None:
    kind = str(defined.get("scheme") if defined.get("type") == "http" else defined.get("type")).lower()
    if kind == "apikey" and defined.get("in") in ("header", "query", "cookie") and defined.get("name"):
        about = str(defined.get("description") or "")[:_LONGEST_DESCRIPTION]
        return _key(title, defined["in"], str(defined["name"]), about)
    if kind in ("bearer", "oauth2", "openidconnect"):
        return Scheme("bearer", title=title, prefix="Bearer")
    if defined.get("type") == "http" and kind in _listed("prefixes"):
        return Scheme("bearer", title=title, prefix=str(defined["scheme"]))
    return Scheme("basic", title=title) if kind == "basic" else None


@cache
def _key(title: str, location: str, name: str, about: str) -> Scheme:
    prefix = ""
    if location == "header" and name.lower() == "authorization":
        prefix = stated_prefix(about) or ("Bearer" if "bearer" in fold(f"{title} {about}") else "")
    elif location == "header":
        prefix = _named_prefix(about)
    aside, deprecated = _has(f"{title} {name}", "asides"), _has(about, "deprecations")
    return Scheme("api_key", location, name, title, prefix, aside, deprecated)


@cache
def _listed(kind: str) -> frozenset[str]:
    return frozenset(fold(word) for lang in LANGUAGES for word in load(lang, "api_words")["security"][kind].split())


def _has(text: str, kind: str) -> bool:
    return any(word.text in _listed(kind) for word in split(spaced(text)))


def _any_of(kind: str) -> str:
    return f"(?i:{'|'.join(map(re.escape, sorted(_listed(kind), key=len, reverse=True)))})"


def _named_prefix(about: str) -> str:
    """As in: must be prefixed with "Token". One that ends in `_` or `-` is how the key itself starts."""
    says, quoted, usual = _any_of("prefixing"), f"{_QUOTE}{_WORD}(?<![_-]) ?{_QUOTE}", _any_of("prefixes")
    patterns = (rf"\b{says}\b[^.\n]{{0,30}}?{quoted}", rf"{quoted} {says}\b", rf"\b{says}\b(?: \w+)?:? ({usual})\b")
    return next((found[1] for each in patterns if (found := re.search(each, about))), "")


def stated_prefix(about: str) -> str:
    """The word that a description puts before the credential in `Authorization`, by name or by example."""
    usual = _any_of("prefixes")
    patterns = (
        rf"(?i:authorization){_QUOTE}?: ?{_QUOTE}?{_WORD} {_VALUE}",
        rf"{_QUOTE}{_WORD} [<{{\[$]",
        rf"{_QUOTE}({usual})(?: \S*?)?{_QUOTE}",
        rf"\b({usual}) [<{{\[$]",
    )
    return _named_prefix(about) or next((found[1] for each in patterns if (found := re.search(each, about))), "")
