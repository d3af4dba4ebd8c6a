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

static void start_part(Buffer *out) {
    if (out->length > 0)
        buffer_add_text(out, ", ");
}

/* `names` has what people call an input or a path segment, if not its own key. */
static void add_name(Buffer *out, const FuzzRecord *record, String key) {
    const Value *name = value_lookup(record->names, key);
    buffer_add_printable(out, name ? value_to_text(out->arena, name) : key);
}

static void describe_patch(Buffer *out, const PatchRecord *patch, const FuzzRecord *record) {
    bool nulls = text_equal(patch->op, "set") && value_is_unset(patch->value);
    start_part(out);
    buffer_format(out, "%s %s ", nulls ? "null" : text_printable(out->arena, patch->op),
                  text_printable(out->arena, patch->where));
    if (text_equal(patch->where, "raw"))
        buffer_add_text(out, "body");
    else if (text_equal(patch->where, "path"))
        add_name(out, record, patch->path);
    else
        buffer_add_printable(out, patch->path);
    if (!value_is_unset(patch->value) || text_equal(patch->op, "add")) {
        buffer_add_byte(out, '=');
        describe_value(out, patch->value);
    }
}

static void describe_sequence(Buffer *out, const SequenceRecord *sequence) {
    start_part(out);
    if (text_equal(sequence->kind, "at-once"))
        buffer_format(out, "sent %d times at once", (int)sequence->times);
    else if (text_equal(sequence->kind, "after-cleanup"))
        buffer_add_text(out, "sent after the cleanup of");
    else
        buffer_format(out, "sent %s", text_printable(out->arena, sequence->kind));
    if (sequence->step)
        buffer_format(out, " %s", text_printable(out->arena, sequence->step));
}

const char *case_describe(Arena *arena, const FuzzRecord *record) {
    Buffer out = {.arena = arena};
    LIST_EACH (const PatchRecord, patch, &record->patch)
        describe_patch(&out, patch, record);
    if (record->patch.count == 0 && record->input) {
        add_name(&out, record, string_of(record->input));
        buffer_add_byte(&out, '=');
        describe_value(&out, record->value);
    }
    if (record->sequence.kind)
        describe_sequence(&out, &record->sequence);
    if (record->auth) {
        start_part(&out);
        buffer_add_text(&out, text_equal(record->auth, "none")    ? "no credential"
                              : text_equal(record->auth, "wrong") ? "a wrong credential"
                              : text_equal(record->auth, "no-csrf")
                                  ? "no CSRF token"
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
