/* Text as lines, and lines as records of cells, which libcsv splits. */
#ifndef TABLE_RECORDS_H
#define TABLE_RECORDS_H

#include "table/table.h"

#include <csv.h>

/* A window of whole lines that moves over a stream, with a NUL after it. */
typedef struct lines {
    const char *name;
    FILE *stream; /* NULL once all is read; then a copy of this struct can read ahead */
    char *buffer;
    const char *next, *end; /* of the whole lines; the start of one more may follow */
    size_t filled, room;
    size_t number; /* of the last line taken */
} lines;

/* `most_bytes` is what the stream can hold, if that is known. */
bool lines_open(lines *source, arena *memory, FILE *stream, const char *name, size_t most_bytes);

/* Passes lines until `number` are taken or the text ends, and fills the window from there. */
bool lines_skip_to(lines *source, size_t number);

/* Passes the line end at `at`: LF, CRLF, CR or the end of the text. */
static inline void lines_pass_end(lines *source, const char *at)
{
    source->next = at == source->end ? at : at + 1 + (at[0] == '\r' && at[1] == '\n');
    source->number++;
}

typedef struct record {
    size_t line;
    bool comment;   /* the cells are what follows its marker */
    char marker[4]; /* with the space after it, if there is one */
    size_t count;   /* 0 at the end of the text */
    size_t filled;  /* the count without empty cells at the end */
    const char **cells;
} record;

/* A cell as it stands in the file, were the marker of a comment the start of the first. */
const char *record_whole_cell(arena *memory, const record *line, size_t index);

typedef struct splitter {
    struct csv_parser parser;
    arena memory;
    char separator;
    bool ended;
    size_t used, count;
    char *text;
    const char **cells;
} splitter;

void splitter_start(splitter *split, char separator, const lines *source);
void splitter_free(splitter *split);
#define SCOPED_SPLITTER(name) __attribute__((cleanup(splitter_free))) splitter name = {0}

/* The next record that is not a blank line. Its cells last until the next call. */
bool splitter_next(splitter *split, lines *source, record *next);

#endif
