"""The API that a tool calls."""

from dataclasses import dataclass


@dataclass(eq=False)
class Origin:
    """`name` is its source's, if it has one. It stops being `alone` once a toolkit holds another API beside it."""

    address: str
    name: str = ""
    title: str = ""  # as its document has it
    alone: bool = True
    challenged: bool = False  # it has answered 401, though its document asks for no credential

    def meet(self, other: "Origin") -> None:
        if other.address != self.address:
            self.alone = other.alone = False
