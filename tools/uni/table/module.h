/* Readers whose libraries are slow to load are modules, which are loaded when a file needs them. */
#ifndef TABLE_MODULE_H
#define TABLE_MODULE_H

/* A function of the module with this file name; NULL if that is not installed. */
void *module_function(const char *module, const char *function);

#endif
