#include "fuzz/probes/readback.h"

#include "fuzz/fields.h"
#include "fuzz/probes/follow.h"
#include "fuzz/probes/readback_compare.h"
#include "fuzz/probes/reader.h"
#include "ledger/resources.h"

static bool is_on(const Trial *trial) {
    return (trial->probes & FAMILY_BIT(FAMILY_READBACK)) && trial->target->readers &&
           trial->fuzz_case->auth == CASE_AUTH_OWN && !trial->stops_early;
}

static const StepResult *send_reader(Trial *trial, const Reader *reader, const Scope *scope,
                                     const StepResult *own) {
    StepOptions options = {.as_case = true,
                           .inputs = reader_inputs(trial->arena, reader, scope, own)};
    return options.inputs ? trial_send_extra(trial, &reader->step, options, ROLE_READBACK) : NULL;
}

/* NULL unless it is a success with a JSON body. */
static const Value *body_of(const StepResult *read) {
    return read && attempt_accepted(&read->last) ? read->last.body : NULL;
}

static const Value *read_with(Trial *trial, const Reader *reader) {
    return body_of(send_reader(trial, reader, &trial->setup->scope, trial->result));
}

/* The reader need not be a step of the plan, so it is held against the happy path's resource. */
static void blame_broken_read(Trial *trial, const Reader *reader, const StepResult *read) {
    const FuzzedPlan *plan = trial->target->plan;
    if (!plan_step_broke(plan, send_reader(trial, reader, &plan->run->scope, NULL)) &&
        trial_note_broken(trial, read))
        follow_blame(trial, read);
}

static void keep_snapshot(Setup *setup, const Value *body) {
    if (!setup->snapshot_arena)
        setup->snapshot_arena = arena_create();
    arena_reset(setup->snapshot_arena);
    setup_forget_snapshot(setup);
    setup->snapshot = body ? value_copy(setup->snapshot_arena, body) : value_null();
}

/* An update that refuses one field may have stored another. A body that cannot be read gets no
 * such chance. */
static bool may_be_half_done(const Trial *trial) {
    const Case *fuzz_case = trial->fuzz_case;
    return trial->target->operation->effect == EFFECT_CHANGE && fuzz_case->mode == MODE_NEGATIVE &&
           fuzz_case->family != FAMILY_SYNTAX;
}

void readback_before(Trial *trial) {
    const Reader *reader = is_on(trial) ? trial->target->readers->existing : NULL;
    if (!reader || (trial->is_quick && !may_be_half_done(trial)))
        return;
    if (!trial->setup->snapshot)
        keep_snapshot(trial->setup, read_with(trial, reader));
    trial->read_before = trial->setup->snapshot;
}

/* In a quick trial, one read stands for all the refusals that say the same about the same field. */
static bool is_worth_reading(Trial *trial) {
    if (trial->lane->silent || !trial->is_quick)
        return true;
    NameList fields = fields_of_case(trial->arena, trial->target->layout, trial->fuzz_case);
    const char *text = trial_signature(trial).text;
    return trial_first_sight(trial, text_format(trial->arena, "readback %s %s",
                                                fields.count == 1 ? fields.items[0] : "", text));
}

/* Where the resource differs from the snapshot, or NULL. */
static const char *find_change(Trial *trial, const Reader *reader) {
    const Value *before = trial->setup->snapshot, *after = read_with(trial, reader);
    if (!after || value_is_unset(before))
        return NULL;
    const char *path = readback_difference(trial->arena, before, after, after);
    if (path) {
        const Value *again = read_with(trial, reader);
        path = again ? readback_difference(trial->arena, before, after, again) : NULL;
    }
    if (!path)
        keep_snapshot(trial->setup, after);
    return path;
}

/* The same refusal on a new copy, where no earlier case and no passing time can be to blame. */
static const char *find_change_afresh(Trial *trial, const Reader *reader) {
    if (!trial_rebuild(trial))
        return NULL;
    keep_snapshot(trial->setup, read_with(trial, reader));
    const StepResult *again =
        trial_send_extra(trial, trial->target->step, trial_case_options(trial), ROLE_READBACK);
    if (again && attempt_may_have_changed_state(&again->last)) {
        setup_keep(trial->setup, again, false);
        trial->setup->spoiled = true;
    }
    return again && attempt_refused(&again->last) ? find_change(trial, reader) : NULL;
}

static void check_refusal(Trial *trial, const Reader *reader) {
    Setup *setup = trial->setup;
    if (value_is_unset(setup->snapshot))
        return;
    if ((trial->is_quick && !may_be_half_done(trial)) || !is_worth_reading(trial)) {
        setup->unread_refusals = true;
        return;
    }
    bool in_doubt = setup->unread_refusals;
    const char *path = find_change(trial, reader);
    if (path && in_doubt && setup->is_copy)
        path = find_change_afresh(trial, reader);
    if (!path)
        return;
    trial->damaged = path;
    trial_raise(trial, FINDING_REFUSED_BUT_CHANGED,
                text_format(trial->arena, "%s shows that %s changed", reader->step.id, path));
    setup_forget_snapshot(setup);
    setup->spoiled = true;
}

/* The random texts that only this request has sent. The ledger asks more of a mark, since it goes
 * on to delete what bears one. */
static StringList fresh_texts(const Trial *trial) {
    enum { SHORTEST = 8 };
    const Step *step = trial->target->step;
    StringList texts = {0};
    for (size_t i = 0; i < step->node->inputs.count; i++) {
        const char *input = step->node->inputs.items[i].name;
        String text = value_as_string(value_get(trial->result->inputs, input));
        if (text.length >= SHORTEST && input_is_fresh(step, i) && !input_is_wired(step, i) &&
            !text_equal(input, trial->fuzz_case->input))
            LIST_PUSH(trial->arena, &texts, text);
    }
    return texts;
}

/* A create that is not one transaction may keep its resource, and then refuse the request. */
static void check_refused_create(Trial *trial, const Reader *listing) {
    int status = trial->result->last.status;
    StringList texts = fresh_texts(trial);
    /* What the spec forbids is mostly stopped before anything is stored. */
    bool is_early = trial->is_quick && trial->judgement.mode == MODE_NEGATIVE;
    if (texts.count == 0 || is_early || (status != 400 && status != 422) ||
        trial->fuzz_case->sequence.kind != SEQUENCE_NONE || !is_worth_reading(trial) ||
        !value_shows_mark(read_with(trial, listing), &texts, SIZE_MAX))
        return;
    trial->damaged = listing->step.id;
    trial_raise(trial, FINDING_REFUSED_BUT_CHANGED,
                text_format(trial->arena, "%s shows that it was made all the same, and it is left",
                            listing->step.id));
}

typedef struct {
    String key;
    const Value *value;
} Sent;

typedef LIST(Sent) SentValues;

static void gather_sent(Arena *arena, String key, const Value *value, SentValues *sent) {
    if (value_is(value, VALUE_NUMBER) || value_as_string(value).length > 0)
        LIST_PUSH(arena, sent, (Sent){key, value});
    if (value_is(value, VALUE_ARRAY))
        gather_sent(arena, key, value_at(value, 0), sent);
    VALUE_EACH_MEMBER (member, value)
        gather_sent(arena, member->key, member->value, sent);
}

static SentValues sent_values(const Trial *trial) {
    const Case *fuzz_case = trial->fuzz_case;
    SentValues sent = {0};
    LIST_EACH (const LayoutSlot, slot, &trial->target->layout->slots)
        if (fuzz_case->value && slot->whole && text_equal(slot->input, fuzz_case->input) &&
            (slot->place == PLACE_BODY || slot->place == PLACE_FORM))
            gather_sent(trial->arena, field_last_key(trial->arena, slot->field->name),
                        fuzz_case->value, &sent);
    LIST_EACH (const Patch, patch, &fuzz_case->patches)
        if ((patch->where == PATCH_BODY || patch->where == PATCH_FORM) && !patch->verbatim)
            gather_sent(trial->arena, field_last_key(trial->arena, patch->path), patch->value,
                        &sent);
    return sent;
}

static void check_acceptance(Trial *trial, const Reader *reader, const Value *before) {
    Arena *arena = trial->arena;
    SentValues sent = sent_values(trial);
    const StepResult *answer =
        sent.count > 0 ? send_reader(trial, reader, &trial->setup->scope, trial->result) : NULL;
    const Value *body = body_of(answer);
    if (plan_step_broke(trial->target->plan, answer))
        blame_broken_read(trial, reader, answer);
    LIST_EACH (const Sent, item, &sent) {
        const char *damage = NULL;
        const Value *read =
            readback_find_damaged(arena, body, before, item->key, item->value, &damage);
        if (!read)
            continue;
        trial->damaged = string_printable(arena, item->key);
        trial_raise(trial, FINDING_VALUE_CHANGED,
                    text_format(arena, "%s reads %s back %s: %s", reader->step.id, trial->damaged,
                                damage, case_describe_value(arena, read)));
        return;
    }
}

void readback_after(Trial *trial) {
    if (!is_on(trial))
        return;
    const Readers *readers = trial->target->readers;
    if (attempt_refused(&trial->result->last) && readers->listing)
        check_refused_create(trial, readers->listing);
    else if (attempt_refused(&trial->result->last) && readers->existing)
        check_refusal(trial, readers->existing);
    else if (trial->is_quick)
        return;
    else if (attempt_accepted(&trial->result->last) && readers->created)
        check_acceptance(trial, readers->created, NULL);
    else if (attempt_accepted(&trial->result->last) && readers->existing)
        check_acceptance(trial, readers->existing, trial->read_before);
}
