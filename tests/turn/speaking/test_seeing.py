"""Images go to a model that can see. The models here are scripted, so nothing is shown about a real one's sight."""

import pytest

from sponda import Agent, Passage, SpondaError, Toolkit
from sponda.models import Capabilities, Reply, ScriptedModel

IMAGE = b"\x89PNG stand-in"
QUESTION = "what does the door camera show?"


def sighted(*replies):
    return ScriptedModel(replies, capabilities=Capabilities(vision=True))


def camera(text="", verbatim=True):
    def door_camera() -> Passage:
        """What the door camera shows."""
        return Passage("door.png: 640 × 480 pixels.", text, verbatim, "I cannot see it.", (IMAGE,))

    kit = Toolkit()
    kit.add(door_camera, examples=[QUESTION, "show me the door camera"])
    return kit


def test_a_model_with_vision_gets_the_images_the_facts_and_the_question():
    model = sighted("2 parcels on a mat.")
    answer = Agent(camera("FRAGILE"), model).ask(QUESTION)
    asked = model.requests[0].messages[-1]
    assert asked.images == (IMAGE,)
    assert all(part in asked.content for part in ("640 × 480", "FRAGILE", QUESTION))
    assert "FRAGILE\nAccording to the vision model:\n2 parcels on a mat.\nA model can misread" in answer.text
    assert "cannot see" not in answer.text
    assert (answer.trace.path, answer.trace.usage.completion_tokens) == ("loop", 5)


@pytest.mark.parametrize("given_to", ["agent", "toolkit"])
def test_a_separate_vision_model_takes_the_place_of_the_model(given_to):
    kit, model, seeing = camera(), sighted(), sighted("A cat.")
    kit.vision_model = seeing if given_to == "toolkit" else None
    answer = Agent(kit, model, vision_model=seeing if given_to == "agent" else None).ask(QUESTION)
    assert "A cat." in answer.text
    assert model.requests == []


def test_a_text_model_leaves_the_passage_as_it_is():
    answer = Agent(camera(), ScriptedModel()).ask(QUESTION)
    assert answer.text == "door.png: 640 × 480 pixels.\nI cannot see it."
    assert answer.trace.path == "direct"


def test_a_text_model_answers_from_the_facts_too_and_gets_no_image():
    model = ScriptedModel(["It is 640 pixels wide."])
    answer = Agent(camera("Deliveries at the back.", verbatim=False), model).ask(QUESTION)
    assert "It is 640 pixels wide." in answer.text
    assert "640 × 480" in model.requests[0].messages[-1].content
    assert not any(message.images for message in model.requests[0].messages)


def test_a_model_out_of_reach_does_not_fail_a_passage_that_needs_none():
    class Down(ScriptedModel):
        async def capabilities(self):
            raise SpondaError("the server is down")

    answer = Agent(camera(), Down()).ask(QUESTION)
    assert "640 × 480" in answer.text
    assert not answer.failed


@pytest.mark.parametrize(
    ("seeing", "cause"),
    [
        (ScriptedModel(), "takes no images"),
        (sighted(SpondaError("the server is down")), "the server is down"),
        (sighted(" "), "gave no description"),
        (sighted("I have deleted the image."), "gave no description"),
    ],
)
def test_a_failing_vision_model_is_reported_and_the_facts_are_kept(seeing, cause):
    answer = Agent(camera(), ScriptedModel(), vision_model=seeing).ask(QUESTION)
    assert answer.failed
    assert "640 × 480" in answer.text
    assert cause in answer.text


def test_a_description_that_was_cut_off_ends_at_its_last_whole_sentence():
    answer = Agent(camera(), sighted(Reply("A van. Its plate is AB 12", cut_off=True))).ask(QUESTION)
    assert "A van.\n" in answer.text
    assert "AB 12" not in answer.text
