"""Encodes the demo's examples again, as the router reads them, and writes the vectors that the demo ships."""

import asyncio
from datetime import datetime

from sponda.catalogues.store import CatalogueStore
from sponda.demo import VECTORS, toolkit
from sponda.language.name_index import Names
from sponda.language.utterance import read_message
from sponda.models.encoder import shared_encoder
from sponda.models.shipped import ship
from sponda.routing.router import descriptions, vocabulary


def texts() -> list[str]:
    kit, now = toolkit(), datetime(2024, 6, 12, 12)
    store = CatalogueStore(kit)
    asyncio.run(store.update())
    names, known, tools = Names(store.catalogues), vocabulary(kit), kit.tools.values()
    examples = (read_message(text, names, known, now).sample.text for tool in tools for text in tool.settings.examples)
    return [*examples, *(text for tool in tools for text in descriptions(tool))]


if __name__ == "__main__":
    ship(texts(), shared_encoder(), VECTORS)
    print(VECTORS)
