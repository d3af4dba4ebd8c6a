#include "fuzz/probes/isolation.h"

#include "base/encoding.h"
#include "fuzz/probes/readback_compare.h"
#include "fuzz/probes/reader.h"
#include "ledger/resources.h"

enum { MARK_DEPTH = 6, READER_LIMIT = 4 };

static const Attempt *read_as(Trial *trial, const Reader *reader, CaseAuth whose) {
    static const Attempt unsent = {0};
    StepOptions options = {.as_case = true,
                           .auth = whose,
                           .inputs =
                               reader_inputs(trial->arena, reader, &trial->setup->scope, NULL)};
    const StepResult *result =
        options.inputs ? trial_send_extra(trial, &reader->step, options, ROLE_AUTH) : NULL;
    return result ? &result->last : &unsent;
}

static bool is_wired(const Reader *reader) {
    LIST_EACH (const ReaderFeed, feed, &reader->feeds)
        if (feed->step)
            return true;
    return false;
}

/* The segment of `path` that follows `parent`. */
static String next_segment(Arena *arena, String path, String parent) {
    String segment, rest;
    string_cut(string_slice(path, parent.length + 1, NOT_FOUND), '/', &segment, &rest);
    return percent_decode(arena, segment, false);
}

/* A listing that only administrators get says nothing of its entries, so a refusal counts only from
 * the read of a resource. What lies below one, such as a post's statistics, is not asked: it may be
 * the owner's alone although the post is public. */
static const char *hidden_above(Trial *trial, const ReaderList *readers, String path) {
    Arena *arena = trial->arena;
    for (size_t i = 0; i < readers->count && i < READER_LIMIT; i++) {
        const Reader *reader = readers->items[i];
        const Attempt *own = read_as(trial, reader, CASE_AUTH_OWN);
        if (!attempt_accepted(own))
            continue;
        const Attempt *other = read_as(trial, reader, CASE_AUTH_OTHER);
        String key = next_segment(arena, path, request_bare_path(own->request));
        if (is_wired(reader) && attempt_refused(other))
            return text_format(arena, "%s refuses them", reader->step.id);
        if (attempt_accepted(other) && key.length > 0 && value_holds_text(arena, own->body, key) &&
            !value_holds_text(arena, other->body, key))
            return text_format(arena, "%s does not show it to them", reader->step.id);
    }
    return NULL;
}

static const char *why_private(Trial *trial, const ReaderList *readers, const StepResult *sent) {
    if (trial->target->flow->instance->project->environment->other_values.count > 0)
        return "they are of another tenant";
    return sent && sent->last.request
               ? hidden_above(trial, readers, request_bare_path(sent->last.request))
               : NULL;
}

/* Where each user's IDs count from 1, they may have read a resource of their own. */
static bool shows_first_users_data(Trial *trial) {
    const Target *target = trial->target;
    const Value *body = trial->result->last.body;
    if (value_shows_fresh(body, MARK_DEPTH))
        return true;
    if (value_is_empty(body) || target->topology->vertices[target->step->index].links.count == 0)
        return false;
    const StepResult *own =
        trial_send_extra(trial, target->step, (StepOptions){.as_case = true}, ROLE_AUTH);
    return own && value_equal(own->last.body, body);
}

/* Many a write answers 204 when it has matched no row of that user's. */
static bool write_takes_effect(Trial *trial, const Reader *reader) {
    const Attempt *before = read_as(trial, reader, CASE_AUTH_OWN);
    const StepResult *again =
        attempt_accepted(before)
            ? trial_send_extra(trial, trial->target->step, trial_case_options(trial), ROLE_AUTH)
            : NULL;
    if (!again)
        return false;
    setup_keep(trial->setup, again, false);
    trial->setup->spoiled = true;
    const Attempt *after = read_as(trial, reader, CASE_AUTH_OWN);
    if (!attempt_accepted(after))
        return attempt_refused(after);
    return readback_difference(trial->arena, before->body, after->body,
                               read_as(trial, reader, CASE_AUTH_OWN)->body) != NULL;
}

const char *isolation_breach(Trial *trial) {
    const Target *target = trial->target;
    ReaderList readers = readers_above(trial->arena, target);
    if (target->read_only)
        return shows_first_users_data(trial) ? why_private(trial, &readers, trial->result) : NULL;
    if (readers.count == 0 || !trial->setup->is_copy || !trial_rebuild(trial))
        return NULL;
    const char *reason = why_private(
        trial, &readers,
        step_preview(trial->arena, target->flow, &trial->setup->scope, target->step, NULL));
    return reason && write_takes_effect(trial, readers.items[0]) ? reason : NULL;
}
