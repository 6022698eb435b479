"""Whether a message to a toolkit with groups orders anything.

The classifier knows what a message is about, and "don't delete it" is about deleting. Its orders may have any verb or
none, so a clause counts as one unless it shows itself to be something else.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sponda.lang import LANGUAGES
from sponda.lang.acts import verb_of
from sponda.language.mood import has, phrase_at, unquoted
from sponda.language.spans import Token
from sponda.turn.grouped.clauses import MARKS, Kind, after, is_a_change, kind_of, prose, quotes

_WANTING: tuple[Kind, ...] = ("order", "plain", "wish", "statement")
_MOST_CHARACTERS = 1000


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
        """`order` if it may be carried out. A mere statement is none."""
        kinds = [each.kind for each in self.clauses]
        others = [each for each in kinds if each not in _WANTING]
        if "doubt" in kinds:
            return "doubt"
        if self.said("order", "plain") or (self.said("wish") and set(others) <= {"report", "exclusion"}) or not kinds:
            return "order"
        return "prohibition" if self.forbidden else (others or kinds)[-1]

    @property
    def forbidden(self) -> str:
        return self.said("prohibition", "exclusion")

    @property
    def is_mixed(self) -> bool:
        return any(each.kind not in _WANTING for each in self.clauses)

    @property
    def names_a_change(self) -> bool:
        return any(is_a_change(each, self.lang) for clause in self.clauses for each in unquoted(prose(clause.text)))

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
        return self.said(*(each.kind for each in self.clauses if each.kind not in ("prohibition", "exclusion")))


def as_ordered(text: str, lang: str) -> str:
    """Without the words that made a question of it: "how do I…?", "can I…?"."""
    tokens = after(unquoted(prose(text)), lang, ("polite", "mood"))
    asking = max(phrase_at(tokens, 0, lang, name, "stance") for name in ("how", "permits"))
    return text[tokens[asking].start :].rstrip("? ") if 0 < asking < len(tokens) else text


def without_quoted_orders(text: str, lang: str) -> str:
    """In `add "never delete this"`, the quotation is only text."""
    for token in reversed([each for each in unquoted(text) if each.text == '"' and " " in each.written]):
        if any(is_a_change(each, lang) for each in unquoted(prose(token.written))):
            text = f'{text[: token.start]}"lorem ipsum"{text[token.end :]}'
    return text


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
        kind = scope or kind_of(tokens, plain, lang)
        withdraws = not after(own, lang, ("polite", "mood"), ("withdrawals", "stance"))
        if (withdraws and ordered) or (kind == "order" and condition and not withdraws):
            kind = "doubt"
        elif (withdraws and kind != "prohibition") or not after(
            own, lang, ("corrections", "leaning"), ("openers", "leaning"), ("emphasis", "stance")
        ):
            continue
        if mark == ":" and kind in ("order", "plain") and (kind == "order" or own[2:]):
            # What follows is the text to write, and may say anything.
            return Stance((*clauses, Clause(text[tokens[0].start :], kind)), lang)
        clauses.append(Clause(text[tokens[0].start : tokens[-1].end], kind))
        goes_on = mark not in ".?!"
        supposes = phrase_at(own, 0, lang, "supposes", "stance") or quotes(own, lang)
        scope = "other" if goes_on and (scope or supposes) else None
        condition = goes_on and bool(phrase_at(own, 0, lang, "conditions"))
    return Stance(tuple(clauses), lang)


def _cut(text: str, lang: str) -> Iterator[Sequence[Token]]:
    """Clauses, each with the mark that ends it."""
    tokens = unquoted(text)
    starts = [
        at
        for at, (last, token) in enumerate(pairwise(tokens), 1)
        if (last.text in MARKS and token.text not in MARKS)
        or re.search(r"\n|\s[-–—]\s", text[last.end : token.start])
        or phrase_at(tokens, at, lang, "joints", "stance")
    ]
    yield from (tokens[start:end] for start, end in pairwise([0, *starts, len(tokens)]) if start < end)
