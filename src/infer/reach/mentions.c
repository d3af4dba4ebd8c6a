#include "infer/reach/mentions.h"

#include "data/number.h"
#include "infer/reach/complaint.h"
#include "names/lexicon.h"
#include "names/words.h"

enum { MENTION_LIMIT = 12, SHORTEST_ECHO = 4, PLACE_LIMIT = 16, SPARE_NAMES = 3 };

enum {
    SCORE_PLACE = 400,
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

typedef struct {
    Arena *arena;
    const Call *call;
    const Answer *refusal;
    String line;
    const char *words; /* of the line */
    bool asks;         /* for something that is missing */
    bool has_place;    /* it gives the path of a field, so any other name in it is by the way */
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
        const RequestField *holder = field_holder(field);
        /* One word cannot name both `owner` and the `owner` inside it. */
        bool is_namesake = holder && text_equal(holder->words, field->words);
        int score = has_name && !is_namesake ? score_name(matcher, field) : 0;
        if (text_equal(field->words, "if match"))
            score = matcher->refusal->status == 412 || matcher->refusal->status == 428 ? SCORE_VALUE
                                                                                       : 0;
        /* In `owner.name` the first word only leads to the second. */
        bool only_leads =
            field->kind != FIELD_VALUE &&
            string_contains(matcher->line, string_concat(matcher->arena, field->name, STRING(".")));
        /* Beside a path, a value that is repeated only says which request is meant. */
        bool is_echoed = !matcher->has_place && repeats_value(matcher, field);
        int total = is_echoed ? SCORE_VALUE + score : score ? score + bias : 0;
        if (matcher->asks && score > 0 && !call_sends(matcher->call, field))
            total += score >= SCORE_NAME ? ASKED_FOR : PER_WORD;
        total = only_leads && total > SCORE_PART ? SCORE_PART : total;
        /* A refusal often only says which resource it is about. One that was not found is for other
         * remedies. */
        total = field->key && total > SCORE_PATH_KEY && !is_quoted(matcher, field->name)
                    ? SCORE_PATH_KEY
                    : total;
        total = matcher->has_place && total >= MENTION_EXACT ? MENTION_EXACT - 1 : total;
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

/* A path in a line, such as owner.phones[0].number or /owner/name. */
typedef struct {
    NameList names; /* the words of each, less the indexes */
    size_t start, end;
    bool opens_remark;         /* a colon follows */
    const RequestField *field; /* that it fits best; or NULL */
    const char *inner;         /* the name after that of `field`; or NULL */
    int fit;
} MentionedPath;

static bool is_in_place(char c) {
    return ascii_is_word(c, "_-./[]");
}

static MentionedPath place_at(Arena *arena, String line, size_t start) {
    start += line.bytes[start] == '[';
    MentionedPath place = {.start = start, .end = start};
    for (size_t name = start; place.end < line.length && is_in_place(line.bytes[place.end]);) {
        bool is_joint = strchr("./[]", line.bytes[place.end++]);
        if (!is_joint && place.end < line.length && is_in_place(line.bytes[place.end]))
            continue;
        String text = string_slice(line, name, place.end - is_joint);
        if (text.length > 0 && !number_is_decimal(text))
            LIST_PUSH(arena, &place.names, words_of(arena, text));
        name = place.end;
    }
    place.opens_remark = place.end < line.length && line.bytes[place.end] == ':';
    return place;
}

/* How well the first `count` names fit the field, from the innermost outward. One name alone counts
 * only for a field at the top, in a path that labels a remark. */
static int fit_of(const MentionedPath *place, size_t count, const RequestField *field) {
    int same = 0;
    for (; field && count > 0 && words_equal(place->names.items[count - 1], field->words);
         count--) {
        field = field_holder(field);
        same++;
    }
    bool is_label = !field && place->opens_remark && (place->start <= 1 || place->names.count > 1);
    return same > 1 || (same == 1 && is_label) ? 2 * same + !field : 0;
}

/* The last names may be no fields: a key of a map, or a property that the tree had no room for. */
static void find_placed(MentionedPath *place, const RequestFields *fields) {
    LIST_EACH (const RequestField *const, field, fields) {
        for (size_t spare = 0; spare <= SPARE_NAMES && spare < place->names.count; spare++) {
            int fit = fit_of(place, place->names.count - spare, *field);
            if (fit > place->fit && (*field)->depth > 0) {
                place->fit = fit;
                place->field = *field;
                place->inner = spare > 0 ? place->names.items[place->names.count - spare] : NULL;
            }
        }
        find_placed(place, &(*field)->children);
    }
}

/* In "a.b: too long, a.c: missing", each remark ends where the next begins. */
static void match_places(Matcher *matcher) {
    String line = matcher->line;
    LIST(MentionedPath) places = {0};
    for (size_t at = 0; at < line.length && places.count < PLACE_LIMIT; at++) {
        MentionedPath place = place_at(matcher->arena, line, at);
        at = place.end;
        if (place.names.count > 1 || place.opens_remark)
            find_placed(&place, &matcher->call->operation->roots);
        if (place.field && !place.field->key)
            LIST_PUSH(matcher->arena, &places, place);
    }
    matcher->has_place = places.count > 0;
    for (size_t i = places.count, end = line.length; i-- > 0;) {
        const MentionedPath *place = &places.items[i];
        bool is_remark = place->opens_remark;
        keep_if_good(matcher,
                     (Mention){.field = place->field,
                               .line = is_remark ? string_slice(line, place->start, end) : line,
                               .score = SCORE_PLACE - (int)i,
                               .inner = place->inner});
        end = is_remark ? place->start : end;
    }
}

Mentions mentions_in(Arena *arena, const Call *call, const Answer *refusal) {
    Arena *scratch = arena_create();
    Matcher matcher = {.arena = scratch, .call = call, .refusal = refusal};
    String rest = string_of(refusal->complaint);
    do {
        if (!string_next_piece(&rest, '\n', &matcher.line))
            matcher.line = STRING("");
        matcher.words = words_of(scratch, matcher.line);
        matcher.asks = complaint_asks_for_more(matcher.words);
        match_places(&matcher);
        match(&matcher, &call->operation->roots, 0);
    } while (rest.length > 0);
    Mentions mentions = {0};
    LIST_EACH (Mention, mention, &matcher.best) {
        mention->inner = text_copy(arena, mention->inner);
        LIST_PUSH(arena, &mentions, *mention);
    }
    arena_destroy(scratch);
    return mentions;
}
