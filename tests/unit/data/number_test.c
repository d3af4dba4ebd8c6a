#include "unit.h"

#include "base/random.h"
#include "data/number.h"

TEST(only_json_numbers_are_valid) {
    const char *valid[] = {"0", "-0", "19.90", "1e400", "-1.5E-7", "99999999999999999999"};
    const char *invalid[] = {"", "-", "+1", "01", "1.", ".5", "1e", "1e+", "NaN", "1 "};
    for (size_t i = 0; i < COUNT_OF(valid); i++)
        assert_true(number_is_valid(string_of(valid[i])));
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_false(number_is_valid(string_of(invalid[i])));
}

TEST(comparison_is_exact_at_any_size) {
    const char *rising[] = {"-1e999999999999",
                            "-9007199254740993",
                            "-9007199254740992",
                            "-1e-400",
                            "0",
                            "0.1",
                            "0.10000000000000000001",
                            "9007199254740992",
                            "9007199254740993",
                            "1e400",
                            "1e999999999999"};
    for (size_t a = 0; a < COUNT_OF(rising); a++)
        for (size_t b = 0; b < COUNT_OF(rising); b++) {
            int order = number_compare(string_of(rising[a]), string_of(rising[b]));
            assert_int_equal((order > 0) - (order < 0), (a > b) - (a < b));
        }
    assert_int_equal(number_compare(STRING("1.50"), STRING("15e-1")), 0);
    assert_int_equal(number_compare(STRING("-0"), STRING("0.0e5")), 0);
}

TEST(arithmetic_keeps_decimal_places) {
    static const struct {
        String (*operation)(Arena *, String, String);
        const char *a, *b, *result;
    } rows[] = {
        {number_add, "7.50", "1", "8.50"},
        {number_add, "0.1", "0.2", "0.3"},
        {number_add, "18446744073709551615", "1", "18446744073709551616"},
        {number_subtract, "0", "0.01", "-0.01"},
        {number_subtract, "1e2", "100", "0"},
        {number_multiply, "-0.5", "3", "-1.5"},
        {number_divide_floor, "-7", "2", "-4"},
        {number_divide_floor, "1", "0.01", "100"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_is(rows[i].operation(arena, string_of(rows[i].a), string_of(rows[i].b)),
                         rows[i].result);
    assert_true(number_is_multiple(arena, STRING("19.99"), STRING("0.01")));
    assert_false(number_is_multiple(arena, STRING("0.075"), STRING("0.01")));
    assert_false(number_is_multiple(arena, STRING("1"), STRING("0")));
}

TEST(arithmetic_agrees_with_machine_integers) {
    Random random = random_create(3);
    for (int round = 0; round < 3000; round++) {
        int64_t a = (int32_t)random_next(&random) >> random_below(&random, 31);
        int64_t b = (int32_t)random_next(&random) >> random_below(&random, 31), result;
        String left = value_integer(arena, a)->text, right = value_integer(arena, b)->text;
        assert_true(number_to_int64(number_add(arena, left, right), &result));
        assert_int_equal(result, a + b);
        assert_true(number_to_int64(number_multiply(arena, left, right), &result));
        assert_int_equal(result, a * b);
        if (b == 0)
            continue;
        assert_true(number_to_int64(number_divide_floor(arena, left, right), &result));
        assert_int_equal(result, a / b - (a % b != 0 && (a < 0) != (b < 0)));
        assert_int_equal(number_is_multiple(arena, left, right), a % b == 0);
    }
}

TEST(plain_forms_are_shortest_and_read_back) {
    assert_string_is(number_normalize(arena, STRING("1.50")), "1.5");
    assert_string_is(number_normalize(arena, STRING("25e-4")), "0.0025");
    assert_string_is(number_normalize(arena, STRING("1e999999")), "1e999999");
    assert_string_is(number_truncate(arena, STRING("-2.9")), "-2");
    assert_string_is(number_from_double(arena, 0.1 + 0.2), "0.30000000000000004");
    assert_string_is(number_from_double(arena, 1e21), "1000000000000000000000");
    Random random = random_create(4);
    for (int round = 0; round < 500; round++) {
        double number = (random_fraction(&random) - 0.5) * (double)(1ULL << round % 64) / 1e6;
        assert_true(number_to_double(number_from_double(arena, number)) == number);
    }
}

RUN_TESTS(CASE(only_json_numbers_are_valid), CASE(comparison_is_exact_at_any_size),
          CASE(arithmetic_keeps_decimal_places), CASE(arithmetic_agrees_with_machine_integers),
          CASE(plain_forms_are_shortest_and_read_back))
