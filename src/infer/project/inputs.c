/* Declares an input: its type, default and constraints. */
#include "base/utf8.h"
#include "data/json.h"
#include "data/number.h"
#include "infer/project/documents.h"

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

const char *document_type(Arena *arena, const Schema *schema, bool with_enumeration) {
    const SchemaView *view = schema_view(schema);
    size_t depth = 0;
    for (; view->type == SCHEMA_ARRAY && depth < ARRAY_DEPTH_LIMIT; depth++)
        view = schema_view(view->items);
    return text_format(arena, "%s%s", element_type(arena, view, with_enumeration),
                       string_repeat(arena, STRING("[]"), depth).bytes);
}

static const Value *as_default(Arena *arena, const Value *value) {
    /* Through JSON, since how the spec's YAML spelled it means nothing in another file. */
    value = value ? json_parse(arena, json_encode(arena, value), NULL) : NULL;
    if (!value_is(value, VALUE_ARRAY) && !value_is(value, VALUE_OBJECT))
        return value;
    Value *literal = value_object(arena);
    value_add(arena, literal, "value", value);
    return literal;
}

void document_add_note(Buffer *text, const char *label, const Value *value) {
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
    document_add_note(notes, "Above", min ? NULL : view->minimum.number);
    document_add_note(notes, "Below", max ? NULL : view->maximum.number);
}

static void add_lengths(Arena *arena, SchemaRange length, Value *constraints) {
    if (length.min > length.max)
        return;
    if (length.min > 0 && length.min <= INT64_MAX)
        value_add(arena, constraints, "minLength", value_unsigned(arena, length.min));
    if (length.max <= INT64_MAX)
        value_add(arena, constraints, "maxLength", value_unsigned(arena, length.max));
}

bool document_takes_pattern(const SchemaPattern *pattern) {
    Arena *scratch = arena_create();
    bool compiles =
        pattern->regex && string_find_byte(pattern->text, '\0', 0) == NOT_FOUND &&
        regex_compile(scratch, pattern->text, REGEX_RE2, NO_LOCATION, &(Error){.arena = scratch});
    arena_destroy(scratch);
    return compiles;
}

static const Value *make_constraints(Arena *arena, const RequestField *field) {
    const SchemaView *view = schema_view(field->schema);
    Value *constraints = value_object(arena);
    Buffer notes = {.arena = arena};
    /* A Swagger 2.0 parameter is its own schema, and so has one description for both. */
    if (!field->parameter || !string_equal(field->parameter->description, view->description))
        buffer_add_text(&notes, document_prose(arena, view->description));
    if (view->type == SCHEMA_INTEGER || view->type == SCHEMA_NUMBER)
        add_bounds(arena, view, constraints, &notes);
    if (view->type == SCHEMA_STRING)
        add_lengths(arena, view->length, constraints);
    if (view->type == SCHEMA_STRING && view->patterns.count > 0 && view->patterns.items->regex) {
        const Value *pattern = value_string(arena, view->patterns.items->text);
        if (document_takes_pattern(view->patterns.items))
            value_add(arena, constraints, "pattern", pattern);
        else
            document_add_note(&notes, "Matches", pattern);
    }
    if (view->enumeration && !enumeration_type(arena, view))
        document_add_note(&notes, "One of", view->enumeration);
    value_add_text(arena, constraints, "description", buffer_text(&notes));
    return constraints->count ? constraints : NULL;
}

const Value *document_input(Arena *arena, const InputDraft *draft) {
    const RequestField *field = draft->field;
    Value *input = document_declaration(arena, field->input, draft->type);
    value_add_text(arena, input, "description", draft->description);
    value_add_flag(arena, input, "optional", !field->required);
    value_add(arena, input, "default",
              draft->source ? draft->source : as_default(arena, draft->literal));
    value_add(arena, input, "constraints",
              draft->is_unconstrained ? NULL : make_constraints(arena, field));
    return input;
}
