"""A toolkit that is noisy, and whose data is awkward."""

import atexit
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from sponda import Toolkit

PASSWORD = "hunter2hunter2"


def toolkit(ran=None):
    ran = [] if ran is None else ran

    def list_parcels():
        """List the parcels."""
        towns = ("Asti", "Bari", "Como")
        return [
            {"id": at, "town": towns[at % 3], "weight": at, "barcode": 2**60 + at, "gate_pin": f"pin{at}"}
            for at in range(1, 1201)
        ]

    def list_sensors():
        """List the sensors."""
        return [{"name": "dock \ud83d", "reading": float("nan")}, {"name": "yard", "reading": 4.5}]

    def list_invoices():
        """List the invoices."""
        raise RuntimeError(f"cannot reach postgres://admin:{PASSWORD}@db.internal/billing")

    def list_vans():
        """List the vans."""
        return [{"id": "V-1", "driver": "Ada"}, {"id": "V-2", "driver": "Bruno"}]

    def lock_van(van_id: str):
        """Lock a van."""
        ran.append(van_id)
        return {"doors": "locked"}

    kit = Toolkit([list_sensors, list_invoices, list_vans])
    kit.add(list_parcels, keep=["id", "town", "weight", "barcode"], returns=["id", "town", "weight", "gate_pin"])
    kit.add(lock_van, writes=True)
    return kit


def noisy():
    def list_trucks():
        """List the trucks."""
        print("from a tool", end="")
        os.write(1, b"from C\n")
        subprocess.run([sys.executable, "-I", "-S", "-c", "print('from a child', open(0).read())"], check=True)
        return [{"id": 1}, {"id": 2}]

    print("while loading")
    atexit.register(print, "at exit")
    while not Path(os.environ["GO"]).exists():
        time.sleep(0.02)
    return Toolkit([list_trucks])


def stuck():
    threading.Event().wait()
