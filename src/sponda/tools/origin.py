"""The API that a tool calls."""

from dataclasses import dataclass


@dataclass(eq=False)
class Origin:
    """`name` is its source's, if it has one. It stops being `alone` once a toolkit holds another API beside it."""

    address: str
    name: str = ""
    alone: bool = True

    def meet(self, other: "Origin") -> None:
        if other.address != self.address:
            self.alone = other.alone = False
