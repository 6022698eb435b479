"""What to call one row of a result, in each language in which the API has a word for it."""

from functools import cache

from sponda.explore.survey import Probe, Survey
from sponda.explore.words import has, leaf, parts, singulars_in, subjects
from sponda.lang import FOLDER, LANGUAGES, fold


@cache
def _glossed(lang: str) -> frozenset[str]:
    lines = (line for path in FOLDER.glob(f"{lang}/glossary/*.txt") for line in path.read_text("utf-8").splitlines())
    return frozenset(fold(line.partition("=")[0].strip()) for line in lines)


def _singular(survey: Survey, lang: str, word: str) -> str:
    # Where a language has a glossary, a singular needs a witness: most of its words end like plurals.
    forms, listed = singulars_in(lang, word), _glossed(lang)
    known = [each for each in forms if each in survey.vocabulary] + [each for each in forms if each in listed]
    return "" if word in listed else next(iter(known if listed else known + forms), "")


def is_plural(survey: Survey, word: str) -> bool:
    return has(word, "countables") or any(_singular(survey, lang, word) for lang in LANGUAGES)


def noun_of(survey: Survey, probe: Probe) -> dict[str, list[str]]:
    """The singular and the plural, from the name of the rows, the path or the operation."""
    found: dict[str, list[str]] = {}
    last = probe.operation.path.rstrip("/").rpartition("/")[2]
    resources = [leaf(probe.within)] if probe.within else [leaf(probe.main or ""), "" if "{" in last else last]
    for name in resources if probe.within else [*resources, probe.name]:
        for word, lang in ((word, lang) for word in subjects(name) for lang in LANGUAGES):
            if lang not in found and (singular := _singular(survey, lang, word)):
                words = _phrase(lang, name, word) if name in resources else (word,)
                found[lang] = [" ".join(singular if each == word else each for each in words), " ".join(words)]
    return found


def _phrase(lang: str, name: str, head: str) -> tuple[str, ...]:
    """All of a name such as `work-orders`, if only its head changes with number."""
    others = [word for word in subjects(name) if word != head]
    plain = not has(name, "verbs", "envelopes", "identifiers") and not any(singulars_in(lang, each) for each in others)
    return parts(name) if others and plain else (head,)
