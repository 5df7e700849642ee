#pragma once

#include "model/wf-variant.h"

typedef enum
{
  WF_TUNING_NOT_TUNED,
  WF_TUNING_NO_GAIN,
  WF_TUNING_FASTER,
  WF_N_TUNING_OUTCOMES,
} WfTuningOutcome;

/* What the safety of a change rests on. */
typedef enum
{
  WF_EVIDENCE_NONE,
  WF_EVIDENCE_PROVED, /* The code allows the change, and the output matched. */
  WF_EVIDENCE_TESTED, /* The output and the memory touched matched, on this input only. */
  WF_N_EVIDENCES,
} WfEvidence;

/* How far a tuning is. No file holds this: only a client that watches the work is told. */
typedef enum
{
  WF_STAGE_ENDED,
  WF_STAGE_WAITING,
  WF_STAGE_RUNNING,
} WfTuningStage;

/* What replaying one launch under other configurations showed. It is reference-counted, and does
 * not change once it has ended. A figure that is not known is WF_UNKNOWN, or NAN. */
typedef struct
{
  WfTuningStage stage;
  WfTuningOutcome outcome; /* Until it has ended, both say what would hold if it were stopped. */
  char *reason;
  WfVariant original, best;
  double speedup, speedup_low, speedup_high; /* From the confirming round, with a 95% interval. */
  int rounds;                                /* The pairs of launches in that round. */
  WfEvidence evidence;
  char *edit;       /* NULL unless it is faster. */
  GArray *variants; /* Of WfVariant, in the order in which they were tried. */

  gint64 program_ns;           /* The captured launch, as it ran in its program. */
  double tolerance;            /* The relative difference that counted as close; 0 if none did. */
  double seconds;              /* What the tuning took. */
  GPtrArray *notes, *warnings; /* Sentences. Both end with NULL. */
} WfTuning;

WfTuning *wf_tuning_new (void);
WfTuning *wf_tuning_ref (const WfTuning *self);
void wf_tuning_unref (WfTuning *self);

void wf_tuning_conclude (WfTuning *self, WfTuningOutcome outcome, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

#define wf_tuning_note(self, ...) g_ptr_array_add ((self)->notes, g_strdup_printf (__VA_ARGS__))
#define wf_tuning_warn(self, ...) g_ptr_array_add ((self)->warnings, g_strdup_printf (__VA_ARGS__))

/* Whether the block size of its best variant rests on a timing: it is faster, or others lost. */
gboolean wf_tuning_chose_size (const WfTuning *self);

/* "1.29×", "no gain" or "not tuned"; before it has ended, "waiting" or "tuning…". */
WfWord wf_tuning_format_gain (const WfTuning *self);

const char *wf_tuning_outcome_get_key (WfTuningOutcome self);

/* NULL for none. */
const char *wf_evidence_get_key (WfEvidence self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfTuning, wf_tuning_unref)
