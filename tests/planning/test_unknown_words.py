"""A condition in words that mean nothing to Sponda is never dropped."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

SYLLABLES = st.sampled_from(["zor", "quab", "flim", "vux", "gnep", "thro", "plig", "skun", "dwe", "yib"])
WORDS = st.lists(SYLLABLES, min_size=2, max_size=3).map("".join)
# Each question has a place for the condition, and comes with its SQL without one.
QUESTIONS = {
    "en": [
        ("How many repairs{} are there?", "SELECT COUNT(*) FROM repairs;"),
        ("What is the total cost of the open repairs{}?", "SELECT SUM(cost) FROM repairs WHERE status = 'open';"),
        ("Which repair{} has the highest cost?", "SELECT * FROM repairs ORDER BY cost DESC LIMIT 1;"),
        ("List the mechanics{}", "SELECT * FROM mechanics;"),
        ("Average cost of the repairs{} by part", "SELECT part, AVG(cost) FROM repairs GROUP BY part;"),
    ],
    "it": [
        ("Quante riparazioni{} ci sono?", "SELECT COUNT(*) FROM repairs;"),
        ("Qual è il costo totale delle riparazioni{}?", "SELECT SUM(cost) FROM repairs;"),
        ("Elenca i meccanici{}", "SELECT * FROM mechanics;"),
    ],
}
FRAMES = {
    "en": [" that are {}", " with {}", " without a {}", " that were {}ed", " with {} over 3", " in {}", " not {}"],
    "it": [" che sono {}e", " con {}o", " senza {}a", " non {}ate", " con {}o maggiore di 3", " di {}ia"],
}


@pytest.mark.parametrize(("lang", "obliging"), [("en", False), ("it", False), ("it", True)])
@settings(max_examples=20, derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck])
@given(word=WORDS, draw=st.data())
def test_a_condition_in_unknown_words_never_leaves_the_answer_standing(agent, workshop, lang, obliging, word, draw):
    (question, sql), frame = draw.draw(st.sampled_from(QUESTIONS[lang])), draw.draw(st.sampled_from(FRAMES[lang]))
    asked = agent(workshop, *[sql if obliging else "purple monday"] * 3)
    before = asked.ask(question.format(""))
    assert (before.trace.path, agent.model.requests) == ("direct", [])
    after = asked.ask(question.format(frame.format(word)))
    assert after.trace.path in ("ask", "decline"), after.text
    assert not after.sections


@pytest.mark.parametrize("follow_up", ["only the zorquab ones", "and without flimvux?", "solo quelle gneppate"])
def test_nor_does_one_that_comes_as_a_follow_up(agent, workshop, follow_up):
    chat = agent(workshop, *["SELECT COUNT(*) FROM repairs;"] * 3).conversation()
    chat.ask("How many repairs are there?")
    answer = chat.ask(follow_up)
    assert (answer.sections, "7" in answer.text) == ((), False)
