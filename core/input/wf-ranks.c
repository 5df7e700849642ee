#include "input/wf-ranks.h"

#include "base/wf-error.h"
#include "base/wf-numbers.h"
#include "input/wf-kernel-record.h"

#include <math.h>

#define MAX_NAMED_RANKS 5
#define ONE_RUN "Give the files of one run; “diff” compares two"

void
wf_ranks_add (GArray *ranks, WfRankInput found)
{
  const WfRankInput *last
      = ranks->len > 0 ? &g_array_index (ranks, WfRankInput, ranks->len - 1) : NULL;

  if (found.rank.index != WF_UNKNOWN
      && (last == NULL || last->input != found.input || last->rank.index != found.rank.index))
    g_array_append_val (ranks, found);
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  return WF_COMPARE (((const WfRankInput *)a)->rank.index, ((const WfRankInput *)b)->rank.index);
}

/* A glob also finds what an earlier, larger job left, or a merged copy of this one. */
static gboolean
check_one_run (const GArray *sorted, GError **error)
{
  for (guint i = 1; i < sorted->len; i++)
    {
      const WfRankInput *own = &g_array_index (sorted, WfRankInput, i), *before = own - 1;

      if (own->input == before->input)
        continue;
      if (own->rank.index == before->rank.index)
        return wf_refuse (error, "%s and %s both have rank %d. " ONE_RUN, before->file, own->file,
                          own->rank.index);
      if (own->rank.count != before->rank.count && own->rank.count > 0 && before->rank.count > 0)
        return wf_refuse (error, "%s is of a job of %s, and %s of a job of %s. " ONE_RUN,
                          before->file, WF_PLURAL (before->rank.count, "rank"), own->file,
                          WF_COUNT (own->rank.count));
    }
  return TRUE;
}

/* Names the ranks from @first up to @end while there is room, and counts them all. */
static void
add_missing (GString *names, gint64 *n_missing, gint64 first, gint64 end)
{
  for (gint64 rank = first; rank < end && *n_missing + rank - first < MAX_NAMED_RANKS; rank++)
    g_string_append_printf (names, "%s%d", names->len > 0 ? ", " : "", (int)rank);
  *n_missing += MAX (end - first, 0);
}

static void
miss_ranks (const GArray *sorted, WfLaunchList *list)
{
  g_autoptr (GString) names = g_string_new (NULL);
  gint64 next = 0, count = 0, n_missing = 0;

  WF_FOREACH (const WfRankInput, found, sorted)
    {
      add_missing (names, &n_missing, next, found->rank.index);
      next = (gint64)found->rank.index + 1;
      count = MAX (count, found->rank.count);
    }
  add_missing (names, &n_missing, next, count);
  if (n_missing > MAX_NAMED_RANKS)
    g_string_append_printf (names, " and %s more", WF_COUNT (n_missing - MAX_NAMED_RANKS));
  if (n_missing > 0)
    wf_launch_list_miss (list, NULL, 0, "the job is not complete: there is no trace of %s %s",
                         n_missing == 1 ? "rank" : "ranks", names->str);
}

static gboolean
has_share (const WfKernelRecord *record)
{
  const WfTiming *timing = &record->launch.timing;

  return !record->is_dropped && timing->rank.index != WF_UNKNOWN && timing->time_ns > 0
         && !isnan (timing->time_percent);
}

/* A trace may have been saved with only some of its kernels, so its whole time is found from their
 * shares. */
static void
share_out_time (GArray *records, guint n_inputs)
{
  g_autofree double *times_ns = g_new0 (double, n_inputs + 1);
  g_autofree double *percents = g_new0 (double, n_inputs + 1);
  double job_ns = 0;

  WF_FOREACH (const WfKernelRecord, record, records)
    if (has_share (record))
      {
        times_ns[record->input] += (double)record->launch.timing.time_ns;
        percents[record->input] += record->launch.timing.time_percent;
      }
  for (guint i = 0; i <= n_inputs; i++)
    job_ns += percents[i] > 0 ? times_ns[i] * MAX (100 / percents[i], 1) : times_ns[i];
  WF_FOREACH (WfKernelRecord, record, records)
    if (has_share (record))
      record->launch.timing.time_percent = 100 * (double)record->launch.timing.time_ns / job_ns;
}

gboolean
wf_ranks_merge (GArray *ranks, GArray *records, WfLaunchList *list, GError **error)
{
  const guint last_input
      = ranks->len > 0 ? g_array_index (ranks, WfRankInput, ranks->len - 1).input : 0;

  if (ranks->len == 0 || g_array_index (ranks, WfRankInput, 0).input == last_input)
    return TRUE;
  g_array_sort (ranks, compare_ranks);
  if (!check_one_run (ranks, error))
    return FALSE;
  miss_ranks (ranks, list);
  share_out_time (records, last_input);
  return TRUE;
}
