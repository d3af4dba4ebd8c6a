/* fuzzer.h: what a harness defines, and what it may use.
 *
 * Each NAME_fuzzer.c is one program. It takes any bytes, and fails by crashing, leaking, hanging or
 * breaking a REQUIRE. No input makes a harness open a file or a socket. */
#ifndef AAT_TESTS_FUZZER_H
#define AAT_TESTS_FUZZER_H

#include "data/json.h"

/* Defined by the harness. `arena` is destroyed after each input. */
void fuzz(Arena *arena, String input);

/* libFuzzer's entry point, which calls `fuzz`. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

#define REQUIRE(property) ((property) ? (void)0 : property_broken(#property, __FILE__, __LINE__))
_Noreturn void property_broken(const char *property, const char *file, int line);

/* An input holds several parts, with a line of `===` between them. Takes the next one off `*rest`;
 * past the last, parts are empty. Each is copied, so that a read past its end is caught. */
String next_part(Arena *arena, String *rest);

/* The next part as JSON or YAML; NULL if it is neither. */
const Value *next_document(Arena *arena, String *rest);

/* Requires that a call succeeded or said why not, and that what it said is safe for a terminal. */
void require_explained(bool succeeded, const Error *error);

#endif
