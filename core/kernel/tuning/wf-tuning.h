#pragma once

#include "base/wf-remedy.h"
#include "kernel/tuning/wf-edit.h"
#include "kernel/tuning/wf-metrics.h"
#include "kernel/tuning/wf-reason.h"
#include "kernel/tuning/wf-variant.h"

typedef enum
{
  WF_TUNING_NOT_TUNED,
  WF_TUNING_NO_GAIN,
  WF_TUNING_FASTER, /* Over all the launches that its edit reaches, though perhaps not this one. */
  WF_N_TUNING_OUTCOMES,
} WfTuningOutcome;

/* The evidence that a suggested change preserves the kernel's results. */
typedef enum
{
  WF_EVIDENCE_NONE,
  WF_EVIDENCE_PROVED, /* The code allows the change, and the output matched. */
  WF_EVIDENCE_TESTED, /* The output and the memory touched matched, on this input only. */
  WF_N_EVIDENCES,
} WfEvidence;

/* The progress of a tuning. It is only sent to a client that watches the work, and is never
 * saved. */
typedef enum
{
  WF_STAGE_ENDED,
  WF_STAGE_WAITING,
  WF_STAGE_RUNNING,
} WfTuningStage;

/* A variant that would be the best, but that its floats are rounded differently. */
typedef struct
{
  WfVariant variant;
  double difference; /* The largest relative one. */
  double tolerance;  /* One that accepts it; 0 if there is no such variant. */
  double speedup;    /* Over the original. */
} WfNearMiss;

/* One launch's part in the tuning of its definition: what its replays showed. It is
 * reference-counted, and does not change once it has ended. A figure that is not known is
 * WF_UNKNOWN, or NAN. */
typedef struct
{
  WfTuningStage stage;
  /* While tuning runs, this and `reason` say what the result would be if it stopped now. */
  WfTuningOutcome outcome;

  WfReason reason;
  WfRemedy remedy;  /* How to get a launch that was not captured. */
  guint32 checksum; /* Of the code that it was measured on, as in a WfBuild. */
  WfVariant original, best;
  double speedup, speedup_low, speedup_high; /* From the confirming round, with a 95% interval. */
  int rounds;                                /* The pairs of launches in that round. */
  /* The time that the edit should save, in all of the kernel's launches that were replayed. */
  double saved_ns;
  WfEvidence evidence;
  GPtrArray *patch; /* The same for its whole definition; NULL unless it is faster. */
  GArray *variants; /* Of WfVariant, in the order in which they were tried. */
  WfNearMiss near_miss;

  /* These are of the original launch. */
  WfMetrics metrics;
  WfBottleneck bottleneck;
  WfReason diagnosis; /* What holds it back, and what is left to gain. */
  double headroom;    /* The most that removing the bottleneck could speed it up. */

  gint64 program_ns;        /* The duration of the captured launch in the original program. */
  double tolerance;         /* The relative difference that counted as close; 0 if none did. */
  double seconds;           /* What the tuning took. */
  GArray *notes, *warnings; /* Of WfReason. */
  GStringChunk *texts;      /* Those of its reasons. */
} WfTuning;

WfTuning *wf_tuning_new (void);
WfTuning *wf_tuning_ref (const WfTuning *self);
void wf_tuning_unref (WfTuning *self);

/* These copy the reason's texts. */
void wf_tuning_conclude (WfTuning *self, WfTuningOutcome outcome, WfReason reason);
void wf_tuning_diagnose (WfTuning *self, WfBottleneck bottleneck, double headroom,
                         WfReason diagnosis);
void wf_tuning_note (WfTuning *self, WfReason reason);
void wf_tuning_warn (WfTuning *self, WfReason reason);

/* Takes back the result of an ended tuning, and keeps only its variants. */
void wf_tuning_withdraw (WfTuning *self, WfReasonId reason);

/* Whether timings support the best variant's block size: either that variant is faster, or other
 * block sizes were timed and did not beat the original. */
gboolean wf_tuning_chose_size (const WfTuning *self);

/* The registers at the lowest occupancy that was as fast as the original's. It is 0 if that is no
 * more than the kernel has, or if the launch is to be changed. */
int wf_tuning_get_affordable_registers (const WfTuning *self);

/* "1.29×", "no gain" or "not tuned"; before it has ended, "waiting" or "tuning…". */
WfWord wf_tuning_format_gain (const WfTuning *self);

const char *wf_tuning_outcome_get_key (WfTuningOutcome self);

/* Both give NULL for none. */
const char *wf_tuning_remedy_get_key (WfRemedy self);
const char *wf_evidence_get_key (WfEvidence self);

WfRemedy wf_tuning_remedy_parse (const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfTuning, wf_tuning_unref)
