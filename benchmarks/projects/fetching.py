"""Fetches each project once, through its package manager, into a cache folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sponda-benchmarks/projects"
PIP = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary", "itsdangerous"]
SOURCES = {  # the command that fetches the package, and the project's folder in it
    "itsdangerous": ([*PIP, "itsdangerous==2.2.0"], "itsdangerous-2.2.0"),
    "http-server": (["npm", "pack", "--silent", "http-server@14.1.1"], "package"),
    "fail2ban": (["apt-get", "download", "-qq", "fail2ban=1.0.2-2"], "etc/fail2ban"),  # Debian 12
}


def fetched(project: str) -> Path:
    if not (root := CACHE / project).is_dir():
        command, inside = SOURCES[project]
        CACHE.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=CACHE) as folder:
            subprocess.run(command, cwd=folder, stdout=sys.stderr, check=True)
            (package,) = Path(folder).iterdir()
            if package.suffix == ".deb":
                subprocess.run(["dpkg-deb", "-x", package, folder], check=True)
            else:
                shutil.unpack_archive(package, folder, filter="data")
            Path(folder, inside).rename(root)
    return root
