/* Arenas, maps, seeds, dates, paths and errors. */
#include "unit.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/random.h"

static void note_release(void *resource) {
    static int order;
    *(int *)resource = ++order;
}

TEST(an_arena_releases_newest_first_and_zeroes_what_it_reuses) {
    int older = 0, newer = 0;
    arena_defer(arena, note_release, &older);
    arena_defer(arena, note_release, &newer);
    memset(arena_alloc(arena, 64), 0xFF, 64);
    arena_reset(arena);
    assert_int_equal(newer, 1);
    assert_int_equal(older, 2);
    assert_memory_equal(arena_alloc(arena, 64), (char[64]){0}, 64);
}

TEST(a_map_keeps_insertion_order_as_it_grows) {
    Map map = {0};
    static int values[1000];
    for (int i = 0; i < 1000; i++)
        assert_true(map_put(arena, &map, string_format(arena, "%d", 999 - i), &values[i]));
    assert_false(map_put_text(arena, &map, "999", &values[0]));
    const int *expected = values;
    MAP_EACH (entry, &map)
        assert_ptr_equal(map_get(&map, entry->key), expected++);
    assert_ptr_equal(expected, values + 1000);
    assert_null(map_get(&map, STRING("9\0")));
}

/* Users store seeds and shard numbers, so these values may never change. */
TEST(seeds_and_hashes_are_the_same_in_every_release) {
    Random plain = random_create(0), derived = random_derive(7, STRING("addItem"), 2);
    assert_int_equal(random_next(&plain), 0xE220A8397B1DCDAF);
    assert_int_equal(random_next(&derived), 0x0AECE73E63A532AB);
    assert_int_equal(string_hash(STRING("quantity.at-min")), 0x80A4092067C3F15A);
}

TEST(dates_must_exist) {
    Date date;
    assert_true(date_parse(STRING("2024-02-29"), &date));
    assert_int_equal(date_to_days(date), 19782);
    const char *refused[] = {"2023-02-29", "1900-02-29", "2024-13-01", "2024-1-01", "2024-01-01 "};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(date_parse(string_of(refused[i]), &date));
    for (int64_t days = -719000; days < 2932000; days += 997) {
        assert_true(date_parse(date_format(arena, date_from_days(days)), &date));
        assert_int_equal(date_to_days(date), days);
    }
}

TEST(timestamps_take_offsets_and_fractions) {
    int64_t seconds;
    int32_t nanoseconds;
    assert_true(timestamp_parse(STRING("2031-05-04T01:00:00.25+02:30"), &seconds, &nanoseconds));
    assert_string_is(timestamp_format(arena, seconds), "2031-05-03T22:30:00Z");
    assert_int_equal(nanoseconds, 250000000);
    const char *refused[] = {"2031-05-04T01:00:00", "2031-05-04T24:00:00Z", "2031-05-04"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(timestamp_parse(string_of(refused[i]), &seconds, NULL));
}

TEST(durations_need_units) {
    Duration duration;
    assert_true(duration_parse(STRING("1h2m3.5s"), &duration));
    assert_int_equal(duration, HOUR + 2 * MINUTE + 3500 * MILLISECOND);
    assert_true(duration_parse(STRING("0"), &duration));
    const char *refused[] = {"", "5", "s", "1d", "1 s", "99999999999h"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(duration_parse(string_of(refused[i]), &duration));
    assert_string_equal(duration_format(arena, 999 * MILLISECOND), "999ms");
    assert_string_equal(duration_format(arena, 1240 * MILLISECOND), "1.2s");
}

TEST(paths_are_tidied_without_resolving_parents) {
    assert_string_equal(path_clean(arena, "./a//b/./../c/"), "a/b/../c");
    assert_string_equal(path_join(arena, "a", "/b"), "/b");
    assert_string_equal(path_directory(arena, "plan.yaml"), ".");
    assert_string_equal(path_without_extension(arena, "v1.2/plan"), "v1.2/plan");
    assert_string_equal(path_relative(arena, "/absent/a/b", "/absent/a/c/d"), "../c/d");
    assert_true(path_is_inside(arena, "/absent/a", "/absent/a/b"));
    assert_false(path_is_inside(arena, "/absent/a", "/absent/ab"));
    assert_false(path_is_inside(arena, "/absent/a", "/absent/a/b/../../c"));
}

TEST(a_source_reads_the_same_with_any_byte_order_mark) {
    const String saved[] = {STRING("\xEF\xBB\xBFk😀"), STRING("\xFF\xFEk\0\x3D\xD8\0\xDE"),
                            STRING("\xFE\xFF\0k\xD8\x3D\xDE\0")};
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        assert_string_is(string_trim(source_create(arena, "f", saved[i])->text), "k😀");
}

TEST(an_error_shows_the_line_a_caret_and_the_nearest_name) {
    const Source *source = source_create(arena, "p.yaml", STRING("a: 1\r\né: {scpoe: \x1b}\r\n"));
    NameList valid = names_split(arena, "skip,scope,cases", ',');
    Error error = {.arena = arena};
    error_set(&error, (Location){source, 2, 5}, "unknown key");
    error_suggest(&error, STRING("scpoe"), &valid);
    error_fail(&error, "unknown name");
    error_suggest(&error, STRING("elephant"), &valid);
    Buffer out = {.arena = arena};
    error_render(&out, &error, "aat: ");
    assert_string_is(buffer_string(&out), "p.yaml:2:5: error: unknown key\n"
                                          "    é: {scpoe: \\x1b}\n"
                                          "        ^\n"
                                          "  hint: did you mean \"scope\"?\n"
                                          "aat: unknown name\n"
                                          "  hint: expected one of: cases, scope, skip\n");
}

RUN_TESTS(CASE(an_arena_releases_newest_first_and_zeroes_what_it_reuses),
          CASE(a_map_keeps_insertion_order_as_it_grows),
          CASE(seeds_and_hashes_are_the_same_in_every_release), CASE(dates_must_exist),
          CASE(timestamps_take_offsets_and_fractions), CASE(durations_need_units),
          CASE(paths_are_tidied_without_resolving_parents),
          CASE(a_source_reads_the_same_with_any_byte_order_mark),
          CASE(an_error_shows_the_line_a_caret_and_the_nearest_name))
