"""Serves the mock water-utility API on the loopback interface, and prints its address."""

import argparse
import json
from datetime import datetime
from pathlib import Path

from sponda.demo.plant.routes import openapi
from sponda.demo.plant.server import Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8044, help="0 picks a free port")
    parser.add_argument("--now", type=datetime.fromisoformat, help="freeze the clock at this naive local time")
    parser.add_argument("--write-openapi", type=Path, metavar="FILE", help="write the OpenAPI document and exit")
    options = parser.parse_args()
    if options.write_openapi:
        options.write_openapi.write_text(json.dumps(openapi(), indent=2) + "\n")
        return
    with Server(options.port, options.now and options.now.replace(tzinfo=None)) as server:
        print(f"http://127.0.0.1:{server.server_port}", flush=True)
        server.serve_forever()


if __name__ == "__main__":
    main()
