#include "advice/wf-program-gain.h"
#include "output/wf-row-text.h"

#include "base/wf-numbers.h"
#include "output/wf-views.h"

#include "kernel/wf-field.h"
#include "kernel/wf-freedom.h"

/* The most lines of refused launches that one kernel gets. */
#define MAX_REFUSED_LINES 5

gboolean
wf_report_is_of_trace (const WfReport *report)
{
  WF_FOREACH (const WfRow, row, report->rows)
    if (!wf_launch_was_traced (row->launch) || !wf_launch_was_measured (row->launch)
        || row->target.arch == NULL || row->target.arch->cc != row->launch->config.gpu_cc)
      return FALSE;
  return report->rows->len > 0;
}

static char *
dup_gpus (const WfReport *report)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GString *text = g_string_new (NULL);

  WF_FOREACH (const WfKernel, kernel, report->kernels)
    {
      const WfRow *row = kernel->rows[0];
      const WfLaunchConfig *config = &row->launch->config;
      char *gpu
          = g_strdup_printf ("%s (%s, %s)", config->gpu != NULL ? config->gpu : "a GPU",
                             row->target.arch->name, WF_PLURAL (MAX (config->sm_count, 0), "SM"));

      if (g_hash_table_add (seen, gpu))
        g_string_append_printf (text, "%s%s", text->len > 0 ? " and " : "", gpu);
    }
  return g_string_free (text, FALSE);
}

static void
append_ranks (GString *text, const WfLaunchList *launches)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  WfRank rank = WF_NO_RANK;

  WF_FOREACH_LAUNCH (launch, launches)
    if (launch->timing.rank.index != WF_UNKNOWN)
      {
        rank = launch->timing.rank;
        g_hash_table_add (seen, GINT_TO_POINTER (rank.index));
      }
  if (g_hash_table_size (seen) > 1)
    g_string_append_printf (text, ", summed over %s", WF_PLURAL (g_hash_table_size (seen), "rank"));
  else if (rank.count > 0)
    g_string_append_printf (text, ", in rank %d of %s", rank.index, WF_COUNT (rank.count));
  else if (rank.index != WF_UNKNOWN)
    g_string_append_printf (text, ", in rank %d", rank.index);
}

/* The totals cover the whole run, as the shares do, even if only some kernels are shown. */
static void
append_summary (GString *out, const WfReport *report, WfFormat format)
{
  g_autofree char *gpus = dup_gpus (report), *line = NULL;
  g_autoptr (GString) text = g_string_new (NULL);
  const gint64 time_ns = wf_program_gain_find (report->launches).time_ns;
  gint64 launches = 0, refused = 0;

  WF_FOREACH_LAUNCH (launch, report->launches)
    {
      const WfTiming *timing = &launch->timing;

      launches += CLAMP (timing->launches, 0, G_MAXINT64 - launches);
      refused += CLAMP (timing->refused_launches, 0, G_MAXINT64 - refused);
    }
  g_string_assign (text, launches > 0 ? WF_PLURAL (launches, "launch") : "Nothing");
  if (time_ns > 0)
    g_string_append_printf (text, " took %s on %s", wf_word_duration (time_ns).text, gpus);
  else
    g_string_append_printf (text, " ran on %s", gpus);
  append_ranks (text, report->launches);
  g_string_append_c (text, '.');
  if (refused > 0)
    g_string_append_printf (text, " The driver refused %s.", WF_PLURAL (refused, "launch"));

  line = wf_text_dup_line (text->str, G_MAXINT);
  if (format == WF_FORMAT_MARKDOWN)
    wf_markdown_append_text (out, line);
  else
    g_string_append (out, line);
  g_string_append (out, "\n\n");
}

static void
add_shape (WfTable *table, WfShape shape, gint64 count, guint n_others)
{
  const WfWord word = shape.y > 1 || shape.z > 1 ? wf_shape_format (shape) : wf_word_count (count);

  if (count == WF_UNKNOWN)
    wf_table_add (table, NULL);
  else
    wf_table_add_printf (table, "%s%s", word.text, n_others > 0 ? "*" : "");
}

static void
add_ranks (WfTable *table, const WfRow *row)
{
  const WfRankSpread *spread = row->rank_spread;

  if (spread != NULL && wf_launch_was_refused (row->launch))
    wf_table_add_printf (table, "rank %d", row->launch->timing.rank.index);
  else if (spread != NULL && spread->most_ns > 0)
    wf_table_add_printf (table, "%s – %s", wf_word_duration (spread->least_ns).text,
                         wf_word_duration (spread->most_ns).text);
  else
    wf_table_add (table, "");
}

/* @timing is that of all the launches that the line stands for. */
static void
add_line (WfTable *table, const WfRow *row, const WfTiming *timing, guint n_others)
{
  const WfLaunch *launch = row->launch;
  const WfDemand demand = wf_launch_get_demand (launch);
  const WfFreedom freedom = wf_build_get_freedom (&launch->build);
  const gint64 waves = wf_row_get_grid (row).waves;
  g_autofree char *label = wf_row_dup_short_label (row);
  g_autofree char *limiters = wf_row_dup_limiters (row);
  g_autofree char *findings
      = wf_problems_dup_labels (wf_row_get_problems (row), wf_launch_was_refused (launch));

  wf_table_add (table, label);
  wf_table_add_share (table, timing->time_percent);
  wf_table_add (table, timing->time_ns >= 0 ? wf_word_duration (timing->time_ns).text : NULL);
  add_ranks (table, row);
  wf_table_add_count (table,
                      wf_launch_was_refused (launch) ? timing->refused_launches : timing->launches);
  wf_table_add (table, launch->timing.median_ns >= 0
                           ? wf_word_duration (launch->timing.median_ns).text
                           : NULL);
  add_shape (table, launch->config.grid_shape, wf_launch_config_get_grid_blocks (&launch->config),
             n_others);
  add_shape (table, launch->config.block_shape, launch->config.threads, 0);
  wf_table_add_count (table, launch->build.registers);
  wf_table_add_count (table, wf_demand_get_shared (&demand));
  wf_table_add (table, wf_row_format_occupancy (row).text);
  wf_table_add (table, limiters);
  wf_table_add_count (table, waves);
  wf_table_add (table, freedom != WF_FREEDOM_UNKNOWN ? wf_freedom_get_key (freedom) : "");
  wf_table_add (table, findings);
}

static int
compare_times (gconstpointer first, gconstpointer second)
{
  const gint64 a = (*(const WfKernel *const *)first)->timing.time_ns;
  const gint64 b = (*(const WfKernel *const *)second)->timing.time_ns;

  return WF_COMPARE (b, a);
}

static WfTable *
new_table (const GPtrArray *kernels, gboolean *out_has_others)
{
  WfTable *table = wf_table_new ("Kernel", ">Share", ">Time", ">Per rank", ">Launches", ">Median",
                                 ">Grid", ">Block", ">Regs", ">Shared", ">Occupancy", "Limited by",
                                 ">Waves", "Size", "Findings", NULL);
  g_autoptr (GPtrArray) by_time = g_ptr_array_copy ((GPtrArray *)kernels, NULL, NULL);

  WF_FOREACH_PTR (const WfKernel, kernel, kernels)
    for (guint j = 0; j < MIN (kernel->n_refused, MAX_REFUSED_LINES); j++)
      add_line (table, kernel->rows[j], &kernel->rows[j]->launch->timing, 0);
  g_ptr_array_sort (by_time, compare_times);
  WF_FOREACH_PTR (const WfKernel, kernel, by_time)
    {
      const guint n_configurations = wf_kernel_count_configurations (kernel, kernel->n_refused);

      if (n_configurations > 0)
        add_line (table, kernel->rows[kernel->n_refused], &kernel->timing, n_configurations - 1);
      *out_has_others |= n_configurations > 1;
    }
  return table;
}

void
wf_trace_append_table (GString *out, const WfReport *report, const GPtrArray *kernels,
                       WfFormat format)
{
  gboolean has_others = FALSE;
  g_autoptr (WfTable) table = new_table (kernels, &has_others);

  append_summary (out, report, format);
  wf_export_table (out, table, format);
  if (has_others)
    g_string_append_printf (out,
                            "\n%s* It ran in other configurations too. The median and what follows "
                            "are for the one that took most time.\n",
                            format == WF_FORMAT_MARKDOWN ? "\\" : "");
}
