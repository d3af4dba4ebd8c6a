#include "fuzz/causes/trigger.h"

#include "base/clock.h"
#include "base/utf8.h"
#include "data/json.h"
#include "data/number.h"

#define LONG_TEXT 100

/* Of the years 1 and 9999, in seconds since 1970. */
#define FIRST_MOMENT INT64_C(-62135596800)
#define LAST_MOMENT INT64_C(253402300799)

static const Patch *last_patch(const Case *fuzz_case) {
    const Patches *patches = &fuzz_case->patches;
    return patches->count > 0 ? &patches->items[patches->count - 1] : NULL;
}

static Trigger trigger_of_short_text(Arena *arena, String text) {
    int64_t seconds;
    if (timestamp_parse(text, &seconds, NULL))
        return seconds < FIRST_MOMENT || seconds > LAST_MOMENT ? TRIGGER_OFF_CALENDAR
                                                               : TRIGGER_TEXT;
    return timestamp_parse(string_concat(arena, text, STRING("Z")), &seconds, NULL)
               ? TRIGGER_NO_ZONE
               : TRIGGER_TEXT;
}

static Trigger trigger_of_text(Arena *arena, String text, bool is_encoded) {
    if (string_find_byte(text, '\0', 0) != NOT_FOUND ||
        (is_encoded &&
         (string_contains(text, STRING("%00")) || string_contains(text, STRING("\\u0000")))))
        return TRIGGER_NUL;
    /* Text is sent verbatim to get a broken escape past the encoder. */
    if (!utf8_is_valid(text) || (is_encoded && (string_contains(text, STRING("%")) ||
                                                string_contains_fold(text, STRING("\\ud")))))
        return TRIGGER_BAD_ENCODING;
    int64_t number = 0;
    if (number_is_valid(text))
        return text.length < 10 || (number_to_int64(text, &number) && number == (int32_t)number)
                   ? TRIGGER_NUMBER
                   : TRIGGER_HUGE_NUMBER;
    return text.length == 0          ? TRIGGER_EMPTY
           : text.length > LONG_TEXT ? TRIGGER_LONG_TEXT
                                     : trigger_of_short_text(arena, text);
}

static Trigger trigger_of_value(Arena *arena, const Value *value, bool is_encoded) {
    if (value_is_unset(value))
        return TRIGGER_NOTHING;
    if (value_has_text(value))
        return trigger_of_text(arena, value->text, is_encoded);
    Trigger inner = value_count(value) == 1 ? trigger_of_value(arena, value_child(value, 0), false)
                                            : TRIGGER_STRUCTURE;
    return trigger_is_shared(inner) ? inner : TRIGGER_STRUCTURE;
}

Trigger trigger_of(Arena *arena, const Case *fuzz_case) {
    const Patch *patch = last_patch(fuzz_case);
    if (fuzz_case->sequence.kind != SEQUENCE_NONE || fuzz_case->auth != CASE_AUTH_OWN)
        return TRIGGER_NONE;
    if (!patch)
        return fuzz_case->value ? trigger_of_value(arena, fuzz_case->value, false) : TRIGGER_NONE;
    if (patch->op == PATCH_REMOVE)
        return TRIGGER_NOTHING;
    String text = value_as_string(patch->value);
    bool is_json = patch->where == PATCH_RAW || (patch->where == PATCH_BODY && patch->verbatim);
    if (!is_json)
        return trigger_of_value(arena, patch->value, patch->verbatim);
    /* No body, or one of another type, gets past the parser to the operation's own code. */
    if (patch->op == PATCH_SET && string_trim(text).length == 0)
        return TRIGGER_EMPTY;
    Trigger trigger = trigger_of_text(arena, text, true);
    if (patch->op == PATCH_CUT || !json_parse(arena, text, NULL))
        return TRIGGER_BAD_SYNTAX;
    return patch->where == PATCH_RAW && !trigger_is_shared(trigger) ? TRIGGER_STRUCTURE : trigger;
}

bool trigger_disarm(Arena *arena, const Case *fuzz_case, Case *disarmed) {
    Trigger trigger = trigger_of(arena, fuzz_case);
    const Patch *patch = last_patch(fuzz_case);
    String text = value_as_string(patch ? patch->value : fuzz_case->value);
    if ((trigger != TRIGGER_NUL && trigger != TRIGGER_BAD_ENCODING) || text.length == 0 ||
        (patch && patch->where == PATCH_RAW))
        return false;
    char *harmless = arena_duplicate(arena, text.bytes, text.length);
    for (size_t i = 0; i < text.length; i++)
        if (harmless[i] < ' ' || harmless[i] > '~' || harmless[i] == '%' || harmless[i] == '\\')
            harmless[i] = 'x';
    const Value *value = value_string(arena, (String){harmless, text.length});
    *disarmed = *fuzz_case;
    if (!patch) {
        disarmed->value = value;
        return true;
    }
    disarmed->patches = patches_copy(arena, &fuzz_case->patches);
    disarmed->patches.items[disarmed->patches.count - 1].value = value;
    return true;
}
