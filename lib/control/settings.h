/* A controller's weights, limits and references: their setters and their defaults. */
#ifndef UNI_CONTROL_SETTINGS_H
#define UNI_CONTROL_SETTINGS_H

#include "control/workspace.h"

void uni_controller_set_defaults(uni_controller *controller);

#endif
