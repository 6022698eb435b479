from datetime import datetime

import pytest

from sponda import Toolkit
from sponda.models.encoder import shared_encoder
from sponda.routing.follow_up import Earlier
from sponda.routing.interpreter import Interpreter


def list_ships():
    """List the ships."""


def elenco_navi():
    """Elenca le navi della flotta."""


@pytest.mark.parametrize(
    ("tool", "text", "before", "lang"),
    [
        (list_ships, "ships per master", "", "en"),
        (list_ships, "ships per master", "en", "en"),
        (list_ships, "ships per master", "it", "it"),
        (list_ships, "navi per master", "", "it"),
        (list_ships, "quante ships per master", "en", "it"),
        (elenco_navi, "navi in porto", "", "it"),
        (elenco_navi, "navi per armatore", "", "it"),
        (elenco_navi, "count navi per armatore", "it", "en"),
    ],
)
def test_a_word_that_both_languages_have_decides_last(tool, text, before, lang):
    interpreter = Interpreter(Toolkit([tool]), {}, shared_encoder())
    assert interpreter.interpret(text, datetime(2026, 2, 25), Earlier(before)).lang == lang
