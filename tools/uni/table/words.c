#include "table/words.h"

#include <search.h>
#include <string.h>

enum {
    MOST_WORDS = MOST_COLUMNS, /* of a column */
    MOST_TABLE_WORDS = 16 * MOST_WORDS
};

typedef struct word {
    const char *text;
    unsigned number;
} word;

static int compare_words(const void *one, const void *other)
{
    return strcmp(((const word *)one)->text, ((const word *)other)->text);
}

static unsigned number_of(const word_list *words, const char *text)
{
    const word *const *found = tfind(&(word){.text = text}, &words->tree, compare_words);
    return found ? (*found)->number : 0;
}

static unsigned list_word(table *read, word_list *words, const char *text)
{
    const unsigned known = words->incomplete ? UNLISTED_WORD : number_of(words, text);
    if (known)
        return known;
    word *added = TAKE(&read->memory, word, 1);
    *added = (word){arena_text(&read->memory, text, strlen(text)), (unsigned)words->count + 1};
    words->incomplete = words->count == MOST_WORDS || ++read->word_count > MOST_TABLE_WORDS ||
                        !tsearch(added, &words->tree, compare_words);
    if (words->incomplete)
        return UNLISTED_WORD;
    APPEND(&read->memory, words->texts, words->count, added->text);
    return added->number;
}

void words_add(table *read, column *into, const char *text)
{
    word_list *words = &into->words;
    while (words->rows < read->rows)
        APPEND(&read->memory, words->of_row, words->rows, 0);
    const uint16_t number = (uint16_t)list_word(read, words, text);
    APPEND(&read->memory, words->of_row, words->rows, number);
}

unsigned words_at(const column *within, size_t row)
{
    return row < within->words.rows ? within->words.of_row[row] : 0;
}

unsigned words_find(const column *within, const char *text)
{
    const word_list *words = &within->words;
    unsigned found = number_of(words, text);
    for (size_t i = 0; !found && i < words->count; i++)
        if (same_but_for_case(words->texts[i], text))
            found = (unsigned)i + 1;
    return words->incomplete ? 0 : found;
}

static void leave_to_arena(void *listed)
{
    (void)listed;
}

void words_free(column *within)
{
    tdestroy(within->words.tree, leave_to_arena);
}

/* Tags recur, and fill their column. */
const char *table_tags_on_offer(const table *read, arena *memory)
{
    const column *tags = NULL;
    for (const column *each = read->columns; each < read->columns + read->count; each++)
        if (!each->kind && !each->words.incomplete && 2 * each->words.count <= each->text_count &&
            10 * each->text_count >= 9 * each->length &&
            each->words.count > (tags ? tags->words.count : 1))
            tags = each;
    if (!tags)
        return "";
    return arena_printf(memory, "; if the column %s says what each row is a value of, pick from %s",
                        tags->name, arena_join(memory, tags->words.texts, tags->words.count));
}
