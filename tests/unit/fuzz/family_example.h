/* family_example.h: makes the basis of a family from a few lines of YAML, and shows what its
 * cases would send. */
#ifndef AAT_TESTS_FAMILY_EXAMPLE_H
#define AAT_TESTS_FAMILY_EXAMPLE_H

#include "unit.h"

#include "fuzz/families/family.h"
#include "operation/catalog.h"
#include "operation/from_template.h"
#include "project/project.h"

#define EXAMPLE_NOW 1894665600 /* 2030-01-15 */

typedef struct {
    const char *line;      /* the template's method and path */
    const char *more;      /* its other request keys, as in a flow mapping */
    const char *body;      /* its JSON body */
    const char *inputs;    /* the node's, as a list */
    const char *values;    /* of the inputs */
    const char *wired;     /* input names, separated by commas */
    const char *skipped;   /* the same */
    const char *responses; /* a list */
    const char *path;      /* of the operation, if it is not that of `line` */
    const char *operation; /* NULL for no spec */
    const char *schema;    /* short for an operation with such a JSON body */
    const char *schemas;   /* the spec's named ones */
} Example;

static inline const OpenApiOperation *example_operation(Arena *arena, const Example *example,
                                                        String method, String path) {
    const char *operation = example->operation;
    if (example->schema)
        operation = text_format(arena, "{requestBody: {content: {application/json: {schema: %s}}}}",
                                example->schema);
    if (!operation)
        return NULL;
    path = example->path ? string_of(example->path)
                         : string_slice(path, 0, string_find_byte(path, '?', 0));
    String text =
        string_format(arena, "openapi: 3.1.0\npaths: {'%s': {%s: %s}}\ncomponents: {schemas: %s}\n",
                      string_to_text(arena, path), string_lower(arena, method).bytes, operation,
                      example->schemas ? example->schemas : "{}");
    Error error = {.arena = arena};
    const OpenApi *spec = openapi_parse(arena, "spec.yaml", text, NULL, &error);
    assert_string_equal(error_message(arena, &error), "");
    return openapi_operation(spec, &spec->entries.items[0]);
}

static inline Basis *example_basis(Arena *arena, Example example) {
    String method, path;
    string_cut(string_of(example.line), ' ', &method, &path);
    Value *request = value_copy_shallow(
        arena, unit_value(arena, text_format(arena, "{%s}", example.more ? example.more : "")));
    value_add(arena, request, "method", value_string(arena, method));
    value_add(arena, request, "path", value_string(arena, path));
    value_add_text(arena, request, "body", example.body);
    if (example.body && !value_get(request, "headers"))
        value_add(arena, request, "headers", unit_value(arena, "{Content-Type: application/json}"));
    Value *template = value_copy_shallow(arena, unit_value(arena, "{adapter: it}"));
    value_add(arena, template, "request", request);
    Value *templates = value_array(arena);
    value_push(arena, templates, template);
    const char *graph =
        text_format(arena, "{version: 1.0.0, nodes: {it: {adapter: it, inputs: %s}}}",
                    example.inputs ? example.inputs : "[]");
    Error error = {.arena = arena};
    Project *project = project_decode(
        arena, &(ProjectDocuments){.graph = unit_value(arena, graph), .templates = templates},
        &error);
    assert_string_equal(error_message(arena, &error), "");

    Basis *basis = ARENA_NEW(arena, Basis);
    const Node *node = graph_node(project->graph, "it");
    const OpenApiOperation *declared = example_operation(arena, &example, method, path);
    const Operation *written = operation_from_template(arena, "it", node->template);
    *basis = (Basis){.node = node,
                     .layout = template_layout(arena, node->template, (OuterHeaders){0}),
                     .operation = declared ? operation_alone(arena, "it", declared) : written,
                     .declared = declared,
                     .inputs = unit_value(arena, example.values ? example.values : "{}"),
                     .wired = names_split(arena, example.wired ? example.wired : "", ','),
                     .skipped = names_split(arena, example.skipped ? example.skipped : "", ','),
                     .responses = unit_value(arena, example.responses ? example.responses : "[]"),
                     .effect = written->effect,
                     .seed = 1,
                     .now = EXAMPLE_NOW};
    basis->request =
        template_render(arena, node->template, basis->inputs, (OuterHeaders){0}, &error);
    assert_string_equal(error_message(arena, &error), "");
    return basis;
}

/* The target, each header other than a JSON Content-Type, and the body, separated by spaces. */
static inline const char *case_sends(Arena *arena, const Request *happy, const Case *fuzz_case) {
    Request request = *happy;
    Error error = {.arena = arena};
    patches_apply(arena, &fuzz_case->patches, &request, &error);
    assert_string_equal(error_message(arena, &error), "");
    Buffer out = {.arena = arena};
    buffer_add(&out, request.target);
    LIST_EACH (const Header, header, &request.headers)
        if (!string_is(header->value, "application/json"))
            buffer_format(&out, " %s:%s", string_to_text(arena, header->name),
                          string_printable(arena, header->value));
    if (request.body.length > 0)
        buffer_format(&out, " %s", string_printable(arena, request.body));
    return buffer_text(&out);
}

static inline const Case *case_named(const Cases *cases, const char *id) {
    LIST_EACH (const Case, fuzz_case, cases)
        if (text_equal(fuzz_case->id, id))
            return fuzz_case;
    return NULL;
}

typedef void FamilyFunction(const Basis *basis, Yield *yield);

static inline Yield family_yield(Arena *arena, FamilyFunction *family, const Basis *basis) {
    Yield yield = {arena};
    family(basis, &yield);
    return yield;
}

/* `sends` is a glob for the mode, a space and what case_sends gives; NULL if there must be no such
 * case. Its brackets and backslashes stand for themselves. */
typedef struct {
    const char *id, *sends;
} Expected;

static inline void check_cases(Arena *arena, FamilyFunction *family, const Basis *basis,
                               const Expected *rows) {
    Yield yield = family_yield(arena, family, basis);
    size_t failures = 0;
    for (; rows->id; rows++) {
        const Case *found = case_named(&yield.cases, rows->id);
        const char *actual = found ? text_format(arena, "%s %s", mode_name(found->mode),
                                                 case_sends(arena, basis->request, found))
                                   : "no case";
        String glob = string_of(rows->sends ? rows->sends : "no case");
        glob = string_replace(arena, glob, STRING("\\"), STRING("\\\\"));
        glob = string_replace(arena, glob, STRING("["), STRING("\\["));
        if (glob_match(glob, string_of(actual)))
            continue;
        print_error("%s\n  expected %s\n  but got  %.300s\n", rows->id,
                    rows->sends ? rows->sends : "no case", actual);
        failures++;
    }
    assert_int_equal(failures, 0);
}

#define CHECK_CASES(family, basis, ...)                                                            \
    check_cases(arena, family, basis, (const Expected[]){__VA_ARGS__, {0}})

#endif
