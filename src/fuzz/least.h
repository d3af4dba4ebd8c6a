/* least.h: takes out of a failing request what the happy path put there and the fault does not
 * need, so that its curl line is short. The caller sends the tries. */
#ifndef AAT_FUZZ_LEAST_H
#define AAT_FUZZ_LEAST_H

#include "fuzz/narrow.h"

/* `request` is what the narrowing's case sent, and need last only until the first try. Each try is
 * that case with more patches. */
void least_request_find(Narrowing *narrowing, const Request *request);

#endif
