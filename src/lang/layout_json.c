/* layout_json.c: finds the fields in the sketch of a JSON body.
 *
 * Blocks that exclude each other are all present in a sketch, so it need not be valid JSON: commas
 * may be missing or spare, and a key may have several values. The reader takes what it can. */
#include "data/json.h"
#include "lang/layout_sketch.h"

typedef struct {
    const Draft *draft; /* NULL for the root */
    const Block *block; /* the one that it opened in */
    bool is_array;

    size_t next_index;
    bool index_is_unknown;

    bool has_key, key_is_literal, key_in_block;
    String key;
} Container;

typedef struct {
    Sketch *sketch;
    LIST(Container) open;
} SketchReader;

static const LayoutSlot in_body = {.place = PLACE_BODY};

static Container *innermost(const SketchReader *reader) {
    return reader->open.count > 0 ? &reader->open.items[reader->open.count - 1] : NULL;
}

static void extend_path(Arena *arena, LayoutField *field, const Draft *parent, LayoutStep step) {
    Buffer name = {.arena = arena};
    if (parent) {
        LIST_EACH (const LayoutStep, above, &parent->field.steps)
            LIST_PUSH(arena, &field->steps, *above);
        buffer_add(&name, parent->field.name);
        buffer_add_byte(&name, '.');
    }
    LIST_PUSH(arena, &field->steps, step);
    for (size_t i = 0; i < step.key.length; i++) {
        if (step.key.bytes[i] == '.' || step.key.bytes[i] == '\\')
            buffer_add_byte(&name, '\\');
        buffer_add_byte(&name, step.key.bytes[i]);
    }
    field->name = buffer_string(&name);
}

/* The field for a value that starts here; NULL for the root, or where a key should be. */
static Draft *begin_value(SketchReader *reader, size_t start, ValueKind kind) {
    Arena *arena = reader->sketch->builder->arena;
    Container *container = innermost(reader);
    if (!container || (!container->is_array && !container->has_key))
        return NULL;
    const Draft *parent = container->draft;
    const Block *block = sketch_stroke(reader->sketch, start)->block;
    LayoutField field = {PLACE_BODY, .kind = kind, .is_element = container->is_array};
    LayoutStep step = {container->key, container->is_array};
    if (container->is_array) {
        container->index_is_unknown |= block != container->block;
        field.addressable = !container->index_is_unknown;
        step.key =
            field.addressable ? string_format(arena, "%zu", container->next_index++) : STRING("#");
    } else {
        field.addressable = container->key_is_literal;
    }
    field.addressable &= !parent || parent->field.addressable;
    field.in_block = block || container->key_in_block || (parent && parent->field.in_block);
    extend_path(arena, &field, parent, step);
    Draft *draft = sketch_add_field(reader->sketch, field, start);
    draft->parent = parent;
    return draft;
}

static void take_key(SketchReader *reader, size_t start, size_t end) {
    Sketch *sketch = reader->sketch;
    Container *container = innermost(reader);
    String written = string_slice(sketch->text, start, end);
    const Value *key = json_parse(sketch->builder->arena, written, NULL);
    container->has_key = true;
    container->key_is_literal =
        value_is(key, VALUE_STRING) && sketch_is_literal(sketch, start, end);
    container->key = container->key_is_literal ? key->text : STRING("*");
    container->key_in_block = sketch_stroke(sketch, start)->block != NULL;
    LayoutSlot model = {.place = PLACE_BODY, .bare = written.bytes[0] != '"'};
    sketch_add_value(sketch, NULL, start, end, model);
}

static bool is_key(const SketchReader *reader, size_t end) {
    String text = reader->sketch->text;
    while (end < text.length && ascii_is_space(text.bytes[end]))
        end++;
    return innermost(reader) && !innermost(reader)->is_array && end < text.length &&
           text.bytes[end] == ':';
}

static size_t read_string(SketchReader *reader, size_t start) {
    String text = reader->sketch->text;
    size_t close = start + 1;
    while (close < text.length && text.bytes[close] != '"')
        close += text.bytes[close] == '\\' ? 2 : 1;
    close = close < text.length ? close : text.length;
    if (is_key(reader, close + 1))
        take_key(reader, start, close + 1);
    else
        sketch_add_value(reader->sketch, begin_value(reader, start, VALUE_STRING), start + 1, close,
                         in_body);
    return close + 1;
}

static bool ends_word(char byte) {
    return ascii_is_space(byte) || ascii_is_one_of(byte, "{}[],:\"");
}

/* A number, true, false, null, or a bare placeholder. */
static size_t read_word(SketchReader *reader, size_t start) {
    Sketch *sketch = reader->sketch;
    size_t end = start + 1;
    while (end < sketch->text.length && !ends_word(sketch->text.bytes[end]))
        end++;
    if (is_key(reader, end)) {
        take_key(reader, start, end);
        return end;
    }
    String word = string_slice(sketch->text, start, end);
    bool bare = !sketch_is_literal(sketch, start, end);
    ValueKind kind = VALUE_NUMBER;
    if (bare || string_is(word, "null"))
        kind = VALUE_NULL;
    else if (string_is(word, "true") || string_is(word, "false"))
        kind = VALUE_BOOLEAN;
    Draft *draft = begin_value(reader, start, kind);
    if (draft)
        draft->field.bare = bare;
    sketch_add_value(sketch, draft, start, end, (LayoutSlot){.place = PLACE_BODY, .bare = true});
    return end;
}

static void open_container(SketchReader *reader, size_t start) {
    bool is_array = reader->sketch->text.bytes[start] == '[';
    Container container = {begin_value(reader, start, is_array ? VALUE_ARRAY : VALUE_OBJECT),
                           sketch_stroke(reader->sketch, start)->block, is_array};
    LIST_PUSH(reader->sketch->builder->arena, &reader->open, container);
}

bool sketch_read_json(Sketch *sketch) {
    SketchReader reader = {sketch};
    String text = sketch->text;
    bool balanced = true;
    size_t at = 0;
    while (at < text.length && reader.open.count <= NESTING_LIMIT) {
        char byte = text.bytes[at];
        if (byte == '"' || !ends_word(byte)) {
            at = byte == '"' ? read_string(&reader, at) : read_word(&reader, at);
            continue;
        }
        if (byte == '{' || byte == '[') {
            open_container(&reader, at);
        } else if (byte == '}' || byte == ']') {
            balanced &= innermost(&reader) && innermost(&reader)->is_array == (byte == ']');
            reader.open.count -= reader.open.count > 0;
        } else if (byte == ',' && innermost(&reader)) {
            innermost(&reader)->has_key = false;
        }
        at++;
    }
    sketch_add_value(sketch, NULL, at, text.length, in_body);
    return balanced && reader.open.count == 0 && string_starts_with(string_trim(text), STRING("{"));
}
