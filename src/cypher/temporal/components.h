/* components.h: what a dot gives of a date, a time or a duration, as in d.year. */
#ifndef CYPHER_TEMPORAL_COMPONENTS_H
#define CYPHER_TEMPORAL_COMPONENTS_H

#include "value/property/value.h"

/* The name may have any letter case. It is an error if the value has no such component. */
extern Value temporal_component(Value value, Value name);

#endif
