#include "show/page.h"

#include "cli/command.h"
#include "common/input.h"

#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 15px/1.5 Helvetica, Arial, sans-serif; color: #1f2328; background: #fff;\n"
    "  max-width: 900px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }\n"
    "h1 { font-size: 1.6em; margin-bottom: .2em }\n"
    "h2 { font-size: 1.2em; margin: 1.8em 0 .3em; border-bottom: 1px solid #d8dee4 }\n"
    "h3 { font-size: 1em; margin: 1.2em 0 0 }\n"
    "p { margin: .4em 0 }\n"
    ".note { color: #57606a }\n"
    ".verdict { margin: 1em 0; padding: .5em 1em; border-left: 4px solid #d5450f; "
    "background: #fdf1ec }\n"
    ".verdict.skill { border-color: #009e73; background: #ebf7f3 }\n"
    ".verdict p:first-child { font-weight: bold }\n"
    "table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .2em .6em; text-align: right; white-space: nowrap }\n"
    "thead th { font-weight: normal; color: #57606a }\n"
    "th[colspan] { text-align: center; border-bottom: 1px solid #d8dee4; "
    "border-left: 1.5em solid #fff }\n"
    "tbody th { text-align: left; font-weight: normal }\n"
    "tbody tr:first-child > * { font-weight: bold; background: #f3f5f7 }\n"
    "table.plain tbody tr > * { font-weight: normal; background: none }\n"
    "table.plain thead th:first-child { text-align: left }\n"
    "body > svg { max-width: 100%; height: auto; break-inside: avoid }\n"
    "pre { padding: 1em; background: #f3f5f7; font-size: 13px; white-space: pre-wrap }\n"
    "</style>\n";

void page_element(FILE *stream, const char *opening, const char *text)
{
    fprintf(stream, "<%s>", opening);
    write_escaped(stream, text);
    fprintf(stream, "</%.*s>\n", (int)strcspn(opening, " "), opening);
}

void page_note(FILE *stream, const char *text)
{
    page_element(stream, "p class=\"note\"", text);
}

void page_table(FILE *stream, text_table table)
{
    for (size_t i = 0; i < table.rows; i++) {
        fputs(i == 0 ? "<table class=\"plain\">\n<thead><tr>" : "<tr>", stream);
        for (size_t j = 0; j < table.columns; j++)
            page_element(stream, i == 0 || j == 0 ? "th" : "td",
                         table.cells[i * table.columns + j]);
        fputs(i == 0 ? "</tr></thead>\n<tbody>" : "</tr>\n", stream);
    }
    fputs("</tbody>\n</table>\n", stream);
}

void page_section(FILE *stream, const char *title, const char *note, const chart *charts,
                  size_t count)
{
    if (!count)
        return;
    page_element(stream, "h2", title);
    if (note)
        page_note(stream, note);
    charts_write(stream, charts, count);
}

void page_begin(FILE *stream, const char *title)
{
    fputs(head, stream);
    page_element(stream, "title", title);
    fputs("</head>\n<body>\n", stream);
    page_element(stream, "h1", title);
}

void page_verdict(FILE *stream, bool good, const char *text)
{
    SCOPED_ARENA(memory);
    size_t count;
    const char **lines = split_list(&memory, text, '\n', &count);
    fprintf(stream, "<div class=\"verdict%s\">\n", good ? " skill" : "");
    for (size_t i = 0; i < count; i++)
        if (*lines[i])
            page_element(stream, "p", lines[i]);
    fputs("</div>\n", stream);
}

void page_end(FILE *stream)
{
    fprintf(stream, "<p class=\"note\">Written by uni %s.</p>\n</body>\n</html>\n", uni_version());
}

const char *page_file_name(const char *path)
{
    return basename(input_name(path));
}
