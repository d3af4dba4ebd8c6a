#include "infer/reach/pool.h"

#include "infer/reach/given.h"
#include "ledger/guessable.h"
#include "names/credential_names.h"
#include "names/lexicon.h"
#include "names/meaning.h"
#include "names/words.h"

enum { NAME_LIMIT = 4000, VALUES_PER_NAME = 4, NESTING = 6, ROWS = 8, LONGEST_VALUE = 80 };

typedef struct {
    const Value *value;
    bool was_needed;
} Lesson;

typedef struct {
    const Value *value;
    const Value *body; /* the latest that had it */
    bool is_repeated;  /* within one body */
} PooledValue;

typedef LIST(PooledValue) Sightings;

/* `name` says little by itself, so it is known with what holds it. */
static const char *name_of(Arena *arena, const RequestField *field) {
    return *words_without(arena, field->words, GENERIC_WORDS " " KIND_WORDS " value")
               ? field->words
               : words_of(arena, string_of(given_name_of(arena, field)));
}

void pool_note_success(Pool *pool, const Call *first, const Call *worked) {
    size_t added = 0;
    LIST_EACH (const Fill, fill, &worked->fills)
        added += !call_fill(first, fill->field);
    LIST_EACH (const Fill, fill, &worked->fills) {
        const Fill *before = call_fill(first, fill->field);
        if (fill->field->key || fill->field->depth == 0 ||
            (before && (fill->source || value_equal(before->value, fill->value))))
            continue;
        const char *name = name_of(pool->arena, fill->field);
        Lesson *lesson = MAP_OBTAIN(pool->arena, &pool->lessons, string_of(name), Lesson);
        /* Of many fields that were added together, most were not needed. */
        lesson->was_needed |= !before && added <= VALUES_PER_NAME;
        if (!fill->source && (fill_is_random(fill) || !words_mean_key(fill->field->words)))
            lesson->value = fill->value;
    }
}

static const Lesson *lesson_for(const Pool *pool, const RequestField *field) {
    return map_get_text(&pool->lessons, name_of(pool->arena, field));
}

const Value *pool_lesson(const Pool *pool, const RequestField *field) {
    const Lesson *lesson = lesson_for(pool, field);
    return lesson ? lesson->value : NULL;
}

bool pool_was_needed(const Pool *pool, const RequestField *field) {
    const Lesson *lesson = lesson_for(pool, field);
    return lesson && lesson->was_needed;
}

static void note_value(Pool *pool, const char *words, const Value *value, const Value *body) {
    Sightings *sightings = map_get_text(&pool->sightings, words);
    if (!sightings && pool->sightings.count < NAME_LIMIT)
        map_put_text(pool->arena, &pool->sightings, text_copy(pool->arena, words),
                     sightings = ARENA_NEW(pool->arena, Sightings));
    if (!sightings)
        return;
    LIST_EACH (PooledValue, known, sightings) {
        if (value_equal(known->value, value)) {
            known->is_repeated |= known->body == body;
            known->body = body;
            return;
        }
    }
    if (sightings->count < VALUES_PER_NAME)
        LIST_PUSH(pool->arena, sightings, (PooledValue){.value = value, .body = body});
}

static void note_members(Pool *pool, Arena *scratch, const Value *value, const Value *body,
                         size_t level) {
    for (size_t i = 0; level < NESTING && i < ROWS && value_at(value, i); i++)
        note_members(pool, scratch, value_at(value, i), value, level + 1);
    VALUE_EACH_MEMBER (member, level < NESTING ? value : NULL) {
        const char *words = words_of(scratch, member->key);
        const Value *own = value_at(member->value, 0) ? value_at(member->value, 0) : member->value;
        String text = value_as_string(own);
        if (name_is_credential(member->key))
            continue;
        if (!words_mean_id(words) && !string_starts_with(text, STRING(FRESH_PREFIX)) &&
            (value_is(own, VALUE_NUMBER) || (text.length > 0 && text.length <= LONGEST_VALUE)))
            note_value(pool, words, own, body);
        note_members(pool, scratch, member->value, body, level + 1);
    }
}

void pool_note_answer(Pool *pool, const Value *body) {
    Arena *scratch = arena_create();
    note_members(pool, scratch, body, body, 0);
    arena_destroy(scratch);
}

bool pool_is_shared(const Pool *pool, const RequestField *field, const Value *value) {
    const Sightings *sightings = map_get_text(&pool->sightings, field->words);
    if (value_is(value, VALUE_BOOLEAN) || schema_view(field->schema)->enumeration ||
        words_use(words_last(field->words), KIND_WORDS))
        return true;
    for (size_t i = 0; sightings && !words_mean_key(field->words) && i < sightings->count; i++)
        if (sightings->items[i].is_repeated && value_equal(sightings->items[i].value, value))
            return true;
    return false;
}

PoolValues pool_sightings(Arena *arena, const Pool *pool, const RequestField *field,
                          bool only_shared) {
    const Sightings *sightings = map_get_text(&pool->sightings, field->words);
    if (!sightings && *words_without(arena, words_last(field->words), GENERIC_WORDS " " KIND_WORDS))
        sightings = map_get_text(&pool->sightings, words_last(field->words));
    PoolValues values = {0};
    for (size_t i = 0; sightings && i < sightings->count; i++)
        if (!only_shared || pool_is_shared(pool, field, sightings->items[i].value))
            LIST_PUSH(arena, &values, sightings->items[i].value);
    return values;
}
