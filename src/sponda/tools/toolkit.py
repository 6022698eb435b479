"""The toolkit: its declarations, which a file may make too."""

from os import PathLike
from pathlib import Path

from sponda.tools.declarations import Declarations


class Toolkit(Declarations):
    """Declare everything before giving the toolkit to an `Agent`."""

    @staticmethod
    def load(path: str | PathLike[str], *, base_url: str | None = None) -> "Toolkit":
        """Read a toolkit file. `base_url` takes the place of its source's."""
        # Only a toolkit that comes from a file pays for the loader's imports.
        from sponda.tools.loading.file import load_file

        return load_file(Path(path), Toolkit(), base_url=base_url)
