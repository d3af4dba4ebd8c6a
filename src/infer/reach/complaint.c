#include "infer/reach/complaint.h"

#include "base/excerpt.h"
#include "names/lexicon.h"
#include "names/words.h"

enum { LONGEST_COMPLAINT = 2000, NESTING = 8, MENTION_LIMIT = 12, SHORTEST_ECHO = 4 };

enum {
    SCORE_VALUE = 150,
    SCORE_NAME = 100,
    SCORE_KIND = 70,
    SCORE_PART = 40,
    PER_WORD = 10,
    HOLDER_NAMED = 30,
    HOLDER_ABSENT_COST = 15,
    COMMON_WORD_COST = 55,
    ASKED_FOR = 60,
    SCORE_PATH_KEY = 50,
};

/* The members by which the usual formats of errors tell a place. */
#define PLACE_WORDS "loc location pointer field path param parameter property name key source"
#define MESSAGE_WORDS "message msg error detail reason description"
#define NOISE_WORDS "timestamp trace stack stacktrace request correlation url instance input"

static void add_place(Buffer *out, const Value *value) {
    if (value_is(value, VALUE_STRING) && !string_is(value->text, "body")) {
        buffer_add_text(out, out->length > 0 ? "." : "");
        buffer_add(out, value->text);
    }
    for (size_t i = 0; i < value_count(value); i++)
        if (value_is(value_child(value, i), VALUE_STRING))
            add_place(out, value_child(value, i));
}

static bool tells_place(const char *words, const Value *value, bool is_top) {
    if (!words_use(words_last(words), PLACE_WORDS))
        return false;
    /* At the top, `path` is the request's and `name` the error's. */
    return is_top ? words_use(words, "field param parameter pointer") && value->kind == VALUE_STRING
                  : value->kind != VALUE_OBJECT || text_equal(words, "source");
}

static bool has_message(Arena *arena, const Value *object) {
    VALUE_EACH_MEMBER (member, object)
        if (member->value->kind == VALUE_STRING &&
            words_use(words_of(arena, member->key), MESSAGE_WORDS " title code type"))
            return true;
    return false;
}

static void add_lines(Buffer *out, const Value *value, const char *place, size_t level) {
    Arena *arena = out->arena;
    if (level > NESTING || out->length > LONGEST_COMPLAINT)
        return;
    if (value_as_string(value).length > 0) {
        buffer_format(out, "%s%s", place, *place ? ": " : "");
        buffer_add(out, value->text);
        buffer_add_byte(out, '\n');
    }
    VALUE_EACH_ITEM (item, value)
        add_lines(out, item, place, level + 1);
    bool is_error = has_message(arena, value);
    Buffer own = {.arena = arena};
    VALUE_EACH_MEMBER (member, is_error ? value : NULL)
        if (tells_place(words_of(arena, member->key), member->value, level == 0))
            add_place(&own, member->value);
    place = own.length > 0 ? buffer_text(&own) : place;
    VALUE_EACH_MEMBER (member, value) {
        const char *words = words_of(arena, member->key);
        bool is_text = member->value->kind == VALUE_STRING;
        if (is_error &&
            (tells_place(words, member->value, level == 0) || words_use(words, NOISE_WORDS) ||
             (is_text && words_use(words, "path status method"))))
            continue;
        /* Many APIs list their complaints by field. */
        bool is_frame = words_use(words, MESSAGE_WORDS " violation ctx invalid") ||
                        (is_error && is_text && words_use(words, "code type title name"));
        add_lines(out, member->value,
                  is_frame ? place
                           : text_format(arena, "%s%s%s", place, *place ? "." : "",
                                         string_to_text(arena, member->key)),
                  level + 1);
    }
}

static String without_tags(Arena *arena, String page) {
    Buffer out = {.arena = arena};
    for (String text, tag; string_cut(page, '<', &text, &page);) {
        buffer_add(&out, string_trim(text));
        buffer_add_text(&out, string_trim(text).length > 0 ? "\n" : "");
        if (!string_cut(page, '>', &tag, &page))
            break;
        if (string_starts_with(tag, STRING("style")) || string_starts_with(tag, STRING("script")))
            page = string_slice(page, string_find(page, STRING("</s"), 0), NOT_FOUND);
    }
    return buffer_string(&out);
}

const char *complaint_of(Arena *arena, const Value *json, String body) {
    Buffer out = {.arena = arena};
    add_lines(&out, json, "", 0);
    body = string_trim(string_slice(body, 0, 4 * (size_t)LONGEST_COMPLAINT));
    String text = json                                    ? buffer_string(&out)
                  : string_starts_with(body, STRING("<")) ? without_tags(arena, body)
                                                          : body;
    return string_to_text(arena, string_trim(excerpt_of(text, LONGEST_COMPLAINT)));
}

static bool asks_for_more(const char *words) {
    return words_use(
               words,
               "required require missing mandatory blank empty need provided specified supplied") ||
           words_contain(words, "not set") || words_contain(words, "be set") ||
           words_contain(words, "not present") || words_contain(words, "be null");
}

typedef struct {
    Arena *arena;
    const Call *call;
    const Answer *refusal;
    String line;
    const char *words; /* of the line */
    bool asks;         /* for something that is missing */
    Mentions best;
} Matcher;

static size_t count_words(const char *words) {
    size_t count = *words != '\0';
    for (; *words; words++)
        count += *words == ' ';
    return count;
}

/* How many words of the name stand together in the line, at most. */
static size_t longest_run(const Matcher *matcher, const char *name) {
    size_t longest = 0;
    for (const char *start = name; start;
         start = strchr(start, ' ') ? strchr(start, ' ') + 1 : NULL)
        for (const char *run = start; *run; run = words_but_last(matcher->arena, run))
            if (count_words(run) > longest && words_contain(matcher->words, run) &&
                *words_without(matcher->arena, run, GENERIC_WORDS " " COMPLAINT_WORDS))
                longest = count_words(run);
    return longest;
}

static bool spells_name(const Matcher *matcher, const RequestField *field) {
    return words_contain(matcher->words, field->words) ||
           words_contain(matcher->words,
                         words_of(matcher->arena, string_lower(matcher->arena, field->name)));
}

static bool repeats_value(const Matcher *matcher, const RequestField *field) {
    const Fill *fill = call_fill(matcher->call, field);
    String sent = value_as_string(fill ? value_get(matcher->refusal->inputs, field->input) : NULL);
    return sent.length >= SHORTEST_ECHO && string_contains(matcher->line, sent);
}

static bool is_quoted(const Matcher *matcher, String name) {
    for (const char *mark = "'\"`"; *mark; mark++)
        if (string_contains(matcher->line, string_format(matcher->arena, "%c%.*s%c", *mark,
                                                         (int)name.length, name.bytes, *mark)))
            return true;
    return false;
}

static int score_name(const Matcher *matcher, const RequestField *field) {
    bool is_own_id =
        field->is_subject && !field->key && matcher->call->operation->effect == EFFECT_CREATE;
    int length = (int)count_words(field->words);
    if (spells_name(matcher, field)) {
        bool is_common =
            !*words_without(matcher->arena, field->words, GENERIC_WORDS " " COMPLAINT_WORDS) &&
            !is_quoted(matcher, field->name) && !string_starts_with(matcher->line, field->name) &&
            !string_contains(matcher->line,
                             string_concat(matcher->arena, STRING("."), field->name));
        return SCORE_NAME + PER_WORD * length - (is_common ? COMMON_WORD_COST : 0);
    }
    if (field->is_id && !is_own_id && words_contain(matcher->words, field->noun))
        return SCORE_KIND;
    int run = (int)longest_run(matcher, field->words);
    return run > 1 || (run == 1 && length <= 2) ? SCORE_PART + PER_WORD * run - length : 0;
}

static void keep_if_good(Matcher *matcher, Mention mention) {
    Mentions *best = &matcher->best;
    size_t at = 0;
    while (at < best->count && best->items[at].field != mention.field)
        at++;
    if (at == best->count)
        LIST_PUSH(matcher->arena, best, mention);
    else if (best->items[at].score >= mention.score)
        return;
    for (; at > 0 && best->items[at - 1].score < mention.score; at--)
        best->items[at] = best->items[at - 1];
    best->items[at] = mention;
    best->count -= best->count > MENTION_LIMIT;
}

/* `bias` is what the fields that hold these add to their scores. */
static void match(Matcher *matcher, const RequestFields *fields, int bias) {
    LIST_EACH (const RequestField *const, each, fields) {
        const RequestField *field = *each;
        bool has_name = field->depth > 0 && (!field->parent || field->parent->depth < field->depth);
        int score = has_name ? score_name(matcher, field) : 0;
        if (text_equal(field->words, "if match"))
            score = matcher->refusal->status == 412 || matcher->refusal->status == 428 ? SCORE_VALUE
                                                                                       : 0;
        /* In `owner.name` the first word only leads to the second. */
        bool only_leads =
            field->kind != FIELD_VALUE &&
            string_contains(matcher->line, string_concat(matcher->arena, field->name, STRING(".")));
        int total = repeats_value(matcher, field) ? SCORE_VALUE + score : score ? score + bias : 0;
        if (matcher->asks && score > 0 && !call_sends(matcher->call, field))
            total += score >= SCORE_NAME ? ASKED_FOR : PER_WORD;
        total = only_leads && total > SCORE_PART ? SCORE_PART : total;
        /* A refusal often only says which resource it is about. One that was not found is for other
         * remedies. */
        total = field->key && total > SCORE_PATH_KEY && !is_quoted(matcher, field->name)
                    ? SCORE_PATH_KEY
                    : total;
        if (total > 0 && !(field->key && matcher->refusal->status == 404))
            keep_if_good(matcher, (Mention){.field = field, .line = matcher->line, .score = total});
        int inner = !has_name             ? bias
                    : score >= SCORE_NAME ? (bias > 0 ? bias : 0) + HOLDER_NAMED
                    : !call_sends(matcher->call, field)
                        ? (bias < 0 ? bias : 0) - 2 * HOLDER_ABSENT_COST
                        : (bias < 0 ? bias : 0) - 1;
        match(matcher, &field->children, inner);
    }
}

Mentions complaint_mentions(Arena *arena, const Call *call, const Answer *refusal) {
    Arena *scratch = arena_create();
    Matcher matcher = {.arena = scratch, .call = call, .refusal = refusal};
    String rest = string_of(refusal->complaint);
    do {
        if (!string_next_piece(&rest, '\n', &matcher.line))
            matcher.line = STRING("");
        matcher.words = words_of(scratch, matcher.line);
        matcher.asks = asks_for_more(matcher.words);
        match(&matcher, &call->operation->roots, 0);
    } while (rest.length > 0);
    Mentions mentions = {0};
    LIST_EACH (const Mention, mention, &matcher.best)
        LIST_PUSH(arena, &mentions, *mention);
    arena_destroy(scratch);
    return mentions;
}

static size_t name_length(String text) {
    size_t length = 0;
    while (length < text.length &&
           (ascii_is_letter(text.bytes[length]) || text.bytes[length] == '_' ||
            (length > 0 && ascii_is_digit(text.bytes[length]))))
        length++;
    return length;
}

/* A quoted name; else the place that the line starts with; else its first uncommon word. */
static String missing_name(Arena *arena, String line) {
    String first = {0};
    for (size_t at = 0; at < line.length; at++) {
        String name = string_slice(line, at, at + name_length(string_slice(line, at, NOT_FOUND)));
        if (name.length == 0)
            continue;
        const char *end = name.bytes + name.length;
        if (at > 0 && at + name.length < line.length && strchr("'\"`[", name.bytes[-1]) &&
            (*end == name.bytes[-1] || *end == ']'))
            return name;
        bool is_place = at == 0 && name.length < line.length && *end == ':';
        if (first.length == 0 &&
            *words_without(arena, words_of(arena, name), is_place ? "error" : COMPLAINT_WORDS))
            first = name;
        at += name.length;
    }
    return first;
}

StringList complaint_missing_names(Arena *arena, const char *complaint) {
    StringList names = {0};
    for (String rest = string_of(complaint), line; string_next_piece(&rest, '\n', &line);) {
        String name =
            asks_for_more(words_of(arena, line)) ? missing_name(arena, line) : (String){0};
        if (name.length > 0 && names.count < MENTION_LIMIT)
            LIST_PUSH(arena, &names, name);
    }
    return names;
}

static bool says_any(const char *words, const char *const *phrases, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words_contain(words, phrases[i]))
            return true;
    return false;
}

bool refusal_is_unimplemented(Arena *arena, const Answer *refusal) {
    static const char *const phrases[] = {
        "not implemented", "unimplemented", "not enabled",  "is disabled",         "are disabled",
        "enterprise",      "not licensed",  "paid edition", "no longer supported", "been removed"};
    return refusal->status == 501 ||
           (refusal->status >= 400 && refusal->status != 401 &&
            says_any(words_of(arena, string_of(refusal->complaint)), phrases, COUNT_OF(phrases)));
}

bool refusal_is_clash(Arena *arena, const Answer *refusal) {
    static const char *const phrases[] = {"already exist", "duplicate", "taken", "in use",
                                          "unique"};
    return refusal->status >= 400 &&
           says_any(words_of(arena, string_of(refusal->complaint)), phrases, COUNT_OF(phrases));
}

bool refusal_is_absence(Arena *arena, const Answer *refusal) {
    static const char *const phrases[] = {"not found", "not exist", "t exist",    "no such",
                                          "not find",  "unknown",   "foreign key"};
    return refusal->status == 404 ||
           says_any(words_of(arena, string_of(refusal->complaint)), phrases, COUNT_OF(phrases));
}

bool refusal_asks_to_wait(Arena *arena, const Answer *refusal) {
    static const char *const phrases[] = {"not ready",    "not yet",    "try again",   "retry",
                                          "in progress",  "being",      "still",       "pending",
                                          "provisioning", "processing", "initializing"};
    return refusal->status == 425 || refusal->retry_after > 0 ||
           says_any(words_of(arena, string_of(refusal->complaint)), phrases, COUNT_OF(phrases));
}
