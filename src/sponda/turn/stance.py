"""Whether a message to a toolkit with groups orders anything.

The classifier knows what a message is about, and "don't delete it" is about deleting. Its orders may have any verb or
none, so a clause counts as one unless it shows itself to be something else.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from sponda.lang import LANGUAGES, load
from sponda.lang.acts import Verb, verb_of
from sponda.lang.lexicon import is_verb_form
from sponda.language.mood import has, mood_of, phrase_at, unquoted
from sponda.language.spans import Token

Kind = Literal[
    "order", "plain", "wish", "statement",  # with a known verb, with none, "x should be 3", and "x is 2"
    "doubt",  # an order that is taken back, or that waits on a condition
    "maybe",  # "can I delete it?", "delete it?"
    "prohibition", "how", "past", "question", "report",
    "other",  # a supposition, or somebody's words
]  # fmt: skip
_WANTING: tuple[Kind, ...] = ("order", "plain", "wish", "statement")
_CODE = re.compile(r"""[^\s"'`“”«»,;:?!]*(?:\w[./_=-]+\w|[/*]|\B[.-]\w)[^\s"'`“”«»,;:?!]*(?<!\.)""")
_MARKS = frozenset(",;:.?!")
_MOST_CHARACTERS = 1000
_SUBJECT = 3  # the most words before a verb that is reported


@dataclass(frozen=True)
class Clause:
    text: str
    kind: Kind


@dataclass(frozen=True)
class Stance:
    clauses: tuple[Clause, ...]
    lang: str = LANGUAGES[0]

    def said(self, *kinds: Kind) -> str:
        return " ".join(each.text for each in self.clauses if each.kind in kinds).strip(" ,;")

    @property
    def kind(self) -> Kind:
        """`order` if it may be carried out. Beside a clause of another kind, a mere statement is none."""
        kinds = [each.kind for each in self.clauses]
        others = [each for each in kinds if each not in _WANTING]
        if "doubt" in kinds:
            return "doubt"
        wanted = self.said("order", "plain") or (self.said("wish") and set(others) == {"report"})
        return "order" if wanted or not others else "prohibition" if "prohibition" in others else others[-1]

    @property
    def is_mixed(self) -> bool:
        return any(each.kind not in _WANTING for each in self.clauses)

    @property
    def names_a_change(self) -> bool:
        words = (each.text for clause in self.clauses for each in unquoted(prose(clause.text)))
        return any((verb := verb_of(each, self.lang)).kinds and "light" not in verb.kinds for each in words)

    @property
    def points(self) -> bool:
        """Whether what it allows has a pronoun, which may stand for a thing in what it forbids."""
        tokens = unquoted(prose(self.allowed))
        return has(tokens, self.lang, "pronouns", "values") or any(
            verb_of(each.text, self.lang).pronoun for each in tokens
        )

    @property
    def allowed(self) -> str:
        """The message without what it forbids."""
        return self.said(*(each.kind for each in self.clauses if each.kind != "prohibition"))


def prose(text: str) -> str:
    """With each path, option and identifier made one meaningless word of the same length."""
    return _CODE.sub(lambda code: "x" * len(code[0]), text)


def after(tokens: Sequence[Token], lang: str, *lists: tuple[str, str]) -> Sequence[Token]:
    """The tokens that follow any opening phrases of those lists, each given by its name and its table."""
    while tokens and (step := max(tokens[0].text in _MARKS, *(phrase_at(tokens, 0, lang, *each) for each in lists))):
        tokens = tokens[step:]
    return tokens


def stance_of(text: str, lang: str) -> Stance:
    """A short message's language is a guess, so any other may still show that it is no order."""
    stances = [_stance(text, each) for each in dict.fromkeys((lang, *LANGUAGES))]
    sure = (each for each in stances[1:] if each.kind in ("prohibition", "how", "other"))
    return stances[0] if stances[0].is_mixed or stances[0].said("order") else next(sure, stances[0])


def _stance(text: str, lang: str) -> Stance:
    plain, clauses = prose(text[:_MOST_CHARACTERS]), list[Clause]()
    scope: Kind | None = None  # of a supposition or a report, over the rest of its sentence
    condition = False
    for tokens in _cut(plain, lang):
        own, mark = after(tokens, lang, ("polite", "mood")), tokens[-1].text
        ordered = any(each.kind in ("order", "plain") for each in clauses)
        if not own:
            continue
        kind = scope or _kind(tokens, plain, lang)
        if (not after(own, lang, ("polite", "mood"), ("withdrawals", "stance")) and ordered) or (
            kind == "order" and condition
        ):
            kind = "doubt"
        elif kind == "plain" and not after(own, lang, ("corrections", "leaning"), ("openers", "leaning")):
            continue
        if mark == ":" and kind in ("order", "plain") and (kind == "order" or own[2:]):
            # What follows is the text to write, and may say anything.
            return Stance((*clauses, Clause(text[tokens[0].start :], kind)), lang)
        clauses.append(Clause(text[tokens[0].start : tokens[-1].end], kind))
        goes_on = mark not in ".?!"
        supposes = phrase_at(own, 0, lang, "supposes", "stance") or _quotes(own, lang)
        scope = "other" if goes_on and (scope or supposes) else None
        condition = goes_on and bool(phrase_at(own, 0, lang, "conditions"))
    return Stance(tuple(clauses), lang)


def _cut(text: str, lang: str) -> Iterator[Sequence[Token]]:
    """Clauses, each with the mark that ends it."""
    tokens = unquoted(text)
    starts = [
        at
        for at, (last, token) in enumerate(pairwise(tokens), 1)
        if (last.text in _MARKS and token.text not in _MARKS)
        or re.search(r"\n|\s[-–—]\s", text[last.end : token.start])
        or phrase_at(tokens, at, lang, "joints", "stance")
    ]
    yield from (tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)]) if start < end)


def _changes(verb: Verb) -> bool:
    return bool(verb.kinds)


def _kind(tokens: Sequence[Token], text: str, lang: str) -> Kind:
    openings = (("polite", "mood"), ("corrections", "leaning"))
    own = after(tokens, lang, *openings)
    own = after(own[1:], lang, *openings) if own and phrase_at(own[:1], 0, lang, "joints", "stance") else own
    framed = after(own, lang, ("polite", "mood"), ("frames", "mood"))

    def opens(name: str, table: str = "stance") -> bool:
        return bool(phrase_at(own, 0, lang, name, table) or phrase_at(framed, 0, lang, name, table))

    if not own:
        return "plain"
    mood = mood_of(text[own[0].start : own[-1].end], lang, _changes, lambda _: False)
    asks = any(each.text == "?" for each in tokens)
    if opens("sparing"):
        return (
            "doubt"
            if any(_is_verb(each, lang) and verb_of(each.text, lang).kinds for each in own[2:])
            else "prohibition"
        )
    if opens("forbids") and _forbids(own, lang):
        return "prohibition"
    if opens("how") and not opens("measures"):
        return "how"
    if opens("supposes") or _quotes(own, lang) or (own[0].text == '"' and _is_only_cited(own, lang)):
        return "other"
    requests = len(framed) < len(own) or has(tokens[: -len(own)], lang, "frames")
    softened = has(tokens, lang, "polite") and _is_verb(own[0], lang) and not opens("questions", "mood")
    if mood.kind == "order" and (requests or softened or not asks):
        return "order"
    if has(own, lang, "forbidden", "stance"):
        return "prohibition"
    if requests or softened:
        return "plain"
    if opens("permits"):
        return "maybe"
    if opens("pasts") and (asks or mood.kind == "question"):
        return "past"
    if opens("questions", "mood") and (asks or not opens("equivocal")):
        return "question"
    if asks:
        return "plain" if phrase_at(tokens, 0, lang, "favours", "stance") else "maybe"
    if _is_reported(own, lang):
        return "report"
    if has(own, lang, "wishes", "stance") and not _is_verb(own[0], lang):
        return "wish"
    states = has(own, lang, "statements") or has(own, lang, "denials")
    return "statement" if states and not _is_verb(own[0], lang) else "plain"


def _is_verb(token: Token, lang: str) -> bool:
    verb = verb_of(token.text, lang)
    return verb.orders and (bool(verb.kinds) or is_verb_form(token.text, lang))


def _forbids(own: Sequence[Token], lang: str) -> bool:
    """A lone "non" forbids only before a verb that can order: "non funziona" complains."""
    if phrase_at(own, 0, lang, "wanting", "stance") and has(own, lang, "no_longer", "stance"):
        return False
    if not phrase_at(own, 0, lang, "negators", "stance"):
        return True
    rest = after(own[1:], lang, ("polite", "mood"))
    verb = verb_of(rest[0].text, lang) if rest else None
    infinitive = bool(rest and re.search(load(lang, "orders")["infinitive"], rest[0].text))
    return (
        infinitive or bool(verb and verb.kinds) or has(rest[:3], lang, "frames") or has(own, lang, "speech", "stance")
    )


def _quotes(own: Sequence[Token], lang: str) -> bool:
    """Somebody's words are coming: "Mara said: …", "the guide says to …"."""
    for at in () if _is_verb(own[0], lang) else range(1, min(len(own), _SUBJECT + 2)):
        if step := phrase_at(own, at, lang, "speech", "stance"):
            rest = own[at + step :]
            ends = all(each.text in ":," for each in rest)
            return ends or bool(phrase_at(rest, 0, lang, "relays", "stance")) or _is_verb(rest[0], lang)
    return False


def _is_only_cited(own: Sequence[Token], lang: str) -> bool:
    """A quoted order with nothing to be done about it."""
    alone = all(each.text in _MARKS for each in own[1:]) or has(own[1:], lang, "speech", "stance")
    return alone and _cites_an_order(own[0], lang)


def _is_reported(own: Sequence[Token], lang: str) -> bool:
    """Someone has done it already, or only speaks of it."""
    if has(own, lang, "wishes", "stance") or _is_verb(own[0], lang):
        return False
    for at, token in enumerate(own[1 : _SUBJECT + 1], 1):
        verb = verb_of(token.text, lang)
        if verb.kinds and not verb.orders and is_verb_form(token.text, lang):
            named = own[at - 1].written.istitle()
            return named or any(has(own[:at], lang, name, "stance") for name in ("doers", "pasts"))
    return has(own, lang, "speech", "stance") and any(_cites_an_order(each, lang) for each in own)


def _cites_an_order(token: Token, lang: str) -> bool:
    inner = unquoted(prose(token.written)) if token.text == '"' else ()
    return bool(inner[1:]) and _is_verb(inner[0], lang)
