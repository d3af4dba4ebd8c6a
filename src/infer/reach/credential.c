/* Tells a credential that is missing or wrong from operations that are merely hard to reach. */
#include "infer/reach/explorer.h"

/* Reads go first, and a few of those may be for administrators only. */
enum { REFUSALS_TO_JUDGE = 4, READS_TO_JUDGE = 12 };

static const char *header_to_suggest(Arena *arena, const OpenApiOperation *declared) {
    LIST_EACH (const OpenApiRequirement, requirement, &declared->security) {
        LIST_EACH (const OpenApiScheme, scheme, requirement) {
            if (scheme->kind == SECURITY_API_KEY && scheme->location == PARAMETER_IN_HEADER)
                return text_format(arena, "%s: KEY",
                                   string_printable(arena, string_of(scheme->parameter)));
            if (scheme->kind == SECURITY_BASIC && declared->security.count == 1)
                return "Authorization: Basic BASE64";
        }
    }
    return "Authorization: Bearer TOKEN";
}

static const char *describe(const Explorer *explorer) {
    return text_format(explorer->arena,
                       explorer->options.has_credential
                           ? "the API refuses the credential: %s got %s; check the value of -H, "
                             "whose form is '%s', and what it may do"
                           : "the API wants a credential, and none was given: %s got %s; pass one "
                             "with -H '%s'",
                       explorer->first_refuser->name, explorer->first_refusal,
                       header_to_suggest(explorer->arena, explorer->first_refuser->declared));
}

static bool spec_has_public_part(const Explorer *explorer) {
    bool any_private = false, any_public = false;
    LIST_EACH (const Operation *const, operation, &explorer->catalog->operations) {
        any_private |= (*operation)->declared->needs_credentials;
        any_public |= !(*operation)->declared->needs_credentials && (*operation)->chosen;
    }
    return any_private && any_public;
}

/* Without a credential, what is public is still worth fuzzing. A user who gave one wants more. */
static bool is_locked_out(const Explorer *explorer, size_t refusals) {
    if (explorer->options.has_credential)
        return !explorer->is_accepted && refusals > explorer->successes;
    return refusals > 0 && explorer->successes == 0;
}

void credential_watch(Explorer *explorer, const Operation *operation, const Answer *answer) {
    bool is_given = explorer->options.has_credential, is_write = operation->effect != EFFECT_READ;
    /* Some servers say 403 to a request that has no credential at all. */
    bool is_refusal = answer->door == DOOR_LOGIN || (answer->door == DOOR_FORBIDDEN && !is_given &&
                                                     operation->declared->needs_credentials &&
                                                     operation != explorer->first_refuser);
    explorer->successes += answer->succeeded;
    explorer->is_accepted |=
        answer->succeeded && (is_write || operation->declared->needs_credentials);
    if (is_refusal ? explorer->unauthorized++ == 0
                   : answer->door == DOOR_FORBIDDEN && !explorer->first_refuser) {
        explorer->first_refuser = operation;
        explorer->first_refusal = answer->excerpt;
    }
    if (explorer->has_warned || !is_refusal ||
        explorer->unauthorized < (is_given ? REFUSALS_TO_JUDGE : 1))
        return;
    if (!is_locked_out(explorer, explorer->unauthorized) ||
        (!is_given && spec_has_public_part(explorer))) {
        reporter_emit(explorer->options.reporter,
                      &(Event){.kind = EVENT_WARNING, .text = describe(explorer)});
        explorer->has_warned = true;
    } else {
        explorer->is_locked_out =
            explorer->unauthorized >= (is_write ? REFUSALS_TO_JUDGE : READS_TO_JUDGE);
    }
}

const char *credential_conclude(Explorer *explorer) {
    size_t turned_away = 0, unreached = 0;
    for (size_t i = 0; i < explorer->catalog->operations.count; i++) {
        const Discovery *discovery = &explorer->discoveries[i];
        Door door = discovery->answer.door;
        unreached += discovery->call && !discovery->reached;
        turned_away += door == DOOR_LOGIN || door == DOOR_FORBIDDEN;
    }
    explorer->is_locked_out |= is_locked_out(explorer, explorer->unauthorized);
    return explorer->first_refuser && (explorer->is_locked_out || 2 * turned_away >= unreached)
               ? describe(explorer)
               : NULL;
}
