/* Builds numbers, in exact decimal arithmetic. */
#include "data/number.h"
#include "openapi/sample/sampler.h"

enum { STEP_MULTIPLES = 1000, RANDOM_SPREAD = 100 };

static bool is_below(String number, SchemaBound minimum) {
    int order = minimum.number ? number_compare(number, minimum.number->text) : 1;
    return order < 0 || (order == 0 && minimum.exclusive);
}

static bool is_above(String number, SchemaBound maximum) {
    int order = maximum.number ? number_compare(number, maximum.number->text) : -1;
    return order > 0 || (order == 0 && maximum.exclusive);
}

/* The distance between neighbouring candidates. */
static String find_step(Arena *arena, const SchemaView *view, bool whole) {
    if (!view->multiple_of)
        return STRING("1");
    String step = view->multiple_of->text;
    for (int i = 1; whole && i < STEP_MULTIPLES && !number_is_whole(step); i++)
        step = number_add(arena, step, view->multiple_of->text);
    return step;
}

static String round_down(Arena *arena, String number, String step) {
    return number_multiply(arena, number_divide_floor(arena, number, step), step);
}

static String first_from(Arena *arena, SchemaBound minimum, String step) {
    String number = round_down(arena, minimum.number->text, step);
    return is_below(number, minimum) ? number_add(arena, number, step) : number;
}

static String last_up_to(Arena *arena, SchemaBound maximum, String step) {
    String number = round_down(arena, maximum.number->text, step);
    return is_above(number, maximum) ? number_subtract(arena, number, step) : number;
}

/* The multiple of `step` nearest to `preferred`, moved on by `offset` steps and wrapped around. */
static String choose(Arena *arena, const SchemaView *view, String preferred, String step,
                     size_t offset) {
    String number = first_from(arena, (SchemaBound){value_number(arena, preferred)}, step);
    String shift = number_multiply(arena, step, string_format(arena, "%zu", offset));
    if (is_below(number, view->minimum))
        number = first_from(arena, view->minimum, step);
    number = number_add(arena, number, shift);
    if (!is_above(number, view->maximum))
        return number;
    String last = last_up_to(arena, view->maximum, step);
    if (!view->minimum.number)
        return number_subtract(arena, last, shift);
    String first = first_from(arena, view->minimum, step);
    String span = number_add(arena, number_subtract(arena, last, first), step);
    if (number_compare(span, STRING("0")) <= 0)
        return first;
    String past = number_subtract(arena, number, first);
    return number_add(arena, first, number_subtract(arena, past, round_down(arena, past, span)));
}

const Value *sample_number(Sampler *sampler, const Slot *slot, bool whole) {
    Arena *arena = sampler->arena;
    const SchemaView *view = slot->view;
    const char *hint = hint_for_number(sampler, slot);
    size_t offset = slot->variant;
    if (slot->size == SAMPLE_RANDOM)
        offset += random_below(sampler->random, RANDOM_SPREAD);
    String number =
        choose(arena, view, string_of(hint ? hint : "1"), find_step(arena, view, whole), offset);
    if (!whole && !view->multiple_of && view->minimum.number && view->maximum.number &&
        (is_below(number, view->minimum) || is_above(number, view->maximum))) {
        String sum = number_add(arena, view->minimum.number->text, view->maximum.number->text);
        number = number_multiply(arena, sum, STRING("0.5"));
    } else if (!whole && !view->multiple_of && offset % 2 == 1) {
        String between = number_add(arena, number, STRING("0.25"));
        number = is_above(between, view->maximum) ? number : between;
    }
    number = number_normalize(arena, number);
    return value_number(arena, number_is_valid(number) ? number : STRING("0"));
}
