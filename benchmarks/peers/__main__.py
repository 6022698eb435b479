import sys
from pathlib import Path

# Run as a folder, Python looks for modules inside it; questions/ is beside it.
sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from peers.command import main

main()
