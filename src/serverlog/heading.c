#include "serverlog/heading.h"

static bool is_name_byte(char c) {
    return ascii_is_word(c, "_.$\\");
}

/* The end of the qualified name that starts at `at`. */
static size_t skip_name(String text, size_t at) {
    while (at < text.length) {
        if (string_starts_with(string_slice(text, at, NOT_FOUND), STRING("::")))
            at += 2;
        else if (is_name_byte(text.bytes[at]))
            at++;
        else
            break;
    }
    return at;
}

static bool starts(String text, const char *prefix) {
    return string_starts_with(text, string_of(prefix));
}

/* Whether its last part is a class's: shop.errors.OutOfStock, ActiveRecord::RecordNotFound. */
static bool is_qualified_class(String name) {
    size_t at = name.length;
    while (at > 0 && name.bytes[at - 1] != '.' && name.bytes[at - 1] != ':' &&
           name.bytes[at - 1] != '\\')
        at--;
    /* In local.ERROR it is a level. */
    return at > 0 && at + 1 < name.length && ascii_lower(name.bytes[at]) != name.bytes[at] &&
           ascii_upper(name.bytes[name.length - 1]) != name.bytes[name.length - 1];
}

static bool is_exception_name(String name, bool is_first) {
    return string_ends_with(name, STRING("Error")) || string_ends_with(name, STRING("Exception")) ||
           (is_first && (is_qualified_class(name) || string_is(name, "error")));
}

/* What may follow the name: ": m", " [CODE]: m", " (500): m", "(code: 0): m", " (m):" or " - m:".
 */
static bool read_message(String after, String *message) {
    size_t colon = string_find(after, STRING(": "), starts(after, "(code: ") ? 7 : 0);
    bool has_code = (starts(after, " [") || starts(after, "(code: ") || starts(after, " (0x") ||
                     (starts(after, " (") && string_skip_digits(after, 2) > 2)) &&
                    colon != NOT_FOUND;
    if (has_code)
        *message = string_slice(after, colon + 2, NOT_FOUND);
    else if (starts(after, " (") && string_ends_with(after, STRING("):")))
        *message = string_slice(after, 2, after.length - 2);
    else if (starts(after, " - "))
        *message = string_slice(after, 3, after.length - string_ends_with(after, STRING(":")));
    else if (after.length == 0 || starts(after, ":"))
        *message = string_trim(string_slice(after, 1, NOT_FOUND));
    else
        return false;
    return true;
}

/* Ruby's "message (Type)". */
static bool parse_trailing_type(String line, Heading *heading) {
    size_t open = string_find_last_byte(line, '(');
    if (open == NOT_FOUND || open == 0 || line.bytes[open - 1] != ' ' ||
        skip_name(line, open + 1) != line.length - 1 || !string_ends_with(line, STRING(")")))
        return false;
    String type = string_slice(line, open + 1, line.length - 1);
    if (!is_exception_name(type, true))
        return false;
    size_t level = string_find(line, STRING(" -- : "), 0);
    *heading = (Heading){.type = type,
                         .message = string_slice(line, level < open ? level + 6 : 0, open - 1)};
    return true;
}

bool heading_parse(String line, Heading *heading) {
    line = string_trim(line);
    if (parse_trailing_type(line, heading))
        return true;
    for (size_t at = 0; at < line.length; at++) {
        size_t end = skip_name(line, at);
        String before = string_slice(line, 0, at);
        heading->type = string_slice(line, at, end);
        bool is_first = at == 0 || string_ends_with(before, STRING("Uncaught ")) ||
                        string_ends_with(before, STRING("[object] ("));
        if (is_exception_name(heading->type, is_first) &&
            read_message(string_slice(line, end, NOT_FOUND), &heading->message))
            return true;
        at = end;
    }
    /* A class of the application's own, with any name. */
    size_t end = skip_name(line, 0);
    *heading = (Heading){.message = line};
    if (end > 1 && starts(string_slice(line, end, NOT_FOUND), ": ") &&
        ascii_is_letter(line.bytes[0]))
        *heading = (Heading){.type = string_slice(line, 0, end),
                             .message = string_slice(line, end + 2, NOT_FOUND)};
    return false;
}

bool heading_parse_panic(String line, Heading *heading) {
    line = string_trim(line);
    *heading = (Heading){.type = STRING("panic")};
    size_t at = string_find(line, STRING("runtime error: "), 0);
    if (at != NOT_FOUND || starts(line, "fatal error: ")) {
        heading->message = string_slice(line, at == NOT_FOUND ? 0 : at, NOT_FOUND);
        return true;
    }
    /* As a word: panic({0x1, 0x2}) is a frame's function, and RenderPanicPage() a logger's. */
    for (at = 0; at < line.length; at++) {
        size_t end = skip_name(line, at);
        if (string_is_fold(string_slice(line, at, end), "panic") &&
            !starts(string_slice(line, end, NOT_FOUND), "(")) {
            size_t colon = string_find(line, STRING(": "), end);
            heading->message =
                string_trim(string_slice(line, colon == NOT_FOUND ? end : colon + 2, NOT_FOUND));
            return true;
        }
        at = end;
    }
    return false;
}

bool heading_take_place(Heading *heading, Frame *frame) {
    String text = heading->message;
    text.length -= string_ends_with(text, STRING(")"));
    size_t space = string_find_last_byte(text, ' ');
    *frame = (Frame){.runtime = RUNTIME_PHP};
    if (space == NOT_FOUND || !frame_parse_place(string_slice(text, space + 1, NOT_FOUND), frame))
        return false;
    text.length = space;
    if (!string_ends_with(text, STRING(" in")) && !string_ends_with(text, STRING(" at")))
        return false;
    heading->message = string_slice(text, 0, space - 3);
    return true;
}

bool heading_is_refusal(const Heading *heading) {
    static const char *const words[] = {"http",        "validat",          "badrequest",
                                        "notfound",    "doesnotexist",     "unauthorized",
                                        "forbidden",   "denied",           "authenticat",
                                        "notallowed",  "notsupported",     "notacceptable",
                                        "unsupported", "toolarge",         "conflict",
                                        "parse",       "syntax",           "json",
                                        "urierror",    "malformed",        "mismatch",
                                        "notvalid",    "badinput",         "unprocessable",
                                        "routing",     "parametermissing", "responsestatus"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (string_contains_fold(heading->type, string_of(words[i])))
            return true;
    /* Node's "no such file", which is how a store of files comes to its 404. */
    return starts(heading->message, "ENOENT");
}

bool heading_is_defect(const Heading *heading) {
    static const char *const endings[] = {
        /* Go and Rust */
        "panic",
        /* Python, and with the same names Node, Ruby and PHP */
        "TypeError", "AttributeError", "KeyError", "IndexError", "NameError", "UnboundLocalError",
        "ZeroDivisionError", "OverflowError", "RecursionError", "AssertionError", "MemoryError",
        "ReferenceError", "RangeError", "NoMethodError", "SystemStackError", "DivisionByZeroError",
        "ArgumentCountError", "ErrorException",
        /* Java */
        "NullPointerException", "ClassCastException", "IndexOutOfBoundsException",
        "ArithmeticException", "NegativeArraySizeException", "ConcurrentModificationException",
        /* .NET */
        "NullReferenceException", "InvalidCastException", "IndexOutOfRangeException",
        "DivideByZeroException", "OverflowException"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        String ending = string_of(endings[i]);
        if (!string_ends_with(heading->type, ending))
            continue;
        /* An ApiKeyError is the application's; a StackOverflowError is not. */
        String start = string_slice(heading->type, 0, heading->type.length - ending.length);
        if (start.length == 0 || !ascii_is_letter(start.bytes[start.length - 1]) ||
            string_starts_with(start, STRING("java.")))
            return true;
    }
    /* PHP's "Call to a member function on null". */
    return starts(heading->message, "Call to a");
}
