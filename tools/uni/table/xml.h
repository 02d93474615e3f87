/* XML as a sequence of elements, which expat reads. Names come without their prefixes. */
#ifndef TABLE_XML_H
#define TABLE_XML_H

#include "common/input.h"

/* Each may be NULL, and returns false to end the reading with its own message. `text` is what
 * stands in an element that has no children. */
typedef struct xml_handlers {
    bool (*open)(void *user, const char *name, const char **attributes);
    bool (*close)(void *user, const char *name, const char *text);
} xml_handlers;

bool xml_read(span document, const char *place, xml_handlers handlers, void *user);

/* Its value; empty if it is absent. */
const char *xml_attribute(const char **attributes, const char *name);

#endif
