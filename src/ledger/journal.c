/* ledger.jsonl. Each line is an object with one member:
 *
 *     {"heading": {...}}       where the requests went
 *     {"removal": {...}}       how to remove what a maker makes; it holds for the lines below it
 *     {"resource": {...}}      all that is known of one; a later line replaces an earlier one
 *     {"closed": SERIAL}
 *     {"unremovable": {"maker": NAME, "count": N}}
 *
 * A line is written with one call, so a kill loses at most a last, unfinished one. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/privacy.h"
#include "data/json.h"
#include "ledger/state.h"
#include "model/records/codec.h"

#define JOURNAL_SIZE_LIMIT (1024 * MEGABYTE)

static const char *const state_names[] = {
    [RESOURCE_SENT] = "sent", [RESOURCE_UNSURE] = "unsure", [RESOURCE_MADE] = "made"};

static const RecordType removal_type =
    RECORD_TYPE(Removal, KEY(Removal, remover, "remover", 0), KEY(Removal, request, "request", 0),
                KEY(Removal, key, "key", 0), KEY(Removal, key_members, "keyMembers", ALWAYS),
                KEY(Removal, is_proven, "isProven", 0), KEY(Removal, can_read, "canRead", 0),
                KEY(Removal, is_inside, "isInside", 0));

static const char *journal_path(Arena *arena, const char *directory) {
    return path_join(arena, directory, LEDGER_FILE);
}

static void append(Arena *arena, Ledger *ledger, const char *kind, const Value *entry) {
    LedgerJournal *journal = &ledger->journal;
    Buffer line = {.arena = arena};
    buffer_format(&line, "{\"%s\":", kind);
    json_write(&line, entry, JSON_COMPACT);
    buffer_add_text(&line, "}\n");
    if (!journal->failure &&
        write(journal->descriptor, line.bytes, line.length) != (ssize_t)line.length)
        journal->failure = text_format(ledger->arena, "cannot write %s: %s",
                                       journal_path(arena, journal->directory), strerror(errno));
}

static bool open_file(Arena *arena, Ledger *ledger) {
    LedgerJournal *journal = &ledger->journal;
    if (!journal->directory || journal->failure || journal->descriptor >= 0)
        return journal->directory && !journal->failure;
    Error error = {.arena = arena};
    const char *path = journal_path(arena, journal->directory);
    if (private_directory_create(journal->directory, &error) &&
        (journal->descriptor =
             open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, PRIVATE_FILE)) < 0)
        error_fail(&error, "cannot write %s: %s", path, strerror(errno));
    if (error_failed(&error))
        journal->failure = error_message(ledger->arena, &error);
    else
        append(arena, ledger, "heading", journal->heading);
    return !journal->failure;
}

static Value *strings_value(Arena *arena, const StringList *strings) {
    Value *array = strings->count > 0 ? value_array(arena) : NULL;
    LIST_EACH (const String, string, strings)
        value_push(arena, array, value_string(arena, *string));
    return array;
}

static void write_removal(Arena *arena, Ledger *ledger, const Resource *resource) {
    const Removal *removal = resource->removal;
    Map *written = &ledger->journal.written;
    if (map_get_text(written, resource->maker) == removal)
        return;
    map_put_text(ledger->arena, written, text_copy(ledger->arena, resource->maker), removal);
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "maker", resource->maker);
    const Value *rest = record_value(arena, &removal_type, removal);
    VALUE_EACH_MEMBER (member, rest)
        value_add_member(arena, entry, member->key, member->value);
    append(arena, ledger, "removal", entry);
}

void journal_write_resource(Ledger *ledger, const Resource *resource) {
    if (!ledger->journal.directory)
        return;
    Arena *arena = arena_create();
    Value *entry = value_object(arena);
    value_add(arena, entry, "serial", value_unsigned(arena, resource->serial));
    value_add(arena, entry, "parent",
              resource->parent ? value_unsigned(arena, resource->parent) : NULL);
    value_add_text(arena, entry, "state", state_names[resource->state]);
    value_add_text(arena, entry, "maker", resource->maker);
    value_add_text(arena, entry, "stepId", resource->step_id);
    value_add(arena, entry, "inputs", resource->removal ? resource->inputs : NULL);
    value_add_flag(arena, entry, "isKeySure", resource->is_key_sure);
    value_add_text(arena, entry, "listing", resource->listing);
    value_add(arena, entry, "marks", strings_value(arena, &resource->marks));
    value_add(arena, entry, "aliases", strings_value(arena, &resource->aliases));
    if (open_file(arena, ledger)) {
        if (resource->removal)
            write_removal(arena, ledger, resource);
        append(arena, ledger, "resource", entry);
    }
    arena_destroy(arena);
}

void journal_write_closed(Ledger *ledger, uint64_t serial) {
    if (ledger->journal.descriptor < 0)
        return;
    Arena *arena = arena_create();
    append(arena, ledger, "closed", value_unsigned(arena, serial));
    arena_destroy(arena);
}

void journal_write_unremovable(Ledger *ledger, const char *maker, size_t count) {
    if (ledger->journal.descriptor < 0)
        return;
    Arena *arena = arena_create();
    Value *entry = value_object(arena);
    value_add_text(arena, entry, "maker", maker);
    value_add(arena, entry, "count", value_unsigned(arena, count));
    append(arena, ledger, "unremovable", entry);
    arena_destroy(arena);
}

void journal_finish(Ledger *ledger) {
    LedgerJournal *journal = &ledger->journal;
    if (journal->descriptor < 0)
        return;
    close(journal->descriptor);
    bool has_work = false;
    LIST_EACH (const OpenResource, open, &ledger->open)
        has_work |= open->resource.removal || open->resource.state == RESOURCE_SENT;
    if (has_work)
        return;
    unlink(journal_path(ledger->arena, journal->directory));
    /* This succeeds only for a run that ended before it had an archive. */
    rmdir(journal->directory);
}

void ledger_keep_journal(Ledger *ledger, const char *directory, const Value *heading) {
    ledger->journal.directory = text_copy(ledger->arena, directory);
    ledger->journal.heading = value_copy(ledger->arena, heading);
}

const char *ledger_journal_failure(Ledger *ledger) {
    return ledger->journal.failure;
}

static const char *text_at(Arena *arena, const Value *entry, const char *key) {
    const Value *value = value_get(entry, key);
    return value_is(value, VALUE_STRING) ? string_to_text(arena, value->text) : NULL;
}

static StringList strings_at(Arena *arena, const Value *entry, const char *key) {
    StringList strings = {0};
    VALUE_EACH_ITEM (item, value_get(entry, key)) {
        String copy = string_copy(arena, value_as_string(item));
        if (copy.length > 0)
            LIST_PUSH(arena, &strings, copy);
    }
    return strings;
}

static bool read_removal(Ledger *ledger, const Value *entry) {
    Arena *arena = ledger->arena;
    Removal *removal = record_read(arena, &removal_type, value_copy(arena, entry));
    removal->kind = "";
    const char *maker = text_at(arena, entry, "maker");
    map_put_text(arena, &ledger->journal.written, maker, removal);
    return maker && removal->remover && (!removal->request || removal->key);
}

static bool read_resource(Ledger *ledger, const Value *entry) {
    uint64_t serial = (uint64_t)value_as_integer(value_get(entry, "serial"), 0);
    OpenResource *open = find_open(ledger, serial);
    if (!open && serial <= ledger->serial)
        return false;
    open = open ? open : add_open(ledger, ledger->serial = serial);
    Arena *arena = open->arena;
    Resource *resource = &open->resource;
    *resource = (Resource){.serial = serial,
                           .parent = (uint64_t)value_as_integer(value_get(entry, "parent"), 0),
                           .maker = text_at(arena, entry, "maker"),
                           .step_id = text_at(arena, entry, "stepId"),
                           .inputs = value_copy(arena, value_get(entry, "inputs")),
                           .is_key_sure = value_is_true(value_get(entry, "isKeySure")),
                           .listing = text_at(arena, entry, "listing"),
                           .marks = strings_at(arena, entry, "marks"),
                           .aliases = strings_at(arena, entry, "aliases")};
    for (size_t i = 0; i < COUNT_OF(state_names); i++)
        if (value_is_text(value_get(entry, "state"), state_names[i]))
            resource->state = (ResourceState)i;
    if (value_is(resource->inputs, VALUE_OBJECT))
        resource->removal = map_get_text(&ledger->journal.written, resource->maker);
    open->is_lasting = resource->state == RESOURCE_MADE;
    return resource->maker != NULL;
}

static bool read_line(Arena *scratch, Ledger *ledger, String line) {
    const Value *document = json_parse(scratch, line, NULL);
    if (!value_is(document, VALUE_OBJECT) || document->count != 1)
        return false;
    String kind = document->members[0].key;
    const Value *entry = document->members[0].value;
    const char *maker = text_at(scratch, entry, "maker");
    if (string_is(kind, "removal"))
        return read_removal(ledger, entry);
    if (string_is(kind, "resource"))
        return read_resource(ledger, entry);
    if (string_is(kind, "heading"))
        ledger->journal.heading = value_copy(ledger->arena, entry);
    else if (string_is(kind, "closed"))
        close_open(ledger, (uint64_t)value_as_integer(entry, 0));
    else if (string_is(kind, "unremovable") && maker)
        count_unremovable(ledger, maker, (size_t)value_as_integer(value_get(entry, "count"), 0));
    else
        return false;
    return true;
}

Ledger *ledger_resume(Arena *arena, const char *directory, const Value **heading, Error *error) {
    const char *path = journal_path(arena, directory);
    String rest, line;
    if (!file_read(arena, path, JOURNAL_SIZE_LIMIT, &rest, error))
        return NULL;
    size_t whole = string_find_last_byte(rest, '\n') + 1;
    rest.length = whole;
    Ledger *ledger = ledger_create(arena, false);
    Arena *scratch = arena_create();
    for (size_t number = 1; !error_failed(error) && string_cut(rest, '\n', &line, &rest);
         number++) {
        if (!read_line(scratch, ledger, line))
            error_fail(error, "%s:%zu: this is no line of a ledger", path, number);
        arena_reset(scratch);
    }
    arena_destroy(scratch);
    if (error_failed(error))
        return NULL;
    /* An unfinished line would spoil the next one. */
    if (truncate(path, (off_t)whole) != 0) {
        error_fail(error, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    ledger->journal.directory = text_copy(ledger->arena, directory);
    open_file(arena, ledger);
    *heading = ledger->journal.heading;
    return ledger;
}
