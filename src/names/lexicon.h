/* lexicon.h: the English words by which a name hints at its meaning. Each list is a vocabulary in
 * the sense of words.h. A word belongs here only if unrelated APIs use it alike.
 *
 * A word may raise suspicion of a write, but no word alone makes one safe: see ledger/ledger.h. */
#ifndef AAT_NAMES_LEXICON_H
#define AAT_NAMES_LEXICON_H

/* Fields. */

/* The last words that make a name an ID for certain, and those that may make it one. */
#define ID_WORDS "id uuid guid uid gid pk"
#define KEY_WORDS "name key slug code number no index ref sha handle login username"
/* Every kind of resource has these, so alone they say nothing of which. */
#define GENERIC_WORDS "id uuid guid uid gid pk name key"
/* Besides keys, what a server may hold unique. */
#define UNIQUE_WORDS "title email label alias path identifier"
#define PERSON_WORDS "user username owner assignee author member collaborator reviewer login me"
/* These say how a reference is related, not what kind it names: fromAccount, parentFolder. */
#define ROLE_WORDS "from to source target destination parent child old other related into duplicate"
#define PROSE_WORDS "description body note comment text value"
/* What a thing calls itself, as opposed to what it refers to. */
#define OWN_NAME_WORDS "name title slug key"
#define ADDRESS_WORDS "path url uri href self location link"
#define SUM_WORDS "amount total price balance due"
/* A list of such a name holds the values that some field takes. */
#define ALLOWED_WORDS "allowed supported available valid"
#define STATE_WORDS "status state phase stage"
/* What such a field holds sorts things into kinds, and so is the key of none. */
#define KIND_WORDS                                                                                 \
    "type kind format mode category class engine provider driver currency country language "       \
    "locale timezone unit method protocol scope level " STATE_WORDS
/* A switch of such a name lets a write go beyond its subject, or at the cost of its siblings. */
#define WIDENING_WORDS                                                                             \
    "all every everything existing other global force overwrite override replace truncate "        \
    "cascade recursive prune reset wipe default primary exclusive sync " DELETE_VERBS
/* A switch of such a name gives a new thing more parts: auto_init, withReadme. */
#define FURNISHING_WORDS "init initialize create with include add enable generate seed has allow"
/* A choice of such a name says how a write is carried out, not what is written. */
#define MODE_WORDS "mode strategy policy behavior behaviour conflict"
/* The states of work that is not done yet. */
#define PENDING_WORDS                                                                              \
    "queued pending accepted scheduled waiting processing running progress creating provisioning " \
    "starting initializing"
#define FAILED_WORDS "failed failure error errored crashed"
/* Values that move by themselves, or with whatever is added nearby. */
#define MOVING_WORDS                                                                               \
    "count total size num length usage used free time timestamp date at uptime duration age ttl "  \
    "last latest next now updated modified etag hash checksum revision version cursor request"

/* Such a parameter tells a server how long to hold a request open. */
#define WAITING_WORDS "wait timeout block blocking follow watch poll"

/* How much of something is left, which goes down when some is ordered. */
#define SUPPLY_WORDS "stock inventory available remaining quantity"

/* Members that wrap an answer, and words that only decorate the name of a schema. */
#define ENVELOPE_WORDS                                                                             \
    "data result item payload value content record response body attribute metadata node edge "    \
    "resource entity embedded list page dto model view detail info api res out output schema"

/* Any refusal may use these, so a field of such a name is seldom the one that it means. */
#define COMPLAINT_WORDS                                                                            \
    "a an the is are be not no of in on to for from with or and at must should need set field "    \
    "property parameter param argument attribute value type body request payload data input "      \
    "message error code detail reason key required missing mandatory blank empty invalid valid "   \
    "expected failed validation bad provided specified can cannot please object string json"

/* A refusal that uses one of these may be about the state of a resource. */
#define ORDER_WORDS "state status first before yet already cannot empty transition"

/* Operations. */

#define READ_VERBS                                                                                 \
    "get list search query find range count fetch describe lookup read retrieve validate preview " \
    "render paginate browse"
/* Between a collection and a key, these say that the key picks one of its things. */
#define LOOKUP_VERBS "get find lookup resolve show"
#define UPSERT_VERBS "put upsert save"
#define CREATE_VERBS                                                                               \
    "create add new insert register signup grant upload place submit make " UPSERT_VERBS
/* These replace what is there, even when they are sent to a collection. */
#define OVERWRITE_VERBS                                                                            \
    "update edit set change modify patch replace configure reset rotate regenerate"
/* These move a resource on, and some also name what is made: a transfer, a lock. */
#define ACTION_VERBS                                                                               \
    "rename move enable disable toggle mark cancel close start stop approve reject archive "       \
    "restore assign "                                                                              \
    "lock unlock promote transfer publish complete activate deactivate suspend"
#define CHANGE_VERBS OVERWRITE_VERBS " " ACTION_VERBS
#define DELETE_VERBS "delete remove revoke destroy drop purge erase clear del"
#define WRITE_VERBS CREATE_VERBS " " CHANGE_VERBS " " DELETE_VERBS
#define ALL_VERBS READ_VERBS " " WRITE_VERBS

/* These act on the server or the session, whatever the method. */
#define COMMAND_WORDS                                                                              \
    "logout signout logoff shutdown restart reboot reload compact compaction defragment flush "    \
    "cleanup "                                                                                     \
    "wipe truncate vacuum reindex quit halt seal"
/* Without an ID, a write to one of these changes what is already there. */
#define SINGLETON_WORDS                                                                            \
    "password setting config configuration preference profile me maintenance cluster restore "     \
    "import migrate sync"
/* A delete or change that takes one of these picks its own victims. */
#define FILTER_WORDS "range prefix filter query where selector pattern before older all bulk batch"
/* What is made under such a name may turn the run's own requests away. */
#define BARRIER_WORDS "limit quota throttle maintenance lock block ban deny firewall freeze"
#define LOGIN_WORDS "login signin logon authenticate authorize auth sso session"

#endif
