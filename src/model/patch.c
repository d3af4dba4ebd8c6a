#include "model/patch.h"

#include "base/encoding.h"
#include "base/excerpt.h"
#include "data/json.h"
#include "data/json_patch.h"
#include "model/multipart.h"
#include "model/patch_xml.h"
#include "model/sample_file.h"

static String value_text_of(Arena *arena, const Patch *patch) {
    return value_to_text(arena, patch->value);
}

static String encoded_value(Arena *arena, const Patch *patch, PercentStyle style) {
    if (patch->verbatim)
        return value_text_of(arena, patch);
    Buffer out = {.arena = arena};
    percent_encode(&out, value_text_of(arena, patch), style);
    return buffer_string(&out);
}

static bool fail_absent(const Patch *patch, Error *error) {
    return error_fail(error, "the request has no %s field %s", patch_place_name(patch->where),
                      string_quote(error->arena, patch->path));
}

/* A query, form or cookie header, as pieces that each have a name. */
typedef struct {
    String name, text;
} Piece;

typedef LIST(Piece) Pieces;

static bool edit_pieces(Arena *arena, Pieces *pieces, const Patch *patch, String replacement,
                        Error *error) {
    Piece added = {patch->path, replacement};
    bool found = false;
    size_t kept = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        if (patch->op == PATCH_ADD || !string_equal(pieces->items[i].name, patch->path)) {
            pieces->items[kept++] = pieces->items[i];
            continue;
        }
        if (patch->op == PATCH_SET && !found)
            pieces->items[kept++] = added;
        found = true;
    }
    pieces->count = kept;
    if (!found && patch->op == PATCH_REMOVE)
        return fail_absent(patch, error);
    if (!found)
        LIST_PUSH(arena, pieces, added);
    return true;
}

static String join_pieces(Arena *arena, const Pieces *pieces, const char *separator) {
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < pieces->count; i++) {
        if (i > 0)
            buffer_add_text(&out, separator);
        buffer_add(&out, pieces->items[i].text);
    }
    return buffer_string(&out);
}

static Pieces split_pairs(Arena *arena, String text, char separator) {
    Pieces pieces = {0};
    String pair, name, value;
    if (text.length == 0)
        return pieces;
    while (string_next_piece(&text, separator, &pair)) {
        if (separator == ';')
            pair = string_trim(pair);
        string_cut(pair, '=', &name, &value);
        Piece piece = {separator == '&' ? percent_decode(arena, name, true) : name, pair};
        LIST_PUSH(arena, &pieces, piece);
    }
    return pieces;
}

static bool patch_pairs(Arena *arena, String *text, const Patch *patch, Error *error) {
    Pieces pieces = split_pairs(arena, *text, '&');
    Buffer pair = {.arena = arena};
    percent_encode(&pair, patch->path, PERCENT_FORM_KEY);
    buffer_add_byte(&pair, '=');
    buffer_add(&pair, encoded_value(arena, patch, PERCENT_QUERY));
    if (!edit_pieces(arena, &pieces, patch, buffer_string(&pair), error))
        return false;
    *text = join_pieces(arena, &pieces, "&");
    return true;
}

static bool patch_query(Arena *arena, Request *request, const Patch *patch, Error *error) {
    String path, query = {0};
    if (!string_cut(request->target, '?', &path, &query))
        query = STRING("");
    if (!patch_pairs(arena, &query, patch, error))
        return false;
    if (query.length > 0)
        path = string_concat(arena, path, string_concat(arena, STRING("?"), query));
    request->target = path;
    return true;
}

static bool patch_path(Arena *arena, Request *request, const Patch *patch, Error *error) {
    size_t query = string_find_byte(request->target, '?', 0);
    String path = string_slice(request->target, 0, query);
    if (string_starts_with(path, STRING("/")))
        path = string_slice(path, 1, NOT_FOUND);
    int64_t count = 1, index = 0;
    for (size_t i = 0; i < path.length; i++)
        count += path.bytes[i] == '/';
    if (!string_to_int64(patch->path, &index) || index >= count || index < -count)
        return error_fail(error, "the path has no segment %s",
                          string_quote(error->arena, patch->path));
    if (index < 0)
        index += count;

    Buffer out = {.arena = arena};
    String segment;
    for (int64_t i = 0; string_next_piece(&path, '/', &segment); i++) {
        if (i == index && patch->op != PATCH_REMOVE) {
            buffer_add_byte(&out, '/');
            buffer_add(&out, encoded_value(arena, patch, PERCENT_PATH));
        }
        if (i != index || patch->op == PATCH_ADD) {
            buffer_add_byte(&out, '/');
            buffer_add(&out, segment);
        }
    }
    buffer_add(&out, string_slice(request->target, query, NOT_FOUND));
    request->target = buffer_string(&out);
    return true;
}

static bool patch_header(Arena *arena, Request *request, const Patch *patch, Error *error) {
    if (patch->op == PATCH_REMOVE)
        return headers_remove(&request->headers, patch->path) || fail_absent(patch, error);
    const Header *existing = headers_find(&request->headers, patch->path);
    Header header = {existing ? existing->name : patch->path, value_text_of(arena, patch)};
    if (request->protocol == PROTOCOL_GRPC)
        header.name = string_lower(arena, header.name);
    if (patch->op == PATCH_ADD)
        LIST_PUSH(arena, &request->headers, header);
    else
        headers_set(arena, &request->headers, header.name, header.value);
    return true;
}

static bool patch_cookie(Arena *arena, Request *request, const Patch *patch, Error *error) {
    const Header *header = headers_find(&request->headers, STRING("Cookie"));
    Pieces pieces = split_pairs(arena, header ? header->value : STRING(""), ';');
    String pair = string_concat(arena, string_concat(arena, patch->path, STRING("=")),
                                encoded_value(arena, patch, PERCENT_PATH));
    if (!edit_pieces(arena, &pieces, patch, pair, error))
        return false;
    if (pieces.count == 0)
        headers_remove(&request->headers, STRING("Cookie"));
    else
        headers_set(arena, &request->headers, STRING("Cookie"), join_pieces(arena, &pieces, "; "));
    return true;
}

/* A part that is replaced keeps its headers, so a file stays a file. `old` may be NULL. */
static Part patched_part(Arena *arena, const Part *old, const Patch *patch) {
    String text = value_text_of(arena, patch);
    Part part = old ? *old : (Part){.name = patch->path};
    if (patch->where == PATCH_FORM) {
        part.content = text;
        return part;
    }
    part.head = (String){0};
    part.filename = text.bytes ? text : STRING("");
    if (old)
        return part;
    const FileType *type =
        file_type_of_extension(string_slice(text, string_find_last_byte(text, '.') + 1, NOT_FOUND));
    part.type = string_of(type ? type->media_type : "application/octet-stream");
    part.content = type ? sample_file(arena, type, text) : text;
    return part;
}

static bool patch_multipart(Arena *arena, Request *request, const Patch *patch, Error *error) {
    const Header *type = headers_find(&request->headers, STRING("Content-Type"));
    Multipart body;
    if (!type || !multipart_parse(arena, type->value, request->body, &body))
        return error_fail(error, "the body is not multipart, or has no boundary");
    Parts parts = {0};
    const Part *first = NULL;
    LIST_EACH (const Part, part, &body.parts) {
        bool is_named = string_equal(part->name, patch->path);
        if (is_named && !first && patch->op == PATCH_SET)
            LIST_PUSH(arena, &parts, patched_part(arena, part, patch));
        else if (!is_named || patch->op == PATCH_ADD || patch->where == PATCH_FILENAME)
            LIST_PUSH(arena, &parts, *part);
        first = is_named && !first ? part : first;
    }
    if (!first && patch->op == PATCH_REMOVE)
        return fail_absent(patch, error);
    if (!first || patch->op == PATCH_ADD)
        LIST_PUSH(arena, &parts, patched_part(arena, first, patch));
    body.parts = parts;
    request->body = multipart_write(arena, &body);
    return true;
}

static bool patch_form(Arena *arena, Request *request, const Patch *patch, Error *error) {
    const Header *type = headers_find(&request->headers, STRING("Content-Type"));
    if (type && string_contains_fold(type->value, STRING("multipart/")))
        return patch_multipart(arena, request, patch, error);
    if (request->body.length == 0 && !type)
        headers_set(arena, &request->headers, STRING("Content-Type"),
                    STRING("application/x-www-form-urlencoded"));
    else if (!type || !media_type_is_form(type->value))
        return error_fail(error, "the body is not a form");
    return patch_pairs(arena, &request->body, patch, error);
}

static bool patch_body(Arena *arena, Request *request, const Patch *patch, Error *error) {
    JsonPatchOp op = patch->op == PATCH_REMOVE ? JSON_PATCH_REMOVE
                     : patch->op == PATCH_ADD  ? JSON_PATCH_ADD
                                               : JSON_PATCH_SET;
    String json = patch->verbatim ? value_text_of(arena, patch) : json_encode(arena, patch->value);
    return json_patch(arena, &request->body, patch->path, op, json, error);
}

static bool patch_raw(Arena *arena, Request *request, const Patch *patch, Error *error) {
    (void)error;
    String body = request->body;
    size_t cut = (size_t)value_as_integer(patch->value, (int64_t)(body.length + 1) / 2);
    switch (patch->op) {
    case PATCH_REMOVE:
        request->body = STRING("");
        break;
    case PATCH_SET:
    case PATCH_COPY:
        request->body = value_text_of(arena, patch);
        break;
    case PATCH_ADD:
        request->body = string_concat(arena, body, value_text_of(arena, patch));
        break;
    case PATCH_CUT: {
        size_t end = cut < body.length ? body.length - cut : 0;
        /* The record shows what was sent, and half a secret would not be recognised there. */
        size_t past_secret = excerpt_of(body, end).length;
        request->body = string_slice(body, 0, past_secret > end ? past_secret : end);
        break;
    }
    }
    return true;
}

static const struct {
    const char *name; /* in saved plans, archives and case IDs */
    bool (*apply)(Arena *arena, Request *request, const Patch *patch, Error *error);
} places[] = {
    [PATCH_BODY] = {"body", patch_body},
    [PATCH_QUERY] = {"query", patch_query},
    [PATCH_HEADER] = {"header", patch_header},
    [PATCH_PATH] = {"path", patch_path},
    [PATCH_COOKIE] = {"cookie", patch_cookie},
    [PATCH_FORM] = {"form", patch_form},
    [PATCH_RAW] = {"raw", patch_raw},
    [PATCH_XML] = {"xml", patch_xml},
    [PATCH_FILENAME] = {"filename", patch_multipart},
};
_Static_assert(COUNT_OF(places) == PATCH_PLACE_COUNT, "each place needs a row");

const char *patch_place_name(PatchPlace where) {
    return places[where].name;
}

static const Value *pair_value(Arena *arena, String pairs, String name) {
    Pieces pieces = split_pairs(arena, pairs, '&');
    String key, value;
    LIST_EACH (const Piece, piece, &pieces)
        if (string_equal(piece->name, name) && string_cut(piece->text, '=', &key, &value))
            return value_string(arena, percent_decode(arena, value, true));
    return NULL;
}

static const Value *segment_value(Arena *arena, String path, String position) {
    StringList segments = {0};
    String rest = string_slice(path, string_starts_with(path, STRING("/")), NOT_FOUND);
    for (String segment; string_next_piece(&rest, '/', &segment);)
        LIST_PUSH(arena, &segments, segment);
    int64_t index = 0, count = (int64_t)segments.count;
    if (!string_to_int64(position, &index) || index >= count || index < -count)
        return NULL;
    return value_string(arena,
                        percent_decode(arena, segments.items[(index + count) % count], false));
}

/* NULL if the request has no such field. */
static const Value *field_value(Arena *arena, const Request *request, String field) {
    String place, name, path, query = STRING("");
    if (!string_cut(field, '.', &place, &name))
        return NULL;
    string_cut(request->target, '?', &path, &query);
    if (string_is(place, "body"))
        return json_patch_path_get(arena, json_parse(arena, request->body, NULL), name);
    if (string_is(place, "path"))
        return segment_value(arena, path, name);
    if (string_is(place, "query"))
        return pair_value(arena, query, name);
    return string_is(place, "form") ? pair_value(arena, request->body, name) : NULL;
}

static bool patch_copy(Arena *arena, Request *request, const Patch *patch, Error *error) {
    Patch plain = *patch;
    plain.value = field_value(arena, request, value_as_string(patch->value));
    if (!plain.value)
        return error_fail(error, "the request has no %s to copy",
                          string_quote(error->arena, value_as_string(patch->value)));
    bool is_new = patch->where == PATCH_BODY &&
                  !field_value(arena, request, string_concat(arena, STRING("body."), patch->path));
    plain.op = is_new ? PATCH_ADD : PATCH_SET;
    return places[plain.where].apply(arena, request, &plain, error);
}

bool patches_apply(Arena *arena, const Patches *patches, Request *request, Error *error) {
    if (patches->count > 0)
        request->headers = headers_copy(arena, &request->headers);
    LIST_EACH (const Patch, patch, patches) {
        bool has_place =
            patch->where == PATCH_BODY || patch->where == PATCH_HEADER || patch->where == PATCH_RAW;
        if (request->protocol == PROTOCOL_GRPC && !has_place)
            return error_fail(error, "a gRPC call has no %s", patch_place_name(patch->where));
        if (!(patch->op == PATCH_COPY ? patch_copy : places[patch->where].apply)(arena, request,
                                                                                 patch, error))
            return false;
    }
    return true;
}

Patches patches_copy(Arena *arena, const Patches *patches) {
    Patches copy = {0};
    LIST_EACH (const Patch, patch, patches) {
        Patch item = *patch;
        item.path = string_copy(arena, patch->path);
        item.value = patch->value ? value_copy(arena, patch->value) : NULL;
        LIST_PUSH(arena, &copy, item);
    }
    return copy;
}

String patch_path_append(Arena *arena, String parent, String key) {
    Buffer out = {.arena = arena};
    buffer_add(&out, parent);
    if (parent.length > 0)
        buffer_add_byte(&out, '.');
    for (size_t i = 0; i < key.length; i++) {
        if (key.bytes[i] == '.' || key.bytes[i] == '\\')
            buffer_add_byte(&out, '\\');
        buffer_add_byte(&out, key.bytes[i]);
    }
    return buffer_string(&out);
}
