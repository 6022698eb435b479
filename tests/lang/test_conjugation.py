"""A word is looked up among a few verbs, and none that has it is missed."""

import pytest

from sponda.lang import fold
from sponda.lang.acts import mended, verb_of
from sponda.lang.lexicon import Conjugable, conjugated, infinitives, verbs_of


def test_every_form_leads_back_to_its_verb():
    verbs = Conjugable(verbs_of("it"), "it")
    assert not [
        form for verb in verbs_of("it") for form in conjugated(verb, "it") if verb not in verbs.behind(fold(form))
    ]


@pytest.mark.parametrize(("word", "verb"), [("vanno", "andare"), ("acceso", "accendere"), ("carichiamo", "caricare")])
def test_a_form_that_leaves_the_stem_is_found(word, verb):
    assert verb in infinitives(word, "it")


@pytest.mark.parametrize(("word", "verb"), [("cancellali", "cancellare"), ("fai", "fare"), ("disdicilo", "disdire")])
def test_an_order_is_found_with_or_without_its_pronoun(word, verb):
    assert verb_of(word, "it").orders
    assert verb in verb_of(word, "it").words


def test_a_slip_is_mended_to_a_conjugated_form():
    assert mended("elimnate", "it") == "eliminate"
