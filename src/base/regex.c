#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { STEP_LIMIT = 1000000, HEAP_LIMIT_KILOBYTES = 32 * 1024 };

struct Regex {
    pcre2_code *code;
    pcre2_match_context *limits;
};

/* What ECMA-262 means by \s. PCRE2's is ASCII unless \d and \w become Unicode too. */
#define ECMA_SPACES "\\t-\\r\\p{Zs}\\u2028\\u2029\\ufeff"

/* ECMA-262 spells out general categories, which PCRE2 knows only by their short names. */
static String short_property(String name) {
    static const char *const names[][2] = {
        {"Letter", "L"},
        {"Lowercase_Letter", "Ll"},
        {"Uppercase_Letter", "Lu"},
        {"Mark", "M"},
        {"Number", "N"},
        {"Decimal_Number", "Nd"},
        {"digit", "Nd"},
        {"Punctuation", "P"},
        {"punct", "P"},
        {"Symbol", "S"},
        {"Separator", "Z"},
        {"Space_Separator", "Zs"},
        {"Control", "Cc"},
        {"Currency_Symbol", "Sc"},
        {"Other_Letter", "Lo"},
    };
    String key, value;
    if (string_cut(name, '=', &key, &value) &&
        (string_is(key, "General_Category") || string_is(key, "gc")))
        name = value;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_is(name, names[i][0]))
            return string_of(names[i][1]);
    return name;
}

static bool is_class_escape(String text) {
    return text.length >= 2 && text.bytes[0] == '\\' && text.bytes[1] != '\0' &&
           strchr("dDwWsSpP", text.bytes[1]);
}

/* Copies the escape that `rest` starts with, and returns its length. */
static size_t translate_escape(Buffer *out, String rest, RegexDialect dialect, bool in_class) {
    size_t close = string_find_byte(rest, '}', 0);
    if (ascii_lower(rest.bytes[1]) == 'p' && close != NOT_FOUND && rest.bytes[2] == '{') {
        buffer_add(out, string_slice(rest, 0, 3));
        buffer_add(out, short_property(string_slice(rest, 3, close)));
        buffer_add_byte(out, '}');
        return close + 1;
    }
    if (rest.bytes[1] == 'Q') {
        String quoted = string_slice(rest, 0, string_find(rest, STRING("\\E"), 0));
        buffer_add(out, quoted);
        return quoted.length;
    }
    if (dialect == REGEX_ECMA && rest.bytes[1] == 's')
        buffer_add_text(out, in_class ? ECMA_SPACES : "[" ECMA_SPACES "]");
    else if (dialect == REGEX_ECMA && rest.bytes[1] == 'S' && !in_class)
        buffer_add_text(out, "[^" ECMA_SPACES "]");
    else
        buffer_add(out, string_slice(rest, 0, 2));
    return 2;
}

static bool starts_lookaround(String rest) {
    return string_starts_with(rest, STRING("(?=")) || string_starts_with(rest, STRING("(?!")) ||
           string_starts_with(rest, STRING("(?<=")) || string_starts_with(rest, STRING("(?<!"));
}

/* Rewrites the few constructs that PCRE2 reads otherwise than the dialect does. */
static String translate(Arena *arena, String pattern, RegexDialect dialect, bool *looks_around) {
    Buffer out = {.arena = arena};
    bool in_class = false, after_class_escape = false;
    for (size_t i = 0; i < pattern.length;) {
        String rest = string_slice(pattern, i, NOT_FOUND);
        char c = rest.bytes[0];
        size_t taken = 1;
        if (c == '\\' && rest.length > 1) {
            taken = translate_escape(&out, rest, dialect, in_class);
        } else if (in_class && string_starts_with(rest, STRING("[:")) &&
                   string_contains(string_slice(rest, 0, 12), STRING(":]"))) {
            taken = string_find(rest, STRING(":]"), 0) + 2;
            buffer_add(&out, string_slice(rest, 0, taken));
        } else if (in_class && c == '-' &&
                   (after_class_escape || is_class_escape(string_slice(rest, 1, NOT_FOUND)))) {
            /* Both dialects take the hyphen of [\w-.] literally; PCRE2 calls it a bad range. */
            buffer_add_text(&out, "\\-");
        } else {
            *looks_around |= !in_class && starts_lookaround(rest);
            in_class = c == '[' || (in_class && c != ']');
            buffer_add_byte(&out, c);
        }
        after_class_escape = is_class_escape(rest);
        i += taken;
    }
    return buffer_string(&out);
}

static void regex_release(void *resource) {
    Regex *regex = resource;
    pcre2_code_free(regex->code);
    pcre2_match_context_free(regex->limits);
}

static pcre2_code *compile(String pattern, RegexDialect dialect, int *problem) {
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY |
                       PCRE2_NEVER_BACKSLASH_C | PCRE2_NEVER_UCP;
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    if (!context)
        out_of_memory();
    if (dialect == REGEX_ECMA) {
        options |= PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF;
        pcre2_set_compile_extra_options(context,
                                        PCRE2_EXTRA_ALT_BSUX | PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    }
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length, options, problem,
                                     &offset, context);
    pcre2_compile_context_free(context);
    return code;
}

const Regex *regex_compile(Arena *arena, String pattern, RegexDialect dialect, Location location,
                           Error *error) {
    int problem;
    bool looks_around = false;
    pcre2_code *code =
        compile(translate(arena, pattern, dialect, &looks_around), dialect, &problem);
    PCRE2_UCHAR reason[160] = "project patterns are RE2, which has no lookaround or backreferences";
    uint32_t backreferences = 0;
    if (code)
        pcre2_pattern_info(code, PCRE2_INFO_BACKREFMAX, &backreferences);
    else
        pcre2_get_error_message(problem, reason, sizeof reason);
    if (!code || (dialect == REGEX_RE2 && (looks_around || backreferences > 0))) {
        pcre2_code_free(code);
        error_set(error, location, "pattern %s does not compile: %s",
                  string_quote(error->arena, pattern), (const char *)reason);
        return NULL;
    }

    Regex *regex = ARENA_NEW(arena, Regex);
    *regex = (Regex){code, pcre2_match_context_create(NULL)};
    if (!regex->limits)
        out_of_memory();
    pcre2_set_match_limit(regex->limits, STEP_LIMIT);
    pcre2_set_heap_limit(regex->limits, HEAP_LIMIT_KILOBYTES);
    arena_defer(arena, regex_release, regex);
    return regex;
}

RegexResult regex_match(const Regex *regex, String text) {
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    if (!data)
        out_of_memory();
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.bytes ? text.bytes : "");
    int result = pcre2_match(regex->code, subject, text.length, 0, 0, data, regex->limits);
    pcre2_match_data_free(data);
    if (result >= 0)
        return REGEX_MATCH;
    return result == PCRE2_ERROR_NOMATCH ? REGEX_NO_MATCH : REGEX_LIMIT_HIT;
}
