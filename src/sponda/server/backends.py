"""Which backend answers a request: the one that its model's name chooses, or else the one that its tools do."""

from sponda.server.clients import ChatAssistant
from sponda.server.clients.builtins import has_builtins
from sponda.server.clients.chores import Chore
from sponda.server.clients.housekeeping import housekeeping_in
from sponda.server.protocol import ASSISTANT, EITHER, PROXY, ApiError, Backend, ChatRequest, Described


class Backends:
    """`names` are the models to list. A picker takes the first."""

    def __init__(self, proxy: Backend, assistant: Described | None) -> None:
        self._proxy, self._assistant = proxy, assistant
        self.names = (ASSISTANT, EITHER, PROXY) if assistant else (EITHER,)

    def choose(self, request: ChatRequest) -> tuple[str, Backend]:
        in_a_chat_client = request.model == ASSISTANT or has_builtins(request)
        if self._assistant and request.model != PROXY and (in_a_chat_client or not request.tools):
            if task := housekeeping_in(request):
                return "housekeeping", Chore(task, self._assistant.about(), self._proxy)
            return "assistant", ChatAssistant(self._assistant, marked=in_a_chat_client)
        if request.model == ASSISTANT:
            message = "no toolkit is served, so there is no assistant. Start the server with --toolkit."
            raise ApiError(message, status=404, code="model_not_found", param="model")
        return "proxy" if request.tools else "model", self._proxy
