#pragma once

#include "run/wf-device.h"
#include "run/wf-run.h"
#include "validate/wf-latency.h"
#include "validate/wf-measurement.h"

typedef enum
{
  WF_MODE_LAUNCHES,
  WF_MODE_CURVE,
  WF_MODE_SWEEP,
  WF_MODE_LATENCY,
  WF_N_MODES,
} WfMode;

const char *wf_mode_get_key (WfMode mode);
gboolean wf_mode_parse (const char *key, WfMode *out_mode, GError **error);

/* One run of `warpfit validate`. Its rows are WfLatencyPoints in that mode, and WfMeasurements in
 * the others. The members are read-only. */
typedef struct
{
  WfRun run;

  /* From the header. */
  WfMode mode;
  WfDevice device;

  guint verdicts[WF_N_VERDICTS];

  /* From the summary. */
  GPtrArray *differences; /* Sentences: where the table's row departs from the device's figures. */
  char *derived_arch;     /* An architecture file, if the table lacks this device; or NULL. */
} WfValidation;

WfValidation *wf_validation_new (void);
void wf_validation_free (WfValidation *self);

/* As wf_run_sniff() and wf_run_load(). */
gboolean wf_validation_sniff (const char *bytes, gsize length);
WfValidation *wf_validation_load (const char *bytes, gsize length, GError **error);

guint wf_validation_get_n_measurements (const WfValidation *self);

/* Its strings last as long as @self. */
WfMeasurement wf_validation_get_measurement (const WfValidation *self, guint index);

/* The WfMeasurements of @launch at any block size. */
GArray *wf_validation_dup_curve (const WfValidation *self, const WfLaunch *launch);

/* Every WfLatencyPoint, in the order of the stream. */
GArray *wf_validation_dup_points (const WfValidation *self);

/* Whether the device contradicts the model or the table: exit status 1. */
static inline gboolean
wf_validation_failed (const WfValidation *self)
{
  return self->verdicts[WF_VERDICT_MISMATCH] > 0 || self->differences->len > 0;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfValidation, wf_validation_free)
