/* trigger.h: the kind of oddity in a case. Where every crash gets the same blank answer, that and
 * the field are all there is to tell faults apart by. Pure. */
#ifndef AAT_FUZZ_CAUSES_TRIGGER_H
#define AAT_FUZZ_CAUSES_TRIGGER_H

#include "model/case.h"

/* The IDs of causes hold these numbers, so add only at the end. */
typedef enum {
    TRIGGER_NONE,    /* the case has no edit, or its oddity is its timing or its credential */
    TRIGGER_NOTHING, /* null, or left out */
    TRIGGER_EMPTY,
    TRIGGER_NUMBER,
    TRIGGER_HUGE_NUMBER,
    TRIGGER_TEXT,
    TRIGGER_LONG_TEXT,
    TRIGGER_STRUCTURE,
    TRIGGER_NUL,
    TRIGGER_BAD_ENCODING,
    TRIGGER_BAD_SYNTAX,
    TRIGGER_NO_ZONE,      /* a date and time without one */
    TRIGGER_OFF_CALENDAR, /* a moment whose year in UTC is not from 1 to 9999 */
} Trigger;

/* Of the case's last edit. */
Trigger trigger_of(Arena *arena, const Case *fuzz_case);

/* Whether it breaks a layer that all fields pass through: the parser, the codec or the database. */
static inline bool trigger_is_shared(Trigger trigger) {
    return trigger == TRIGGER_NUL || trigger == TRIGGER_BAD_ENCODING ||
           trigger == TRIGGER_BAD_SYNTAX;
}

/* Whether it breaks what converts every moment to UTC. */
static inline bool trigger_is_of_zone(Trigger trigger) {
    return trigger == TRIGGER_NO_ZONE || trigger == TRIGGER_OFF_CALENDAR;
}

/* The same case with letters in place of its NULs or badly encoded bytes, which shows whether those
 * matter. False if it has none. */
bool trigger_disarm(Arena *arena, const Case *fuzz_case, Case *disarmed);

#endif
