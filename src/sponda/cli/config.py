"""The user's config file. It is never looked for in the current folder, whose files may be a stranger's."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from typer import BadParameter

from sponda.cli.options import ToolkitFlags, http_address
from sponda.errors import SpondaError
from sponda.models.resources import checked
from sponda.tools.file.text import read_toml
from sponda.tools.settings import no_such

MOST_MEGABYTES = 0.1
_KINDS = {
    "model": str,
    "model_url": str,
    "vision_model": str,
    "threads": int,
    "context": int,
    "gpu_layers": int,
    "offline": bool,
    "close": list,
    "searxng": str,
    "allow_private": bool,
    "whisper": str,
    "examples": list,
}
_WANTED = {str: "a text in quotes", bool: "true or false, without quotes", list: 'a list of texts, such as ["a", "b"]'}


@dataclass(frozen=True)
class Config:
    model: str | None = None
    model_url: str | None = None
    vision_model: str | None = None
    threads: int | None = None
    context: int | None = None
    gpu_layers: int | None = None
    offline: bool = False
    close: tuple[str, ...] = ()
    searxng: str | None = None
    allow_private: bool = False
    whisper: str = "base"
    examples: tuple[Path, ...] = ()

    def under(self, flags: ToolkitFlags) -> "Config":
        """With each flag that was given in place of the key of its name.

        `--close` adds to the file's groups instead, since closing one must never open another.
        """
        given = {name: value for name, value in asdict(flags).items() if name in _KINDS and value is not None}
        given.pop("close", None)
        return replace(self, **given)


def config_path() -> Path:
    return Path(os.environ.get("SPONDA_CONFIG") or user_config_path("sponda") / "config.toml").expanduser()


def load_config() -> Config:
    path = config_path()
    if not path.exists() and not os.environ.get("SPONDA_CONFIG"):
        return Config()
    return Config(**{key: _setting(path, key, value) for key, value in read_toml(path, MOST_MEGABYTES).items()})


def _setting(path: Path, key: str, value: Any) -> Any:
    if key not in _KINDS:
        raise no_such(str(path), "key", key, _KINDS)
    kind: Any = _KINDS[key]
    if kind is int:
        return checked(key, value, f"{path}: {key}")
    if not isinstance(value, kind) or value == "" or (kind is list and not all(type(each) is str for each in value)):
        raise SpondaError(f"{path}: {key}: write {_WANTED[kind]}.")
    match key:
        case "close":
            return tuple(value)
        case "examples":
            return tuple(_beside(path, each) for each in value)
        case "model" | "vision_model" if not value.startswith(("hf:", "ollama:", "openai:")):
            return str(_beside(path, value))
        case "searxng":
            try:
                return http_address(value)
            except BadParameter as error:
                raise SpondaError(f"{path}: {key}: {error.message}") from error
    return value


def _beside(config: Path, name: str) -> Path:
    return config.absolute().parent / os.path.expanduser(name)  # noqa: PTH111 - Path's raises for an unknown ~user
