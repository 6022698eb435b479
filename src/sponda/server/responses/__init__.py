"""POST /v1/responses: OpenAI's newer protocol, read into the same request as a chat completion."""

from sponda.server.protocol import ChatRequest, Dialect
from sponda.server.responses.reading import read_request
from sponda.server.responses.writing import ResponseWriter


def _read(content: bytes, identifier: str) -> tuple[ChatRequest, ResponseWriter]:
    request, echo = read_request(content)
    return request, ResponseWriter(identifier, request.model, echo)


RESPONSES = Dialect("resp_", _read, {"messages": "input", "response_format": "text.format"})
