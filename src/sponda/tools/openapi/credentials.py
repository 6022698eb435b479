"""The credentials for an operation, each in the scheme that fits it, read from the environment at each call."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field

from sponda.errors import SpondaError
from sponda.tools.openapi.schemes import Scheme
from sponda.tools.openapi.settings import OpenApiSource
from sponda.tools.origin import Origin

DEFAULT_VARIABLES = {"bearer": "SPONDA_API_TOKEN", "api_key": "SPONDA_API_KEY", "basic": "SPONDA_API_BASIC"}


@dataclass(frozen=True)
class Credential:
    scheme: Scheme
    value: str = field(repr=False)


_UNDECLARED = {
    "bearer": Scheme("bearer", prefix="Bearer"),
    "api_key": Scheme("api_key", name="X-API-Key"),
    "basic": Scheme("basic"),
}
# What one API calls a token, another calls a key.
_AKIN = {"bearer": "api_key", "api_key": "bearer"}

Filled = list[tuple[Scheme, str]]  # each scheme, and the kind of credential that it gets


def _named(source: OpenApiSource) -> dict[str, str]:
    named = {"bearer": source.bearer_env, "api_key": source.api_key_env, "basic": source.basic_env}
    return {kind: variable for kind, variable in named.items() if variable}


def _defaults(origin: Origin) -> dict[str, str]:
    """The variables of a source that names none. The bare ones do not say whose they are, so they serve a lone API."""
    suffix = re.sub(r"[^A-Z0-9]+", "_", origin.name.upper())
    own = {kind: f"{name}_{suffix}" for kind, name in DEFAULT_VARIABLES.items() if suffix}
    return DEFAULT_VARIABLES if origin.alone and not any(map(os.environ.get, own.values())) else own


def _refuse_unaddressed(security: list[list[Scheme]], origin: Origin) -> None:
    for kind in (scheme.kind for each in security for scheme in each):
        if not origin.alone and os.environ.get(bare := DEFAULT_VARIABLES[kind]):
            own = _defaults(origin).get(kind, f"a variable named by {kind}_env")
            raise SpondaError(f"{bare} is not sent when several APIs are loaded. Unset it, and use {own} for this one.")


def credentials(security: list[list[Scheme]], source: OpenApiSource, origin: Origin) -> list[Credential]:
    """The best alternative that the environment can meet. A default variable goes only where one is asked for.

    The document may ask, or else the API, with a 401.
    """
    if security == [[]]:
        return []
    named = _named(source)
    # A source that names any variable uses no default: that may be another API's.
    variables = named or _defaults(origin)
    secrets = {kind: secret for kind, name in variables.items() if (secret := os.environ.get(name, "").strip())}
    undeclared = list(secrets)[: None if named else origin.challenged and not security]
    schemes = _best(security, source, set(secrets)) or [(_UNDECLARED[kind], kind) for kind in undeclared]
    if named and not secrets and [] not in security:
        raise SpondaError(f"The environment has no {' or '.join(named.values())}. Set it to the API's credential.")
    if not (named or schemes or [] in security):
        _refuse_unaddressed(security, origin)
    return [Credential(each, _written(each, kind, secrets[kind], variables[kind], source)) for each, kind in schemes]


def headers_for(source: OpenApiSource, name: str) -> dict[str, str]:
    """The credential of a lone source, for a server that wants it before it gives its document."""
    found = credentials([], source, Origin("", name, challenged=True))
    return {each.scheme.name: each.value for each in found}


def _best(security: list[list[Scheme]], source: OpenApiSource, given: set[str]) -> Filled:
    if source.scheme:
        chosen = [each for each in security if any(scheme.title == source.scheme for scheme in each)]
    else:
        chosen = [each for each in security if not all(scheme.aside for scheme in each)]

    def kind_for(scheme: Scheme, *, alone: bool) -> str:
        # A variable that the source names says where it goes, unless the document has a way to fill that header.
        fits = source.scheme or scheme.is_authorization or not (_named(source) or scheme.location == "cookie")
        return _AKIN.get(scheme.kind, "") if scheme.kind not in given and alone and fits else scheme.kind

    filled = ([(scheme, kind_for(scheme, alone=len(each) == 1)) for scheme in each] for each in chosen)
    return min((each for each in filled if each and all(kind in given for _, kind in each)), key=_flaws, default=[])


def _flaws(filled: Filled) -> tuple[bool, ...]:
    """Worst first. A cookie holds a session, and an address ends up in logs."""
    each = [
        (one.location == "cookie", one.deprecated, one.kind != kind, one.location == "query") for one, kind in filled
    ]
    return tuple(map(any, zip(*each, strict=True)))


def _written(scheme: Scheme, kind: str, secret: str, variable: str, source: OpenApiSource) -> str:
    if not secret.isprintable():
        raise SpondaError(f"{variable} holds a line break or a control character. Set it to the credential alone.")
    if scheme.kind == "basic":
        if ":" not in secret:
            raise SpondaError(f"{variable} must be user:password.")
        return f"Basic {b64encode(secret.encode()).decode()}"
    prefix = scheme.prefix or ("Bearer" if kind == "bearer" and scheme.is_authorization else "")
    if source.prefix is not None and scheme.location == "header":
        prefix = source.prefix
    # A credential with a space in it brings its own prefix.
    return f"{prefix}{'' if prefix.endswith('=') else ' '}{secret}" if prefix and " " not in secret else secret


def advice(security: list[list[Scheme]], source: OpenApiSource, origin: Origin) -> str:
    """What to do about a 401."""
    defaults = _defaults(origin)
    asked = dict.fromkeys(defaults[scheme.kind] for each in security for scheme in each if defaults)
    if variables := list(_named(source).values()) or list(asked):
        return f"Check the credential in {' or '.join(variables)}."
    return "Name the variable that holds the credential in bearer_env, api_key_env or basic_env."
