#include "openapi/check.h"

#include "openapi/check_body.h"
#include "openapi/codec/request_reader.h"
#include "openapi/codec/text_tree.h"

static const char *disabled_reason(Arena *arena, const OpenApiOperation *operation) {
    return text_format(arena, "the operation is disabled: %s", operation->defect);
}

static bool is_dot_or_empty(String segment) {
    return !segment.length || string_is(segment, ".") || string_is(segment, "..");
}

static const char *parameter_path(Arena *arena, const OpenApiParameter *parameter) {
    return text_format(arena, "%s.%s", parameter_location_name(parameter->location),
                       text_printable(arena, parameter->name));
}

/* An exploded object with no members is written as nothing at all. */
static bool may_leave_no_trace(Arena *arena, const OpenApiParameter *parameter) {
    return parameter->explode && parameter->style == PARAMETER_STYLE_FORM &&
           schema_view(parameter->schema)->type == SCHEMA_OBJECT &&
           schema_accepts(arena, parameter->schema, value_object(arena), SCHEMA_IN_REQUEST);
}

/* The client adds these on the way out, so a request does not list them. */
static bool is_added_in_sending(const OpenApiParameter *parameter) {
    static const char *const names[] = {"Host", "User-Agent", "Accept-Encoding"};
    for (size_t i = 0; parameter->location == PARAMETER_IN_HEADER && i < COUNT_OF(names); i++)
        if (string_is_fold(string_of(parameter->name), names[i]))
            return true;
    return false;
}

static bool is_container(const Schema *schema) {
    SchemaType type = schema_view(schema)->type;
    return type == SCHEMA_ARRAY || type == SCHEMA_OBJECT;
}

/* OpenAPI does not say how its styles write a container inside a container, and servers differ. */
static bool nests_past_its_style(const OpenApiParameter *parameter, const Value *value) {
    const SchemaView *view = schema_view(parameter->schema);
    if (parameter->style == PARAMETER_STYLE_JSON)
        return false;
    VALUE_EACH_ITEM (item, value)
        if (item->kind == VALUE_STRING && is_container(view->items))
            return true;
    VALUE_EACH_MEMBER (member, value)
        if (parameter->style != PARAMETER_STYLE_DEEP_OBJECT &&
            is_container(schema_of_member(view, member->key)))
            return true;
    return false;
}

static void check_parameter(const RequestReader *reader, const OpenApiParameter *parameter,
                            Validation *validation) {
    Arena *arena = reader->arena;
    if (parameter->location == PARAMETER_IN_PATH) {
        const String *segment = request_reader_segment(reader, parameter->name);
        if (!segment || is_dot_or_empty(*segment)) {
            validation_skip(validation,
                            segment ? "a path parameter changes the route"
                                    : text_format(arena, "the path does not end like %s",
                                                  text_quote(arena, reader->operation->path)));
            return;
        }
    }
    const Value *value = request_reader_get(reader, parameter);
    if (!value) {
        if (parameter->required && !may_leave_no_trace(arena, parameter) &&
            !is_added_in_sending(parameter))
            validation_add(arena, validation, parameter_path(arena, parameter), "is required");
        return;
    }
    if (parameter->allow_empty && value_is_empty(value))
        return;
    /* The path is made only if there is something to say. */
    Validation trial = {0};
    schema_validate(arena, parameter->schema, value, SCHEMA_IN_REQUEST, "", &trial);
    if (trial.violations.count && nests_past_its_style(parameter, value))
        validation_skip(validation,
                        text_format(arena, "%s: its style does not define nested values",
                                    parameter_path(arena, parameter)));
    else if (trial.violations.count || trial.skip_reason || trial.warnings.count)
        schema_validate(arena, parameter->schema, value, SCHEMA_IN_REQUEST,
                        parameter_path(arena, parameter), validation);
}

static void check_request_body(Arena *arena, const OpenApiOperation *operation,
                               const Request *request, bool reads_notations,
                               Validation *validation) {
    if (!operation->body.count || (!request->body.length && !operation->body_required))
        return;
    /* A form with no fields is an empty body, and then its required fields are what is missing. */
    if (!request->body.length && openapi_preferred_media(&operation->body)->kind != MEDIA_FORM) {
        validation_add(arena, validation, "body", "is required");
        return;
    }
    check_body(arena,
               &(Body){.content = &operation->body,
                       .headers = &request->headers,
                       .bytes = request->body,
                       .direction = SCHEMA_IN_REQUEST,
                       .reads_notations = reads_notations},
               validation);
}

static Validation check_request(Arena *arena, const OpenApiOperation *operation,
                                const Request *request, bool reads_notations) {
    Validation validation = {0};
    if (operation->defect)
        return (Validation){.skip_reason = disabled_reason(arena, operation)};
    if (operation->parameters.count) {
        RequestReader reader = request_reader_create(arena, operation, request);
        LIST_EACH (const OpenApiParameter, parameter, &operation->parameters)
            check_parameter(&reader, parameter, &validation);
        LIST_EACH (Violation, violation, &validation.violations)
            violation->kind = VIOLATION_OF_PARAMETER;
    }
    check_request_body(arena, operation, request, reads_notations, &validation);
    return validation;
}

Validation openapi_check_request(Arena *arena, const OpenApiOperation *operation,
                                 const Request *request) {
    return check_request(arena, operation, request, false);
}

Validation openapi_check_case(Arena *arena, const OpenApiOperation *operation,
                              const Request *request) {
    return check_request(arena, operation, request, true);
}

bool openapi_request_changes_route(Arena *arena, const OpenApiOperation *operation,
                                   const Request *request) {
    RequestReader reader = request_reader_create(arena, operation, request);
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters) {
        const String *text = request_reader_segment(&reader, parameter->name);
        if (parameter->location == PARAMETER_IN_PATH && text &&
            !openapi_keeps_route(parameter, *text))
            return true;
    }
    return false;
}

static bool can_have_body(const Request *request, int status) {
    return status >= 200 && status != 204 && status != 205 && status != 304 &&
           !string_is_fold(string_of(request->method), "HEAD");
}

/* A `default` or a range also covers redirects, which its author did not have in mind. */
static bool is_meant_for(const OpenApiResponse *declared, int status) {
    return status / 100 != 3 || declared->low == declared->high;
}

/* A schema that says nothing, or a range of media types, is often written for "none". */
static bool promises_body(const OpenApiResponse *declared) {
    const OpenApiMedia *media = openapi_preferred_media(&declared->content);
    const SchemaView *view = schema_view(media->schema);
    return media->kind == MEDIA_JSON &&
           (view->type == SCHEMA_ARRAY || view->properties.count || view->branches.count);
}

/* A router, a proxy or the HTTP server turns these away in its own words, before the operation
 * sees them. */
static bool is_refused_at_the_door(const OpenApiResponse *declared, const Response *response) {
    static const int statuses[] = {404, 405, 413, 414, 431};
    const Header *type = headers_find(&response->headers, STRING("Content-Type"));
    bool is_at_door = response->status == 400 && declared->low != declared->high;
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        is_at_door |= response->status == statuses[i];
    return is_at_door && type && string_starts_with(type->value, STRING("text/")) &&
           !openapi_media(&declared->content, string_trim(type->value));
}

/* OpenAPI has a declared Content-Type ignored. */
static void check_headers(Arena *arena, const OpenApiResponse *declared, const Response *response,
                          Validation *validation) {
    LIST_EACH (const OpenApiParameter, header, &declared->headers) {
        String name = string_of(header->name);
        if (header->required && !string_is_fold(name, "Content-Type") &&
            !headers_find(&response->headers, name))
            LIST_PUSH(arena, &validation->violations,
                      (Violation){.path = parameter_path(arena, header),
                                  .message = "is required",
                                  .kind = VIOLATION_OF_PARAMETER});
    }
}

static ResponseCheck check_answer(Arena *arena, const OpenApiOperation *operation,
                                  const Request *request, const Response *response,
                                  const Value *parsed) {
    ResponseCheck check = {0};
    const OpenApiResponse *declared = openapi_response(operation, response->status);
    if (!declared) {
        NameList keys = {0};
        LIST_EACH (const OpenApiResponse, listed, &operation->responses)
            LIST_PUSH(arena, &keys, listed->key);
        check.undocumented = true;
        validation_add(arena, &check.validation, "status",
                       text_format(arena, "%d is not documented (the operation lists %s)",
                                   response->status, names_join(arena, &keys, ", ")));
        return check;
    }
    if (!is_meant_for(declared, response->status))
        return check;
    bool expects_body = declared->content.count && can_have_body(request, response->status);
    if (is_refused_at_the_door(declared, response)) {
        if (expects_body)
            validation_skip(&check.validation, "the refusal is the web server's own page");
        return check;
    }
    if (expects_body && (response->body.length || response->is_sample)) {
        Body body = {&declared->content, &response->headers, response->body, parsed,
                     SCHEMA_IN_RESPONSE, response->is_sample};
        check.body_checked = check_body(arena, &body, &check.validation);
    } else if (expects_body && promises_body(declared)) {
        validation_add(arena, &check.validation, "body", "must be JSON, but is empty");
    }
    check_headers(arena, declared, response, &check.validation);
    return check;
}

ResponseCheck openapi_check_response(Arena *arena, const OpenApiOperation *operation,
                                     const Request *request, const Response *response,
                                     const Value *body) {
    if (operation->defect)
        return (ResponseCheck){.validation.skip_reason = disabled_reason(arena, operation)};
    if (!operation->responses.count)
        return (ResponseCheck){.validation.skip_reason = "the operation lists no responses"};
    ResponseCheck check = check_answer(arena, operation, request, response, body);
    if (check.validation.violations.count &&
        openapi_request_changes_route(arena, operation, request))
        return (ResponseCheck){.validation.skip_reason = "a path parameter changes the route"};
    return check;
}

/* items[2].at and items[3].at are one field. */
static bool is_same_field(const char *a, const char *b) {
    for (; *a && *a == *b; a++, b++) {
        if (*a == '[') {
            a += strspn(a + 1, "0123456789");
            b += strspn(b + 1, "0123456789");
        }
    }
    return *a == *b;
}

bool violation_is_shared_format_flaw(const Violation *violation, const Validation *happy) {
    LIST_EACH (const Violation, other, &happy->violations)
        if (violation->kind == VIOLATION_OF_FORMAT && other->kind == VIOLATION_OF_FORMAT &&
            is_same_field(violation->path, other->path))
            return true;
    return false;
}

const Violation *validation_case_fault(const Validation *validation, const Validation *happy) {
    LIST_EACH (const Violation, violation, &validation->violations)
        if (!violation_is_shared_format_flaw(violation, happy))
            return violation;
    return NULL;
}

const char *violation_text(Arena *arena, const Violation *violation) {
    return violation->path[0] ? text_format(arena, "%s: %s", violation->path, violation->message)
                              : violation->message;
}
