/* page.h: the one self-contained HTML page, put together from the files in assets/.
 *
 * Its data is JSON in script elements that no browser runs; assets/data.js reads it. */
#ifndef AAT_REPORT_HTML_PAGE_H
#define AAT_REPORT_HTML_PAGE_H

#include "report/formats/writers.h"

/* Data goes between these two. `head` is what the page needs first: a report, a list of runs or
 * a problem. With `served` set in it, the page may call its own server. */
void page_begin(OutputFile *out, const Value *head);
void page_end(OutputFile *out);

/* A long list, written in chunks that the page decodes when it needs them. Set the first three. */
typedef struct {
    OutputFile *out;
    const char *name; /* the class of its script elements */
    Buffer json;
    size_t first, count; /* the index of the chunk's first item; the items so far */
    size_t written;
} PageList;

void page_list_add(PageList *list, const Value *item);
void page_list_end(PageList *list);

/* html_write, with a link back to the list of runs. */
ReportWriter html_write_served;

#endif
