"""Every request to the Hugging Face hub. Downloads go to the hub library's own cache."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sponda.errors import SpondaError
from sponda.models.progress import announce, format_size
from sponda.models.spec import HubSpec


class HubError(SpondaError):
    """The hub could not be reached, or a download broke."""


class HubRefusal(HubError):
    """The hub answered, and will not serve this model."""


@dataclass(frozen=True)
class Snapshot:
    """A repository at one commit, with the size of each file (0 where the hub gives none)."""

    repo: str
    commit: str
    sizes: dict[str, int]

    def download(self, names: Sequence[str]) -> Path:
        """Fetch the files that are not here yet, and return their folder."""
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        if absent := [name for name in names if name not in self.sizes]:
            raise SpondaError(f"hf:{self.repo} has no {absent[0]}")
        for name in names:
            if not isinstance(try_to_load_from_cache(self.repo, name, revision=self.commit), str):
                size = f" ({format_size(self.sizes[name])})" if self.sizes[name] >= 1e6 else ""
                announce(f"Downloading {name} of {self.repo}{size}")
            with _reporting(f"hf:{self.repo}"):
                path = Path(hf_hub_download(self.repo, name, revision=self.commit))
        return path.parents[name.count("/")]


def look_up(spec: HubSpec) -> Snapshot:
    from huggingface_hub import HfApi

    with _reporting(str(spec)):
        info = HfApi().model_info(spec.repo, revision=spec.revision, files_metadata=True, timeout=30)
    return Snapshot(spec.repo, str(info.sha), {file.rfilename: file.size or 0 for file in info.siblings or ()})


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    from huggingface_hub.errors import HfHubHTTPError

    try:
        yield
    # The library lets through whatever its HTTP client, its downloader and the file system raise.
    except Exception as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404, 451):
            raise HubRefusal(f"the hub refuses {name} (HTTP {error.response.status_code})") from error
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise HubError(f"cannot download {name}: {cause}") from error
