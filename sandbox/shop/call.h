/* call.h: one request being handled: reading its body and IDs, and writing its reply.
 *
 * A function here that returns false or NULL has already written the refusal, so its caller just
 * returns. An optional string that was left out has NULL bytes. */
#ifndef AAT_SANDBOX_SHOP_CALL_H
#define AAT_SANDBOX_SHOP_CALL_H

#include "shop/store.h"

typedef struct {
    Arena *arena;
    Shop *shop;
    const ShopRequest *request;
    Region *region;    /* NULL for a path with no region */
    Session *session;  /* NULL where no token is used */
    String id;         /* the path's variable segment, decoded */
    const Value *body; /* after call_parse_body */
    ShopReply reply;
    Duration delay; /* before the reply is sent */
} Call;

/* A NULL body sends none. */
void call_reply(Call *call, unsigned status, const Value *body);
void call_add_header(Call *call, const char *name, const char *value);

/* Both return false. Messages never repeat the client's text. */
bool call_refuse(Call *call, unsigned status, const char *code, const char *message);
bool call_invalid(Call *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* Guards a fault of --buggy: if those are on and `triggered`, answers 500 and returns true. */
bool call_hits_planted_fault(Call *call, bool triggered, const char *message);

/* Requires a JSON object. No body at all counts as an empty one. */
bool call_parse_body(Call *call);

/* Members of the body. Null counts as left out, and so does "" for a required string. An
 * optional count that was left out is 0. */
bool call_required_text(Call *call, const char *name, String *text);
bool call_optional_text(Call *call, const char *name, String *text);
bool call_required_count(Call *call, const char *name, int64_t *count);
bool call_optional_count(Call *call, const char *name, int64_t *count);

/* Empty if the query has no such parameter. */
String call_query(const Call *call, const char *name);

/* An ID is a prefix and a number, as in cart_0001. Parsing gives 0 for any other spelling. */
const char *call_format_id(Call *call, const char *prefix, uint64_t number);
uint64_t call_parse_id(Call *call, const char *prefix, String id);

/* The record with that ID, or a 404 that names `noun`. */
void *call_find(Call *call, const Table *table, const char *prefix, String id, const char *noun);

/* Add members to a reply. Money also gets its `<name>Display` twin. */
void call_add_money(Call *call, Value *object, const char *name, int64_t cents);
void call_add_optional_text(Call *call, Value *object, const char *name, String text);

#endif
