"""Which backend answers a request: the one that its model's name chooses, or else the one that its tools do."""

from sponda.server.clients import ChatAssistant
from sponda.server.clients.chores import Chore
from sponda.server.clients.housekeeping import housekeeping_in
from sponda.server.protocol import ASSISTANT, PROXY, ApiError, Backend, ChatRequest, Described


class Backends:
    """`names` are the models to list. A picker takes the first, whether or not it sorts them."""

    def __init__(self, proxy: Backend, assistant: Described | None) -> None:
        self._proxy, self._assistant = proxy, assistant
        self.names = (ASSISTANT, PROXY) if assistant else ("sponda",)

    def choose(self, request: ChatRequest) -> tuple[str, Backend]:
        if self._assistant and request.model != PROXY and not request.tools:
            if task := housekeeping_in(request):
                return "housekeeping", Chore(task, self._assistant.about(), self._proxy)
            return "assistant", ChatAssistant(self._assistant)
        if request.model == ASSISTANT:
            message = "no toolkit is served, so there is no assistant. Start the server with --toolkit."
            raise ApiError(message, status=404, code="model_not_found", param="model")
        return "proxy" if request.tools else "model", self._proxy
