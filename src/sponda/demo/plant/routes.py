"""The operations' paths and parameters, and the OpenAPI document made of them."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from sponda.demo.plant import operations
from sponda.demo.plant.data import BUCKETS
from sponda.demo.plant.wire import Json


class Route(NamedTuple):
    run: Callable[[Json, datetime], Json]
    path: str
    params: str  # space-separated; a trailing "?" marks an optional one
    description: str
    method: str = "get"

    def parameters(self) -> dict[str, bool]:
        return {word.rstrip("?"): not word.endswith("?") for word in self.params.split()}


GRADES = "A1 high severity, A2 medium severity, A3 low severity, T1 communication fault."
SYSTEM = {"description": "System code.", "pattern": r"^SIST-\d{4}-[A-Z]$"}
PARAMS: dict[str, Json] = {
    "sistema": SYSTEM,
    "codice_sistema": SYSTEM,
    "id_impianto": {**SYSTEM, "description": "Plant identifier."},
    "codice_dispositivo": {"description": "Device code.", "pattern": r"^(DIG|ANA)-[A-Z]{3}-\d{3}$"},
    "inizio": {"description": "Start of the period (included).", "format": "date-time"},
    "fine": {"description": "End of the period (excluded).", "format": "date-time"},
    "data": {"description": "The day.", "format": "date"},
    "classe": {"description": f"Anomaly class: {GRADES}", "enum": ["A1", "A2", "A3", "T1"]},
    "tipo": {
        "description": "Event type: errors, start and stop commands, all, manual measurements, setting changes.",
        "enum": ["errori", "comandi", "tutti", "misure", "variazioni"],
        "default": "tutti",
    },
    "aggregazione": {"description": "Bucket size: hour, day, week or month.", "enum": list(BUCKETS), "default": "1D"},
    "id_anomalia": {"description": "Anomaly identifier.", "pattern": r"^AN-\d{4}-\d{6}-\d$"},
    "operatore": {"description": "Name of the operator."},
}
DEVICE_PATH = "/dispositivi/{codice_dispositivo}"
ROUTES = (
    Route(operations.list_systems, "/sistemi", "", "List the monitored systems with their code, name and town."),
    Route(
        operations.get_system_status,
        "/sistemi/{codice_sistema}/stato",
        "codice_sistema",
        "Current status of a system: operating mode, UPS battery, mains voltage and last contact.",
    ),
    Route(operations.list_devices, "/dispositivi", "sistema", "List the devices (pumps, valves, sensors) of a system."),
    Route(
        operations.get_current_value,
        f"{DEVICE_PATH}/valore",
        "codice_dispositivo",
        "Latest reading of a device. Digital devices report 1 (on) or 0 (off).",
    ),
    Route(
        operations.get_thresholds,
        f"{DEVICE_PATH}/soglie",
        "codice_dispositivo",
        "Lower and upper alarm thresholds of an analog device.",
    ),
    Route(
        operations.get_active_anomalies,
        "/anomalie/attive",
        "sistema classe?",
        f"Anomalies currently open on a system. Classes: {GRADES}",
    ),
    Route(
        operations.get_anomaly_history,
        "/anomalie/storico",
        "codice_sistema inizio fine classe?",
        f"Anomalies that began on a system during a period, open or closed. Classes: {GRADES}",
    ),
    Route(
        operations.get_history,
        f"{DEVICE_PATH}/storico",
        "codice_dispositivo inizio fine",
        "Raw samples of a device, one every 15 minutes: 1 (on) or 0 (off) if digital, a measurement if analog, "
        "nd if missing. At most 7 days per request.",
    ),
    Route(
        operations.get_event_log,
        "/eventi",
        "id_impianto inizio fine tipo?",
        "Event log of a system. At most 31 days per request.",
    ),
    Route(
        operations.get_consumption,
        "/consumi",
        "id_impianto inizio fine aggregazione?",
        "Energy consumption of a system in kWh per time bucket.",
    ),
    Route(
        operations.get_maintenance,
        f"{DEVICE_PATH}/manutenzioni",
        "codice_dispositivo",
        "Maintenance of a device: the jobs of the past year and the next planned one. "
        "Classes: T1 routine check, T2 repair, T3 test and calibration.",
    ),
    Route(
        operations.list_operators_on_duty,
        "/turni",
        "data",
        "Operators on duty on a day, with shift and phone extension.",
    ),
    Route(
        operations.acknowledge_anomaly,
        "/anomalie/presa-in-carico",
        "id_anomalia operatore",
        "Acknowledge an open anomaly.",
        "post",
    ),
)


def parameter(route: Route, name: str, required: bool) -> Json:
    schema = {"type": "string", **PARAMS[name]}
    place = "path" if f"{{{name}}}" in route.path else "query"
    return {"name": name, "in": place, "required": required, "description": schema.pop("description"), "schema": schema}


def describe(route: Route) -> Json:
    wanted = route.parameters()
    entry: Json = {"operationId": route.run.__name__, "description": route.description}
    if route.method == "post":
        schema = {
            "type": "object",
            "required": list(wanted),
            "properties": {n: {"type": "string", **PARAMS[n]} for n in wanted},
        }
        entry["requestBody"] = {"required": True, "content": {"application/json": {"schema": schema}}}
    else:
        entry["parameters"] = [parameter(route, name, required) for name, required in wanted.items()]
    ok = {"description": "OK", "content": {"application/json": {"schema": {"type": "object"}}}}
    return entry | {"responses": {"200": ok, "400": {"description": "Missing parameter or invalid period."}}}


def openapi() -> Json:
    info = {
        "title": "Water utility monitoring API",
        "version": "1.0.0",
        "description": "Pumping stations, tanks, wells and treatment plants. Times are local.",
    }
    return {"openapi": "3.1.0", "info": info, "paths": {r.path: {r.method: describe(r)} for r in ROUTES}}
