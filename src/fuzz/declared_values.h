/* declared_values.h: the values that an input's type and constraints call for. Pure. */
#ifndef AAT_FUZZ_DECLARED_VALUES_H
#define AAT_FUZZ_DECLARED_VALUES_H

#include "model/case.h"
#include "project/domain.h"
#include "project/graph.h"

/* Value cases in the order that they are made, whether or not a request could carry them. A
 * `wrong-type` value is bare text. `source` is what feeds the input, and `domain` may be NULL. */
Cases declared_values(Arena *arena, const Input *input, const ValueSource *source,
                      const Domain *domain, Instant now);

#endif
