/* Tells a credential that is missing or wrong from operations that are merely hard to reach. */
#include "infer/reach/explorer.h"

/* Reads go first, and a few of those may be for administrators only. */
enum { REFUSALS_TO_JUDGE = 4, READS_TO_JUDGE = 12 };

static const char *flag_to_suggest(Arena *arena, const OpenApiOperation *declared) {
    LIST_EACH (const OpenApiRequirement, requirement, &declared->security) {
        LIST_EACH (const OpenApiScheme, scheme, requirement) {
            const char *name = text_printable(arena, scheme->parameter);
            if (scheme->kind == SECURITY_API_KEY)
                return text_format(arena,
                                   scheme->location == PARAMETER_IN_QUERY    ? "--set '%s=KEY'"
                                   : scheme->location == PARAMETER_IN_COOKIE ? "-H 'Cookie: %s=KEY'"
                                                                             : "-H '%s: KEY'",
                                   name);
            if (scheme->kind == SECURITY_BASIC && declared->security.count == 1)
                return "-H 'Authorization: Basic BASE64'";
            if (scheme->kind == SECURITY_OTHER && !scheme->parameter &&
                declared->security.count == 1)
                return "--cert FILE --key FILE";
        }
    }
    return "-H 'Authorization: Bearer TOKEN'";
}

static const char *describe(const Explorer *explorer) {
    Arena *arena = explorer->arena;
    const ReachOptions *options = &explorer->options;
    const char *flag = flag_to_suggest(arena, explorer->first_refuser->declared);
    const char *refusal =
        text_format(arena, "%s got %s", explorer->first_refuser->name, explorer->first_refusal);
    if (!options->has_credential)
        return text_format(
            arena, "the API wants a credential, and none was given: %s; %spass one with %s",
            refusal,
            options->can_log_in ? "give --user NAME, with the password in AAT_PASSWORD, or " : "",
            flag);
    return text_format(
        arena, "the API refuses the credential: %s; check %s, and what it may do", refusal,
        options->credential_source ? options->credential_source
                                   : text_format(arena, "its value, whose form is %s", flag));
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
        reporter_warn(explorer->options.reporter, describe(explorer));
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
