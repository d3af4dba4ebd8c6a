#include "fuzzer.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "data/yaml.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Arena *arena = arena_create();
    fuzz(arena, (String){(const char *)bytes, length});
    arena_destroy(arena);
    return 0;
}

_Noreturn void property_broken(const char *property, const char *file, int line) {
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, property);
    abort();
}

String next_part(Arena *arena, String *rest) {
    const String separator = STRING("\n===\n");
    size_t end = string_find(*rest, separator, 0);
    String part = string_slice(*rest, 0, end);
    *rest = string_slice(*rest, end == NOT_FOUND ? end : end + separator.length, NOT_FOUND);
    return (String){arena_duplicate(arena, part.bytes, part.length), part.length};
}

const Value *next_document(Arena *arena, String *rest) {
    Error error = {.arena = arena};
    return document_parse(arena, source_create(arena, "part", next_part(arena, rest)), &error);
}

void require_explained(bool succeeded, const Error *error) {
    REQUIRE(succeeded || error_failed(error));
    Buffer shown = {.arena = error->arena};
    error_render(&shown, error, "aat: ");
    for (size_t i = 0; i < shown.length; i++) {
        unsigned char byte = (unsigned char)shown.bytes[i];
        REQUIRE((byte >= ' ' && byte != 0x7f) || byte == '\n' || byte == '\t');
    }
}
