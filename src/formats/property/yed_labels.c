/* yed_labels.c: follows y:NodeLabel, y:EdgeLabel and y:Realizers. */
#include "graticule.h"

#include "formats/property/yed_labels.h"

#define YED_NAMESPACE "http://www.yworks.com/xml/graphml"

static bool
is_named(XmlName name, const char *local)
{
    return strcmp(name.local, local) == 0 && strcmp(name.uri, YED_NAMESPACE) == 0;
}

void
yed_start(YedLabels *labels, int depth, XmlName name, const char *active)
{
    if (labels->realizers_depth > 0 && depth == labels->realizers_depth + 1)
        labels->is_hidden = labels->realizers_ahead-- != 0;
    else if (is_named(name, "Realizers"))
    {
        labels->realizers_depth = depth;
        labels->realizers_ahead = active[0] == '1';
    }
    else if (!labels->is_hidden && labels->label_depth == 0 &&
             (is_named(name, "NodeLabel") || is_named(name, "EdgeLabel")))
        labels->label_depth = depth;
}

bool
yed_end(YedLabels *labels, int depth)
{
    bool ends_label = yed_in_label(labels, depth);

    if (ends_label)
        labels->label_depth = 0;
    if (depth == labels->realizers_depth)
        *labels = (YedLabels){0};
    return ends_label;
}
