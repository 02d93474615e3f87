#include "command.h"

#include "table/recording.h"
#include "table/widen.h"

typedef struct table_case {
    const char *text;
    const char *expected; /* the run as "t y t y ...", or words of the refusal */
    const char *time;     /* NULL for a step of 1 */
    const char *output;   /* "y" unless given */
    table_options options;
} table_case;

static bool read_run(const char **found, arena *memory, const table_case *given)
{
    SCOPED_TABLE(read);
    SCOPED_RECORDING(log);
    const char *names[] = {given->output ? given->output : "y"};
    const column_choice chosen = {.outputs = 1, .names = names, .time = given->time, .dt = 1};
    table_options options = given->options;
    options.time = given->time;
    options.wanted = (const char *[]){names[0], given->time};
    options.wanted_count = given->time ? 2 : 1;
    notices_silence();
    TRY(table_parse(&read, "log", span_of(given->text), &options) && table_widen(&read, &options) &&
        recording_add(&log, memory, &read, &chosen));
    size_t rows;
    const double *values = uni_data_run_values(log.data, 0, &rows);
    *found = arena_printf(memory, "%.12g", values[0]);
    for (size_t i = 1; i < 2 * rows; i++)
        *found = arena_printf(memory, "%s %.12g", *found, values[i]);
    return true;
}

#define USUAL "0 1.5 1 -2 2 30"

static const table_case readings[] = {
    {"t,y\n0,1.5\n1,-2\n2,3e1\n", USUAL, "t"},
    {"t (s),T (K)\n0,1.5\n1,-2\n2,30\n", USUAL, "t", "T"},
    {"t,y\r\n0,1.5\r\n1,-2\r\n2,30", USUAL, "t"},
    {"t,y\r0,1.5\r1,-2\r2,30\r", USUAL, "t"},
    {"\xEF\xBB\xBFt;y\n0;1,5\n1;-2\n2;30,0\n", USUAL, "t"},
    {"sep=;\nt;y\n0;1,5\n1;-2\n2;30\n", USUAL, "t"},
    {"t\ty\n0\t1,5\n1\t-2\n2\t30\n", USUAL, "t"},
    {"t | y\n0 | 1.5\n1 | -2\n2 | 30\n", USUAL, "t"},
    {"  t   y\n  0 \t 1.5\n  1   -2 \n  2   30\n", USUAL, "t"},
    {"t y\n0 1,5\n1 -2\n2 30\n", USUAL, "t"},
    {"t y\n--- ---\n0 1.5\n1 -2\n2 30\n", USUAL, "t"},
    {"\"t\",\"y\",\n\"0\",\"1,5\",\n\"1\",\"-2\",\n\"2\",\"30\",\n,,\n\n", USUAL, "t"},
    {"T , Y \n0, 1.5\n\n1, -2\n  \n,\n2, 30\n", USUAL, "t"},
    {"Run 7 of 12\n\nRate,100\nBy,Ann\n\nt,y\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"Tank log,\nt,y\ns,m\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"t,y\nseconds,metres\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"Clock,Plant\nt,y\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"t (s),y [m]\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"t [s]  y [m]\n0 1.5\n1 -2\n2 30\n", USUAL, "t"},
    {"# it's \"made\n# t y\n0 1.5\n% pause\n1 -2\n// more\n2 30\n", USUAL, "t"},
    {"0,1.5\n1,-2\n2,30\n", USUAL, "1", "2"},
    {"0,1.5\n1,-2\n2,30\n", USUAL, "column1", "column2"},
    {"y\n1,5\n-2\n30\n", USUAL},
    {",y\n0,1.5\n1,-2\n2,30\n", USUAL},
    {"#,y\n0,1.5\n1,-2\n2,30\n", USUAL},
    {"y,Ts\n1.5,4\n-2,\n30,\n", USUAL},
    {"y,Ts\n1.5,4\n-2\n30\n", USUAL},
    {"y\tnote\n1.5\tpump 1 on\n-2\tpump 2 on\n30\tpump 3 on\n", USUAL},
    {"note,y\n\"a,\n\"\"b\"\"\",1.5\nc,-2\n,30\n", USUAL},
    {"bad,y\n1,1.5\noops,-2\n3,30\n", USUAL},
    {"ok,y\nok,1.5\n#SPILL!,-2\n#BEZUG!,30\n", USUAL},
    {"n,y\n1,1.5\n#NV,-2\n#####,30\n", USUAL},
    {"note,y\n% open,1.5\n#3 on,-2\nshut,30\n#shut,7\n# a remark\n", USUAL},
    {"id,y\n#1,1.5\n#2,-2\n#3,30\n", USUAL},
    {"t,y\n0,1.5\n#0.5,7\n1,-2\n2,30\n#Total,29.5\n", USUAL, "t"},
    {"%IW64,%QW80\n1.5,1\n-2,1\n30,1\n", USUAL, NULL, "%IW64"},
    {"% open,u\n1.5,1\n-2,1\n30,1\n", USUAL, NULL, "% open"},
    {"%IW64,t\nV,s\n1.5,0\n-2,1\n30,2\n", USUAL, "t", "%IW64"},
    {"x-axis,2,1\nsecond,Volt,Volt\n0,1.5,0\n1,-2,0\n2,30,0\n", USUAL, "x-axis", "2"},
    {"101,102\ns,V\n0,1.5\n1,-2\n2,30\n", USUAL, "101", "102"},
    {"x,7,8\nticks,counts,counts\n0,1.5,0\n1,-2,0\n2,30,0\n", USUAL, "x", "7"},
    {"y;u\n998;1\n1.002;1\n", "0 998 1 1002", .options.decimal = ','},
    {"y,u\n998,1\n1.002,1\n", "0 998 1 1.002"},
    {"t,y\n0,1.5\n1,\u22122\n2,30\n", USUAL, "t"},
    {"y;u\n12 345,5;1\n998;1\n-1 002 003;1\n", "0 12345.5 1 998 2 -1002003"},
    {"y\n\u22121\u00A0234,5\n2\u202F000\n", "0 -1234.5 1 2000"},
    {"y,u\n1'234.5,1\n2\u2019000,1\n", "0 1234.5 1 2000"},
    {"1 234\n2 345\n", "0 234 1 345", NULL, "2"},
    {"H\u00D6HE\n1.5\n-2\n30\n", USUAL, NULL, "h\u00F6he"},
    {"'=y\n1.5\n-2\n30\n", USUAL, NULL, "=y"},
    {"y,Y\n7,1.5\n7,-2\n7,30\n", USUAL, NULL, "Y"},
    {"5,6\n0,1.5\n1,-2\n2,30\n", USUAL, "5", "6", {.header_given = true, .header_line = 1}},
    {"y,u\nNA,1\n1,1\n,1\nnan,1\n#N/A,1\n", "0 nan 1 1 2 nan 3 nan 4 nan"},
    {"y\n1\n\"\"\n3\n\"\"\n", "0 1 1 nan 2 3"},
    {"y,u\n1,1\n,\n3,1\n", "0 1 1 3"},
    {"y;u\n1,234;1\n2,345;1\n", "0 1.234 1 2.345"},
    {"y\tu\n1,234\t0,5\n2,345\t1\n", "0 1.234 1 2.345"},
    {"y,u\n\"1,234\",1\n\"2,345.5\",1\n9,1\n", "0 1234 1 2345.5 2 9", .options.decimal = '.'},
    {"y;u\n1.234;1\n2.345,5;1\n", "0 1234 1 2345.5", .options.decimal = ','},
    {"y;u\n1;1\n1,234;1\n2,345;1\n", "0 1 1 1234 2 2345", .options.decimal = '.'},
    {"1,5\n2,5\n", "0 1.5 1 2.5", NULL, "1", {.separator = ';'}},
    {"d,y\n1970-01,1\n1970-02,2\n1970-04,3\n", "0 1 1 2 3 3", "d"},
    {"d,y\n11/01/1970,1\n12/01/1970,2\n13/01/1970,3\n", "10 1 11 2 12 3", "d"},
    {"d,y\n1/11/1970,1\n1/12/1970,2\n1/13/1970,3\n2/1/1970,4\n", "10 1 11 2 12 3 31 4", "d"},
    {"d,y\n01/02/1970,1\n01/03/1970,2\n", "1 1 2 2", "d", .options.dates = ORDER_MONTH_FIRST},
    {"d,y\n01/02/1970,1\n01/03/1970,2\n", "1 1 2 2", "d", .options.dates = ORDER_DAY_FIRST},
    {"d y\n1970-01-02T00:00 1\n1970-01-02T00:01 2\n", "86400 1 86460 2", "d"},
    {"d h y\n1970-01-01 23:59:59 1\n1970-01-02 00:00:00 2\n", "86399 1 86400 2", "d,h"},
    {"d,y\n19700131,1\n19700201,2\n", "30 1 31 2", "d"},
    {"d,y\n197012,1\n197101,2\n", "11 1 12 2", "d"},
    {"d,y\n197012,1\n197013,2\n", "197012 1 197013 2", "d"},
    {"note,y\non,1.5\nNA,-2\n\"pump, off\",30\n", USUAL},
    {"h,y\n01:00:00,1\n01:00:00.5,2\n", "3600 1 3600.5 2", "h"},
    {"h,y\n23:59:59,1\n00:00:00,2\n00:00:01,3\n", "86399 1 86400 2 86401 3", "h"},
    {"true,y\n1,False\n2,TRUE\n3,\n4,false\n5,true\n", "0 0 1 1 2 nan 3 0 4 1"},
    {"t,y\n0,1\n0.33,2\n0.67,3\n1,4\n", "-0.001 1 0.333 2 0.667 3 1.001 4", "t"},

    /* Other tables and notes in the file */
    {"log,7,v1\nt,n,y\nTS,RN,cm\n,,Avg\n0,0,1.5\n1,1,-2\n2,2,30\n", USUAL, "1", "y"},
    {"t,y\ntick,depth\nraw,mean\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"[Sum]\nn,q\n1,2\n2,3\n[Data]\nt (s),Y (m)\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"n;q;r\n1;2;3\n2;3;4\n3;4;5\n4;5;6\n\nt,y\n0,1.5\n1,-2\n2,30\n", USUAL, "t"},
    {"t,y\n0,1.5\n1,-2\n2,30\n[Sum]\nn,q\n1,2\n2,3\n3,4\n4,5\n", USUAL, "t"},
    {"t,y\n0,1.5\n1,-2\n2,30\n\nn,q,r\n1,2,3\n2,3,4\n3,4,5\n4,5,6\n", USUAL, "t"},
    {"t,y\n0,1.5\n1,-2\n2,30\n,\nEnd of report,\n", USUAL, "t"},
    {"note,y\na,1.5\n\npump off,\nb,30\n", "0 1.5 1 nan 2 30"},

    /* Long tables */
    {"t,tag,value\n0,u,7\n0,y,1.5\n1,y,-2\n1,u,Bad\n2,y,30\n", USUAL, "t"},
    {"tag;t;v\nu;0;7\nu;5;7\nY;2;30\nY;1;-2\nY;0;1,5\n", USUAL, "t"},
    {"t,tag,quality,Value\n0,y,192,1.5\n1,y,192,-2\n2,y,192,30\n", USUAL},
    {"t,site,a,b\n0,y,0,1.5\n0,z,0,0\n1,y,0,-2\n2,y,0,30\n", USUAL, "t", "y.b"},

    /* The order of rows, and jumps of the clock */
    {"t,y\n2,30\n,\n1,-2\n0,1.5\n", USUAL, "t"},
    {"t,y\n0,1.5\n1,7\n1,-2\n2,30\n", USUAL, "t"},
    {"t,y\n2,30\n1,-2\n1,7\n0,1.5\n", USUAL, "t"},
    {"t,u,y\n0,1,\n0,,1.5\n1,,-2\n1,1,\n2,1,30\n2,1,30\n", USUAL, "t"},
    {"t,y\n4294967276,1\n4294967286,2\n0,3\n", "4294967276 1 4294967286 2 4294967296 3", "t"},
    {"t,y\n2147483646,1\n2147483647,2\n-2147483648,3\n", "2147483646 1 2147483647 2 2147483648 3",
     "t"},
    {"t,y\n4294.5,1\n4294.75,2\n0.032704,3\n", "4294.5 1 4294.75 2 4295 3", "t"},
    {"h,y\n0:02,5\n0:01,4\n0:00,3\n23:59,2\n23:58,1\n23:57,0\n",
     "86220 0 86280 1 86340 2 86400 3 86460 4 86520 5", "h"},
    {"d,y\n1970-03-01 01:00,1\n1970-03-01 01:30,2\n1970-03-01 03:00,3\n",
     "5104800 1 5106600 2 5108400 3", "d"},
    {"d,y\n1970-03-01 00:00,1\n1970-03-01 01:00,2\n1970-03-01 03:00,3\n",
     "5097600 1 5101200 2 5108400 3", "d"},
    {"d,y\n1970-11-01 00:00,1\n1970-11-01 01:00,2\n1970-11-01 01:00,3\n1970-11-02 "
     "00:00,5\n1970-11-02 00:00,5\n",
     "26265600 1 26269200 3 26352000 5", "d"},
    {"d,y\n1970-11-01 00:00,1\n1970-11-01 01:00,2\n1970-11-01 01:00,3\n",
     "26262000 1 26265600 2 26269200 3", "d"},

    /* Years of two digits */
    {"d,y\n1/12/70,1\n1/13/70,2\n", "11 1 12 2", "d"},
    {"d,y\n31.12.99,1\n02.01.00,2\n", "10956 1 10958 2", "d"},
    {"d,y\n12-Jan-70,1\n13-Jan-70,2\n", "11 1 12 2", "d"},
    {"d,y\n70/01/12,1\n70/01/13,2\n", "11 1 12 2", "d", .options.dates = ORDER_YEAR_FIRST},
};

START_TEST(every_spelling_gives_the_same_numbers)
{
    SCOPED_ARENA(memory);
    const char *found = "";
    assert_works(read_run(&found, &memory, &readings[_i]));
    ck_assert_str_eq(found, readings[_i].expected);
}
END_TEST

static const table_case refusals[] = {
    {"u,y\n1,2\n# note\n1,2O\n", "log, line 4, column 2 (y): '2O' is not a finite number"},
    {"u,y\n1,oops\n1,2\n1,3\n", "line 2, column 2 (y): 'oops'"},
    {"y,u\n1,2\n#DIV/0!,2\n1,2\n", "line 3, column 1 (y): '#DIV/0!'"},
    {"y\n1\ninf\n2\n", "line 3"},
    {"u,y\n1,inf\n1,2\n", "--missing"},
    {"u,y\n1,2\n1,(1.5)\n", "a minus sign in front"},
    {"u,y\n1,2\n1,1.5-\n", "a minus sign in front"},
    {"u,y\n1,2\n1,\u2212-2\n", "is not a finite number"},
    {"u,y\n1,2\n1,12 34\n", "'12 34' is not a finite number"},
    {"y\n1\n1e999\n2\n", "line 3"},
    {"u,flow\n1,2\n", "there is no column 'y'; the names on offer are u, flow"},
    {"1,2\n3,4\n", "no line names its 2 columns; pick them by number"},
    {"1,2\n3,4\n", "no column '3'", NULL, "3"},
    {"y,y\n1,2\n", "columns 1 and 2 are both called 'y'"},
    {"u,y\n1,\n2,NA\n", "the column y has no numbers"},
    {"u,y\n1,on\n2,off\n", "'on' is not a finite number"},
    {"u,y\n1,true\n2,truest\n", "'truest' is not a finite number"},
    {"h,y\n10:00,1\n09:00,2\n", "goes back", "h"},
    {"", "log is empty"},
    {"u,y\n", "log has no rows of numbers"},
    {"u,y\n1,2\n1,2\n3\n", "line 4: it has 1 of the 2 cells"},
    {"u y w\n1 2 3\n1 3\n1 2 3\n", "line 3: it has 2 of the 3 cells"},
    {"u,y\n1,2\n1,2,5\n1,2\n", "line 3, column 3: '5' is beyond the table's 2 columns"},
    {"u,y\n1,2\n1,\"2\n1,2\n", "line 3: a quotation mark is never closed"},
    {"n,y\n1,2\n2,2\nTotal,4\n", "if the last row is a total"},
    {"u,y\n1,2\n1,2\nu,y\n1,2\n", "line 4, column 2 (y): 'y'"},
    {"u,y,w\n1,2,\nu,y,w\n1,2,3\n1,2,3\n", "line 2"},
    {"t,1,2\n0,5,6\n1,5,6\n", "--header 1", NULL, "2"},
    {"u,y\n1,2\n", "no header on line 9", .options = {.header_given = true, .header_line = 9}},
    {"H\xF6he,y\n1,2\n", "--encoding"},
    {"y;u\n1,5;1\n2.5;1\n", "line 3, column 1 (y): '2.5' has another mark"},
    {"y\tu\n1,234\t1\n2,345\t1\n", "line 2, column 1 (y): '1,234' is ambiguous"},
    {"y;u\n1,234;0.5\n", "'1,234' is ambiguous"},
    {"y;u\n1.234;0,5\n", "'1.234' is ambiguous"},
    {"y;u\n998;1\n1.002;1\n", "line 3, column 1 (y): '1.002' is ambiguous"},
    {"y\tu\n998\t1\n1.002\t1\n", "'1.002' is ambiguous"},
    {"y;u\n998;1\n1,002;1\n", "'1,002' is ambiguous"},
    {"0,1,2\n0.5,1.5,2.5\n", "may number the columns", NULL, "2"},
    {"y;u\n1.234,5;1\n2;1\n", "--decimal"},
    {"y;u\n1,5;1\n2.5;1\n3;1\n", "'2.5' is not", .options.decimal = ','},
    {"d,y\n01/02/2024,1\n02/02/2024,2\n", "line 2, column 1 (d): '01/02/2024' is ambiguous", "d"},
    {"d,y\n13/02/2024,1\n02/14/2024,2\n", "another order than the dates above", "d"},
    {"d,y\n13/02/2024,1\n", "--dates", "d", .options.dates = ORDER_MONTH_FIRST},
    {"d,y\n2024-01-05,1\n01/06/2024,2\n01/13/2024,2\n", "is spelt otherwise", "d"},
    {"d,y\n2023-02-28,1\n2023-02-29,2\n2023-03-01,2\n", "'2023-02-29' is not a date", "d"},
    {"d,y\n2024-01-01T00:00Z,1\n2024-01-01T01:00,2\n", "zone", "d"},
    {"t,y\n0,1\n,\n\n1,1\n1,2\n", "line 6, column t: the time 1 is repeated", "t"},
    {"t,y\n2024-01,1\n2023-12,2\n", "line 3, column t: the time 2023-12 goes back", "t"},
    {"t,y\n0,1\n,2\n", "line 3, column t: the time is missing", "t"},
    {"t,y\n0,1\n1,2\n", "named twice", "y"},
    {"t,y\n0,1\n1,2\n", "a date and a time of day", "t,y"},
    {"y\n2024-01-01\n", "only --time takes"},
    {"t,y\n0,1\n1,2\n\nt,y\n2,3\n", "line 5: a second table has the same names", "t"},
    {"[A]\nt,y\n0,1\n[B]\nt,y\n0,3\n", "line 5: a second table has the same names", "t"},
    {"t,y\n0,1\n\npump stopped, restarted\n2,3\n", "line 4: words interrupt the rows", "t"},
    {"t,y\n0,1\n[Paused]\n2,3\n", "line 3: words interrupt the rows, which go on at line 4"},
    {"t,tag,v\n0,a,1\n0,b,2\n1,a,1\n1,b,2\n", "each row is a value of, pick from a, b", "t"},
    {"t,tag,y\n0,a,1\n0,b,2\n1,a,1\n1,b,2\n", "each row is a value of, pick from a, b", "t"},
    {"t,tag,v\n0,u,1\n0,y,1\n1,u,Off\n1,y,Bad\n", "line 5, column v: the value 'Bad' of y", "t"},
    {"t;tag;v\n0;u;7\n0;u;Off\n0;y;998\n1;y;1.002\n", "'1.002' is ambiguous", "t"},
    {"t,tag,a,b\n0,y,1,2\n1,y,1,2\n", "pick one of y.a, y.b", "t"},
    {"k,tag,v\n0,y,1\n1,y,2\n", "name the column of its stamps with --time"},
    {"t,y\n0,1\n0,2\n1,3\n1,4\n", "coarser than the samples", "t"},
    {"t,y\n4293,1\n4294,2\n0,3\n1,4\n", "line 4, column t: the time 0 goes back", "t"},
    {"d,y\n2023-10-30 02:00,1\n2023-10-30 02:30,2\n2023-10-30 02:00,3\n", "goes back", "d"},
    {"d,y\n23/03/14,1\n23/03/15,2\n", "'23/03/14' is ambiguous, as its year may come first", "d"},
};

START_TEST(what_could_be_misread_is_refused)
{
    SCOPED_ARENA(memory);
    const char *found;
    assert_refused(read_run(&found, &memory, &refusals[_i]), refusals[_i].expected);
}
END_TEST

/* Each shift of the first row moves the ends of the reader's window to another byte of a row. */
START_TEST(a_long_table_is_read_across_windows)
{
    const size_t rows = 120000;
    SCOPED_ARENA(memory);
    SCOPED_TABLE(read);
    char *text = TAKE(&memory, char, 16 * rows);
    char *end = text + sprintf(text, "%*sk,y\r\n", _i, "");
    for (size_t i = 0; i < rows; i++)
        end += sprintf(end, i % 1000 ? "%06zu,2.5\r\n" : "%06zu,\"2\"\r\n", i);
    assert_works(table_parse(&read, "log", span_of(text), &(table_options){0}));
    ck_assert_uint_eq(read.rows, rows);
    ck_assert_uint_eq(read.lines.count, 1);
    for (size_t i = 0; i < rows; i++)
        if (read.columns[0].values[i] != (double)i ||
            read.columns[1].values[i] != (i % 1000 ? 2.5 : 2))
            ck_abort_msg("row %zu", i);
}
END_TEST

START_TEST(limits_are_kept)
{
    SCOPED_ARENA(memory);
    SCOPED_TABLE(long_line);
    SCOPED_TABLE(wide);
    const size_t length = 2 << 20;
    char *text = memset(TAKE(&memory, char, length), '1', length);
    assert_refused(table_parse(&long_line, "log", (span){text, length}, &(table_options){0}),
                   "line 1: it is longer than the limit");
    for (size_t i = 1; i < length; i += 2)
        text[i] = ',';
    assert_refused(table_parse(&wide, "log", (span){text, 100000}, &(table_options){0}),
                   "more than the limit of 16384 cells");
}
END_TEST

START_TEST(names_and_units_are_kept)
{
    SCOPED_TABLE(read);
    assert_works(table_parse(&read, "log", span_of("day,heat,flow\n#,[\u00B0C],m3/s\n1,2,3\n"),
                             &(table_options){0}));
    ck_assert_str_eq(read.columns[1].name, "heat");
    ck_assert_ptr_null(read.columns[0].unit);
    ck_assert_str_eq(read.columns[1].unit, "\u00B0C");
    ck_assert_str_eq(read.columns[2].unit, "m3/s");
}
END_TEST

START_TEST(a_row_of_a_run_is_traced_to_its_line)
{
    const char *texts[] = {"r,y\n1,5\n# note\n1,6\n,\n2,7\n2,8\n", "Title\n\nr,y\n3,9\n"};
    const char *files[] = {"first", "second"}, *names[] = {"y"};
    const column_choice chosen = {.outputs = 1, .names = names, .dt = 1, .runs = "r"};
    SCOPED_ARENA(memory);
    SCOPED_RECORDING(log);
    notices_silence();
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        SCOPED_TABLE(read);
        assert_works(table_parse(&read, files[i], span_of(texts[i]), &(table_options){0}) &&
                     recording_add(&log, &memory, &read, &chosen));
    }
    ck_assert_str_eq(recording_file(&log, 1), "first");
    ck_assert_uint_eq(recording_line(&log, 0, 1), 4);
    ck_assert_uint_eq(recording_line(&log, 1, 1), 7);
    ck_assert_str_eq(recording_file(&log, 2), "second");
    ck_assert_uint_eq(recording_line(&log, 2, 0), 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_row_of_a_run_is_traced_to_its_line);
    add_each(tests, every_spelling_gives_the_same_numbers, readings);
    add_each(tests, what_could_be_misread_is_refused, refusals);
    tcase_add_loop_test(tests, a_long_table_is_read_across_windows, 0, 12);
    tcase_add_test(tests, limits_are_kept);
    tcase_add_test(tests, names_and_units_are_kept);
}
