"""Gitea, which hosts code. `gitea_seed` fills it."""

import os
import pwd
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from real.gitea_seed import ADMIN, seed
from real.installing import from_conda
from real.running import HOST, Api, data_folder, environment, free_port, running
from real.server import Json, Server

PAGE = 50
SETTINGS = """\
RUN_USER = {user}
WORK_PATH = {data}
[server]
HTTP_ADDR = {host}
HTTP_PORT = {port}
ROOT_URL = http://{host}:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {data}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
DISABLE_WEBHOOKS = true
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[cron.update_checker]
ENABLED = false
[time]
DEFAULT_UI_LOCATION = UTC
"""


@contextmanager
def serve(folder: Path, *, quick: bool = False) -> Iterator[Server]:
    """Gitea does not run as root, so root runs it as `nobody`, who must be able to reach the folder."""
    programs = from_conda(folder, "gitea=1.25.5") / "bin"
    port, password = free_port(), secrets.token_hex(12)
    url = f"http://{HOST}:{port}"
    api = Api(f"{url}/api/v1", auth=(ADMIN, password))
    account = pwd.getpwuid(os.getuid()) if os.getuid() else pwd.getpwnam("nobody")
    user = {} if os.getuid() else {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    with data_folder() as data:
        (data / "app.ini").write_text(SETTINGS.format(user=account.pw_name, data=data, host=HOST, port=port))
        for path in (data, data / "app.ini"):
            os.chown(path, account.pw_uid, -1)
        env = environment(data, USER=account.pw_name, PATH=f"{programs}:{os.defpath}")
        gitea = [programs / "gitea", "-w", data, "-c", data / "app.ini"]
        admin = ["--username", ADMIN, "--password", password, "--email", f"{ADMIN}@acme.example"]
        for step in (["migrate"], ["admin", "user", "create", "--admin", *admin, "--must-change-password=false"]):
            subprocess.run([*gitea, *step], cwd=data, env=env, stdout=subprocess.DEVNULL, check=True, **user)
        with running([*gitea, "web"], data, api, "/version", env, **user):
            seed(api, data / "gitea.db", quick=quick)
            credential = {"SPONDA_API_BASIC": f"{ADMIN}:{password}"}
            yield Server(f"{url}/swagger.v1.json", api.url, lambda: records(api), credential)


def records(api: Api) -> Json:
    """The issues include the pull requests."""
    names = sorted(each["name"] for each in listing(api, "/orgs/acme/repos"))
    found: Json = {"users": sorted(each["login"] for each in listing(api, "/admin/users")), "repositories": names}
    for kind in ("issues", "issues/comments", "labels", "milestones", "branches"):
        found[kind] = {name: listing(api, f"/repos/acme/{name}/{kind}") for name in names}
    return found


def listing(api: Api, path: str) -> list[Json]:
    rows: list[Json] = []
    for page in count(1):
        rows += api("GET", path, params={"state": "all", "limit": PAGE, "page": page})
        if len(rows) != page * PAGE:
            break
    return rows
