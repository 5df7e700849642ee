#include "document/wf-column.h"

#include "advice/wf-finding.h"
#include "kernel/wf-freedom.h"

#include <math.h>

static double
largest_first (gint64 number)
{
  return number != WF_UNKNOWN ? -(double)number : INFINITY;
}

static double
get_spills_key (const WfLaunch *launch)
{
  if (!wf_launch_knows_spills (launch))
    return INFINITY;
  return largest_first (MAX (wf_launch_get_spill_bytes (launch), launch->build.spill_instructions));
}

static double
get_limiter_key (const WfRow *row)
{
  return wf_row_launches (row) && wf_row_get_percent (row) < 100 ? -(double)row->occupancy.limiters
                                                                 : INFINITY;
}

static double
get_gain_key (const WfKernel *kernel)
{
  const WfTuning *tuning = wf_kernel_get_tuning (kernel);

  if (tuning == NULL)
    return INFINITY;
  return tuning->outcome == WF_TUNING_FASTER ? -tuning->speedup
                                             : tuning->outcome == WF_TUNING_NOT_TUNED;
}

/* The most serious rule has the lowest number, so a kernel sorts by its lowest problem bit
 * first. */
static double
get_findings_key (guint problems)
{
  return problems != 0 ? g_bit_nth_lsf (problems, -1) - (double)problems / (WF_ALL_PROBLEMS + 1)
                       : INFINITY;
}

double
wf_column_get_key (WfColumn column, const WfKernel *kernel, const WfKernelSummary *summary)
{
  const WfRow *row = kernel->rows[0];
  const WfLaunch *launch = row->launch;
  WfFreedom freedom;

  switch (column)
    {
    case WF_BY_NAME:
      return summary->label.rank;
    case WF_BY_ARCH:
      return row->target.arch != NULL ? row->target.arch->cc : INFINITY;
    case WF_BY_SHARE:
    case WF_BY_TIME:
      return largest_first (kernel->timing.time_ns);
    case WF_BY_LAUNCH:
      return largest_first (wf_row_get_threads (row));
    case WF_BY_REGISTERS:
      return largest_first (launch->build.registers);
    case WF_BY_SHARED:
      return largest_first (wf_row_get_shared (row));
    case WF_BY_SPILLS:
      return get_spills_key (launch);
    case WF_BY_OCCUPANCY:
      return row->evaluated ? wf_row_get_percent (row) : INFINITY;
    case WF_BY_LIMITER:
      return get_limiter_key (row);
    case WF_BY_FREEDOM:
      freedom = wf_build_get_freedom (&launch->build);
      return freedom != WF_FREEDOM_UNKNOWN ? -(double)freedom : INFINITY;
    case WF_BY_FINDINGS:
      return get_findings_key (summary->problems);
    case WF_BY_GAIN:
      return get_gain_key (kernel);
    case WF_BY_CHANGE:
      return summary->change != NULL
                 ? summary->change->kind + atan (summary->change->time.percent) / 4
                 : INFINITY;
    case WF_BY_TROUBLE:
      return summary->trouble_rank;
    default:
      return row->kernel;
    }
}

guint
wf_columns_find_filled (const WfReport *report, const WfKernelSummary *summaries)
{
  const WfArch *first_arch = wf_report_get_row (report, 0)->target.arch;
  gboolean has_one_arch = TRUE;
  guint filled = 0;

  for (guint i = 0; i < report->kernels->len; i++)
    {
      const WfKernel *kernel = wf_report_get_kernel (report, i);

      has_one_arch &= kernel->rows[0]->target.arch == first_arch;
      for (WfColumn column = 0; column < WF_N_COLUMNS; column++)
        if (!(filled & 1U << column)
            && isfinite (wf_column_get_key (column, kernel, &summaries[i])))
          filled |= 1U << column;
    }
  return has_one_arch ? filled & ~(1U << WF_BY_ARCH) : filled;
}
