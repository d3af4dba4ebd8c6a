#include "model/status.h"

/* Indexed by the code's number. */
static const struct {
    const char *name;
    int status;
} grpc_codes[] = {
    {"OK", 200},
    {"CANCELLED", 499},
    {"UNKNOWN", 500},
    {"INVALID_ARGUMENT", 400},
    {"DEADLINE_EXCEEDED", 504},
    {"NOT_FOUND", 404},
    {"ALREADY_EXISTS", 409},
    {"PERMISSION_DENIED", 403},
    {"RESOURCE_EXHAUSTED", 429},
    {"FAILED_PRECONDITION", 400},
    {"ABORTED", 409},
    {"OUT_OF_RANGE", 400},
    {"UNIMPLEMENTED", 501},
    {"INTERNAL", 500},
    {"UNAVAILABLE", 503},
    {"DATA_LOSS", 500},
    {"UNAUTHENTICATED", 401},
};

enum { GRPC_CANCELLED = 1, GRPC_UNKNOWN = 2 };

static const char *const category_names[] = {
    "", "transient", "auth", "client", "server", "timeout", "network", "adapter", "response_error",
};

static const char *const outcome_names[] = {
    "passed", "failed", "error", "aborted", "stopped", "skipped", "inconclusive",
};

static int known_code(int code) {
    return code >= 0 && code < (int)COUNT_OF(grpc_codes) ? code : GRPC_UNKNOWN;
}

const char *grpc_code_name(int code) {
    return grpc_codes[known_code(code)].name;
}

int grpc_code_status(int code) {
    return grpc_codes[known_code(code)].status;
}

static bool spells(String written, const char *name) {
    for (size_t i = 0; i < written.length; i++) {
        if (written.bytes[i] == '_' || written.bytes[i] == '-')
            continue;
        name += *name == '_';
        if (*name == '\0' || ascii_upper(written.bytes[i]) != *name++)
            return false;
    }
    return *name == '\0';
}

int grpc_code_parse(String name) {
    for (int code = 0; code < (int)COUNT_OF(grpc_codes); code++)
        if (spells(name, grpc_codes[code].name))
            return code;
    return spells(name, "CANCELED") ? GRPC_CANCELLED : -1;
}

bool status_pattern_parse(const Value *written, StatusPattern *pattern) {
    String text = string_trim(value_spelling(written));
    int64_t number = value_as_integer(written, 0);
    int code = grpc_code_parse(text);
    *pattern = (StatusPattern){.written = written};
    if (code >= 0) {
        pattern->grpc_code = grpc_code_name(code);
        pattern->low = pattern->high = grpc_code_status(code);
    } else if (text.length == 3 && string_is_fold(string_slice(text, 1, 3), "xx")) {
        pattern->low = (text.bytes[0] - '0') * 100;
        pattern->high = pattern->low + 99;
    } else if ((number > 0 || string_to_int64(text, &number)) && number > 0 && number < 600) {
        pattern->low = pattern->high = (int)number;
    }
    return pattern->low >= 100 && pattern->high <= 599;
}

bool status_pattern_matches(const StatusPattern *pattern, int status, const char *grpc_code) {
    if (pattern->grpc_code && grpc_code)
        return text_equal(pattern->grpc_code, grpc_code);
    return status >= pattern->low && status <= pattern->high;
}

bool status_patterns_match(const StatusPatterns *patterns, int status, const char *grpc_code) {
    LIST_EACH (const StatusPattern, pattern, patterns)
        if (status_pattern_matches(pattern, status, grpc_code))
            return true;
    return false;
}

Value *status_patterns_to_value(Arena *arena, const StatusPatterns *patterns) {
    Value *array = value_array(arena);
    LIST_EACH (const StatusPattern, pattern, patterns)
        value_push(arena, array,
                   pattern->written ? pattern->written : value_integer(arena, pattern->low));
    return array;
}

const char *error_category_name(ErrorCategory category) {
    return category_names[category];
}

ErrorCategory error_category_parse(String name) {
    for (size_t i = 1; i < COUNT_OF(category_names); i++)
        if (string_is_fold(name, category_names[i]))
            return (ErrorCategory)i;
    return CATEGORY_NONE;
}

ErrorCategory error_category_of_status(int status) {
    if (status == 429 || (status >= 502 && status <= 504))
        return CATEGORY_TRANSIENT;
    if (status == 401 || status == 403)
        return CATEGORY_AUTH;
    if (status >= 500)
        return CATEGORY_SERVER;
    return status >= 400 ? CATEGORY_CLIENT : CATEGORY_NONE;
}

const char *outcome_name(Outcome outcome) {
    return outcome_names[outcome];
}

Outcome outcome_find(const char *name) {
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        if (text_equal(name, outcome_name(outcome)))
            return outcome;
    return OUTCOME_ERROR;
}

Outcome outcome_worse(Outcome a, Outcome b) {
    static const int weights[OUTCOME_COUNT] = {[OUTCOME_STOPPED] = 1,
                                               [OUTCOME_INCONCLUSIVE] = 2,
                                               [OUTCOME_FAILED] = 3,
                                               [OUTCOME_ERROR] = 4,
                                               [OUTCOME_ABORTED] = 5};
    return weights[b] > weights[a] ? b : a;
}
