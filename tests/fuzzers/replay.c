/* Stands in for libFuzzer's main: runs a harness once on each file named. The tests use it to keep
 * the harnesses compiling and their seeds passing with any compiler. */
#include <stdio.h>

#include "base/file.h"
#include "fuzzer.h"

int main(int count, char **arguments) {
    Arena *arena = arena_create();
    Error error = {.arena = arena};
    for (int i = 1; i < count; i++) {
        String input;
        fprintf(stderr, "%s\n", arguments[i]);
        if (file_read(arena, arguments[i], MEGABYTE, &input, &error))
            LLVMFuzzerTestOneInput((const uint8_t *)input.bytes, input.length);
    }
    bool passed = count > 1 && !error_failed(&error);
    fputs(error_message(arena, &error), stderr);
    arena_destroy(arena);
    return passed ? 0 : 1;
}
