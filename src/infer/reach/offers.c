#include "infer/reach/offers.h"

#include "data/number.h"
#include "names/lexicon.h"
#include "names/words.h"
#include "openapi/pattern_sample.h"

enum { OFFER_LIMIT = 8, LONGEST_OFFER = 80, LONGEST_RANDOM = 64, LARGEST_BOUND = 1000000000 };

/* The token at or after `*at`, which is moved past it. Empty at the end. */
static String next_token(String text, size_t *at) {
    size_t start = *at;
    for (bool is_inside = false; *at < text.length; ++*at) {
        char c = text.bytes[*at];
        bool belongs = ascii_is_alphanumeric(c) || ascii_is_one_of(c, "_-+.#/");
        if (is_inside && !belongs)
            break;
        is_inside = belongs;
        start = belongs ? start : *at + 1;
    }
    String token = string_slice(text, start, *at);
    token.length -= token.length > 1 && string_ends_with(token, STRING("."));
    return token;
}

static void offer_of_any_length(Arena *arena, StringList *offers, String text) {
    LIST_EACH (const String, known, offers)
        if (string_equal(*known, text))
            return;
    if (offers->count < OFFER_LIMIT)
        LIST_PUSH(arena, offers, text);
}

static void offer(Arena *arena, StringList *offers, String text) {
    if (text.length > 0 && text.length <= LONGEST_OFFER)
        offer_of_any_length(arena, offers, text);
}

/* Where the members of a list start; or NOT_FOUND. */
static size_t find_list(Arena *arena, String text) {
    String lower = string_lower(arena, text);
    for (String rest = STRING(OFFER_PHRASES), opening; string_next_piece(&rest, '|', &opening);) {
        size_t at = string_find(lower, opening, 0);
        if (at != NOT_FOUND)
            return at + opening.length;
    }
    return NOT_FOUND;
}

bool offers_are_listed(Arena *arena, String text) {
    return find_list(arena, text) != NOT_FOUND;
}

StringList offers_quoted(Arena *arena, String text) {
    StringList offers = {0}, earlier = {0};
    size_t list = find_list(arena, text);
    bool follows_member = false;
    for (size_t at = 0; at < text.length; at++) {
        size_t end = ascii_is_one_of(text.bytes[at], "'\"`") &&
                             (at == 0 || !ascii_is_letter(text.bytes[at - 1]))
                         ? string_find_byte(text, text.bytes[at], at + 1)
                         : NOT_FOUND;
        if (end == NOT_FOUND)
            continue;
        offer(arena, list != NOT_FOUND && at < list ? &earlier : &offers,
              string_slice(text, at + 1, end));
        at = end;
    }
    for (size_t at = list; at < text.length;) {
        String token = next_token(text, &at), after = string_slice(text, at, NOT_FOUND);
        bool is_joint = string_is(token, "or") || string_is(token, "and");
        bool goes_on = ascii_is_one_of(string_byte_at(after, 0), ",|") ||
                       string_starts_with(after, STRING(" or ")) ||
                       string_starts_with(after, STRING(" |"));
        bool is_in_brackets =
            string_find_byte(text, '[', list) < at && string_find_byte(text, ']', at) != NOT_FOUND;
        bool is_alone = after.length == 0 && offers.count == 0;
        String before = string_slice(text, 0, (size_t)(token.bytes - text.bytes));
        bool is_bullet = string_ends_with(before, STRING("* "));
        if (!is_joint && (is_bullet || goes_on || follows_member || is_in_brackets || is_alone))
            offer(arena, &offers, token);
        follows_member = goes_on || (follows_member && is_joint);
    }
    LIST_EACH (const String, quoted, &earlier)
        offer(arena, &offers, *quoted);
    return offers;
}

/* One grey pixel, in base64. */
#define SMALL_PNG                                                                                  \
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNo"                                 \
    "AAAAggCBd81ytgAAAABJRU5ErkJggg=="

/* Any 32 bytes pass for an Ed25519 public key, and nobody has the private key of random ones. */
#define SSH_KEY "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIA{{random 42}}"

/* Hosts are under .example, or example.com for a validator that knows the top-level domains, and
 * addresses in the documentation ranges, so that none is anyone's. */
static const struct {
    const char *phrases; /* between commas */
    const char *values;  /* between bars */
} formats[] = {
    {"duration,ttl,timeout,period,interval,retention", "86400s|24h|P1D|3600|60s"},
    {"uuid,guid", "{{uuid}}"},
    {"email,e mail", "aat{{random 8}}@aat.example|aat{{random 8}}@example.com"},
    {"url,uri,endpoint", "https://aat.example/{{random 8}}"},
    {"dn,dns,fqdn,hostname,host,domain,canonical",
     "aat{{random 8}}.example|aat{{random 8}}.example."},
    {"cidr,netmask,subnet", "192.0.2.0/24"},
    {"ip,ipv4,ip address", "192.0.2.1"},
    {"ipv6", "2001:db8::1"},
    {"ssh,openssh", SSH_KEY},
    {"image,avatar,photo,picture,logo,png", SMALL_PNG "|data:image/png;base64," SMALL_PNG},
    {"base64", "YWF0{{random 12 lower}}"},
    {"hex,hexadecimal,sha,sha1,sha256",
     "{{random 24 hex}}|{{random 40 hex}}|{{random 64 hex}}|{{random 32 hex}}"},
    {"cron,crontab", "0 0 1 1 *|0 0 0 1 1 *"},
    {"timezone,time zone,tz", "UTC"},
    {"future", "{{now + 7 days}}|{{today + 7 days}}"},
    {"past", "{{now - 7 days}}|{{today - 7 days}}"},
    {"rfc3339,rfc 3339,iso8601,iso 8601,datetime,timestamp,time",
     "{{now + 1 day}}|{{now - 1 day}}|12:00|12:00:00"},
    {"date,yyyy", "{{today + 1 day}}|{{now + 1 day}}|{{today - 1 day}}"},
    {"color,colour", "#336699|336699|blue"},
    {"semver,version", "1.0.0|1"},
    {"currency", "USD|usd"},
    {"country", "US|USA"},
    {"language,locale", "en|en-US"},
    {"phone,e164", "+12025550123"},
    {"password,passphrase", "Aat-{{random 12}}-9Z!"},
    {"json", "{}|[]|{\"aat\": \"{{random 9}}\"}"},
    {"mime,media type,content type", "text/plain|application/json"},
    {"lowercase,lower case,alphanumeric,letter", "aat{{random 9 lower}}"},
    {"uppercase,upper case", "AAT{{random 9 upper}}"},
    {"slash,absolute", "/aat{{random 9}}|aat{{random 9}}/"},
    {"integer,int,int32,int64,numeric,number,digit,positive", "1|{{random 9 digits}}"},
};

StringList offers_by_format(Arena *arena, String text) {
    StringList offers = {0};
    const char *words = words_of(arena, text);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        bool is_named = false;
        for (String rest = string_of(formats[i].phrases), phrase;
             !is_named && string_next_piece(&rest, ',', &phrase);)
            is_named = words_contain(words, string_to_text(arena, phrase));
        for (String rest = string_of(formats[i].values), value;
             is_named && string_next_piece(&rest, '|', &value);)
            offer_of_any_length(arena, &offers, value);
    }
    return offers;
}

/* The middle of the first two numbers, and then each of them and its neighbours. */
static size_t find_amounts(String text, int64_t amounts[static OFFER_LIMIT]) {
    int64_t bounds[2];
    size_t found = 0, count = 0;
    for (size_t at = 0; at < text.length && found < COUNT_OF(bounds);) {
        String token = next_token(text, &at);
        if (number_is_valid(token) && number_to_double(token) < LARGEST_BOUND &&
            number_to_double(token) > -LARGEST_BOUND)
            bounds[found++] = (int64_t)number_to_double(token);
    }
    if (found == 2)
        amounts[count++] = (bounds[0] + bounds[1]) / 2;
    for (size_t i = 0; i < found; i++) {
        amounts[count++] = bounds[i] + 1;
        amounts[count++] = bounds[i];
        amounts[count++] = bounds[i] - 1;
    }
    return count;
}

static String text_of_length(Arena *arena, int64_t length) {
    int64_t random = length < LONGEST_RANDOM ? length : LONGEST_RANDOM;
    return length < 1 || length > LONGEST_OFFER
               ? STRING("")
               : string_format(arena, "{{random %lld lower}}%s", (long long)random,
                               string_repeat(arena, STRING("a"), (size_t)(length - random)).bytes);
}

StringList offers_by_bounds(Arena *arena, String text) {
    static const struct {
        const char *word;
        long long seconds;
    } units[] = {{"minute", 60},   {"hour", 3600},     {"day", 86400},
                 {"week", 604800}, {"month", 2678400}, {"year", 31622400}};
    StringList offers = {0};
    int64_t amounts[OFFER_LIMIT];
    const char *words = words_of(arena, text);
    long long unit = 0;
    for (size_t i = 0; i < COUNT_OF(units) && unit == 0; i++)
        unit = words_use(words, units[i].word) ? units[i].seconds : 0;
    char sign = words_use(words, PAST_WORDS) ? '-' : '+';
    for (size_t i = 0, count = find_amounts(text, amounts); i < count; i++) {
        long long amount = amounts[i], seconds = amount * unit;
        if (words_use(words, LENGTH_WORDS)) {
            offer(arena, &offers, text_of_length(arena, amount));
            continue;
        }
        if (seconds >= 86400)
            offer(arena, &offers,
                  string_format(arena, "{{today %c %lld days}}", sign, seconds / 86400));
        if (seconds > 0) {
            offer(arena, &offers,
                  string_format(arena, "{{now %c %lld minutes}}", sign, seconds / 60));
            offer(arena, &offers, string_format(arena, "%llds", seconds));
        }
        offer(arena, &offers, string_format(arena, "%lld", amount));
    }
    return offers;
}

StringList offers_by_pattern(Arena *arena, String text) {
    StringList offers = {0};
    size_t start = string_find_byte(text, '^', 0), end = string_find_last_byte(text, '$');
    if (start == NOT_FOUND || end == NOT_FOUND || end < start)
        return offers;
    SchemaPattern pattern = {.text = string_slice(text, start, end + 1)};
    pattern.regex =
        regex_compile(arena, pattern.text, REGEX_ECMA, NO_LOCATION, &(Error){.arena = arena});
    Random random = random_unseeded();
    String sample;
    if (pattern.regex &&
        pattern_sample(arena, &pattern, (SchemaRange){.min = 1, .max = LONGEST_RANDOM}, 12, &random,
                       &sample) &&
        !string_contains(sample, STRING("{{")))
        offer(arena, &offers, sample);
    return offers;
}

StringList offers_of_media(Arena *arena, String text) {
    StringList offers = {0};
    for (size_t at = 0; at < text.length;) {
        String token = next_token(text, &at), type, subtype;
        if (string_cut(token, '/', &type, &subtype) && subtype.length > 0 &&
            word_is_one_of(type, "application text image multipart"))
            offer(arena, &offers, token);
    }
    return offers;
}
