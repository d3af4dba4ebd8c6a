"""Invoices and their payment."""

import datetime
import sqlite3
import time
import uuid

from .call import Call, operation
from .store import Record
from .validation import Json

HEADINGS = {"en": "Invoice", "de": "Rechnung", "fr": "Facture"}
INSTALMENT_FEES = {"card": 150, "transfer": 50}
GATEWAY_SECONDS = 0.01


def due_date(call: Call, days: int) -> str:
    today = datetime.date.today()
    call.require(days <= (datetime.date.max - today).days, 422, "dueInDays is too far ahead",
                 "far-due-date")
    return (today + datetime.timedelta(days=days)).isoformat()


def bank_reference(call: Call, job: Record) -> str:
    with call.blaming("foreign-plate"):
        return str(job.private["plate"].encode("ascii").hex())


def insert_invoice(call: Call, job: Record, fields: Json) -> None:
    if "invoiceId" in job.fields:
        raise sqlite3.IntegrityError("UNIQUE constraint failed: invoices.job_id")
    call.store.invoices[fields["id"]] = Record(fields["id"], job.owner, job.id, fields)
    job.fields.update(status="invoiced", invoiceId=fields["id"])


@operation("issueInvoice")
def issue_invoice(call: Call) -> Json:
    job = call.find(call.store.jobs, "jobId")
    status = job.fields["status"]
    call.require(status in ("completed", "invoiced"), 409,
                 f"the job is {status}, and must be completed")
    call.require(status != "invoiced", 409, "the job already has an invoice", "invoice-twice")
    fields = {
        "id": call.store.next_id("inv"), "jobId": job.id, "status": "unpaid",
        "heading": HEADINGS["en"], "total": job.fields["total"],
        "dueOn": due_date(call, call.body["dueInDays"]), "reference": bank_reference(call, job),
    }
    insert_invoice(call, job, fields)
    return fields


@operation("getInvoice")
def get_invoice(call: Call) -> Json:
    invoice = call.find(call.store.invoices, "invoiceId")
    language = call.parameters.get("Accept-Language", "en")[:2].lower()
    if language not in HEADINGS and not call.sloppy("unknown-language"):
        language = "en"
    return {**invoice.fields, "heading": HEADINGS[language]}


def instalment_fee(call: Call, method: str, instalments: int) -> int:
    if instalments == 1:
        return 0
    call.require(method in INSTALMENT_FEES, 422, "cash is paid at once", "cash-instalments")
    return INSTALMENT_FEES[method] * instalments


def wait_for_gateway(call: Call, invoice: Record) -> None:
    """Lets other requests run meanwhile, without marking the invoice first."""
    call.store.lock.release()
    time.sleep(GATEWAY_SECONDS)
    call.store.lock.acquire()
    call.sloppy("double-payment", invoice.fields["status"] == "paid")


@operation("payInvoice", unchecked={"Idempotency-Key format": "key-not-uuid"})
def pay_invoice(call: Call) -> Json:
    invoice = call.find(call.store.invoices, "invoiceId")
    call.require(invoice.fields["status"] == "unpaid", 409, "the invoice is already paid")
    if "Idempotency-Key" in call.parameters:
        invoice.private["paymentKey"] = uuid.UUID(call.parameters["Idempotency-Key"])
    method = call.body["method"]
    fee = instalment_fee(call, method, call.body.get("instalments", 1))
    if "double-payment" in call.planted:
        wait_for_gateway(call, invoice)
    invoice.fields["status"] = "paid"
    return {"id": call.store.next_id("pay"), "invoiceId": invoice.id, "method": method,
            "amount": invoice.fields["total"] + fee}
