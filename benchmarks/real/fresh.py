"""The held-out server. Whoever works on Sponda should read no further, nor open `fresh.jsonl`."""

import random
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from real.installing import from_debian
from real.running import HOST, Api, data_folder, environment, free_port, running
from real.server import Json, Server

# PowerDNS serves DNS zones. It is neither primary nor secondary here, so it sends no notice and asks for no transfer.
SETTINGS = """\
launch=gsqlite3
gsqlite3-database=zones.db
gsqlite3-dnssec=yes
gsqlite3-pragma-synchronous=0
module-dir={modules}
socket-dir=.
local-address={host}
local-port={dns_port}
webserver-address={host}
webserver-port={port}
api=yes
api-key={key}
security-poll-suffix=
primary=no
secondary=no
disable-syslog=yes
distributor-threads=1
default-soa-content=ns1.hosting.example hostmaster.@ 0 10800 3600 604800 3600
"""
LIBRARIES = ("libboost-program-options1.74.0", "libluajit-5.1-2", "libsodium23")
AT = "/api/v1/servers/localhost"
ACCOUNTS = {"brightside": 9, "northwind": 6, "tessera": 4, "oakfield": 3, "internal": 1}
FIRST = ["alpine", "harbor", "cedar", "lumen", "orchid", "quartz", "saffron", "tundra", "velvet", "willow", "zephyr"]
SECOND = ["bikes", "books", "clinic", "coffee", "dental", "farm", "hotel", "legal", "print", "studio", "tours", "wines"]
HOSTS = ["api", "shop", "blog", "vpn", "staging", "cdn", "status", "portal", "files", "crm", "wiki", "git"]
KEYS = {"transfer-east": "hmac-sha256", "transfer-west": "hmac-sha256", "acme": "hmac-sha512", "legacy": "hmac-md5"}
PRIMARIES = {"192.0.2.53": "northwind", "192.0.2.54": "northwind", "198.51.100.53": "tessera"}


@contextmanager
def serve(folder: Path) -> Iterator[Server]:
    program = from_debian(folder, "pdns-server") / "usr/sbin/pdns_server"
    backend = from_debian(folder, "pdns-backend-sqlite3")
    libraries = [next(from_debian(folder, name).glob("usr/lib/*-linux-*")) for name in LIBRARIES]
    modules, port, key = next(backend.glob("usr/lib/*/pdns")), free_port(), secrets.token_hex(16)
    api = Api(f"http://{HOST}:{port}", headers={"X-API-Key": key, "Accept": "application/json"})
    with data_folder() as data:
        settings = SETTINGS.format(modules=modules, host=HOST, dns_port=free_port(), port=port, key=key)
        (data / "pdns.conf").write_text(settings)
        with closing(sqlite3.connect(data / "zones.db")) as db:
            db.executescript((backend / "usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql").read_text())
        env = environment(data, LD_LIBRARY_PATH=":".join(map(str, libraries)))
        with running([program, f"--config-dir={data}"], data, api, AT, env):
            seed(api)
            document = api.save("/api/docs", data / "openapi.json")
            yield Server(document, f"{api.url}/api/v1", lambda: records(api), {"SPONDA_API_KEY": key})


def seed(api: Api) -> None:
    rng = random.Random(23)
    for stem in rng.sample([first + second for first in FIRST for second in SECOND], 118):
        name = f"{stem}.{rng.choice(['example', 'example', 'test'])}."
        zone: Json = {"name": name, "account": rng.choices(list(ACCOUNTS), list(ACCOUNTS.values()))[0]}
        zone["kind"] = rng.choices(["Native", "Master", "Slave"], [6, 3, 2])[0]
        if zone["kind"] == "Slave":
            zone["masters"] = [rng.choice(list(PRIMARIES))]
        else:
            zone["nameservers"] = ["ns1.hosting.example.", "ns2.hosting.example."]
            zone |= {"dnssec": rng.random() < 0.35, "soa_edit_api": "", "rrsets": list(record_sets(rng, name))}
        api("POST", f"{AT}/zones", zone)
    for name, algorithm in KEYS.items():
        api("POST", f"{AT}/tsigkeys", {"name": name, "algorithm": algorithm})
    for index, (ip, account) in enumerate(PRIMARIES.items(), 1):
        api("POST", f"{AT}/autoprimaries", {"ip": ip, "nameserver": f"ns{index}.{account}.example", "account": account})


def record_sets(rng: random.Random, zone: str) -> Iterator[Json]:
    def one(host: str, kind: str, content: str) -> Json:
        ttl, disabled = rng.choice([60, 300, 300, 3600, 3600, 86400]), rng.random() < 0.06
        return {"name": host + zone, "type": kind, "ttl": ttl, "records": [{"content": content, "disabled": disabled}]}

    changed = f"2026{rng.randrange(1, 13):02}{rng.randrange(1, 29):02}01"
    soa = f"ns1.hosting.example. hostmaster.{zone} {changed} 10800 3600 604800 3600"
    yield {"name": zone, "type": "SOA", "ttl": 3600, "records": [{"content": soa, "disabled": False}]}
    yield one("", "A", f"203.0.113.{rng.randrange(10, 250)}")
    yield one("www.", "CNAME", zone)
    if rng.random() < 0.7:
        yield one("", "MX", f"10 {rng.choice(['mx.postbox', 'in.mailhub'])}.example.")
        yield one("", "TXT", '"v=spf1 mx -all"')
    for host in rng.sample(HOSTS, rng.choice([0, 1, 2, 3, 5, 8, 12])):
        yield one(f"{host}.", "A", f"198.51.100.{rng.randrange(60, 250)}")
        if rng.random() < 0.3:
            yield one(f"{host}.", "AAAA", f"2001:db8::{rng.randrange(16, 4096):x}")


def records(api: Api) -> Json:
    zones = [api("GET", f"{AT}/zones/{zone['id']}") for zone in api("GET", f"{AT}/zones")]
    return {"zones": zones} | {kind: api("GET", f"{AT}/{kind}") for kind in ("tsigkeys", "autoprimaries")}
