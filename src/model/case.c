#include "model/case.h"

#include "base/excerpt.h"
#include "data/json.h"

#define SHOWN_VALUE_LIMIT 40

static void describe_value(Buffer *out, const Value *value) {
    /* A string may be megabytes long, and only its start is shown. */
    String text = value_is(value, VALUE_STRING)
                      ? string_of(string_quote(out->arena, excerpt_of(value->text, 64)))
                      : string_of(string_printable(out->arena, json_encode(out->arena, value)));
    if (text.length <= SHOWN_VALUE_LIMIT) {
        buffer_add(out, text);
        return;
    }
    buffer_add(out, excerpt_of(text, SHOWN_VALUE_LIMIT - 3));
    buffer_add_text(out, "...");
}

const char *case_describe_value(Arena *arena, const Value *value) {
    Buffer out = {.arena = arena};
    describe_value(&out, value);
    return buffer_text(&out);
}

static void add_member_text(Buffer *out, const Value *object, const char *key) {
    buffer_add_printable(out, value_to_text(out->arena, value_get(object, key)));
}

static void start_part(Buffer *out) {
    if (out->length > 0)
        buffer_add_text(out, ", ");
}

/* The record's `names` has what people call an input or a path segment, if not its own key. */
static void add_name(Buffer *out, const Value *record, const Value *key) {
    const Value *name = value_lookup(value_get(record, "names"), value_to_text(out->arena, key));
    buffer_add_printable(out, value_to_text(out->arena, name ? name : key));
}

static void describe_patch(Buffer *out, const Value *patch, const Value *record) {
    const Value *value = value_get(patch, "value");
    start_part(out);
    if (value_is_text(value_get(patch, "op"), "set") && value_is_unset(value))
        buffer_add_text(out, "null");
    else
        add_member_text(out, patch, "op");
    buffer_add_byte(out, ' ');
    add_member_text(out, patch, "where");
    buffer_add_byte(out, ' ');
    if (value_is_text(value_get(patch, "where"), "raw"))
        buffer_add_text(out, "body");
    else if (value_is_text(value_get(patch, "where"), "path"))
        add_name(out, record, value_get(patch, "path"));
    else
        add_member_text(out, patch, "path");
    if (!value_is_unset(value) || value_is_text(value_get(patch, "op"), "add")) {
        buffer_add_byte(out, '=');
        describe_value(out, value);
    }
}

static void describe_sequence(Buffer *out, const Value *sequence) {
    const Value *kind = value_get(sequence, "kind");
    start_part(out);
    buffer_add_text(out, "sent ");
    if (value_is_text(kind, "at-once")) {
        add_member_text(out, sequence, "times");
        buffer_add_text(out, " times at once");
    } else if (value_is_text(kind, "after-cleanup")) {
        buffer_add_text(out, "after the cleanup of");
    } else {
        add_member_text(out, sequence, "kind");
    }
    if (value_get(sequence, "step")) {
        buffer_add_byte(out, ' ');
        add_member_text(out, sequence, "step");
    }
}

const char *case_describe(Arena *arena, const Value *record) {
    Buffer out = {.arena = arena};
    const Value *patches = value_get(record, "patch"), *auth = value_get(record, "auth");
    VALUE_EACH_ITEM (patch, patches)
        describe_patch(&out, patch, record);
    if (value_count(patches) == 0 && !value_is_empty(value_get(record, "input"))) {
        add_name(&out, record, value_get(record, "input"));
        buffer_add_byte(&out, '=');
        describe_value(&out, value_get(record, "value"));
    }
    if (value_get(record, "sequence"))
        describe_sequence(&out, value_get(record, "sequence"));
    if (auth) {
        start_part(&out);
        buffer_add_text(&out, value_is_text(auth, "none")    ? "no credential"
                              : value_is_text(auth, "wrong") ? "a wrong credential"
                                                             : "the second user's credential");
    }
    return out.length > 0 ? buffer_text(&out) : "the plain request";
}

Case case_copy(Arena *arena, const Case *fuzz_case) {
    Case copy = *fuzz_case;
    copy.id = text_copy(arena, fuzz_case->id);
    copy.input = text_copy(arena, fuzz_case->input);
    copy.value = fuzz_case->value ? value_copy(arena, fuzz_case->value) : NULL;
    copy.patches = patches_copy(arena, &fuzz_case->patches);
    copy.sequence.step = text_copy(arena, fuzz_case->sequence.step);
    return copy;
}
