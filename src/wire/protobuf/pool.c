#include "wire/protobuf/pool.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/map.h"
#include "data/value.h"

#define PROTO_FILE_LIMIT (16 * MEGABYTE)

extern const EmbeddedFile standard_protos[];

typedef struct {
    Arena *arena;
    NameList roots; /* where imports are looked up */
    Map sources;    /* by import name */
    Location location;
    Error *error;
    bool met_limit; /* every later complaint follows from that */
} Loader;

static void release_pool(void *pool) {
    protobuf_pool_destroy(pool);
}

static const char *read_standard(void *state, const char *name, size_t *length) {
    (void)state;
    const EmbeddedFile *file = embedded_find(standard_protos, name);
    *length = file ? file->contents.length : 0;
    return file ? file->contents.bytes : NULL;
}

const ProtobufPool *pool_load_standard(Arena *arena) {
    ProtobufPool *pool =
        protobuf_pool_create(&(ProtobufHost){.read_source = read_standard}, NULL, false);
    arena_defer(arena, release_pool, pool);
    for (const EmbeddedFile *file = standard_protos; file->path; file++)
        protobuf_add_source(pool, file->path);
    protobuf_pool_seal(pool);
    return pool;
}

/* The library's parser recurses without a limit of its own. An option's value may nest in <>. */
static bool nests_too_deep(String text) {
    size_t depth = 0;
    for (size_t at = 0; at < text.length && depth <= NESTING_LIMIT; at++) {
        char c = text.bytes[at];
        String rest = string_slice(text, at, NOT_FOUND);
        if (c == '"' || c == '\'') {
            for (at++; at < text.length && text.bytes[at] != c && text.bytes[at] != '\n'; at++)
                at += text.bytes[at] == '\\';
        } else if (string_starts_with(rest, STRING("//"))) {
            at = string_find_byte(text, '\n', at);
        } else if (string_starts_with(rest, STRING("/*"))) {
            at = string_find(text, STRING("*/"), at + 2);
            at += at != NOT_FOUND;
        } else if (c == '{' || c == '<') {
            depth++;
        } else if ((c == '}' || c == '>') && depth > 0) {
            depth--;
        }
        if (at == NOT_FOUND)
            break;
    }
    return depth > NESTING_LIMIT;
}

static const Source *load_source(Loader *loader, const char *name, const char *path) {
    const Source *source = source_read(loader->arena, path, PROTO_FILE_LIMIT, loader->error);
    if (source && nests_too_deep(source->text)) {
        error_set(loader->error, (Location){.source = source},
                  "nested deeper than the limit of %d levels", NESTING_LIMIT);
        return NULL;
    }
    if (source)
        map_put_text(loader->arena, &loader->sources, text_copy(loader->arena, name), source);
    return source;
}

static const char *read_import(void *state, const char *name, size_t *length) {
    Loader *loader = state;
    const Source *source = map_get_text(&loader->sources, name);
    for (size_t i = 0; !source && i < loader->roots.count; i++) {
        const char *path = path_join(loader->arena, loader->roots.items[i], name);
        if (path_exists(path) && !(source = load_source(loader, name, path)))
            break;
    }
    *length = source ? source->text.length : 0;
    return source ? source->text.bytes : NULL;
}

#define EDITIONS_LIMIT                                                                             \
    "protobuf editions are not supported; describe the same messages with syntax = \"proto3\""

const char *pool_explain(const char *message) {
    return text_equal(message, "Unrecognized syntax: editions") ? EDITIONS_LIMIT : message;
}

/* The library's parser predates `edition = "2023";`, and stumbles on that very word. */
static bool is_at_edition(const Source *source, int line, const char *message) {
    String rest = source->text, text = {0};
    while (line-- > 0 && string_next_piece(&rest, '\n', &text))
        continue;
    return string_starts_with(string_of(message), STRING("Expected top-level statement")) &&
           string_starts_with(string_trim(text), STRING("edition"));
}

static void report(void *state, const char *file, int line, int column, const char *message) {
    Loader *loader = state;
    Error *error = loader->error;
    bool is_import = string_starts_with(string_of(message), STRING("Import \""));
    /* A missing import is reported again at the line that asks for it, and whatever follows a
     * failed import is a consequence of it. */
    bool after_import = error_failed(error) && error->problems.items[0].hint;
    if (text_equal(message, "File not found.") || after_import || loader->met_limit ||
        (is_import && error_failed(error)))
        return;
    const Source *source = map_get_text(&loader->sources, file);
    loader->met_limit = source && is_at_edition(source, line, message);
    const char *text =
        loader->met_limit ? EDITIONS_LIMIT : text_printable(error->arena, pool_explain(message));
    loader->met_limit |= string_contains(string_of(message), STRING("than the limit of"));
    if (source)
        error_set(error, (Location){source, (uint32_t)line, line ? (uint32_t)column : 0}, "%s",
                  text);
    else
        error_set(error, loader->location, "%s: %s", text_printable(error->arena, file), text);
    if (is_import)
        error_hint(error, source ? "imports are looked up beside the file, and in the manifest's "
                                   "protoPaths or else each --proto-path"
                                 : "build the descriptor set with protoc --include_imports");
}

/* The name by which other files would import this one, so that it is not loaded under two. */
static const char *import_name(Loader *loader, const char *path) {
    LIST_EACH (const char *, root, &loader->roots) {
        if (!path_is_inside(loader->arena, *root, path))
            continue;
        const char *name = path_relative(loader->arena, *root, path);
        const Source *namesake = map_get_text(&loader->sources, name);
        if (!namesake || text_equal(namesake->name, path))
            return name;
    }
    return path;
}

static bool is_source_file(const char *path) {
    return string_is_fold(string_of(path_extension(path)), ".proto");
}

static bool add_file(Loader *loader, ProtobufPool *pool, const char *path) {
    if (is_source_file(path)) {
        const char *name = import_name(loader, path);
        protobuf_add_source(pool, name);
        return load_source(loader, name, path) != NULL;
    }
    String bytes;
    if (!file_read(loader->arena, path, PROTO_FILE_LIMIT, &bytes, loader->error))
        return false;
    if (protobuf_add_set(pool, bytes.bytes, bytes.length))
        return true;
    error_fail(loader->error, "%s is not a protobuf descriptor set",
               text_quote(loader->arena, path));
    return error_hint(loader->error, "name a .proto file, or the output of protoc "
                                     "--include_imports --descriptor_set_out");
}

const ProtobufPool *pool_load_files(Arena *arena, const NameList *files,
                                    const NameList *import_paths, const ProtobufPool *standard,
                                    Location location, Error *error) {
    Loader loader = {.arena = arena, .location = location, .error = error};
    LIST_EACH (const char *const, root, import_paths)
        names_add_unique(arena, &loader.roots, *root);
    LIST_EACH (const char *const, path, files)
        if (is_source_file(*path))
            names_add_unique(arena, &loader.roots, path_directory(arena, *path));

    ProtobufPool *pool =
        protobuf_pool_create(&(ProtobufHost){read_import, report, &loader}, standard, false);
    arena_defer(arena, release_pool, pool);
    LIST_EACH (const char *const, path, files) {
        size_t first = error->problems.count;
        if (!add_file(&loader, pool, *path))
            error_wrap(error, first, location, "proto");
    }
    if (!error_failed(error) && !protobuf_pool_seal(pool) && !error_failed(error))
        error_set(error, location, "two protobuf files define the same name");
    return error_failed(error) ? NULL : pool;
}
