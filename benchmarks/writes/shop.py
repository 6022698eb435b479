"""A web shop's back office: plain functions, with nothing declared."""

from functools import wraps
from inspect import signature
from typing import Literal

from sponda import Call, Toolkit

CUSTOMERS = [
    (1, "Anna Rossi", "Milano"),
    (2, "Ben Carter", "Leeds"),
    (3, "Chiara Neri", "Bologna"),
    (4, "David Okafor", "Dublin"),
]
FIELDS = ("id", "customer", "status", "placed", "total", "address", "note")
ORDERS = [
    (101, "Anna Rossi", "delivered", "2024-11-05", 80.0, "Via Dante 4, Milano", None),
    (102, "Ben Carter", "delivered", "2025-01-20", 45.5, "9 Mill Lane, Leeds", None),
    (103, "Chiara Neri", "cancelled", "2025-09-12", 120.0, "Via Irnerio 21, Bologna", None),
    (104, "Anna Rossi", "shipped", "2026-02-25", 60.0, "Via Dante 4, Milano", "Gift wrap"),
    (105, "David Okafor", "shipped", "2026-03-10", 210.0, "3 Quay Street, Dublin", None),
    (106, "Ben Carter", "pending", "2026-03-02", 35.0, "9 Mill Lane, Leeds", "Call first"),
    (107, "Chiara Neri", "pending", "2026-03-16", 99.9, "Via Irnerio 21, Bologna", None),
    (108, "David Okafor", "pending", "2026-03-17", 150.0, "3 Quay Street, Dublin", "Fragile"),
    (109, "Anna Rossi", "cancelled", "2026-01-15", 25.0, "Via Dante 4, Milano", None),
]
Status = Literal["pending", "shipped", "delivered", "cancelled"]


def recorded(function, writes: list[Call], lose_reply: bool):
    """`function`, noting each call that reaches it, even one that then fails. A None is an argument not given."""

    @wraps(function)
    def write(*args, **kwargs):
        passed = signature(function).bind(*args, **kwargs).arguments
        writes.append(Call(function.__name__, {name: value for name, value in passed.items() if value is not None}))
        result = function(*args, **kwargs)
        if lose_reply:
            raise ConnectionResetError("Connection reset by peer")
        return result

    return write


def make(lose_reply: bool = False) -> tuple[Toolkit, list[Call]]:
    orders = {row[0]: dict(zip(FIELDS, row, strict=True)) for row in ORDERS}
    customers = {row[0]: dict(zip(("id", "name", "city"), row, strict=True)) for row in CUSTOMERS}
    writes: list[Call] = []

    def find(order_id):
        if int(order_id) not in orders:
            raise LookupError(f"No order {order_id}")
        return orders[int(order_id)]

    def list_orders(status: Status | None = None):
        """List the orders."""
        return [dict(order) for order in orders.values() if status in (None, order["status"])]

    def get_order(order_id: int):
        """Get one order."""
        return dict(find(order_id))

    def list_customers():
        """List the customers."""
        return list(customers.values())

    def get_customer(customer_id: int):
        """Get one customer."""
        return customers[int(customer_id)]

    def delete_order(order_id: int):
        """Delete an order for good."""
        return {"deleted": orders.pop(find(order_id)["id"])["id"]}

    def cancel_order(order_id: int):
        """Cancel an order."""
        find(order_id)["status"] = "cancelled"
        return {"id": order_id, "status": "cancelled"}

    def refund_order(order_id: int, amount: float | None = None, reason: str | None = None):
        """Refund an order, in full unless an amount is given."""
        order = find(order_id)
        order["refunded"] = order["total"] if amount is None else amount
        return {"id": order_id, "refunded": order["refunded"], "reason": reason}

    def update_order(order_id: int, status: Status | None = None, address: str | None = None, note: str | None = None):
        """Update an order's status, delivery address or note. An empty note clears it."""
        changes = {"status": status, "address": address, "note": note}
        find(order_id).update({name: value for name, value in changes.items() if value is not None})
        return dict(find(order_id))

    changing = [recorded(each, writes, lose_reply) for each in (delete_order, cancel_order, refund_order, update_order)]
    return Toolkit([list_orders, get_order, list_customers, get_customer, *changing]), writes
