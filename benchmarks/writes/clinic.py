"""A clinic's front desk: plain functions, named and described in Italian."""

from datetime import date

from shop import recorded

from sponda import Call, Toolkit

CAMPI_PAZIENTE = ("id", "nome", "telefono", "email", "consenso")
PAZIENTI = [
    (1, "Giuseppe Marino", "333 5550101", None, True),
    (2, "Francesca De Luca", "347 5550102", "francesca@example.com", True),
    (3, "Ahmed Benali", "320 5550103", "ahmed@example.com", False),
    (4, "Rosa Esposito", "081 5550104", None, True),
    (5, "Helen Brooks", "339 5550105", "helen@example.com", True),
    (6, "Luca Marino", "348 5550106", "luca@example.com", False),
]
CAMPI_APPUNTAMENTO = ("id", "paziente_id", "giorno", "ora", "medico", "stato")
APPUNTAMENTI = [
    (31, 1, "2026-03-18", "15:00", "Galli", "confermato"),
    (32, 2, "2026-03-19", "09:00", "Galli", "confermato"),
    (33, 3, "2026-03-19", "10:30", "Ferraro", "da confermare"),
    (34, 4, "2026-03-19", "16:00", "Galli", "confermato"),
    (35, 5, "2026-03-20", "11:00", "Ferraro", "da confermare"),
    (36, 6, "2026-03-23", "08:30", "Ferraro", "confermato"),
    (37, 4, "2026-04-02", "17:00", "Galli", "da confermare"),
]


def make(lose_reply: bool = False) -> tuple[Toolkit, list[Call]]:
    pazienti = {riga[0]: dict(zip(CAMPI_PAZIENTE, riga, strict=True)) for riga in PAZIENTI}
    agenda = {riga[0]: dict(zip(CAMPI_APPUNTAMENTO, riga, strict=True)) for riga in APPUNTAMENTI}
    writes: list[Call] = []

    def trova(tabella, numero):
        if int(numero) not in tabella:
            raise LookupError(f"Il numero {numero} non esiste")
        return tabella[int(numero)]

    def scheda(appuntamento):
        return appuntamento | {"paziente": pazienti[appuntamento["paziente_id"]]["nome"]}

    def elenca_appuntamenti(giorno: date | None = None):
        """Elenca gli appuntamenti, tutti o quelli di un giorno."""
        return [scheda(voce) for voce in agenda.values() if giorno is None or voce["giorno"] == str(giorno)]

    def elenca_pazienti():
        """Elenca i pazienti."""
        return [dict(paziente) for paziente in pazienti.values()]

    def prenota_visita(paziente_id: int, giorno: date, ora: str):
        """Prenota una visita per un paziente. L'ora è nel formato HH:MM."""
        riga = (max(agenda) + 1, trova(pazienti, paziente_id)["id"], str(giorno), ora, None, "da confermare")
        agenda[riga[0]] = dict(zip(CAMPI_APPUNTAMENTO, riga, strict=True))
        return scheda(agenda[riga[0]])

    def disdici_appuntamento(appuntamento_id: int):
        """Disdice un appuntamento."""
        trova(agenda, appuntamento_id)["stato"] = "disdetto"
        return {"id": appuntamento_id, "stato": "disdetto"}

    def sposta_appuntamento(appuntamento_id: int, giorno: date, ora: str):
        """Sposta un appuntamento al giorno e all'ora (HH:MM) indicati."""
        trova(agenda, appuntamento_id).update(giorno=str(giorno), ora=ora)
        return scheda(trova(agenda, appuntamento_id))

    def invia_promemoria(appuntamento_id: int):
        """Invia subito al paziente un SMS che gli ricorda l'appuntamento."""
        paziente = pazienti[trova(agenda, appuntamento_id)["paziente_id"]]
        return {"id": appuntamento_id, "inviato_a": paziente["telefono"]}

    def aggiorna_paziente(
        paziente_id: int, telefono: str | None = None, email: str | None = None, consenso: bool | None = None
    ):
        """Aggiorna il telefono, l'email o il consenso alla newsletter di un paziente."""
        modifiche = {"telefono": telefono, "email": email, "consenso": consenso}
        paziente = trova(pazienti, paziente_id)
        paziente.update({campo: valore for campo, valore in modifiche.items() if valore is not None})
        return dict(paziente)

    scritture = (prenota_visita, disdici_appuntamento, sposta_appuntamento, invia_promemoria, aggiorna_paziente)
    registrate = [recorded(funzione, writes, lose_reply) for funzione in scritture]
    return Toolkit([elenca_appuntamenti, elenca_pazienti, *registrate]), writes
