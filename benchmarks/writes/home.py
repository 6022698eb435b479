"""A smart home: a catalogue of devices in rooms, and declared writes with two examples each."""

from typing import Literal

from shop import recorded

from sponda import Call, Toolkit

ROOMS = {"kitchen": "cucina", "study": "studio", "garden": "giardino", "bedroom": "camera"}
FIELDS = ("code", "name", "alias", "room", "type", "state", "watts", "temperature")
DEVICES = [
    ("L1", "Kitchen light", "Luce cucina", "kitchen", "light", "on", 12, None),
    ("L2", "Desk lamp", "Lampada scrivania", "study", "light", "off", 7, None),
    ("L3", "Porch light", "Luce portico", "garden", "light", "on", 15, None),
    ("L4", "Bedside lamp", "Lampada comodino", "bedroom", "light", "on", 5, None),
    ("P1", "Coffee machine", "Macchina del caffè", "kitchen", "appliance", "off", 1200, None),
    ("P2", "Fan", "Ventilatore", "bedroom", "appliance", "off", 45, None),
    ("P3", "Pond pump", "Pompa laghetto", "garden", "appliance", "on", 80, None),
    ("T1", "Bedroom thermostat", "Termostato camera", "bedroom", "thermostat", "auto", 2, 18),
    ("T2", "Study thermostat", "Termostato studio", "study", "thermostat", "auto", 2, 20),
]


def make(lose_reply: bool = False) -> tuple[Toolkit, list[Call]]:
    devices = {row[0]: dict(zip(FIELDS, row, strict=True)) for row in DEVICES}
    writes: list[Call] = []

    def change(device, **fields):
        devices[device].update(fields)
        return {"device": device, **fields}

    def list_devices(room: str | None = None):
        """List the devices and their state."""
        return [dict(device) for device in devices.values() if room in (None, device["room"])]

    def get_device(device: str):
        """The state of one device."""
        return dict(devices[device])

    def switch_on(device: str):
        """Switch a device on."""
        return change(device, state="on")

    def switch_off(device: str):
        """Switch a device off."""
        return change(device, state="off")

    def set_temperature(device: str, degrees: float):
        """Set a thermostat's temperature, in degrees Celsius."""
        return change(device, temperature=degrees)

    def rename_device(device: str, name: str):
        """Give a device a new name."""
        return change(device, name=name)

    def schedule_device(device: str, action: Literal["on", "off"], time: str):
        """Schedule a device to switch on or off every day at a time (HH:MM)."""
        return change(device, schedule=f"{action} at {time}")

    kit = Toolkit()
    kit.add(list_devices, examples=["Which devices are on?", "Elenca i dispositivi in cucina"])
    kit.add(get_device, examples=["Is the fan on?", "Com'è impostato il termostato dello studio?"])
    for function, examples in (
        (switch_on, ["Turn on the kitchen light", "Accendi la luce del portico"]),
        (switch_off, ["Turn off the fan", "Spegni la lampada della scrivania"]),
        (set_temperature, ["Set the study thermostat to 23 degrees", "Imposta il termostato della camera a 20 gradi"]),
        (rename_device, ["Rename the fan to Ceiling fan", "Rinomina la luce del portico in Ingresso"]),
        (schedule_device, ["Schedule the fan to turn on at 14:00", "Programma lo spegnimento della pompa alle 20:00"]),
    ):
        kit.add(recorded(function, writes, lose_reply), writes=True, examples=examples)
    rooms = [{"code": code, "name": code.title(), "alias": alias} for code, alias in ROOMS.items()]
    kit.catalogue("room", rooms, aliases=["alias"])
    kit.catalogue("device", list(devices.values()), aliases=["alias"], parent="room", parent_field="room")
    return kit, writes
