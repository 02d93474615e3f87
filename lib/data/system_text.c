/* Systems that are equations. */
#include "data/system.h"
#include "equations/reader.h"

#include <errno.h>
#include <stdio.h>

static uni_status declare_channel(uni_system *system, size_t channel, const uni_declaration *own)
{
    const size_t states = system->signals.outputs;
    if (own->low > own->high)
        return uni_system_set_name(system, channel, own->name);
    return channel < states
               ? uni_system_set_state(system, channel, own->name, own->low, own->high)
               : uni_system_set_input(system, channel - states, own->name, own->low, own->high);
}

static uni_status declare(uni_system *system, const uni_equation_file *file)
{
    const size_t states = system->signals.outputs;
    const uni_declaration *next = file->declarations;
    for (size_t i = 0; i < states + system->signals.inputs; i++, next++) {
        UNI_TRY(declare_channel(system, i, next));
        if (next->start_low <= next->start_high)
            UNI_TRY(uni_system_set_start(system, i, next->start_low, next->start_high));
        if (next->parameter) {
            system->parameters[i - states] = true;
            system->guesses[i - states] = next->guess;
        }
    }
    system->span = file->span;
    return next->name ? uni_system_set_time(system, next->low, next->high) : UNI_OK;
}

static uni_status find_delays(uni_system *system, uni_pool *work)
{
    const uni_equations *delayed = system->rhs.equations->delayed;
    if (!delayed)
        return UNI_OK;
    const uni_program *times = &delayed->delay_times;
    double *open =
        UNI_TAKE(work, double, times->inputs + times->constant_count + times->register_count);
    system->delays = UNI_TAKE(&system->pool, double, delayed->delay_count);
    UNI_TRY(open && system->delays ? UNI_OK : UNI_ERR_MEMORY);
    uni_fill(times->inputs, NAN, open);
    for (size_t k = 0; k < delayed->delay_count; k++)
        system->delays[k] = uni_delay_time(delayed, k, open, open + times->inputs);
    return UNI_OK;
}

static uni_status read_system(uni_system **system, const uni_equation_source *source)
{
    UNI_REQUIRE_GIVEN(system);
    UNI_SCOPED_POOL(pool);
    uni_equation_file file;
    UNI_TRY(uni_read_equations(&file, &pool, source));
    const uni_program *f = &file.equations->value;
    UNI_OWNED(uni_system) made = NULL;
    UNI_TRY(uni_system_create_from(&made, f->states, f->inputs,
                                   (uni_callback){.equations = file.equations}));
    const uni_status status = declare(made, &file);
    if (status != UNI_OK)
        return UNI_FAIL(status, "%s: %s", source->name, uni_last_error());
    char *text = UNI_TAKE(&made->pool, char, source->length + 1);
    UNI_TRY(made->pool.status);
    made->text = memcpy(text, source->text, source->length);
    UNI_TRY(find_delays(made, &pool));
    *system = UNI_MOVE(made);
    return UNI_OK;
}

uni_status uni_system_from_text(uni_system **system, const char *text, size_t length,
                                const char *name)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(text);
    return read_system(
        system,
        &(uni_equation_source){.name = name ? name : "the text", .text = text, .length = length});
}

uni_status uni_system_load(uni_system **system, const char *path)
{
    UNI_REQUIRE_GIVEN(path);
    UNI_SCOPED_POOL(pool);
    char *text = UNI_TAKE(&pool, char, UNI_MAX_EQUATION_BYTES + 1);
    UNI_TRY(pool.status);
    FILE *stream = fopen(path, "rbe");
    const size_t length = stream ? fread(text, 1, UNI_MAX_EQUATION_BYTES + 1, stream) : 0;
    const int cause = !stream || ferror(stream) ? errno : 0;
    if (stream)
        (void)fclose(stream);
    if (cause != 0)
        return UNI_FAIL(UNI_ERR_IO, "cannot read %s: %s", path, strerror(cause));
    return uni_system_from_text(system, text, length, path);
}

uni_status uni_system_read_again(uni_system **system, const uni_equations *equations,
                                 const char *text, size_t count, const char *const *names,
                                 const double *values)
{
    text = text ? text : equations->text;
    const size_t own = equations->constant_count;
    UNI_SCOPED_POOL(pool);
    uni_named_constant *constants = UNI_TAKE(&pool, uni_named_constant, own + count);
    UNI_TRY(pool.status);
    for (size_t i = 0; i < own + count; i++) {
        constants[i] = i < own ? equations->constants[i]
                               : (uni_named_constant){names[i - own], values[i - own], true};
        UNI_REQUIRE(constants[i].name, "name %zu is NULL", i - own);
    }
    return read_system(
        system, &(uni_equation_source){"the system", text, strlen(text), own + count, constants});
}

uni_status uni_system_with_constants(uni_system **system, const uni_system *source, size_t count,
                                     const char *const *names, const double *values)
{
    UNI_MASK_TRAPS();
    UNI_REQUIRE_GIVEN(source);
    const uni_equations *equations = source->rhs.equations;
    UNI_REQUIRE(equations,
                "the system is a C function, which has no named constants; change its 'user'");
    UNI_REQUIRE(count <= UNI_MAX_COUNT && (count == 0 || (names && values)),
                "the names or the values of the constants are missing");
    return uni_system_read_again(system, equations, source->text, count, names, values);
}

const char *uni_system_output(const uni_system *system, size_t index)
{
    return system && index < uni_equations_output_count(system->rhs.equations)
               ? system->rhs.equations->output_names[index]
               : NULL;
}

uni_status uni_find_measured(const uni_signals *states, const uni_equations *equations,
                             const char *name, size_t *number)
{
    const size_t n = states->outputs, count = n + uni_equations_output_count(equations);
    for (*number = 0; *number < count; ++*number)
        if (strcmp(name, *number < n ? states->names[*number]
                                     : equations->output_names[*number - n]) == 0)
            return UNI_OK;
    uni_set_message("'%s' is no state or output of the system, which has", name);
    for (size_t i = 0; i < count; i++)
        uni_set_message("%s%s %s", uni_last_error(), i > 0 ? "," : "",
                        i < n ? states->names[i] : equations->output_names[i - n]);
    return UNI_ERR_ARGUMENT;
}

const char *uni_system_constant(const uni_system *system, size_t index, double *value)
{
    const uni_equations *equations = system ? system->rhs.equations : NULL;
    if (!equations || index >= equations->constant_count)
        return NULL;
    if (value)
        *value = equations->constants[index].value;
    return equations->constants[index].name;
}

uni_status uni_system_sparsity(const uni_system *system, size_t count, unsigned char *pattern)
{
    UNI_REQUIRE_GIVEN(system);
    UNI_REQUIRE_GIVEN(pattern);
    const uni_equations *equations = system->rhs.equations;
    const size_t n = system->signals.outputs, size = n * (n + system->signals.inputs);
    UNI_REQUIRE(count == size, "the Jacobian has %zu entries, not %zu", size, count);
    memset(pattern, !equations, size);
    for (size_t e = 0; equations && e < equations->entry_count; e++)
        pattern[equations->entries[e].column * n + equations->entries[e].row] = 1;
    return UNI_OK;
}
