#include "project/template_file.h"

static const char *const protocol_names[] = {"http", "grpc", NULL};

const Shape template_request_shape = SHAPE(
    Template, "a template's request", {"method", decode_text, offsetof(Template, method)},
    {"path", decode_any, offsetof(Template, path)},
    {"headers", decode_any, offsetof(Template, headers)},
    {"body", decode_any, offsetof(Template, body)}, {"form", decode_any, offsetof(Template, form)},
    {"multipart", decode_any, offsetof(Template, multipart)},
    {"rpc", decode_text, offsetof(Template, rpc)},
    {"metadata", decode_any, offsetof(Template, metadata)},
    {"message", decode_any, offsetof(Template, message)});

static const Shape rule_shape =
    SHAPE(ExtractRule, "an extract rule", {"path", decode_any, offsetof(ExtractRule, path)},
          {"header", decode_filled_text, offsetof(ExtractRule, header)},
          {"fields", decode_any_mapping, offsetof(ExtractRule, fields)},
          {"optional", decode_boolean, offsetof(ExtractRule, optional)},
          {"default", decode_any, offsetof(ExtractRule, fallback)});

static bool decode_rule(Decoder *decoder, const Value *value, void *target) {
    if (value_is_unset(value) || value->kind == VALUE_OBJECT)
        return decode_shape(decoder, value, &rule_shape, target);
    ((ExtractRule *)target)->path = value;
    return decode_expect_scalar(decoder, value);
}

static bool decode_rules(Decoder *decoder, const Value *value, void *target) {
    if (!decode_expect_mapping(decoder, value))
        return false;
    ExtractRules *rules = target;
    bool good = true;
    VALUE_EACH_MEMBER (member, value) {
        ExtractRule rule = {.name = string_to_text(decoder->arena, member->key),
                            .location = member_location(member)};
        if (decode_member(decoder, member, decode_rule, &rule))
            LIST_PUSH(decoder->arena, rules, rule);
        else
            good = false;
    }
    return good;
}

static const Shape response_shape =
    SHAPE(Template, "a template's response", {"extract", decode_rules, offsetof(Template, extract)},
          {"transform", decode_any, offsetof(Template, transform)});

static const Shape template_shape = SHAPE(
    Template, "a template", {"adapter", decode_text, offsetof(Template, adapter), FIELD_REQUIRED},
    {"protocol", decode_choice, offsetof(Template, protocol), .detail = protocol_names},
    {"request", decode_struct, 0, FIELD_REQUIRED, &template_request_shape},
    {"response", decode_struct, 0, .detail = &response_shape}, FIELD_LOCATION(Template, location));

bool templates_add(Arena *arena, const Value *document, const char *project_directory,
                   Map *templates, Error *error) {
    Template *template = ARENA_NEW(arena, Template);
    template->project_directory = project_directory;
    Decoder decoder = {.arena = arena, .error = error};
    bool good = decode_shape(&decoder, document, &template_shape, template);
    /* Without a request to compile, every further message would only repeat that. */
    if (!value_is(value_get(document, "request"), VALUE_OBJECT))
        return false;
    if (!template_compile(arena, template, error) || !good)
        return false;

    const Template *namesake = map_get_text(templates, template->adapter);
    if (!namesake)
        return map_put_text(arena, templates, template->adapter, template);
    const Source *other = namesake->location.source;
    return error_set(error, decode_value_location(document, "adapter"),
                     "the adapter %s is also declared in %s", text_quote(arena, template->adapter),
                     other ? text_quote(arena, other->name) : "another template");
}

bool templates_load(Arena *arena, const char *directory, const char *project_directory,
                    Map *templates, Error *error) {
    size_t errors_before = error->error_count;
    NameList paths = {0};
    decode_list_files(arena, directory, &paths, error);
    LIST_EACH (const char *, path, &paths) {
        const Value *document = decode_read_file(arena, *path, error);
        if (document)
            templates_add(arena, document, project_directory, templates, error);
    }
    return error->error_count == errors_before;
}
