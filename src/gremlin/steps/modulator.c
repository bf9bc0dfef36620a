/* modulator.c: the steps that only configure the step before them. */
#include "graticule.h"

#include "gremlin/steps/steps.h"

const StepDef modulator_steps[] = {
    {"as", "ss*", STEP_MODULATOR},
    {"by", "O?|sO?|TO?|CO?|tO?", STEP_MODULATOR},
    {"emit", "|p|t", STEP_MODULATOR},
    {"from", "x", STEP_MODULATOR | STEP_READS_LABELS},
    {"option", "t|MmK?|xt", STEP_MODULATOR},
    {"read", "", STEP_MODULATOR | STEP_WRITES},
    {"times", "i", STEP_MODULATOR},
    {"until", "p|t", STEP_MODULATOR},
    {"visible", "t", STEP_MODULATOR | STEP_INTERNAL},
    {"with", "sx?", STEP_MODULATOR},
    {"write", "", STEP_MODULATOR},
    {0},
};
