/* The observer and the controller of a C export: a copy of the library's freestanding cores, their
 * tuning as tables, and the templates that join those to the model's programs. */
#ifndef UNI_EXPORT_CODE_LOOP_H
#define UNI_EXPORT_CODE_LOOP_H

#include "export/code.h"

/* The observer of `exported`. Its programs go into `code`, after the model's own. */
uni_status uni_code_observer_programs(uni_code *code);
void uni_code_observer_declarations(const uni_exported_model *exported, uni_text *header);
void uni_code_observer(const uni_exported_model *exported, uni_text *source);

/* Of the struct that the caller owns. */
size_t uni_exported_controller_bytes(const uni_controller *controller, bool single);
void uni_code_controller_declarations(const uni_exported_model *exported, uni_text *header);
void uni_code_controller(const uni_exported_model *exported, uni_text *source);

/* Appends the cores that those call, and then `users`, which is their code. */
uni_status uni_code_cores(const uni_exported_model *exported, const uni_text *users,
                          uni_text *source);

#endif
