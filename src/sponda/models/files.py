"""From a spec to a GGUF file on disk: found in the cache, downloaded or converted."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from sponda.errors import SpondaError
from sponda.models import hub
from sponda.models.cache import cache_path, write_once
from sponda.models.spec import HubSpec, gguf_models

CONVERTED_QUANT = "Q4_0"
PREFERRED_QUANTS = ("Q4_K_M", "Q4_0", "Q8_0")
_NOT_THE_FAMILY = re.compile(
    r"(?<![a-z0-9])(mmproj|model|gguf|ud|b?fp?(16|32)|i?q\d(_[a-z0-9]+)*|\d{5}-of-\d{5})(?![a-z0-9])|[\W_]"
)
SETTINGS_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class ModelFile:
    """`name` identifies the content: a spec with its quantisation and commit, or a local name with a fingerprint.

    With a `projector` the model can see.
    """

    path: Path
    name: str
    projector: Path | None = None


def fetch_model(spec: HubSpec | Path, *, offline: bool) -> ModelFile:
    if isinstance(spec, Path):
        return _local(spec)
    if found := find_cached(spec):
        return found
    if offline:
        raise SpondaError(f"{spec} is not in the cache. Run `sponda pull --model {spec}` once while online.")
    snapshot = hub.look_up(spec)
    models = gguf_models(list(snapshot.sizes))
    path, quant, projector = _download(spec, snapshot, models) if models else (*_convert(spec, snapshot), None)
    exact = HubSpec(spec.repo, quant, snapshot.commit)
    file = ModelFile(path, str(exact), projector)
    for alias in {spec, exact, replace(spec, quant=quant), replace(spec, revision=snapshot.commit)}:
        _remember(alias, file)
    return file


def find_cached(spec: HubSpec) -> ModelFile | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads(_record_path(spec).read_bytes())
        path = _folder(spec) / record["path"]
        projector = _folder(spec) / record["projector"] if record.get("projector") else None
        if path.exists() and (not projector or projector.exists()):
            return ModelFile(path, record["name"], projector)
    return None


def _folder(spec: HubSpec) -> Path:
    return cache_path("hub", spec.repo.replace("/", "--"))


def _record_path(spec: HubSpec) -> Path:
    return _folder(spec) / "refs" / f"{spec.quant or 'default'}@{quote(spec.revision or 'main', safe='')}.json"


def _remember(spec: HubSpec, file: ModelFile) -> None:
    if find_cached(spec):
        return
    # Relative where it can be, so that the cache can be copied to another machine.
    path = file.path.relative_to(_folder(spec)) if file.path.is_relative_to(_folder(spec)) else file.path
    record = json.dumps({"path": str(path), "name": file.name, "projector": file.projector and str(file.projector)})
    with suppress(OSError):
        _record_path(spec).unlink()
    write_once(_record_path(spec), lambda target: target.write_text(record))


def _download(spec: HubSpec, snapshot: hub.Snapshot, models: list[str]) -> tuple[Path, str | None, Path | None]:
    """The model, its quantisation and its projector."""
    name, quant = _choose(spec, models)
    stem = re.sub(r"-00001-of-\d{5}\.gguf$", "", name)
    parts = [file for file in snapshot.sizes if re.fullmatch(rf"{re.escape(stem)}(-\d{{5}}-of-\d{{5}}\.gguf)?", file)]
    seeing = _projector(name, list(snapshot.sizes))
    folder = snapshot.download([*parts, seeing] if seeing else parts)
    return folder / name, quant, folder / seeing if seeing else None


def _choose(spec: HubSpec, models: list[str]) -> tuple[str, str | None]:
    for quant in [spec.quant] if spec.quant else PREFERRED_QUANTS:
        for name in models:
            if re.search(rf"(^|[-._/]){quant}[-.]", name, re.IGNORECASE):
                return name, quant
    if len(models) == 1 and not spec.quant:
        return models[0], None
    raise SpondaError(f"{spec} matches no file. Give the quantisation of one of these: {', '.join(models)}")


def _projector(model: str, names: list[str]) -> str | None:
    """The one named after `model`, or any if `names` hold no other model. Another's would not load."""
    projectors = [name for name in names if "mmproj" in name and name.endswith(".gguf")]
    own = [name for name in projectors if _family(name) == _family(model)]
    alone = all(_family(name) == _family(model) for name in gguf_models(names))
    fitting = own or (projectors if alone else [])
    return min(fitting, key=lambda name: (not re.search(r"(?i)(?<!b)f16", name), name), default=None)


def _family(name: str) -> str:
    """What the names of a model's builds have in common."""
    return _NOT_THE_FAMILY.sub("", Path(name).name.lower())


def _convert(spec: HubSpec, snapshot: hub.Snapshot) -> tuple[Path, str]:
    from sponda.models.convert.llama import check_quant, check_supported, convert_llama

    quant = spec.quant or CONVERTED_QUANT
    check_quant(quant)
    weights = [name for name in snapshot.sizes if re.fullmatch(r"model[^/]*\.safetensors", name)]
    if not weights:
        raise SpondaError(f"{spec} holds no GGUF file and no safetensors")
    template = [name for name in snapshot.sizes if name == "chat_template.jinja"]

    def write(target: Path) -> None:
        snapshot.announce([*SETTINGS_FILES, *template, *weights])
        check_supported(snapshot.download([*SETTINGS_FILES, *template]), spec.repo)
        convert_llama(snapshot.download(weights), target, spec.repo, quant)

    return write_once(_folder(spec) / snapshot.commit / f"{quant}.gguf", write), quant


def _local(path: Path) -> ModelFile:
    if not path.is_dir():
        seeing = _projector(path.name, [file.name for file in path.parent.glob("*.gguf")])
        return ModelFile(path, f"{path.name}@{_fingerprint([path])}", path.with_name(seeing) if seeing else None)

    from sponda.models.convert.llama import convert_llama

    sources = sorted(file for file in path.iterdir() if file.suffix in (".safetensors", ".json", ".jinja"))
    fingerprint = _fingerprint(sources)
    converted = write_once(
        cache_path("local", fingerprint, f"{CONVERTED_QUANT}.gguf"),
        lambda target: convert_llama(path, target, str(path), CONVERTED_QUANT),
    )
    return ModelFile(converted, f"{path.name}:{CONVERTED_QUANT}@{fingerprint}")


def _fingerprint(paths: list[Path]) -> str:
    """A hash of the files' content, remembered for as long as their sizes and times stay the same."""
    try:
        state = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
        note = cache_path("fingerprints", hashlib.sha256(json.dumps(state).encode()).hexdigest())
        with suppress(OSError):
            return note.read_text()
        digest = hashlib.sha256()
        for path in paths:
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
    except OSError as error:
        raise SpondaError(f"cannot read {error.filename}: {error.strerror}") from error
    fingerprint = digest.hexdigest()[:16]
    with suppress(SpondaError):
        write_once(note, lambda target: target.write_text(fingerprint))
    return fingerprint
