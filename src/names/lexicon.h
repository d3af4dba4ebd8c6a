/* lexicon.h: the English words by which a name or a refusal hints at its meaning. Each list is a
 * vocabulary in the sense of words.h, or phrases for words_say. A word belongs here only if
 * unrelated APIs use it alike.
 *
 * A word may raise suspicion of a write, but no word alone makes one safe: see ledger/ledger.h. */
#ifndef AAT_NAMES_LEXICON_H
#define AAT_NAMES_LEXICON_H

/* Fields. */

/* The last words that make a name an ID for certain, and those that may make it one. */
#define ID_WORDS "id uuid guid uid gid pk"
#define KEY_WORDS "name key slug code number no index ref sha handle login username"
/* What to try for a key that is a number, and for one that is text. The likeliest comes first. */
#define NUMBER_KEY_WORDS ID_WORDS " number index no key code slug name"
#define TEXT_KEY_WORDS "login username slug name key code handle title path sha id uuid number"
/* One API's answer and its path may call the same key by two words of a group. */
#define KEY_SYNONYMS                                                                               \
    "index number no num seq", "username login user handle", "sha hash", (ID_WORDS " identifier"), \
        "filepath filename path"
/* Every kind of resource has these, so alone they say nothing of which. */
#define GENERIC_WORDS "id uuid guid uid gid pk name key"
/* Besides keys, what a server may hold unique. */
#define UNIQUE_WORDS "title email label alias path identifier"
/* How the description of a text opens if that is another thing's ID. */
#define ID_OF_PHRASES "id of a|id of an"
/* A key with one of these in its name is the thing's own, whatever else the name says. */
#define OWN_KEY_WORDS "external unique"
#define PERSON_WORDS "user username owner assignee author member collaborator reviewer login me"
/* Things that have an ID, so that a whole number of such a name counts nothing. */
#define ENTITY_WORDS                                                                               \
    "parent owner user author assignee customer account member group team project category "       \
    "organization"
#define MEASURE_WORDS                                                                              \
    "amount total subtotal price cost fee balance quantity qty count size weight cent currency "   \
    "date time at version revision etag match"
/* The two ends of a range or a journey. */
#define LOW_WORDS                                                                                  \
    "from min minimum start begin since after in lower low first earliest open source src origin " \
    "old sender pickup departure gt gte"
#define HIGH_WORDS                                                                                 \
    "to max maximum end stop finish until till before out upper high last latest close target "    \
    "destination dest dst new recipient receiver dropoff arrival return lt lte"
#define RELATION_WORDS                                                                             \
    "parent child depend dependency block blocked by on of duplicate merge into replace related "  \
    "linked other with next previous reply " LOW_WORDS " " HIGH_WORDS
/* These say how a reference is related, not what kind it names: fromAccount, parentFolder. */
#define ROLE_WORDS "from to source target destination parent child old other related into duplicate"
#define PROSE_WORDS "description body note comment text value"
/* Any text that people write freely, and so may carry a mark. */
#define FREE_TEXT_WORDS                                                                            \
    "title description note body text comment message content label summary subject"
/* What a thing calls itself, as opposed to what it refers to. */
#define OWN_NAME_WORDS "name title slug key"
/* Those of them that people read, the likeliest first. */
#define TITLE_WORDS "name title"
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
/* Such a value of a choice widens a write as those switches do. */
#define WIDENING_VALUES "all replace overwrite truncate " DELETE_VERBS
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

#define PAGE_SIZE_WORDS "first limit"

/* How much of something is left, which goes down when some is ordered. */
#define SUPPLY_WORDS "stock inventory available remaining quantity"

/* Members that wrap an answer, and words that only decorate the name of a schema. */
#define ENVELOPE_WORDS                                                                             \
    "data result item payload value content record response body attribute metadata node edge "    \
    "resource entity embedded list page dto model view detail info api res out output schema"

/* Headers that belong to one request, and are wrong for any other. */
#define ONE_REQUEST_WORDS "if idempotency request trace authorization"

/* Logging in. */

#define LOGIN_WORDS "login signin logon authenticate authorize auth sso session"
#define LOGIN_PHRASES "log in|sign in"
#define LOGOUT_WORDS "logout signout logoff"
#define SIGNUP_WORDS "register signup registration"
/* Calls that take a password, but are about changing it. */
#define RECOVERY_WORDS "reset change forgot update set"
#define PASSWORD_WORDS "password passwd pwd pass"
/* Beside the password that logs in, a form may take these. */
#define OTHER_PASSWORD_WORDS "new old confirm repeat"
/* What stands beside a password, the likeliest first; and whose name it then is not. */
#define LOGIN_NAME_WORDS "username login user identifier identity principal account email name id"
#define NOT_USER_WORDS "client tenant device"
#define TOKEN_WORDS "jwt token bearer key ticket"
/* With one of these, it is not the token that requests carry. */
#define OTHER_TOKEN_WORDS "refresh csrf xsrf type expire expiry reset mfa otp id"
/* A DELETE of one of these ends the run's own session. */
#define SELF_WORDS "self me token"
/* Besides logins, what a credential may depend on. */
#define ACCESS_WORDS "token credential password lease revoke"

/* Refusals. */

/* The members by which the usual formats of errors tell a place, a message, or neither. */
#define PLACE_WORDS "loc location pointer field path param parameter property name key source"
/* Those that do so even at the top, where `path` is the request's and `name` the error's. */
#define TOP_PLACE_WORDS "field param parameter pointer"
#define MESSAGE_WORDS "message msg error detail reason description"
/* Texts that name the kind of an error, and members that hold a list of errors. */
#define ERROR_KIND_WORDS "code type title"
#define ERROR_LIST_WORDS "violation ctx invalid"
/* Texts that repeat the request. */
#define ECHO_WORDS "path status method"
#define NOISE_WORDS "timestamp trace stack stacktrace request correlation url instance input"

#define MISSING_PHRASES                                                                            \
    "required|require|missing|mandatory|blank|empty|need|provided|specified|supplied|not set|be "  \
    "set|not present|be null"
#define UNIMPLEMENTED_PHRASES                                                                      \
    "not implemented|unimplemented|not enabled|is disabled|are disabled|enterprise|not "           \
    "licensed|paid edition|no longer supported|been removed"
#define MEDIA_PHRASES "content type|media type"
/* What leads to a list of the values that would do, the surest first. Spelt as servers write it. */
#define OFFER_PHRASES                                                                              \
    "one of|values|allowed|supported|valid options|available|choices|expecting|must "              \
    "be|expected|should be|e.g.|example|such as"
#define CLASH_PHRASES "already exist|duplicate|taken|in use|unique"
/* "t exist" is what the words of "doesn't exist" end in. */
#define ABSENCE_PHRASES "not found|not exist|t exist|no such|not find|unknown|foreign key"
#define NOT_READY_PHRASES                                                                          \
    "not ready|not yet|try again|retry|in "                                                        \
    "progress|being|still|pending|provisioning|processing|initializing"

/* By these a refusal asks for a type, a length, or a time in the past. */
#define ARRAY_WORDS "array list"
#define OBJECT_WORDS "object dict dictionary map"
#define BOOLEAN_WORDS "bool boolean"
#define LENGTH_WORDS "character char length long letter"
#define PAST_WORDS "ago past old"

/* Any refusal may use these, so a field of such a name is seldom the one that it means. */
#define COMPLAINT_WORDS                                                                            \
    "a an the is are be not no of in on to for from with or and at must should need set field "    \
    "property parameter param argument attribute value type body request payload data input "      \
    "message error code detail reason key required missing mandatory blank empty invalid valid "   \
    "expected failed validation bad provided specified can cannot please object string json"

/* A refusal that uses one of these may be about the state of a resource. */
#define ORDER_WORDS "state status first before yet already cannot empty transition"

/* Crashes. These are spelt as servers write them, plurals and all. */

/* Members that identify the exchange, or echo it. The IDs in baselines depend on this list. */
#define INCIDENTAL_WORDS "id ref reference incident instance path uri url input value received body"
/* Words that any crash may be answered with: frameworks' stock pages, and runtimes' stock errors.
 */
#define STOCK_WORDS                                                                                \
    "a an the of or and in is was be by on to for it its has have no not this that there your "    \
    "our we you either with while at error errors exception internal server service unexpected "   \
    "unhandled uncaught unknown occurred encountered request response process processing "         \
    "complete unable could cannot can failed failure fail application overloaded status code "     \
    "message http bad gateway unavailable timeout problem false panic runtime invalid memory "     \
    "address nil null none pointer dereference undefined object reference set instance attribute " \
    "type key value read reading property properties index out range bounds list division zero "   \
    "divide function subscriptable iterable callable java lang method trace id ref correlation "   \
    "incident literal int integer float base convert string str unsupported operand argument "     \
    "arguments must input"
/* Whatever else a text says, these show that it was written for every occasion. */
#define APOLOGY_WORDS                                                                              \
    "sorry oops please apologize apologise inconvenience contact notified later wrong"

/* Operations. */

#define READ_VERBS                                                                                 \
    "get list search query find range count fetch describe lookup read retrieve validate preview " \
    "render paginate browse"
/* Between a collection and a key, these say that the key picks one of its things. */
#define LOOKUP_VERBS "get find lookup resolve show"
/* These make something even beside a verb that changes: addOrUpdate. */
#define SURE_CREATE_VERBS "create add"
#define UPSERT_VERBS "put upsert save"
#define CREATE_VERBS                                                                               \
    "create add new insert register signup grant upload place submit make " UPSERT_VERBS
/* These replace what is there, even when they are sent to a collection. */
#define OVERWRITE_VERBS                                                                            \
    "update edit set change modify patch replace configure reset rotate regenerate"
/* After one of these, a resource is no longer where its key says. */
#define MOVE_VERBS "rename move"
/* These move a resource on, and some also name what is made: a transfer, a lock. */
#define ACTION_VERBS                                                                               \
    MOVE_VERBS                                                                                     \
    " enable disable toggle mark cancel close start stop approve reject archive "                  \
    "restore assign lock unlock promote transfer publish complete activate deactivate suspend"
#define CHANGE_VERBS OVERWRITE_VERBS " " ACTION_VERBS
#define DELETE_VERBS "delete remove revoke destroy drop purge erase clear del"
#define WRITE_VERBS CREATE_VERBS " " CHANGE_VERBS " " DELETE_VERBS
#define ALL_VERBS READ_VERBS " " WRITE_VERBS
/* A call that answers with a stream only reads, if its name opens with one of these. */
#define FOLLOW_VERBS "watch stream subscribe tail follow observe listen"
/* A GET whose path ends in one of these writes, whatever else it is called. */
#define SWITCH_VERBS "reset cancel disable enable stop deactivate toggle"
/* Those by which the name of a GET tells a write. "place" or "grant" would there be a noun. */
#define PLAIN_WRITE_VERBS "create add insert " CHANGE_VERBS

/* These act on the server or the session, whatever the method. */
#define COMMAND_WORDS                                                                              \
    LOGOUT_WORDS " shutdown restart reboot reload compact compaction defragment flush cleanup "    \
                 "wipe truncate vacuum reindex quit halt seal"
#define COMMAND_PHRASES "log out|sign out|shut down|step down"
#define SETTINGS_WORDS "setting config configuration preference"
/* Without an ID, a write to one of these changes what is already there. */
#define SINGLETON_WORDS                                                                            \
    SETTINGS_WORDS " password profile me maintenance cluster restore import migrate sync"
/* A delete or change that takes one of these picks its own victims. */
#define FILTER_WORDS "range prefix filter query where selector pattern before older all bulk batch"
/* What is made under such a name may turn the run's own requests away. */
#define BARRIER_WORDS "limit quota throttle maintenance lock block ban deny firewall freeze"

#endif
