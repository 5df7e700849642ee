#pragma once

#include "base/wf-records.h"
#include "kernel/wf-launch.h"

typedef enum
{
  WF_VERDICT_MATCH,
  WF_VERDICT_MISMATCH,
  WF_VERDICT_ABOVE_DOCUMENTED,
  WF_VERDICT_NOT_MEASURED,
  WF_VERDICT_INCONCLUSIVE,
  WF_VERDICT_WRONG_ARCH,
  WF_N_VERDICTS,
} WfVerdict;

/* "above_documented" for machines, and "above documented" for people. */
const char *wf_verdict_get_key (WfVerdict verdict);
const char *wf_verdict_get_label (WfVerdict verdict);

/* One launch, predicted and tried. A figure that is missing is WF_UNKNOWN, and a text NULL. */
typedef struct
{
  WfLaunch launch;
  int kernel_index; /* From 0. The points of one kernel's curve share it, and come together. */
  int threads;      /* As launched: the kernel's own block size, or else the recommended one. */

  /* Blocks per SM. 0 means that the launch cannot run, or that the driver refused it. */
  int predicted_blocks;
  int documented_blocks; /* By NVIDIA's documented rules. */
  int runtime_blocks;    /* The CUDA occupancy API's own answer. */
  int measured_blocks;   /* Counted on the device; never a prediction or a disturbed count. */

  int clusters, cluster_sms; /* How many fit on the whole device, and the SMs that they reached. */
  int probe_registers, probe_static_smem; /* What the driver says that the probe has. */
  WfVerdict verdict;
  const char *refusal; /* The driver's error, such as "cudaErrorInvalidValue". */
  const char *note;    /* Why there is no verdict, or how the probe differs from the kernel. */
} WfMeasurement;

/* The warps of @blocks blocks of this launch, as a chart plots them; WF_UNKNOWN stays so. */
int wf_measurement_get_warps (const WfMeasurement *self, int blocks);

/* The verdict with its figures, as a sentence, followed by the note. */
char *wf_measurement_dup_text (const WfMeasurement *self);

/* Whether it measured @launch, at any block size and on any grid. */
gboolean wf_measurement_is_on_curve_of (const WfMeasurement *self, const WfLaunch *launch);

/* Write and read the columns that a measurement adds to its row. A measurement that is read borrows
 * the row's strings. */
void wf_measurement_add_to (const WfMeasurement *self, WfRecords *records);
gboolean wf_measurement_read (WfMembers row, WfMeasurement *out, GError **error);
