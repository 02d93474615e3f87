/** @file
 * Training across the ranks of an MPI program. Link with `pkg-config uni-mpi`; libuni.so itself
 * does not link MPI.
 */
#ifndef UNI_MPI_H
#define UNI_MPI_H

#include <mpi.h>
#include <uni/options.h>

UNI_BEGIN_DECLARATIONS

/** Makes uni_learn() and uni_train() collective over `communicator`, which must outlive their
 * calls. Every rank calls them with the same options: uni_learn() generates each rank's share of
 * the patterns, and uni_train() takes the share that the rank holds. All ranks end with the same
 * model, or all with a failure. MPI is called only on the calling thread; with more threads than
 * one, ask MPI_Init_thread() for MPI_THREAD_FUNNELED. An intercommunicator is refused. */
UNI_API uni_status uni_options_set_communicator(uni_options *options, MPI_Comm communicator);

UNI_END_DECLARATIONS

#endif
