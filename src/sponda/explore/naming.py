"""What to call one row of a result, in each language in which the API has a word for it."""

import re
from functools import cache
from itertools import dropwhile, takewhile

from sponda.explore.summaries import is_foreign
from sponda.explore.survey import Probe, Survey
from sponda.explore.words import has, leaf, only, parts, singulars_in, subjects
from sponda.lang import FOLDER, LANGUAGES, fold
from sponda.lang.lexicon import plural_of
from sponda.lang.words import language_of, word_class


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


def noun_of(survey: Survey, probe: Probe, *, described: bool = True) -> dict[str, list[str]]:
    """The singular and the plural, from the name of the rows, the path or the operation, or else from the summary."""
    found: dict[str, list[str]] = {}
    last = probe.operation.path.rstrip("/").rpartition("/")[2]
    resources = [leaf(probe.within)] if probe.within else [leaf(probe.main or ""), "" if "{" in last else last]
    for name in resources if probe.within else [*resources, probe.name]:
        for word, lang in ((word, lang) for word in subjects(name) for lang in LANGUAGES):
            if lang not in found and (singular := _singular(survey, lang, word)):
                words = _phrase(lang, name, word) if name in resources else (word,)
                found[lang] = [" ".join(singular if each == word else each for each in words), " ".join(words)]
    return found or (_from_summary(survey, probe.tool.summary) if described and is_foreign(probe) else {})


def collection_noun(survey: Survey, probe: Probe) -> tuple[dict[str, list[str]], list[str]]:
    """What a listing's path calls its rows, spelt out where the summary does so, and their other names."""
    own = probe.operation.path.rpartition("}")[2].split("/")
    segments = [each for each in own if subjects(each) and not only(each, "verbs", "searches")]
    if not segments:
        return _from_summary(survey, probe.tool.summary), []
    words = tuple(each for each in parts(segments[-1]) if not has(each, "verbs"))
    lang, singular = next(((lang, one) for lang in LANGUAGES if (one := _singular(survey, lang, words[-1]))), ("", ""))
    if not singular:
        # A last word that is no plural picks some of the things before it, or else names one thing.
        picks = "}" in probe.operation.path or segments[1:] or len(words) > 1
        return ({} if picks else {LANGUAGES[0]: [words[0], plural_of(words[0], LANGUAGES[0])]}), []
    short, said = [" ".join((*words[:-1], singular)), " ".join(words)], parts(probe.tool.summary)
    for word, following in zip(said, (*said[1:], ""), strict=False) if len(words) == 1 else ():
        if word.startswith(singular) and len(word) > len(words[0]) + 1 and (one := _singular(survey, lang, word)):
            return {lang: [one, word]}, short[:1]
        if word == singular and following not in word_class("function") and (one := _singular(survey, lang, following)):
            return {lang: [f"{word} {one}", f"{word} {following}"]}, [singular]
    return {lang: short}, []


def _from_summary(survey: Survey, summary: str) -> dict[str, list[str]]:
    """The plural that it starts with: `orders` in "List the open orders of a mill"."""
    words = parts(re.split(r"[,:;(.]", summary)[0])
    lang = language_of(parts(summary), LANGUAGES[0])
    words = words[1:] if has("".join(words[1:2]), "articles") else words
    opening = dropwhile(lambda word: has(word, "verbs", "articles") or word in word_class("function"), words)
    for word in takewhile(lambda word: word not in word_class("function"), opening):
        if (singular := _singular(survey, lang, word)) and not has(singular, "verbs", "envelopes"):
            return {lang: [singular, word]}
    return {}


def said_in(description: str) -> str:
    """What a parameter's description says that it identifies."""
    first = re.split(r"[,:;(.]", description)[0]
    words = [word for word in subjects(first) if not has(word, "names")]
    return " ".join(words) if len(words) <= 2 and has(first, "identifiers", "names") else ""


def _phrase(lang: str, name: str, head: str) -> tuple[str, ...]:
    """All of a name such as `work-orders`, if only its head changes with number."""
    others = [word for word in subjects(name) if word != head]
    plain = not has(name, "verbs", "envelopes", "identifiers") and not any(singulars_in(lang, each) for each in others)
    return parts(name) if others and plain else (head,)
