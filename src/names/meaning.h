/* meaning.h: what the words of a name suggest. Each judgement has its one home here. All take the
 * result of words_of, and are pure. */
#ifndef AAT_NAMES_MEANING_H
#define AAT_NAMES_MEANING_H

#include <stdbool.h>

/* id, cartId, order_uuid. */
bool words_mean_id(const char *words);

/* What a resource may be addressed or held unique by, other than an ID: name, slug, email. */
bool words_mean_key(const char *words);

/* owner, assignee, teamMember. */
bool words_mean_person(const char *words);

/* status, orderState. */
bool words_mean_state(const char *words);

/* A switch that lets a write reach further: force, overwrite_all, isDefault. */
bool words_mean_widening(const char *words);

/* A value that changes with no write to its resource: updatedAt, totalCount, etag. */
bool words_mean_moving(const char *words);

/* An action on the server or the session: logOut, shutdown, flushCache. */
bool words_mean_command(const char *words);

/* Something that can turn requests away: rateLimit, ipBan, maintenanceWindow. */
bool words_mean_barrier(const char *words);

/* Anything that a credential may depend on: /auth/tokens, /sessions, /leases. */
bool words_mean_access(const char *words);

/* A page or call where one logs in: /users/sign_in, /oauth/authorize. */
bool words_mean_login(const char *words);

/* A call by which a stranger gets an account: /register, signUp. */
bool words_mean_signup(const char *words);

#endif
