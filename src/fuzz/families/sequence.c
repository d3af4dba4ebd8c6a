/* The sequence family: the good request at the wrong time. probes/sequence.h sends these. */

#include "base/random.h"
#include "fuzz/families/family.h"

#define AT_ONCE_TIMES 8

/* Each of these cases costs a whole setup, so a long plan gives only its nearest steps. */
#define PER_KIND_LIMIT 12

typedef struct {
    const Basis *basis;
    const Topology *topology;
    Yield *yield;
    StepSet sources; /* the copied steps whose values reach the target */
} Planner;

/* The nearest step is the likeliest to matter. A read mostly copes with any state but a deleted
 * one.
 */
static CaseRank rank_of(const Planner *planner, SequenceKind kind, size_t place) {
    bool is_idle = planner->topology->vertices[planner->basis->step].read_only &&
                   kind != SEQUENCE_AFTER_CLEANUP;
    return is_idle || place > 1 ? RANK_THIRD : place > 0 ? RANK_SECOND : RANK_FIRST;
}

static void add_case(const Planner *planner, const char *name, Sequence sequence, size_t place) {
    Arena *arena = planner->yield->arena;
    if (place == PER_KIND_LIMIT)
        names_add_unique(arena, &planner->yield->notes,
                         text_format(arena, "only the nearest %d steps get a sequence.%s case",
                                     PER_KIND_LIMIT, name));
    if (place >= PER_KIND_LIMIT)
        return;
    Case made = {.id = text_format(arena, "sequence.%s%s%s", name, sequence.step ? "-" : "",
                                   sequence.step ? sequence.step : ""),
                 .mode = MODE_EDGE,
                 .sequence = sequence,
                 .family = FAMILY_SEQUENCE,
                 .rank = rank_of(planner, sequence.kind, place)};
    LIST_PUSH(arena, &planner->yield->cases, made);
}

static void add_omissions(const Planner *planner) {
    size_t made = 0;
    for (size_t i = planner->basis->step; i-- > 0;) {
        const Vertex *vertex = &planner->topology->vertices[i];
        if (planner->basis->copies[i] && !planner->sources[i] && !vertex->read_only &&
            !vertex->refused)
            add_case(planner, "without", (Sequence){SEQUENCE_WITHOUT, vertex->step->id}, made++);
    }
}

static void add_late_sends(const Planner *planner) {
    Arena *scratch = arena_create();
    size_t made = 0;
    for (size_t i = 0; i < planner->topology->main_count; i++) {
        const Vertex *vertex = &planner->topology->vertices[i];
        if (!planner->basis->followers[i] || vertex->read_only)
            continue;
        StepSet changed = topology_resources(scratch, planner->topology, i);
        if (steps_overlap(planner->topology, changed, planner->sources))
            add_case(planner, "after", (Sequence){SEQUENCE_AFTER, vertex->step->id}, made++);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
}

static void add_cleanups(const Planner *planner) {
    size_t made = 0;
    for (size_t i = planner->basis->step; i-- > 0;) {
        const Step *step = planner->topology->vertices[i].step;
        if (planner->sources[i] && step->node->cleanup)
            add_case(planner, "after-cleanup", (Sequence){SEQUENCE_AFTER_CLEANUP, step->id},
                     made++);
    }
}

static bool is_hexadecimal(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (ascii_hex_value(text.bytes[i]) < 0 && text.bytes[i] != '-')
            return false;
    return true;
}

/* An ID of the same form that no server will have given out. */
static const Value *unknown_id(Arena *arena, const Value *known, const char *input) {
    Random random = random_derive(0, string_of(input), 0);
    int64_t number = 2000000000 + (int64_t)random_below(&random, 100000000);
    if (value_is(known, VALUE_NUMBER))
        return value_integer(arena, number);
    String text = value_as_string(known);
    if (text.length == 0)
        return NULL;
    if (text.length == 36 && is_hexadecimal(text))
        return value_string(arena, random_uuid(arena, &random));
    if (text.length >= 16 && is_hexadecimal(text))
        return value_string(arena, random_text(arena, &random, "0123456789abcdef", text.length));
    size_t stem = text.length;
    while (stem > 0 &&
           (ascii_is_digit(text.bytes[stem - 1]) || ascii_is_letter(text.bytes[stem - 1])))
        stem--;
    String tail = string_slice(text, stem, NOT_FOUND);
    uint64_t counter = 0;
    if (string_to_uint64(tail, &counter))
        tail = string_format(arena, "%lld", (long long)number);
    else
        tail =
            random_text(arena, &random, is_hexadecimal(tail) ? "abcdef0123456789" : "jkqvwxz2579",
                        tail.length < 12 ? 12 : tail.length);
    return value_string(arena, string_concat(arena, string_slice(text, 0, stem), tail));
}

static void add_unknown_ids(const Planner *planner) {
    Arena *arena = planner->yield->arena;
    const Basis *basis = planner->basis;
    const Node *node = basis->node;
    LIST_EACH (const InputLink, link, &planner->topology->vertices[basis->step].links) {
        InputUse use = layout_input_use(basis->layout, link->input);
        TypeKind kind = node_input(node, link->input)->type->kind;
        const Value *id = unknown_id(arena, value_get(basis->inputs, link->input), link->input);
        if (!id || !use.used ||
            (kind != TYPE_STRING && kind != TYPE_INTEGER && kind != TYPE_CUSTOM) ||
            names_contain(&basis->skipped, link->input))
            continue;
        /* Deleting, replacing or filtering by something that is not there may rightly succeed. */
        bool must_exist = use.in_path && basis->effect != EFFECT_DELETE &&
                          !string_is_fold(string_of(basis->request->method), "PUT");
        Case made = {.id = text_format(arena, "%s.unknown-id", link->input),
                     .mode = must_exist ? MODE_NEGATIVE : MODE_EDGE,
                     .input = link->input,
                     .value = id,
                     .family = FAMILY_SEQUENCE};
        LIST_PUSH(arena, &planner->yield->cases, made);
    }
}

void family_sequence(const Basis *basis, Yield *yield) {
    const Topology *topology = basis->topology;
    Planner planner = {basis, topology, yield,
                       topology_sources(yield->arena, topology, basis->step)};
    for (size_t i = 0; i < topology->count; i++)
        planner.sources[i] = planner.sources[i] && basis->copies[i];
    if (!topology->vertices[basis->step].read_only) {
        add_case(&planner, "twice", (Sequence){.kind = SEQUENCE_TWICE}, 0);
        add_case(&planner, "at-once", (Sequence){SEQUENCE_AT_ONCE, NULL, AT_ONCE_TIMES}, 0);
    }
    add_omissions(&planner);
    add_late_sends(&planner);
    add_cleanups(&planner);
    add_unknown_ids(&planner);
}
