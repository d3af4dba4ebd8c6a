/* lexicon.h: the words by which an operation's name tells what it does. See words.h. */
#ifndef AAT_NAMES_LEXICON_H
#define AAT_NAMES_LEXICON_H

/* The last words that make a name an ID for certain, and those that may make it one. */
#define ID_WORDS "id uuid guid uid gid pk sku"
#define KEY_WORDS "name key slug code number no index ref sha handle login username"

/* Every kind of resource has these, so alone they say nothing of which. */
#define GENERIC_WORDS "id uuid guid uid gid pk name key"

#define PERSON_WORDS "user username owner assignee author member collaborator reviewer login me"

/* Members that wrap an answer, and words that only decorate the name of a schema. */
#define ENVELOPE_WORDS                                                                             \
    "data result item payload value content record response body attribute metadata node edge "    \
    "resource entity embedded list page dto model view detail info api res out output schema"

#define READ_VERBS                                                                                 \
    "get list search query find range count fetch describe lookup read retrieve validate preview " \
    "render"
#define CREATE_VERBS                                                                               \
    "create add new insert register signup grant upload place submit generate make " UPSERT_VERBS
#define UPSERT_VERBS "put upsert save"
#define CHANGE_VERBS                                                                               \
    "update edit set change modify patch replace rename move enable disable cancel close start "   \
    "stop approve reject archive restore assign lock unlock promote transfer publish complete "    \
    "reset activate deactivate suspend"
#define DELETE_VERBS "delete remove revoke destroy drop purge erase clear del"
#define ALL_VERBS READ_VERBS " " CREATE_VERBS " " CHANGE_VERBS " " DELETE_VERBS

/* These act on the server or the session, whatever the method. */
#define COMMAND_WORDS                                                                              \
    "logout signout logoff shutdown restart reboot reload compact compaction defragment flush "    \
    "wipe truncate vacuum reindex quit"

/* Without an ID, a write to one of these changes what is already there. */
#define SINGLETON_WORDS                                                                            \
    "password changepw setting config configuration preference profile me maintenance cluster "    \
    "restore import migrate sync"

/* A delete or change that takes one of these picks its own victims. */
#define FILTER_WORDS "range prefix filter query where selector pattern before older all bulk batch"

#endif
