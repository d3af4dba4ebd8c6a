/* The paths in a value, as an extract rule would write them. */
#include "base/map.h"
#include "data/json_path.h"
#include "model/case.h"
#include "report/show/views.h"

typedef struct BodyShape BodyShape;

struct BodyShape {
    Map members; /* key -> Shape, of the objects at this path */
    BodyShape *elements;
    unsigned kinds; /* a bit for each ValueKind */
    size_t seen, objects, fewest_items, most_items;
    const Value *sample;
};

static void merge(Arena *arena, BodyShape *shape, const Value *value) {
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
            shape->elements = ARENA_NEW(arena, BodyShape);
        merge(arena, shape->elements, item);
    }
    VALUE_EACH_MEMBER (member, value)
        merge(arena, MAP_OBTAIN(arena, &shape->members, member->key, BodyShape), member->value);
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

typedef struct {
    String path;
    const char *type;
    bool is_array;
    int64_t fewest_items, most_items;
    const Value *sample;
    int64_t present, of; /* of a member that some of its objects lack */
} Entry;

typedef LIST(Entry) Entries;

/* clang-format off */
static const RecordType entry_type = RECORD_TYPE(Entry,
    KEY(Entry, path, "path", 0),
    KEY(Entry, type, "type", 0),
    KEY_IF(Entry, fewest_items, "min_items", is_array),
    KEY_IF(Entry, most_items, "max_items", is_array),
    KEY(Entry, sample, "sample", 0),
    KEY(Entry, present, "present", 0),
    KEY(Entry, of, "of", 0));
/* clang-format on */

/* `parents` counts the objects that could have held this member; 0 for what is no member. */
static void add_entries(Arena *arena, Entries *entries, const BodyShape *shape, String path,
                        size_t parents) {
    Entry entry = {.path = path.length > 0 ? path : STRING("@this"),
                   .type = type_text(arena, shape->kinds),
                   .is_array = shape->kinds & 1U << VALUE_ARRAY,
                   .fewest_items = (int64_t)shape->fewest_items,
                   .most_items = (int64_t)shape->most_items,
                   .sample = shape->sample};
    if (shape->seen < parents) {
        entry.present = (int64_t)shape->seen;
        entry.of = (int64_t)parents;
    }
    if (path.length > 0 || shape->members.count == 0)
        LIST_PUSH(arena, entries, entry);
    if (shape->elements)
        add_entries(arena, entries, shape->elements, child_path(arena, path, STRING("#")), 0);
    MAP_EACH (member, &shape->members)
        add_entries(arena, entries, member->value,
                    child_path(arena, path, json_path_escape(arena, member->key)), shape->objects);
}

static Entries entries_of(Arena *arena, const Value *value) {
    BodyShape root = {0};
    merge(arena, &root, value);
    Entries entries = {0};
    add_entries(arena, &entries, &root, STRING(""), 0);
    return entries;
}

Value *shape_json(Arena *arena, const Value *value) {
    Entries entries = entries_of(arena, value);
    return record_list_value(arena, &entry_type, &entries);
}

static const char *remarks_text(Arena *arena, const Entry *entry) {
    NameList remarks = {0};
    int fewest = (int)entry->fewest_items, most = (int)entry->most_items;
    if (entry->is_array)
        LIST_PUSH(arena, &remarks,
                  fewest == most ? text_format(arena, "%d item%s", most, text_plural((size_t)most))
                                 : text_format(arena, "%d to %d items", fewest, most));
    if (entry->sample)
        LIST_PUSH(arena, &remarks, case_describe_value(arena, entry->sample));
    if (entry->of > 0)
        LIST_PUSH(arena, &remarks,
                  text_format(arena, "(in %d of %d)", (int)entry->present, (int)entry->of));
    return names_join(arena, &remarks, "  ");
}

String shape_text(Arena *arena, const Value *value) {
    Table table = {.alignment = "lll"};
    Entries entries = entries_of(arena, value);
    LIST_EACH (const Entry, entry, &entries)
        table_add(arena, &table,
                  (const char *[]){string_printable(arena, entry->path), entry->type,
                                   remarks_text(arena, entry)});
    Printout printout = {.lines = {.arena = arena}, .holds_all = true};
    table_print(&printout, &table);
    printout.lines.length--;
    return buffer_string(&printout.lines);
}
