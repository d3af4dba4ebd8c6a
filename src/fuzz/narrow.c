#include "fuzz/narrow.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "data/json.h"
#include "data/number.h"
#include "fuzz/fields.h"
#include "names/meaning.h"
#include "names/words.h"
#include "openapi/sample.h"

/* Text that is no longer than this, and plain, is a word, a date or an ID, and reads best whole. */
#define READABLE_LENGTH 48

/* A longer array is bisected for its length before its elements are dropped one by one. */
#define FEW_ELEMENTS 4

/* A place in the case that holds a value: the case's own, a patch's, or a child of such a place. */
typedef struct Spot {
    Narrowing *narrowing;
    const struct Spot *parent;
    size_t index; /* of the child, else of the patch; NOT_FOUND for the case's own value */
    String name;  /* of the field */
} Spot;

static TryResult attempt(Narrowing *narrowing, const Case *candidate) {
    TryResult result =
        narrowing->ended ? TRY_NO_MORE : narrowing->try_case(narrowing->state, candidate);
    narrowing->ended = result == TRY_NO_MORE;
    if (result == TRY_SAME)
        narrowing->fuzz_case = *candidate;
    return result;
}

static bool makes_room(const Patch *patch, const Patch *later) {
    return patch->where == PATCH_BODY && later->where == PATCH_BODY &&
           later->path.length > patch->path.length &&
           string_starts_with(later->path, patch->path) &&
           later->path.bytes[patch->path.length] == '.';
}

/* The patches that it made room for go with it. */
static Case without_patch(const Narrowing *narrowing, size_t dropped) {
    const Patches *patches = &narrowing->fuzz_case.patches;
    Case candidate = narrowing->fuzz_case;
    candidate.patches = (Patches){0};
    for (size_t i = 0; i < patches->count; i++)
        if (i < dropped ||
            (i > dropped && !makes_room(&patches->items[dropped], &patches->items[i])))
            LIST_PUSH(narrowing->arena, &candidate.patches, patches->items[i]);
    return candidate;
}

/* Returns whether a patch that had to stay might go now that others have. */
static bool drop_patches(Narrowing *narrowing) {
    bool was_needed = false, is_worth_repeating = false;
    for (size_t i = narrowing->fuzz_case.patches.count; i-- > 0;) {
        Case candidate = without_patch(narrowing, i);
        if (candidate.patches.count == 0)
            continue;
        if (candidate.mode == MODE_NEGATIVE)
            candidate.mode = MODE_EDGE;
        TryResult result = attempt(narrowing, &candidate);
        was_needed |= result == TRY_DIFFERENT || result == TRY_REFUSED;
        is_worth_repeating |= result == TRY_SAME && was_needed;
    }
    return is_worth_repeating;
}

void narrow_edits(Narrowing *narrowing) {
    while (drop_patches(narrowing))
        continue;
}

/* The value of `room` once `inner` has been applied to it, or NULL if that cannot be told. */
static const Value *folded_value(Arena *arena, const Patch *room, Patch inner) {
    inner.path = string_slice(inner.path, room->path.length + 1, NOT_FOUND);
    if (room->op != PATCH_SET || room->verbatim || inner.verbatim || inner.op == PATCH_COPY)
        return NULL;
    Request request = {.body = json_encode(arena, room->value)};
    Error error = {.arena = arena};
    if (!patches_apply(arena, &(Patches){&inner, 1, 1}, &request, &error))
        return NULL;
    const Value *value = json_parse(arena, request.body, NULL);
    return value && string_equal(json_encode(arena, value), request.body) ? value : NULL;
}

Case narrow_fold(Arena *arena, const Case *fuzz_case) {
    Case folded = *fuzz_case;
    folded.patches = (Patches){0};
    LIST_EACH (const Patch, patch, &fuzz_case->patches) {
        Patch *room =
            folded.patches.count > 0 ? &folded.patches.items[folded.patches.count - 1] : NULL;
        const Value *value =
            room && makes_room(room, patch) ? folded_value(arena, room, *patch) : NULL;
        if (value)
            room->value = value;
        else
            LIST_PUSH(arena, &folded.patches, *patch);
    }
    return folded;
}

static const Value *value_in(const Spot *spot) {
    const Case *fuzz_case = &spot->narrowing->fuzz_case;
    if (!spot->parent)
        return spot->index == NOT_FOUND ? fuzz_case->value
                                        : fuzz_case->patches.items[spot->index].value;
    const Value *container = value_in(spot->parent);
    return value_child(container, spot->index);
}

static TryResult try_value(const Spot *spot, const Value *value) {
    Narrowing *narrowing = spot->narrowing;
    /* A reserved host name that is cut short may be a real one. */
    if (value->kind == VALUE_STRING && !sample_is_harmless(value))
        return TRY_UNCLEAR;
    if (spot->parent) {
        Value *container = value_copy_shallow(narrowing->arena, value_in(spot->parent));
        value_set_child(container, spot->index, value);
        return try_value(spot->parent, container);
    }
    Case candidate = without_patch(narrowing, NOT_FOUND);
    candidate.mode = MODE_EDGE;
    if (spot->index == NOT_FOUND)
        candidate.value = value;
    else
        candidate.patches.items[spot->index].value = value;
    return attempt(narrowing, &candidate);
}

/* A search for the point at which a number, or a length, starts to fail. */
typedef struct Bisection {
    const Spot *spot;
    const Value *whole;
    const Value *(*make)(Arena *arena, const Value *whole, int64_t point);
    int64_t passing, failing;
    TryResult at_passing; /* TRY_UNCLEAR until it has been tried */
} Bisection;

static uint64_t magnitude(int64_t number) {
    return number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
}

static int bit_length(uint64_t number) {
    return number == 0 ? 0 : 64 - __builtin_clzll(number);
}

static bool is_next_to(int64_t a, int64_t b) {
    return a < b ? a + 1 == b : b + 1 == a;
}

/* Limits mostly sit at powers of two, so a wide gap is halved by its exponent. */
static int64_t point_between(int64_t passing, int64_t failing) {
    if ((passing < 0 && failing > 0) || (passing > 0 && failing < 0))
        return 0;
    uint64_t near = magnitude(passing), far = magnitude(failing);
    int low = bit_length(near), high = bit_length(far - 1);
    if (near >= far)
        return passing + (failing - passing) / 2;
    int64_t sign = failing < 0 ? -1 : 1;
    if (high > low)
        return sign * (int64_t)((uint64_t)1 << (low + high - 1) / 2);
    return (far & (far - 1)) == 0 ? failing - sign : passing + (failing - passing) / 2;
}

static void probe(Bisection *search, int64_t point) {
    TryResult result =
        try_value(search->spot, search->make(search->spot->narrowing->arena, search->whole, point));
    if (result == TRY_SAME) {
        search->failing = point;
    } else if (result != TRY_NO_MORE) {
        search->passing = point;
        search->at_passing = result;
    }
}

/* Returns whether it found two neighbours of which just one fails, and what the other gets. */
static bool bisect(Bisection *search) {
    if (!is_next_to(search->passing, search->failing))
        probe(search, search->failing + (search->passing < search->failing ? -1 : 1));
    while (!search->spot->narrowing->ended && !is_next_to(search->passing, search->failing))
        probe(search, point_between(search->passing, search->failing));
    return is_next_to(search->passing, search->failing) && search->at_passing != TRY_UNCLEAR;
}

static const char *fate(TryResult result) {
    return result == TRY_ACCEPTED  ? "is accepted"
           : result == TRY_REFUSED ? "is refused"
                                   : "does not";
}

static const Value *make_number(Arena *arena, const Value *whole, int64_t point) {
    Value *number = value_integer(arena, point);
    return whole->kind == VALUE_STRING ? value_string(arena, number->text) : number;
}

/* Replaces a fraction or a huge number by one that a search can start from, if that fails too. */
static bool make_searchable(const Spot *spot, int64_t *failing) {
    Arena *arena = spot->narrowing->arena;
    const Value *value = value_in(spot);
    if (number_is_integer_literal(value->text) && number_to_int64(value->text, failing))
        return true;
    if (!number_to_int64(number_truncate(arena, value->text), failing))
        *failing = value->text.bytes[0] == '-' ? INT64_MIN : INT64_MAX;
    return magnitude(*failing) > 1 &&
           try_value(spot, make_number(arena, value, *failing)) == TRY_SAME;
}

static const char *narrow_number(const Spot *spot, const Value *usual) {
    Bisection search = {spot, value_in(spot), make_number, .at_passing = TRY_ACCEPTED};
    if (!make_searchable(spot, &search.failing))
        return NULL;
    search.passing = value_as_integer(usual, search.failing);
    if (search.passing == search.failing) {
        if (search.failing == 1)
            return NULL;
        probe(&search, 1);
        if (search.passing != 1)
            return NULL;
    }
    if (!bisect(&search))
        return NULL;
    return text_format(spot->narrowing->arena, "fails %s %" PRId64 "; %" PRId64 " %s",
                       search.failing > search.passing && search.failing > 0 ? "from" : "at",
                       search.failing, search.passing, fate(search.at_passing));
}

static size_t offset_after(String text, size_t characters) {
    size_t offset = 0;
    while (characters-- > 0 && offset < text.length)
        utf8_next(text, &offset);
    return offset;
}

static const Value *make_head(Arena *arena, const Value *whole, int64_t point) {
    if (whole->kind == VALUE_STRING)
        return value_string(arena,
                            string_slice(whole->text, 0, offset_after(whole->text, (size_t)point)));
    Value *head = value_copy_shallow(arena, whole);
    head->count = (size_t)point;
    return head;
}

static const Value *make_tail(Arena *arena, const Value *whole, int64_t point) {
    size_t start = offset_after(whole->text, utf8_length(whole->text) - (size_t)point);
    return value_string(arena, string_slice(whole->text, start, NOT_FOUND));
}

static const char *length_phrase(const Bisection *search, const char *unit) {
    return text_format(search->spot->narrowing->arena, "fails from %" PRId64 " %s; %" PRId64 " %s",
                       search->failing, unit, search->passing, fate(search->at_passing));
}

/* Quoted text is a piece of JSON for a bare slot, which cutting would only break. */
static bool is_worth_cutting(String text) {
    bool is_plain = text.length <= READABLE_LENGTH;
    for (size_t i = 0; i < text.length && is_plain; i++)
        is_plain = ascii_is_word(text.bytes[i], "-_.:@");
    return !is_plain && utf8_length(text) > 1 &&
           !(text.bytes[0] == '"' && text.bytes[text.length - 1] == '"');
}

static const char *narrow_text(const Spot *spot) {
    const Value *whole = value_in(spot);
    if (!is_worth_cutting(whole->text))
        return NULL;
    Bisection head = {spot, whole, make_head, 0, (int64_t)utf8_length(whole->text), TRY_UNCLEAR};
    bool has_limit = bisect(&head);
    Bisection tail = {spot, value_in(spot), make_tail, 0, head.failing, TRY_UNCLEAR};
    bisect(&tail);
    /* If a plain letter fails as well, the fault is not about characters. */
    if (tail.failing == 1 && ascii_is_letter(value_in(spot)->text.bytes[0]))
        return NULL;
    if (tail.failing == 1)
        return text_format(spot->narrowing->arena, "the character %s is enough",
                           string_quote(spot->narrowing->arena, value_in(spot)->text));
    bool is_about_length = tail.failing == head.failing && whole->text.length > READABLE_LENGTH;
    return has_limit && is_about_length ? length_phrase(&head, "characters") : NULL;
}

static const Value *without_child(Arena *arena, const Value *container, size_t dropped) {
    Value *rest = value_copy_shallow(arena, container);
    rest->count--;
    for (size_t i = dropped; i < rest->count; i++) {
        if (rest->kind == VALUE_ARRAY)
            rest->items[i] = rest->items[i + 1];
        else
            rest->members[i] = rest->members[i + 1];
    }
    return rest;
}

static const char *narrow_spot(const Spot *spot, const Value *usual, bool is_alone);

static const char *narrow_container(const Spot *spot, bool is_alone) {
    const Value *whole = value_in(spot);
    if (whole->kind == VALUE_ARRAY && whole->count > FEW_ELEMENTS) {
        Bisection head = {spot, whole, make_head, 0, (int64_t)whole->count, TRY_UNCLEAR};
        bool has_limit = bisect(&head);
        const Value *shifted = without_child(spot->narrowing->arena, value_in(spot), 0);
        if (head.failing > FEW_ELEMENTS && try_value(spot, shifted) != TRY_SAME)
            return has_limit && is_alone ? length_phrase(&head, "elements") : NULL;
    }
    for (size_t i = value_count(value_in(spot)); i-- > 0 && !spot->narrowing->ended;)
        if (value_count(value_in(spot)) > 1)
            try_value(spot, without_child(spot->narrowing->arena, value_in(spot), i));
    size_t count = value_count(value_in(spot));
    const char *phrase = NULL;
    for (size_t i = 0; i < count && !spot->narrowing->ended; i++) {
        String name = whole->kind == VALUE_OBJECT ? value_in(spot)->members[i].key : spot->name;
        phrase = narrow_spot(&(Spot){spot->narrowing, spot, i, name}, NULL, is_alone && count == 1);
    }
    return phrase;
}

/* With several values at play, a limit on one would hold only for the others as they stand. */
static const char *narrow_spot(const Spot *spot, const Value *usual, bool is_alone) {
    const Value *value = value_in(spot);
    if (value_count(value) > 0)
        return narrow_container(spot, is_alone);
    if (!is_alone || !value_has_text(value))
        return NULL;
    if (spot->narrowing->spares_ids && words_mean_id(words_of(spot->narrowing->arena, spot->name)))
        return NULL;
    return number_is_valid(value->text) ? narrow_number(spot, usual) : narrow_text(spot);
}

const char *narrow_values(Narrowing *narrowing, const Value *usual) {
    const Patches *patches = &narrowing->fuzz_case.patches;
    if (narrowing->fuzz_case.value)
        return narrow_spot(
            &(Spot){narrowing, NULL, NOT_FOUND, string_of(narrowing->fuzz_case.input)}, usual,
            true);
    size_t subjects = 0;
    LIST_EACH (const Patch, patch, patches)
        subjects += !makes_room(patch, &patches->items[patches->count - 1]);
    const char *phrase = NULL;
    for (size_t i = patches->count; i-- > 0;) {
        const Patch *patch = &patches->items[i];
        bool is_last = i + 1 == patches->count;
        if (patch->verbatim || patch->where == PATCH_RAW ||
            (patch->where == PATCH_PATH && narrowing->spares_ids) ||
            (patch->op != PATCH_SET && patch->op != PATCH_ADD))
            continue;
        const char *found =
            narrow_spot(&(Spot){narrowing, NULL, i, field_last_key(narrowing->arena, patch->path)},
                        usual, is_last && subjects == 1);
        phrase = is_last ? found : phrase;
    }
    return phrase;
}
