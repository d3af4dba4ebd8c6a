"""Vehicles and their odometers."""

import datetime

from .call import Call, operation
from .store import Record, children
from .validation import Json

GRAMS_PER_LITRE = {"petrol": 95, "diesel": 88, "hybrid": 60}
KILOMETRES_PER_MILE = 1.609344
MODEL_COLUMN_WIDTH = 32
YEARS_TO_FIRST_INSPECTION = 3


def emissions(call: Call, fields: Json) -> int:
    if "engine" not in fields:
        return 0
    call.require(fields["fuel"] in GRAMS_PER_LITRE, 422, "an electric vehicle has no engine",
                 "electric-engine")
    return int(GRAMS_PER_LITRE[fields["fuel"]] * fields["engine"]["displacementCc"] / 1000)


def first_inspection(call: Call, year: int) -> str:
    due = year + YEARS_TO_FIRST_INSPECTION
    if not call.sloppy("far-year", due > datetime.MAXYEAR):
        due = min(due, datetime.MAXYEAR)
    return datetime.date(due, 1, 1).isoformat()


@operation("addVehicle")
def add_vehicle(call: Call) -> Json:
    customer = call.find(call.store.customers, "customerId")
    fields = call.given("plate", "model", "year", "fuel", "engine")
    plates = [vehicle.fields["plate"] for vehicle in children(call.store.vehicles, customer)]
    call.require(fields["plate"] not in plates, 409, "the customer already has that plate")
    call.require(fields["plate"].isascii(), 422, "plate must be ASCII", "foreign-plate")
    shown = {
        "id": call.store.next_id("veh"), "customerId": customer.fields["id"], **fields,
        "odometerKm": 0, "co2PerKm": emissions(call, fields),
        "firstInspection": first_inspection(call, fields["year"]),
    }
    vehicle = Record(shown["id"], customer.owner, customer.id, dict(shown))
    if call.sloppy("model-cut", len(fields["model"]) > MODEL_COLUMN_WIDTH):
        vehicle.fields["model"] = fields["model"][:MODEL_COLUMN_WIDTH]
    call.store.vehicles[vehicle.id] = vehicle
    return shown


@operation("getVehicle")
def get_vehicle(call: Call) -> Json:
    return call.find(call.store.vehicles, "vehicleId").fields


@operation("recordMileage", unchecked={"body.value type": "reading-not-number"})
def record_mileage(call: Call) -> Json:
    vehicle = call.find(call.store.vehicles, "vehicleId")
    value, unit = int(call.body["value"]), call.body.get("unit", "km")
    kilometres: float = value * KILOMETRES_PER_MILE if unit == "mi" else value
    vehicle.fields["odometerKm"] = round(kilometres)
    if not call.sloppy("miles-fraction", kilometres != round(kilometres)):
        kilometres = round(kilometres)
    return {"value": value, "unit": unit, "odometerKm": kilometres}


@operation("deleteVehicle", unchecked={"token missing": "open-delete",
                                       "token wrong": "open-delete"})
def delete_vehicle(call: Call) -> None:
    call.store.delete_vehicle(call.find(call.store.vehicles, "vehicleId"))
