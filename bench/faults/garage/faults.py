"""The planted faults, and the ledger of which requests set them off."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Fault:
    name: str
    kind: str
    depth: int
    """How many writes must succeed before the operation can."""
    operation: str
    trigger: str
    findings: tuple[str, ...] = ("server-error",)
    """The findings that count as having found it."""


LATER = ("later-error", "server-error")

FAULTS = {fault.name: fault for fault in [
    Fault("blank-name", "plain", 0, "createCustomer", "a name of only spaces"),
    Fault("long-distance", "plain", 0, "createQuote", "distanceKm of 2147484 or more"),
    Fault("quote-not-object", "plain", 0, "createQuote", "a body that is not an object"),
    Fault("far-year", "plain", 1, "addVehicle", "year 9997 or later"),
    Fault("model-cut", "plain", 1, "addVehicle", "a model longer than 32 characters",
          ("value-changed",)),
    Fault("half-updated", "plain", 1, "updateCustomer", "a new name with a malformed email",
          ("refused-but-changed",)),
    Fault("far-due-date", "plain", 6, "issueInvoice", "dueInDays past the year 9999"),

    Fault("search-is-regex", "optional", 0, "listParts", "q that is not a regular expression"),
    Fault("sort-by-stock", "optional", 0, "listParts", "sort=stock"),
    Fault("zero-limit", "optional", 0, "listParts", "limit=0"),
    Fault("impossible-birthday", "optional", 0, "createCustomer", "birthDate 30 February"),
    Fault("foreign-cursor", "optional", 0, "listJobs", "a cursor that the API did not make"),
    Fault("null-email", "optional", 1, "updateCustomer", "email null"),

    Fault("no-postcode", "nested", 0, "createCustomer", "an address without its postcode"),
    Fault("zero-minutes", "nested", 3, "addLine", "a labour item of 0 minutes"),

    Fault("tag-not-text", "array", 0, "createCustomer", "a tag that is not a string"),
    Fault("no-symptoms", "array", 2, "openJob", "an empty list of symptoms"),
    Fault("skipped-check", "array", 5, "completeJob", "a checklist entry whose result is skipped"),

    Fault("reading-not-number", "form", 2, "recordMileage", "a value that is not an integer"),
    Fault("miles-fraction", "form", 2, "recordMileage", "unit=mi", ("schema-violation",)),
    Fault("note-with-nul", "form", 3, "addNote", "text that holds NUL", ("no-response",)),

    Fault("priority-not-number", "header", 2, "openJob", "X-Priority that is not an integer"),
    Fault("unknown-language", "header", 7, "getInvoice", "Accept-Language other than en, de, fr"),
    Fault("key-not-uuid", "header", 7, "payInvoice", "Idempotency-Key that is not a UUID"),

    Fault("equal-prices", "pair", 0, "listParts", "minPrice equal to maxPrice"),
    Fault("urgent-bodywork", "pair", 0, "createQuote", "service bodywork with urgent true"),
    Fault("electric-engine", "pair", 1, "addVehicle", "fuel electric with an engine"),
    Fault("backward-window", "pair", 2, "openJob", "window.from after window.to"),
    Fault("cash-instalments", "pair", 7, "payInvoice", "method cash with 2 or more instalments"),

    Fault("empty-company", "later", 0, "createCustomer",
          "an empty company; listCustomers then fails", LATER),
    Fault("foreign-plate", "later", 1, "addVehicle",
          "a plate that is not ASCII; issueInvoice then fails", LATER),
    Fault("free-line", "later", 3, "addLine",
          "discountPercent 100; completeJob then fails", LATER),

    Fault("job-on-deleted-vehicle", "sequence", 2, "openJob", "after the vehicle is deleted",
          ("alive-after-delete",)),
    Fault("line-after-approval", "sequence", 3, "addLine", "after the job is approved"),
    Fault("approve-empty-job", "sequence", 4, "approveJob", "before any line is added"),
    Fault("remove-line-twice", "sequence", 4, "removeLine", "a second time"),
    Fault("invoice-twice", "sequence", 6, "issueInvoice", "a second time"),

    Fault("double-payment", "race", 7, "payInvoice", "several at once", ("race",)),

    Fault("anyones-customer", "auth", 1, "getCustomer", "by another user", ("other-user",)),
    Fault("open-delete", "auth", 2, "deleteVehicle", "with no valid token", ("auth-bypass",)),
    Fault("unverified-token", "auth", 3, "cancelJob", "with a made-up token", ("auth-bypass",)),
]}


@dataclass
class Ledger:
    """The ground truth that a fuzzer's report is scored against. Clients never see it."""

    requests: int = 0
    faults_by_request: dict[bytes, set[str]] = field(default_factory=dict)
    """By the fingerprint of every request received, the faults that it set off."""

    def record(self, fingerprint: bytes, faults: set[str]) -> None:
        self.requests += 1
        self.faults_by_request.setdefault(fingerprint, set()).update(faults)

    def triggered(self) -> set[str]:
        return {name for names in self.faults_by_request.values() for name in names}
