"""One run of `sponda explore`, from the document to the files."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from sponda.errors import SpondaError
from sponda.explore.caller import Caller
from sponda.explore.declared import declared_meanings
from sponda.explore.examining import examine
from sponda.explore.findings import Finding, remark
from sponda.explore.placeholders import told_apart
from sponda.explore.record import Record, read_record, record_path
from sponda.explore.survey import Probe, Survey
from sponda.explore.writing import Changes, fresh, merged, settings_of
from sponda.schema import Json
from sponda.tools.file.places import tables, validated
from sponda.tools.file.text import read_text, read_toml, replace_file
from sponda.tools.loading.file import load_file
from sponda.tools.openapi import OpenApiSource, Paging, load_document, openapi_tools, operations
from sponda.tools.openapi.addresses import is_url, shown
from sponda.tools.openapi.credentials import headers_for
from sponda.tools.tool import Tool
from sponda.tools.toolkit import Toolkit

_MOST_PAGES = 30  # of one listing
_LARGE = 40  # reading operations


@dataclass(frozen=True)
class Explored:
    """`problem` says why the file that was written does not load, as when an edit names a tool that is gone."""

    survey: Survey
    findings: list[Finding]
    changes: Changes | None = None
    problem: str = ""


@dataclass(frozen=True)
class Exploration:
    """`given` holds keys of the toolkit's source, which take the place of those in `out` if it exists."""

    out: Path
    given: Json
    caller: Caller
    now: datetime = field(default_factory=datetime.now)
    notify: Callable[[str], None] = print

    def run(self) -> Explored:
        if self.out.suffix != ".toml" or not self.out.parent.is_dir():
            raise SpondaError(f"{self.out}: --out must be a .toml file in a folder that exists.")
        text = read_text(self.out) if self.out.exists() else ""
        existing, earlier = read_toml(self.out) if text.strip() else {}, read_record(self.out)
        name, keys = self._source(existing)
        # What an earlier run chose does not narrow this one.
        place = ("sources", name, "include")
        chosen = keys.pop("include") if earlier and (place, keys.get("include")) in earlier.settings else []
        source = validated(OpenApiSource, f"sources.{name}", keys)
        # The credential is the API's, and a document may be on somebody else's server.
        is_own = (
            is_url(source.openapi) and urlsplit(source.base_url or source.openapi)[:2] == urlsplit(source.openapi)[:2]
        )
        key = partial(headers_for, source, name) if is_own else dict
        document, renamed = told_apart(
            load_document(source.openapi, folder=self.out.parent, follow=source.follow, key=key)
        )
        copy = json.dumps(document, indent=1, ensure_ascii=False, default=str) + "\n"
        survey = self._survey(name, source, document, copy)

        declared = tables("tools", existing.get("tools", {}))
        writes = {tool: each["writes"] for tool, _, each in declared if isinstance(each.get("writes"), bool)}
        found = list(examine(survey, name, writes))
        # What was seen to write is not called again, so it cannot be seen again.
        marked = (path for path, _ in (earlier.settings if earlier else ()) if path[::2] == ("tools", "writes"))
        found += [Finding(path, True) for path in marked if writes.get(path[1]) and path[1] in survey.probes]

        own = self._located() | {"openapi": shown(source.openapi)}
        if renamed:
            found.append(remark(("sources", name), f"the copy names placeholders apart: {', '.join(renamed)}"))
        if is_url(source.openapi) or renamed or source.local_copy:
            own["copy"] = source.local_copy or self._free_name()
            if (path := self.out.parent / own["copy"]).resolve() != (self.out.parent / source.openapi).resolve():
                _save(path, copy)
        declaration = [Finding(("sources", name, key), own[key]) for key in dict.fromkeys(["openapi", *own])]
        # A run that stops early only adds, also to the operations that an earlier one chose.
        if self.caller.stopped and survey.large and chosen:
            every = list(dict.fromkeys([*chosen, *survey.probes]))
            found = [each for each in found if each.path != place]
            declaration.append(Finding(place, every))
            earlier = earlier and earlier.model_copy(update={"settings": [*earlier.settings, (place, every)]})
        return self._write(survey, text if existing else "", declaration, found, earlier)

    def _located(self) -> Json:
        """The given keys as the file holds them: a path starts at its folder, and an address has no secret."""
        keys = dict(self.given)
        if "openapi" in keys and not is_url(keys["openapi"]):
            path = Path(keys["openapi"]).expanduser()
            elsewhere = path.is_absolute() and not path.is_relative_to(self.out.parent.absolute())
            keys["openapi"] = (path if elsewhere else Path(os.path.relpath(path, self.out.parent))).as_posix()
        return keys | ({"base_url": shown(keys["base_url"])} if "base_url" in keys else {})

    def _source(self, existing: Json) -> tuple[str, Json]:
        given = self._located()
        sources = {name: keys for name, _, keys in tables("sources", existing.get("sources", {})) if "openapi" in keys}
        if existing and len(sources) != 1:
            raise SpondaError(f"{self.out}: explore updates a toolkit with one OpenAPI source. Give another --out.")
        if not existing and "openapi" not in given:
            raise SpondaError(f"{self.out} does not exist yet. Name the API's document with --openapi.")
        name, keys = next(iter(sources.items()), ("api", {}))
        return name, keys | given

    def _free_name(self) -> str:
        names = (f"{self.out.stem}.openapi{f'-{count}' * (count > 1)}.json" for count in range(1, 1000))
        return next(name for name in names if not (self.out.parent / name).exists())

    def _survey(self, owner: str, source: OpenApiSource, document: Json, copy: str) -> Survey:
        def tools(pages: int, paging: dict[str, Paging]) -> list[Tool]:
            with TemporaryDirectory() as folder:
                (path := Path(folder) / "openapi.json").write_text(copy, encoding="utf-8")
                keys = {"local_copy": str(path), "most_pages": pages, "paging": paging | source.paging}
                changed = source.model_copy(update=keys)
                hook = self.caller.before_request
                return openapi_tools(changed, name=owner, notify=lambda _: None, before_request=hook)

        def paged(name: str, paging: Paging) -> tuple[Tool, Tool]:
            one, every = (next(each for each in tools(pages, {name: paging}) if each.name == name) for pages in depths)
            return one, every

        depths = (1, min(source.most_pages, _MOST_PAGES))
        one_page, whole = (tools(pages, {}) for pages in depths)
        described = {each.name: each for each in operations(document, self.notify)}
        probes = {one.name: Probe(described[one.name], one, every) for one, every in zip(one_page, whole, strict=True)}
        about = document["info"].get("description", "") if isinstance(document.get("info"), dict) else ""
        survey = Survey(
            probes, self.caller, self.now.replace(tzinfo=None), paged, str(about), declared_meanings(document)
        )
        survey.large, survey.named = sum(not each.writes for each in described.values()) > _LARGE, tuple(source.include)
        return survey

    def _write(
        self, survey: Survey, text: str, declaration: list[Finding], found: list[Finding], earlier: Record | None
    ) -> Explored:
        record = Record(operations={name: list(each.tool.properties) for name, each in survey.probes.items()})
        before = dict(earlier.settings) if earlier and text else {}
        unseen = {("tools", each.name, "returns") for each in survey.reads if not each.rows}
        # What could not be seen this time is not known to have changed.
        news, kept = (_beyond(found, before), before) if self.caller.stopped or unseen & before.keys() else (found, {})
        record.settings = list((kept | {path: each.value for path, each in settings_of(news).items()}).items())
        changes = None
        if text:
            gone = earlier.operations.keys() - record.operations.keys() if earlier else ()
            text, changes = merged(text, declaration, news, {} if kept else before, gone)
            changes.api = [*record.since(earlier), *changes.api] if earlier else []
        else:
            text = fresh([*declaration, *found])
        _save(self.out, text)
        _save(record_path(self.out), record.model_dump_json() + "\n")
        try:
            load_file(self.out, Toolkit(), notify=lambda _: None)
        except SpondaError as error:
            return Explored(survey, found, changes, str(error))
        return Explored(survey, found, changes)


def _beyond(found: list[Finding], before: dict[tuple[str, ...], Any]) -> list[Finding]:
    """The findings on the tools, fields and listings that the run before did not get to."""
    sources = [value for path, value in before.items() if path[::2] == ("catalogues", "source")]
    known = {path[:2] for path in before if path[0] != "tools" or path[2] == "returns"}
    known |= {each.path[:2] for each in found if each.path[::2] == ("catalogues", "source") and each.value in sources}
    return [each for each in found if each.path[:2] not in known and each.path not in before]


def _save(path: Path, text: str) -> None:
    try:
        replace_file(path, text)
    except OSError as error:
        raise SpondaError(f"{path}: cannot be written ({error.strerror}). Give another --out.") from None
