/* Training across MPI ranks: mpirun -n 2 ./ranks
 *
 * Each rank generates its share of the patterns, and the normal equations are summed. The program
 * checks the result against one rank's, and that a failure on one rank reaches them all. Then it
 * learns a step to a tolerance, for which each rank brings its own states. */
#include <math.h>
#include <stdio.h>
#include <uni/mpi.h>
#include <uni/uni.h>

static int pendulum(double t, const double y[], double dydt[], void *broken)
{
    (void)t;
    dydt[0] = y[1];
    dydt[1] = *(int *)broken ? NAN : -9.81 * sin(y[0]);
    return 0;
}

/* Learns the pendulum, and gives its angle after 20 steps. */
static uni_status learn(MPI_Comm communicator, int broken, double *angle)
{
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    double path[2 * 21] = {0};
    if (uni_system_create(&system, 2, pendulum, &broken) ||
        uni_system_set_state(system, 0, "theta", -1.5, 1.5) ||
        uni_system_set_state(system, 1, "omega", -3, 3) || uni_options_create(&options) ||
        uni_options_set_patterns(options, 5000) ||
        uni_options_set_hidden(options, 1, (size_t[]){12}) ||
        uni_options_set_max_iterations(options, 8) ||
        uni_options_set_communicator(options, communicator))
        MPI_Abort(MPI_COMM_WORLD, 1);

    uni_status status = uni_learn(&model, system, 0.1, options);
    if (status == UNI_OK)
        status = uni_simulate(model, 0.1, 20, (double[]){0.5, 0}, NULL, path, NULL);
    *angle = path[40];
    uni_model_free(model);
    uni_options_free(options);
    uni_system_free(system);
    return status;
}

/* 2 A -> B */
static int reaction(double t, const double y[], double dydt[], void *user)
{
    (void)t, (void)user;
    dydt[0] = -1000 * y[0] * y[0];
    dydt[1] = 500 * y[0] * y[0];
    return 0;
}

/* Each rank has its own part of three decades of A. Gives A after a step from the middle of the
 * first rank's part, over its true value. */
static uni_status learn_to_tolerance(int rank, int ranks, double *ratio)
{
    enum {
        CELLS = 1000
    };
    static double cells[CELLS][2];
    for (int i = 0; i < CELLS; i++) {
        cells[i][0] = pow(10, -3 * (rank + (double)i / CELLS) / ranks);
        cells[i][1] = 1 + 0.5 * sin(i);
    }
    uni_system *system = NULL;
    uni_options *options = NULL;
    uni_model *model = NULL;
    if (uni_system_create(&system, 2, reaction, NULL) || uni_options_create(&options) ||
        uni_options_set_tolerance(options, 1e-3, 1e-8) ||
        uni_options_set_states(options, 2, 0, CELLS, NULL, *cells, NULL) ||
        uni_options_set_communicator(options, MPI_COMM_WORLD))
        MPI_Abort(MPI_COMM_WORLD, 1);

    const double a = pow(10, -1.5 / ranks);
    double path[2 * 2] = {0};
    uni_status status = uni_learn(&model, system, 0.1, options);
    if (status == UNI_OK)
        status = uni_simulate(model, 0.1, 1, (double[]){a, 1}, NULL, path, NULL);
    *ratio = path[2] * (1 + 100 * a) / a;
    uni_model_free(model);
    uni_options_free(options);
    uni_system_free(system);
    return status;
}

int main(int argc, char **argv)
{
    int rank = 0, ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    double together = 0, alone = 0;
    int right = learn(MPI_COMM_WORLD, 0, &together) == UNI_OK &&
                learn(MPI_COMM_SELF, 0, &alone) == UNI_OK && fabs(together - alone) < 1e-8;
    printf("rank %d: angle %.12f on %d ranks, %.12f on one\n", rank, together, ranks, alone);

    right &= learn(MPI_COMM_WORLD, rank == ranks - 1, &together) != UNI_OK;
    printf("rank %d: with the last rank broken: %s\n", rank, uni_last_error());

    double ratio = 0;
    right &= learn_to_tolerance(rank, ranks, &ratio) == UNI_OK && fabs(ratio - 1) < 3e-3;
    printf("rank %d: to a tolerance, A is %.12f of its true value\n", rank, ratio);
    MPI_Finalize();

    uni_options *late = NULL;
    right &= uni_options_create(&late) == UNI_OK &&
             uni_options_set_communicator(late, MPI_COMM_WORLD) == UNI_ERR_ARGUMENT;
    uni_options_free(late);
    return !right;
}
