/** @file
 * libuni, a universal numerical integrator. This header includes all of libuni.so's.
 */
#ifndef UNI_UNI_H
#define UNI_UNI_H

#include <uni/adapt.h>
#include <uni/analyse.h>
#include <uni/compare.h>
#include <uni/constants.h>
#include <uni/control.h>
#include <uni/custom.h>
#include <uni/data.h>
#include <uni/fit.h>
#include <uni/integrate.h>
#include <uni/learn.h>
#include <uni/model.h>
#include <uni/observer.h>
#include <uni/options.h>
#include <uni/predict.h>
#include <uni/report.h>
#include <uni/simulate.h>
#include <uni/solver.h>
#include <uni/status.h>
#include <uni/store.h>
#include <uni/system.h>
#include <uni/tolerance.h>
#include <uni/truth.h>
#include <uni/validate.h>

#endif
