#include "fuzz/causes/fault.h"

#include "data/json.h"
#include "fuzz/causes/schema_field.h"
#include "fuzz/causes/trigger.h"
#include "names/lexicon.h"
#include "names/words.h"

#define DIAGNOSTIC_WORDS 3
#define LONGEST_UNESCAPED 32768

static TextWorth text_worth(Arena *arena, const char *words) {
    size_t telling = 0;
    String rest = string_lower(arena, string_of(words));
    for (String word; string_next_piece(&rest, ' ', &word);) {
        if (word_is_one_of(word, APOLOGY_WORDS))
            return TEXT_BLANK;
        /* Unrelated faults raise one type of exception. */
        bool is_type =
            string_ends_with(word, STRING("error")) || string_ends_with(word, STRING("exception"));
        StringList parts = is_type ? (StringList){0} : name_words(arena, word);
        LIST_EACH (const String, part, &parts)
            telling += !ascii_is_digit(part->bytes[0]) && !word_is_one_of(*part, STOCK_WORDS);
    }
    return telling >= DIAGNOSTIC_WORDS ? TEXT_DIAGNOSTIC : telling > 0 ? TEXT_VAGUE : TEXT_BLANK;
}

/* body.items.*.sku and query.sku both give sku. NULL for the body or the path as a whole, which
 * each operation reads in its own way. */
static const char *last_keys(Arena *arena, const Footprint *footprint) {
    NameList keys = {0};
    LIST_EACH (const FieldEdit, edit, footprint) {
        String field = string_of(edit->field);
        while (string_ends_with(field, STRING(".*")))
            field.length -= 2;
        size_t dot = string_find_last_byte(field, '.');
        if (dot == NOT_FOUND)
            return NULL;
        /* Each resource has its own name for the ID in its path, and one way to look it up. */
        if (string_starts_with(field, STRING("path.")))
            field = STRING("path.{}");
        names_add_unique(arena, &keys,
                         string_to_text(arena, string_slice(field, dot + 1, NOT_FOUND)));
    }
    return keys.count > 0 ? names_join(arena, &keys, ",") : NULL;
}

/* Some servers escape a message for HTML even inside JSON, which hides what it quotes. */
static const char *words_of_error(Arena *arena, StepAnswer answer, const Case *fuzz_case) {
    static const char *const quotes[][2] = {
        {"&quot;", "\\\""}, {"&#34;", "\\\""}, {"&apos;", "'"}, {"&#39;", "'"}};
    StepResult unescaped = *answer.result;
    String body = unescaped.last.body ? unescaped.last.response->body : STRING("");
    size_t length = body.length;
    for (size_t i = 0; length < LONGEST_UNESCAPED && i < COUNT_OF(quotes); i++)
        body = string_replace(arena, body, string_of(quotes[i][0]), string_of(quotes[i][1]));
    if (body.length < length)
        unescaped.last.body = json_parse(arena, body, NULL);
    return symptom_error_text(arena, (StepAnswer){.result = &unescaped}, fuzz_case);
}

/* A page's many words are mostly its frame. */
static bool is_diagnostic(Arena *arena, StepAnswer answer, const char *text) {
    const Response *response = answer.result->last.response;
    return response && text_worth(arena, text) == TEXT_DIAGNOSTIC &&
           !string_starts_with(string_trim(response->body), STRING("<"));
}

/* The less a text says, the more else must agree. */
static const char *key_of_error(Arena *arena, const Sighting *sighting, StepAnswer answer,
                                const Footprint *footprint) {
    const Response *response = answer.result->last.response;
    const char *text = words_of_error(arena, answer, sighting->fuzz_case);
    TextWorth worth = response ? text_worth(arena, text) : TEXT_BLANK;
    if (is_diagnostic(arena, answer, text))
        return text;
    Trigger trigger = trigger_of(arena, sighting->fuzz_case);
    if (footprint->count == 0 || trigger == TRIGGER_NONE)
        return NULL;
    bool is_overflow = trigger == TRIGGER_LONG_TEXT || trigger == TRIGGER_HUGE_NUMBER;
    bool is_enough =
        footprint->count == 1 && (trigger_is_shared(trigger) || trigger_is_of_zone(trigger) ||
                                  (is_overflow && worth != TEXT_BLANK));
    const char *fields = is_enough ? "" : last_keys(arena, footprint);
    return fields ? text_format(arena, "%s\n%d %s", text, (int)trigger, fields) : NULL;
}

static const char *key_of_violation(Arena *arena, StepAnswer answer, const Violation *violation) {
    const Attempt *attempt = &answer.result->last;
    /* The message lists what this one operation may answer with. */
    if (text_equal(violation->path, "header.Content-Type"))
        return violation->path;
    return text_format(arena, "%s: %s", schema_field_of(arena, attempt, violation),
                       symptom_without_indexes(arena, violation->message));
}

/* body.user.name: must be... and query.name: must be... are one rule that goes unchecked. */
static const char *key_of_rule(Arena *arena, const char *violation) {
    String text = string_of(symptom_without_indexes(arena, violation));
    size_t dot =
        string_find_last_byte(string_slice(text, 0, string_find(text, STRING(": "), 0)), '.');
    return text.bytes + (dot == NOT_FOUND ? 0 : dot);
}

static const char *detail_of(Arena *arena, const Sighting *sighting, const Footprint *footprint) {
    const NameList *broken_rules = &sighting->judgement.violations;
    StepAnswer answer = sighting_answer(sighting);
    switch (sighting->judgement.finding) {
    case FINDING_SERVER_ERROR:
    case FINDING_NO_RESPONSE:
    case FINDING_REJECTED_VALID:
        return key_of_error(arena, sighting, answer, footprint);
    case FINDING_SCHEMA_VIOLATION:
    case FINDING_LATER_ERROR: {
        const Violation *violation = answer_violation(answer);
        return violation ? key_of_violation(arena, answer, violation)
                         : key_of_error(arena, sighting, answer, footprint);
    }
    case FINDING_ACCEPTED_INVALID:
        if (broken_rules->count > 0)
            return key_of_rule(arena, broken_rules->items[0]);
        /* With no spec, the rule is the graph's: the same case of an input of that name. */
        return sighting->fuzz_case->input ? sighting->fuzz_case->id : NULL;
    case FINDING_UNDOCUMENTED_STATUS:
        return attempt_status_text(arena, &answer.result->last);
    case FINDING_THROTTLED:
        return "";
    default:
        return NULL;
    }
}

const char *fault_key(Arena *arena, const Sighting *sighting, const Footprint *footprint) {
    const char *detail = detail_of(arena, sighting, footprint);
    Finding finding = sighting->judgement.finding;
    /* With no value to blame, it does not matter whether a case or a later step met the flaw. */
    if (finding == FINDING_LATER_ERROR && footprint->count == 0 &&
        answer_violation(sighting->later))
        finding = FINDING_SCHEMA_VIOLATION;
    /* Nor does it for an error that says what is wrong. */
    if (finding == FINDING_LATER_ERROR && sighting->later.result->last.status >= 500 &&
        is_diagnostic(arena, sighting->later,
                      words_of_error(arena, sighting->later, sighting->fuzz_case)))
        finding = FINDING_SERVER_ERROR;
    return detail ? text_format(arena, "%s\n%s", finding_name(finding), detail) : NULL;
}
