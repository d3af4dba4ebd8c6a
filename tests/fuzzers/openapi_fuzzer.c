/* An OpenAPI document, then the target, Content-Type and body of an exchange to check against each
 * of its operations. */
#include "fuzzer.h"
#include "openapi/check.h"
#include "openapi/codec.h"
#include "openapi/sample.h"

static void encode_samples(Arena *arena, const OpenApiOperation *operation) {
    SampleOptions options = {.size = SAMPLE_TYPICAL, .direction = SCHEMA_IN_REQUEST};
    LIST_EACH (const OpenApiParameter, parameter, &operation->parameters)
        openapi_encode_parameter(arena, parameter,
                                 schema_sample_attempt(arena, parameter->schema, &options, NULL));
    LIST_EACH (const OpenApiMedia, media, &operation->body)
        openapi_encode_xml(arena, media->schema, STRING("body"),
                           schema_sample_attempt(arena, media->schema, &options, NULL));
}

void fuzz(Arena *arena, String input) {
    Error error = {.arena = arena};
    /* A document that came from a URL cannot refer to files, and nothing here fetches. */
    const OpenApi *spec = openapi_parse(arena, "https://spec.invalid/openapi.yaml",
                                        next_part(arena, &input), NULL, &error);
    require_explained(spec, &error);
    if (!spec)
        return;
    Request request = {.target = next_part(arena, &input)};
    headers_set(arena, &request.headers, STRING("Content-Type"), next_part(arena, &input));
    request.body = next_part(arena, &input);
    Response response = {.status = 200, .headers = request.headers, .body = request.body};
    LIST_EACH (const OpenApiEntry, entry, &spec->entries) {
        const OpenApiOperation *operation = openapi_operation(spec, entry);
        request.method = entry->method;
        Validation validation = openapi_check_request(arena, operation, &request);
        REQUIRE(!operation->defect || validation.violations.count == 0);
        openapi_check_response(arena, operation, &request, &response, NULL);
        encode_samples(arena, operation);
    }
    openapi_warnings(spec, &error);
    require_explained(true, &error);
}
