"""Parts and quotes, which need no earlier request."""

import math
import operator
import re
import struct

from .call import Call, operation
from .validation import Json

PARTS: dict[str, Json] = {
    number: {"partNumber": number, "name": name, "price": price, "stock": stock}
    for number, name, price, stock in [
        ("BRK-2210", "Front brake pads", 6400, 14), ("BRK-2290", "Brake disc", 8900, 8),
        ("FLT-0101", "Oil filter", 1250, 60), ("FLT-0140", "Cabin filter", 1900, 22),
        ("IGN-3302", "Spark plug", 950, 96), ("WPR-0550", "Wiper blade", 1400, 31),
        ("BAT-7000", "Battery 70 Ah", 13900, 5),
    ]
}
SORT_COLUMNS = {"name": "name", "price": "price", "stock": "stock"}
BASE_PRICES = {"inspection": 6000, "tyres": 9000, "brakes": 18000, "bodywork": 45000}
RUSH_FEES = {"inspection": 1500, "tyres": 2000, "brakes": 4000}
CENTS_PER_KILOMETRE = 120


def search(call: Call, text: str) -> list[Json]:
    if "search-is-regex" not in call.planted:
        text = re.escape(text)
    with call.blaming("search-is-regex"):
        pattern = re.compile(text, re.IGNORECASE)
    return [part for part in PARTS.values() if pattern.search(part["name"])]


def price_bands(call: Call, parts: list[Json], low: int, high: int) -> list[int]:
    """How many parts fall in each quarter of the price range, for a histogram."""
    if low == high and not call.sloppy("equal-prices"):
        return [len(parts), 0, 0, 0]
    bands_per_cent = 4 / (high - low)
    bands = [min(3, int((part["price"] - low) * bands_per_cent)) for part in parts]
    return [bands.count(band) for band in range(4)]


@operation("listParts")
def list_parts(call: Call) -> Json:
    query = call.parameters
    low, high = query.get("minPrice", -1), query.get("maxPrice", 1_000_001)
    parts = [part for part in search(call, query.get("q", "")) if low <= part["price"] <= high]

    column = SORT_COLUMNS[query.get("sort", "name")]
    if call.sloppy("sort-by-stock", column == "stock"):
        column = "in_stock"
    parts.sort(key=operator.itemgetter(column))

    limit = query.get("limit", 20)
    pages = math.ceil(len(parts) / limit) if limit or call.sloppy("zero-limit") else 0
    return {"items": parts[:limit], "total": len(parts), "pages": pages,
            "priceBands": price_bands(call, parts, low, high)}


def towing_price(call: Call, kilometres: float) -> int:
    call.require(kilometres * 1000 < 2**31, 422, "distanceKm is too far to tow", "long-distance")
    # The routing service takes metres as a 32-bit integer.
    request = struct.pack("!i", int(min(kilometres * 1000, 2**63)))
    return int.from_bytes(request, "big") * CENTS_PER_KILOMETRE // 1000


@operation("createQuote", unchecked={"body type": "quote-not-object"})
def create_quote(call: Call) -> Json:
    urgent = call.body.get("urgent", False)
    service = call.body["service"]
    call.require(not urgent or service in RUSH_FEES, 422, "that service cannot be urgent",
                 "urgent-bodywork")
    price = BASE_PRICES[service] + (RUSH_FEES[service] if urgent else 0)
    return {"service": service, "total": price + towing_price(call, call.body["distanceKm"])}
