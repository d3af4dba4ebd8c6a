/* fuzz.h: a case and a cause as the archive holds them. */
#ifndef AAT_MODEL_RECORDS_FUZZ_H
#define AAT_MODEL_RECORDS_FUZZ_H

#include "model/records/step.h"

typedef struct {
    const char *where, *op;
    String path;
    const Value *value;
    bool verbatim;
} PatchRecord;

typedef struct {
    const char *kind, *step;
    int64_t times;
} SequenceRecord;

/* The answer that a rebuilt setup replaced. */
typedef struct {
    int64_t status;
    const BodyErrorRecord *body_error;
} StaleRecord;

struct FuzzRecord {
    /* The case. */
    const char *id, *target, *mode, *strategy, *input, *auth;
    const Value *value;
    LIST(PatchRecord) patch;
    SequenceRecord sequence;

    /* What came of it. */
    const char *judged_as, *finding, *setup, *outputs_error;
    bool fails;
    NameList spec_violations;
    StaleRecord stale;

    /* Deep fuzzing's. `later` is the ID of the step that failed. */
    const char *family, *field, *note, *later, *violation;
    const Value *names; /* what people call its input and its path segments, by their keys */
};

/* A stack trace in the server's log. */
typedef struct {
    String exception, message, location, file, function;
    int64_t line;
    bool library; /* no frame is the server's own */
} TraceRecord;

typedef struct {
    const char *operation, *field, *finding;
    int64_t count;
    bool known;
} PlaceRecord;

typedef struct {
    const char *id, *operation, *finding;
    int64_t count;
    NameList operations;
    LIST(PlaceRecord) places; /* all where it showed */
    bool fails, confirmed;
    bool plain; /* the plain request's answer breaks the spec in the same way */
    bool flaky; /* it did not repeat */
    bool known; /* the baseline lists it */
    /* The smallest case: its `fuzz`, its exchange and why that has no response. Its `id` is that of
     * the recorded case that first showed the cause. */
    StepRecord example;
    const TraceRecord *trace;
    const char *note; /* what confirming and narrowing learned, as a sentence */
    const char *replay;
    const char *curl; /* added by the reporters, once the request is redacted */
} CauseRecord;

extern const RecordType fuzz_record_type, patch_record_type, trace_record_type, place_record_type,
    cause_record_type;

/* A FuzzRecord as an entry of a plan's `pinned`. */
extern const RecordType pinned_case_type;

#endif
