/* search.h: finds the elements that the map of a mergeV() or mergeE() describes. */
#ifndef GREMLIN_WRITE_SEARCH_H
#define GREMLIN_WRITE_SEARCH_H

#include "gremlin/write/editor.h"

/*
 * type is VALUE_VERTEX or VALUE_EDGE. The map's keys are strings, T.id, T.label and, for edges,
 * directions with a vertex or its id. Reads only the candidates of the rarest condition.
 */
extern ValueList *search_elements(Editor *editor, ValueType type, const ValueMap *description);

#endif
