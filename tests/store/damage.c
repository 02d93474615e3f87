/* Files that are damaged, newer or too large. */
#include "base/numbers.h"
#include "model/model.h"
#include "support/flows.h"
#include "support/suite.h"
#include "support/zoo.h"

#include <jansson.h>
#include <stdlib.h>
#include <uni/uni.h>

static json_t *document_of(uni_model *model)
{
    char *text = NULL;
    assert_ok(uni_model_to_text(&text, model));
    json_t *document = json_loads(text, 0, NULL);
    uni_text_free(text);
    uni_model_free(model);
    return document;
}

/* Whatever loads must also run, or say why not. */
static uni_status load(const json_t *document)
{
    char *text = json_dumps(document, JSON_COMPACT);
    UNI_OWNED(uni_model) model = NULL;
    const uni_status status = uni_model_from_text(&model, text, strlen(text));
    free(text);
    ck_assert((status == UNI_OK) == (model != NULL));
    double path[3 * ZOO_OUTPUTS];
    if (model)
        (void)uni_simulate(model, model->dt, 2, (double[]){0, 0}, (double[]){0, 0}, path, NULL);
    return status;
}

/* The value at a path such as "members/0/dynamics". */
static json_t *find(json_t *value, const char *path)
{
    while (*path) {
        const size_t length = strcspn(path, "/");
        value = json_is_array(value) ? json_array_get(value, strtoul(path, NULL, 10))
                                     : json_object_getn(value, path, length);
        path += length + (path[length] == '/');
    }
    return value;
}

static const struct {
    const char *object, *key, *value, *message;
} faults[] = {
    {"", "version", "7", "version 7, and libuni " UNI_VERSION " reads up to version 3"},
    {"", "format", NULL, "not a model file"},
    {"", "dt", NULL, "at dt: it is missing"},
    {"", "dt", "0", "the step is 0"},
    {"", "dt", "\"fast\"", "at dt: it must be a number"},
    {"", "outputs", "[]", "at outputs: a model needs at least one output"},
    {"", "members", "[]", "at members: the model has no members"},
    {"", "members", "[3]", "at members[0]: it must be an object"},
    {"backward", "dt", "0.1", "at backward: it must have"},
    {"training", "curve", "[1]", "at training: 'curve' must hold pairs"},
    {"outputs/1", "name", "7", "at outputs[1].name: it must be a string"},
    {"outputs/1", "range", "[1]", "at outputs[1].range: it has 1 entries, and must have 2"},
    {"members/0", "method", "\"rk9\"", "at members[0].method: 'rk9' is unknown"},
    {"members/0", "method", "\"am2\"", "at members[0]: 'am2' is implicit"},
    {"members/0", "substeps", "1.5", "at members[0].substeps: it must be a whole number"},
    {"members/0", "uses_time", "true", "at members[0]: the approximator maps 2 values"},
    {"members/0", "outputs", "[{}]", "at members[0].outputs: it has 1 entries, and must have 2"},
    {"members/0/outputs/0", "lags", "4097", "from 0 to 4096"},
    {"members/0/dynamics", "bypass", "0", "bypass: it must be true or false"},
    {"members/0/dynamics", "shape", "[]", "at members[0].dynamics: a perceptron's shape"},
    {"members/0/dynamics", "frozen", "[9999]", "'frozen' names parameter 9999"},
    {"members/0/dynamics", "bypass", "false", "and this shape needs"},
    {"backward/members/0/dynamics", "parameters", "[1, null]",
     "at backward.members[0].dynamics.parameters[1]: it must be a number"},
};

START_TEST(a_fault_is_named_with_its_place)
{
    json_auto_t *document = document_of(zoo_model_named("mean"));
    json_t *object = find(document, faults[_i].object);
    if (faults[_i].value)
        json_object_set_new(object, faults[_i].key,
                            json_loads(faults[_i].value, JSON_DECODE_ANY, NULL));
    else
        json_object_del(object, faults[_i].key);
    assert_fails(load(document), UNI_ERR_FORMAT, faults[_i].message);
}
END_TEST

START_TEST(unknown_keys_are_ignored)
{
    json_auto_t *document = document_of(zoo_model_named("mean"));
    json_object_set_new(document, "author", json_pack("{s[i]}", "x", 1));
    json_object_set_new(find(document, "members/0/dynamics"), "note", json_null());
    assert_ok(load(document));
}
END_TEST

START_TEST(a_file_cut_short_names_the_line)
{
    UNI_OWNED(uni_model) model = zoo_model_named("tableau");
    char *text = NULL;
    assert_ok(uni_model_to_text(&text, model));
    uni_model *loaded = NULL;
    for (size_t length = 0; length + 1 < strlen(text); length += 37)
        assert_fails(uni_model_from_text(&loaded, text, length), UNI_ERR_FORMAT, "at line ");
    ck_assert_ptr_null(loaded);
    uni_text_free(text);
}
END_TEST

static void try_replacements(const json_t *document, json_t *parent, const char *key, size_t index)
{
    json_auto_t *wrong = json_pack("[i,i,i,i,f,s,b,[]]", 0, 1, 3, 2000000000, -1e300, "nan", 1);
    json_t *right = json_incref(key ? json_object_get(parent, key) : json_array_get(parent, index));
    json_array_append_new(wrong, right);
    for (size_t i = 0; i < json_array_size(wrong); i++) {
        json_t *value = json_array_get(wrong, i);
        key ? json_object_set(parent, key, value) : json_array_set(parent, index, value);
        /* Only numbers are worth trying in full. */
        if (value != right && (json_is_integer(right) || i >= 5))
            (void)load(document);
    }
}

static void damage_below(const json_t *document, json_t *parent)
{
    const char *key = NULL;
    json_t *child = NULL;
    json_object_foreach(parent, key, child)
    {
        damage_below(document, child);
        try_replacements(document, parent, key, 0);
    }
    const size_t tried = json_is_integer(json_array_get(parent, 0)) ? 8 : 1;
    for (size_t i = 0; i < uni_min(json_array_size(parent), tried); i++) {
        damage_below(document, json_array_get(parent, i));
        try_replacements(document, parent, NULL, i);
    }
}

START_TEST(no_single_wrong_value_crashes)
{
    json_auto_t *document = document_of(zoo_model(_i));
    /* Outside their members, models differ only in these. */
    const bool whole = find(document, "backward") || find(document, "uncertainty");
    damage_below(document, whole ? document : find(document, "members/0"));
    assert_ok(load(document));
}
END_TEST

START_TEST(no_single_wrong_value_crashes_a_step_to_a_tolerance)
{
    static const double exchanged[] = {1, 1};
    static const flow_kind kind = {"state a in [0, 2]\nstate b in [0, 2]\na' = b - a\nb' = a - b\n",
                                   UNI_METHOD_RODAS3,
                                   .positive = true,
                                   .learnt = true,
                                   .sum_count = 1,
                                   .sums = exchanged};
    uni_model *model = NULL;
    assert_ok(flow_of_kind(&model, &kind));
    json_auto_t *document = document_of(model);
    damage_below(document, find(document, "members/0"));
    assert_ok(load(document));
}
END_TEST

/* An ensemble of `count` members that are the equations alone. */
static json_t *ensemble_of(const char *text, size_t count, int substeps)
{
    const flow_kind kind = {"state a in [0, 2]\nstate b in [0, 2]\na' = b\nb' = a\n",
                            UNI_METHOD_RK45, .learnt = true};
    uni_model *model = NULL;
    assert_ok(flow_of_kind(&model, &kind));
    json_t *document = document_of(model), *member = find(document, "members/0");
    if (text) {
        json_object_del(member, "tolerance");
        json_object_set_new(member, "method", json_string("euler"));
        json_object_set_new(find(member, "equations"), "text", json_string(text));
    }
    json_object_set_new(member, "substeps", json_integer(substeps));
    while (count-- > 1)
        json_array_append_new(find(document, "members"), json_deep_copy(member));
    return document;
}

START_TEST(members_share_one_set_of_equations)
{
    json_auto_t *document = ensemble_of("state a\nstate b\na' = b\nb' = -a\n", 3, 1);
    char *text = json_dumps(document, 0);
    UNI_OWNED(uni_model) model = NULL;
    assert_ok(uni_model_from_text(&model, text, strlen(text)));
    free(text);
    ck_assert_ptr_eq(model->members[2].known_part.equations,
                     model->members[0].known_part.equations);
    json_object_set_new(find(document, "members/1/equations"), "text",
                        json_string("state a\nstate b\na' = b\nb' = a\n"));
    assert_fails(load(document), UNI_ERR_FORMAT, "at members[1].equations: they must be the same");
    json_auto_t *flows = ensemble_of(NULL, 2, 1);
    assert_fails(load(flows), UNI_ERR_FORMAT,
                 "at members[1]: a model that was learnt to a tolerance");
}
END_TEST

START_TEST(equations_cannot_ask_for_a_vast_step)
{
    char text[5000], *end = stpcpy(text, "state a\nstate b\na' = b\nb' = a");
    for (size_t i = 0; i < 2048; i++)
        end = stpcpy(end, "*a");
    json_auto_t *document = ensemble_of(text, 128, 1024);
    assert_fails(load(document), UNI_ERR_FORMAT,
                 "at members[127]: the operations of its equations");
    json_auto_t *flow = ensemble_of(NULL, 1, 1);
    json_object_set_new(flow, "dt", json_real(1e9));
    assert_fails(load(flow), UNI_ERR_FORMAT, "more than the limit of 1000000 learnt steps");
}
END_TEST

START_TEST(limits_are_refused)
{
    uni_model *model = NULL;
    assert_fails(uni_model_from_text(&model, "{", (size_t)1 << 30), UNI_ERR_FORMAT, "128 MiB");
    static char nested[100000];
    memset(nested, '[', sizeof nested);
    assert_fails(uni_model_from_text(&model, nested, sizeof nested), UNI_ERR_FORMAT, "depth");

    json_auto_t *document = document_of(zoo_model_named("mean"));
    json_t *members = find(document, "members");
    while (json_array_size(members) <= UNI_MAX_MEMBERS)
        json_array_append_new(members, json_object());
    assert_fails(load(document), UNI_ERR_FORMAT, "257 entries, and the limit is 256");
    json_object_set_new(find(document, "outputs/0"), "name", json_stringn(nested, 2000));
    assert_fails(load(document), UNI_ERR_FORMAT, "limit of 1024 bytes");
}
END_TEST

START_TEST(a_short_file_cannot_ask_for_a_vast_program)
{
    json_auto_t *document = document_of(zoo_model_named("rk45-substeps"));
    json_t *members = find(document, "members");
    json_object_set_new(find(members, "0"), "substeps", json_integer(UNI_MAX_SUBSTEPS));
    while (json_array_size(members) < UNI_MAX_MEMBERS)
        json_array_append(members, find(members, "0"));
    assert_fails(load(document), UNI_ERR_FORMAT, "at members: one step would take more than");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_is_named_with_its_place, 0, UNI_COUNT(faults));
    tcase_add_test(tests, unknown_keys_are_ignored);
    tcase_add_test(tests, a_file_cut_short_names_the_line);
    tcase_add_loop_test(tests, no_single_wrong_value_crashes, 0, zoo_size());
    tcase_add_test(tests, no_single_wrong_value_crashes_a_step_to_a_tolerance);
    tcase_add_test(tests, members_share_one_set_of_equations);
    tcase_add_test(tests, equations_cannot_ask_for_a_vast_step);
    tcase_add_test(tests, limits_are_refused);
    tcase_add_test(tests, a_short_file_cannot_ask_for_a_vast_program);
}
