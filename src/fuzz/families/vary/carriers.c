#include "fuzz/families/vary/carriers.h"

#include "base/encoding.h"
#include "base/utf8.h"
#include "data/json.h"
#include "fuzz/declared.h"
#include "model/multipart.h"
#include "openapi/codec/text_tree.h"
#include "operation/parts.h"

typedef struct {
    Arena *arena;
    const Basis *basis;
    Carriers carriers;
    TextPairs query, form;
} Finder;

/* `filter` covers itself, `filter[]` and `filter[a]`. */
static bool name_covers(String name, String sent) {
    return string_starts_with(sent, name) &&
           (sent.length == name.length || sent.bytes[name.length] == '[');
}

static bool has_final_slash(String target) {
    return string_ends_with(string_slice(target, 0, string_find_byte(target, '?', 0)), STRING("/"));
}

static int segment_from_end(const Basis *basis, const LayoutField *field) {
    size_t count = 0;
    LIST_EACH (const LayoutField, other, &basis->layout->fields)
        if (other->place == PLACE_PATH && !other->in_block)
            count = other->segment + 1;
    return (int)field->segment - (int)count - has_final_slash(basis->request->target);
}

bool carrier_holds(const Basis *basis, const Carrier *carrier, const LayoutField *field) {
    String name = string_of(carrier->parameter.name);
    PatchPlace where = carrier->where == PATCH_FILENAME ? PATCH_FORM : carrier->where;
    if (layout_patch_place(field->place) != where)
        return carrier->where == PATCH_COOKIE && field->place == PLACE_HEADER &&
               string_is_fold(field->name, "Cookie") && carrier->sent;
    if (field->place == PLACE_PATH)
        return segment_from_end(basis, field) == carrier->segment + carrier->slashes_after;
    if (field->place == PLACE_HEADER)
        return string_equal_fold(field->name, name);
    LIST_EACH (const String, sent, &carrier->sent_names)
        if (name_covers(field->name, *sent))
            return true;
    return field->place == PLACE_BODY || name_covers(name, field->name);
}

static bool is_reserved(const Basis *basis, const OpenApiParameter *parameter) {
    static const char *const headers[] = {
        "Accept",
        "Accept-Encoding",
        "Authorization",
        "Connection",
        "Content-Length",
        "Content-Type",
        "Content-Encoding",
        "Cookie",
        "Expect",
        "Host",
        "Proxy-Authorization",
        "Transfer-Encoding",
    };
    String name = string_of(parameter->name);
    for (size_t i = 0; parameter->location == PARAMETER_IN_HEADER && i < COUNT_OF(headers); i++)
        if (string_is_fold(name, headers[i]))
            return true;
    if (!basis->declared)
        return false;
    LIST_EACH (const OpenApiRequirement, requirement, &basis->declared->security)
        LIST_EACH (const OpenApiScheme, scheme, requirement)
            if (scheme->parameter && scheme->location == parameter->location &&
                string_is_fold(name, scheme->parameter))
                return true;
    return false;
}

static void add(Finder *finder, Carrier carrier) {
    const Operation *operation = finder->basis->operation;
    carrier.index = finder->carriers.count;
    if (!carrier.field)
        carrier.field = carrier_is_body(&carrier)
                            ? field_of_body(finder->arena, operation, carrier.parameter.schema)
                            : field_of_parameter(finder->arena, operation, &carrier.parameter);
    if (!is_reserved(finder->basis, &carrier.parameter))
        LIST_PUSH(finder->arena, &finder->carriers, carrier);
}

/* A template may write a list or an object in another way than the spec says, and the API took
 * that way. */
static void note_sent_names(Arena *arena, Carrier *carrier, const TextPairs *pairs) {
    OpenApiParameter *parameter = &carrier->parameter;
    String name = string_of(parameter->name);
    bool is_spread = parameter->explode && parameter->style == PARAMETER_STYLE_FORM;
    LIST_EACH (const TextPair, pair, pairs) {
        bool is_own = name_covers(name, pair->name);
        if (strings_contain(&carrier->sent_names, pair->name) ||
            !(is_own || (is_spread && value_member(carrier->sent, pair->name))))
            continue;
        LIST_PUSH(arena, &carrier->sent_names, pair->name);
        if (!is_own || pair->name.length == name.length)
            continue;
        if (string_is(string_slice(pair->name, name.length, NOT_FOUND), "[]")) {
            parameter->name = string_to_text(arena, pair->name);
            parameter->explode = true;
        } else {
            parameter->style = PARAMETER_STYLE_DEEP_OBJECT;
        }
    }
}

/* The segment at a negative index, or no bytes. */
static String segment_at(String target, int index) {
    String path = string_slice(target, 0, string_find_byte(target, '?', 0)), segment = {0};
    for (; index < 0; index++) {
        if (path.length == 0)
            return (String){0};
        size_t slash = string_find_last_byte(path, '/');
        segment = string_slice(path, slash == NOT_FOUND ? 0 : slash + 1, NOT_FOUND);
        path = string_slice(path, 0, slash == NOT_FOUND ? 0 : slash);
    }
    return segment;
}

static int count_slashes_after(const Finder *finder, size_t at) {
    const OpenApiOperation *operation = finder->basis->declared;
    int count = 0;
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters) {
        if (!parameter->segments ||
            !strstr(operation->path + at + 1, text_format(finder->arena, "{%s}", parameter->name)))
            continue;
        String text = value_as_string(
            openapi_decode_parameter(finder->arena, operation, parameter, finder->basis->request));
        for (size_t i = 0; i < text.length; i++)
            count += text.bytes[i] == '/';
    }
    return count;
}

/* Of an ID such as racks/7 only the last segment is varied, so that every case keeps the route. */
static bool keep_last_segment(Arena *arena, Carrier *carrier) {
    String text = value_to_text(arena, carrier->sent);
    carrier->sent =
        value_string(arena, string_slice(text, string_find_last_byte(text, '/') + 1, NOT_FOUND));
    carrier->parameter.schema = NULL;
    carrier->parameter.examples = NULL;
    return string_ends_with(string_of(carrier->parameter.segments), STRING("*"));
}

static bool place_in_path(Finder *finder, Carrier *carrier) {
    Arena *arena = finder->arena;
    String pattern = string_of(finder->basis->declared->path);
    String target = finder->basis->request->target;
    String mark = string_format(arena, "{%s}", carrier->parameter.name);
    size_t at = string_find(pattern, mark, 0);
    if (!carrier->sent || at == NOT_FOUND ||
        (carrier->parameter.segments && !keep_last_segment(arena, carrier)))
        return false;
    carrier->segment = -1 - has_final_slash(target);
    for (size_t i = at; i + 1 < pattern.length; i++)
        carrier->segment -= pattern.bytes[i] == '/';
    bool is_whole = string_equal(segment_at(pattern, carrier->segment), mark);
    carrier->slashes_after = count_slashes_after(finder, at);
    carrier->segment -= carrier->slashes_after;
    String segment = segment_at(target, carrier->segment);
    if (is_whole)
        return segment.bytes != NULL;
    String own = openapi_encode_parameter(arena, &carrier->parameter, carrier->sent);
    at = string_ends_with(segment, own) && pattern.bytes[at - 1] != '/'
             ? segment.length - own.length
             : string_find(segment, own, 0);
    if (at == NOT_FOUND)
        return false;
    carrier->before = string_slice(segment, 0, at);
    carrier->after = string_slice(segment, at + own.length, NOT_FOUND);
    return true;
}

static void add_declared_parameters(Finder *finder) {
    static const PatchPlace places[] = {[PARAMETER_IN_PATH] = PATCH_PATH,
                                        [PARAMETER_IN_QUERY] = PATCH_QUERY,
                                        [PARAMETER_IN_HEADER] = PATCH_HEADER,
                                        [PARAMETER_IN_COOKIE] = PATCH_COOKIE,
                                        [PARAMETER_IN_FORM] = PATCH_FORM};
    Arena *arena = finder->arena;
    const Basis *basis = finder->basis;
    LIST_EACH (const OpenApiParameter, parameter, &basis->declared->parameters) {
        Carrier carrier = {
            places[parameter->location], .parameter = *parameter,
            .sent = openapi_decode_parameter(arena, basis->declared, parameter, basis->request)};
        if (carrier.where == PATCH_PATH && !place_in_path(finder, &carrier))
            continue;
        carrier.field = field_of_parameter(arena, basis->operation, &carrier.parameter);
        if (carrier.where == PATCH_QUERY)
            note_sent_names(arena, &carrier, &finder->query);
        else if (carrier.sent)
            LIST_PUSH(arena, &carrier.sent_names, string_of(parameter->name));
        add(finder, carrier);
    }
}

/* `sent` is NULL for a file that the happy path left out. */
static void add_file_name(Finder *finder, String field, const FileType *file, const Value *sent) {
    add(finder, (Carrier){.where = PATCH_FILENAME,
                          .parameter = {.name = string_to_text(finder->arena, field),
                                        .location = PARAMETER_IN_FORM},
                          .sent = sent,
                          .file = file});
}

static void add_sent_file_names(Finder *finder, String type) {
    Multipart body;
    Map seen = {0};
    if (!multipart_parse(finder->arena, type, finder->basis->request->body, &body))
        return;
    LIST_EACH (const Part, part, &body.parts)
        if (part->filename.bytes && map_put(finder->arena, &seen, part->name, part))
            add_file_name(finder, part->name, NULL, value_string(finder->arena, part->filename));
}

static void add_declared_form(Finder *finder, const OpenApiMedia *media, const Value *sent) {
    Arena *arena = finder->arena;
    RequestFields shapes = {0};
    Map names = {0};
    const RequestField *body = field_of_body(arena, finder->basis->operation, media->schema);
    RequestFields alternatives = field_alternatives(arena, body);
    LIST_PUSH(arena, &shapes, body);
    LIST_EACH (const RequestField *const, alternative, &alternatives)
        LIST_PUSH(arena, &shapes, *alternative);
    LIST_EACH (const RequestField *const, shape, &shapes) {
        OpenApiMedia form = *media;
        form.schema = (*shape)->schema;
        RequestFields members = field_members(arena, *shape);
        LIST_EACH (const RequestField *const, member, &members) {
            String name = (*member)->name;
            if (!map_put(arena, &names, name, *member))
                continue;
            Carrier carrier = {.where = PATCH_FORM,
                               .field = *member,
                               .sent = value_lookup(sent, name),
                               .parameter = openapi_form_field(arena, &form, name)};
            note_sent_names(arena, &carrier, &finder->form);
            if (media->kind == MEDIA_MULTIPART)
                carrier.file =
                    openapi_upload(arena, finder->basis->declared, &carrier.parameter).file;
            /* Giving an absent file a name adds a sample of its type. */
            if (carrier.file && !carrier.sent)
                add_file_name(finder, name, carrier.file, NULL);
            else
                add(finder, carrier);
        }
    }
}

static bool is_claimed(const Finder *finder, const LayoutField *field) {
    LIST_EACH (const Carrier, carrier, &finder->carriers)
        if (carrier->where != PATCH_FILENAME && carrier_holds(finder->basis, carrier, field))
            return true;
    return false;
}

static Carrier plain_carrier(Arena *arena, PatchPlace where, ParameterLocation location,
                             String name) {
    bool is_pair = where == PATCH_QUERY || where == PATCH_FORM;
    Carrier carrier = {where, .parameter = {string_to_text(arena, name), location,
                                            is_pair ? PARAMETER_STYLE_FORM : PARAMETER_STYLE_SIMPLE,
                                            .explode = is_pair}};
    LIST_PUSH(arena, &carrier.sent_names, name);
    return carrier;
}

/* Each name that the field was sent under is a carrier: a list if it was repeated. */
static void add_written_pairs(Finder *finder, const LayoutField *field) {
    Arena *arena = finder->arena;
    bool in_query = field->place == PLACE_QUERY;
    const Input *input = field->input ? node_input(finder->basis->node, field->input) : NULL;
    Map lists = {0};
    LIST_EACH (const TextPair, pair, in_query ? &finder->query : &finder->form) {
        if (!name_covers(field->name, pair->name))
            continue;
        if (!map_get(&lists, pair->name))
            map_put(arena, &lists, pair->name, value_array(arena));
        value_push(arena, map_get(&lists, pair->name), value_string(arena, pair->value));
    }
    MAP_EACH (entry, &lists) {
        const Value *values = entry->value;
        bool is_list = values->count > 1 || string_ends_with(entry->key, STRING("[]")) ||
                       (input && input->type->kind == TYPE_ARRAY && lists.count == 1);
        Carrier carrier =
            plain_carrier(arena, layout_patch_place(field->place),
                          in_query ? PARAMETER_IN_QUERY : PARAMETER_IN_FORM, entry->key);
        carrier.sent = is_list ? values : values->items[0];
        add(finder, carrier);
    }
}

static void add_written(Finder *finder, const LayoutField *field) {
    Arena *arena = finder->arena;
    const Request *request = finder->basis->request;
    if (field->place == PLACE_QUERY || field->place == PLACE_FORM) {
        add_written_pairs(finder, field);
    } else if (field->place == PLACE_HEADER && field->has_placeholder) {
        const Header *header = headers_find(&request->headers, field->name);
        Carrier carrier = plain_carrier(arena, PATCH_HEADER, PARAMETER_IN_HEADER, field->name);
        carrier.sent = header ? value_string(arena, header->value) : NULL;
        if (carrier.sent)
            add(finder, carrier);
    } else if (field->place == PLACE_PATH && field->input) {
        Carrier carrier =
            plain_carrier(arena, PATCH_PATH, PARAMETER_IN_PATH, string_of(field->input));
        carrier.segment = segment_from_end(finder->basis, field);
        String segment = segment_at(request->target, carrier.segment);
        carrier.sent = value_string(arena, percent_decode(arena, segment, false));
        if (segment.bytes)
            add(finder, carrier);
    }
}

static void add_form(Finder *finder, const OpenApiMedia *media, String type) {
    Arena *arena = finder->arena;
    String body = finder->basis->request->body;
    Error ignored = {.arena = arena};
    OpenApiMedia undescribed = {.kind = MEDIA_FORM};
    const Value *sent =
        openapi_decode_body(arena, media ? media : &undescribed, type, body, &ignored);
    if (media_type_is_form(type))
        finder->form = text_pairs_parse(arena, body);
    else
        VALUE_EACH_MEMBER (member, sent)
            LIST_PUSH(arena, &finder->form,
                      (TextPair){member->key, value_to_text(arena, member->value)});
    if (media)
        add_declared_form(finder, media, sent);
    add_sent_file_names(finder, type);
}

/* Only a schema tells which members are attributes. Without one, XML is text like any other. */
static bool add_notation(Finder *finder, const OpenApiMedia *media, String type) {
    const Notation *notation = notation_of(type);
    if (!media || !notation || !text_tree_is_structured(media->schema))
        return false;
    Carrier carrier = {
        .where = notation->place,
        .notation = notation,
        .parameter = {.name = "", .location = PARAMETER_IN_FORM, .schema = media->schema},
        .sent = openapi_decode_body(finder->arena, media, type, finder->basis->request->body,
                                    &(Error){.arena = finder->arena})};
    if (carrier.sent)
        add(finder, carrier);
    return carrier.sent != NULL;
}

static void add_body(Finder *finder) {
    const Basis *basis = finder->basis;
    String body = basis->request->body;
    const Header *header = headers_find(&basis->request->headers, STRING("Content-Type"));
    String type = header ? header->value : STRING("");
    const OpenApiMedia *media = NULL;
    if (basis->declared && basis->declared->body.count > 0)
        media = header && body.length > 0 ? openapi_media(&basis->declared->body, type)
                                          : openapi_preferred_media(&basis->declared->body);
    if (media_type_is_form(type) || string_contains_fold(type, STRING("multipart/")) ||
        (media && media->kind == MEDIA_FORM && !header && body.length == 0)) {
        add_form(finder, media, type);
        return;
    }
    if (add_notation(finder, media, type))
        return;
    Carrier carrier = {PATCH_BODY, .parameter = {"", PARAMETER_IN_FORM, PARAMETER_STYLE_JSON},
                       .sent = json_parse(finder->arena, body, NULL)};
    carrier.parameter.schema = media ? media->schema : basis->message;
    if (media && media->kind == MEDIA_JSON)
        carrier.parameter.name = strchr(media->type, '*') ? "application/json" : media->type;
    bool is_text = !carrier.sent || basis->layout->body == BODY_TEXT;
    if (body.length > 0 && is_text) {
        carrier =
            (Carrier){PATCH_RAW, .parameter = {"", PARAMETER_IN_FORM},
                      .sent = value_string(finder->arena, body),
                      .file = utf8_is_valid(body) ? NULL : file_type_of_media(finder->arena, type)};
    }
    /* A server may leave a GET's body unread, and take it for the start of the next request. */
    bool may_be_added =
        media && media->kind == MEDIA_JSON && !text_equal(basis->request->method, "GET");
    if (carrier.sent || may_be_added)
        add(finder, carrier);
}

Carriers carriers_find(Arena *arena, const Basis *basis) {
    Finder finder = {arena, basis};
    String path, query;
    if (string_cut(basis->request->target, '?', &path, &query))
        finder.query = text_pairs_parse(arena, query);
    if (basis->declared)
        add_declared_parameters(&finder);
    add_body(&finder);
    LIST_EACH (const LayoutField, field, &basis->layout->fields)
        if (field->place != PLACE_BODY && field->addressable && !is_claimed(&finder, field))
            add_written(&finder, field);
    return finder.carriers;
}
