/* Files of several tables: the sheets of a workbook, or the text files of a zip archive. */
#ifndef TABLE_SHEETS_H
#define TABLE_SHEETS_H

#include "table/archive.h"
#include "table/table.h"

/* Each reads the table that the options name, or else the one that has most of the wanted names. */
bool table_read_workbook(table *read, const archive *parts, const table_options *options);
bool table_read_zipped(table *read, const archive *files, const table_options *options);

#endif
