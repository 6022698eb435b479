"""What the HTTP side and a backend say to each other."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from sponda.models.protocol import Message, OnText, Usage
from sponda.relay import Terms
from sponda.schema import Json
from sponda.tools.tool import Call

# The first two names choose a backend. Under the third, or any other, a program's own tools choose the proxy.
ASSISTANT, PROXY, EITHER = "sponda-assistant", "sponda-proxy", "sponda"


@dataclass(frozen=True)
class ChatRequest:
    """`tools` are the client's, in OpenAI format. `extra` is the body's "sponda" object."""

    messages: tuple[Message, ...]
    tools: tuple[Json, ...] = ()
    terms: Terms = field(default_factory=Terms)
    stream: bool = False
    extra: Json = field(default_factory=dict)
    model: str = EITHER
    include_usage: bool = False


@dataclass(frozen=True)
class Completion:
    """`text` starts with whatever was passed to `on_text`. `extra` goes out under the key "sponda"."""

    text: str = ""
    calls: tuple[Call, ...] = ()
    usage: Usage = field(default_factory=Usage)
    cut_off: bool = False
    extra: Json | None = None

    @property
    def finish_reason(self) -> str:
        return "tool_calls" if self.calls else "length" if self.cut_off else "stop"


class Backend(Protocol):
    async def reply(self, request: ChatRequest, on_text: OnText | None = None) -> Completion: ...


class Described(Backend, Protocol):
    def about(self) -> Json: ...

    async def warm(self) -> None: ...


class ApiError(Exception):
    """An error in the protocol's own form.

    Not a `SpondaError`, which a turn would take for a failure of its model and word as an answer.
    """

    def __init__(self, message: str, *, status: int = 400, code: str = "invalid_request", param: str = "") -> None:
        super().__init__(f"{param}: {message}" if param else message)
        self._fault, self.status, self.code, self.param = message, status, code, param

    def about(self, param: str) -> "ApiError":
        return ApiError(self._fault, status=self.status, code=self.code, param=param)

    def envelope(self) -> Json:
        kinds = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
        kind = "server_error" if self.status >= 500 else kinds.get(self.status, "invalid_request_error")
        return {"error": {"message": str(self), "type": kind, "param": self.param or None, "code": self.code}}


class Writer(Protocol):
    """One reply in a protocol's form: `whole`, or else the events of a stream, in the order of the other methods."""

    def whole(self, done: Completion) -> Json: ...

    def opening(self, *, with_text: bool) -> bytes: ...

    def text(self, piece: str) -> bytes: ...

    def closing(self, done: Completion) -> Iterator[bytes]: ...

    def failure(self, error: ApiError) -> bytes: ...


@dataclass(frozen=True)
class Dialect:
    """A protocol. `read` takes a body and the reply's id, which starts with `prefix`.

    `params` are its own names for the fields of a chat request that a backend may refuse.
    """

    prefix: str
    read: Callable[[bytes, str], tuple[ChatRequest, Writer]]
    params: Mapping[str, str] = field(default_factory=dict)
