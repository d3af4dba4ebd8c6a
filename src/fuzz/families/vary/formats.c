/* For each format: valid values that are easy to mishandle, and near misses. Every host is under
 * .example, and every address in a documentation range. */
#include "base/clock.h"
#include "fuzz/families/vary/invent.h"
#include "fuzz/families/vary/meaning.h"
#include "fuzz/families/vary/variator.h"

enum { DAY_SECONDS = 24 * 60 * 60 };

#define USUAL VARIATION_PLAUSIBLE
#define ODD VARIATION_ODD
#define WRONG VARIATION_FORBIDDEN

/* In the texts of dates, {day} is a week from now, {past} a week ago, {year} next year and {leap}
 * the next leap year: many APIs refuse a date that is far off before they compute with it. */
static const Offer dates[] = {
    {"leap-day", USUAL, RANK_FIRST, "{leap}-02-29"},
    {"february-30", WRONG, RANK_FIRST, "{year}-02-30"},
    {"last-date", USUAL, RANK_FIRST, "9999-12-31"},
    {"first-date", ODD, RANK_SECOND, "0001-01-01"},
    {"month-end", ODD, RANK_SECOND, "{year}-01-31"},
    {"year-end", ODD, RANK_SECOND, "{year}-12-31"},
    {"past", USUAL, RANK_SECOND, "{past}"},
    {"today", USUAL, RANK_SECOND, "{today}"},
    {"not-a-date", WRONG, RANK_SECOND, "not-a-date"},
    {"with-time", WRONG, RANK_THIRD, "{day}T09:30:00Z"},
    {"before-1970", ODD, RANK_THIRD, "1969-12-31"},
    {"zero-date", WRONG, RANK_LAST, "0000-00-00"},
    {0},
};

static const Offer date_times[] = {
    {"no-zone", WRONG, RANK_FIRST, "{day}T09:30:00"},
    {"february-30", WRONG, RANK_FIRST, "{year}-02-30T09:30:00Z"},
    {"last-date", USUAL, RANK_FIRST, "9999-12-31T23:59:59Z"},
    {"offset", USUAL, RANK_FIRST, "{day}T23:30:00+05:45"},
    {"leap-day", USUAL, RANK_SECOND, "{leap}-02-29T09:30:00Z"},
    {"first-date", ODD, RANK_SECOND, "0001-01-01T00:00:00Z"},
    {"past-last-date", ODD, RANK_SECOND, "9999-12-31T23:59:59-12:00"},
    {"past", USUAL, RANK_SECOND, "{past}T09:30:00Z"},
    {"date-only", WRONG, RANK_SECOND, "{day}"},
    {"not-a-datetime", WRONG, RANK_SECOND, "not-a-datetime"},
    {"nanoseconds", ODD, RANK_SECOND, "{day}T09:30:00.123456789Z"},
    {"year-end", ODD, RANK_THIRD, "{year}-12-31T23:59:59Z"},
    {"before-first-date", ODD, RANK_THIRD, "0001-01-01T00:00:00+14:00"},
    {"before-1970", ODD, RANK_THIRD, "1969-12-31T23:59:59Z"},
    {"leap-second", ODD, RANK_THIRD, "2016-12-31T23:59:60Z"},
    {"hour-24", WRONG, RANK_LAST, "{day}T24:00:00Z"},
    {0},
};

static const Offer times[] = {
    {"hour-24", WRONG, RANK_FIRST, "24:00:00Z"},   {"midnight", USUAL, RANK_SECOND, "00:00:00Z"},
    {"day-end", USUAL, RANK_SECOND, "23:59:59Z"},  {"no-seconds", WRONG, RANK_SECOND, "09:30"},
    {"offset", ODD, RANK_THIRD, "23:30:00+05:45"}, {0},
};

static const Offer durations[] = {
    {"zero", USUAL, RANK_FIRST, "PT0S"},      {"huge", ODD, RANK_FIRST, "P9999999999D"},
    {"no-amount", WRONG, RANK_SECOND, "P"},   {"months", USUAL, RANK_SECOND, "P1Y2M"},
    {"negative", WRONG, RANK_THIRD, "-PT1H"}, {0},
};

static const Offer emails[] = {
    {"no-at", WRONG, RANK_FIRST, "aat.example"},
    {"plus-and-case", USUAL, RANK_SECOND, "First.O'Last+tag@Sub.AAT.example"},
    {"two-ats", ODD, RANK_SECOND, "\"a@b\"@aat.example"},
    {"not-ascii", ODD, RANK_SECOND, "zoë東@aat.example"},
    {"no-name", WRONG, RANK_THIRD, "@aat.example"},
    {"no-domain", WRONG, RANK_THIRD, "name@"},
    {0},
};

static const Offer uris[] = {
    {"no-scheme", WRONG, RANK_FIRST, "aat.example/path"},
    {"open-bracket", WRONG, RANK_FIRST, "https://[aat.example"},
    {"port-out-of-range", ODD, RANK_SECOND, "https://aat.example:99999/"},
    {"no-host", ODD, RANK_SECOND, "urn:example:aat"},
    {"every-part", USUAL, RANK_SECOND, "https://name:word@aat.example:8443/a%20b?c=d&c=e#f"},
    {"no-path", USUAL, RANK_THIRD, "https://aat.example"},
    {"bad-escape", WRONG, RANK_THIRD, "https://aat.example/%zz é\t"},
    {0},
};

static const Offer hosts[] = {
    {"empty-label", WRONG, RANK_FIRST, "a..aat.example"},
    {"long-label", WRONG, RANK_SECOND,
     "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.example"},
    {"not-ascii", WRONG, RANK_SECOND, "zoë.example"},
    {"with-port", WRONG, RANK_THIRD, "aat.example:99999"},
    {0},
};

static const Offer addresses[] = {
    {"octet-256", WRONG, RANK_FIRST, "192.0.2.256"},
    {"ipv6", ODD, RANK_SECOND, "2001:db8::1"},
    {"ipv4", ODD, RANK_SECOND, "192.0.2.255"},
    {"bad-prefix", WRONG, RANK_THIRD, "192.0.2.0/33"},
    {0},
};

static const Offer uuids[] = {
    {"not-a-uuid", WRONG, RANK_FIRST, "not-a-uuid"},
    {"nil", ODD, RANK_SECOND, "00000000-0000-0000-0000-000000000000"},
    {"not-hexadecimal", WRONG, RANK_SECOND, "zzzzzzzz-zzzz-4zzz-8zzz-zzzzzzzzzzzz"},
    {"upper-case", USUAL, RANK_THIRD, "FFFFFFFF-AAAA-4BBB-8CCC-DDDDDDDDDDDD"},
    {0},
};

static const Offer base64[] = {
    {"not-base64", WRONG, RANK_FIRST, "a!"},      {"not-text", USUAL, RANK_FIRST, "/wD+gA=="},
    {"text", USUAL, RANK_SECOND, "YWF0IGZ1eno="}, {"bad-padding", WRONG, RANK_SECOND, "YWF0Y"},
    {"empty-object", ODD, RANK_THIRD, "e30="},    {0},
};

static const Offer decimals[] = {
    {"zero", USUAL, RANK_FIRST, "0"},
    {"negative", ODD, RANK_FIRST, "-1"},
    {"not-a-number", ODD, RANK_FIRST, "not-a-number"},
    {"huge", ODD, RANK_SECOND, "99999999999999999999999999999999.99"},
    {"many-decimals", ODD, RANK_SECOND, "1.23456789"},
    {"nan", ODD, RANK_SECOND, "NaN"},
    {"exponent", ODD, RANK_THIRD, "1e999"},
    {"superscript", ODD, RANK_THIRD, "²"},
    {0},
};

static const Offer expressions[] = {
    {"unclosed", WRONG, RANK_FIRST, "(["},
    {"look-behind", ODD, RANK_SECOND, "(?<=a)b"},
    {0},
};

static const Offer binaries[] = {
    {"not-text", USUAL, RANK_FIRST, "\xFF\xFE\x80\x01"},
    {0},
};

static const Offer cursors[] = {
    {"base64-of-text", ODD, RANK_FIRST, "YWF0IGZ1eno="},
    {"base64-of-bytes", ODD, RANK_SECOND, "_wD-gA=="},
    {"base64-of-json", ODD, RANK_SECOND, "e30="},
    {"base64-of-number", ODD, RANK_THIRD, "LTE="},
    {0},
};

static const Offer time_zones[] = {
    {"unknown-zone", ODD, RANK_FIRST, "Atlantis/Nowhere"},
    {"far-east", USUAL, RANK_SECOND, "Pacific/Kiritimati"},
    {"region-only", ODD, RANK_THIRD, "Europe"},
    {0},
};

static const Offer languages[] = {
    {"unknown-language", ODD, RANK_FIRST, "zz-ZZ"},
    {"with-weights", USUAL, RANK_SECOND, "de-CH, fr;q=0.8, *;q=0.1"},
    {"bad-weight", ODD, RANK_SECOND, "en;q=high"},
    {0},
};

static const Offer currencies[] = {
    {"unknown-currency", ODD, RANK_FIRST, "ZZZ"},
    {"no-minor-unit", USUAL, RANK_SECOND, "JPY"},
    {0},
};

static const Offer ranges[] = {
    {"backwards", ODD, RANK_SECOND, "bytes=9-1"},
    {"open-start", ODD, RANK_SECOND, "bytes=-1"},
    {"past-the-end", ODD, RANK_SECOND, "bytes=99999999999999999999-"},
    {0},
};

static const Offer entity_tags[] = {
    {"any", USUAL, RANK_SECOND, "*"},
    {"weak-list", ODD, RANK_SECOND, "W/\"a\", \"b\""},
    {0},
};

static const Offer sort_orders[] = {
    {"unknown-field", ODD, RANK_FIRST, "-noSuchField"},
    {"sign-only", ODD, RANK_SECOND, "-"},
    {"with-direction", ODD, RANK_THIRD, "id:sideways,"},
    {0},
};

static const struct {
    const char *formats;
    const Offer *offers;
    bool is_loose; /* many servers take any text for it */
} tables[] = {
    {"date", dates},
    {"date-time datetime timestamp", date_times},
    {"time", times},
    {"duration", durations},
    {"email idn-email", emails},
    {"uri url iri uri-reference iri-reference", uris},
    {"hostname idn-hostname", hosts},
    {"ipv4 ipv6 ip cidr", addresses},
    {"uuid guid", uuids},
    {"byte base64", base64},
    {"decimal number double float", decimals, true},
    {"regex", expressions, true},
    {"binary", binaries, true},
    {"cursor", cursors, true},
    {"time-zone", time_zones, true},
    {"language", languages, true},
    {"currency", currencies, true},
    {"range", ranges, true},
    {"entity-tag", entity_tags, true},
    {"sort", sort_orders, true},
};

static String with_dates(Arena *arena, String text, int64_t now) {
    int64_t today = now / DAY_SECONDS;
    int year = date_from_days(today).year + 1;
    const struct {
        const char *mark;
        String text;
    } parts[] = {
        {"{today}", date_format(arena, date_from_days(today))},
        {"{day}", date_format(arena, date_from_days(today + 7))},
        {"{past}", date_format(arena, date_from_days(today - 7))},
        {"{year}", string_format(arena, "%d", year)},
        {"{leap}", string_format(arena, "%d", leap_year_from(year))},
    };
    for (size_t i = 0; i < COUNT_OF(parts) && string_contains(text, STRING("{")); i++)
        text = string_replace(arena, text, string_of(parts[i].mark), parts[i].text);
    return text;
}

bool offer_format(Variator *variator) {
    Arena *arena = variator->arena;
    String format = string_lower(arena, variator->site->view.format);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!word_is_one_of(format, tables[i].formats))
            continue;
        for (const Offer *row = tables[i].offers; row->name; row++)
            offer_string(variator, row->name, row->kind, row->rank,
                         with_dates(arena, string_of(row->text), variator->survey->basis->now));
        return !tables[i].is_loose;
    }
    return false;
}
