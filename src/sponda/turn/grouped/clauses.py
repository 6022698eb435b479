"""What one clause does: order, forbid, suppose, ask or tell."""

import re
from collections.abc import Sequence
from typing import Literal

from sponda.lang import load
from sponda.lang.acts import verb_of
from sponda.lang.lexicon import is_verb_form
from sponda.language.mood import has, mood_of, phrase_at, unquoted
from sponda.language.spans import Token

Kind = Literal[
    "order", "plain", "wish", "statement",  # with a known verb, with none, "x should be 3", and "x is 2"
    "doubt",  # an order that is taken back, or that waits on a condition
    "maybe",  # "can I delete it?", "delete it?"
    "exclusion",  # "not that one", "keep the rest"
    "prohibition", "how", "past", "question", "report",
    "other",  # a supposition, or somebody's words
]  # fmt: skip
_CODE = re.compile(r"""[^\s"'`“”«»,;:?!]*(?:\w[./_=-]+\w|[/*]|\B[.-]\w)[^\s"'`“”«»,;:?!]*(?<!\.)""")
MARKS = frozenset(",;:.?!")
_SUBJECT = 3  # the most words before a verb that is reported


def prose(text: str) -> str:
    """With each path, option and identifier made one meaningless word of the same length."""
    return _CODE.sub(lambda code: "x" * len(code[0]), text)


def after(tokens: Sequence[Token], lang: str, *lists: tuple[str, str]) -> Sequence[Token]:
    """The tokens that follow any opening phrases of those lists, each given by its name and its table."""
    while tokens and (step := max(tokens[0].text in MARKS, *(phrase_at(tokens, 0, lang, *each) for each in lists))):
        tokens = tokens[step:]
    return tokens


def kind_of(tokens: Sequence[Token], text: str, lang: str) -> Kind:
    """`tokens` are one clause of `text`."""
    openings = (("polite", "mood"), ("corrections", "leaning"), ("emphasis", "stance"))
    own = after(tokens, lang, *openings)
    own = after(own[1:], lang, *openings) if own and phrase_at(own[:1], 0, lang, "joints", "stance") else own
    framed = after(own, lang, ("polite", "mood"), ("frames", "mood"))

    def opens(name: str, table: str = "stance") -> bool:
        return bool(phrase_at(own, 0, lang, name, table) or phrase_at(framed, 0, lang, name, table))

    if not own:
        return "plain"
    if opens("sparing"):
        return "doubt" if any(is_a_change(each, lang) and _is_verb(each, lang) for each in own[2:]) else "prohibition"
    if any(_forbids(tokens[at:], lang) for at in (*range(len(tokens) - len(own) + 1), len(tokens) - len(framed))):
        return "prohibition"
    if (opens("keeps") or opens("excludes")) and not any(
        phrase_at(each, 1, lang, "unkept", "stance") for each in (own, framed)
    ):
        return "exclusion"
    by_verb = phrase_at(own, 0, lang, "in_what_way", "stance") and own[1:] and is_a_change(own[1], lang)
    if (opens("how") and not opens("measures")) or by_verb:
        return "how"
    if opens("supposes") or quotes(own, lang) or (own[0].text == '"' and _is_only_cited(own, lang)):
        return "other"
    mood = mood_of(text[own[0].start : own[-1].end], lang, lambda verb: bool(verb.kinds), lambda _: False)
    asks = any(each.text == "?" for each in tokens)
    requests = len(framed) < len(own) or has(tokens[: -len(own)], lang, "frames")
    softened = has(tokens, lang, "polite") and _is_verb(own[0], lang) and not opens("questions", "mood")
    if not _is_verb(own[0], lang) and _forbids_within(own, lang):
        return "prohibition"
    if mood.kind == "order" and (requests or softened or not asks):
        return "order"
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
    return "plain" if _is_verb(own[0], lang) else _statement(own, lang)


def _statement(own: Sequence[Token], lang: str) -> Kind:
    if has(own, lang, "wishes", "stance"):
        return "wish"
    if _is_reported(own, lang) or has(own[: _SUBJECT + 2], lang, "intends", "stance"):
        return "report"
    subject = own[: _SUBJECT + 1]
    return "statement" if has(subject, lang, "being", "stance") and not has(subject[1:], lang, "relatives") else "plain"


def is_a_change(token: Token, lang: str) -> bool:
    kinds = verb_of(token.text, lang).kinds
    return bool(kinds) and kinds.isdisjoint(("light", "refund", "book"))


def _forbids_within(own: Sequence[Token], lang: str) -> bool:
    """After the thing: "a.txt must not be deleted", "a.txt non cancellarlo", "the logs you must not delete"."""
    ends = ((at, at + phrase_at(own, at, lang, "forbids", "stance")) for at in range(1, len(own)))
    verbs = (after(own[end:], lang, ("polite", "mood"))[:1] for at, end in ends if end > at)
    ordering = (each for verb in verbs for each in verb if is_a_change(each, lang))
    return has(own, lang, "forbidden", "stance") or any(
        _is_infinitive(each, lang) or not load(lang, "orders")["imperatives"] for each in ordering
    )


def _is_infinitive(token: Token, lang: str) -> bool:
    return bool(re.search(load(lang, "orders")["infinitive"], token.text))


def _is_verb(token: Token, lang: str) -> bool:
    verb = verb_of(token.text, lang)
    return verb.orders and (
        bool(verb.kinds) or has([token], lang, "requests", "leaning") or is_verb_form(token.text, lang)
    )


def _forbids(own: Sequence[Token], lang: str) -> bool:
    """A lone "non" forbids only before a verb that can order: "non funziona" complains."""
    if not (length := phrase_at(own, 0, lang, "forbids", "stance")):
        return False
    if phrase_at(own, 0, lang, "wanting", "stance") and has(own, lang, "no_longer", "stance"):
        return False
    if phrase_at(own, 0, lang, "forgetting", "stance"):
        return False
    if length > phrase_at(own, 0, lang, "negators", "stance"):
        return True
    rest = after(own[1:], lang, ("polite", "mood"))
    ordering = any(_is_infinitive(each, lang) or is_a_change(each, lang) for each in rest[:1])
    return ordering or has(rest[:_SUBJECT], lang, "frames") or has(own, lang, "speech", "stance")


def quotes(own: Sequence[Token], lang: str) -> bool:
    """Somebody's words are coming: "Mara said: …", "the guide says to …"."""
    for at in () if _is_verb(own[0], lang) else range(1, min(len(own), _SUBJECT + 2)):
        if step := phrase_at(own, at, lang, "speech", "stance"):
            rest = own[at + step :]
            ends = all(each.text in ":," for each in rest)
            return ends or bool(phrase_at(rest, 0, lang, "relays", "stance")) or _is_verb(rest[0], lang)
    return False


def _is_only_cited(own: Sequence[Token], lang: str) -> bool:
    """A quoted order with nothing to be done about it."""
    alone = all(each.text in MARKS for each in own[1:]) or has(own[1:], lang, "speech", "stance")
    return alone and _cites_an_order(own[0], lang)


def _is_reported(own: Sequence[Token], lang: str) -> bool:
    """Someone has done it already, or only speaks of it."""
    for at, token in enumerate(own[1 : _SUBJECT + 1], 1):
        verb = verb_of(token.text, lang)
        if verb.kinds and not verb.orders and is_verb_form(token.text, lang):
            named = own[at - 1].written.istitle()
            return named or any(has(own[:at], lang, name, "stance") for name in ("doers", "pasts"))
    return has(own, lang, "speech", "stance") and any(_cites_an_order(each, lang) for each in own)


def _cites_an_order(token: Token, lang: str) -> bool:
    inner = unquoted(prose(token.written)) if token.text == '"' else ()
    return bool(inner[1:]) and _is_verb(inner[0], lang)
