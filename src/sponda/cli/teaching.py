"""What a person teaches a toolkit in a chat: a choice between readings, or a term."""

import re

from sponda.cli.printable import one_line
from sponda.cli.session import Session
from sponda.errors import SpondaError
from sponda.tools.file.editing import save_entry

HINT = "/remember keeps this choice, so that Sponda does not ask again."
_QUOTED = re.compile(r'^["“]([^"“”]*)["”]$')


def remember(session: Session) -> None:
    if not (choice := session.choice):
        raise SpondaError("there is no choice to remember. Give /remember right after you pick one of the readings.")
    session.toolkit.readings[choice.text] = choice.chosen
    _keep(session, "readings", choice.text, choice.chosen)


def define(session: Session, definition: str) -> None:
    phrase, _, meaning = (_QUOTED.sub(r"\1", " ".join(each.split())) for each in definition.partition("="))
    if not (phrase and meaning):
        raise SpondaError("write /term PHRASE = MEANING, as in: /term overdue = invoices with due date before today")
    # Questions match a term in any letter case, so a second spelling would be a rival meaning.
    phrase = next((each for each in session.toolkit.terms if each.casefold() == phrase.casefold()), phrase)
    session.toolkit.term(phrase, meaning)
    _keep(session, "terms", phrase, meaning)


def _keep(session: Session, section: str, key: str, value: str) -> None:
    where = "This holds for this run only, since there is no toolkit file."
    if session.file:
        try:
            save_entry(session.file, section, key, value)
        except SpondaError as error:
            raise SpondaError(f"not saved, so it holds for this run only: {error}") from error
        where = f"Saved in {session.file}."
    print(one_line(f'"{key}" means "{value}". {where}'))
