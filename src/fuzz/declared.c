#include "fuzz/declared.h"

#include "fuzz/declared_values.h"
#include "fuzz/topology.h"
#include "rpc/envelope.h"
#include "wire/client.h"

typedef struct {
    Arena *arena;
    const Declaration *declaration;
    const Layout *layout;
    Protocol protocol;
    Cases cases;
    Map ids;
} Collector;

static void collect(Collector *collector, Case made) {
    if (map_put_text(collector->arena, &collector->ids, made.id, made.id))
        LIST_PUSH(collector->arena, &collector->cases, made);
}

PatchPlace layout_patch_place(Place place) {
    switch (place) {
    case PLACE_PATH:
        return PATCH_PATH;
    case PLACE_QUERY:
        return PATCH_QUERY;
    case PLACE_HEADER:
        return PATCH_HEADER;
    case PLACE_FORM:
        return PATCH_FORM;
    case PLACE_BODY:
        return PATCH_BODY;
    case PLACE_TEXT:
        break;
    }
    return PATCH_RAW;
}

static bool is_strategy(const Case *made, const char *strategy) {
    return text_equal(made->id + strlen(made->input) + 1, strategy);
}

static bool slot_carries(const Collector *collector, const LayoutSlot *slot, const Value *value) {
    bool blank = value_is(value, VALUE_STRING) && value->text.length == 0;
    if ((blank && slot->in_own_conditional) || (value_is_empty(value) && slot->omitted_if_empty))
        return false;
    if (slot->place != PLACE_HEADER || !slot->field)
        return true;
    String name = string_lower(collector->arena, slot->field->name);
    return wire_header_is_valid(collector->protocol, name, value_to_text(collector->arena, value));
}

static bool request_carries(const Collector *collector, const Case *made, const InputUse *use) {
    if (collector->protocol == PROTOCOL_GRPC && use->in_body &&
        (is_strategy(made, "wrong-type") || is_strategy(made, "fraction") ||
         is_strategy(made, "overflow")))
        return false;
    LIST_EACH (const LayoutSlot, slot, &collector->layout->slots)
        if (text_equal(slot->input, made->input) && !slot_carries(collector, slot, made->value))
            return false;
    return true;
}

static bool is_fixed(const LayoutField *field) {
    return field->addressable && !field->in_block && !field->is_element;
}

static Patches occupied_patches(Arena *arena, const Layout *layout, const char *input, PatchOp op) {
    Patches patches = {0};
    LIST_EACH (const LayoutField, field, &layout->fields) {
        bool removable = field->place == PLACE_QUERY || field->place == PLACE_HEADER;
        if (!text_equal(field->input, input) || !is_fixed(field) ||
            !(field->place == PLACE_BODY || (removable && op == PATCH_REMOVE)))
            continue;
        Patch patch = {.where = layout_patch_place(field->place), .path = field->name, .op = op};
        bool repeated = false;
        LIST_EACH (const Patch, earlier, &patches)
            repeated |= earlier->where == patch.where && string_equal(earlier->path, patch.path);
        if (!repeated)
            LIST_PUSH(arena, &patches, patch);
    }
    return patches;
}

Patches declared_null_patches(Arena *arena, const Layout *layout, const char *input) {
    return occupied_patches(arena, layout, input, PATCH_SET);
}

static bool has_value(const Declaration *declaration, size_t index, const InputUse *use) {
    const Step *step = declaration->step;
    const Value *forced = value_get(declaration->overrides, step->node->inputs.items[index].name);
    const ValueSource *source = step->feeds[index].source;
    if (!forced && !source)
        return false;
    if (!forced && !value_source_is_plain_literal(source))
        return true;
    return !(use->empty_is_unset && value_is_empty(forced ? forced : source->literal.written));
}

static void collect_absence(Collector *collector, const Input *input, const char *strategy,
                            PatchOp op, CaseMode if_optional) {
    Case made = {.id = text_format(collector->arena, "%s.%s", input->name, strategy),
                 .mode = input->optional ? if_optional : MODE_NEGATIVE,
                 .input = input->name,
                 .patches = occupied_patches(collector->arena, collector->layout, input->name, op)};
    if (made.patches.count > 0)
        collect(collector, made);
}

static void collect_input(Collector *collector, size_t index) {
    Arena *arena = collector->arena;
    const Declaration *declaration = collector->declaration;
    const Input *input = &declaration->step->node->inputs.items[index];
    InputUse use = layout_input_use(collector->layout, input->name);
    if (!use.used && !names_contain(&collector->layout->conditions, input->name))
        return;
    Cases values = declared_values(arena, input, declaration->step->feeds[index].source,
                                   declaration->domain, declaration->now);
    LIST_EACH (Case, made, &values) {
        if (!request_carries(collector, made, &use))
            continue;
        /* A bare slot takes a string verbatim, so the quotes must come with the value. */
        if (use.bare && is_strategy(made, "wrong-type"))
            made->value = value_text(arena, string_quote(arena, made->value->text));
        collect(collector, *made);
    }
    if (input->optional && !has_value(declaration, index, &use))
        return;
    collect_absence(collector, input, "missing", PATCH_REMOVE, MODE_POSITIVE);
    collect_absence(collector, input, "null", PATCH_SET, MODE_EDGE);
}

static void collect_patch(Collector *collector, const char *id, Patch patch, CaseRank rank) {
    Case made = {.id = id, .mode = MODE_EDGE, .rank = rank};
    LIST_PUSH(collector->arena, &made.patches, patch);
    collect(collector, made);
}

static void collect_field_case(Collector *collector, const LayoutField *field, const char *strategy,
                               PatchOp op, const Value *value) {
    Patch patch = {layout_patch_place(field->place), field->name, op, value};
    const char *id = text_format(collector->arena, "%s.%s.%s", patch_place_name(patch.where),
                                 string_to_text(collector->arena, field->name), strategy);
    collect_patch(collector, id, patch, RANK_FIRST);
}

static void collect_body_field(Collector *collector, const LayoutField *field) {
    Arena *arena = collector->arena;
    collect_field_case(collector, field, "remove", PATCH_REMOVE, NULL);
    if (field->kind == VALUE_NULL)
        return;
    if (field->kind == VALUE_ARRAY || field->kind == VALUE_OBJECT) {
        collect_field_case(collector, field, "empty", PATCH_SET,
                           field->kind == VALUE_ARRAY ? value_array(arena) : value_object(arena));
        return;
    }
    collect_field_case(collector, field, "null", PATCH_SET, NULL);
    const Value *wrong = field->kind == VALUE_STRING   ? value_integer(arena, 12345)
                         : field->kind == VALUE_NUMBER ? value_text(arena, "x")
                                                       : value_text(arena, "yes");
    if (collector->protocol == PROTOCOL_HTTP)
        collect_field_case(collector, field, "wrong-type", PATCH_SET, wrong);
}

static void collect_template_fields(Collector *collector) {
    const Layout *layout = collector->layout;
    const OpenApiEntry *entry = collector->declaration->step->node->spec_entry;
    /* What is fixed in an envelope is read by the server's library, not by the API. */
    if (entry && envelope_of_entry(entry))
        return;
    bool has_body_field = false;
    LIST_EACH (const LayoutField, field, &layout->fields) {
        has_body_field |= field->place == PLACE_BODY;
        if (field->place == PLACE_BODY && !field->input && is_fixed(field))
            collect_body_field(collector, field);
    }
    LIST_EACH (const LayoutField, field, &layout->fields)
        if (field->place == PLACE_QUERY && !field->input && is_fixed(field))
            collect_field_case(collector, field, "remove", PATCH_REMOVE, NULL);
    if (has_body_field && layout->body_is_object && collector->protocol == PROTOCOL_HTTP) {
        Patch extra = {PATCH_BODY, STRING("aatFuzzExtra"), PATCH_SET,
                       value_text(collector->arena, "x")};
        collect_patch(collector, "body.extra-property", extra, RANK_SECOND);
    }
}

Cases declared_cases(Arena *arena, const Declaration *declaration, const NameList *inputs) {
    const Step *step = declaration->step;
    Collector collector = {.arena = arena,
                           .declaration = declaration,
                           .layout = declaration->layout,
                           .protocol = step->node->template->protocol};
    for (size_t i = 0; i < step->node->inputs.count; i++)
        if (inputs->count > 0 ? names_contain(inputs, step->node->inputs.items[i].name)
                              : !input_is_wired(step, i))
            collect_input(&collector, i);
    if (inputs->count == 0)
        collect_template_fields(&collector);

    Cases sorted = {0};
    for (CaseMode mode = MODE_POSITIVE; mode <= MODE_EDGE; mode++)
        LIST_EACH (const Case, made, &collector.cases)
            if (made->mode == mode)
                LIST_PUSH(arena, &sorted, *made);
    return sorted;
}
