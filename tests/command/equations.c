#include "command.h"

#include "equations/equations.h"

static bool parse(equations *parsed, arena *memory, const char *text)
{
    return equations_parse(parsed, memory, "test.ode", span_of(text));
}

/* At x = 3, u = -2 and t = 0.5. */
static const struct {
    const char *text;
    double value;
} expressions[] = {
    {"1 + 2*x - 8/4/2", 6},
    {"-x^2", -9},
    {"2^x^2", 512},
    {"2^-x", 0.125},
    {"x**2 * -u", 18},
    {"u^3 + x^4 + x^1 + x^0 + x^5", 320},
    {"x - -u - +t", 0.5},
    {"(x + u)*(x - u)", 5},
    {"1e1*x + .5 + 2.", 32.5},
    {"cos(pi*x) + log(e)", 0},
    {"atan2(x, x)*4/pi + hypot(x, 4)", 6},
    {"min(x, u) + max(x, u)*10", 28},
    {"abs(u) + sign(u) + step(u) + step(x)", 2},
    {"mod(u, x)", 1},
    {"if(x > u, t, 7) + if(x <= u, 100, 1)", 1.5},
    {"(x == 3) + (x != 3) + (x >= 3) + (x < 3)", 2},
    {"sqrt(x^2 + 16);", 5},
    {"4", 4},
};

START_TEST(expressions_follow_the_rules_of_algebra)
{
    SCOPED_ARENA(memory);
    equations parsed;
    assert_works(
        parse(&parsed, &memory,
              arena_printf(&memory, "state x in [0, 1]\ninput u in [0, 1]\ntime in [0, 1]\nx' = %s",
                           expressions[_i].text)));
    double slope;
    equations_rhs(0.5, (double[]){3}, (double[]){-2}, &slope, &parsed);
    assert_near(slope, expressions[_i].value, 1e-14);
}
END_TEST

START_TEST(a_fault_is_not_hidden_by_a_comparison)
{
    SCOPED_ARENA(memory);
    equations parsed;
    assert_works(parse(
        &parsed, &memory,
        "state a in [0,1]\nstate b in [0,1]\na' = max(sqrt(a), 1)\nb' = if(log(a) > 0, 1, 2)"));
    double slopes[2];
    equations_rhs(0, (double[]){-1, 0}, NULL, slopes, &parsed);
    ck_assert(isnan(slopes[0]) && isnan(slopes[1]));
}
END_TEST

START_TEST(lines_come_in_any_order_and_any_dress)
{
    SCOPED_ARENA(memory);
    equations parsed;
    assert_works(parse(&parsed, &memory,
                       "\xEF\xBB\xBF\u03B8\u2019 = time # caf\xE9\r\n"
                       "time' = pull*e\r"
                       "\tlet pull = -half*\u03B8\n\n"
                       "param\u00A0half=e/2\n"
                       "state \u03B8 in [-pi, half]\n"
                       "param e = 3\n"
                       "state time in[0,1]"));
    ck_assert_uint_eq(parsed.state_count, 2);
    ck_assert_str_eq(parsed.states[0].name, "\u03B8");
    assert_near(parsed.states[0].low, -M_PI, 0);
    assert_near(parsed.states[0].high, 1.5, 0);
    double slopes[2];
    equations_rhs(0, (double[]){2, 5}, NULL, slopes, &parsed);
    ck_assert(slopes[0] == 5 && slopes[1] == -9);
}
END_TEST

#define STATE "state x in [0, 1]\n"

static const struct {
    const char *text, *message;
} mistakes[] = {
    {STATE "param gain = 1\nx' = -gian*x",
     "test.ode, line 3, column 7: unknown name 'gian'; the names on offer are gain, x, pi, e"},
    {STATE "x' = sine(x)",
     "column 6: unknown function 'sine'; the functions on offer are sin, cos"},
    {STATE "x' = x(1 - x)", "'x' is not a function"},
    {STATE "x' = 2x", "column 7: expected an operator"},
    {STATE "x' = 1,5*x", "decimals with a point"},
    {STATE "x' = (x + 1", "expected ')', but the line ends"},
    {STATE "x' = x +", "expected a finite number, a name or '('"},
    {STATE "x' = \u2212x", "but found '\u2212x'"},
    {STATE "x' = 1e999", "finite number"},
    {STATE "x' = atan2(x)", "atan2 takes 2 arguments"},
    {STATE "x' = sin(x, x)", "sin takes 1 argument"},
    {STATE "x' = 0 < x < 1", "do not chain"},
    {STATE "x' = sin(t)", "time in [LOW, HIGH]"},
    {STATE "x = 1", "line 2, column 1: expected param, state"},
    {STATE "x'' = 1", "write x' = v and v' = f"},
    {STATE, "the state x has no derivative"},
    {STATE "x' = 1\nx' = 2", "line 3, column 1: x' is already given on line 2"},
    {STATE "x' = 1\ny' = 2", "'y' is not a state"},
    {STATE "param x = 1", "line 2, column 7: 'x' is already defined on line 1"},
    {STATE "let a = b\nlet b = a\nx' = a", "defined in terms of itself"},
    {STATE "param a = x", "must be a constant"},
    {STATE "param a = 1/0", "not a finite number"},
    {STATE "param = 1", "expected a name"},
    {"state x in [1, 0]\nx' = 1", "the range of x, [1, 0], is reversed"},
    {"state x in [1, 1]\nx' = 1", "is empty"},
    {"state x\nx' = 1", "expected 'in [LOW, HIGH]'"},
    {"state t in [0, 1]", "t is the time"},
    {"state caf\xE9 in [0, 1]", "--encoding"},
    {"# nothing\n", "has no state"},
};

START_TEST(mistakes_are_named_with_their_place)
{
    SCOPED_ARENA(memory);
    equations parsed;
    assert_refused(parse(&parsed, &memory, mistakes[_i].text), mistakes[_i].message);
}
END_TEST

static const char *repeated(arena *memory, const char *start, const char *piece, size_t count)
{
    char *text = TAKE(memory, char, strlen(start) + count * strlen(piece) + 1);
    char *end = stpcpy(text, start);
    while (count-- > 0)
        end = stpcpy(end, piece);
    return text;
}

START_TEST(limits_are_kept)
{
    SCOPED_ARENA(memory);
    equations parsed;
    assert_refused(parse(&parsed, &memory, repeated(&memory, STATE "x' = ", "(", 100000)),
                   "nested");
    assert_refused(parse(&parsed, &memory, repeated(&memory, STATE "x' = ", "-", 100000)),
                   "nested");
    assert_refused(parse(&parsed, &memory, repeated(&memory, STATE "x' = x", "+x", 100000)),
                   "more than 65536 operations");
    assert_refused(parse(&parsed, &memory, repeated(&memory, STATE, "x'=1\n", 70000)),
                   "statements");
    assert_works(parse(&parsed, &memory, repeated(&memory, STATE "x' = x", "+x", 60000)));
    double slope;
    equations_rhs(0, (double[]){1}, NULL, &slope, &parsed);
    assert_near(slope, 60001, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    add_each(tests, expressions_follow_the_rules_of_algebra, expressions);
    tcase_add_test(tests, a_fault_is_not_hidden_by_a_comparison);
    tcase_add_test(tests, lines_come_in_any_order_and_any_dress);
    add_each(tests, mistakes_are_named_with_their_place, mistakes);
    tcase_add_test(tests, limits_are_kept);
}
