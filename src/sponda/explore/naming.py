"""What to call one row of a result, in each language in which the API has a word for it."""

from functools import cache

from sponda.explore.survey import Probe, Survey
from sponda.explore.words import leaf, singulars_in, subjects
from sponda.lang import FOLDER, LANGUAGES, fold


@cache
def _glossed(lang: str) -> frozenset[str]:
    lines = (line for path in FOLDER.glob(f"{lang}/glossary/*.txt") for line in path.read_text("utf-8").splitlines())
    return frozenset(fold(line.partition("=")[0].strip()) for line in lines)


def noun_of(survey: Survey, probe: Probe) -> dict[str, list[str]]:
    """The singular and the plural, from the name of the rows, the path or the operation."""
    found: dict[str, list[str]] = {}
    last = probe.operation.path.rstrip("/").rpartition("/")[2]
    for word in (
        word for name in (leaf(probe.main or ""), "" if "{" in last else last, probe.name) for word in subjects(name)
    ):
        for lang in (lang for lang in LANGUAGES if lang not in found):
            # Where a language has a glossary, a singular needs a witness: most of its words end like plurals.
            forms, listed = singulars_in(lang, word), _glossed(lang)
            known = [each for each in forms if each in survey.vocabulary] + [each for each in forms if each in listed]
            if word not in listed and (singulars := known if listed else known + forms):
                found[lang] = [singulars[0], word]
    return found
