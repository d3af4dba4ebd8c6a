#include "infer/reach/setups.h"

#include "base/utf8.h"
#include "data/json.h"
#include "flow/step.h"
#include "infer/project/blueprint.h"
#include "names/words.h"

enum { LONGEST_COMPLAINT = 2000, LONGEST_EXCERPT = 160 };

typedef LIST(Performed *) PerformedList;

/* A call that has succeeded. */
struct Performed {
    const Call *call;
    PerformedList needs; /* in the order of call_needs */
    Answer answer;
    Operations touched; /* the writes that have been sent to it, or to something inside it */
    bool is_root;       /* it is inside nothing that was made */
    bool removed;
};

/* The usual ways to put a refusal in a 200. */
static const Value *known_error_rules(Arena *arena) {
    return json_parse(arena,
                      STRING("[{\"path\":\"ok\",\"rule\":\"equals\",\"value\":false},"
                             "{\"path\":\"success\",\"rule\":\"equals\",\"value\":false},"
                             "{\"path\":\"error.message\",\"rule\":\"non-empty\"}]"),
                      NULL);
}

static void note_error_rule(Setups *setups, const char *path) {
    VALUE_EACH_ITEM (rule, setups->error_rules)
        if (value_is_text(value_get(rule, "path"), path))
            return;
    if (!setups->error_rules)
        setups->error_rules = value_array(setups->arena);
    const Value *rules = known_error_rules(setups->arena);
    VALUE_EACH_ITEM (rule, rules)
        if (value_is_text(value_get(rule, "path"), path))
            value_push(setups->arena, setups->error_rules, rule);
}

/* Leaves out what every error has, and what differs from one to the next. A key counts, because
 * many APIs list their complaints by field. */
static void add_complaint(Buffer *out, const Value *value, bool is_top) {
    if (value_is(value, VALUE_STRING) || value_is(value, VALUE_NUMBER)) {
        buffer_add(out, value->text);
        buffer_add_text(out, "; ");
    }
    VALUE_EACH_ITEM (item, value)
        add_complaint(out, item, false);
    VALUE_EACH_MEMBER (member, value) {
        const char *words = words_of(out->arena, member->key);
        bool is_list = member->value->kind == VALUE_ARRAY;
        if (!is_list && (words_use(words, "timestamp trace stack stacktrace request correlation") ||
                         (is_top && words_use(words, "path url instance status"))))
            continue;
        if (!words_use(words, "message msg error detail field loc reason") &&
            (is_list || !words_use(words, "code type title description")))
            buffer_format(out, "%s ", words);
        add_complaint(out, member->value, false);
    }
}

static void describe_failure(Arena *arena, Arena *scratch, const Attempt *attempt, Answer *answer) {
    if (!attempt->response) {
        answer->excerpt = text_copy(arena, attempt->error);
        return;
    }
    String body = string_trim(attempt->response->body);
    Buffer complaint = {.arena = scratch};
    if (attempt->body)
        add_complaint(&complaint, attempt->body, true);
    answer->complaint = string_to_text(
        arena, utf8_truncate(attempt->body ? buffer_string(&complaint) : body, LONGEST_COMPLAINT));
    String shown = attempt->body ? json_encode(scratch, attempt->body) : body;
    answer->excerpt = text_format(arena, "%d%s%s%s", answer->status, shown.length > 0 ? " " : "",
                                  string_printable(scratch, utf8_truncate(shown, LONGEST_EXCERPT)),
                                  shown.length > LONGEST_EXCERPT ? "..." : "");
}

static Answer answer_of(Setups *setups, Arena *scratch, const StepResult *result) {
    Arena *arena = setups->arena;
    const Attempt *attempt = &result->last;
    Answer answer = {.status = attempt->status, .complaint = ""};
    answer.succeeded = attempt_succeeded(attempt) && attempt->status / 100 == 2;
    setups->requests += result->requests;
    setups->unreachable = attempt->failure == WIRE_CANNOT_CONNECT || attempt->failure == WIRE_TLS
                              ? text_copy(arena, attempt->error)
                              : NULL;
    if (attempt->body_error)
        note_error_rule(setups, attempt->body_error->rule->path.text);
    if (!answer.succeeded) {
        describe_failure(arena, scratch, attempt, &answer);
        return answer;
    }
    answer.inputs = value_copy(arena, result->inputs);
    answer.body = value_copy(arena, attempt->body);
    LIST_EACH (const Header, header, &attempt->response->headers)
        LIST_PUSH(arena, &answer.headers,
                  (Header){string_copy(arena, header->name), string_copy(arena, header->value)});
    return answer;
}

static const Value *inputs_of(Arena *arena, const Node *node, const Call *call,
                              const PerformedList *needs, Error *error) {
    Value *inputs = value_object(arena);
    size_t next = 0;
    LIST_EACH (const Fill, fill, &call->fills) {
        const Value *value = fill->source
                                 ? answer_value(arena, &needs->items[next++]->answer, fill->locator)
                                 : expression_expand(arena, fill->value,
                                                     &(ExpressionScope){.now = clock_now()}, error);
        if (!value) {
            error_fail(error, "its setup gave no value for %s", fill->field->input);
            return NULL;
        }
        value_add(arena, inputs, fill->field->input,
                  type_coerce(arena, node_input(node, fill->field->input)->type, value));
    }
    return inputs;
}

static Answer send_call(Setups *setups, const Call *call, const PerformedList *needs,
                        bool as_cleanup) {
    Arena *scratch = arena_create();
    Error error = {.arena = scratch};
    ProjectDocuments documents = blueprint_of_call(scratch, call, known_error_rules(scratch));
    Project *project = project_decode(scratch, &documents, &error);
    const Node *node = project ? project->graph->nodes.items[0] : NULL;
    const Value *inputs = node ? inputs_of(scratch, node, call, needs, &error) : NULL;
    Answer answer = {.setup_failed = true, .complaint = ""};
    if (inputs) {
        project->environment = setups->environment;
        PlanInstance instance = {.project = project, .plan = ARENA_NEW(scratch, Plan)};
        StepOptions options = {
            .inputs = inputs, .as_cleanup = as_cleanup, .tolerated_interrupts = as_cleanup};
        Flow *flow = flow_create(scratch, &instance, setups->connection, 1, NULL);
        answer = answer_of(setups, scratch,
                           step_run(scratch, flow, setups->client, NULL,
                                    &(Step){.id = node->name, .node = node}, &options));
    } else {
        answer.excerpt = error_message(setups->arena, &error);
    }
    arena_destroy(scratch);
    return answer;
}

static bool has_operation(const Operations *operations, const Operation *operation) {
    LIST_EACH (const Operation *const, known, operations)
        if (*known == operation)
            return true;
    return false;
}

static bool is_write(const Performed *live) {
    return live->call->operation->effect != EFFECT_READ;
}

/* A root is costly to replace, so only a write straight to it counts. */
static void touch(Setups *setups, const PerformedList *needs, const Operation *by,
                  bool spare_roots) {
    LIST_EACH (Performed *const, need, needs) {
        Performed *live = *need;
        if (!is_write(live)) {
            touch(setups, &live->needs, by, spare_roots);
        } else if (!(spare_roots && live->is_root) && !has_operation(&live->touched, by)) {
            LIST_PUSH(setups->arena, &live->touched, by);
            touch(setups, &live->needs, by, true);
        }
    }
}

static Performed *perform(Setups *setups, const Call *call, PerformedList needs) {
    Performed *live = ARENA_NEW(setups->arena, Performed);
    *live = (Performed){call, needs, send_call(setups, call, &needs, false), .is_root = true};
    const Fill *subject = call_subject(call);
    size_t sources = needs.count - call->after.count;
    bool is_deep = false;
    for (size_t i = 0; i < sources; i++) {
        const Performed *source = needs.items[i];
        live->is_root &= !is_write(source);
        is_deep |= is_write(source) && !source->is_root;
        if (subject && subject->source && subject->source->operation == source->call->operation &&
            !source->call->is_twin)
            live->answer.of_subject = &source->answer;
    }
    live->answer.of_earlier = call->after.count > 0 ? &needs.items[sources]->answer : NULL;
    if (is_write(live) && !live->answer.setup_failed && live->answer.status / 100 != 4)
        touch(setups, &needs, call->operation, is_deep);
    if (live->answer.succeeded)
        LIST_PUSH(setups->arena, &setups->performed, live);
    return live;
}

static bool can_stand_in(const Performed *live, const Call *call, const PerformedList *needs,
                         const Operations *setup) {
    if (live->call->origin != call->origin || live->call->is_twin != call->is_twin)
        return false;
    for (size_t i = 0; i < needs->count; i++)
        if (live->needs.items[i] != needs->items[i])
            return false;
    LIST_EACH (const Operation *const, operation, &live->touched)
        if (!has_operation(setup, *operation))
            return false;
    return true;
}

/* The one that has the most of the setup in it already. */
static Performed *find_live(const Setups *setups, const Call *call, const PerformedList *needs,
                            const Operations *setup) {
    Performed *best = NULL;
    LIST_EACH (Performed *const, live, &setups->performed)
        if (can_stand_in(*live, call, needs, setup) &&
            (!best || (*live)->touched.count >= best->touched.count))
            best = *live;
    return best;
}

static Answer send_chain(Setups *setups, const Chain *chain, bool *reuses) {
    Arena *arena = setups->arena;
    bool may_reuse = *reuses;
    Operations setup = {0};
    Map performed = {0};
    for (size_t i = 0; i + 1 < chain->count; i++)
        LIST_PUSH(arena, &setup, chain->items[i]->operation);
    *reuses = false;
    for (size_t i = 0;; i++) {
        const Call *call = chain->items[i];
        Calls needed = call_needs(arena, call);
        PerformedList needs = {0};
        LIST_EACH (const Call *const, need, &needed)
            LIST_PUSH(arena, &needs, map_get_pointer(&performed, *need));
        if (i + 1 == chain->count)
            return perform(setups, call, needs)->answer;
        Performed *live = may_reuse ? find_live(setups, call, &needs, &setup) : NULL;
        *reuses |= live != NULL;
        live = live ? live : perform(setups, call, needs);
        if (!live->answer.succeeded)
            return (Answer){.setup_failed = true,
                            .complaint = "",
                            .excerpt = text_format(arena, "its setup failed at %s: %s",
                                                   call->operation->name, live->answer.excerpt)};
        map_put_pointer(arena, &performed, call, live);
    }
}

Answer setups_send(Setups *setups, const Call *call) {
    Chain chain = chain_of(setups->arena, call);
    bool reuses = true;
    Answer answer = send_chain(setups, &chain, &reuses);
    if (!answer.setup_failed || !reuses || setups->unreachable)
        return answer;
    reuses = false;
    return send_chain(setups, &chain, &reuses);
}

static bool is_inside_removed(const Performed *live) {
    for (size_t i = 0; i < live->needs.count - live->call->after.count; i++)
        if (live->needs.items[i]->removed || is_inside_removed(live->needs.items[i]))
            return true;
    return false;
}

static bool remove_live(Setups *setups, Performed *live, const Call *undo) {
    if (has_operation(&live->touched, undo->operation))
        return true;
    PerformedList needs = {0};
    while (needs.count < undo->fills.count)
        LIST_PUSH(setups->arena, &needs, live);
    Answer answer = send_call(setups, undo, &needs, true);
    return answer.succeeded || answer.status == 404 || answer.status == 410;
}

Calls setups_clear(Setups *setups, UndoFinder *find_undo, void *state) {
    for (size_t i = setups->performed.count; i-- > 0 && !setups->unreachable;) {
        Performed *live = setups->performed.items[i];
        const Call *undo = find_undo(state, live->call);
        live->removed = undo && remove_live(setups, live, undo);
    }
    Calls remaining = {0};
    LIST_EACH (Performed *const, live, &setups->performed)
        if (call_makes((*live)->call) && !(*live)->removed && !is_inside_removed(*live))
            LIST_PUSH(setups->arena, &remaining, (*live)->call);
    setups->performed.count = 0;
    return remaining;
}
