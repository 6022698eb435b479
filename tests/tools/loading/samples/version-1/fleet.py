calls = []


def get_trips(van: str, start: str, end: str, units: str):
    """Trips."""
    calls.append((van, start, end, units))
    return [
        {"left": "2025-03-11T08:00", "dist": "12.5", "kind": "D"},
        {"left": "2025-03-11T14:00", "dist": "30", "kind": "P"},
    ]


def lock_van(van: str):
    """Lock the doors of a van."""
    return {"doors": "locked"}


def on_the_road(code):
    if code == "V-2":
        raise ValueError("this van has been sold")


def emissions(data):
    return {"emissions": f"{len(calls)} call(s), {sum(float(trip['dist']) for trip in data) * 0.2:.1f} kg"}


def locking(van):
    return f"lock {van}"


TOOLS = [get_trips, lock_van]
