"""What a toolkit that was just written says that it can answer."""

from datetime import datetime

from sponda.agent import Agent
from sponda.lang import LANGUAGES, load
from sponda.models.scripted import ScriptedModel
from sponda.tools.toolkit import Toolkit


def overview(toolkit: Toolkit, now: datetime | None) -> str:
    """Its answer to "What can I ask?", which needs no chat model."""
    question = load(LANGUAGES[0], "messages")["suggestions"]["question"]
    return Agent(toolkit, ScriptedModel([]), now=now).ask(question).text
