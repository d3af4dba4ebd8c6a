#include "data/yaml_explain.h"

#include "base/utf8.h"

static const char *const curly_quotes[] = {"“", "”", "‘", "’", "„"};

bool yaml_starts_with_curly_quote(String text) {
    for (size_t i = 0; i < COUNT_OF(curly_quotes); i++)
        if (string_starts_with(text, string_of(curly_quotes[i])))
            return true;
    return false;
}

void yaml_explain_placeholder(Location location, Error *error) {
    error_set(error, location, "a value that starts with {{ needs quotes");
    error_hint(error, "YAML reads {{x}} as a mapping; write \"{{x}}\"");
}

static String line_at(const Source *source, size_t index) {
    String rest = string_slice(source->text, 0, NOT_FOUND), line = STRING("");
    for (size_t i = 0; i <= index; i++)
        if (!string_next_piece(&rest, '\n', &line))
            return STRING("");
    return line;
}

static Location location_of_offset(const Source *source, size_t offset) {
    String before = string_slice(source->text, 0, offset), line = before;
    uint32_t number = 0;
    while (string_next_piece(&before, '\n', &line))
        number++;
    return (Location){source, number, (uint32_t)utf8_length(line) + 1};
}

static void explain_bad_byte(const yaml_parser_t *parser, const Source *source, Error *error) {
    Location location = location_of_offset(source, parser->problem_offset);
    if (strstr(parser->problem, "control characters")) {
        error_set(error, location, "the file holds the control character U+%04X",
                  (unsigned)parser->problem_value);
        error_hint(error, parser->problem_value == 0
                              ? "if it is UTF-16 without a byte-order mark, save it as UTF-8"
                              : "remove it, or write it as an escape inside double quotes");
    } else {
        error_set(error, location, "the file is not valid UTF-8");
        error_hint(error, "save it with the UTF-8 encoding");
    }
}

/* Looks for the slips that YAML's own messages hide. */
static bool explain_line(const Source *source, size_t index, Error *error) {
    String line = line_at(source, index);
    bool in_indentation = true;
    Location location = {source, (uint32_t)index + 1, 1};
    for (size_t at = 0; at < line.length; location.column++) {
        String rest = string_slice(line, at, NOT_FOUND);
        if (in_indentation && rest.bytes[0] == '\t') {
            error_set(error, location, "a tab is used as indentation");
            error_hint(error, "YAML is indented with spaces only");
            return true;
        }
        if (at == 0 && string_starts_with(rest, STRING("```"))) {
            error_set(error, location, "this line is a Markdown fence, not YAML");
            error_hint(error, "remove the lines that start with ```");
            return true;
        }
        if (string_starts_with(rest, STRING("\xC2\xA0"))) {
            error_set(error, location, "a no-break space (U+00A0) stands for a space");
            error_hint(error, "replace it with an ordinary space");
            return true;
        }
        if (yaml_starts_with_curly_quote(rest)) {
            error_set(error, location, "a curly quote stands for a straight one");
            error_hint(error, "YAML's quotes are \" and '");
            return true;
        }
        if (string_starts_with(rest, STRING(": {{")) || string_starts_with(rest, STRING("- {{"))) {
            location.column += 2;
            yaml_explain_placeholder(location, error);
            return true;
        }
        in_indentation &= rest.bytes[0] == ' ';
        utf8_next(line, &at);
    }
    return false;
}

static const char *hint_for(const char *problem) {
    static const char *const hints[][2] = {
        {"mapping values are not allowed",
         "check the indentation, and quote a value that has \": \""},
        {"expected key", "check the indentation, and that the quotes above are closed"},
        {"expected '-' indicator", "check the indentation"},
        {"cannot start any token", "put the value in quotes"},
        {"unknown escape", "in single quotes a backslash is an ordinary character"},
        {"expected ',' or", "inside { } and [ ], quote a value that has {, }, [, ] or a comma"},
        {"expected alphabetic or numeric", "a value that starts with * or & needs quotes"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (strstr(problem, hints[i][0]))
            return hints[i][1];
    return NULL;
}

void yaml_explain_failure(const yaml_parser_t *parser, const Source *source, Error *error) {
    if (parser->error == YAML_MEMORY_ERROR)
        out_of_memory();
    if (parser->error == YAML_READER_ERROR) {
        explain_bad_byte(parser, source, error);
        return;
    }
    if (explain_line(source, parser->problem_mark.line, error))
        return;
    /* A mapping's first key reads as text without its space, and only the next key is an error. */
    size_t line = parser->problem_mark.line;
    if (line > 0 && string_contains(line_at(source, line - 1), STRING(":\xC2\xA0")) &&
        explain_line(source, line - 1, error))
        return;
    Location location = yaml_location(source, parser->problem_mark);
    if (!parser->context) {
        error_set(error, location, "invalid YAML: %s", parser->problem);
    } else if (!explain_line(source, parser->context_mark.line, error)) {
        error_set(error, location, "invalid YAML: %s %s that starts on line %zu", parser->problem,
                  parser->context, parser->context_mark.line + 1);
    } else {
        return;
    }
    if (hint_for(parser->problem))
        error_hint(error, "%s", hint_for(parser->problem));
}
