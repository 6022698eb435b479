"""What each language's `eval.toml` says."""

from functools import cache

from sponda.lang import LANGUAGES, fold, load


@cache
def listed(name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fold(word) for lang in LANGUAGES for word in load(lang, "eval")[name].split()))


@cache
def other_names() -> dict[str, str]:
    """Each other name for a key of a case, with that key."""
    tables = (load(lang, "eval")["keys"] for lang in LANGUAGES)
    return {name: key for table in tables for key, names in table.items() for name in names.split()}
