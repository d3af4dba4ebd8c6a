"""Repair jobs: open, then approved, completed and invoiced; or cancelled while open."""

import datetime

from .call import Call, WorkerDied, operation
from .catalog import PARTS
from .store import Record
from .validation import Json

CENTS_PER_MINUTE = 150
CHECK_SCORES = {"passed": 2, "advisory": 1, "failed": 0}


def find_job(call: Call, status: str, forgotten: str = "") -> Record:
    job = call.find(call.store.jobs, "jobId")
    actual = job.fields["status"]
    call.require(actual == status, 409, f"the job is {actual}, and must be {status}", forgotten)
    return job


def booked_day(call: Call, window: Json) -> str:
    first, last = (datetime.date.fromisoformat(window[end]).toordinal() for end in ("from", "to"))
    call.require(first <= last, 422, "window.from is after window.to", "backward-window")
    return datetime.date.fromordinal(range(first, last + 1)[0]).isoformat()


@operation("openJob", unchecked={"X-Priority type": "priority-not-number",
                                 "body.symptoms minItems": "no-symptoms"})
def open_job(call: Call) -> Json:
    vehicles = call.store.vehicles
    archived = call.store.archived_vehicles
    if call.sloppy("job-on-deleted-vehicle", call.parameters["vehicleId"] in archived):
        vehicles = archived
    vehicle = call.find(vehicles, "vehicleId")
    fields = {
        "id": call.store.next_id("job"), "vehicleId": vehicle.id, "status": "open",
        "title": call.body["symptoms"][0], **call.given("symptoms", "window"),
        "priority": int(call.parameters.get("X-Priority", 3)), "lines": [], "notes": [], "total": 0,
    }
    if "window" in fields:
        fields["bookedFor"] = booked_day(call, fields["window"])
    job = Record(fields["id"], vehicle.owner, vehicle.id, fields,
                 {"plate": vehicle.fields["plate"], "estimate": {}, "lineIds": set()})
    call.store.jobs[job.id] = job
    return job.fields


def read_cursor(call: Call, cursor: str) -> int:
    call.require(cursor.isascii() and cursor.isdigit(), 400, "cursor is not one of ours",
                 "foreign-cursor")
    return int(cursor)


@operation("listJobs")
def list_jobs(call: Call) -> Json:
    query = call.parameters
    jobs = [job.fields for job in call.store.jobs.values() if job.owner == call.user
            and query.get("status") in (None, job.fields["status"])
            and query.get("vehicleId") in (None, job.parent)]
    start = read_cursor(call, query.get("cursor", "0"))
    end = start + query.get("limit", 20)
    return {"items": jobs[start:end], "nextCursor": str(end) if end < len(jobs) else None}


@operation("getJob")
def get_job(call: Call) -> Json:
    return call.find(call.store.jobs, "jobId").fields


def list_price(call: Call, item: Json) -> int:
    if item["kind"] == "part":
        call.require(item["partNumber"] in PARTS, 422, "no part has that partNumber")
        return int(PARTS[item["partNumber"]]["price"] * item["quantity"])
    minutes = item["minutes"]
    billed = max(minutes, 15)
    # The desk is warned when the minimum charge more than triples the time worked.
    if (minutes or call.sloppy("zero-minutes")) and billed / minutes > 3:
        billed = minutes * 3
    return int(billed * CENTS_PER_MINUTE)


@operation("addLine")
def add_line(call: Call) -> Json:
    job = call.find(call.store.jobs, "jobId")
    find_job(call, "open", "" if job.fields["status"] == "cancelled" else "line-after-approval")
    discount = call.body.get("discountPercent", 0)
    call.sloppy("free-line", discount == 100)
    line = {
        "id": call.store.next_id("line"), "item": call.body["item"], "discountPercent": discount,
        "amount": list_price(call, call.body["item"]) * (100 - discount) // 100,
    }
    job.private["estimate"][line["id"]] = line["amount"]
    job.private["lineIds"].add(line["id"])
    job.fields["lines"].append(line)
    job.fields["total"] += line["amount"]
    return line


@operation("removeLine")
def remove_line(call: Call) -> None:
    job = find_job(call, "open")
    line_id = call.parameters["lineId"]
    call.require(line_id in job.private["lineIds"], 404, "nothing has that lineId")
    call.require(line_id in job.private["estimate"], 404, "nothing has that lineId",
                 "remove-line-twice")
    job.fields["total"] -= job.private["estimate"].pop(line_id)
    job.fields["lines"] = [line for line in job.fields["lines"] if line["id"] != line_id]


@operation("addNote")
def add_note(call: Call) -> Json:
    job = call.find(call.store.jobs, "jobId")
    if call.sloppy("note-with-nul", "\0" in call.body["text"]):
        raise WorkerDied  # as when a native spelling checker aborts
    note = {"text": call.body["text"], "internal": call.body.get("internal", False)}
    job.fields["notes"].append(note)
    return note


@operation("approveJob")
def approve_job(call: Call) -> Json:
    job = find_job(call, "open")
    call.require(bool(job.fields["lines"]), 409, "the job has no lines; add one first",
                 "approve-empty-job")
    job.private["largestLine"] = max(job.private["estimate"].values())
    del job.private["estimate"]
    job.fields.update(status="approved", approvedBy=call.body["approvedBy"])
    return job.fields


@operation("cancelJob", unchecked={"token wrong": "unverified-token"})
def cancel_job(call: Call) -> Json:
    job = find_job(call, "open")
    job.fields["status"] = "cancelled"
    return job.fields


def undiscounted_total(call: Call, lines: list[Json]) -> int:
    if "free-line" not in call.planted:
        return sum(list_price(call, line["item"]) for line in lines)
    with call.blaming("free-line"):
        return sum(line["amount"] * 100 // (100 - line["discountPercent"]) for line in lines)


@operation("completeJob")
def complete_job(call: Call) -> Json:
    job = find_job(call, "approved")
    results = [entry["result"] for entry in call.body["checklist"]]
    if not call.sloppy("skipped-check", "skipped" in results):
        results = [result for result in results if result != "skipped"]
    score = sum(CHECK_SCORES[result] for result in results)
    saved = undiscounted_total(call, job.fields["lines"]) - job.fields["total"]
    job.fields.update(status="completed", healthScore=score, saved=saved)
    return job.fields
