/* Lists a spec's operations, and applies --include, --exclude and --read-only to them. */
#include "operation/effect.h"
#include "operation/fields.h"

static bool is_named(const OpenApiEntry *entry, const char *name) {
    return text_equal(entry->id, name) || text_equal(entry->name, name);
}

static bool matches(Arena *arena, const OpenApiEntry *entry, const char *pattern) {
    String method, path;
    if (is_named(entry, pattern) || names_contain(&entry->tags, pattern))
        return true;
    if (string_cut(string_of(pattern), ' ', &method, &path))
        return glob_match(string_upper(arena, method), string_of(entry->method)) &&
               glob_match(string_trim(path), string_of(entry->path));
    return glob_match(string_of(pattern), string_of(entry->path)) ||
           glob_match(string_of(pattern), string_of(entry->name));
}

static bool matches_any(Arena *arena, const OpenApiEntry *entry, const NameList *patterns) {
    LIST_EACH (const char *const, pattern, patterns)
        if (matches(arena, entry, *pattern))
            return true;
    return false;
}

/* A mistyped exclusion would send the very request that it was meant to prevent. A glob may be
 * there in case a later spec needs it. */
static void check_patterns(Arena *arena, const OpenApi *spec, const char *flag,
                           const NameList *patterns, bool globs_must_match, Error *error) {
    LIST_EACH (const char *const, pattern, patterns) {
        bool matched = false;
        NameList known = {0};
        LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
            matched = matched || matches(arena, entry, *pattern);
            LIST_PUSH(arena, &known, entry->id ? entry->id : entry->name);
            LIST_EACH (const char *const, tag, &entry->tags)
                LIST_PUSH(arena, &known, *tag);
        }
        if (matched)
            continue;
        if (!globs_must_match && glob_is_pattern(string_of(*pattern))) {
            error_warn(error, NO_LOCATION, "%s %s matches no operation", flag,
                       text_quote(arena, *pattern));
            continue;
        }
        error_fail(error, "%s %s matches no operation", flag, text_quote(arena, *pattern));
        const char *nearest = names_nearest(&known, string_of(*pattern));
        if (nearest)
            error_hint(error, "did you mean %s?", text_quote(arena, nearest));
        else
            error_hint(error, "write an operation ID, a tag or a glob such as 'GET /pets/*'");
    }
}

static void apply_selector(Arena *arena, const Selector *selector, Operation *operation,
                           const char *far_reach) {
    const OpenApiEntry *entry = operation->declared->entry;
    bool is_safe_method = operation_has_method(operation, "GET") ||
                          operation_has_method(operation, "HEAD") ||
                          operation_has_method(operation, "OPTIONS");
    operation->excluded =
        matches_any(arena, entry, &selector->exclude) || (selector->read_only && !is_safe_method);
    operation->chosen = !operation->excluded && (selector->include.count == 0 ||
                                                 matches_any(arena, entry, &selector->include));
    LIST_EACH (const char *const, name, &selector->include)
        if (is_named(entry, *name))
            far_reach = NULL;
    if (selector->read_only && operation->effect != EFFECT_READ)
        far_reach = "its path says that it writes";
    operation->skipped = operation->declared->defect ? operation->declared->defect : far_reach;
}

const Catalog *catalog_create(Arena *arena, const OpenApi *spec, const Selector *selector,
                              Error *error) {
    check_patterns(arena, spec, "--include", &selector->include, true, error);
    check_patterns(arena, spec, "--exclude", &selector->exclude, false, error);
    if (error_failed(error))
        return NULL;
    Operation *operations = ARENA_ARRAY(arena, Operation, spec->entries.count);
    Map collections = {0};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
        Operation *operation = &operations[entry->index];
        *operation = (Operation){openapi_operation(spec, entry), entry->name, entry->index};
        operation_outline(arena, operation);
        LIST_EACH (const RequestField *const, key, &operation->keys)
            map_put_text(arena, &collections, (*key)->collection, operation);
    }
    Catalog *catalog = ARENA_NEW(arena, Catalog);
    catalog->spec = spec;
    bool any_chosen = false;
    for (Operation *operation = operations; operation < operations + spec->entries.count;
         operation++) {
        operation->has_items = map_get_text(&collections, operation->shape) != NULL;
        apply_selector(arena, selector, operation, operation_classify(arena, operation));
        any_chosen |= operation->chosen;
        LIST_PUSH(arena, &catalog->operations, operation);
    }
    if (any_chosen)
        return catalog;
    error_fail(error, spec->entries.count > 0 ? "the flags leave no operation to fuzz"
                                              : "the spec has no operations");
    return NULL;
}

const Operation *catalog_find(const Catalog *catalog, const char *method, const char *shape) {
    LIST_EACH (const Operation *const, operation, &catalog->operations)
        if (text_equal((*operation)->shape, shape) && operation_has_method(*operation, method) &&
            operation_may_be_sent(*operation))
            return *operation;
    return NULL;
}
