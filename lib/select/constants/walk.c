#include "select/constants/walk.h"

#include "kernel/block.h"

/* An input of f that the log gives. */
typedef struct uni_feed {
    size_t input;
    const double *logged;
    bool delayed;
    double delay;
    size_t next[UNI_MOST_SHOT_LANES]; /* with a delay: the first row that has not yet arrived */
    uni_lane_values value, rate;
} uni_feed;

/* A delay whose time depends on an unknown. */
typedef struct uni_delay_link {
    const uni_feed *feed;
    size_t delay, unknown;
    double slope;           /* of the time */
    uni_lane_values factor; /* under a linear hold, that of the delayed input */
} uni_delay_link;

static const double NUDGE = 1e-6;        /* of a range, for the slope of a delay */
static const double SAME_INSTANT = 1e-9; /* in steps */
static const double LONGEST_WAIT = 100;  /* a longer step gets no more attempts than so many */

static bool is_linear(const uni_walk *walk)
{
    return walk->problem->options->fixed.hold == UNI_HOLD_LINEAR;
}

/* Making */

static void list_feeds(uni_walk *walk)
{
    const uni_constants_problem *problem = walk->problem;
    const size_t own = problem->system->signals.inputs;
    for (size_t j = 0; j < problem->rhs.inputs; j++) {
        const size_t source = j < own ? j : problem->rhs.equations->delayed_inputs[j - own];
        if (!problem->system->parameters[source])
            walk->feeds[walk->feed_count++] = (uni_feed){
                j, problem->inputs + problem->feeds[source] * problem->rows, .delayed = j >= own};
    }
}

static double delay_time(const uni_walk *walk, size_t delay)
{
    return uni_delay_time(walk->problem->rhs.equations, delay, walk->constants,
                          walk->delay_registers);
}

/* Every function passes NaN on, which shows what depends on what. */
static void list_links(uni_walk *walk, size_t delays)
{
    const uni_constants_problem *problem = walk->problem;
    for (size_t j = 0; j < problem->unknown_count; j++)
        walk->constants[problem->unknowns[j].input] = uni_unknown_value(&problem->unknowns[j], 0.5);
    for (size_t j = 0; j < problem->unknown_count; j++) {
        double *constant = &walk->constants[problem->unknowns[j].input], kept = *constant;
        *constant = NAN;
        for (size_t k = 0; k < delays; k++)
            if (isnan(delay_time(walk, k)))
                walk->links[walk->link_count++] = (uni_delay_link){
                    .feed = &walk->feeds[walk->feed_count - delays + k], .delay = k, .unknown = j};
        *constant = kept;
    }
}

/* A counting sort. */
static uni_status list_state_slopes(uni_chain_rule *chain, uni_pool *pool, size_t states)
{
    const uni_block_function *function = &chain->function;
    size_t count = 0;
    while (count < function->slope_count && function->slopes[count].argument < states)
        count++;
    chain->state_slope_count = count;
    chain->state_slopes = UNI_TAKE(pool, uni_block_slope, count);
    chain->counts = UNI_TAKE(pool, size_t, 2 * function->result_count);
    UNI_TRY(pool->status);
    size_t *places = chain->counts + function->result_count;
    for (size_t e = 0; e < count; e++)
        chain->counts[function->slopes[e].result]++;
    for (size_t i = 1; i < function->result_count; i++)
        places[i] = places[i - 1] + chain->counts[i - 1];
    for (size_t e = 0; e < count; e++)
        chain->state_slopes[places[function->slopes[e].result]++] = function->slopes[e];
    return UNI_OK;
}

static uni_status make_chain(uni_chain_rule *chain, uni_pool *pool, const uni_walk *walk,
                             const uni_callback *callback, const double *magnitudes)
{
    const uni_constants_problem *problem = walk->problem;
    const size_t n = problem->states;
    uni_block_input *inputs = UNI_TAKE(pool, uni_block_input, callback->inputs);
    UNI_TRY(pool->status);
    for (size_t j = 0; j < problem->unknown_count; j++)
        inputs[problem->unknowns[j].input] = (uni_block_input){.constant = true, .sloped = true};
    for (size_t l = 0; l < walk->link_count; l++)
        inputs[walk->links[l].feed->input].sloped = is_linear(walk);
    UNI_TRY(uni_block_function_init(&chain->function, pool, callback, walk->path.lanes, inputs,
                                    magnitudes));
    UNI_TRY(list_state_slopes(chain, pool, n));
    const uni_block_function *function = &chain->function;
    chain->forcings = UNI_TAKE(pool, uni_input_slope,
                               function->slope_count + walk->link_count * function->result_count);
    UNI_TRY(pool->status);
    for (size_t e = 0; e < function->slope_count; e++) {
        const uni_block_slope *slope = &function->slopes[e];

        for (size_t j = 0; j < problem->unknown_count; j++)
            if (slope->argument == n + problem->unknowns[j].input)
                chain->forcings[chain->forcing_count++] =
                    (uni_input_slope){slope->result, 1 + n + j, slope->values, NULL};
        for (size_t l = 0; is_linear(walk) && l < walk->link_count; l++)
            if (slope->argument == n + walk->links[l].feed->input)
                chain->forcings[chain->forcing_count++] =
                    (uni_input_slope){slope->result, 1 + n + walk->links[l].unknown, slope->values,
                                      walk->links[l].factor.of};
    }
    return UNI_OK;
}

/* For the differences of a C function. A value that is larger sets its own step. */
static void find_magnitudes(const uni_constants_problem *problem, double *magnitudes)
{
    const double share = 1e-3;
    const uni_signals *signals = &problem->system->signals;
    for (size_t i = 0; i < problem->states + problem->rhs.inputs; i++)
        magnitudes[i] =
            i < problem->states + signals->inputs ? share * uni_scale_of(signals->ranges[i]) : 1;
    for (size_t k = 0; k < problem->outputs; k++)
        if (problem->measures[k] < problem->states)
            magnitudes[problem->measures[k]] = problem->spreads[k];
    for (size_t j = 0; j < problem->unknown_count; j++)
        if (problem->unknowns[j].logarithmic)
            magnitudes[problem->states + problem->unknowns[j].input] = 0;
}

static uni_status make_functions(uni_walk *walk, uni_pool *pool)
{
    const uni_constants_problem *problem = walk->problem;
    uni_sensitivities *path = &walk->path;
    double *magnitudes = UNI_TAKE(pool, double, problem->states + problem->rhs.inputs);
    UNI_TRY(pool->status);
    find_magnitudes(problem, magnitudes);
    UNI_TRY(make_chain(&path->f, pool, walk, &problem->rhs, magnitudes));
    for (uni_feed *feed = walk->feeds; is_linear(walk) && feed < walk->feeds + walk->feed_count;
         feed++)
        path->ramps[path->ramp_count++] = (uni_ramp){
            path->f.function.input + feed->input * path->lanes, feed->value.of, feed->rate.of};
    bool lines = false;
    for (size_t k = 0; k < problem->outputs; k++)
        lines |= problem->measures[k] >= problem->states;
    if (!lines)
        return UNI_OK;
    walk->output_lines = problem->rhs;
    walk->output_lines.equations = problem->rhs.equations->outputs;
    UNI_TRY(make_chain(&walk->g, pool, walk, &walk->output_lines, magnitudes));
    walk->g_values =
        UNI_TAKE(pool, double, (walk->g.function.result_count * path->columns * path->lanes));
    return pool->status;
}

uni_status uni_walk_init(uni_walk *walk, uni_pool *pool, const uni_constants_problem *problem,
                         size_t lanes)
{
    const size_t n = problem->states, columns = 1 + n + problem->unknown_count,
                 size = n * columns * lanes, inputs = problem->rhs.inputs;
    const size_t delays = inputs - problem->system->signals.inputs;
    const uni_program *times =
        delays > 0 ? &problem->rhs.equations->delay_times : &(uni_program){0};
    *walk = (uni_walk){.problem = problem,
                       .path = {.states = n,
                                .lanes = lanes,
                                .columns = columns,
                                .y = UNI_TAKE(pool, double, size),
                                .ramps = UNI_TAKE(pool, uni_ramp, inputs),
                                .absolute = UNI_TAKE(pool, double, n),
                                .relative = UNI_TAKE(pool, double, n),
                                .point = UNI_TAKE(pool, double, size),
                                .stages = UNI_TAKE(pool, double, (UNI_MOST_SHOT_STAGES * size)),
                                .factors = UNI_TAKE(pool, double, (n * n * lanes))},
                       .kernels = UNI_FOR_THIS_CPU(uni_sensitivity),
                       .feeds = UNI_TAKE(pool, uni_feed, inputs - problem->unknown_count),
                       .links = UNI_TAKE(pool, uni_delay_link, (delays * problem->unknown_count)),
                       .constants = UNI_TAKE(pool, double, inputs),
                       .delay_registers =
                           UNI_TAKE(pool, double, times->constant_count + times->register_count),
                       .jump = UNI_TAKE(pool, double, (n * lanes))};
    UNI_TRY(pool->status);
    list_feeds(walk);
    if (delays > 0)
        list_links(walk, delays);
    return make_functions(walk, pool);
}

bool uni_walk_set_unknowns(uni_walk *walk, const double *values)
{
    const uni_constants_problem *problem = walk->problem;
    const size_t lanes = walk->path.lanes, own = problem->system->signals.inputs;
    for (size_t j = 0; j < problem->unknown_count; j++) {
        const size_t input = problem->unknowns[j].input;
        walk->constants[input] = values[j];
        uni_fill(lanes, values[j], walk->path.f.function.input + input * lanes);
        if (walk->g_values)
            uni_fill(lanes, values[j], walk->g.function.input + input * lanes);
    }
    uni_block_function_run(&walk->path.f.function, UNI_RUN_CONSTANTS);
    uni_block_function_run(&walk->g.function, UNI_RUN_CONSTANTS);
    bool valid = true;
    for (uni_feed *feed = walk->feeds; feed < walk->feeds + walk->feed_count; feed++) {
        feed->delay = feed->delayed ? delay_time(walk, feed->input - own) : 0;
        valid &= feed->delay >= 0 && isfinite(feed->delay);
    }
    for (uni_delay_link *link = walk->links; link < walk->links + walk->link_count; link++) {
        const uni_unknown *unknown = &problem->unknowns[link->unknown];
        const double value = values[link->unknown];
        const double step =
            NUDGE * uni_unknown_slope(unknown, uni_unknown_coordinate(unknown, value));
        walk->constants[unknown->input] = value + step;
        link->slope = (delay_time(walk, link->delay) - link->feed->delay) / step;
        walk->constants[unknown->input] = value;
    }
    return valid;
}

/* Inputs */

/* How long it is until a delayed row arrives at a lane. */
static double wait_for(const uni_walk *walk, const uni_feed *feed, size_t p, size_t row)
{
    const uni_constants_problem *problem = walk->problem;
    const size_t own = walk->rows[p];
    if (row >= problem->data->run_starts[walk->stretches[p]->piece->run + 1])
        return INFINITY;
    return problem->times[row] - problem->times[own] + feed->delay -
           (walk->t.of[p] - problem->times[own]);
}

static bool has_arrived(const uni_walk *walk, const uni_feed *feed, size_t p)
{
    return wait_for(walk, feed, p, feed->next[p]) <= SAME_INSTANT * walk->problem->usual_step;
}

/* Before its run, an input has its first value. */
static void read_delayed(const uni_walk *walk, uni_feed *feed, size_t p)
{
    const uni_constants_problem *problem = walk->problem;
    const size_t *bounds = &problem->data->run_starts[walk->stretches[p]->piece->run];
    const size_t next = feed->next[p], row = uni_max(next, bounds[0] + 1) - 1;
    feed->value.of[p] = feed->logged[row];
    feed->rate.of[p] = 0;
    if (!is_linear(walk) || next == row || next == bounds[1])
        return;
    feed->rate.of[p] =
        (feed->logged[next] - feed->logged[row]) / (problem->times[next] - problem->times[row]);
    feed->value.of[p] -= feed->rate.of[p] * wait_for(walk, feed, p, row);
}

static void read_plain(const uni_walk *walk, uni_feed *feed)
{
    const uni_constants_problem *problem = walk->problem;
    for (size_t p = 0; p < walk->path.lanes; p++)
        feed->value.of[p] = feed->logged[walk->rows[p]];
    for (size_t p = 0; is_linear(walk) && p < walk->path.lanes; p++) {
        const size_t row = walk->rows[p];
        const double step = problem->steps[row];
        feed->rate.of[p] = step > 0 ? (feed->logged[row + 1] - feed->logged[row]) / step : 0;
        feed->value.of[p] += feed->rate.of[p] * (walk->t.of[p] - problem->times[row]);
    }
}

static void read_inputs(uni_walk *walk)
{
    const size_t lanes = walk->path.lanes;
    for (uni_feed *feed = walk->feeds; feed < walk->feeds + walk->feed_count; feed++) {
        for (size_t p = 0; feed->delayed && p < lanes; p++)
            read_delayed(walk, feed, p);
        if (!feed->delayed)
            read_plain(walk, feed);
        uni_copy(lanes, feed->value.of, walk->path.f.function.input + feed->input * lanes);
    }
    for (uni_delay_link *link = walk->links; link < walk->links + walk->link_count; link++)
        for (size_t p = 0; p < lanes; p++)
            link->factor.of[p] = -link->slope * link->feed->rate.of[p];
}

static void move_to_row(uni_walk *walk, size_t offset)
{
    const uni_constants_problem *problem = walk->problem;
    walk->offset = offset;
    for (size_t p = 0; p < walk->path.lanes; p++) {
        const uni_stretch *stretch = walk->stretches[p];
        const size_t row = walk->rows[p] = uni_min(stretch->first + offset, stretch->end - 1);
        walk->t.of[p] = problem->times[row];
        walk->left.of[p] = row == stretch->first + offset ? problem->steps[row] : 0;
    }
}

void uni_walk_begin(uni_walk *walk, size_t count, const uni_stretch *stretches)
{
    uni_sensitivities *path = &walk->path;
    const size_t lanes = path->lanes;
    for (size_t p = 0; p < lanes; p++)
        walk->stretches[p] = &stretches[uni_min(p, count - 1)];
    move_to_row(walk, 0);
    for (uni_feed *feed = walk->feeds; feed < walk->feeds + walk->feed_count; feed++)
        for (size_t p = 0; feed->delayed && p < lanes; p++) {
            const size_t first = walk->problem->data->run_starts[walk->stretches[p]->piece->run];
            for (feed->next[p] = walk->rows[p];
                 feed->next[p] > first && !has_arrived(walk, feed, p);)
                feed->next[p]--;
            feed->next[p] += has_arrived(walk, feed, p);
        }
    read_inputs(walk);
    uni_fill(path->states * path->columns * lanes, 0, path->y);
    for (size_t i = 0; i < path->states; i++)
        uni_fill(lanes, 1, uni_walk_state(walk, i, 1 + i));
    uni_fill(lanes, INFINITY, path->step.of);
    path->stiff = false;
}

/* Outputs and steps */

static uni_status run_here(const uni_walk *walk, uni_block_function *function, uni_block_part part)
{
    const size_t lanes = walk->path.lanes;
    uni_copy(lanes, walk->t.of, function->time);
    for (size_t i = 0; i < walk->path.states; i++)
        uni_copy(lanes, uni_walk_state(walk, i, 0), function->state + i * lanes);
    for (const uni_feed *feed = walk->feeds; feed < walk->feeds + walk->feed_count; feed++)
        uni_copy(lanes, feed->value.of, function->input + feed->input * lanes);
    return uni_block_function_run(function, part);
}

uni_status uni_walk_measure(uni_walk *walk, double *outputs)
{
    const uni_constants_problem *problem = walk->problem;
    const size_t n = problem->states, size = walk->path.columns * walk->path.lanes;
    if (walk->g_values) {
        uni_lane_values ones;
        uni_fill(walk->path.lanes, 1, ones.of);
        UNI_TRY(run_here(walk, &walk->g.function, UNI_RUN_SLOPES));
        walk->kernels->chain(&walk->path, &walk->g, walk->path.y, ones.of, walk->g_values);
    }
    for (size_t k = 0; k < problem->outputs; k++) {
        const size_t i = problem->measures[k];
        if (i < n)
            uni_copy(size, walk->path.y + i * size, outputs + k * size);
        else if (walk->g_values)
            uni_copy(size, walk->g_values + (i - n) * size, outputs + k * size);
    }
    return UNI_OK;
}

/* A held input that changes later by d moves the state by d (f before - f after). */
static uni_status add_jump(uni_walk *walk, uni_feed *feed)
{
    const size_t n = walk->path.states, lanes = walk->path.lanes;
    uni_block_function *f = &walk->path.f.function;
    UNI_TRY(run_here(walk, f, UNI_RUN_VALUES));
    for (size_t i = 0; i < n; i++)
        uni_copy(lanes, f->results[i], walk->jump + i * lanes);
    for (size_t p = 0; p < lanes; p++)
        read_delayed(walk, feed, p);
    UNI_TRY(run_here(walk, f, UNI_RUN_VALUES));
    for (const uni_delay_link *link = walk->links; link < walk->links + walk->link_count; link++)
        for (size_t i = 0; link->feed == feed && i < n; i++)
            for (size_t p = 0; p < lanes; p++)
                uni_walk_state(walk, i, 1 + n + link->unknown)[p] +=
                    link->slope * (walk->jump[i * lanes + p] - f->results[i][p]);
    return UNI_OK;
}

static uni_status receive_rows(uni_walk *walk, uni_feed *feed)
{
    bool changed = false;
    for (size_t p = 0; p < walk->path.lanes; p++)
        while (has_arrived(walk, feed, p))
            changed |= feed->logged[feed->next[p]++] != feed->value.of[p];
    return changed && walk->link_count > 0 && !is_linear(walk) ? add_jump(walk, feed) : UNI_OK;
}

/* No step spans the arrival of a row that changes a delayed input. */
static uni_status step_with_delays(uni_walk *walk, uni_feed *delayed, bool *reached)
{
    const size_t lanes = walk->path.lanes;
    const double instant = SAME_INSTANT * walk->problem->usual_step;
    const uni_feed *end = walk->feeds + walk->feed_count;
    for (bool going = true; going && *reached;) {
        uni_lane_values lengths = walk->left;
        for (const uni_feed *feed = delayed; feed < end; feed++)
            for (size_t p = 0; p < lanes; p++)
                for (size_t row = feed->next[p];; row++) {
                    const double wait = wait_for(walk, feed, p, row);
                    if (wait >= lengths.of[p] - instant)
                        break;
                    if (is_linear(walk) || feed->logged[row] != feed->value.of[p])
                        lengths.of[p] = wait;
                }
        UNI_TRY(walk->kernels->advance(&walk->path, walk->t.of, lengths.of, reached));
        going = false;
        for (size_t p = 0; p < lanes; p++) {
            walk->t.of[p] += lengths.of[p];
            going |= (walk->left.of[p] -= lengths.of[p]) > 0;
        }
        for (uni_feed *feed = delayed; feed < end; feed++)
            UNI_TRY(receive_rows(walk, feed));
        read_inputs(walk);
    }
    return UNI_OK;
}

uni_status uni_walk_step(uni_walk *walk, bool *reached)
{
    double longest = 0;
    for (size_t p = 0; p < walk->path.lanes; p++)
        longest = walk->left.of[p] > longest ? walk->left.of[p] : longest;
    walk->path.most_attempts =
        walk->patience * (size_t)uni_clamp(longest / walk->problem->usual_step, 1, LONGEST_WAIT);
    const size_t delays = walk->problem->rhs.inputs - walk->problem->system->signals.inputs;
    *reached = true;
    if (delays > 0)
        UNI_TRY(step_with_delays(walk, walk->feeds + walk->feed_count - delays, reached));
    else if (longest > 0)
        UNI_TRY(walk->kernels->advance(&walk->path, walk->t.of, walk->left.of, reached));
    move_to_row(walk, walk->offset + 1);
    read_inputs(walk);
    return UNI_OK;
}
