import pytest

from sponda.turn.grouped.tongue import language_in


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("files per extension", "en"),
        ('add "ciao a tutti, come va la vita" to a.txt', "en"),
        ("installa i pacchetti", "it"),
        ("abilita metrics in conf/prod.yml", "it"),
    ],
)
def test_loan_words_and_quotations_do_not_decide_the_language(text, lang):
    assert language_in(text, "en") == language_in(text, "it") == lang


def test_a_bare_command_keeps_the_conversations_language():
    assert [language_in("df -h", lang) for lang in ("en", "it")] == ["en", "it"]
