#include "model/finding.h"

#include <assert.h>

/* The worst comes first. */
static const struct {
    Finding finding;
    const char *name;
} rows[] = {
    {FINDING_SERVER_ERROR, "server-error"},
    {FINDING_NO_RESPONSE, "no-response"},
    {FINDING_LOGGED_CRASH, "logged-crash"},
    {FINDING_LATER_ERROR, "later-error"},
    {FINDING_AUTH_BYPASS, "auth-bypass"},
    {FINDING_OTHER_USER, "other-user"},
    {FINDING_REFUSED_BUT_CHANGED, "refused-but-changed"},
    {FINDING_SCHEMA_VIOLATION, "schema-violation"},
    {FINDING_VALUE_CHANGED, "value-changed"},
    {FINDING_RACE, "race"},
    {FINDING_ALIVE_AFTER_DELETE, "alive-after-delete"},
    {FINDING_SLOW, "slow"},
    {FINDING_ACCEPTED_INVALID, "accepted-invalid"},
    {FINDING_REJECTED_VALID, "rejected-valid"},
    {FINDING_UNDOCUMENTED_STATUS, "undocumented-status"},
    {FINDING_THROTTLED, "throttled"},
    {FINDING_NOT_SENT, "not-sent"},
    {FINDING_NONE, ""},
};

static_assert(COUNT_OF(rows) == FINDING_COUNT, "each finding needs a row");

size_t finding_rank(Finding finding) {
    size_t rank = 0;
    while (rows[rank].finding != finding)
        rank++;
    return rank;
}

const char *finding_name(Finding finding) {
    return finding == FINDING_NONE ? "" : rows[finding_rank(finding)].name;
}

Finding finding_find(String name) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (string_is(name, rows[i].name))
            return rows[i].finding;
    return FINDING_NONE;
}

bool finding_set_add(FindingSet *set, String name, Location location, Error *error) {
    Finding finding = finding_find(name);
    if (finding != FINDING_NONE) {
        *set |= FINDING_BIT(finding);
        return true;
    }
    NameList valid = finding_set_names(error->arena, ~0U);
    error_set(error, location, "unknown finding %s", string_quote(error->arena, name));
    return error_suggest(error, name, &valid);
}

NameList finding_set_names(Arena *arena, FindingSet set) {
    NameList list = {0};
    for (Finding finding = FINDING_SERVER_ERROR; finding < FINDING_COUNT; finding++)
        if (set & FINDING_BIT(finding))
            LIST_PUSH(arena, &list, finding_name(finding));
    return list;
}
