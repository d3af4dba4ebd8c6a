/* Reads which credentials an operation takes. */
#include "openapi/model/state.h"

static const Value *find_definition(OperationBuilder *builder, String name) {
    Documents *documents = &builder->store->documents;
    DocumentPlace place = builder->spec->state->root;
    place.value = builder->is_swagger
                      ? value_get(place.value, "securityDefinitions")
                      : value_get(value_get(place.value, "components"), "securitySchemes");
    if (documents_follow(documents, &place))
        return NULL;
    place.value = value_lookup(place.value, name);
    return documents_follow(documents, &place) ? NULL : place.value;
}

static OpenApiScheme read_scheme(OperationBuilder *builder, String name) {
    const Value *definition = find_definition(builder, name);
    String type = value_as_string(value_get(definition, "type"));
    String http_scheme = value_as_string(value_get(definition, "scheme"));
    OpenApiScheme scheme = {string_to_text(builder->arena, name), SECURITY_OTHER,
                            PARAMETER_IN_HEADER, "Authorization"};
    if (string_is_fold(type, "apiKey")) {
        const Value *in = value_get(definition, "in");
        scheme.kind = SECURITY_API_KEY;
        scheme.parameter =
            string_to_text(builder->arena, value_as_string(value_get(definition, "name")));
        scheme.location = value_is_text(in, "query")    ? PARAMETER_IN_QUERY
                          : value_is_text(in, "cookie") ? PARAMETER_IN_COOKIE
                                                        : PARAMETER_IN_HEADER;
    } else if (string_is(type, "basic") || string_is_fold(http_scheme, "basic")) {
        scheme.kind = SECURITY_BASIC;
    } else if (string_is(type, "oauth2") || string_is(type, "openIdConnect") ||
               string_is_fold(http_scheme, "bearer")) {
        scheme.kind = SECURITY_BEARER;
    } else if (!string_is(type, "http")) {
        scheme.parameter = NULL;
    }
    return scheme;
}

void builder_read_security(OperationBuilder *builder) {
    OpenApiOperation *operation = builder->operation;
    const Value *alternatives = value_get(builder->place.value, "security");
    if (!value_is(alternatives, VALUE_ARRAY))
        alternatives = value_get(builder->spec->root, "security");
    bool optional = false;
    VALUE_EACH_ITEM (alternative, alternatives) {
        OpenApiRequirement requirement = {0};
        VALUE_EACH_MEMBER (member, alternative)
            LIST_PUSH(builder->arena, &requirement, read_scheme(builder, member->key));
        optional |= requirement.count == 0;
        LIST_PUSH(builder->arena, &operation->security, requirement);
    }
    operation->needs_credentials = operation->security.count > 0 && !optional;
}
