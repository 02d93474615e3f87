/* An HTML page that needs no other file and runs no script. */
#ifndef SHOW_PAGE_H
#define SHOW_PAGE_H

#include "draw/chart.h"
#include "show/text_table.h"

void page_begin(FILE *stream, const char *title);
void page_end(FILE *stream);

/* `opening` is a tag's name and attributes. All text of the page passes through here. */
void page_element(FILE *stream, const char *opening, const char *text);
void page_note(FILE *stream, const char *text);

void page_table(FILE *stream, text_table table);

/* A heading, a note unless it is NULL, and charts; or nothing, if there are no charts. */
void page_section(FILE *stream, const char *title, const char *note, const chart *charts,
                  size_t count);

/* A box with a paragraph for each line. */
void page_verdict(FILE *stream, bool good, const char *text);

/* A page is passed around, so it does not tell in which folder a file lies. */
const char *page_file_name(const char *path);

#endif
