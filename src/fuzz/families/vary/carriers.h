/* carriers.h: takes a request apart into its parameters, form fields and body.
 * carriers_write.c puts values back. */
#ifndef AAT_FUZZ_FAMILIES_VARY_CARRIERS_H
#define AAT_FUZZ_FAMILIES_VARY_CARRIERS_H

#include "fuzz/families/vary/site.h"

typedef LIST(Carrier) Carriers;

/* Those that the spec describes, and those that the template sends. Credentials and the headers
 * that frame a message are left out. A body's `parameter` has its schema, and as its name the media
 * type that the spec gives it. */
Carriers carriers_find(Arena *arena, const Basis *basis);

/* Whether a field that the template writes is this carrier, or in it. */
bool carrier_holds(const Basis *basis, const Carrier *carrier, const LayoutField *field);

/* Adds the patches that give a carrier other than a JSON body this value, in its style; NULL leaves
 * it out. False if it cannot hold the value. */
bool carrier_write(Arena *arena, const Basis *basis, const Carrier *carrier, const Value *value,
                   Patches *patches);

#endif
