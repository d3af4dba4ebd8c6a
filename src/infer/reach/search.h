/* search.h: the search for a call that works. A remedy varies a refused call in one way; a
 * variation that draws a refusal not heard before is a lead, and gets its own turn later.
 * For repair.c, heed.c, free_form.c, copy.c and remedies.c. */
#ifndef AAT_INFER_REACH_SEARCH_H
#define AAT_INFER_REACH_SEARCH_H

#include "infer/reach/explorer.h"
#include "infer/reach/mentions.h"

typedef struct {
    const Call *call;
    Answer answer;
    bool is_detour;   /* its refusal is about a field that was only added on the off chance */
    bool is_doubtful; /* or for a stray word of an earlier one. It waits its turn, unreported */
} Lead;

typedef struct {
    Arena *arena;
    Drafter *drafter;
    Discovery *discovery;
    const Call *first;
    Lead lead; /* the one being followed */
    LIST(Lead) leads;
    Lead works_once; /* a create that was accepted, and clashed with itself when sent again */
    Map heard;
    bool is_heeding; /* its complaint */

    size_t tries_left;
    size_t credit; /* the tries that progress can still earn */
} Search;

bool search_is_over(const Search *search);

/* The made-up key in the lead's path, if that is why it was refused; or NULL. */
const Fill *search_missing_key(const Search *search);

/* A copy of the lead's call, to change and try. */
Call *search_vary(const Search *search);

/* Each returns whether a call worked or moved the refusal on. The last three vary one field: with
 * that fill, with its first `count` choices, and with a field of that name from the setup. */
bool search_try(Search *search, const Call *call);
bool search_try_fill(Search *search, const Fill *fill);
bool search_try_choices(Search *search, const RequestField *field, size_t count,
                        bool only_supplied);
bool search_try_echo(Search *search, const RequestField *field);

/* Adds the fields that the lead's refusal names, or else gives them other values. Stops, and
 * returns true, as soon as that gets somewhere. */
bool search_heed_complaint(Search *search);

/* Gives the free-form objects that were sent the members that the refusal asks for, and mends those
 * that it names. `names_nothing` says that it is about no field of the tree. */
bool search_try_free_forms(Search *search, bool names_nothing);

/* "sizes[spare] is required" asks for a key of that map, or of one of the maps in that object. */
bool search_try_keys(Search *search, const Mentions *mentions);

/* Tries the bodies that reads show for things of the same kind. */
void search_try_copies(Search *search);

/* Gives an update what its subject was created with. */
void search_try_as_made(Search *search);

/* Tries the other remedies on the lead, in the order that suits its status. Stops, and returns
 * true, as soon as one gets further than any call before. */
bool search_try_remedies(Search *search);

/* After a 404: tries the fuller parents that other operations have needed. */
void search_try_proven_parents(Search *search);

/* For a call that was not answered in time: sets what may tell the server not to wait. */
void search_try_not_waiting(Search *search);

/* Sends what the user's precedents send, or else the others: first only their fields, with new
 * names and free text, then all their values. */
void search_try_precedents(Search *search, bool of_user);

#endif
