/* yed_labels.h: picks the text that yEd shows on a node or an edge out of its drawing data. */
#ifndef FORMATS_PROPERTY_YED_LABELS_H
#define FORMATS_PROPERTY_YED_LABELS_H

#include "formats/xml.h"

/* Zero it at the start of each <data>. */
typedef struct YedLabels
{
    int label_depth;     /* of the open label; 0 outside one */
    int realizers_depth; /* of the list of ways to draw a group, of which one is active */
    int realizers_ahead; /* those still to come before the active one */
    bool is_hidden;      /* inside one that is not active */
} YedLabels;

/* depth counts from 1 for <data>. */
extern void yed_start(YedLabels *labels, int depth, XmlName name, const char *active);

/* True if the element that ends is a label. */
extern bool yed_end(YedLabels *labels, int depth);

static inline bool
yed_in_label(const YedLabels *labels, int depth)
{
    return labels->label_depth == depth;
}

#endif
