"""Every request to the Hugging Face hub. Downloads go to the hub library's own cache."""

import hashlib
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from sponda.errors import SpondaError
from sponda.models.progress import announce, format_size
from sponda.models.spec import HubSpec

TIMEOUT_SECONDS = 30


class HubError(SpondaError):
    """The hub could not be reached, or a download broke."""


class HubRefusal(HubError):
    """The hub answered, and will not serve this model."""


@dataclass(frozen=True)
class Snapshot:
    """A repository at one commit: the size of each file (0 where the hub gives none), and SHA-256 of the large ones."""

    repo: str
    commit: str
    sizes: dict[str, int]
    checksums: dict[str, str]
    _announced: set[str] = field(default_factory=set)

    def announce(self, names: Sequence[str]) -> None:
        """Say in one line how much of `names` is still to fetch. Call it first if they come in several downloads."""
        from huggingface_hub import try_to_load_from_cache

        if absent := [name for name in names if name not in self.sizes]:
            raise SpondaError(f"hf:{self.repo} has no {absent[0]}")
        sizes = []
        for name in names:
            with _reporting(f"{name} of hf:{self.repo}"):
                cached = isinstance(try_to_load_from_cache(self.repo, name, revision=self.commit), str)
                if not cached and name not in self._announced:
                    sizes.append(self._size(name) or 0)
        self._announced.update(names)
        if sizes:
            announce(f"Downloading {self.repo}" + (f" ({format_size(sum(sizes))})" if all(sizes) else ""))

    def download(self, names: Sequence[str]) -> Path:
        """Fetch the files that are not here yet, and return their folder."""
        from huggingface_hub import hf_hub_download

        self.announce(names)
        for name in names:
            with _reporting(f"{name} of hf:{self.repo}"):
                path = Path(hf_hub_download(self.repo, name, revision=self.commit))
                self._verify(name, path)
        return path.parents[name.count("/")]

    def _size(self, name: str) -> int | None:
        from huggingface_hub import get_hf_file_metadata, hf_hub_url

        # Mirrors list a repository without its sizes.
        url = hf_hub_url(self.repo, name, revision=self.commit)
        return self.sizes[name] or get_hf_file_metadata(url, timeout=TIMEOUT_SECONDS).size

    def _verify(self, name: str, path: Path) -> None:
        """The library checks only the length, and would hand back a damaged file for ever."""
        if name not in self.checksums:
            return
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == self.checksums[name]:
                return
        # The path is usually a link, and the library would link to the same content again.
        path.resolve().unlink()
        path.unlink(missing_ok=True)
        raise ValueError("its checksum is wrong, so it was deleted. Try again.")


def look_up(spec: HubSpec) -> Snapshot:
    from huggingface_hub import HfApi

    with _reporting(str(spec)):
        info = HfApi().model_info(spec.repo, revision=spec.revision, files_metadata=True, timeout=TIMEOUT_SECONDS)
    if not info.sha:
        raise HubError(f"cannot download {spec}: the hub does not say which commit it serves")
    if re.fullmatch(r"[0-9a-f]{40}", spec.revision or "") and info.sha != spec.revision:
        raise HubError(f"cannot download {spec}: the hub serves commit {info.sha} instead")
    files = info.siblings or ()
    sizes = {file.rfilename: file.size or 0 for file in files}
    return Snapshot(spec.repo, info.sha, sizes, {file.rfilename: file.lfs.sha256 for file in files if file.lfs})


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    """Turn a failure into one line, without the library's warning for each of its retries."""
    from huggingface_hub.errors import HfHubHTTPError

    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    if level == logging.WARNING:
        logger.setLevel(logging.ERROR)
    try:
        yield
    # The library lets through whatever its HTTP client, its downloader and the file system raise.
    except Exception as error:
        # It reports a refused file as a connection problem, with the refusal as the cause.
        answer = next((each for each in (error, error.__cause__) if isinstance(each, HfHubHTTPError)), None)
        if answer is None:
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise HubError(f"cannot download {name}: {cause}") from error
        status = answer.response.status_code
        if status in (401, 403, 404, 451):
            raise HubRefusal(f"the hub refuses {name} (HTTP {status})") from error
        raise HubError(f"cannot download {name}: the hub answers HTTP {status}") from error
    finally:
        logger.setLevel(level)
