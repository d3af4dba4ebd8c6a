/* Values that suit a format, or a field's name where the schema leaves the value open. */
#include "base/clock.h"
#include "base/encoding.h"
#include "names/words.h"
#include "openapi/sample/sampler.h"

enum { DAY_SECONDS = 24 * 60 * 60, WORD_LENGTH = 8, RANDOM_DAYS = 400 };

#define FIXED_NOW INT64_C(1894708800) /* 2030-01-15, at noon */

/* In `text`, W is a random word, N a number from 1 to 254, and H a hexadecimal digit.
 * Text that starts with = stands for the value of that format. */
typedef struct {
    const char *keys; /* separated by spaces */
    const char *text;
} Hint;

static const Hint format_hints[] = {
    {"email idn-email", "W@aat.example"},
    {"hostname idn-hostname host domain", "W.example"},
    {"uri url iri uri-reference iri-reference uri-template uriref", "https://aat.example/W"},
    {"ipv4 ip ip-address", "192.0.2.N"},
    {"ipv6", "2001:db8::N"},
    {"cidr", "192.0.2.0/24"},
    {"mac", "00:00:5e:00:53:HH"},
    {"time", "09:30:00Z"},
    {"time-local partial-time", "09:30:00"},
    {"duration", "PTNM"},
    {"google-duration", "Ns"},
    {"int8 uint8", "1"},
    {"int16 int32 int64 uint16 uint32 uint64 integer decimal double float number", "N"},
    {"json-pointer", "/W"},
    {"relative-json-pointer", "0/W"},
    {"password", "Aa1!W-W"},
    {"json", "{}"},
    {"phone", "+12025550123"},
    {"bsonobjectid objectid", "HHHHHHHHHHHHHHHHHHHHHHHH"},
};

/* These apply whether or not names are asked for, since a server may try to reach any text. */
static const Hint address_hints[] = {
    {"email emails mail email_address", "=email"},
    {"url urls uri uris href link website homepage webhook callback endpoint", "=uri"},
    {"host hosts hostname domain fqdn host_name domain_name", "=hostname"},
    {"ip ips ipv4 ip_address", "=ipv4"},
    {"ipv6", "=ipv6"},
    {"cidr subnet", "=cidr"},
};

static const Hint name_hints[] = {
    {"uuid guid", "=uuid"},
    {"password passphrase secret", "=password"},
    {"phone telephone mobile phone_number", "=phone"},
    {"date birthday day", "=date"},
    {"at time timestamp datetime since until before after", "=date-time"},
    {"color colour", "#HHHHHH"},
    {"currency currency_code", "USD"},
    {"country country_code", "US"},
    {"language lang language_code", "en"},
    {"locale", "en-US"},
    {"timezone tz time_zone", "UTC"},
    {"zip zipcode postcode zip_code postal_code", "12345"},
    {"version", "1.0.N"},
    {"filename filepath file_name file_path", "W.txt"},
    {"mimetype mime_type content_type media_type", "text/plain"},
    {"cron", "0 0 1 1 *"},
    {"base64", "=byte"},
};

static const Hint number_hints[] = {
    {"limit size per_page max_results", "10"},
    {"offset skip", "0"},
    {"year", "2030"},
    {"age", "30"},
    {"port", "8080"},
    {"price amount total", "10"},
    {"ttl timeout duration seconds", "600"},
};

String sample_word(Sampler *sampler, size_t length) {
    String word = random_text(sampler->arena, sampler->random,
                              "abcdefghijklmnopqrstuvwxyz0123456789", length);
    if (length == 0 || ascii_is_letter(word.bytes[0]))
        return word;
    String letter = random_text(sampler->arena, sampler->random, "abcdefghij", 1);
    return string_concat(sampler->arena, letter, string_slice(word, 1, NOT_FOUND));
}

/* endsAt, ends-at and ENDS_AT all give _ends_at_. */
static String marked_words(Arena *arena, String name) {
    Buffer words = {.arena = arena};
    buffer_add_byte(&words, '_');
    StringList parts = name_words(arena, name);
    LIST_EACH (const String, part, &parts) {
        buffer_add(&words, *part);
        buffer_add_byte(&words, '_');
    }
    return buffer_string(&words);
}

static bool is_last_word(String words, String key) {
    String before = string_slice(words, 0, words.length - 1);
    return before.length > key.length && string_ends_with(before, key) &&
           before.bytes[before.length - key.length - 1] == '_';
}

static const char *find_hint(const Hint *hints, size_t count, String subject,
                             bool (*matches)(String subject, String key)) {
    for (size_t i = 0; i < count; i++) {
        String keys = string_of(hints[i].keys);
        for (String key; string_next_piece(&keys, ' ', &key);)
            if (matches(subject, key))
                return hints[i].text;
    }
    return NULL;
}

static String expand(Sampler *sampler, const Slot *slot, const char *text) {
    if (!text)
        return (String){0};
    if (text[0] == '=')
        return hint_for_format(sampler, slot, string_of(text + 1));
    Buffer out = {.arena = sampler->arena};
    for (; *text; text++) {
        if (*text == 'W')
            buffer_add(&out, sample_word(sampler, WORD_LENGTH));
        else if (*text == 'N')
            buffer_add_integer(&out, (int64_t)random_below(sampler->random, 254) + 1);
        else if (*text == 'H')
            buffer_add(&out, random_text(sampler->arena, sampler->random, "0123456789abcdef", 1));
        else
            buffer_add_byte(&out, *text);
    }
    return buffer_string(&out);
}

/* So that a range starts before it ends, and what expires has not yet. */
static int64_t days_from_now(Sampler *sampler, const Slot *slot) {
    static const Hint offsets[] = {
        {"_birth _dob_", "-10950"},
        {"_end _until_ _to_ _before_ _expir _due_ _deadline_ _finish _max_ _out_ _checkout_", "7"},
        {"_since_ _after_ _created_ _updated_ _modified_", "-1"},
    };
    String words = marked_words(sampler->arena, slot->name);
    const char *offset = find_hint(offsets, COUNT_OF(offsets), words, string_contains);
    int64_t days;
    if (!sampler->options->use_names || !string_to_int64(string_of(offset), &days))
        days = 1;
    if (slot->size == SAMPLE_RANDOM)
        days += (int64_t)random_below(sampler->random, RANDOM_DAYS);
    return days + (int64_t)slot->variant;
}

String hint_for_format(Sampler *sampler, const Slot *slot, String format) {
    Arena *arena = sampler->arena;
    if (!format.length)
        return (String){0};
    if (string_is_fold(format, "uuid") || string_is_fold(format, "guid"))
        return random_uuid(arena, sampler->random);
    if (string_is(format, "byte") || string_is(format, "base64"))
        return base64_encode(arena, sample_word(sampler, WORD_LENGTH + 1));
    if (!string_contains_fold(format, STRING("date")) && !string_is_fold(format, "timestamp"))
        return expand(sampler, slot,
                      find_hint(format_hints, COUNT_OF(format_hints), format, string_equal_fold));
    int64_t now = sampler->options->now ? sampler->options->now : FIXED_NOW;
    String moment = timestamp_format(arena, now + days_from_now(sampler, slot) * DAY_SECONDS);
    return string_contains_fold(format, STRING("time"))
               ? moment
               : string_slice(moment, 0, string_find_byte(moment, 'T', 0));
}

String hint_for_name(Sampler *sampler, const Slot *slot) {
    if (!slot->name.length)
        return (String){0};
    String words = marked_words(sampler->arena, slot->name);
    const char *text = find_hint(address_hints, COUNT_OF(address_hints), words, is_last_word);
    if (!text && sampler->options->use_names)
        text = find_hint(name_hints, COUNT_OF(name_hints), words, is_last_word);
    return expand(sampler, slot, text);
}

const char *hint_for_number(Sampler *sampler, const Slot *slot) {
    String words = marked_words(sampler->arena, slot->name);
    /* A small number could be the ID of somebody's data. This one still fits in 32 bits. */
    if (is_last_word(words, STRING("id")) || is_last_word(words, STRING("ids")))
        return text_format(sampler->arena, "19%s",
                           random_text(sampler->arena, sampler->random, "0123456789", 8).bytes);
    return sampler->options->use_names
               ? find_hint(number_hints, COUNT_OF(number_hints), words, is_last_word)
               : NULL;
}
