#pragma once

#include "driver/wf-driver.h"
#include "probe/wf-ptx.h"

/* A probe that the driver has compiled, or tried to. */
typedef struct
{
  WfPtxKernel kernel; /* It comes first, so that a pointer to the module is also its hash key. */
  CUresult status;    /* The members below are valid only if this is success. */
  CUlibrary library;
  CUkernel entry;
  CUfunction function;
  int registers, static_smem;
} WfModule;

/* The modules of one device. wf_driver_start() must have succeeded. */
typedef struct WfModules WfModules;

WfModules *wf_modules_new (const WfDevice *device);
void wf_modules_free (WfModules *self);

/* If the first of @probes is yet to be compiled, compiles it and the next few side by side. */
void wf_modules_prepare (WfModules *self, const WfProbe *probes, gsize n_probes);

const WfModule *wf_modules_get (WfModules *self, const WfProbe *probe);
