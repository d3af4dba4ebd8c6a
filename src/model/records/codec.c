#include "model/records/codec.h"

#include "data/json.h"

static const void *pointer_at(const char *member) {
    const void *pointer;
    memcpy((void *)&pointer, member, sizeof pointer);
    return pointer;
}

static bool is_empty(const RecordKey *key, const char *record) {
    const char *member = record + key->offset;
    switch (key->kind) {
    case KEY_TEXT:
        return !pointer_at(member) || !**(const char *const *)member;
    case KEY_STRING:
        return ((const String *)member)->length == 0;
    case KEY_FLAG:
        return !*(const bool *)member;
    case KEY_COUNT:
        return *(const int64_t *)member == 0;
    case KEY_VALUE:
    case KEY_POINTER:
        return !pointer_at(member);
    case KEY_NAMES:
    case KEY_LIST:
        return record_list_at(member).count == 0;
    case KEY_EMBEDDED:
        RECORD_EACH_KEY (inner, key->type)
            if (!is_empty(inner, member))
                return false;
    }
    return true;
}

static bool is_written(const RecordKey *key, const char *record) {
    if (key->guard)
        return *(const bool *)(record + key->guard - 1);
    return key->traits & ALWAYS || (!is_empty(key, record) && !(key->traits & READ_ONLY));
}

/* Every step is written to the journal, so this goes straight to text, without a Value between. */
static void write_member(Buffer *out, const RecordKey *key, const char *member) {
    switch (key->kind) {
    case KEY_TEXT:
        json_write_string(out, string_of(pointer_at(member)), JSON_VALID_UTF8);
        break;
    case KEY_STRING:
        json_write_string(out, *(const String *)member, JSON_VALID_UTF8);
        break;
    case KEY_FLAG:
        buffer_add(out, *(const bool *)member ? STRING("true") : STRING("false"));
        break;
    case KEY_COUNT:
        buffer_add_integer(out, *(const int64_t *)member);
        break;
    case KEY_VALUE:
        json_write(out, pointer_at(member), JSON_VALID_UTF8);
        break;
    case KEY_POINTER:
    case KEY_EMBEDDED:
        record_write(out, key->type, key->kind == KEY_POINTER ? pointer_at(member) : member);
        break;
    case KEY_NAMES:
    case KEY_LIST:
        buffer_add_byte(out, '[');
        for (size_t i = 0; i < record_list_at(member).count; i++) {
            if (i > 0)
                buffer_add_byte(out, ',');
            if (key->kind == KEY_LIST)
                record_write(out, key->type, record_list_at(member).items + i * key->type->size);
            else
                json_write_string(out, string_of(((const NameList *)member)->items[i]),
                                  JSON_VALID_UTF8);
        }
        buffer_add_byte(out, ']');
    }
}

void record_write(Buffer *out, const RecordType *type, const void *record) {
    buffer_add_byte(out, '{');
    bool is_first = true;
    RECORD_EACH_KEY (key, type) {
        if (!is_written(key, record))
            continue;
        buffer_add(out, is_first ? STRING("\"") : STRING(",\""));
        buffer_add(out, key->name);
        buffer_add(out, STRING("\":"));
        write_member(out, key, (const char *)record + key->offset);
        is_first = false;
    }
    buffer_add_byte(out, '}');
}

static String snake_case(Arena *arena, String name) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < name.length; i++) {
        if (ascii_lower(name.bytes[i]) != name.bytes[i])
            buffer_add_byte(&out, '_');
        buffer_add_byte(&out, ascii_lower(name.bytes[i]));
    }
    return buffer_string(&out);
}

static Value *object_of(Arena *arena, const RecordType *type, const char *record, bool snake);

static Value *array_of(Arena *arena, const RecordType *type, RecordList list, bool snake) {
    Value *array = value_array(arena);
    for (size_t i = 0; i < list.count; i++)
        value_push(arena, array, object_of(arena, type, list.items + i * type->size, snake));
    return array;
}

static const Value *value_of(Arena *arena, const RecordKey *key, const char *member, bool snake) {
    switch (key->kind) {
    case KEY_TEXT:
        return value_string(arena, string_of(pointer_at(member)));
    case KEY_STRING:
        return value_string(arena, *(const String *)member);
    case KEY_FLAG:
        return value_boolean(*(const bool *)member);
    case KEY_COUNT:
        return value_integer(arena, *(const int64_t *)member);
    case KEY_VALUE:
        return pointer_at(member) ? pointer_at(member) : value_null();
    case KEY_NAMES:
        return value_names(arena, (const NameList *)member);
    case KEY_LIST:
        return array_of(arena, key->type, record_list_at(member), snake);
    case KEY_POINTER:
    case KEY_EMBEDDED:
        break;
    }
    return object_of(arena, key->type, key->kind == KEY_POINTER ? pointer_at(member) : member,
                     snake);
}

static Value *object_of(Arena *arena, const RecordType *type, const char *record, bool snake) {
    if (!record)
        return NULL;
    Value *object = value_object(arena);
    RECORD_EACH_KEY (key, type)
        if (is_written(key, record))
            value_add_member(arena, object, snake ? snake_case(arena, key->name) : key->name,
                             value_of(arena, key, record + key->offset, snake));
    return object;
}

Value *record_value(Arena *arena, const RecordType *type, const void *record) {
    return object_of(arena, type, record, false);
}

Value *record_snake_case(Arena *arena, const RecordType *type, const void *record) {
    return object_of(arena, type, record, true);
}

Value *record_list_value(Arena *arena, const RecordType *type, const void *list) {
    return record_list_at(list).count > 0 ? array_of(arena, type, record_list_at(list), false)
                                          : NULL;
}

Value *record_list_snake_case(Arena *arena, const RecordType *type, const void *list) {
    return record_list_at(list).count > 0 ? array_of(arena, type, record_list_at(list), true)
                                          : NULL;
}

static void read_object(Arena *arena, const RecordType *type, const Value *object, char *record);

static void read_list(Arena *arena, const RecordType *type, const Value *array, char *member) {
    size_t count = value_is(array, VALUE_ARRAY) ? array->count : 0;
    RecordList list = {arena_alloc_array(arena, count, type->size), count, count};
    for (size_t i = 0; i < count; i++)
        read_object(arena, type, array->items[i], list.items + i * type->size);
    memcpy(member, &list, sizeof list);
}

static void read_member(Arena *arena, const RecordKey *key, const Value *value, char *member) {
    String text = value_as_string(value);
    int64_t count = key->kind == KEY_COUNT ? value_as_integer(value, 0) : 0;
    const void *record = NULL;
    switch (key->kind) {
    case KEY_TEXT:
        *(const char **)member = text.length > 0 ? string_to_text(arena, text) : NULL;
        break;
    case KEY_STRING:
        *(String *)member = text;
        break;
    case KEY_FLAG:
        *(bool *)member = value_is_true(value);
        break;
    case KEY_COUNT:
        /* No count or duration is this large, and sums of a damaged file's must not wrap. */
        *(int64_t *)member = count < 0 || count > INT32_MAX ? 0 : count;
        break;
    case KEY_VALUE:
        *(const Value **)member = value;
        break;
    case KEY_NAMES:
        VALUE_EACH_ITEM (item, value)
            LIST_PUSH(arena, (NameList *)member, string_to_text(arena, value_as_string(item)));
        break;
    case KEY_POINTER:
        record = value_is(value, VALUE_OBJECT) ? record_read(arena, key->type, value) : NULL;
        memcpy(member, (const void *)&record, sizeof record);
        break;
    case KEY_EMBEDDED:
        read_object(arena, key->type, value, member);
        break;
    case KEY_LIST:
        read_list(arena, key->type, value, member);
    }
}

static void read_object(Arena *arena, const RecordType *type, const Value *object, char *record) {
    RECORD_EACH_KEY (key, type) {
        const Value *value = value_lookup(object, key->name);
        if (value && key->guard)
            *(bool *)(record + key->guard - 1) = true;
        if (value && is_empty(key, record))
            read_member(arena, key, value, record + key->offset);
    }
}

void *record_read(Arena *arena, const RecordType *type, const Value *object) {
    char *record = arena_alloc(arena, type->size);
    read_object(arena, type, object, record);
    return record;
}

void *record_copy(Arena *arena, const RecordType *type, const void *record) {
    if (!record)
        return NULL;
    Arena *scratch = arena_create();
    const Value *object = value_copy(arena, record_value(scratch, type, record));
    arena_destroy(scratch);
    return record_read(arena, type, object);
}
