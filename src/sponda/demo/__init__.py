"""A toolkit for a water utility's API, built as any user would build one."""

import ssl
import threading
import tomllib
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

import httpx
from pydantic import Field

from sponda import Toolkit

VECTORS = Path(__file__).with_name("vectors.npz")  # `python -m sponda.demo` writes them

Grade = Literal["A1", "A2", "A3", "T1"]
EventType = Literal["errori", "comandi", "tutti", "misure", "variazioni"]
Bucket = Literal["1H", "1D", "1W", "1M"]
AnomalyId = Annotated[str, Field(pattern=r"^AN-\d{4}-\d{6}-\d$")]


def toolkit(base_url: str | None = None, now: datetime | None = None) -> Toolkit:
    """Without `base_url`, the first call starts a mock of the API in this process."""
    kit = Toolkit()
    kit.routing.vectors = VECTORS
    client = cache(lambda: httpx.Client(base_url=base_url, timeout=10) if base_url else _own_plant(now))

    def get(path: str, **query: Any) -> Any:
        given = {
            name: value.isoformat() if isinstance(value, date) else value for name, value in query.items() if value
        }
        return client().get(path, params=given).raise_for_status().json()

    def device(code: str, part: str, **query: Any) -> Any:
        return get(f"/dispositivi/{quote(code, safe='')}/{part}", **query)

    @kit.add
    def list_systems() -> Any:
        """List the monitored systems with their code, name and town."""
        return get("/sistemi")

    @kit.add
    def get_system_status(codice_sistema: str) -> Any:
        """Current status of a system: operating mode, UPS battery, mains voltage and last contact."""
        return get(f"/sistemi/{quote(codice_sistema, safe='')}/stato")

    @kit.add
    def list_devices(sistema: str) -> Any:
        """List the devices (pumps, valves, sensors) of a system."""
        return get("/dispositivi", sistema=sistema)

    @kit.add
    def get_current_value(codice_dispositivo: str) -> Any:
        """Latest reading of a device."""
        return device(codice_dispositivo, "valore")

    @kit.add
    def get_thresholds(codice_dispositivo: str) -> Any:
        """Lower and upper alarm thresholds of an analog device."""
        return device(codice_dispositivo, "soglie")

    @kit.add
    def get_active_anomalies(sistema: str, classe: Grade | None = None) -> Any:
        """Anomalies currently open on a system."""
        return get("/anomalie/attive", sistema=sistema, classe=classe)

    @kit.add
    def get_anomaly_history(codice_sistema: str, inizio: datetime, fine: datetime, classe: Grade | None = None) -> Any:
        """Anomalies that began on a system during a period, open or closed."""
        return get("/anomalie/storico", codice_sistema=codice_sistema, inizio=inizio, fine=fine, classe=classe)

    @kit.add
    def get_history(codice_dispositivo: str, inizio: datetime, fine: datetime) -> Any:
        """Samples of a device over a period: on or off if digital, a measurement if analog."""
        return device(codice_dispositivo, "storico", inizio=inizio, fine=fine)

    @kit.add
    def get_event_log(id_impianto: str, inizio: datetime, fine: datetime, tipo: EventType = "tutti") -> Any:
        """Event log of a system."""
        return get("/eventi", id_impianto=id_impianto, inizio=inizio, fine=fine, tipo=tipo)

    @kit.add
    def get_consumption(id_impianto: str, inizio: datetime, fine: datetime, aggregazione: Bucket = "1D") -> Any:
        """Energy consumption of a system in kWh."""
        return get("/consumi", id_impianto=id_impianto, inizio=inizio, fine=fine, aggregazione=aggregazione)

    @kit.add
    def get_maintenance(codice_dispositivo: str) -> Any:
        """Maintenance of a device: the jobs of the past year and the next planned one."""
        return device(codice_dispositivo, "manutenzioni")

    @kit.add
    def list_operators_on_duty(data: date) -> Any:
        """Operators on duty on a day, with shift and phone extension."""
        return get("/turni", data=data)

    @kit.add
    def acknowledge_anomaly(id_anomalia: AnomalyId, operatore: str) -> Any:
        """Acknowledge an open anomaly in the name of an operator."""
        body = {"id_anomalia": id_anomalia, "operatore": operatore}
        return client().post("/anomalie/presa-in-carico", json=body).raise_for_status().json()

    kit.configure("acknowledge_anomaly", writes=True)
    settings, examples = _read("settings.toml"), _read("examples.toml")
    for name in kit.tools:
        kit.configure(name, examples=examples[name], **settings["tools"][name])
    for name in ("get_active_anomalies", "get_anomaly_history"):
        kit.configure(name, **settings["anomaly_classes"])
    for name, about in settings["fields"].items():
        kit.field(name, **about)
    for name, about in settings["catalogues"].items():
        kit.catalogue(name, **about)
    return kit


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _own_plant(now: datetime | None) -> httpx.Client:
    from sponda.demo.plant import Server

    server = Server(0, now and now.replace(tzinfo=None))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    # It is plain HTTP, so the client is spared the loading of certificates: this context trusts none.
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return httpx.Client(base_url=f"http://127.0.0.1:{server.server_port}", timeout=10, trust_env=False, verify=tls)
