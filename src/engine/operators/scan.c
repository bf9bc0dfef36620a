/* scan.c: joins rows with the facts that match a pattern, by seeks or through a copy of them. */
#include "graticule.h"

#include "port/pg_bitutils.h"

#include "engine/operators/scan_copy.h"

/* A scan of fewer facts would not gain what it costs to look for a copy of them. */
#define LEAST_WALKED 2000

static bool
seek_next_range(Scan *scan)
{
    const FactPattern *pattern = &scan->plan.pattern;
    bool is_ranged = pattern->range_count > 0 && scan->sought.object == TERM_NONE;

    if (scan->range >= (is_ranged ? pattern->range_count : 1))
        return false;
    scan->facts->seek(scan->facts, &scan->sought, is_ranged ? &pattern->ranges[scan->range] : NULL);
    scan->range++;
    return true;
}

/* False if the row matches nothing. */
static bool
seek_row(Scan *scan)
{
    scan->open = scan->range = scan->batch.count = scan->position = 0;
    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        TermId id = scan->inputs[column] != NULL ? (*scan->inputs[column])[scan->base.row]
                                                 : scan->plan.pattern.places[column].id;

        if (id == TERM_NONE && (scan->plan.given & 1 << column))
            return false;
        scan->sought.term[column] = id;
        scan->open |= (id == TERM_NONE) << column & scan->wanted;
    }
    return seek_next_range(scan);
}

static inline void
add_fact(Scan *scan, int position, int64 count)
{
    int number = operator_add_row(&scan->base, count);

    for (int column = 0; column < FACT_COLUMNS; column++)
        if (scan->outputs[column] != NULL)
            (*scan->outputs[column])[number] = scan->open & 1 << column
                                                   ? scan->batch.column[column][position]
                                                   : scan->sought.term[column];
}

static void
add_count_of_facts(Scan *scan)
{
    int64 count = 0;

    do
        count += scan->plan.ignores_counts ? scan_has_any(scan->facts) : scan_count(scan->facts);
    while (!(count > 0 && scan->plan.ignores_counts) && seek_next_range(scan));
    if (count > 0)
        add_fact(scan, 0, count);
}

static bool
repeats_agree(const Scan *scan, int position)
{
    for (int column = 0; column < FACT_COLUMNS; column++)
        if ((scan->open & 1 << column) && scan->same_as[column] >= 0 &&
            scan->batch.column[column][position] !=
                scan->batch.column[scan->same_as[column]][position])
            return false;
    return true;
}

/* Equal neighbours go as one row, which is how a scan in the right order groups for free. */
static void
add_runs(Scan *scan, const TermId *ids)
{
    int end = scan->position;

    for (int start = end; start < scan->batch.count && operator_room(&scan->base) > 0; start = end)
    {
        for (end = start + 1; end < scan->batch.count && ids[end] == ids[start];)
            end++;
        add_fact(scan, start, end - start);
    }
    scan->position = end;
}

static void
add_facts(Scan *scan)
{
    Operator *self = &scan->base;
    int count = Min(scan->batch.count - scan->position, operator_room(self));
    int first = self->batch.size;

    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        if (scan->outputs[column] == NULL)
            continue;

        TermId *out = *scan->outputs[column] + first;

        if (scan->open & 1 << column)
            memcpy(out, scan->batch.column[column] + scan->position, count * sizeof(TermId));
        else
            for (int i = 0; i < count; i++)
                out[i] = scan->sought.term[column];
    }
    operator_add_rows(self, count);
    scan->position += count;
}

static bool
has_unread_column(const Scan *scan)
{
    for (int column = 0; column < FACT_COLUMNS; column++)
        if (scan->sought.term[column] == TERM_NONE && !(scan->open & 1 << column) &&
            scan->plan.pattern.places[column].variable != NO_VARIABLE)
            return true;
    return false;
}

/* True if the row is finished. */
static bool
add_sought_facts(Scan *scan)
{
    if (scan->open == 0)
    {
        add_count_of_facts(scan);
        return true;
    }
    while (operator_room(&scan->base) > 0)
    {
        if (scan->position == scan->batch.count)
        {
            query_tick();
            scan->position = 0;
            if (scan->facts->next(scan->facts, &scan->batch))
                continue;
            scan->batch.count = 0;
            if (!seek_next_range(scan))
                return true;
        }
        else if (unlikely(scan->repeats_variable))
        {
            if (repeats_agree(scan, scan->position))
                add_fact(scan, scan->position, 1);
            scan->position++;
        }
        else if ((scan->open & (scan->open - 1)) == 0 && has_unread_column(scan))
            add_runs(scan, scan->batch.column[pg_rightmost_one_pos32(scan->open)]);
        else
            add_facts(scan);
    }
    return false;
}

static void
expand_whole(Scan *scan)
{
    Operator *self = &scan->base;
    LazyCopy *lazy = &scan->lazy;
    FactColumn key = lazy->name.key;
    OutputRef outputs[] = {scan->outputs[key], scan->outputs[other_end(key)],
                           scan->outputs[FACT_EXTRA]};

    if (!self->resumes && lazy_copy_for_walk(lazy, self->engine) != NULL)
        scan->walk = (CopyWalk){lazy->copy->adjacency};
    else if (!self->resumes)
        seek_row(scan);
    self->resumes = true;
    if (lazy->copy != NULL ? !copy_walk_add_rows(&scan->walk, self, outputs)
                           : !add_sought_facts(scan))
        return;
    lazy_copy_note_walk(lazy, self->engine);
    operator_finish_row(self);
}

static void
scan_expand(Operator *self)
{
    Scan *scan = (Scan *) self;

    if (scan->may_walk)
    {
        expand_whole(scan);
        return;
    }
    if (!self->resumes)
        scan->is_seeking = lazy_copy_get(&scan->lazy, self->engine) == NULL ||
                           (*scan->inputs[scan->plan.key])[self->row] == TERM_NONE;
    if (!scan->is_seeking)
        scan_join_with_copy(scan, scan->lazy.copy);
    else if ((!self->resumes && !seek_row(scan)) || add_sought_facts(scan))
        operator_finish_row(self);
    else
        self->resumes = true;
}

static void
choose_wanted_columns(Scan *scan, const VariableSet *needed)
{
    const Place *places = scan->plan.pattern.places;

    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        Variable variable = places[column].variable;

        scan->same_as[column] = -1;
        if (variable == NO_VARIABLE || (scan->plan.given & 1 << column))
            continue;
        if (!scan->base.engine->optimize || bms_is_member(variable, needed))
            scan->wanted |= 1 << column;
        for (int earlier = 0; earlier < column; earlier++)
            if (places[earlier].variable == variable)
            {
                scan->same_as[column] = earlier;
                scan->wanted |= 1 << column | 1 << earlier;
                scan->repeats_variable = true;
            }
    }
}

static FactColumn
lead_of(const Scan *scan)
{
    return scan->wanted == WANT_OBJECT || scan->plan.leads_by_object ? FACT_OBJECT : FACT_SUBJECT;
}

static bool
lists_all_edges(const Scan *scan)
{
    const ScanPlan *plan = &scan->plan;
    const Place *places = plan->pattern.places;

    return scan->base.estimate >= LEAST_WALKED && plan->lookups > 0 && scan->wanted != 0 &&
           (plan->given | plan->optional) == 0 && plan->pattern.range_count == 0 &&
           places[FACT_SUBJECT].variable != NO_VARIABLE &&
           places[FACT_OBJECT].variable != NO_VARIABLE && scan->base.engine->optimize &&
           scan->base.engine->source->graph != NULL;
}

static void
plan_copy(Scan *scan)
{
    const ScanPlan *plan = &scan->plan;
    const FactPattern *pattern = &plan->pattern;
    int bound = plan->given | plan->optional;
    int key = lists_all_edges(scan) ? (int) lead_of(scan) : plan->key;
    int other = 1 << other_end(key);

    scan->lazy = NEVER_COPIED;
    if (key < 0 || scan->repeats_variable || (plan->optional & other) ||
        pattern->places[FACT_PREDICATE].variable != NO_VARIABLE ||
        (pattern->places[FACT_EXTRA].variable != NO_VARIABLE &&
         (pattern->extra != EXTRA_EDGE || (bound & WANT_EXTRA))))
        return;

    CopyDetail detail = scan->wanted & WANT_EXTRA        ? COPY_EDGES
                        : (scan->wanted | bound) & other ? COPY_ENDS
                                                         : COPY_COUNT;

    scan->may_walk = plan->key < 0;
    scan->lazy = lazy_copy_make((CopyName){pattern_constants(pattern), pattern->extra, key, detail},
                                plan->lookups);
    engine_add_renewal(scan->base.engine, lazy_copy_renew, &scan->lazy);
}

static void
scan_prepare(Operator *self, const VariableSet *needed)
{
    Scan *scan = (Scan *) self;
    const Place *places = scan->plan.pattern.places;
    Source *source = self->engine->source;
    int bound = scan->plan.given | scan->plan.optional;
    VariableSet *reads = NULL;
    VariableSet *own = NULL;

    choose_wanted_columns(scan, needed);
    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        if (bound & 1 << column)
            reads = bms_add_member(reads, places[column].variable);
        if (scan->wanted & 1 << column)
            own = bms_add_member(own, places[column].variable);
    }
    operator_prepare_join(self, needed, reads, own);
    for (int column = 0; column < FACT_COLUMNS; column++)
    {
        if (bound & 1 << column)
            scan->inputs[column] = operator_column(self->input, places[column].variable);
        scan->outputs[column] = operator_output(self, places[column].variable);
    }
    plan_copy(scan);
    scan->facts =
        source->open(source, (ScanOptions){scan->plan.pattern.extra, scan->wanted, lead_of(scan)});
}

static const char *
scan_note(const Operator *self)
{
    const Scan *scan = (const Scan *) self;
    const FactCopy *copy = scan->lazy.copy;

    if (copy != NULL && scan->may_walk)
        return "from a copy";
    if (copy != NULL)
        return scan->lazy.name.detail == COPY_COUNT && copy->bitmap ? "by bitmap" : "hashed";
    if (scan->plan.pattern.range_count > 0)
        return "by ranges of objects";
    return scan->wanted == 0 ? "counted" : NULL;
}

static const OperatorClass scan_class = {"Scan",
                                         scan_prepare,
                                         operator_join_next,
                                         .expand = scan_expand,
                                         .note = scan_note,
                                         .is_reusable = true};

Operator *
scan_create(const ScanPlan *plan)
{
    Scan *scan = operator_create(&scan_class, sizeof(Scan));

    scan->plan = *plan;
    return &scan->base;
}

const ScanPlan *
scan_plan(const Operator *step)
{
    return step->class == &scan_class ? &((const Scan *) step)->plan : NULL;
}
