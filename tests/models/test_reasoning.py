import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.models.reasoning import Visible


def read(pieces, **options):
    shown = []
    visible = Visible(shown.append, **options)
    for piece in pieces:
        visible.add(piece)
    return visible.end(), "".join(shown)


@pytest.mark.parametrize("split", [list, lambda text: [text]])
@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("<think>Is it 3?</think>\n\nFour.", "Four."),
        ("\n<think>\n\n</think>\n\nFour.", "Four."),
        ("[THINK]Is it 3?[/THINK]Four.", "Four."),
        ("Four.<think>Or 3?</think> Yes.", "Four. Yes."),
        ("<think>Is it 3? I never fin", ""),
        ("<|channel|>analysis<|message|>3?<|end|><|start|>assistant<|channel|>final<|message|>Four.", "Four."),
        ('<think>3?</think>{"tag": "<think>"}', '{"tag": "<think>"}'),
        ("Write `<think>` first.", "Write `<think>` first."),
        (" 3 < 4 <th", " 3 < 4 <th"),
    ],
)
def test_reasoning_reaches_neither_the_text_nor_the_stream(split, text, answer):
    assert read(split(text)) == (answer, answer)


@pytest.mark.parametrize("text", ["Is it 3?</think>\nFour.", '"How many", they ask.</think>Four.', "Four."])
def test_reasoning_that_the_template_opened_is_held_back(text):
    assert read(text, unopened=True) == ("Four.", "Four.")


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(["<think>", "</think>", "<", "think>", "[", "{", "`", " ", "\n", "a"])))
def test_the_text_does_not_depend_on_where_the_stream_is_split(pieces):
    whole = "".join(pieces)
    assert read(pieces)[0] == read(whole)[0] == read([whole])[0]
