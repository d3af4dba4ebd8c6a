/* fault.h: which places, in different fields or operations, show one fault, as far as their answers
 * tell. A stack trace overrules this. Pure. */
#ifndef AAT_FUZZ_CAUSES_FAULT_H
#define AAT_FUZZ_CAUSES_FAULT_H

#include "fuzz/causes/footprint.h"
#include "fuzz/causes/symptom.h"

/* How much the masked words of an error say about what went wrong. */
typedef enum {
    TEXT_BLANK,     /* "Internal Server Error", or what a runtime says of any null */
    TEXT_VAGUE,     /* it may be a message of its own, or the server's way to say that */
    TEXT_DIAGNOSTIC /* "invalid byte sequence for encoding" */
} TextWorth;

/* Equal for the places of one fault, and the same in every run. NULL if nothing says that this
 * place shares its fault. `footprint` has the fields that are to blame. */
const char *fault_key(Arena *arena, const Sighting *sighting, const Footprint *footprint);

#endif
