#include "gate/wf-check.h"

#include "advice/wf-advice.h"
#include "base/wf-error.h"
#include "base/wf-parse.h"
#include "hardware/wf-launch-error.h"

/* Occupancy is printed with two decimals. This tolerance lets a limit that was copied from the
 * output pass. */
#define ROUNDING_PERCENT 0.005

static const struct
{
  const char *key, *description, *limit_key;
} checks[WF_N_CHECKS] = {
  [WF_CHECK_OCCUPANCY] = { "occupancy", "Occupancy must reach its limit.", "min_occupancy" },
  [WF_CHECK_REGISTERS]
  = { "registers", "Registers must stay within their limit.", "max_registers" },
  [WF_CHECK_SHARED] = { "shared", "Shared memory must stay within its limit.", "max_shared" },
  [WF_CHECK_STACK] = { "stack", "The stack frame must stay within its limit.", "max_stack" },
  [WF_CHECK_SPILLS] = { "spills", "Registers must not spill.", "no_spills" },
  [WF_CHECK_LAUNCH] = { "launch", "The kernel must be able to launch." },
  [WF_CHECK_REGRESSION] = { "regression", "A rebuild must not lose occupancy or spill more." },
  [WF_CHECK_TRADE] = { "trade", "A rebuild must not give up occupancy, even to spill less." },
  [WF_CHECK_REMOVED] = { "removed", "A rebuild must keep every kernel." },
  [WF_CHECK_SLOWDOWN] = { "slowdown", "A kernel must not get slower by more than the limit." },
  [WF_CHECK_COMPLETE] = { "complete", "Every input must be read whole, and every kernel checked." },
};

const char *
wf_check_get_key (WfCheck check)
{
  return checks[check].key;
}

const char *
wf_check_get_description (WfCheck check)
{
  return checks[check].description;
}

const char *
wf_check_get_limit_key (WfCheck check)
{
  return checks[check].limit_key;
}

gboolean
wf_check_parse_limit (WfCheck check, const char *text, double *out_limit, GError **error)
{
  gint64 count;

  if (check == WF_CHECK_OCCUPANCY)
    return wf_parse_percent (text, 100, out_limit, error);
  if (check == WF_CHECK_SPILLS && !wf_parse_boolean (text, &count))
    return wf_refuse (error, "expected yes or no");
  if (check != WF_CHECK_SPILLS
      && !wf_parse_whole (text, check == WF_CHECK_REGISTERS ? WF_UNIT_NONE : WF_UNIT_BYTES, 0,
                          G_MAXINT, &count, error))
    return FALSE;
  *out_limit = (double)count;
  return TRUE;
}

static char *
dup_launch_failure (const WfRow *row)
{
  if (!row->evaluated)
    return wf_row_dup_summary (row);
  if (row->occupancy.blocks == 0)
    return wf_row_dup_launch_error (row);
  return wf_row_get_problems (row) & 1U << WF_RULE_CANNOT_LOAD ? wf_row_dup_estimate (row) : NULL;
}

static char *
dup_spill_failure (const WfLaunch *launch)
{
  g_autofree char *amount = wf_launch_spills (launch) ? wf_launch_dup_spills (launch) : NULL;

  if (amount != NULL)
    return g_strdup_printf ("It spills: %s.", amount);
  if (wf_launch_knows_spills (launch))
    return NULL;
  if (launch->build.stack == WF_UNKNOWN)
    return g_strdup ("Its input does not say whether it spills. Add the output of ptxas -v.");
  return g_strdup_printf (
      "It has a stack frame of %s, and its input does not say whether registers "
      "spill into it. Add the output of ptxas -v.",
      WF_PLURAL (launch->build.stack, "byte"));
}

static char *
dup_excess (gint64 amount, double limit, const char *what, const char *unit)
{
  if (amount == WF_UNKNOWN)
    return g_strdup_printf ("Its input does not state its %s.", what);
  if ((double)amount <= limit)
    return NULL;
  return g_strdup_printf ("Its %s of %s%s is above %s.", what, WF_COUNT (amount), unit,
                          WF_COUNT ((gint64)limit));
}

/* A block's shared memory, at @threads if the row's own size is not known. */
static gint64
get_shared (const WfRow *row, int threads)
{
  WfDemand demand = wf_row_get_demand (row);

  demand.threads = wf_row_knows_threads (row) ? demand.threads : threads;
  return row->launch->build.static_smem != WF_UNKNOWN
                 || row->launch->config.dynamic_smem != WF_UNKNOWN
             ? wf_demand_get_shared (&demand)
             : WF_UNKNOWN;
}

/* A launch that fails has no occupancy, and WF_CHECK_LAUNCH says why. */
static char *
dup_occupancy_failure (double limit, const WfRow *row)
{
  const gboolean is_known = wf_row_knows_threads (row);
  WfRow best;

  if (!wf_row_launches (row))
    return NULL;
  best = is_known ? *row : wf_row_at (row, wf_row_find_peak_threads (row));
  if (wf_row_get_percent (&best) + ROUNDING_PERCENT >= limit)
    return NULL;
  return g_strdup_printf (
      is_known ? "Its occupancy of %s%% is below %s%%."
               : "Its occupancy is at most %s%% at any block size, which is below %s%%.",
      WF_NUMBER (wf_row_get_percent (&best), 2), WF_NUMBER (limit, 2));
}

char *
wf_check_dup_failure (WfCheck check, double limit, const WfRow *row)
{
  switch (check)
    {
    case WF_CHECK_LAUNCH:
      return dup_launch_failure (row);
    case WF_CHECK_SPILLS:
      return limit > 0 ? dup_spill_failure (row->launch) : NULL;
    case WF_CHECK_REGISTERS:
      return dup_excess (row->launch->build.registers, limit, "register count", "");
    case WF_CHECK_SHARED:
      return dup_excess (get_shared (row, 1), limit, "shared memory", " bytes");
    case WF_CHECK_STACK:
      return dup_excess (row->launch->build.stack, limit, "stack frame", " bytes");
    default:
      return dup_occupancy_failure (limit, row);
    }
}

static char *
dup_launch_caveat (const WfRow *row)
{
  const int largest = wf_demand_find_largest_block (row->target.arch, &row->demand);

  return !wf_row_knows_threads (row) && largest < wf_row_get_thread_limit (row)
             ? g_strdup_printf ("Its block size is not known, and above %s it cannot launch.",
                                WF_PLURAL (largest, "thread"))
             : NULL;
}

/* Says which of the two a limit on @what has to know, or gives NULL for neither. */
static char *
dup_needs (const char *what, gboolean needs_threads, gboolean needs_dynamic_smem)
{
  if (!needs_threads && !needs_dynamic_smem)
    return NULL;
  return g_strdup_printf ("Its %s depends on its %s%s%s, which no input gives.", what,
                          needs_threads ? "block size" : "",
                          needs_threads && needs_dynamic_smem ? " and " : "",
                          needs_dynamic_smem ? "dynamic shared memory" : "");
}

char *
wf_check_dup_caveat (WfCheck check, double limit, const WfRow *row)
{
  if (!wf_row_launches (row))
    return NULL;
  if (check == WF_CHECK_LAUNCH)
    return dup_launch_caveat (row);
  if (check == WF_CHECK_OCCUPANCY && limit > 0)
    return dup_needs ("occupancy", !wf_row_knows_threads (row),
                      wf_launch_lacks_dynamic_smem (row->launch));
  if (check == WF_CHECK_SHARED && !isnan (limit))
    return dup_needs (
        "total of shared memory",
        (double)get_shared (row, wf_demand_find_largest_block (row->target.arch, &row->demand))
            > limit,
        wf_launch_lacks_dynamic_smem (row->launch));
  return NULL;
}
