/*
 * fact.h: the four ids of a fact, and the orders that facts are kept in.
 *
 *                     subject   predicate    object   extra
 *   RDF quad          subject   predicate    object   graph, or TERM_NONE for the default one
 *   vertex            vertex    TERM_LABEL   label    TERM_NONE
 *   edge              from      label        to       edge
 *   vertex property   vertex    key          value    property
 *   other property    owner     key          value    TERM_NONE
 */
#ifndef STORE_FACT_H
#define STORE_FACT_H

#include "value/term.h"

typedef enum FactColumn
{
    FACT_SUBJECT,
    FACT_PREDICATE,
    FACT_OBJECT,
    FACT_EXTRA
} FactColumn;

#define FACT_COLUMNS 4

/* Sets of columns. */
#define WANT_SUBJECT (1 << FACT_SUBJECT)
#define WANT_PREDICATE (1 << FACT_PREDICATE)
#define WANT_OBJECT (1 << FACT_OBJECT)
#define WANT_EXTRA (1 << FACT_EXTRA)
#define WANT_ALL 15

/* Beside those: what is read only chooses a plan, so another writer's change to it is no conflict.
 */
#define WANT_ESTIMATES 16

/*
 * These spare a graph over tables some reading, and a stored graph ignores them. With the first,
 * facts may come in any order, though those that differ only in the extra still come together. The
 * others let the properties of edges, or of vertices, be left out.
 */
#define WANT_ANY_ORDER 32
#define WANT_NO_EDGES 64
#define WANT_NO_VERTICES 128

typedef union Fact
{
    struct
    {
        TermId subject;
        TermId predicate;
        TermId object;
        TermId extra;
    };
    TermId term[FACT_COLUMNS];
} Fact;

/* Each order is named for the columns it sorts by; X is the extra column. */
typedef enum FactOrder
{
    ORDER_SPOX,
    ORDER_PSOX,
    ORDER_POSX,
    ORDER_OPSX,
    ORDER_XSPO /* leaves out the facts whose extra is TERM_NONE */
} FactOrder;

#define FACT_ORDERS 5

/* fact_order_columns[order][0] is the column that the order sorts by first. */
extern const uint8 fact_order_columns[][FACT_COLUMNS];

#endif
