"""What chat clients do around a conversation: wrap its messages, render Markdown, and send prompts of their own."""

from dataclasses import replace

from sponda.lang import LANGUAGES
from sponda.models.protocol import OnText
from sponda.server.clients.markdown import as_markdown
from sponda.server.clients.wrapping import as_said, documents_note, unwrapped
from sponda.server.protocol import Backend, ChatRequest, Completion


class ChatAssistant:
    """Hands the assistant only what the user wrote and what it answered, and shapes its answer for the client.

    An answer that is `marked` goes out as Markdown.
    """

    def __init__(self, assistant: Backend, *, marked: bool) -> None:
        self._assistant, self._marked = assistant, marked

    async def reply(self, request: ChatRequest, on_text: OnText | None = None) -> Completion:
        marked, by_model = self._marked, False

        def written(piece: str) -> None:
            nonlocal by_model
            by_model = True
            if on_text:
                on_text(piece)

        messages = tuple(as_said(each, marked=marked) for each in request.messages)
        done = await self._assistant.reply(replace(request, messages=messages), written)
        # A model writes Markdown of its own accord.
        text = as_markdown(done.text) if marked and not by_model else done.text
        if unwrapped(request.messages[-1].content).had_documents:
            text += documents_note((done.extra or {}).get("lang", LANGUAGES[0]))
        return replace(done, text=text)
