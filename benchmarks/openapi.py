"""Loads every OpenAPI document in a folder, and counts the operations that become tools. It calls no API."""

import argparse
import time
from pathlib import Path

from sponda.errors import SpondaError
from sponda.tools.openapi import OpenApiSource, load_document, openapi_tools
from sponda.tools.openapi.operation import METHODS


def measure(path: Path) -> tuple[int, int]:
    """How many operations were loaded, and how many the document has."""
    notices: list[str] = []
    start = time.perf_counter()
    tools = openapi_tools(OpenApiSource(openapi=str(path)), notify=notices.append)
    seconds = time.perf_counter() - start
    items = load_document(str(path))["paths"].values()
    declared = sum(method in METHODS for item in items if isinstance(item, dict) for method in item)
    print(f"{path.name:40}{len(tools):5} of {declared:<5}{seconds * 1000:7.0f} ms", *notices, sep="\n  ")
    return len(tools), declared


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of JSON and YAML documents")
    loaded = declared = refused = 0
    for path in sorted(parser.parse_args().folder.iterdir()):
        if path.suffix in (".json", ".yaml", ".yml"):
            try:
                found, wanted = measure(path)
                loaded, declared = loaded + found, declared + wanted
            except SpondaError as error:
                print(error)
                refused += 1
    print(f"{loaded} of {declared} operations loaded; {refused} documents refused")
    raise SystemExit(bool(refused) or loaded < declared)


if __name__ == "__main__":
    main()
