#include "infer/stage.h"

#include "base/utf8.h"
#include "data/json.h"
#include "flow/step.h"
#include "infer/blueprint.h"
#include "infer/words.h"

enum { LONGEST_COMPLAINT = 2000, LONGEST_EXCERPT = 160 };

typedef LIST(Live *) Lives;

/* A call that has succeeded. */
struct Live {
    const Call *call;
    Lives needs; /* in the order of call_needs */
    Answer answer;
    Endpoints touched; /* the writes that have been sent to it, or to something inside it */
    bool is_root;      /* it is inside nothing that was made */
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

static void note_error_rule(Stage *stage, const char *path) {
    VALUE_EACH_ITEM (rule, stage->error_rules)
        if (value_is_text(value_get(rule, "path"), path))
            return;
    if (!stage->error_rules)
        stage->error_rules = value_array(stage->arena);
    const Value *rules = known_error_rules(stage->arena);
    VALUE_EACH_ITEM (rule, rules)
        if (value_is_text(value_get(rule, "path"), path))
            value_push(stage->arena, stage->error_rules, rule);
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

static Answer answer_of(Stage *stage, Arena *scratch, const StepResult *result) {
    Arena *arena = stage->arena;
    const Attempt *attempt = &result->last;
    Answer answer = {.status = attempt->status, .complaint = ""};
    answer.succeeded = attempt_succeeded(attempt) && attempt->status / 100 == 2;
    stage->requests += result->requests;
    stage->unreachable = attempt->failure == WIRE_CANNOT_CONNECT || attempt->failure == WIRE_TLS
                             ? text_copy(arena, attempt->error)
                             : NULL;
    if (attempt->body_error)
        note_error_rule(stage, attempt->body_error->rule->path.text);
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

static const Value *inputs_of(Arena *arena, const Node *node, const Call *call, const Lives *needs,
                              Error *error) {
    Value *inputs = value_object(arena);
    size_t next = 0;
    LIST_EACH (const Fill, fill, &call->fills) {
        const Value *value = fill->source
                                 ? answer_value(arena, &needs->items[next++]->answer, fill->locator)
                                 : expression_expand(arena, fill->value,
                                                     &(ExpressionScope){.now = clock_now()}, error);
        if (!value) {
            error_fail(error, "its setup gave no value for %s", fill->slot->input);
            return NULL;
        }
        value_add(arena, inputs, fill->slot->input,
                  type_coerce(arena, node_input(node, fill->slot->input)->type, value));
    }
    return inputs;
}

static Answer send_call(Stage *stage, const Call *call, const Lives *needs, bool as_cleanup) {
    Arena *scratch = arena_create();
    Error error = {.arena = scratch};
    ProjectDocuments documents = blueprint_of_call(scratch, call, known_error_rules(scratch));
    Project *project = project_decode(scratch, &documents, &error);
    const Node *node = project ? project->graph->nodes.items[0] : NULL;
    const Value *inputs = node ? inputs_of(scratch, node, call, needs, &error) : NULL;
    Answer answer = {.setup_failed = true, .complaint = ""};
    if (inputs) {
        project->environment = stage->environment;
        PlanInstance instance = {.project = project, .plan = ARENA_NEW(scratch, Plan)};
        StepOptions options = {
            .inputs = inputs, .as_cleanup = as_cleanup, .tolerated_interrupts = as_cleanup};
        Flow *flow = flow_create(scratch, &instance, stage->connection, 1, NULL);
        answer = answer_of(stage, scratch,
                           step_run(scratch, flow, stage->client, NULL,
                                    &(Step){.id = node->name, .node = node}, &options));
    } else {
        answer.excerpt = error_message(stage->arena, &error);
    }
    arena_destroy(scratch);
    return answer;
}

static bool has_endpoint(const Endpoints *endpoints, const Endpoint *endpoint) {
    LIST_EACH (const Endpoint *const, known, endpoints)
        if (*known == endpoint)
            return true;
    return false;
}

static bool is_write(const Live *live) {
    return live->call->endpoint->effect != EFFECT_READ;
}

/* A root is costly to replace, so only a write straight to it counts. */
static void touch(Stage *stage, const Lives *needs, const Endpoint *by, bool spare_roots) {
    LIST_EACH (Live *const, need, needs) {
        Live *live = *need;
        if (!is_write(live)) {
            touch(stage, &live->needs, by, spare_roots);
        } else if (!(spare_roots && live->is_root) && !has_endpoint(&live->touched, by)) {
            LIST_PUSH(stage->arena, &live->touched, by);
            touch(stage, &live->needs, by, true);
        }
    }
}

static Live *perform(Stage *stage, const Call *call, Lives needs) {
    Live *live = ARENA_NEW(stage->arena, Live);
    *live = (Live){call, needs, send_call(stage, call, &needs, false), .is_root = true};
    const Fill *subject = call_subject(call);
    size_t sources = needs.count - call->after.count;
    bool is_deep = false;
    for (size_t i = 0; i < sources; i++) {
        const Live *source = needs.items[i];
        live->is_root &= !is_write(source);
        is_deep |= is_write(source) && !source->is_root;
        if (subject && subject->source && subject->source->endpoint == source->call->endpoint &&
            !source->call->is_twin)
            live->answer.of_subject = &source->answer;
    }
    live->answer.of_earlier = call->after.count > 0 ? &needs.items[sources]->answer : NULL;
    if (is_write(live) && !live->answer.setup_failed && live->answer.status / 100 != 4)
        touch(stage, &needs, call->endpoint, is_deep);
    if (live->answer.succeeded)
        LIST_PUSH(stage->arena, &stage->lives, live);
    return live;
}

static bool can_stand_in(const Live *live, const Call *call, const Lives *needs,
                         const Endpoints *setup) {
    if (live->call->origin != call->origin || live->call->is_twin != call->is_twin)
        return false;
    for (size_t i = 0; i < needs->count; i++)
        if (live->needs.items[i] != needs->items[i])
            return false;
    LIST_EACH (const Endpoint *const, endpoint, &live->touched)
        if (!has_endpoint(setup, *endpoint))
            return false;
    return true;
}

/* The one that has the most of the setup in it already. */
static Live *find_live(const Stage *stage, const Call *call, const Lives *needs,
                       const Endpoints *setup) {
    Live *best = NULL;
    LIST_EACH (Live *const, live, &stage->lives)
        if (can_stand_in(*live, call, needs, setup) &&
            (!best || (*live)->touched.count >= best->touched.count))
            best = *live;
    return best;
}

static Answer send_chain(Stage *stage, const Chain *chain, bool *reuses) {
    Arena *arena = stage->arena;
    bool may_reuse = *reuses;
    Endpoints setup = {0};
    Map lives = {0};
    for (size_t i = 0; i + 1 < chain->count; i++)
        LIST_PUSH(arena, &setup, chain->items[i]->endpoint);
    *reuses = false;
    for (size_t i = 0;; i++) {
        const Call *call = chain->items[i];
        Calls needed = call_needs(arena, call);
        Lives needs = {0};
        LIST_EACH (const Call *const, need, &needed)
            LIST_PUSH(arena, &needs, map_get_pointer(&lives, *need));
        if (i + 1 == chain->count)
            return perform(stage, call, needs)->answer;
        Live *live = may_reuse ? find_live(stage, call, &needs, &setup) : NULL;
        *reuses |= live != NULL;
        live = live ? live : perform(stage, call, needs);
        if (!live->answer.succeeded)
            return (Answer){.setup_failed = true,
                            .complaint = "",
                            .excerpt = text_format(arena, "its setup failed at %s: %s",
                                                   call->endpoint->name, live->answer.excerpt)};
        map_put_pointer(arena, &lives, call, live);
    }
}

Answer stage_send(Stage *stage, const Call *call) {
    Chain chain = chain_of(stage->arena, call);
    bool reuses = true;
    Answer answer = send_chain(stage, &chain, &reuses);
    if (!answer.setup_failed || !reuses || stage->unreachable)
        return answer;
    reuses = false;
    return send_chain(stage, &chain, &reuses);
}

static bool is_inside_removed(const Live *live) {
    for (size_t i = 0; i < live->needs.count - live->call->after.count; i++)
        if (live->needs.items[i]->removed || is_inside_removed(live->needs.items[i]))
            return true;
    return false;
}

static bool remove_live(Stage *stage, Live *live, const Call *undo) {
    if (has_endpoint(&live->touched, undo->endpoint))
        return true;
    Lives needs = {0};
    while (needs.count < undo->fills.count)
        LIST_PUSH(stage->arena, &needs, live);
    Answer answer = send_call(stage, undo, &needs, true);
    return answer.succeeded || answer.status == 404 || answer.status == 410;
}

Calls stage_clear(Stage *stage, UndoFinder *find_undo, void *state) {
    for (size_t i = stage->lives.count; i-- > 0 && !stage->unreachable;) {
        Live *live = stage->lives.items[i];
        const Call *undo = find_undo(state, live->call);
        live->removed = undo && remove_live(stage, live, undo);
    }
    Calls remaining = {0};
    LIST_EACH (Live *const, live, &stage->lives)
        if (call_makes((*live)->call) && !(*live)->removed && !is_inside_removed(*live))
            LIST_PUSH(stage->arena, &remaining, (*live)->call);
    stage->lives.count = 0;
    return remaining;
}
