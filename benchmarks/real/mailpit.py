"""Mailpit, which catches mail: a shop's 340 messages, with tags, attachments and a read mark.

Fetching one message marks it as read, though that is a GET. No message holds a link, for Mailpit would follow it.
"""

import random
import secrets
import smtplib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

from real.installing import from_conda
from real.running import HOST, Api, data_folder, environment, free_port, running
from real.server import Json, Server

MESSAGES = 340
START = datetime(2026, 10, 1, tzinfo=UTC)
MAIL = {  # tag: sender's name, mailbox, weight, subjects
    "orders": ("Shop Orders", "orders", 9, ["Order {} confirmed", "Order {} cancelled"]),
    "shipping": ("Warehouse", "warehouse", 6, ["Parcel {} is on its way", "Parcel {} is delayed"]),
    "invoices": ("Accounts Office", "accounts", 5, ["Invoice {}", "Payment reminder for invoice {}"]),
    "security": ("Login Service", "login", 3, ["Password reset", "New sign-in to your account"]),
    "newsletter": ("Marketing Team", "news", 2, ["Winter offers", "New arrivals"]),
    "": ("Help Desk", "help", 3, ["Re: your request {}"]),
}
CUSTOMERS = {
    "Anna Greco": 9, "Ben Carter": 6, "Chiara Fontana": 5, "David Osei": 4, "Elena Marino": 4,
    "Farid Haddad": 3, "Grace Liu": 2, "Paolo Riva": 1,
}  # fmt: skip


@contextmanager
def serve(folder: Path) -> Iterator[Server]:
    program = from_conda(folder, "mailpit=1.30.1") / "bin/mailpit"
    port, smtp, password = free_port(), free_port(), secrets.token_hex(12)
    api = Api(f"http://{HOST}:{port}", auth=("admin", password))
    command = [program, "--listen", f"{HOST}:{port}", "--smtp", f"{HOST}:{smtp}", "--database", "mail.db"]
    command += ["--use-message-dates", "--disable-version-check", "--smtp-disable-rdns"]
    with (
        data_folder() as data,
        running(command, data, api, "/readyz", environment(data, MP_UI_AUTH=f"admin:{password}")),
    ):
        seed(api, smtp)
        credential = {"SPONDA_API_BASIC": f"admin:{password}"}
        yield Server(api.save("/api/v1/swagger.json", data / "swagger.json"), api.url, lambda: records(api), credential)


def seed(api: Api, smtp: int) -> None:
    rng = random.Random(11)
    # By SMTP, since a message that is sent through the API cannot be dated.
    with smtplib.SMTP(HOST, smtp, local_hostname="localhost") as post:
        for number, minute in enumerate(sorted(rng.sample(range(90 * 24 * 60 - 360), MESSAGES)), 5001):
            post.send_message(message(rng, number, START + timedelta(minutes=minute)))
    read = [each["ID"] for each in records(api)["messages"] if rng.random() < 0.65]
    api("PUT", "/api/v1/messages", {"IDs": read, "Read": True})


def message(rng: random.Random, number: int, sent: datetime) -> EmailMessage:
    tag = rng.choices(list(MAIL), [each[2] for each in MAIL.values()])[0]
    sender, mailbox, _, subjects = MAIL[tag]
    customer = rng.choices(list(CUSTOMERS), list(CUSTOMERS.values()))[0]
    mail = EmailMessage()
    mail["From"] = f"{sender} <{mailbox}@shop.example>"
    mail["To"] = f"{customer} <{customer.lower().replace(' ', '.')}@customers.example>"
    mail["Subject"] = rng.choice(subjects).format(number)
    mail["Date"] = sent
    mail["Message-ID"] = f"<{number}@shop.example>"
    if tags := [each for each in (tag, "priority" if rng.random() < 0.15 else "") if each]:
        mail["X-Tags"] = ", ".join(tags)
    mail.set_content(f"Dear {customer},\n\n{mail['Subject']}.\n\n{sender}\n")
    if rng.random() < {"invoices": 0.8, "shipping": 0.3}.get(tag, 0.04):
        content = rng.randbytes(rng.randrange(2_000, 60_000))
        mail.add_attachment(content, "application", "octet-stream", filename=f"{number}.dat")
        mail.set_boundary(f"part-{number}")
    return mail


def records(api: Api) -> Json:
    messages = api("GET", "/api/v1/messages", params={"limit": 2 * MESSAGES})["messages"]
    return {"messages": messages, "tags": api("GET", "/api/v1/tags")}
