/* element_search.h: finds the elements that a map describes, as for mergeV() and mergeE(). */
#ifndef STORE_ELEMENT_SEARCH_H
#define STORE_ELEMENT_SEARCH_H

#include "store/model/editor.h"

/*
 * type is VALUE_VERTEX or VALUE_EDGE. The map's keys are strings, T.id, T.label and, for edges,
 * directions with a vertex or its id. Reads only the candidates of the rarest condition.
 */
extern ValueList *search_elements(Editor *editor, ValueType type, const ValueMap *description);

#endif
