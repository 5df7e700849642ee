#pragma once

#include "job/wf-device.h"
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

typedef enum
{
  WF_VALIDATION_EMPTY, /* No header yet. */
  /* There is no summary yet, or rows were lost. If the input has ended, the run was cut short. */
  WF_VALIDATION_OPEN,
  WF_VALIDATION_STOPPED, /* Closed early, by Ctrl+C or a fault of the device. */
  WF_VALIDATION_COMPLETE,
} WfValidationState;

/* One run of `warpfit validate`, as it streams in or as it was saved: a header, its rows, and a
 * closing summary. The rows are WfLatencyPoints in that mode, and WfMeasurements in the others. It
 * keeps every key, so that saving it again loses nothing that a later version added. The members
 * are read-only. */
typedef struct
{
  WfValidationState state;
  json_t *header, *summary; /* NULL until they arrive. */

  /* The rows share their keys, and equal values, so a cell costs one pointer. */
  json_t *columns, *rows;
  GHashTable *values;

  /* From the header. */
  gint64 expected; /* The rows that the whole run has, or WF_UNKNOWN. */
  WfMode mode;
  WfDevice device;

  guint verdicts[WF_N_VERDICTS];

  /* From the summary. */
  GPtrArray *differences; /* Sentences: where the table's row departs from the device's figures. */
  char *derived_arch;     /* An architecture file, if the table lacks this device; or NULL. */
} WfValidation;

WfValidation *wf_validation_new (void);
void wf_validation_free (WfValidation *self);

/* Takes the header, the next row or the summary. An object that is refused changes nothing. */
gboolean wf_validation_take (WfValidation *self, json_t *object, GError **error);

/* The same for a line of JSON. A blank one is passed over. */
gboolean wf_validation_feed (WfValidation *self, const char *line, GError **error);

/* The keys of the header and the summary, in their order as CSV columns. Each list ends with
 * NULL. */
extern const char *const wf_validation_header_keys[], *const wf_validation_summary_keys[];

/* The key that holds the rows where the run is saved as one JSON object. */
static inline const char *
wf_validation_get_rows_key (const WfValidation *self)
{
  return self->mode == WF_MODE_LATENCY ? "points" : "kernels";
}

static inline guint
wf_validation_get_n_rows (const WfValidation *self)
{
  return json_array_size (self->rows);
}

/* Its values last as long as @self. */
static inline WfMembers
wf_validation_get_row (const WfValidation *self, guint index)
{
  return (WfMembers){ json_array_get (self->rows, index), self->columns };
}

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
