#include "data/yaml_update.h"

#include "data/yaml.h"

/* Copies the source line by line, and never goes back. */
typedef struct {
    StringList lines; /* without their line feeds */
    size_t copied;
    const char *newline;
    Buffer out;
} Editor;

/* An entry of a block mapping or list: the lines from `first` up to `end`. */
typedef struct {
    size_t first, end;
    size_t indent; /* of its key or dash */
} EntryLines;

static size_t indent_of(String line) {
    size_t indent = 0;
    while (indent < line.length && line.bytes[indent] == ' ')
        indent++;
    return indent;
}

static bool starts_item(String text) {
    return string_is(text, "-") || string_starts_with(text, STRING("- "));
}

/* The comments and blank lines after an entry belong to the next. A list may stand at the same
 * indentation as its key. */
static EntryLines span_from(const Editor *editor, size_t first, size_t indent, bool is_item) {
    EntryLines span = {.first = first, .end = first + 1, .indent = indent};
    for (size_t i = first + 1; i < editor->lines.count; i++) {
        String text = string_trim(editor->lines.items[i]);
        size_t depth = indent_of(editor->lines.items[i]);
        if (text.length == 0 || (text.bytes[0] == '#' && depth <= indent))
            continue;
        if (depth < indent || (depth == indent && (is_item || !starts_item(text))))
            break;
        span.end = i + 1;
    }
    return span;
}

/* False unless the entry starts a line, after its indentation and perhaps a list's dash. */
static bool find_span(const Editor *editor, const Value *container, size_t index,
                      EntryLines *span) {
    bool is_item = container->kind == VALUE_ARRAY;
    Location at =
        is_item ? container->items[index]->location : member_location(&container->members[index]);
    if (at.line == 0 || at.line > editor->lines.count || at.column == 0)
        return false;
    String line = editor->lines.items[at.line - 1];
    String before = string_trim(string_slice(line, 0, at.column - 1));
    if (!string_is(before, "-") && (is_item || before.length > 0))
        return false;
    *span = span_from(editor, at.line - 1, is_item ? indent_of(line) : at.column - 1, is_item);
    return true;
}

static bool is_block(const Editor *editor, const Value *container) {
    EntryLines span;
    for (size_t i = 0; i < value_count(container); i++)
        if (!find_span(editor, container, i, &span))
            return false;
    return value_count(container) > 0 && !(container->flags & VALUE_ALIASED);
}

static void copy_until(Editor *editor, size_t end) {
    for (; editor->copied < end; editor->copied++) {
        buffer_add(&editor->out, editor->lines.items[editor->copied]);
        buffer_add_byte(&editor->out, '\n');
    }
}

/* The comment that ends an entry's first line, with the spaces before it. A # starts one if the
 * entry reads the same without what follows. */
static String comment_of(const Editor *editor, EntryLines span) {
    Arena *arena = editor->out.arena;
    String first = editor->lines.items[span.first], last = editor->lines.items[span.end - 1];
    String whole = {.bytes = first.bytes,
                    .length = (size_t)(last.bytes - first.bytes) + last.length};
    Error ignored = {.arena = arena};
    const Value *entry = yaml_parse(arena, &(Source){.text = whole}, YAML_LENIENT, &ignored);
    size_t at = string_find(first, STRING(" #"), 0);
    for (; entry && at != NOT_FOUND; at = string_find(first, STRING(" #"), at + 1)) {
        Source bare = {.text = string_concat(arena, string_slice(whole, 0, at),
                                             string_slice(whole, first.length, NOT_FOUND))};
        if (!value_equal(entry, yaml_parse(arena, &bare, YAML_LENIENT, &ignored)))
            continue;
        while (at > 0 && first.bytes[at - 1] == ' ')
            at--;
        return string_slice(first, at, first.length - string_ends_with(first, STRING("\r")));
    }
    return STRING("");
}

/* `lead` is what stands before the entry on its first line. `key` is NULL in a list. */
static void write_entry(Editor *editor, String lead, const String *key, const Value *value,
                        String comment) {
    Arena *arena = editor->out.arena;
    Value *holder = key ? value_object(arena) : value_array(arena);
    if (key)
        value_add_member(arena, holder, *key, value);
    else
        value_push(arena, holder, value);
    String rest = yaml_encode(arena, holder), line;
    rest.length--;
    for (bool is_first = true; string_next_piece(&rest, '\n', &line); is_first = false) {
        if (is_first)
            buffer_add(&editor->out, lead);
        else if (line.length > 0)
            buffer_add_repeated(&editor->out, ' ', lead.length);
        buffer_add(&editor->out, line);
        buffer_add(&editor->out, is_first ? comment : STRING(""));
        buffer_add_text(&editor->out, editor->newline);
    }
}

static bool has_dropped(const Value *list, const Value *item) {
    const Value *name = value_get(item, "name");
    VALUE_EACH_ITEM (other, list)
        if (value_equal(name, value_get(other, "name")))
            return false;
    return name != NULL;
}

/* Members pair up by key, and items by position but for a named one that is gone. What is new goes
 * after the last entry. */
static void update_block(Editor *editor, const Value *old, const Value *wanted) {
    bool is_list = old->kind == VALUE_ARRAY;
    EntryLines span = {0};
    size_t paired = 0;
    for (size_t i = 0; i < old->count; i++) {
        find_span(editor, old, i, &span);
        const String *key = is_list ? NULL : &old->members[i].key;
        const Value *was = value_child(old, i);
        const Value *now = key                        ? value_lookup(wanted, *key)
                           : has_dropped(wanted, was) ? NULL
                                                      : value_at(wanted, paired++);
        if (value_equal(was, now))
            continue;
        if (value_count(now) > 0 && now->kind == was->kind && is_block(editor, was)) {
            update_block(editor, was, now);
            continue;
        }
        copy_until(editor, span.first);
        if (now)
            write_entry(editor, string_slice(editor->lines.items[span.first], 0, span.indent), key,
                        now, comment_of(editor, span));
        editor->copied = span.end;
    }
    copy_until(editor, span.end);
    String lead = string_repeat(editor->out.arena, STRING(" "), span.indent);
    for (size_t i = 0; i < wanted->count; i++)
        if (is_list ? i >= paired : !value_member(old, wanted->members[i].key))
            write_entry(editor, lead, is_list ? NULL : &wanted->members[i].key,
                        value_child(wanted, i), STRING(""));
}

String yaml_update(Arena *arena, const Source *source, const Value *old, const Value *wanted) {
    if (value_equal(old, wanted))
        return source->text;
    Editor editor = {.newline = string_contains(source->text, STRING("\r\n")) ? "\r\n" : "\n",
                     .out = {.arena = arena}};
    String rest = source->text;
    rest.length -= string_ends_with(rest, STRING("\n"));
    for (String line; string_next_piece(&rest, '\n', &line);)
        LIST_PUSH(arena, &editor.lines, line);
    if (old->kind != wanted->kind || !is_block(&editor, old))
        return yaml_encode(arena, wanted);
    update_block(&editor, old, wanted);
    copy_until(&editor, editor.lines.count);

    /* The edit goes by lines and indentation, and YAML has many ways to defeat that. */
    Source edited = {.name = source->name, .text = buffer_string(&editor.out)};
    Error problems = {.arena = arena};
    const Value *read = yaml_parse(arena, &edited, YAML_STRICT, &problems);
    return !error_failed(&problems) && value_equal(read, wanted) ? edited.text
                                                                 : yaml_encode(arena, wanted);
}
