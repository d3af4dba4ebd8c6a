#include "operation/catalog.h"

#include "names/lexicon.h"
#include "names/words.h"
#include "operation/effect.h"
#include "operation/fields.h"
#include "rpc/extensions.h"

static bool is_named(const OpenApiEntry *entry, const char *name) {
    return text_equal(entry->id, name) || text_equal(entry->name, name);
}

static bool matches_method(const OpenApiEntry *entry, String glob) {
    return glob_match(glob, string_of(entry_wire_method(entry))) ||
           (entry_extension(entry, EXTENSION_GRPC) && glob_match(glob, STRING("GRPC")));
}

static bool matches(Arena *arena, const OpenApiEntry *entry, const char *pattern) {
    String method, path;
    if (is_named(entry, pattern) || names_contain(&entry->tags, pattern))
        return true;
    if (string_cut(string_of(pattern), ' ', &method, &path))
        return matches_method(entry, string_upper(arena, method)) &&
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

/* `doubt` says why there is no positive reason to send it; NULL if there is one. */
static void apply_selector(Arena *arena, const Selector *selector, Operation *operation,
                           const char *doubt) {
    const OpenApiEntry *entry = operation->declared->entry;
    operation->has_own_accept = selector->gives_accept;
    operation->excluded = matches_any(arena, entry, &selector->exclude) ||
                          (selector->read_only && !words_use(entry->method, "GET HEAD OPTIONS"));
    operation->chosen = !operation->excluded && (selector->include.count == 0 ||
                                                 matches_any(arena, entry, &selector->include));
    LIST_EACH (const char *const, name, &selector->include)
        operation->is_named |= is_named(entry, *name);
    if (operation->is_named || selector->is_disposable) {
        doubt = NULL;
        operation->creates_if_listed = false;
    }
    if (selector->read_only && operation->effect != EFFECT_READ)
        doubt = "its name says that it writes";
    if (entry_extension(entry, EXTENSION_SKIP))
        doubt = string_printable(arena, value_as_string(entry_extension(entry, EXTENSION_SKIP)));
    operation->skipped = operation->declared->defect ? operation->declared->defect : doubt;
}

static const Operation *find_route(const Catalog *catalog, const char *method, const char *shape) {
    const Operations *alike = map_get_text(&catalog->by_shape, shape);
    for (size_t i = 0; alike && i < alike->count; i++)
        if (operation_has_method(alike->items[i], method))
            return alike->items[i];
    return NULL;
}

const Operation *catalog_find(const Catalog *catalog, const char *method, const char *shape) {
    const Operation *found = find_route(catalog, method, shape);
    return found && operation_may_be_sent(found) ? found : NULL;
}

/* DELETE /notes?noteId=7. */
static bool names_one_in_query(const Operation *delete) {
    LIST_EACH (const RequestField *const, field, &delete->values)
        if ((*field)->required && (*field)->parameter &&
            (*field)->parameter->location == PARAMETER_IN_QUERY &&
            !words_use((*field)->words, FILTER_WORDS) &&
            ((*field)->is_id || strchr((*field)->words, ' ')))
            return true;
    return false;
}

static size_t count_required(const Operation *operation) {
    size_t count = 0;
    LIST_EACH (const RequestField *const, field, &operation->values)
        count += (*field)->required && (*field)->depth == 1 &&
                 !schema_view((*field)->schema)->enumeration;
    return count;
}

/* Where the paths show no collection, the noun may: notes.create, notes.list and notes.delete. */
static void find_kin(const Catalog *catalog, Operation *maker) {
    const Operations *kin = map_get_text(&catalog->by_noun, maker->noun);
    maker->lister = operation_ends_in_key(maker) ? NULL : maker->at_path;
    for (size_t i = 0; maker->effect == EFFECT_CREATE && maker->keys.count == 0 && i < kin->count;
         i++) {
        const Operation *other = kin->items[i];
        if (other->keys.count > 0 || !*maker->noun)
            continue;
        /* In protobuf nothing is required, so GetNote passes for a listing until ListNotes shows.
         */
        bool is_better = !maker->lister || (maker->lister != maker->at_path &&
                                            maker->lister->subject && !other->subject);
        if (is_better && other->effect == EFFECT_READ && operation_has_method(other, "GET") &&
            count_required(other) == 0)
            maker->lister = other;
        if (!maker->remover && operation_removes_subject(other) &&
            count_required(other) == other->subject->required)
            maker->remover = other;
    }
}

/* POST /digests/{algorithm} is POST /digests with one more argument. */
static bool are_variants(const Operation *plain, const Operation *keyed) {
    return operation_has_method(plain, "POST") && operation_has_method(keyed, "POST") &&
           operation_ends_in_key(keyed) &&
           text_equal(operation_last_key(keyed)->collection, plain->shape);
}

/* `items` maps the shape of a collection to a list of those of its items. */
static void find_neighbours(Arena *arena, const Catalog *catalog, const Map *items,
                            Operation *operation) {
    const NameList *below = map_get_text(items, operation->shape);
    const Operation *delete = find_route(catalog, "DELETE", operation->shape);
    /* GET /tags/name lists what /tags/name/{name} takes, though their collection is /tags. */
    bool lists_keys =
        !below && operation_has_method(operation, "GET") && !operation_ends_in_key(operation) &&
        map_get_text(&catalog->by_shape, text_format(arena, "%s/{}", operation->shape));
    operation->has_items =
        below || lists_keys ||
        (delete &&!operation_ends_in_key(operation) && names_one_in_query(delete));
    operation->at_path = find_route(catalog, "GET", operation->shape);
    for (size_t i = 0; below && i < below->count; i++) {
        if (!operation->reader)
            operation->reader = find_route(catalog, "GET", below->items[i]);
        if (!operation->remover)
            operation->remover = find_route(catalog, "DELETE", below->items[i]);
    }
    if (operation_ends_in_key(operation)) {
        operation->reader = operation->at_path;
        operation->remover = find_route(catalog, "DELETE", operation->shape);
    }
    operation->is_item = operation->keys.count > 0 &&
                         find_route(catalog, "POST", operation_last_key(operation)->collection);
    const Operations *of_kind = map_get_text(&catalog->by_noun, operation->noun);
    LIST_EACH (const Operation *const, other, of_kind)
        operation->has_kin |= !text_equal((*other)->shape, operation->shape) &&
                              !are_variants(operation, *other) && !are_variants(*other, operation);
    String shape = string_of(operation->shape);
    const char *above =
        string_to_text(arena, string_slice(shape, 0, string_find_last_byte(shape, '/')));
    operation->is_nested =
        *above && (map_get_text(&catalog->by_shape, above) || map_get_text(items, above));
}

/* A name such as orderNumber, by which one operation picks a thing, picks it in the others too. */
static void note_keys(Arena *arena, Map *keys, const Operation *operation) {
    LIST_EACH (const RequestField *const, each, &operation->values) {
        const RequestField *field = *each;
        bool picks = field->key || (field->required && operation->effect == EFFECT_DELETE &&
                                    (field->is_subject || field->parameter));
        const char *kind = field->key ? field->path_noun : operation->noun;
        if (picks && *kind && strchr(field->words, ' ') && !map_get_text(keys, field->words) &&
            (field->key || operation->keys.count == 0) &&
            (field->key || field->is_subject || count_required(operation) == 1))
            map_put_text(arena, keys, field->words, kind);
    }
}

static bool every_post_says_201(const Catalog *catalog) {
    size_t posts = 0;
    LIST_EACH (const Operation *const, operation, &catalog->operations) {
        const OpenApiResponse *created = openapi_response((*operation)->declared, 201);
        if (!operation_has_method(*operation, "POST"))
            continue;
        if (!created || created->low != 201)
            return false;
        posts++;
    }
    return posts > 1;
}

uint64_t words_ending_bit(const char *words) {
    char ending[2];
    size_t count = 0;
    for (size_t at = strlen(words); at > 0 && count < sizeof ending; at--)
        if (words[at - 1] != ' ')
            ending[count++] = words[at - 1];
    return count == sizeof ending ? UINT64_C(1) << string_hash((String){ending, count}) % 64
           : count > 0            ? UINT64_MAX
                                  : 0;
}

static SupplierClues clues_of(const Operation *operation) {
    SupplierClues clues = {.nouns = words_ending_bit(operation->noun) |
                                    words_ending_bit(operation->answer_noun)};
    String shape = string_of(operation->shape), segment = string_of(operation->segment);
    clues.shapes = shape_bit(shape);
    if (segment.length < shape.length)
        clues.shapes |= shape_bit(string_slice(shape, 0, shape.length - segment.length - 1));
    LIST_EACH (const char *const, words, &operation->answer_fields) {
        clues.members |= words_ending_bit(*words);
        clues.may_list_values |= words_use(*words, ALLOWED_WORDS);
    }
    LIST_EACH (const OpenApiResponse, response, &operation->declared->responses)
        clues.has_links |= response->links.count > 0;
    return clues;
}

Operation *operation_alone(Arena *arena, const char *name, const OpenApiOperation *declared) {
    Operation *operation = ARENA_NEW(arena, Operation);
    *operation = (Operation){.declared = declared, .name = name};
    operation_outline(arena, operation);
    operation_classify(arena, operation, false);
    operation_mark_fields(arena, operation, 0);
    return operation;
}

const Catalog *catalog_create(Arena *arena, const OpenApi *spec, const Selector *selector,
                              Error *error) {
    check_patterns(arena, spec, "--include", &selector->include, true, error);
    check_patterns(arena, spec, "--exclude", &selector->exclude, false, error);
    if (error_failed(error))
        return NULL;
    Operation *operations = ARENA_ARRAY(arena, Operation, spec->entries.count);
    Catalog *catalog = ARENA_NEW(arena, Catalog);
    *catalog = (Catalog){.spec = spec, .is_disposable = selector->is_disposable};
    Map items = {0};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
        Operation *operation = &operations[entry->index];
        *operation = (Operation){.declared = openapi_operation(spec, entry),
                                 .name = entry->name,
                                 .catalog = catalog,
                                 .index = entry->index};
        operation_outline(arena, operation);
        Operations *alike =
            map_obtain(arena, &catalog->by_shape, string_of(operation->shape), sizeof *alike);
        LIST_PUSH(arena, alike, operation);
        LIST_PUSH(arena, &catalog->operations, operation);
        Operations *of_kind =
            map_obtain(arena, &catalog->by_noun, string_of(operation->noun), sizeof *of_kind);
        LIST_PUSH(arena, of_kind, operation);
        LIST_EACH (const RequestField *const, key, &operation->keys)
            names_add_unique(
                arena, map_obtain(arena, &items, string_of((*key)->collection), sizeof(NameList)),
                (*key)->item);
    }
    bool any_chosen = false, says_201_alike = every_post_says_201(catalog);
    for (size_t i = 0; i < spec->entries.count; i++) {
        find_neighbours(arena, catalog, &items, &operations[i]);
        apply_selector(arena, selector, &operations[i],
                       operation_classify(arena, &operations[i], says_201_alike));
        note_keys(arena, &catalog->keys, &operations[i]);
        any_chosen |= operations[i].chosen;
    }
    for (size_t i = 0; i < spec->entries.count; i++) {
        find_kin(catalog, &operations[i]);
        operation_mark_fields(arena, &operations[i], 0);
    }
    catalog->clues = ARENA_ARRAY(arena, SupplierClues, spec->entries.count);
    for (size_t i = 0; i < spec->entries.count; i++)
        catalog->clues[i] = clues_of(&operations[i]);
    if (any_chosen)
        return catalog;
    error_fail(error, spec->entries.count > 0 ? "the flags leave no operation to fuzz"
                                              : "the spec has no operations");
    return NULL;
}
