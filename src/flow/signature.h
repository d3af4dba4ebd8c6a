/* signature.h: what an answer says once IDs, numbers, times and our own values are masked. Two
 * answers with one signature tell the same thing: the same refusal, the same crash, or the same
 * kind of success. Pure. */
#ifndef AAT_FLOW_SIGNATURE_H
#define AAT_FLOW_SIGNATURE_H

#include "flow/result.h"
#include "model/case.h"

typedef struct {
    /* The status and the masked words: "404 order not found". Without a response, why there was
     * none. The IDs of causes are made from it, and baselines store those: it must not change. */
    const char *text;

    /* The keys and types of a JSON body, such as {id:number,tags:[string]}; else "". */
    const char *shape;

    /* Equal for answers that tell the same thing. The words of a success are its data, so they
     * do not count. */
    uint64_t hash;
} Signature;

/* `inputs` is an object of the values that the request was made from, and `fuzz_case` what was done
 * to it; either may be NULL. Bounded in length, whatever the body. */
Signature signature_of(Arena *arena, const Attempt *attempt, const Value *inputs,
                       const Case *fuzz_case);

/* The words of `text`, less whatever is quoted, holds a digit, is not plain ASCII, or is one of
 * `values`. Bounded in length and time. */
const char *signature_mask(Arena *arena, String text, const StringList *values);

#endif
