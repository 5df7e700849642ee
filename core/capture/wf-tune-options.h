#pragma once

#include "kernel/names/wf-patterns.h"
#include "kernel/wf-launch-list.h"

#define WF_MAX_TUNED_KERNELS 64

/* What the user asks of a tuning, beyond the program. Start from all zeros. */
typedef struct
{
  GStrv patterns, excluded; /* As in WfReportOptions. */
  /* How many kernels to tune. With 0: all that the patterns name or that were kept, or else up to
   * five with at least 1% of the time each. */
  guint top;
  double budget_s; /* For all kernels together. With 0, each gets a default time. */
  double tolerance;
  char *keep_folder;  /* Where the captures are to stay, or NULL. */
  gboolean may_rerun; /* The program may run a second time, to capture what was missed. */
  gboolean is_kept;   /* The command names a folder of kept captures, not a program. */

  char *build_command; /* If set, the source is tuned, by building it with this in copies. */
  GStrv varied;        /* The constants for that, as wf_variation_new() takes them; or NULL. */
} WfTuneOptions;

void wf_tune_options_clear (WfTuneOptions *self);

/* Whether the kernel of @launch is asked for. A library's is only if it is named. The caller makes
 * @patterns and @excluded from the options' own. */
gboolean wf_tune_options_want (const WfTuneOptions *self, WfPatterns *patterns,
                               WfPatterns *excluded, const WfLaunch *launch);

/* Whether a kernel that is asked for gets tuned, by its @rank among those from 0, and its share of
 * the GPU's time. */
gboolean wf_tune_options_take (const WfTuneOptions *self, guint rank, double percent);

/* The indices (guint) of the traced @launches to tune: of each kernel that is asked for, the
 * configuration that took most time. The kernels that took most come first. */
GArray *wf_tune_options_select (const WfTuneOptions *self, const WfLaunchList *launches);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfTuneOptions, wf_tune_options_clear)
