"""The utility's systems, devices and staff."""

from typing import NamedTuple

PLANT = {  # system code: name, town, devices as "KIND number name"
    "SIST-0044-X": (
        "Stazione Nord",
        "Valdoria",
        "PMP 1 Pompa 1,PMP 2 Pompa 2,PMP 3 Pompa 3,VLV 21 Valvola bypass,"
        "PRS 12 Pressione mandata,PRS 13 Pressione aspirazione,PRT 31 Portata uscita,TMP 51 Temperatura motore",
    ),
    "SIST-0045-X": (
        "Stazione Sud",
        "Pratolungo",
        "PMP 4 Pompa 4,PMP 5 Pompa 5,PMP 14 Pompa di riserva,"
        "PRS 14 Pressione mandata,PRT 32 Portata uscita,TMP 52 Temperatura quadro",
    ),
    "SIST-0107-S": (
        "Serbatoio Collina",
        "Montechiaro",
        "PMP 6 Pompa 6,VLV 22 Valvola ingresso,LIV 41 Livello vasca,CLR 61 Cloro residuo,PRT 33 Portata ingresso",
    ),
    "SIST-0212-P": (
        "Campo Pozzi Olmi",
        "Olmeto",
        "PMP 7 Pompa 7,PMP 8 Pompa 8,PMP 15 Pompa di riserva,"
        "LIV 42 Livello falda,PRT 34 Portata pozzi,PRS 15 Pressione collettore,TMP 53 Temperatura acqua",
    ),
    "SIST-0318-T": (
        "Potabilizzatore Lago",
        "Rivalago",
        "PMP 9 Pompa 9,PMP 10 Pompa 10,VLV 23 Valvola controlavaggio,"
        "TRB 71 Torbidità grezza,TRB 72 Torbidità filtrata,CLR 62 Cloro residuo,LIV 43 Livello vasca,"
        "PRT 35 Portata trattata,PRS 16 Pressione filtri",
    ),
    "SIST-0426-R": (
        "Rilancio Mulino",
        "Borgo Antico",
        "PMP 11 Pompa 11,PMP 12 Pompa 12,VLV 24 Valvola scarico,"
        "PRS 17 Pressione mandata,PRS 18 Pressione rete,PRT 36 Portata rilancio",
    ),
}
ANALOG = {  # kind: unit, typical value
    "PRS": ("bar", 5.0),
    "PRT": ("l/s", 62.0),
    "LIV": ("m", 4.2),
    "TMP": ("°C", 38.0),
    "CLR": ("mg/l", 0.35),
    "TRB": ("NTU", 6.5),
}
LEVELS = {"ANA-PRS-013": 2.3, "ANA-LIV-042": 23.0, "ANA-TMP-053": 13.0, "ANA-TRB-072": 0.6}
STAFF = [
    "Giulia Ferraro",
    "Marco Bellini",
    "Sara Conti",
    "Luca Moretti",
    "Elena Rinaldi",
    "Paolo Gatti",
    "Chiara Vitale",
    "Davide Serra",
    "Anna Pellegrini",
    "Nadia Orlando",
    "Enzo Caruso",
    "Irene Fabbri",
]
SHIFTS = {"mattina": "06:00-14:00", "pomeriggio": "14:00-22:00", "notte": "22:00-06:00", "reperibile": ""}


class Device(NamedTuple):
    code: str
    name: str
    kind: str
    system: str
    digital: bool
    unit: str


def make_device(system: str, entry: str) -> Device:
    kind, number, name = entry.split(" ", 2)
    prefix, unit = ("ANA", ANALOG[kind][0]) if kind in ANALOG else ("DIG", "")
    return Device(f"{prefix}-{kind}-{int(number):03}", name, kind, system, prefix == "DIG", unit)


BY_SYSTEM = {code: [make_device(code, e) for e in row[2].split(",")] for code, row in PLANT.items()}
DEVICES = {d.code: d for group in BY_SYSTEM.values() for d in group}
