#pragma once

#include "hardware/wf-occupancy.h"
#include "job/wf-device.h"
#include "validate/wf-latency.h"

/* The assembler raises a lower register cap to this. */
#define WF_PROBE_MIN_REGISTERS 24

/* No kernel can exceed these, whatever the table of architectures says. Only a target such as
 * sm_90a may declare more static shared memory. */
#define WF_PROBE_MAX_REGISTERS 255
#define WF_PROBE_MAX_STATIC_SMEM 49152

/* The fused multiply-adds in one iteration of the arithmetic workload, and the size of a load. */
#define WF_PROBE_FMAS 512
#define WF_PROBE_LOAD_BYTES 4

/* A probe: a generated kernel with exactly the resources to be tested, and how to launch it. */
typedef struct
{
  WfDemand demand; /* With at least one barrier, and without carveout_bytes. */
  WfWorkload workload;
  int operations; /* Above 0, the kernel runs the workload and takes the registers that it needs. */
} WfProbe;

typedef enum
{
  WF_OUTCOME_RAN,
  WF_OUTCOME_DISTURBED, /* It ran, but was preempted or its blocks were still arriving. */
  WF_OUTCOME_REFUSED,   /* The driver would not launch it. */
  WF_OUTCOME_UNBUILT,   /* The driver would not compile it. */
} WfOutcome;

/* What one launch of a probe showed. A figure that it did not show is WF_UNKNOWN. */
typedef struct
{
  WfOutcome outcome;
  const char *refusal;        /* The name of the driver's error; a static string. */
  int registers, static_smem; /* Of the compiled kernel. */
  int runtime_blocks, clusters;
  int blocks, sms; /* The most blocks on any one SM, and the SMs that got a block. */
} WfCount;

#define WF_NO_COUNT(result)                                                                        \
  ((WfCount){ result, NULL, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN, WF_UNKNOWN,            \
              WF_UNKNOWN })

typedef struct
{
  gint64 iterations; /* Of all threads together. */
  gint64 ns;
} WfSample;

/* A GPU that runs probes. A back end embeds it as the first member of its own struct. A function
 * fails, with WF_ERROR_UNAVAILABLE, only if the device can no longer be used. */
typedef struct WfProbeBackend WfProbeBackend;
struct WfProbeBackend
{
  WfDevice device;

  /* The limits that the device reports. max_cluster_portable only says whether it has clusters. */
  WfArch properties;

  /* Announces the coming probes, the next one first, so that they can be compiled in parallel. */
  void (*prepare) (WfProbeBackend *self, const WfProbe *probes, gsize n_probes);

  /* Launches more blocks than the device can hold, and counts how many are resident together on an
   * SM during @hold_clocks. */
  gboolean (*count) (WfProbeBackend *self, const WfProbe *probe, int hold_clocks, WfCount *out,
                     GError **error);

  /* Runs the probe's workload for @clocks, in @blocks blocks on each SM. */
  gboolean (*time) (WfProbeBackend *self, const WfProbe *probe, int blocks, int clocks,
                    WfSample *out, GError **error);

  void (*free) (WfProbeBackend *self);
};

static inline void
wf_probe_backend_free (WfProbeBackend *self)
{
  self->free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfProbeBackend, wf_probe_backend_free)
