/* contact.h: how two sets of polygons meet, found from the places where their rings do. */
#ifndef GEOMETRY_CONTACT_H
#define GEOMETRY_CONTACT_H

#include "geometry/geometry.h"

/* Each tells more than the one before it of what the two share. */
typedef enum Contact
{
    CONTACT_TOUCH, /* their interiors do not meet */
    CONTACT_UNKNOWN,
    CONTACT_INTERIORS_MEET,
    CONTACT_CROSS /* and each has some of its interior outside the other */
} Contact;

/*
 * For polygons or multipolygons whose rings meet, and to which fast paths apply. Stops once it has
 * found "enough". The answer is exact if both are valid.
 */
extern Contact area_contact(const Geometry *a, const Geometry *b, Contact enough);

#endif
