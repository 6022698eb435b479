"""The model's plans, kept so that a question is not planned twice: when it is confirmed, or asked by someone else."""

import threading

from cachetools import LRUCache

from sponda.models.protocol import Reply, Request

MOST_PLANS = 256


class RememberedPlans:
    """Only the model's text is kept, under its whole prompt. It is parsed, checked and run anew each time."""

    def __init__(self) -> None:
        self._replies: LRUCache[Request, Reply] = LRUCache(MOST_PLANS)
        self._lock = threading.Lock()

    def get(self, request: Request) -> Reply | None:
        with self._lock:
            return self._replies.get(request)

    def keep(self, request: Request, reply: Reply) -> None:
        with self._lock:
            self._replies[request] = reply
