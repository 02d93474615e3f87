/* The reduction callback, on MPI. */
#include <limits.h>
#include <stdbool.h>
#include <uni/mpi.h>

/* One rank sums and the others copy it. An all-reduce may round differently on each rank, and
 * ranks that disagree on a comparison would stop meeting at the same sums. */
static int sum_over_ranks(size_t count, double values[], void *user)
{
    MPI_Comm communicator = MPI_Comm_f2c((MPI_Fint)(intptr_t)user);
    int rank = 0;
    int error = MPI_Comm_rank(communicator, &rank);
    for (size_t first = 0; first < count && error == MPI_SUCCESS; first += INT_MAX) {
        const int length = count - first < INT_MAX ? (int)(count - first) : INT_MAX;
        double *part = values + first;
        error = MPI_Reduce(rank == 0 ? MPI_IN_PLACE : part, part, length, MPI_DOUBLE, MPI_SUM, 0,
                           communicator);
        if (error == MPI_SUCCESS)
            error = MPI_Bcast(part, length, MPI_DOUBLE, 0, communicator);
    }
    return error != MPI_SUCCESS;
}

/* Before MPI_Init() and after MPI_Finalize(), other calls end the program. An intercommunicator has
 * two groups, and sums over the other one. */
static bool is_usable(MPI_Comm communicator)
{
    int begun = 0, ended = 0, between_groups = 0;
    MPI_Initialized(&begun);
    MPI_Finalized(&ended);
    return begun && !ended && communicator != MPI_COMM_NULL &&
           MPI_Comm_test_inter(communicator, &between_groups) == MPI_SUCCESS && !between_groups;
}

uni_status uni_options_set_communicator(uni_options *options, MPI_Comm communicator)
{
    /* A communicator that cannot be used has no ranks, which the library refuses. */
    int rank = 0, ranks = 0;
    intptr_t number = 0; /* Fortran's handle, which fits in a pointer in every MPI */
    if (is_usable(communicator)) {
        MPI_Comm_rank(communicator, &rank);
        MPI_Comm_size(communicator, &ranks);
        number = MPI_Comm_c2f(communicator);
    }
    void *user = (void *)number; /* NOLINT(performance-no-int-to-ptr): it is never followed */
    return uni_options_set_reduction(options, (size_t)rank, (size_t)ranks, sum_over_ranks, user);
}
