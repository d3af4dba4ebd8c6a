#include "rpc/graphql/query.h"

#include "names/lexicon.h"
#include "names/words.h"
#include "rpc/document.h"
#include "rpc/graphql/graphql.h"

/* A thing is a type with an `id`. Others, such as connections, edges and payloads, only wrap
 * things, and count towards LEVEL_LIMIT alone. */
enum { THING_LIMIT = 2, LEVEL_LIMIT = 5, BRANCH_LIMIT = 16, LEAF_LIMIT = 50, PAGE_SIZE = 5 };

typedef struct {
    Arena *arena;
    const Types *types;
    bool is_mutation;
    NameList declarations;
    Value *properties, *required;
    size_t branches; /* the selections inside the outermost one */
} Writer;

typedef struct Level Level;

struct Level {
    const Level *outer;
    const Value *type;
    size_t depth, things; /* down to and with this one */
};

/* Returns how the document refers to it. `initial` is "" or " = VALUE". */
static const char *declare(Writer *writer, const char *wanted, const Value *input,
                           const char *initial) {
    Arena *arena = writer->arena;
    const char *name = wanted;
    for (size_t n = 2; value_get(writer->properties, name); n++)
        name = text_format(arena, "%s%zu", wanted, n);
    const Value *type = value_get(input, "type");
    bool is_required = input_is_required(input) && !*initial;
    /* A default stands in for a variable that is not given. */
    if (!is_required && has_kind(type, "NON_NULL"))
        type = value_get(type, "ofType");
    LIST_PUSH(arena, &writer->declarations,
              text_format(arena, "$%s: %s%s", name, type_text(arena, type), initial));
    value_add(arena, writer->properties, name, input_schema(writer->types, input));
    if (is_required)
        value_push(arena, writer->required, value_text(arena, name));
    return text_format(arena, "$%s", name);
}

static const char *enclose(Arena *arena, const char *opening, const NameList *parts,
                           const char *closing) {
    return parts->count > 0
               ? text_format(arena, "%s%s%s", opening, names_join(arena, parts, ", "), closing)
               : "";
}

/* In updateNote(input: {id, title}) the real arguments are those inside, so each gets a variable.
 * An input with no required field may be a @oneOf, which takes no variable that can be null. */
static const Value *members_to_spread(const Writer *writer, const Value *field,
                                      const Value *argument) {
    const Value *type = value_get(value_get(argument, "type"), "ofType");
    if (!input_is_required(argument) || has_kind(type, "LIST") ||
        (value_count(value_get(field, "args")) > 1 &&
         !value_is_text(value_get(argument, "name"), "input")) ||
        words_use(words_of(writer->arena, value_get(argument, "name")->text), FILTER_WORDS))
        return NULL;
    const Value *members = value_get(type_named(writer->types, type), "inputFields");
    VALUE_EACH_ITEM (member, members)
        if (input_is_required(member))
            return members;
    return NULL;
}

static const char *own_arguments(Writer *writer, const Value *field) {
    Arena *arena = writer->arena;
    NameList arguments = {0};
    VALUE_EACH_ITEM (argument, value_get(field, "args")) {
        const char *name = name_of(arena, argument);
        NameList members = {0};
        VALUE_EACH_ITEM (member, members_to_spread(writer, field, argument)) {
            const char *inner = name_of(arena, member);
            const char *variable = declare(writer, inner, member, "");
            LIST_PUSH(arena, &members, text_format(arena, "%s: %s", inner, variable));
        }
        const char *value = members.count > 0 ? enclose(arena, "{ ", &members, " }")
                                              : declare(writer, name, argument, "");
        LIST_PUSH(arena, &arguments, text_format(arena, "%s: %s", name, value));
    }
    return enclose(arena, "(", &arguments, ")");
}

static bool is_page_size(const Writer *writer, const Value *argument) {
    return word_is_one_of(value_get(argument, "name")->text, PAGE_SIZE_WORDS) &&
           value_is_text(value_get(type_named(writer->types, value_get(argument, "type")), "name"),
                         "Int") &&
           !strchr(type_text(writer->arena, value_get(argument, "type")), '[');
}

/* A mutation's variables are only what it writes, so that all of them can be judged as that. */
static const char *nested_arguments(Writer *writer, const Value *field) {
    Arena *arena = writer->arena;
    NameList arguments = {0};
    VALUE_EACH_ITEM (argument, value_get(field, "args")) {
        const char *name = name_of(arena, argument), *value = text_format(arena, "%d", PAGE_SIZE);
        bool is_size = is_page_size(writer, argument);
        if (!writer->is_mutation &&
            type_is_leaf(type_named(writer->types, value_get(argument, "type"))))
            value = declare(writer, text_format(arena, "%s_%s", name_of(arena, field), name),
                            argument, is_size ? text_format(arena, " = %s", value) : "");
        else if (!is_size)
            continue;
        LIST_PUSH(arena, &arguments, text_format(arena, "%s: %s", name, value));
    }
    return enclose(arena, "(", &arguments, ")");
}

/* Some schemas nest their commands, as in `cache { flush }`. And a required argument that is wrong
 * would cost the whole operation its answer. */
static bool may_select(const Writer *writer, const Value *field) {
    String first, rest;
    const char *words = words_of(writer->arena, value_get(field, "name")->text);
    string_cut(string_of(words), ' ', &first, &rest);
    if (word_is_one_of(first, DELETE_VERBS " " COMMAND_WORDS " reset regenerate rotate"))
        return false;
    VALUE_EACH_ITEM (argument, value_get(field, "args"))
        if (input_is_required(argument) && !is_page_size(writer, argument))
            return false;
    return true;
}

static bool is_thing(const Value *type) {
    VALUE_EACH_ITEM (field, value_get(type, "fields"))
        if (value_is_text(value_get(field, "name"), "id"))
            return true;
    return false;
}

static bool may_descend(const Writer *writer, const Level *level, const Value *type) {
    /* `query` in a payload leads back to the whole schema. */
    for (const Level *outer = level; outer; outer = outer->outer)
        if (outer->type == type || value_is_text(value_get(type, "name"), "Query"))
            return false;
    return level->depth < LEVEL_LIMIT && writer->branches < BRANCH_LIMIT &&
           level->things < (writer->is_mutation ? 1 : THING_LIMIT);
}

static const char *selection(Writer *writer, const Level *outer, const Value *type);

/* `taken` has the type of each name so far: fragments may share a name only if they agree on it. */
static void add_fields(Writer *writer, const Level *level, const Value *owner, Map *taken,
                       NameList *parts) {
    Arena *arena = writer->arena;
    size_t leaves = 0;
    VALUE_EACH_ITEM (field, value_get(owner, "fields")) {
        const Value *type = type_named(writer->types, value_get(field, "type"));
        const char *name = name_of(arena, field), *other = map_get_text(taken, name);
        bool is_leaf = type_is_leaf(type);
        bool is_plain = is_leaf && value_count(value_get(field, "args")) == 0;
        const char *form = is_plain ? type_text(arena, value_get(field, "type")) : "";
        if ((other && (!is_plain || !text_equal(other, form))) || !may_select(writer, field) ||
            (is_leaf ? ++leaves > LEAF_LIMIT && !text_equal(name, "id")
                     : !may_descend(writer, level, type)))
            continue;
        map_put_text(arena, taken, name, form);
        writer->branches += !is_leaf;
        const char *arguments = nested_arguments(writer, field);
        const char *inner = selection(writer, level, type);
        LIST_PUSH(arena, parts, text_format(arena, "%s%s%s", name, arguments, inner));
    }
}

static const char *selection(Writer *writer, const Level *outer, const Value *type) {
    Arena *arena = writer->arena;
    if (type_is_leaf(type))
        return "";
    Level level = {.outer = outer,
                   .type = type,
                   .depth = (outer ? outer->depth : 0) + 1,
                   .things = (outer ? outer->things : 0) + is_thing(type)};
    NameList parts = {0};
    Map taken = {0};
    add_fields(writer, &level, type, &taken, &parts);
    if (parts.count == 0 || !has_kind(type, "OBJECT"))
        LIST_PUSH(arena, &parts, "__typename");
    const Value *members = has_kind(type, "UNION") ? value_get(type, "possibleTypes") : NULL;
    for (size_t i = 0; i < value_count(members) && i < BRANCH_LIMIT; i++) {
        const Value *member = type_named(writer->types, value_at(members, i));
        Level inner = level;
        inner.things += is_thing(member);
        NameList own = {0};
        add_fields(writer, &inner, member, &taken, &own);
        if (own.count > 0)
            LIST_PUSH(arena, &parts,
                      text_format(arena, "... on %s { %s }", name_of(arena, member),
                                  names_join(arena, &own, " ")));
    }
    return text_format(arena, " { %s }", names_join(arena, &parts, " "));
}

Query query_of_field(const Types *types, const Value *field, bool is_mutation) {
    Arena *arena = types->arena;
    Writer writer = {.arena = arena,
                     .types = types,
                     .is_mutation = is_mutation,
                     .properties = value_object(arena),
                     .required = value_array(arena)};
    const char *name = name_of(arena, field), *arguments = own_arguments(&writer, field);
    const char *selected = selection(&writer, NULL, type_named(types, value_get(field, "type")));
    Value *variables = object_with(arena, "type", value_text(arena, "object"));
    value_add(arena, variables, "properties", writer.properties);
    value_add(arena, variables, "required", writer.required->count > 0 ? writer.required : NULL);
    value_add(arena, variables, "additionalProperties", value_boolean(false));
    return (Query){.text = text_format(
                       arena, "%s " GRAPHQL_NAME_PREFIX "%s%s { " GRAPHQL_RESULT ": %s%s%s }",
                       is_mutation ? "mutation" : "query", name,
                       enclose(arena, "(", &writer.declarations, ")"), name, arguments, selected),
                   .variables = variables};
}
