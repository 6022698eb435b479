"""A real server on a free loopback port, reached with the official client."""

import asyncio
import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import openai
import pytest

from sponda.models import Reply, ScriptedModel
from sponda.server.app import create_app
from sponda.server.listening import listen, server_for, url_of


@pytest.fixture
def served():
    """Serves `create_app(model, assistant, **settings)`. A list in place of the model is its script."""
    with ExitStack() as stack:

        def start(model=(), assistant=None, **settings):
            model = ScriptedModel(model) if isinstance(model, list | tuple) else model
            listener = stack.enter_context(listen("127.0.0.1", 0))
            url, server = url_of(listener), server_for(create_app(model, assistant, **settings))
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            http = stack.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False))
            client = stack.enter_context(openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0))

            def ask(text="Hello", **fields):
                asked = {"model": "any", "messages": [{"role": "user", "content": text}]}
                return client.chat.completions.create(**asked | fields)

            return SimpleNamespace(url=url, model=model, http=http, client=client, ask=ask)

        yield start


@pytest.fixture
def fixed():
    """An assistant that streams `pieces`, then returns or raises `outcome`. It keeps the `requests` that it got."""

    class Fixed:
        def __init__(self, outcome, pieces=()):
            self.outcome, self.pieces, self.requests = outcome, pieces, []

        def __call__(self, model):
            return self

        def about(self):
            return {"name": "fixed", "examples": [], "writes": False}

        async def reply(self, request, on_text=None):
            self.requests.append(request)
            for piece in self.pieces if on_text else ():
                on_text(piece)
            if isinstance(self.outcome, Exception):
                raise self.outcome
            return self.outcome

    return Fixed


@pytest.fixture
def held():
    """A model that repeats the last message, but ends only once `released` is set."""

    class Held:
        def __init__(self):
            self.released, self.started, self.stopped = threading.Event(), [], []

        async def complete(self, request, on_text=None):
            self.started.append(text := request.messages[-1].content)
            if on_text:
                on_text(text)
            try:
                while not self.released.is_set():
                    await asyncio.sleep(0.01)
            except asyncio.CancelledError:
                self.stopped.append(text)
                raise
            return Reply(text)

    model = Held()
    yield model
    model.released.set()


@pytest.fixture
def until():
    def wait(condition):
        for _ in range(6000):
            if condition():
                return
            time.sleep(0.01)
        pytest.fail("it never happened")

    return wait
