/* families.h: the families of deep fuzzing, in the order in which their cases are made. The enum,
 * the names, the help and the calls all come from these rows. */
#ifndef AAT_MODEL_FAMILIES_H
#define AAT_MODEL_FAMILIES_H

/* Each has a function family_NAME in fuzz/families/. */
#define CASE_FAMILIES(ROW)                                                                         \
    ROW(FIELDS, fields)                                                                            \
    ROW(SYNTAX, syntax)                                                                            \
    ROW(PAIRS, pairs)                                                                              \
    ROW(SEQUENCE, sequence)                                                                        \
    ROW(AUTH, auth)                                                                                \
    ROW(RANDOM, random)

/* These make no cases, but look at what other cases did: see fuzz/probes/. */
#define PROBE_FAMILIES(ROW)                                                                        \
    ROW(FOLLOW, follow)                                                                            \
    ROW(READBACK, readback)

#define ALL_FAMILIES(ROW) CASE_FAMILIES(ROW) PROBE_FAMILIES(ROW)

#endif
