/** @file
 * Models and controllers that run without libuni: as C source, as an FMU or as an ONNX graph. These
 * functions are in the companion library; link it with `pkg-config uni-export`.
 *
 * A model is given the step `dt`. 0 means the step it was trained at. Any other
 * must be one that the model takes in a single stride; a negative one runs backward. Files are
 * replaced as by uni_model_save(), and equal models give equal files.
 */
#ifndef UNI_EXPORT_H
#define UNI_EXPORT_H

#include <uni/control.h>

UNI_BEGIN_DECLARATIONS

/** Writes one C99 file and its header, which need only libm and no heap. For the path "plant.c",
 * the header is "plant.h" and its functions begin with `plant_`. A header of that name is replaced
 * only if it is an export too. A known part that is a C function, and not equations, becomes a
 * function for you to define. A model with latent states comes with its observer. */
UNI_API uni_status uni_export_c(const uni_model *model, double dt, const char *path);

typedef enum uni_precision {
    UNI_PRECISION_DOUBLE = 0,
    UNI_PRECISION_SINGLE = 1 /**< No double anywhere, for a microcontroller. */
} uni_precision;

/** The same in a chosen precision. Single is refused for a model that depends on time, or that has
 * a tolerance. */
UNI_API uni_status uni_export_c_in(const uni_model *model, double dt, uni_precision precision,
                                   const char *path);

/** The same for a predictive controller: its model, its observer, and its present tuning,
 * set-point, disturbances and input. For "loop.c", the functions are loop_reset() and
 * loop_control(), on a struct `loop_controller` whose greatest size goes to `bytes`, unless that is
 * NULL. The model must have a fixed step, and no known part that is a C function. */
UNI_API uni_status uni_export_controller_c(const uni_controller *controller,
                                           uni_precision precision, const char *path,
                                           size_t *bytes);

/** Writes an FMI 2.0 co-simulation FMU with its sources, and with a binary for this machine made by
 * the program `compiler`. NULL means "cc" if there is one, and "" means no binary. `has_binary`
 * may be NULL. */
UNI_API uni_status uni_export_fmu(const uni_model *model, double dt, const char *path,
                                  const char *compiler, int *has_binary);

/** The same for a controller. The FMU's inputs are the measured outputs, the set-points that the
 * controller has now, and the measured disturbances. */
UNI_API uni_status uni_export_controller_fmu(const uni_controller *controller, const char *path,
                                             const char *compiler, int *has_binary);

/** What an ONNX graph computes. Its tensors are doubles, a row for each member of a batch. */
typedef enum uni_onnx_graph {
    UNI_ONNX_STEP = 0,   /**< From the state x: `x_next`, and `y` and `outside` at x. */
    UNI_ONNX_START = 1,  /**< From the outputs y: `x`, as uni_stepper_start() gives it. */
    UNI_ONNX_CORRECT = 2 /**< From x and the measured y: `x_corrected`. */
} uni_onnx_graph;

/** Writes an ONNX model. */
UNI_API uni_status uni_export_onnx(const uni_model *model, double dt, const char *path,
                                   uni_onnx_graph graph);

UNI_END_DECLARATIONS

#endif
