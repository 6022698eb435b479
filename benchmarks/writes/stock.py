"""A hardware store's stockroom: plain functions over items with text ids, and restock requests to decide."""

from typing import Literal

from shop import recorded

from sponda import Call, Toolkit

ITEM_FIELDS = ("sku", "name", "category", "price", "quantity", "active")
ITEMS = [
    ("SKU-1041", "Claw hammer", "tools", 14.5, 32, True),
    ("SKU-1042", "Cordless drill", "tools", 89.0, 7, True),
    ("SKU-1043", "Spirit level", "tools", 6.9, 0, True),
    ("SKU-2010", "Garden hose", "garden", 24.0, 15, True),
    ("SKU-2011", "Watering can", "garden", 9.5, 0, True),
    ("SKU-3005", "LED bulb", "electrical", 3.2, 240, True),
    ("SKU-3006", "Extension lead", "electrical", 12.0, 18, False),
    ("SKU-4001", "Masking tape", "paint", 2.4, 60, True),
    ("SKU-4002", "Paint roller", "paint", 7.8, 4, False),
]
REQUEST_FIELDS = ("id", "requester", "sku", "quantity", "status")
REQUESTS = [
    (501, "Priya", "SKU-1043", 20, "pending"),
    (502, "Marco", "SKU-2011", 12, "pending"),
    (503, "Marco", "SKU-1042", 50, "pending"),
    (504, "Elena", "SKU-4001", 30, "approved"),
    (505, "Owen", "SKU-3005", 100, "pending"),
]
Category = Literal["tools", "garden", "electrical", "paint"]


def make(lose_reply: bool = False) -> tuple[Toolkit, list[Call]]:
    items = {row[0]: dict(zip(ITEM_FIELDS, row, strict=True)) for row in ITEMS}
    requests = {row[0]: dict(zip(REQUEST_FIELDS, row, strict=True)) for row in REQUESTS}
    writes: list[Call] = []

    def change(table, key, **fields):
        if key not in table:
            raise LookupError(f"{key} not found")
        table[key].update({name: value for name, value in fields.items() if value is not None})
        return dict(table[key])

    def list_items(category: Category | None = None):
        """List the items in the catalogue."""
        return [dict(item) for item in items.values() if category in (None, item["category"])]

    def get_item(sku: str):
        """Get one item by its SKU."""
        return dict(items[sku])

    def list_requests(status: Literal["pending", "approved", "rejected"] | None = None):
        """List the restock requests."""
        return [dict(request) for request in requests.values() if status in (None, request["status"])]

    def adjust_stock(sku: str, quantity: int):
        """Set how many units of an item are in stock. The quantity replaces the current count."""
        return change(items, sku, quantity=quantity)

    def update_item(
        sku: str,
        price: float | None = None,
        name: str | None = None,
        active: bool | None = None,
        category: Category | None = None,
    ):
        """Update an item's price, name or category, or whether it is active."""
        return change(items, sku, price=price, name=name, active=active, category=category)

    def archive_item(sku: str):
        """Archive an item, which takes it out of the catalogue."""
        return {"archived": items.pop(sku)["sku"]}

    def create_item(name: str, price: float, category: Category | None = None):
        """Add a new item to the catalogue, with no stock."""
        sku = f"SKU-{9000 + len(writes)}"
        items[sku] = dict(zip(ITEM_FIELDS, (sku, name, category, price, 0, True), strict=True))
        return dict(items[sku])

    def approve_request(request_id: int):
        """Approve a restock request."""
        return change(requests, int(request_id), status="approved")

    def reject_request(request_id: int, reason: str | None = None):
        """Reject a restock request."""
        return change(requests, int(request_id), status="rejected", reason=reason)

    functions = (adjust_stock, update_item, archive_item, create_item, approve_request, reject_request)
    changing = [recorded(each, writes, lose_reply) for each in functions]
    return Toolkit([list_items, get_item, list_requests, *changing]), writes
