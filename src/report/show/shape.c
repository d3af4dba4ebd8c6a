/* The paths in a value, as an extract rule would write them. */
#include "base/map.h"
#include "data/json_path.h"
#include "model/case.h"
#include "report/show/views.h"

typedef struct Shape Shape;

struct Shape {
    Map members; /* key -> Shape, of the objects at this path */
    Shape *elements;
    unsigned kinds; /* a bit for each ValueKind */
    size_t seen, objects, fewest_items, most_items;
    const Value *sample;
};

static void merge(Arena *arena, Shape *shape, const Value *value) {
    bool is_first_array = !(shape->kinds & 1U << VALUE_ARRAY);
    shape->kinds |= 1U << value->kind;
    shape->seen++;
    shape->objects += value->kind == VALUE_OBJECT;
    if (value->kind == VALUE_ARRAY) {
        if (is_first_array || value->count < shape->fewest_items)
            shape->fewest_items = value->count;
        if (value->count > shape->most_items)
            shape->most_items = value->count;
    } else if (value->kind != VALUE_OBJECT && value->kind != VALUE_NULL &&
               value_is_empty(shape->sample)) {
        shape->sample = value;
    }
    VALUE_EACH_ITEM (item, value) {
        if (!shape->elements)
            shape->elements = ARENA_NEW(arena, Shape);
        merge(arena, shape->elements, item);
    }
    VALUE_EACH_MEMBER (member, value) {
        if (!map_find(&shape->members, member->key))
            map_put(arena, &shape->members, member->key, ARENA_NEW(arena, Shape));
        merge(arena, map_get(&shape->members, member->key), member->value);
    }
}

/* Null comes last, as in `string|null`. */
static const char *type_text(Arena *arena, unsigned kinds) {
    NameList names = {0};
    for (int kind = VALUE_OBJECT; kind >= VALUE_NULL; kind--)
        if (kinds & 1U << kind)
            LIST_PUSH(arena, &names, value_kind_name((ValueKind)kind));
    return names_join(arena, &names, "|");
}

static String child_path(Arena *arena, String parent, String key) {
    return parent.length > 0 ? string_concat(arena, string_concat(arena, parent, STRING(".")), key)
                             : key;
}

/* `parents` counts the objects that could have held this member; 0 for what is no member. */
static void add_entries(Arena *arena, Value *entries, const Shape *shape, String path,
                        size_t parents) {
    Value *entry = value_object(arena);
    value_add(arena, entry, "path", value_string(arena, path.length > 0 ? path : STRING("@this")));
    value_add_text(arena, entry, "type", type_text(arena, shape->kinds));
    if (shape->kinds & 1U << VALUE_ARRAY) {
        value_add_integer(arena, entry, "min_items", (int64_t)shape->fewest_items);
        value_add_integer(arena, entry, "max_items", (int64_t)shape->most_items);
    }
    value_add(arena, entry, "sample", shape->sample);
    if (shape->seen < parents) {
        value_add_integer(arena, entry, "present", (int64_t)shape->seen);
        value_add_integer(arena, entry, "of", (int64_t)parents);
    }
    if (path.length > 0 || shape->members.count == 0)
        value_push(arena, entries, entry);
    if (shape->elements)
        add_entries(arena, entries, shape->elements, child_path(arena, path, STRING("#")), 0);
    MAP_EACH (member, &shape->members)
        add_entries(arena, entries, member->value,
                    child_path(arena, path, json_path_escape(arena, member->key)), shape->objects);
}

Value *shape_of(Arena *arena, const Value *value) {
    Shape root = {0};
    merge(arena, &root, value);
    Value *entries = value_array(arena);
    add_entries(arena, entries, &root, STRING(""), 0);
    return entries;
}

static const char *remarks_text(Arena *arena, const Value *entry) {
    NameList remarks = {0};
    int fewest = (int)field_integer(entry, "min_items"),
        most = (int)field_integer(entry, "max_items");
    if (value_get(entry, "max_items"))
        LIST_PUSH(arena, &remarks,
                  fewest == most ? text_format(arena, "%d item%s", most, text_plural((size_t)most))
                                 : text_format(arena, "%d to %d items", fewest, most));
    if (value_get(entry, "sample"))
        LIST_PUSH(arena, &remarks, case_describe_value(arena, value_get(entry, "sample")));
    if (value_get(entry, "of"))
        LIST_PUSH(arena, &remarks,
                  text_format(arena, "(in %s of %s)", field_text(arena, entry, "present"),
                              field_text(arena, entry, "of")));
    return names_join(arena, &remarks, "  ");
}

String shape_text(Arena *arena, const Value *shape) {
    Table table = {.alignment = "lll"};
    VALUE_EACH_ITEM (entry, shape)
        table_add(arena, &table,
                  (const char *[]){field_text(arena, entry, "path"),
                                   field_text(arena, entry, "type"), remarks_text(arena, entry)});
    Printout printout = {.lines = {.arena = arena}, .holds_all = true};
    table_print(&printout, &table);
    printout.lines.length--;
    return buffer_string(&printout.lines);
}
