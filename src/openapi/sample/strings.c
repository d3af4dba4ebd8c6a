/* Builds strings: from the format, the name, the pattern or nothing, in that order. */
#include "base/utf8.h"
#include "openapi/pattern_sample.h"
#include "openapi/sample/harmless.h"
#include "openapi/sample/sampler.h"

enum {
    USUAL_LENGTH = 10,
    RANDOM_SPREAD = 24,
    LENGTH_LIMIT = 1 << 20,
    PATTERN_TRIES = 3,
    FAILED_SEARCH_COST = 100
};

static SchemaRange wanted_length(const Slot *slot) {
    return slot->exact_size == NOT_FOUND ? slot->view->length
                                         : (SchemaRange){slot->exact_size, slot->exact_size};
}

/* The text as a value, if it will do. */
static const Value *try_text(const Sampler *sampler, const Slot *slot, String text) {
    if (!text.bytes)
        return NULL;
    SchemaRange range = wanted_length(slot);
    size_t length = utf8_length(text);
    const Value *value = value_string(sampler->arena, text);
    return length >= range.min && length <= range.max && sampler_accepts(sampler, slot, value)
               ? value
               : NULL;
}

/* Lengthens or shortens an address, base64 or digits in a way that keeps it what it is. */
static String resize(Sampler *sampler, const Slot *slot, String text) {
    Arena *arena = sampler->arena;
    SchemaRange range = wanted_length(slot);
    if (!text.length || range.min > LENGTH_LIMIT ||
        (text.length >= range.min && text.length <= range.max))
        return text;
    if (string_is(slot->view->format, "byte"))
        return sample_word(sampler,
                           text.length < range.min ? (range.min + 3) / 4 * 4 : range.max / 4 * 4);
    size_t length = text.length < range.min ? range.min : range.max;
    if (ascii_is_digit(text.bytes[0]))
        return random_text(arena, sampler->random, "12345678", length);
    bool is_url = string_contains(text, STRING("://"));
    String prefix = string_of(is_url ? "https://a.example/" : "");
    String suffix = string_of(is_url                               ? ""
                              : string_contains(text, STRING("@")) ? "@a.example"
                                                                   : ".example");
    if (length < prefix.length + suffix.length || !string_contains(text, STRING(".example")))
        return (String){0};
    String filler = sample_word(sampler, length - prefix.length - suffix.length);
    return string_concat(arena, string_concat(arena, prefix, filler), suffix);
}

static size_t usual_length(Sampler *sampler, const Slot *slot) {
    SchemaRange range = wanted_length(slot);
    size_t length = slot->size == SAMPLE_RANDOM
                        ? range.min + 1 + random_below(sampler->random, RANDOM_SPREAD)
                        : USUAL_LENGTH;
    length = length > range.min ? length : range.min;
    length = length < range.max ? length : range.max;
    return length < LENGTH_LIMIT ? length : LENGTH_LIMIT;
}

/* With `format: email` and a loose pattern, say, the common formats are likelier to fit both than
 * anything drawn from the pattern. */
static const Value *try_common_formats(Sampler *sampler, const Slot *slot) {
    static const char *const formats[] = {"uri", "email", "hostname", "ipv4", "cidr", "ipv6"};
    const Value *value = NULL;
    for (size_t i = 0; !value && i < COUNT_OF(formats); i++)
        value = try_text(sampler, slot, hint_for_format(sampler, slot, string_of(formats[i])));
    return value;
}

static const Value *try_patterns(Sampler *sampler, const Slot *slot) {
    const SchemaView *view = slot->view;
    SchemaRange range = wanted_length(slot);
    const Value *value = NULL;
    for (size_t i = 0; !value && i < PATTERN_TRIES * view->patterns.count; i++) {
        const SchemaPattern *pattern = &view->patterns.items[i % view->patterns.count];
        String text;
        if (!pattern_sample(sampler->arena, pattern, range, usual_length(sampler, slot),
                            sampler->random, &text)) {
            sampler->work += FAILED_SEARCH_COST;
            break;
        }
        text = text_make_harmless(sampler->arena, text);
        if (text_is_harmless(text))
            value = try_text(sampler, slot, text);
    }
    return value || !view->patterns.count ? value : try_common_formats(sampler, slot);
}

const Value *sample_string(Sampler *sampler, const Slot *slot) {
    String formatted = hint_for_format(sampler, slot, slot->view->format);
    const Value *value = try_text(sampler, slot, resize(sampler, slot, formatted));
    if (!value)
        value = try_text(sampler, slot, hint_for_name(sampler, slot));
    if (!value && slot->view->patterns.count)
        value = try_patterns(sampler, slot);
    if (value)
        return value;
    String word = sample_word(sampler, usual_length(sampler, slot));
    return value_string(sampler->arena,
                        formatted.bytes && !try_text(sampler, slot, word) ? formatted : word);
}
