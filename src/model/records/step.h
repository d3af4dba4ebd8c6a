/* step.h: a step as the archive holds it. docs/archives.md describes the keys. */
#ifndef AAT_MODEL_RECORDS_STEP_H
#define AAT_MODEL_RECORDS_STEP_H

#include "model/records/message.h"

typedef struct {
    const char *label, *name;
    const Value *value;
} DisplayOutput;

typedef struct {
    const char *type, *message;
    bool passed, skipped, raw;
    const char *path;
    String expr;
} AssertionRecord;

typedef LIST(AssertionRecord) AssertionRecords;

typedef struct {
    bool passed;
    AssertionRecords results;
} ValidationRecord;

static inline bool validation_failed(const ValidationRecord *validation) {
    return validation->results.count > 0 && !validation->passed;
}

/* Which element of a list an input was taken from. */
typedef struct {
    const char *input_name, *source_node, *source_field, *strategy, *selection_name, *field;
    const char *sort_field, *on_tie;
    int64_t source_size, filtered_size, selected_index, ties;
    String filter_expr;
    const Value *sort_value;
} SelectionRecord;

typedef LIST(SelectionRecord) SelectionRecords;

/* How an input got its value. */
typedef struct {
    const char *input_name, *source, *from_step, *from_output, *from_input, *layer, *error;
    const Value *raw_value, *final_value, *tried;
    String expression, constraint;
    bool constraint_tested, constraint_ok;
    int64_t pool_index, pool_size;
    const char *pool_ref;
} ResolutionRecord;

typedef LIST(ResolutionRecord) ResolutionRecords;

typedef struct {
    const char *category, *detail, *action;
    int64_t retry_attempt;
} ClassificationRecord;

typedef struct {
    const Value *expected; /* as the plan wrote it */
    int64_t actual;
    const char *actual_name;
    bool passed;
} ExpectationRecord;

typedef struct {
    const char *step_id, *node; /* only in a run's lists */
    const char *until, *reason, *url;
    bool applied, expired, resolved;
} IssueRecord;

typedef LIST(IssueRecord) IssueRecords;

typedef struct {
    const char *rule_path, *rule;
    String message, code, category;
    int64_t status;
    bool stale;
} BodyErrorRecord;

typedef struct {
    const char *path, *message;
} ViolationRecord;

/* A request or a response, held against the spec. */
typedef struct {
    bool valid, skipped;
    LIST(ViolationRecord) errors;
    NameList compilation_warnings;
    const char *skip_reason;
} SpecSideRecord;

typedef struct {
    const char *operation_id, *skip_reason;
    const SpecSideRecord *request, *response;
    bool skipped;
} SpecCheckRecord;

typedef struct FuzzRecord FuzzRecord;
typedef struct StepRecord StepRecord;
typedef LIST(StepRecord) StepRecords;

/* Also one request of a repeated step, and a cause's example, which each have fewer members. */
struct StepRecord {
    const char *id, *node;
    String start_time;
    int64_t duration_ms;
    const Value *inputs, *outputs;
    const MessageRecord *request, *response;
    const char *error;
    NameList warnings;
    bool failed;   /* though nothing else here says so */
    bool abridged; /* the archive has others like it: no request or values, and only a status */
    int64_t times; /* how many steps an abridged one stands for, if more than itself */

    ResolutionRecords resolutions;
    SelectionRecords selections;
    String transform_script;
    LIST(DisplayOutput) display_outputs;

    ValidationRecord validation;
    SpecCheckRecord oas_validation;
    IssueRecord known_issue;
    ClassificationRecord error_classification;
    const ExpectationRecord *expect_failure;
    const BodyErrorRecord *body_error;

    int64_t retry_count;
    NameList retried_on;
    StepRecords iterations;
    const char *repeat_stop;

    /* A case's. */
    const FuzzRecord *fuzz;
    const char *cause;
    /* A setup copy's or a probe's: the step ID of its case, and what a probe is for. */
    const char *fuzz_setup, *fuzz_role;
    bool fuzz_setup_failed;
    /* A cleanup's. */
    const char *cleanup_for, *when_error;
    /* An iteration's. */
    int64_t index;
    bool until_met;
    /* A cause's example's: the later step that failed, and a shorter request that fails too. */
    const StepRecord *later;
    const MessageRecord *least_request;
};

/* A cleanup that was not sent. */
typedef struct {
    const char *node, *cleanup_for, *reason, *released_by;
    String when;
} SkipRecord;

extern const RecordType step_record_type, skip_record_type, display_output_type,
    validation_record_type, resolution_record_type, issue_record_type, body_error_record_type;

#endif
