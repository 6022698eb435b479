"""Reads the text that names a model."""

import re
from dataclasses import dataclass
from pathlib import Path

from sponda.errors import SpondaError

SERVED = ("ollama:", "openai:")
_NAME = r"\w[\w.-]*"
_HUB_SPEC = re.compile(
    rf"hf:(?P<repo>{_NAME}/{_NAME})(?::(?P<quant>\w+))?(?:@(?P<revision>{_NAME}(?:/{_NAME})*))?", re.ASCII
)


@dataclass(frozen=True)
class HubSpec:
    repo: str
    quant: str | None = None
    revision: str | None = None

    def __str__(self) -> str:
        quant = f":{self.quant}" if self.quant else ""
        revision = f"@{self.revision}" if self.revision else ""
        return f"hf:{self.repo}{quant}{revision}"


@dataclass(frozen=True)
class ServerSpec:
    api: str
    name: str


def parse_spec(text: str) -> HubSpec | ServerSpec | Path:
    """A hub repository, a model on a server, a GGUF file that exists, or a folder of safetensors."""
    if text.startswith(SERVED):
        api, _, name = text.partition(":")
        if not name.strip() or not name.isprintable():
            raise SpondaError(f"model {text!r} is malformed. Write {api}:NAME, with the server's name for the model.")
        return ServerSpec(api, name.strip())
    if text.startswith("hf:"):
        match = _HUB_SPEC.fullmatch(text)
        if match is None:
            raise SpondaError(f"model {text!r} is malformed. Write hf:OWNER/NAME[:QUANT][@REVISION].")
        return HubSpec(match["repo"], match["quant"] and match["quant"].upper(), match["revision"])
    try:
        path = Path(text).expanduser().absolute()
        if text and path.is_file():
            return path
        if text and path.is_dir():
            return _model_in(path)
    except (OSError, RuntimeError) as error:
        raise SpondaError(f"cannot open model {text!r}: {error}") from error
    raise SpondaError(
        f"model {text!r}: no such file or folder. "
        "Give a GGUF file, a model folder, hf:OWNER/NAME[:QUANT], ollama:NAME or openai:NAME."
    )


def gguf_models(names: list[str]) -> list[str]:
    """The GGUF files that a model can be loaded from: not projectors, and only the first part of a split model."""
    skipped = re.compile(r"mmproj|-(?!00001)\d{5}-of-\d{5}\.gguf$")
    return sorted(name for name in names if name.endswith(".gguf") and not skipped.search(name))


def _model_in(folder: Path) -> Path:
    names = [path.name for path in folder.iterdir()]
    models = gguf_models(names)
    if len(models) > 1:
        raise SpondaError(f"{folder} holds several models. Name one of them: {', '.join(models)}")
    if models:
        return folder / models[0]
    if any(name.endswith(".safetensors") for name in names):
        return folder
    raise SpondaError(f"{folder} holds no GGUF file and no safetensors")
