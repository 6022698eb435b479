"""Installs a product under a folder, unless it is there already, and returns the root of what was installed."""

import subprocess
import sys
from pathlib import Path


def from_conda(folder: Path, package: str) -> Path:
    root = folder / "env"
    return _once(root, ["micromamba", "create", "-q", "-y", "-p", root, "-c", "conda-forge", package])


def from_pypi(folder: Path, package: str) -> Path:
    root = folder / "env"
    return _once(root, [sys.executable, "-m", "venv", root], [root / "bin/pip", "install", "-q", package])


def from_debian(folder: Path, package: str) -> Path:
    """Unpacked, since installing would start a system service that listens on every address."""
    root = folder / package
    return _once(root, ["apt-get", "download", "-qq", package], ["sh", "-c", 'dpkg-deb -x "$0"_*.deb "$0"', package])


def _once(root: Path, *commands: list[str | Path]) -> Path:
    if not (mark := root / ".installed").exists():
        root.parent.mkdir(parents=True, exist_ok=True)
        for command in commands:
            subprocess.run(command, cwd=root.parent, stdout=sys.stderr, check=True)
        mark.touch()
    return root
