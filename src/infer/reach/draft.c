/* Puts a call together from the choices for its fields. */
#include "infer/reach/explorer.h"
#include "names/lexicon.h"
#include "names/words.h"

static bool fill_required(Drafter *drafter, Call *call, const RequestField *field) {
    Fill fill;
    if (field->kind == FIELD_VALUE) {
        if (call_fill(call, field))
            return true;
        if (!draft_choice(drafter, call, field, 0, &fill))
            return false;
        call_set(drafter->explorer->arena, call, fill);
        return true;
    }
    bool is_open_choice = field->kind == FIELD_CHOICE && !call_sends(call, field);
    LIST_EACH (const RequestField *const, child, &field->children) {
        bool is_due = field->kind == FIELD_CHOICE ? is_open_choice || call_sends(call, *child)
                                                  : (*child)->required;
        if (is_due && !fill_required(drafter, call, *child))
            return false;
        is_open_choice = false;
    }
    /* A form has no way to write an empty object. */
    const OpenApiMedia *media = drafter->operation->media;
    bool must_hold_field = field->depth > 0 && (field->parameter || media->kind != MEDIA_JSON);
    return !must_hold_field || call_sends(call, field) || field->children.count == 0 ||
           fill_required(drafter, call, field->children.items[0]);
}

/* What best stands for an object that requires nothing. */
static const RequestField *main_part(const RequestField *field) {
    LIST_EACH (const RequestField *const, child, &field->children)
        if (field->kind == FIELD_OBJECT && word_is_one_of(string_of((*child)->words), "name type"))
            return *child;
    /* A plain value gives less to object to than a part with parts of its own. */
    LIST_EACH (const RequestField *const, child, &field->children)
        if (field->kind == FIELD_OBJECT && (*child)->kind == FIELD_VALUE)
            return *child;
    return field->children.items[0];
}

bool draft_include(Drafter *drafter, Call *call, const RequestField *field) {
    if (!fill_required(drafter, call, field))
        return false;
    if (!call_sends(call, field) && field->parent && field->children.count > 0)
        return draft_include(drafter, call, main_part(field));
    for (; field->parent; field = field->parent) {
        LIST_EACH (const RequestField *const, sibling, &field->parent->children)
            if (field->parent->kind == FIELD_CHOICE && *sibling != field)
                call_unset(call, *sibling);
        if (!fill_required(drafter, call, field->parent))
            return false;
    }
    return true;
}

void draft_add_given(Drafter *drafter, Call *call) {
    LIST_EACH (const RequestField *const, field, &drafter->operation->values) {
        Fill fill;
        bool is_in_sent_part =
            (*field)->depth <= 1 || call_sends(call, (*field)->parent) ||
            given_names_path(&drafter->explorer->options.given, drafter->operation, *field);
        if (is_in_sent_part && draft_bound_fill(drafter, call, *field, &fill) &&
            draft_include(drafter, call, *field))
            call_set(drafter->explorer->arena, call, fill);
    }
}

/* Specs often call optional what gives a request its point: the name of a new thing, or anything
 * at all for an update to change. */
static void add_main_field(Drafter *drafter, Call *call) {
    const Operation *operation = drafter->operation;
    /* A resource that is addressed by its name must keep that. */
    bool may_rename = operation->subject && operation->subject->is_id;
    const char *wanted = operation->effect == EFFECT_CREATE ? TITLE_WORDS
                         : may_rename                       ? PROSE_WORDS " title name"
                                                            : PROSE_WORDS " title";
    const RequestField *best = NULL;
    size_t best_rank = NOT_FOUND;
    LIST_EACH (const RequestField *const, field, &operation->values) {
        size_t rank = word_rank(string_of((*field)->words), wanted);
        /* `team` is the name of the team that is made. */
        if (rank == NOT_FOUND && operation->effect == EFFECT_CREATE &&
            words_equal((*field)->words, operation->noun) &&
            schema_view((*field)->schema)->type == SCHEMA_STRING)
            rank = NOT_FOUND - 1;
        rank += rank < NOT_FOUND - 1 && (*field)->depth > 1 ? strlen(wanted) : 0;
        if (field_is_own(*field) && rank < best_rank) {
            best = *field;
            best_rank = rank;
        }
    }
    if (best && (operation->effect == EFFECT_CREATE || operation->effect == EFFECT_CHANGE))
        draft_include(drafter, call, best);
}

static const Operation *registration(const Catalog *catalog) {
    LIST_EACH (const Operation *const, other, &catalog->operations)
        if ((*other)->surely_creates && operation_may_be_sent(*other) &&
            operation_takes_password(*other) && !operation_logs_in(*other))
            return *other;
    return NULL;
}

/* The write that puts there what a read lists, a delete takes away or a login looks for. */
static const Operation *counterpart(const Catalog *catalog, const Operation *operation) {
    if (operation_logs_in(operation))
        return registration(catalog);
    if (operation->effect == EFFECT_CREATE || operation->effect == EFFECT_CHANGE ||
        operation_ends_in_key(operation) || (operation->subject && !operation->subject->key))
        return NULL;
    const Operation *writer = catalog_find(catalog, "POST", operation->shape);
    writer = writer ? writer : catalog_find(catalog, "PUT", operation->shape);
    if (writer || operation->effect != EFFECT_READ)
        return writer && writer->effect != EFFECT_READ ? writer : NULL;
    LIST_EACH (const Operation *const, other, &catalog->operations)
        if (operation_may_make(*other) && operation_may_be_sent(*other) &&
            operation_ends_in_key(*other) && operation_has_method(*other, "POST") &&
            string_is(string_slice(string_of((*other)->shape), 0,
                                   strlen((*other)->shape) - strlen("/{}")),
                      operation->shape))
            return *other;
    LIST_EACH (const Operation *const, other, &catalog->operations)
        if ((*other)->surely_creates && operation_may_be_sent(*other) &&
            words_equal((*other)->noun, operation->noun) &&
            (operation->keys.count == 0 ||
             string_starts_with(string_of((*other)->shape),
                                string_of(operation_last_key(operation)->item))))
            return *other;
    return NULL;
}

static void follow_counterpart(Drafter *drafter, Call *call) {
    Explorer *explorer = drafter->explorer;
    const Operation *writer = watch_filler_of(explorer->watch, drafter->operation);
    writer = writer ? writer : counterpart(explorer->catalog, drafter->operation);
    const Discovery *found = writer ? explorer_reach(explorer, writer) : NULL;
    if (!found)
        return;
    LIST_PUSH(explorer->arena, &call->after, found->call);
    if (drafter->operation->effect == EFFECT_READ && !operation_logs_in(drafter->operation))
        return;
    LIST_EACH (const RequestField *const, field, &drafter->operation->values) {
        LIST_EACH (const Fill, sent, &found->call->fills) {
            Fill fill = {
                *field, NULL, found->call, {LOCATOR_SENT, sent->field->input}, sent->ownership};
            if ((*field)->key || sent->field->key ||
                !string_equal(sent->field->name, (*field)->name))
                continue;
            fill.value = answer_value(explorer->arena, &found->answer, fill.locator);
            if (fill.value && fill_is_safe(explorer, call, &fill))
                call_set(explorer->arena, call, fill);
        }
    }
}

Call *draft_read(Explorer *explorer, const Operation *reader, const Call *like, const Fill *key) {
    Drafter drafter = {.explorer = explorer, .operation = reader};
    Call *call = call_derive(explorer->arena, &(Call){.operation = reader});
    LIST_EACH (const RequestField *const, field, &reader->keys) {
        const Fill *given = key && key->field == *field ? key : NULL;
        for (size_t i = 0; !given && like && i < like->fills.count; i++)
            if (text_equal(like->fills.items[i].field->key, (*field)->key))
                given = &like->fills.items[i];
        if (!given)
            return NULL;
        Fill fill = *given;
        fill.field = *field;
        call_set(explorer->arena, call, fill);
    }
    LIST_EACH (const RequestField *const, root, &reader->roots)
        if ((*root)->required && !fill_required(&drafter, call, *root))
            return NULL;
    draft_add_given(&drafter, call);
    return call;
}

Call *draft_first(Drafter *drafter) {
    const Operation *operation = drafter->operation;
    Call *call = call_derive(drafter->explorer->arena, &(Call){operation});
    LIST_EACH (const RequestField *const, root, &operation->roots)
        if ((*root)->required && !fill_required(drafter, call, *root))
            return NULL;
    LIST_EACH (const RequestField *const, field, &operation->values) {
        bool is_assigned = operation->effect == EFFECT_CREATE && (*field)->is_id;
        bool is_filter = operation_has_method(operation, "GET");
        if (*field == operation->subject && !is_assigned && !is_filter &&
            !draft_include(drafter, call, *field))
            return NULL;
        if (!is_assigned && field_is_own(*field) && field_repeated_key(operation, *field))
            draft_include(drafter, call, *field);
    }
    add_main_field(drafter, call);
    follow_counterpart(drafter, call);
    return call;
}
