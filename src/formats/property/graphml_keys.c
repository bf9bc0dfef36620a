/* graphml_keys.c: reads the declarations of keys. */
#include "graticule.h"

#include "base/text.h"
#include "formats/property/graphml_keys.h"
#include "formats/property/property.h"

const char *
tag_attribute_in(const XmlTag *tag, const char *uri, const char *name)
{
    for (int i = 0; i < tag->count; i++)
        if (strcmp(tag->attributes[i].name.local, name) == 0 &&
            strcmp(tag->attributes[i].name.uri, uri) == 0)
            return tag->attributes[i].value;
    return NULL;
}

const char *
tag_attribute_or(const XmlTag *tag, const char *name, const char *fallback)
{
    const char *value = tag_attribute_in(tag, "", name);

    return value != NULL ? value : fallback;
}

const char *
tag_required_attribute(GraphBuilder *builder, const XmlTag *tag, const char *name)
{
    const char *value = tag_attribute_in(tag, "", name);

    if (value == NULL)
        builder_fail(builder, "<%s> has no attribute \"%s\"", tag->name, name);
    return value;
}

static void
register_key(GraphBuilder *builder, ValueMap *keys, const char *id, GraphmlKey *key)
{
    bool added;
    Value *slot = map_slot(keys, value_cstring(id), &added);

    key->twin = added ? NULL : slot->opaque;
    if (!added && (key->twin->twin != NULL || key->for_nodes == key->twin->for_nodes ||
                   key->for_edges == key->twin->for_edges || key->for_nodes == key->for_edges))
        builder_fail(builder, "duplicate key id \"%s\"", text_excerpt(id, strlen(id)));
    *slot = value_opaque(0, key);
}

GraphmlKey *
graphml_declare_key(GraphBuilder *builder, ValueMap *keys, const XmlTag *tag)
{
    const char *id = pstrdup(tag_required_attribute(builder, tag, "id"));
    const char *domain = tag_attribute_or(tag, "for", "all");
    const char *type = tag_attribute_in(tag, GRAPHML_TYPE_NAMESPACE, "type");
    GraphmlKey *key = palloc0(sizeof(GraphmlKey));

    key->for_nodes = strcmp(domain, "all") == 0 || strcmp(domain, "node") == 0;
    key->for_edges = strcmp(domain, "all") == 0 || strcmp(domain, "edge") == 0;
    register_key(builder, keys, id, key);
    if (tag_attribute_in(tag, "", "yfiles.type") != NULL || !(key->for_nodes || key->for_edges))
        return key;

    key->is_named = tag_attribute_in(tag, "", "attr.name") != NULL;
    key->name = pstrdup(tag_attribute_or(tag, "attr.name", id));
    key->is_list = tag_attribute_in(tag, "", "attr.list") != NULL;
    key->type = cell_type_named(builder,
                                type != NULL ? type : tag_attribute_or(tag, "attr.type", "string"));
    if (type != NULL || (strcmp(key->name, "labelV") != 0 && strcmp(key->name, "labelE") != 0))
        key->term = builder_key(builder, value_cstring(key->name));
    return key;
}
