"""The credentials that an operation asks for, read from the environment at each call."""

import os
import re
from base64 import b64encode
from dataclasses import dataclass, field

from sponda.errors import SpondaError
from sponda.schema import Json
from sponda.tools.openapi.parameters import Parameter
from sponda.tools.openapi.references import References, listed, mapping
from sponda.tools.openapi.settings import OpenApiSource
from sponda.tools.origin import Origin

DEFAULT_VARIABLES = {"bearer": "SPONDA_API_TOKEN", "api_key": "SPONDA_API_KEY", "basic": "SPONDA_API_BASIC"}


@dataclass(frozen=True)
class Scheme:
    kind: str
    location: str = "header"
    name: str = "Authorization"


@dataclass(frozen=True)
class Credential:
    scheme: Scheme
    value: str = field(repr=False)


_UNDECLARED = {"bearer": Scheme("bearer"), "api_key": Scheme("api_key", name="X-API-Key"), "basic": Scheme("basic")}


def schemes_of(operation: Json, refs: References) -> list[list[Scheme]]:
    """The alternatives. An empty one means that the operation is open to all; none, that the document is silent."""
    document = refs.document
    defined = mapping(document.get("securityDefinitions") or mapping(document.get("components")).get("securitySchemes"))
    demands = operation.get("security", document.get("security") or None)
    if demands is None:
        demands = [{name: []} for name in defined]
    elif not demands:
        return [[]]
    alternatives = ([_scheme(refs.resolve(defined.get(name))) for name in mapping(each)] for each in listed(demands))
    return [[scheme for scheme in each if scheme] for each in alternatives if all(each)]


def _scheme(defined: Json) -> Scheme | None:
    kind = str(defined.get("scheme") if defined.get("type") == "http" else defined.get("type")).lower()
    if kind == "apikey" and defined.get("in") in ("header", "query", "cookie") and defined.get("name"):
        return Scheme("api_key", defined["in"], str(defined["name"]))
    if kind in ("bearer", "oauth2", "openidconnect"):
        return Scheme("bearer")
    return Scheme("basic") if kind == "basic" else None


def is_key(parameter: Parameter, security: list[list[Scheme]]) -> bool:
    """Whether a parameter only repeats a credential, which a model must never be asked to write."""
    places = {(scheme.location, scheme.name.lower()) for each in security for scheme in each}
    return (parameter.location, parameter.name.lower()) in places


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
    """The first alternative that the environment can meet. A default variable goes only where it is asked for."""
    if security == [[]]:
        return []
    named = _named(source)
    # A source that names any variable uses no default: that may be another API's.
    variables = named or _defaults(origin)
    secrets = {kind: secret for kind, name in variables.items() if (secret := os.environ.get(name, "").strip())}
    met = (each for each in security if each and all(scheme.kind in secrets for scheme in each))
    schemes = next(met, None) or [_UNDECLARED[kind] for kind in named if kind in secrets]
    if named and not secrets and [] not in security:
        raise SpondaError(f"The environment has no {' or '.join(named.values())}. Set it to the API's credential.")
    if not (named or schemes or [] in security):
        _refuse_unaddressed(security, origin)
    return [Credential(each, _written(each, secrets[each.kind], variables[each.kind])) for each in schemes]


def _written(scheme: Scheme, secret: str, variable: str) -> str:
    if not secret.isprintable():
        raise SpondaError(f"{variable} holds a line break or a control character. Set it to the credential alone.")
    if scheme.kind == "basic":
        if ":" not in secret:
            raise SpondaError(f"{variable} must be user:password.")
        return f"Basic {b64encode(secret.encode()).decode()}"
    return f"Bearer {secret.removeprefix('Bearer ')}" if scheme.kind == "bearer" else secret


def advice(security: list[list[Scheme]], source: OpenApiSource, origin: Origin) -> str:
    """What to do about a 401."""
    defaults = _defaults(origin)
    asked = dict.fromkeys(defaults[scheme.kind] for each in security for scheme in each if defaults)
    if variables := list(_named(source).values()) or list(asked):
        return f"Check the credential in {' or '.join(variables)}."
    return "Name the variable that holds the credential in bearer_env, api_key_env or basic_env."
