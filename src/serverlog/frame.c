#include "serverlog/frame.h"

#define LONGEST_FRAME 2048

static bool take_prefix(String *text, const char *prefix) {
    bool has_it = string_starts_with(*text, string_of(prefix));
    if (has_it)
        *text = string_slice(*text, strlen(prefix), NOT_FOUND);
    return has_it;
}

static bool cut_at(String text, const char *separator, String *before, String *after) {
    size_t at = string_find(text, string_of(separator), 0);
    if (at == NOT_FOUND)
        return false;
    *before = string_slice(text, 0, at);
    *after = string_slice(text, at + strlen(separator), NOT_FOUND);
    return true;
}

static bool take_number(String *text, uint32_t *number) {
    size_t end = string_skip_digits(*text, 0);
    uint64_t value = 0;
    if (!string_to_uint64(string_slice(*text, 0, end), &value) || value > UINT32_MAX)
        return false;
    *number = (uint32_t)value;
    *text = string_slice(*text, end, NOT_FOUND);
    return true;
}

static bool drop_last_number(String *text, uint32_t *number) {
    size_t colon = string_find_last_byte(*text, ':');
    if (colon == NOT_FOUND || colon == 0)
        return false;
    String digits = string_slice(*text, colon + 1, NOT_FOUND);
    uint32_t value = 0;
    if (!take_number(&digits, &value) || digits.length > 0)
        return false;
    *number = value;
    text->length = colon;
    return true;
}

bool frame_parse_place(String text, Frame *frame) {
    if (!drop_last_number(&text, &frame->line))
        return false;
    drop_last_number(&text, &frame->line);
    take_prefix(&text, "file://");
    take_prefix(&text, "./");
    frame->file = text;
    return true;
}

bool runtime_of_file(String file, Runtime *runtime) {
    static const struct {
        const char *extension;
        Runtime runtime;
    } rows[] = {{".py", RUNTIME_PYTHON}, {".go", RUNTIME_GO},      {".java", RUNTIME_JAVA},
                {".kt", RUNTIME_JAVA},   {".scala", RUNTIME_JAVA}, {".js", RUNTIME_NODE},
                {".mjs", RUNTIME_NODE},  {".cjs", RUNTIME_NODE},   {".ts", RUNTIME_NODE},
                {".rb", RUNTIME_RUBY},   {".cs", RUNTIME_DOTNET},  {".php", RUNTIME_PHP},
                {".rs", RUNTIME_RUST}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (string_ends_with(file, string_of(rows[i].extension))) {
            *runtime = rows[i].runtime;
            return true;
        }
    }
    return false;
}

/* File "/app/cart.py", line 12, in total */
static bool parse_python(String text, Frame *frame) {
    *frame = (Frame){.runtime = RUNTIME_PYTHON};
    if (!take_prefix(&text, "File \"") || !cut_at(text, "\", line ", &frame->file, &text) ||
        !take_number(&text, &frame->line))
        return false;
    if (take_prefix(&text, ", in "))
        frame->function = text;
    return true;
}

/* at total (/app/cart.js:12:5), at /app/cart.js:12:5, at JSON.parse (<anonymous>); and Rust's
 * at ./src/cart.rs:12:5 */
static bool parse_node(String text, Frame *frame) {
    *frame = (Frame){.runtime = RUNTIME_NODE};
    /* An error's own properties open on its last frame. */
    if (string_ends_with(text, STRING(" {")) || string_ends_with(text, STRING("),")))
        text = string_trim(string_slice(text, 0, text.length - 1));
    take_prefix(&text, "async ");
    String place = text;
    if (string_ends_with(text, STRING(")")) && cut_at(text, " (", &frame->function, &place))
        place.length--;
    if (string_is(place, "<anonymous>") || string_is(place, "native") ||
        string_starts_with(place, STRING("index ")))
        return true;
    /* "at 10:22:48" is a time. */
    if (!frame_parse_place(place, frame) ||
        string_skip_digits(frame->file, 0) == frame->file.length)
        return false;
    if (string_ends_with(frame->file, STRING(".rs")))
        frame->runtime = RUNTIME_RUST;
    return frame->function.length > 0 || !string_contains(place, STRING(" ")) ||
           place.bytes[0] == '/';
}

/* at java.base/shop.Cart.total(Cart.java:12) ~[shop.jar], and
 * at Shop.Cart.Total(Int32 id) in /app/Cart.cs:line 12 */
static bool parse_method(String text, Frame *frame) {
    *frame = (Frame){.runtime = RUNTIME_JAVA};
    String name, inside, after, number;
    if (!string_cut(text, '(', &name, &text) || !string_cut(text, ')', &inside, &after) ||
        name.length == 0 || string_contains(name, STRING(" ")))
        return false;
    size_t slash = string_find_last_byte(name, '/');
    frame->function = slash == NOT_FOUND ? name : string_slice(name, slash + 1, NOT_FOUND);
    Runtime runtime = RUNTIME_DOTNET;
    if (frame_parse_place(inside, frame) || string_is(inside, "Native Method") ||
        string_is(inside, "Unknown Source") || string_is(inside, "<generated>") ||
        runtime_of_file(inside, &runtime))
        return true;
    frame->runtime = RUNTIME_DOTNET;
    if (cut_at(text, ") in ", &inside, &after) && cut_at(after, ":line ", &frame->file, &number))
        take_number(&number, &frame->line);
    return string_contains(name, STRING(".")) || string_starts_with(name, STRING("lambda_method"));
}

/* #0 /app/Cart.php(12): Cart->total(), #1 [internal function]: f(), #2 {main} */
static bool parse_php(String text, Frame *frame) {
    *frame = (Frame){.runtime = RUNTIME_PHP};
    uint32_t depth = 0;
    String place, call, arguments;
    if (!take_prefix(&text, "#") || !take_number(&text, &depth) || !take_prefix(&text, " "))
        return false;
    if (string_starts_with(text, STRING("{main}")))
        return true;
    if (take_prefix(&text, "[internal function]: ")) {
        string_cut(text, '(', &frame->function, &arguments);
        return true;
    }
    if (!cut_at(text, "): ", &place, &call))
        return false;
    size_t open = string_find_last_byte(place, '(');
    if (open == NOT_FOUND)
        return false;
    String number = string_slice(place, open + 1, NOT_FOUND);
    frame->file = string_slice(place, 0, open);
    string_cut(call, '(', &frame->function, &arguments);
    return take_number(&number, &frame->line);
}

/* from app/cart.rb:12:in 'Cart#total', or before 3.4 :in `total' */
static bool parse_ruby(String text, Frame *frame, String *rest) {
    *frame = (Frame){.runtime = RUNTIME_RUBY};
    String place, label;
    if (!cut_at(text, ":in ", &place, &label) ||
        !(take_prefix(&label, "'") || take_prefix(&label, "`")) ||
        !string_cut(label, '\'', &frame->function, rest))
        return false;
    take_prefix(&place, "from ");
    take_prefix(rest, ": ");
    /* Rails shortens a gem's path to "rack (3.0.8) lib/rack.rb". Other words are a log's own. */
    size_t space = string_find_last_byte(place, ' ');
    if (space != NOT_FOUND && !string_contains(place, STRING(") lib/")) && place.bytes[0] != '/')
        place = string_slice(place, space + 1, NOT_FOUND);
    return frame_parse_place(place, frame);
}

/* /app/cart.go:12 +0x1e, /app/cart.go:12 (0x4857f1); and, from JSON, a bare /app/Cart.php:12 */
static bool parse_bare_place(String text, Frame *frame) {
    *frame = (Frame){0};
    String place, after;
    take_prefix(&text, "->");
    string_cut(string_trim(text), ' ', &place, &after);
    if (after.length > 0 && !string_starts_with(after, STRING("+0x")) &&
        !string_starts_with(after, STRING("(0x")) && !string_starts_with(after, STRING("fp=")))
        return false;
    if (!frame_parse_place(place, frame) || string_contains(place, STRING("=")))
        return false;
    /* Go's assembly. */
    frame->runtime = RUNTIME_GO;
    return string_ends_with(frame->file, STRING(".s")) ||
           (runtime_of_file(frame->file, &frame->runtime) &&
            (frame->runtime == RUNTIME_GO || frame->runtime == RUNTIME_PHP));
}

bool frame_parse(String line, Frame *frame, String *rest) {
    String text = string_trim(string_slice(line, 0, LONGEST_FRAME));
    *rest = STRING("");
    if (take_prefix(&text, "at "))
        return parse_method(text, frame) || parse_node(text, frame);
    if (parse_python(text, frame) || parse_php(text, frame) || parse_bare_place(text, frame))
        return true;
    if (!parse_ruby(text, frame, rest))
        return false;
    /* The message may run past LONGEST_FRAME. */
    if (rest->length > 0)
        rest->length = (size_t)(line.bytes + line.length - rest->bytes);
    return true;
}
