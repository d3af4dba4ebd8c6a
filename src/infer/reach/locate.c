#include "infer/reach/locate.h"

#include "data/number.h"
#include "infer/reach/leaves.h"
#include "ledger/guessable.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

#define FILL_LIMIT 4

/* How well a leaf's name fits a field. Below FIT_SYNONYM it is a guess. */
enum {
    FIT_NAME = 100,
    FIT_HOLDER_AND_NAME = 95,
    FIT_LAST_WORD = 92,
    FIT_KIND_AND_WORD = 88,
    FIT_NAME_ELSEWHERE = 83,
    FIT_SYNONYM = 80,
    FIT_HOLDER = 78,
    FIT_ANY_KEY = 62,
    FIT_ANY_NAME = 50,
    MISFIT_COST = 45,
};

static bool are_synonyms(const char *a, const char *b) {
    static const char *const groups[] = {KEY_SYNONYMS};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (word_is_one_of(string_of(a), groups[i]) && word_is_one_of(string_of(b), groups[i]))
            return true;
    return false;
}

/* How likely a key of that name is what the field takes: 0 is best. NOT_FOUND if it is no key. */
static size_t key_rank(const RequestField *field, const Leaf *leaf) {
    bool wants_number = field->is_id || schema_view(field->schema)->type == SCHEMA_INTEGER;
    bool is_text_id = text_equal(leaf->words, "id") && leaf->value->kind == VALUE_STRING &&
                      !words_use(field->words, KEY_WORDS);
    return is_text_id ? 0
                      : word_rank(string_of(words_last(leaf->words)),
                                  wants_number ? NUMBER_KEY_WORDS : TEXT_KEY_WORDS);
}

static int fit_of_own(const Walk *walk, const RequestField *field, const Leaf *leaf) {
    const char *wanted = words_last(field->words), *last = words_last(leaf->words);
    const char *rest = words_but_last(walk->arena, leaf->words);
    size_t rank = key_rank(field, leaf);
    if (!*leaf->words || (leaf->is_listed && words_equal(leaf->words, walk->noun)))
        return FIT_SYNONYM;
    if (*rest && !words_end_with(rest, walk->noun) && !words_end_with(rest, walk->source->noun))
        return leaf->locator.kind == LOCATOR_SENT && text_equal(last, "name") ? FIT_ANY_NAME : 0;
    if (text_equal(last, wanted) && rank != NOT_FOUND)
        return *rest ? FIT_KIND_AND_WORD : FIT_LAST_WORD;
    if (are_synonyms(last, wanted) || words_equal(leaf->words, walk->noun))
        return FIT_SYNONYM + 2;
    return rank == NOT_FOUND ? 0 : FIT_ANY_KEY - (int)rank + (*rest ? 4 : 0);
}

static int fit_of(const Walk *walk, const RequestField *field, const Leaf *leaf, bool is_kin) {
    Arena *arena = walk->arena;
    bool is_generic = !*words_without(arena, field->words, GENERIC_WORDS);
    bool is_own = is_kin && leaf->is_own;
    if (words_equal(leaf->words, field->words) && (is_own || !is_generic))
        return is_own ? FIT_NAME : FIT_NAME_ELSEWHERE;
    if ((*leaf->holder || is_kin) &&
        words_equal(words_join(arena, leaf->holder, leaf->words), field->words))
        return FIT_HOLDER_AND_NAME;
    /* For /studies/{id}, an answer about something else may have a `parentStudyId` or a `study`. */
    if (!is_own && field->key && is_generic &&
        words_equal(words_without(arena, leaf->words, ROLE_WORDS " " ID_WORDS), field->noun))
        return FIT_NAME_ELSEWHERE;
    size_t rank = key_rank(field, leaf);
    if (words_equal(leaf->holder, field->noun) && !leaf->is_own && !strchr(leaf->words, ' ') &&
        rank != NOT_FOUND)
        return FIT_HOLDER - (int)rank;
    return is_own ? fit_of_own(walk, field, leaf) : 0;
}

static bool suits_type(Arena *arena, const RequestField *field, const Value *value) {
    const SchemaView *view = schema_view(field->schema);
    if (!(view->types & SCHEMA_STRING))
        return number_is_decimal(value->text);
    return schema_accepts(arena, field->schema, value_string(arena, value->text),
                          SCHEMA_IN_REQUEST);
}

/* The fill of `source` that a value merely repeats, or NULL. Numbers are often equal by chance, so
 * they count only if the fill names the same kind. */
static const Fill *echoed_fill(const RequestField *field, const Call *source, const Answer *answer,
                               const Leaf *leaf) {
    LIST_EACH (const Fill, fill, &source->fills) {
        const Value *sent = value_get(answer->inputs, fill->field->input);
        bool is_same = value_has_text(sent) && string_equal(sent->text, leaf->value->text);
        if (leaf->locator.kind == LOCATOR_SENT
                ? text_equal(leaf->locator.text, fill->field->input)
                : is_same && (!number_is_decimal(sent->text) ||
                              words_equal(fill->field->noun, field->noun)))
            return fill;
    }
    return NULL;
}

static Ownership ownership_of(const RequestField *field, const Supplier *supplier,
                              const Call *source, const Answer *answer, const Leaf *leaf) {
    if (leaf->locator.kind == LOCATOR_ENTRY && supplier->likeness >= LIKENESS_KIND)
        return OWNERSHIP_OURS;
    bool is_scoped = call_looks_inside(source);
    const RequestField *parent = operation_last_key(source->operation);
    /* Whatever is found inside a resource of the run's own, and used only there. */
    if (is_scoped && field->key &&
        (supplier->likeness == LIKENESS_COLLECTION ||
         string_starts_with(string_of(field->collection), string_of(parent->item))))
        return OWNERSHIP_OURS;
    const Fill *echoed = echoed_fill(field, source, answer, leaf);
    bool is_made =
        source->operation->surely_creates || answer->status == 201 ||
        (source->operation->effect == EFFECT_CHANGE &&
         (call_makes(source) || (is_scoped && operation_has_method(source->operation, "POST") &&
                                 !field_names_kind(parent, source->operation))));
    bool is_kin = supplier->likeness >= LIKENESS_KIND || supplier->link.text;
    /* A name that it was sent as an example was free, or the API would not have said 201. */
    bool is_new = !echoed || echoed->ownership == OWNERSHIP_FRESH ||
                  (!echoed->source && !echoed->field->is_id && answer->status == 201);
    /* A list may hold older entries, and a user who is added to something was there before. */
    bool may_be_old = !echoed && (is_scoped ? field_names_person(field) : leaf->is_listed);
    /* A text that the run made up names the run's own thing, of whatever kind. */
    is_kin |=
        echoed && echoed->ownership == OWNERSHIP_FRESH && words_equal(leaf->words, field->words);
    return is_made && is_kin && leaf->is_own && is_new && !may_be_old ? OWNERSHIP_OURS
                                                                      : OWNERSHIP_OLDER;
}

static bool has_value(const Fills *fills, const Value *value) {
    LIST_EACH (const Fill, fill, fills)
        if (string_equal(fill->value->text, value->text))
            return true;
    return false;
}

Fills locate_fills(Arena *arena, const RequestField *field, const Supplier *supplier,
                   const Call *source, const Answer *answer) {
    Arena *scratch = arena_create();
    bool is_part = field->key && !field->is_subject && *field->path_noun;
    Walk walk =
        leaves_of(scratch, source, answer,
                  is_part && supplier->likeness >= LIKENESS_KIND ? field->path_noun : field->noun);
    leaves_add_indirect(&walk, source, answer);
    Leaf linked = {supplier->link, NULL, "", "", .is_own = supplier->link.kind == LOCATOR_HEADER};
    if (linked.is_own && (linked.value = answer_value(scratch, answer, linked.locator)))
        LIST_PUSH(scratch, &walk.leaves, linked);

    int *scores = ARENA_ARRAY(scratch, int, walk.leaves.count);
    for (size_t i = 0; i < walk.leaves.count; i++) {
        const Leaf *leaf = &walk.leaves.items[i];
        int fit = fit_of(&walk, field, leaf, supplier->likeness > LIKENESS_MENTION);
        if (fit > 0)
            scores[i] =
                fit - leaf->cost - (suits_type(scratch, field, leaf->value) ? 0 : MISFIT_COST);
        if (locator_equal(leaf->locator, supplier->link))
            scores[i] = 2 * FIT_NAME;
    }
    Fills fills = {0};
    while (fills.count < FILL_LIMIT && walk.leaves.count > 0) {
        size_t best = 0;
        for (size_t i = 1; i < walk.leaves.count; i++)
            best = scores[i] > scores[best] ? i : best;
        const Leaf *leaf = &walk.leaves.items[best];
        if (scores[best] <= FIT_ANY_KEY - MISFIT_COST)
            break;
        if (!has_value(&fills, leaf->value)) {
            Fill fill = {field,
                         value_copy(arena, leaf->value),
                         source,
                         {leaf->locator.kind, text_copy(arena, leaf->locator.text),
                          text_copy(arena, leaf->locator.field),
                          text_copy(arena, leaf->locator.mark), leaf->locator.input},
                         ownership_of(field, supplier, source, answer, leaf),
                         scores[best] + leaf->cost < FIT_SYNONYM ||
                             (fills.count > 0 &&
                              !(leaf->is_listed && words_equal(leaf->words, field->words))),
                         .is_called_id = words_mean_id(leaf->words),
                         .needs_mark = leaf->is_inner && source->operation->reader,
                         .is_allowed_word = supplier->lists_values &&
                                            locator_equal(leaf->locator, supplier->link)};
            LIST_PUSH(arena, &fills, fill);
        }
        scores[best] = 0;
    }
    arena_destroy(scratch);
    return fills;
}

bool locate_echo(Arena *arena, const RequestField *field, const Call *source, const Answer *answer,
                 const char *complaint, Fill *fill) {
    Walk walk = leaves_of(arena, source, answer, source->operation->noun);
    const char *quoted = words_of(arena, string_of(complaint));
    bool is_sum = words_use(field->words, SUM_WORDS);
    const Leaf *best = NULL;
    int best_score = 0;
    LIST_EACH (const Leaf, leaf, &walk.leaves) {
        bool is_number = leaf->value->kind == VALUE_NUMBER && !words_use(leaf->words, ID_WORDS);
        int score = 2 * words_equal(leaf->words, field->words);
        if (is_number && is_sum)
            score += (word_is_one_of(string_of(leaf->words), SUM_WORDS)) +
                     2 * words_contain(quoted, words_of(arena, leaf->value->text));
        if (score > best_score && !leaf->is_listed && suits_type(arena, field, leaf->value)) {
            best = leaf;
            best_score = score;
        }
    }
    if (best)
        *fill = (Fill){field, best->value, source, best->locator, OWNERSHIP_OLDER};
    return best != NULL;
}

const Value *locate_own_id(Arena *arena, const Call *maker, const Answer *answer) {
    const char *noun = maker->operation->noun;
    Walk walk = leaves_of(arena, maker, answer, noun);
    LIST_EACH (const Leaf, leaf, &walk.leaves) {
        const char *kind = words_but_last(arena, leaf->words);
        if (leaf->is_own && !leaf->is_listed && !leaf->is_outer && words_mean_id(leaf->words) &&
            (!*kind || words_end_with(noun, kind)))
            return leaf->value;
    }
    return NULL;
}

bool answers_disagree(Arena *arena, const Call *maker, const Answer *made, const Answer *read) {
    Walk before = leaves_of(arena, maker, made, maker->operation->noun);
    Walk after = leaves_of(arena, maker, &(Answer){.body = read->body, .marks = made->marks},
                           maker->operation->noun);
    leaves_add_indirect(&before, maker, made);
    size_t same = 0, different = 0;
    LIST_EACH (const Leaf, old, &before.leaves) {
        bool tells = old->locator.kind == LOCATOR_SENT ? text_is_unguessable(old->value->text)
                                                       : text_equal(old->words, "id");
        LIST_EACH (const Leaf, new, &after.leaves) {
            if (!tells || !old->is_own || !new->is_own || new->is_listed || old->is_listed ||
                new->is_outer || old->is_outer || !words_equal(old->words, new->words))
                continue;
            bool is_same = string_equal_fold(old->value->text, new->value->text);
            same += is_same && old->locator.kind == LOCATOR_SENT;
            different += !is_same;
        }
    }
    return different > 0 && same == 0;
}
