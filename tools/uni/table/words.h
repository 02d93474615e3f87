/* The words in the cells of a column. In a long table they are tags, which say what each row is a
 * value of. */
#ifndef TABLE_WORDS_H
#define TABLE_WORDS_H

#include "table/table.h"

enum {
    UNLISTED_WORD = UINT16_MAX /* stands for each word past the limit */
};

/* Notes the word of the row that is being added. */
void words_add(table *read, column *into, const char *text);

/* The number from 1 of a row's word; 0 if it has none. */
unsigned words_at(const column *within, size_t row);

/* The number of this word, if need be in another case; 0 if the column lacks it. */
unsigned words_find(const column *within, const char *text);

void words_free(column *within);

/* The end of a message that lists the tags of the table; empty if it seems to have none. */
const char *table_tags_on_offer(const table *read, arena *memory);

#endif
