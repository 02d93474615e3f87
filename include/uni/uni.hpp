/** @file
 * libuni for C++17: owning handles, exceptions, lambdas, and views of your own arrays.
 *
 * A member has the name and the meaning of its C function: uni::stepper::run_batch() is
 * uni_stepper_run_batch(). The sizes of arrays are checked. For any other C function, pass a
 * handle's get(), and give the status to uni::check().
 */
#ifndef UNI_UNI_HPP
#define UNI_UNI_HPP

#include <uni/cpp/analysis.hpp>
#include <uni/cpp/control.hpp>
#include <uni/cpp/learning.hpp>
#include <uni/cpp/running.hpp>

#endif
