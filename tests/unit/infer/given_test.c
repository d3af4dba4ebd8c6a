#include "../openapi/specs.h"
#include "infer/reach/given.h"
#include "operation/catalog.h"

TEST(a_value_takes_the_type_of_its_field) {
    static const char *const rows[][3] = {
        {"{type: string}", "7", "\"7\""},
        {"{type: string}", "'true'", "\"true\""},
        {"{type: integer}", "'7'", "7"},
        {"{type: integer}", "'007'", "\"007\""},
        {"{type: number}", "'19.90'", "19.90"},
        {"{type: boolean}", "'true'", "true"},
        {"{type: boolean}", "'yes'", "\"yes\""},
        {"{}", "'7'", "\"7\""},
        {"{}", "7", "7"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const OpenApi *spec =
            spec_of(arena, V3_0,
                    text_format(arena,
                                "paths: {/a: {get: {responses: {'200': {}}, "
                                "parameters: [{name: q, in: query, schema: %s}]}}}",
                                rows[i][0]));
        const Catalog *catalog =
            catalog_create(arena, spec, &(Selector){0}, &(Error){.arena = arena});
        const RequestField *field = catalog->operations.items[0]->values.items[0];
        assert_json_is(field_as_declared(arena, field, unit_value(arena, rows[i][1])), rows[i][2]);
    }
}

RUN_TESTS(CASE(a_value_takes_the_type_of_its_field))
