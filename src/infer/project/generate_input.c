/* Declares an input: its type, default and constraints. */
#include "base/utf8.h"
#include "data/json.h"
#include "data/number.h"
#include "infer/project/generate_parts.h"
#include "openapi/sample.h"

enum { ARRAY_DEPTH_LIMIT = 4, LONGEST_NOTE = 200 };

static bool can_be_member(String text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] == ',' || (unsigned char)text.bytes[i] < ' ')
            return false;
    return text.length && string_trim(text).length == text.length && utf8_is_valid(text);
}

/* NULL unless each member but null is a string that `enum[...]` can spell. */
static const char *enumeration_type(Arena *arena, const SchemaView *view) {
    NameList members = {0};
    VALUE_EACH_ITEM (member, view->enumeration) {
        if (member->kind == VALUE_NULL)
            continue;
        if (!can_be_member(value_as_string(member)))
            return NULL;
        LIST_PUSH(arena, &members, string_to_text(arena, member->text));
    }
    const char *type = text_format(arena, "enum[%s]", names_join(arena, &members, ", "));
    /* A type that ends in [] would read as an array. */
    return members.count && !string_ends_with(string_of(type), STRING("[]")) ? type : NULL;
}

static const char *element_type(Arena *arena, const SchemaView *view, bool with_enumeration) {
    const char *enumeration = with_enumeration ? enumeration_type(arena, view) : NULL;
    switch (view->type) {
    case SCHEMA_INTEGER:
        return "integer";
    case SCHEMA_NUMBER:
        return "float";
    case SCHEMA_BOOLEAN:
        return "boolean";
    case SCHEMA_OBJECT:
    case SCHEMA_ARRAY:
        return "object";
    default:
        return enumeration                            ? enumeration
               : string_is(view->format, "date")      ? "date"
               : string_is(view->format, "date-time") ? "datetime"
                                                      : "string";
    }
}

const char *generate_type(Arena *arena, const Schema *schema, bool with_enumeration) {
    const SchemaView *view = schema_view(schema);
    size_t depth = 0;
    for (; view->type == SCHEMA_ARRAY && depth < ARRAY_DEPTH_LIMIT; depth++)
        view = schema_view(view->items);
    return text_format(arena, "%s%s", element_type(arena, view, with_enumeration),
                       string_repeat(arena, STRING("[]"), depth).bytes);
}

SchemaType generated_input_type(const GeneratedInput *input) {
    SchemaType type = schema_view(input->schema)->type;
    if (input->is_text)
        return SCHEMA_STRING;
    if (type != SCHEMA_ANY_TYPE && type != SCHEMA_NULL)
        return type;
    return !input->parameter && !input->member.bytes ? SCHEMA_OBJECT : SCHEMA_STRING;
}

/* Whether the value, as a default, has the shape of its type and is sent as it is written. */
static bool has_declared_shape(const Value *value, const SchemaView *view) {
    if (view->type == SCHEMA_OBJECT || view->type == SCHEMA_ARRAY) {
        VALUE_EACH_ITEM (item, value)
            if (!has_declared_shape(item, schema_view(view->items)))
                return false;
        return schema_type_of(value) == view->type;
    }
    bool is_quoted = view->type == SCHEMA_STRING || view->type == SCHEMA_ANY_TYPE;
    return is_quoted ? value->kind == VALUE_STRING
                     : value->kind == VALUE_NUMBER || value->kind == VALUE_BOOLEAN;
}

/* The value as JSON would give it: a YAML spelling or alias means nothing in another file. NULL if
 * it does not fit, or holds what would be read as an expression. */
static const Value *usable(Arena *arena, const GeneratedInput *input, const Value *value) {
    if (value_is_unset(value) || !has_declared_shape(value, schema_view(input->schema)) ||
        !schema_accepts(arena, input->schema, value, SCHEMA_IN_REQUEST))
        return NULL;
    String json = json_encode(arena, value);
    return string_contains(json, STRING("{{")) ? NULL : json_parse(arena, json, NULL);
}

static const Value *first_example(Arena *arena, const GeneratedInput *input) {
    const Value *lists[] = {input->examples, schema_view(input->schema)->examples};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        VALUE_EACH_ITEM (written, lists[i]) {
            const Value *example = usable(arena, input, written);
            if (example)
                return example;
        }
    }
    return NULL;
}

/* A default is sent unasked. So an example becomes one only where a value is needed, and never if
 * it could name a real host or the resource that a write would change. */
static bool may_stand_in(const Generator *generator, const GeneratedInput *input,
                         const Value *example) {
    const char *method = generator->operation->entry->method;
    bool names_target = input->parameter && input->parameter->location == PARAMETER_IN_PATH &&
                        !text_equal(method, "GET") && !text_equal(method, "HEAD");
    return input->required && !names_target && sample_is_harmless(example);
}

/* What a PATCH leaves out stays as it is, so sending the default would overwrite it. */
static bool must_stay_unset(const Generator *generator, const GeneratedInput *input) {
    return !input->required && !input->parameter &&
           text_equal(generator->operation->entry->method, "PATCH");
}

static const Value *as_default(Arena *arena, const Value *value) {
    if (!value_is(value, VALUE_ARRAY) && !value_is(value, VALUE_OBJECT))
        return value;
    Value *literal = value_object(arena);
    value_add(arena, literal, "value", value);
    return literal;
}

static void add_note(Buffer *text, const char *label, const Value *value) {
    String json = json_encode(text->arena, value);
    if (value && json.length <= LONGEST_NOTE && utf8_is_valid(json))
        buffer_format(text, "%s%s %s", text->length ? "\n" : "", label, json.bytes);
}

/* A graph's bounds are inclusive. `sign` is 1 for a minimum and -1 for a maximum. NULL if there is
 * no bound, or it is exclusive and has no next number. */
static const Value *inclusive_bound(Arena *arena, const SchemaView *view, SchemaBound bound,
                                    int sign) {
    if (!bound.number || (bound.exclusive && view->type != SCHEMA_INTEGER))
        return NULL;
    String number = bound.number->text;
    if (view->type == SCHEMA_INTEGER) {
        String whole = number_truncate(arena, number);
        int inside = number_compare(whole, number) * sign;
        bool is_outside = inside < 0 || (inside == 0 && bound.exclusive);
        number = is_outside ? number_add(arena, whole, string_of(sign > 0 ? "1" : "-1")) : whole;
    }
    return value_number(arena, number);
}

static void add_bounds(Arena *arena, const SchemaView *view, Value *constraints, Buffer *notes) {
    const Value *min = inclusive_bound(arena, view, view->minimum, 1);
    const Value *max = inclusive_bound(arena, view, view->maximum, -1);
    if (min && max && number_compare(min->text, max->text) > 0)
        return;
    value_add(arena, constraints, "min", min);
    value_add(arena, constraints, "max", max);
    add_note(notes, "Above", min ? NULL : view->minimum.number);
    add_note(notes, "Below", max ? NULL : view->maximum.number);
}

static void add_lengths(Arena *arena, SchemaRange length, Value *constraints) {
    if (length.min > length.max)
        return;
    if (length.min > 0 && length.min <= INT64_MAX)
        value_add(arena, constraints, "minLength", value_unsigned(arena, length.min));
    if (length.max <= INT64_MAX)
        value_add(arena, constraints, "maxLength", value_unsigned(arena, length.max));
}

static void add_pattern(const Generator *generator, const GeneratedInput *input,
                        const SchemaPattern *pattern, Value *constraints, Buffer *notes) {
    Arena *scratch = arena_create();
    Error problem = {.arena = scratch};
    const Value *text = value_string(generator->arena, pattern->text);
    if (pattern->regex && string_find_byte(pattern->text, '\0', 0) == NOT_FOUND &&
        regex_compile(scratch, pattern->text, REGEX_RE2, NO_LOCATION, &problem)) {
        value_add(generator->arena, constraints, "pattern", text);
    } else if (pattern->regex) {
        generator_warn(generator, "the pattern of %s is left out: a graph's patterns are RE2",
                       text_quote(scratch, input->name));
        add_note(notes, "Matches", text);
    }
    arena_destroy(scratch);
}

static const Value *make_constraints(const Generator *generator, const GeneratedInput *input) {
    Arena *arena = generator->arena;
    const SchemaView *view = schema_view(input->schema);
    Value *constraints = value_object(arena);
    Buffer notes = {.arena = arena};
    /* A Swagger 2.0 parameter is its own schema, and so has one description for both. */
    if (!input->parameter || !string_equal(input->parameter->description, view->description))
        buffer_add_text(&notes, generate_prose(arena, view->description));
    if (view->type == SCHEMA_INTEGER || view->type == SCHEMA_NUMBER)
        add_bounds(arena, view, constraints, &notes);
    if (view->type == SCHEMA_STRING)
        add_lengths(arena, view->length, constraints);
    if (view->type == SCHEMA_STRING && view->patterns.count)
        add_pattern(generator, input, view->patterns.items, constraints, &notes);
    if (view->enumeration && !enumeration_type(arena, view))
        add_note(&notes, "One of", view->enumeration);
    value_add_text(arena, constraints, "description", buffer_text(&notes));
    return constraints->count ? constraints : NULL;
}

static const char *declared_type(Arena *arena, const GeneratedInput *input) {
    if (input->is_text)
        return "string";
    return generated_input_type(input) == SCHEMA_OBJECT
               ? "object"
               : generate_type(arena, input->schema, !input->is_loose);
}

const Value *generate_input(const Generator *generator, const GeneratedInput *input) {
    Arena *arena = generator->arena;
    const SchemaView *view = schema_view(input->schema);
    bool is_exact = !input->is_text && !input->is_loose;
    const Value *usual = is_exact ? usable(arena, input, view->default_value) : NULL;
    const Value *fallback = must_stay_unset(generator, input) ? NULL : usual;
    const Value *example = is_exact ? first_example(arena, input) : NULL;
    if (!fallback && example && may_stand_in(generator, input, example))
        fallback = example;

    Buffer description = {.arena = arena};
    if (input->parameter && !input->member.bytes)
        buffer_add_text(&description, generate_prose(arena, input->parameter->description));
    add_note(&description, "Default:", fallback ? NULL : usual);
    add_note(&description, "Example:", value_equal(example, fallback) ? NULL : example);

    Value *declared = value_object(arena);
    value_add_text(arena, declared, "name", input->name);
    value_add_text(arena, declared, "type", declared_type(arena, input));
    value_add_text(arena, declared, "description", buffer_text(&description));
    value_add_flag(arena, declared, "optional", !input->required);
    value_add(arena, declared, "default", as_default(arena, fallback));
    value_add(arena, declared, "constraints", is_exact ? make_constraints(generator, input) : NULL);
    return declared;
}
