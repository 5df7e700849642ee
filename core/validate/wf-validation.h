#pragma once

#include "output/wf-export.h"
#include "run/wf-device.h"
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

typedef enum
{
  WF_RESULTS_EMPTY,   /* No first line yet, so no device. */
  WF_RESULTS_OPEN,    /* No closing line yet. Once the input has ended, the stream was cut. */
  WF_RESULTS_STOPPED, /* Closed early, by Ctrl+C or a fault of the device. */
  WF_RESULTS_COMPLETE,
} WfResultsState;

/* One run of `warpfit validate`, as it streams in or as it was saved. The members are read-only. */
typedef struct
{
  WfResultsState state;
  WfMode mode;
  WfDevice device;
  char version[32]; /* Of the program that measured. */
  guint expected;   /* The measurements or points that the whole run has. */
  int seed;         /* Of a sweep, or WF_UNKNOWN. */

  GArray *measurements; /* Of WfMeasurement, curves included. Their strings last as long as this. */
  GArray *points;       /* Of WfLatencyPoint. */
  guint verdicts[WF_N_VERDICTS];

  /* From the closing line. */
  double seconds;
  GPtrArray *differences; /* Sentences: where the table's row departs from the device's figures. */
  char *derived_arch;     /* CSV for --arch-file, if the table lacks this device; or NULL. */

  struct WfResultsSource *source;
} WfResults;

WfResults *wf_results_new (void);
void wf_results_free (WfResults *self);

/* Takes the next line of `--format jsonl`. Blank lines are passed over, and so is whatever a login
 * shell prints before the first one. A line that is refused changes nothing. */
gboolean wf_results_feed (WfResults *self, const char *line, GError **error);

/* Whether @bytes start like saved results. The first 4 KiB are enough. */
gboolean wf_results_sniff (const char *bytes, gsize length);

/* Opens results that were saved as JSON lines, JSON or CSV, even if the stream was cut. */
WfResults *wf_results_load (const char *bytes, gsize length, GError **error);

/* WF_FORMAT_JSONL, JSON and CSV can be loaded again; TABLE and MARKDOWN are for people. */
void wf_results_append (const WfResults *self, GString *out, WfFormat format);

static inline guint
wf_results_get_done (const WfResults *self)
{
  return self->measurements->len + self->points->len;
}

static inline const WfMeasurement *
wf_results_get (const WfResults *self, guint index)
{
  return &g_array_index (self->measurements, WfMeasurement, index);
}

/* Whether the device contradicts the model or the table: exit status 1. */
static inline gboolean
wf_results_failed (const WfResults *self)
{
  return self->verdicts[WF_VERDICT_MISMATCH] > 0 || self->differences->len > 0;
}

/* The outcome in a few sentences, the main one first. Call it once the input has ended: it says so
 * if the run was cut or stopped. */
char *wf_results_dup_summary (const WfResults *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfResults, wf_results_free)
