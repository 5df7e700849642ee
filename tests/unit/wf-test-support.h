#pragma once

#include "kernel/wf-field.h"

/* The built-in catalog, and one of its rows. */
const WfCatalog *wf_test_catalog (void);
const WfArch *wf_test_arch (const char *name);

/* A kernel from "threads=256 registers=40". */
WfLaunch wf_test_kernel (const char *fields);

/* A launch that has only what NVIDIA's calculator is told of, on both sides of every limit. */
WfDemand wf_test_random_launch (GRand *random, const WfArch *arch);
