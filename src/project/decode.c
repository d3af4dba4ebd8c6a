/* The walk over a table. decode_fields.c has the functions that its rows name. */
#include "project/decode.h"

#include "base/file.h"
#include "data/yaml.h"

static const Field *field_find(const Shape *shape, String key) {
    for (const Field *field = shape->fields; field->key; field++)
        if (field->decode && string_is(key, field->key))
            return field;
    return NULL;
}

/* Returns the key that was probably meant, or NULL. */
static const char *report_unknown_key(Decoder *decoder, const Shape *shape, const Member *member) {
    NameList valid = {0};
    for (const Field *field = shape->fields; field->key; field++)
        if (!(field->flags & FIELD_HIDDEN))
            LIST_PUSH(decoder->arena, &valid, field->key);
    error_set(decoder->error, member_location(member), "unknown key %s in %s",
              string_quote(decoder->arena, member->key), shape->what);
    if (string_find_byte(member->key, ':', 0) != NOT_FOUND)
        error_hint(decoder->error, "a colon that ends a key needs a space after it");
    else
        error_suggest(decoder->error, member->key, &valid);
    return names_nearest(&valid, member->key);
}

/* A key that is missing because it was misspelled has been reported already. */
static void report_missing_keys(Decoder *decoder, const Value *value, const Shape *shape,
                                const NameList *misspelled) {
    for (const Field *field = shape->fields; field->key; field++) {
        if (!(field->flags & FIELD_REQUIRED) || names_contain(misspelled, field->key))
            continue;
        const Value *given = value_get(value, field->key);
        if (!given)
            error_set(decoder->error, value_location(value), "%s needs the key \"%s\"", shape->what,
                      field->key);
        else if (value_is_unset(given) || value_is_text(given, ""))
            error_set(decoder->error, decode_key_location(value, field->key),
                      "\"%s\" must not be empty in %s", field->key, shape->what);
    }
}

static void decode_field(const Decoder *outer, const Field *field, const Value *value,
                         void *target) {
    bool is_blank = (field->flags & FIELD_REQUIRED) && value_is_text(value, "");
    if (is_blank || (value_is_unset(value) && !(field->flags & FIELD_TAKES_NULL)))
        return;
    Decoder decoder = *outer;
    decoder.field = field;
    decoder.key = field->key;
    field->decode(&decoder, value, (char *)target + field->offset);
}

bool decode_shape(Decoder *decoder, const Value *value, const Shape *shape, void *target) {
    size_t errors_before = decoder->error->error_count;
    for (const Field *field = shape->fields; field->key; field++)
        if (!field->decode)
            *(Location *)((char *)target + field->offset) = value_location(value);
    if (!value_is_unset(value) && value->kind != VALUE_OBJECT) {
        error_set(decoder->error, value->location, "%s must be a mapping, not %s", shape->what,
                  value_describe(value));
        if (value->kind == VALUE_STRING && string_find_byte(value->text, ':', 0) != NOT_FOUND)
            error_hint(decoder->error, "a colon that ends a key needs a space after it");
        return false;
    }

    NameList misspelled = {0};
    VALUE_EACH_MEMBER (member, value) {
        const Field *field = field_find(shape, member->key);
        if (field) {
            decode_field(decoder, field, member->value, target);
            continue;
        }
        const char *meant = report_unknown_key(decoder, shape, member);
        if (meant)
            names_add_unique(decoder->arena, &misspelled, meant);
    }
    if (!decoder->outline_only) {
        report_missing_keys(decoder, value, shape, &misspelled);
        if (shape->finish)
            shape->finish(decoder, value, target);
    }
    return decoder->error->error_count == errors_before;
}

bool decode_mismatch(Decoder *decoder, const Value *value, const char *expected) {
    bool is_word = value_has_text(value);
    const char *found = is_word && value->text.length <= 40
                            ? string_quote(decoder->arena, value_spelling(value))
                            : value_describe(value);
    return error_set(decoder->error, value_location(value), "%s must be %s, not %s",
                     decoder->key ? text_quote(decoder->arena, decoder->key) : "the value",
                     expected, found);
}

bool decode_expect_scalar(Decoder *decoder, const Value *value) {
    if (value_is_unset(value))
        return decode_mismatch(decoder, value, "text");
    if (value->kind != VALUE_ARRAY && value->kind != VALUE_OBJECT)
        return true;
    decode_mismatch(decoder, value, "text");
    return error_hint(decoder->error,
                      "text needs quotes if it starts with { or [, or holds a colon and a space");
}

bool decode_expect_mapping(Decoder *decoder, const Value *value) {
    return value_is(value, VALUE_OBJECT) || decode_mismatch(decoder, value, "a mapping");
}

bool decode_expect_list(Decoder *decoder, const Value *value) {
    if (value_is(value, VALUE_ARRAY))
        return true;
    decode_mismatch(decoder, value, "a list");
    return error_hint(decoder->error, "write [a, b], or start each item with \"- \"");
}

bool decode_member(Decoder *decoder, const Member *member, Decode *decode, void *target) {
    Decoder inner = *decoder;
    inner.key = string_to_text(decoder->arena, member->key);
    return decode(&inner, member->value, target);
}

Location decode_key_location(const Value *mapping, const char *key) {
    const Member *member = value_member(mapping, string_of(key));
    return member ? member_location(member) : value_location(mapping);
}

Location decode_value_location(const Value *mapping, const char *key) {
    const Value *value = value_get(mapping, key);
    return value_location(value ? value : mapping);
}

NameList decode_map_keys(Arena *arena, const Map *map) {
    NameList names = {0};
    MAP_EACH (entry, map)
        LIST_PUSH(arena, &names, string_to_text(arena, entry->key));
    return names;
}

bool decode_suggest_key(Error *error, const char *written, const Map *valid) {
    if (valid->count == 0 || error->problems.count > DECODE_HINT_LIMIT)
        return false;
    NameList names = decode_map_keys(error->arena, valid);
    return error_suggest(error, string_of(written), &names);
}

const Value *decode_read_file(Arena *arena, const char *path, Error *error) {
    return yaml_read_file(arena, path, PROJECT_FILE_LIMIT, error);
}

bool decode_list_files(Arena *arena, const char *directory, NameList *paths, Error *error) {
    NameList names = {0};
    if (!directory_list(arena, directory, &names, error))
        return false;
    LIST_EACH (const char *, name, &names) {
        /* macOS keeps a file's attributes in `._name`, and Emacs locks it with `.#name`. */
        if (!path_is_yaml(*name) || string_starts_with(string_of(*name), STRING("._")) ||
            string_starts_with(string_of(*name), STRING(".#")))
            continue;
        const char *path = path_join(arena, directory, *name);
        if (!path_is_directory(path))
            LIST_PUSH(arena, paths, path);
    }
    return true;
}
