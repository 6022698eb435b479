"""What `sponda doctor` finds on this machine."""

import os
import platform
import re
import shutil
from collections.abc import Iterator
from importlib import import_module, metadata

from sponda.cli.doctor.finding import Finding, problem
from sponda.errors import SpondaError
from sponda.models import cache_dir
from sponda.models.encoder import REPO, shared_encoder
from sponda.models.progress import format_size
from sponda.models.resources import available_cores

LEAST_FREE, FREE_FOR_A_MODEL = 200e6, 9e9  # the default model's safetensors, its conversion and the encoder
_MOVE_THE_CACHE = "export SPONDA_CACHE=FOLDER"
_REQUIREMENT = re.compile(r"([\w.-]+).*extra == .([\w-]+).")


def installed() -> Iterator[Finding]:
    yield Finding("sponda", "ok", f"{metadata.version('sponda')} on Python {platform.python_version()}")
    try:
        devices = ", ".join(each["name"] for each in import_module("xllamacpp").get_device_info())
        yield Finding(
            "engine", "ok", f"xllamacpp {metadata.version('xllamacpp')} on {devices}, {available_cores()} usable cores"
        )
    except ImportError as error:
        yield Finding("engine", "problem", f"cannot be loaded: {error}", "pip install --force-reinstall xllamacpp")
    extras: dict[str, list[str]] = {}
    for found in map(_REQUIREMENT.match, metadata.requires("sponda") or ()):
        if found and found[2] != "dev":
            extras.setdefault(found[2], []).append(found[1])
    for extra, libraries in extras.items():
        if absent := [name for name in libraries if not any(metadata.distributions(name=name))]:
            yield Finding(f"{extra} extra", "note", f"lacks {', '.join(absent)}", f"pip install 'sponda[{extra}]'")
        else:
            yield Finding(f"{extra} extra", "ok", "installed")


def storage() -> Iterator[Finding]:
    folder = cache_dir()
    nearest = next(each for each in (folder, *folder.parents) if os.access(each, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        yield Finding("cache", "problem", f"{nearest} is not a folder that you can write in", _MOVE_THE_CACHE)
        return
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    yield Finding("cache", "ok", f"{folder}, {format_size(size) if size else 'empty'}")
    free = shutil.disk_usage(nearest).free
    if free < LEAST_FREE:
        yield Finding("disk", "problem", f"only {format_size(free)} free", _MOVE_THE_CACHE)
    elif free < FREE_FOR_A_MODEL:
        yield Finding("disk", "note", f"{format_size(free)} free, which a new model may not fit", _MOVE_THE_CACHE)
    else:
        yield Finding("disk", "ok", f"{format_size(free)} free")


def encoder() -> Finding:
    try:
        shared_encoder(offline=True).encode(["hello"])
    except (SpondaError, ImportError) as error:
        return problem("encoder", error)
    return Finding("encoder", "ok", REPO)
