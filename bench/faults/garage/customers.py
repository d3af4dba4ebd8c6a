"""Customers, who own vehicles."""

import datetime

from .call import Call, operation
from .store import Record
from .validation import FORMATS, Json


def initials(name: str) -> str:
    words = name.split()
    return words[0][0] + words[-1][0]


def postal_district(call: Call, address: Json) -> str:
    if "postcode" not in address and not call.sloppy("no-postcode"):
        return ""
    return str(address["postcode"][:3])


@operation("createCustomer", unchecked={"body.tags.* type": "tag-not-text",
                                        "body.birthDate calendar": "impossible-birthday"})
def create_customer(call: Call) -> Json:
    fields = call.given("name", "email", "company", "birthDate", "tags", "address")
    call.require(bool(fields["name"].strip()), 422, "name is blank", "blank-name")
    call.require(fields.get("company") != "", 422, "company is empty", "empty-company")
    index: dict[str, Json] = {
        "initials": initials(fields["name"]),
        "email": fields["email"].lower(),
        "tags": {tag.lower() for tag in fields.get("tags", [])},
    }
    if "birthDate" in fields:
        index["birthMonth"] = datetime.date.fromisoformat(fields["birthDate"]).month
    if "address" in fields:
        index["district"] = postal_district(call, fields["address"])

    number = call.store.next_number()
    customer = Record(str(number), str(call.user), "", {"id": number, **fields}, index)
    call.store.customers[customer.id] = customer
    return customer.fields


@operation("listCustomers")
def list_customers(call: Call) -> Json:
    tag = call.parameters.get("tag")
    customers = [customer.fields for customer in call.store.customers.values()
                 if customer.owner == call.user
                 and (tag is None or tag.lower() in customer.private["tags"])]
    with call.blaming("empty-company"):
        letters = {customer.get("company", customer["name"])[0].upper() for customer in customers}
    return {"items": customers[::-1][:call.parameters.get("limit", 20)], "letters": sorted(letters)}


@operation("getCustomer")
def get_customer(call: Call) -> Json:
    return call.find(call.store.customers, "customerId", forgotten="anyones-customer").fields


@operation("updateCustomer", unchecked={"body.email format": "half-updated"})
def update_customer(call: Call) -> Json:
    customer = call.find(call.store.customers, "customerId")
    changes = call.given("name", "email")
    email = changes.get("email", customer.fields["email"])
    if email is None and not call.sloppy("null-email", "email" in changes):
        customer.private["email"] = None
    else:
        customer.private["email"] = email.lower()

    if "name" in changes:
        customer.fields["name"] = changes["name"]
    call.require(email is None or bool(FORMATS["email"].fullmatch(email)), 400,
                 "body.email must be a valid email")
    customer.fields["email"] = email
    return customer.fields


@operation("deleteCustomer")
def delete_customer(call: Call) -> None:
    call.store.delete_customer(call.find(call.store.customers, "customerId"))
