"""What a `$ref` stands for."""

from typing import Any

from sponda.schema.kinds import Json


def look_up(reference: str, document: Json) -> Any:
    """The part of `document` that a JSON pointer names, or None. Nothing is ever fetched."""
    # Slow to import, and most functions' schemas have no reference.
    from referencing import Registry, Resource
    from referencing.exceptions import Unresolvable

    try:
        return Registry().resolver_with_root(Resource.opaque(document)).lookup(reference).contents
    except (Unresolvable, TypeError, ValueError):  # The last two: a step into a number, or a name in a list.
        return None
