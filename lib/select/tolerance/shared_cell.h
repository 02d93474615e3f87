/* Passing a trained cell between ranks. */
#ifndef UNI_SELECT_TOLERANCE_SHARED_CELL_H
#define UNI_SELECT_TOLERANCE_SHARED_CELL_H

#include "optimise/session.h"
#include "select/tolerance/cell.h"

/* Gives every rank the leaf and the findings of the rank that had the task of training the cell. */
uni_status uni_cell_share(uni_cell *cell, size_t task, uni_session *session);

#endif
