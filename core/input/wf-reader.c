#include "input/wf-reader.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/wf-join.h"
#include "input/wf-overrides.h"
#include "input/wf-profiled-launch.h"
#include "input/wf-ranks.h"
#include "input/wf-stale-tunings.h"
#include "input/wf-unlinked.h"

#include <math.h>

#define MAX_REASONS_SHOWN 8

WfReader *
wf_reader_new (const WfReadOptions *options)
{
  WfReader *self = g_new0 (WfReader, 1);

  self->options = options;
  self->list = wf_launch_list_new ();
  self->records = g_array_new (FALSE, FALSE, sizeof (WfKernelRecord));
  self->overrides = g_array_new (FALSE, FALSE, sizeof (WfOverride));
  self->newest = g_hash_table_new (NULL, NULL);
  self->reasons = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  self->ranks = g_array_new (FALSE, FALSE, sizeof (WfRankInput));
  return self;
}

void
wf_reader_free (WfReader *self)
{
  wf_launch_list_unref (self->list);
  g_array_unref (self->records);
  g_array_unref (self->overrides);
  g_hash_table_unref (self->newest);
  g_array_unref (self->reasons);
  g_array_unref (self->ranks);
  g_free (self);
}

void
wf_reader_begin (WfReader *self, const char *label)
{
  g_autofree char *shown = wf_text_dup_line (label, G_MAXINT);

  self->file = wf_launch_list_intern (self->list, shown);
  self->input++;
  self->is_quiet = self->is_compiling = FALSE;
}

WfLaunch
wf_reader_start_launch (const WfReader *self, int line)
{
  WfLaunch launch;

  wf_launch_init (&launch);
  launch.location.file = self->file;
  launch.location.line = line;
  return launch;
}

static void
add_kernel_record (const WfReader *self, const WfKernelRecord *record)
{
  /* One beyond the limit is kept, for wf_reader_check() to refuse. */
  if (self->records->len <= WF_MAX_KERNELS)
    g_array_append_vals (self->records, record, 1);
}

void
wf_reader_add (WfReader *self, const WfLaunch *launch, WfOrigin origin)
{
  wf_reader_add_logged (self, launch, origin, FALSE);
}

void
wf_reader_add_logged (WfReader *self, const WfLaunch *launch, WfOrigin origin,
                      gboolean is_relocatable)
{
  add_kernel_record (self,
                     &(WfKernelRecord){ wf_launch_list_intern_launch (self->list, launch), origin,
                                        self->input, .is_compiled_here = self->is_compiling,
                                        .is_relocatable = is_relocatable });
}

void
wf_reader_add_row (WfReader *self, const WfLaunch *row, const char *evaluated_on)
{
  const WfKernelRecord record
      = { wf_launch_list_intern_launch (self->list, row), WF_ORIGIN_ROW, self->input,
          .evaluated_on = wf_launch_list_intern (self->list, evaluated_on) };

  wf_ranks_add (self->ranks, (WfRankInput){ row->timing.rank, self->input, self->file });
  if (evaluated_on != NULL || row->build.registers != WF_UNKNOWN)
    add_kernel_record (self, &record);
  else
    g_array_append_vals (self->overrides, &(WfOverride){ record.launch, self->input }, 1);
}

void
wf_reader_add_idle_rank (WfReader *self, WfRank rank)
{
  g_autofree char *reason = g_strdup_printf ("rank %d launched no kernel", rank.index);

  wf_ranks_add (self->ranks, (WfRankInput){ rank, self->input, self->file });
  wf_reader_explain (self, WF_WARNING_PLAIN, WF_REMEDY_NONE, reason);
}

guint
wf_reader_count (const WfReader *self)
{
  return self->records->len;
}

WfLaunch *
wf_reader_get (const WfReader *self, guint index)
{
  return &g_array_index (self->records, WfKernelRecord, index).launch;
}

gboolean
wf_reader_is_whole (const WfReader *self)
{
  WF_FOREACH (const WfWarning, warning, self->reasons)
    if (warning->kind == WF_WARNING_GAP)
      return FALSE;
  return wf_launch_list_find_gap (self->list) == NULL;
}

gboolean
wf_reader_check (const WfReader *self, GError **error)
{
  return wf_progress_check (self->options->progress, error)
         && wf_limits_check_kernels (MAX (self->records->len, self->overrides->len),
                                     wf_launch_list_get_string_bytes (self->list), error);
}

void
wf_reader_explain (WfReader *self, WfWarningKind kind, WfRemedy remedy, const char *reason)
{
  const WfWarning warning
      = { wf_launch_list_intern (self->list, reason), { self->file }, remedy, kind };

  if (!self->is_quiet)
    g_array_append_val (self->reasons, warning);
}

/* The error lists the reasons, and then the warnings, with the remedies of them all. */
static void
refuse_empty (const WfReader *self, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) shown = g_array_copy (self->reasons);

  if (self->reasons->len == 0 && self->device != NULL)
    g_string_printf (text,
                     "\nthis describes %s, but no kernel. Give it together with a compiler's log "
                     "or a binary, to judge those on that GPU.",
                     self->device);
  else if (self->reasons->len == 0)
    g_string_assign (text, "\nno kernel found");
  g_array_set_size (shown, MIN (shown->len, MAX_REASONS_SHOWN));
  for (guint i = 0; i < MIN (wf_launch_list_get_n_warnings (self->list), MAX_REASONS_SHOWN); i++)
    g_array_append_vals (shown, wf_launch_list_get_warning (self->list, i), 1);
  WF_FOREACH (const WfWarning, warning, shown)
    {
      g_autofree char *line = wf_warning_dup_text (warning);

      g_string_append_printf (text, "\n%s", line);
    }
  wf_refuse (error, "%s", text->str + 1);
  WF_FOREACH (const WfWarning, warning, shown)
    wf_error_suggest (error, warning->remedy);
}

/* Computes each launch's percentage of its input's total time. A row from an export keeps its saved
 * percentage, because the export may omit other kernels. */
static void
share_out_time (WfReader *self)
{
  WfKernelRecord *records = (WfKernelRecord *)self->records->data;
  g_autofree double *totals_ns = g_new0 (double, self->input + 1);

  for (guint i = 0; i < self->records->len; i++)
    if (!records[i].is_dropped)
      totals_ns[records[i].input] += MAX (records[i].launch.timing.time_ns, 0);
  for (guint i = 0; i < self->records->len; i++)
    {
      WfTiming *timing = &records[i].launch.timing;

      if (timing->time_ns != WF_UNKNOWN && isnan (timing->time_percent))
        timing->time_percent = 100.0 * timing->time_ns / totals_ns[records[i].input];
    }
}

/* Moves the records that are left into the list, with the overrides laid over them. Those that name
 * no GPU get the one that an input describes. */
static gboolean
fill_list (WfReader *self, GError **error)
{
  const WfKernelRecord *records = (const WfKernelRecord *)self->records->data;
  const WfTarget device = wf_launch_list_get_device (self->list);
  g_autoptr (WfPatterns) names = wf_patterns_new (NULL);

  /* A profiled launch that could not be joined to a build becomes an override, so that it still
   * gives its block size to the kernels of that name. */
  for (guint i = 0; i < self->records->len; i++)
    if (records[i].origin == WF_ORIGIN_TIMING)
      g_array_append_vals (self->overrides, &(WfOverride){ records[i].launch, records[i].input },
                           1);
  WF_FOREACH (const WfOverride, override, self->overrides)
    wf_patterns_add (names, override->fields.build.name);

  for (guint i = 0; i < self->records->len; i++)
    {
      WfLaunch *launch;

      if (!wf_progress_check (self->options->progress, error))
        return FALSE;
      if (records[i].is_dropped || records[i].origin == WF_ORIGIN_TIMING)
        continue;
      launch = wf_launch_list_add (self->list, &records[i].launch);
      /* Only linked code can have run. */
      if (wf_launch_was_measured (launch))
        launch->build.facts &= ~WF_FACT_UNLINKED;
      wf_profiled_launch_correct (launch, self->options);
      wf_overrides_apply (self->overrides, names, launch, records[i].input);
      if (launch->config.gpu == NULL && launch->config.sm_count == WF_UNKNOWN)
        {
          launch->config.gpu = device.gpu;
          launch->config.sm_count = device.sm_count;
        }
    }
  wf_overrides_warn (self->overrides, self->list);
  return TRUE;
}

WfLaunchList *
wf_reader_finish (WfReader *self, GError **error)
{
  if (!wf_reader_check (self, error))
    return NULL;
  wf_unlinked_settle (self->records, self->list, self->has_linker_log);
  wf_kernel_records_drop_matrix (self->records);
  share_out_time (self);
  if (!wf_ranks_merge (self->ranks, self->records, self->list, error))
    return NULL;
  wf_stale_tunings_withdraw (self->records, self->list);
  wf_join (self->records, self->list, self->options->catalog);
  if (!fill_list (self, error)
      || !wf_limits_check_kernels (0, wf_launch_list_get_string_bytes (self->list), error))
    return NULL;
  if (wf_launch_list_get_length (self->list) == 0)
    {
      refuse_empty (self, error);
      return NULL;
    }
  WF_FOREACH (const WfWarning, reason, self->reasons)
    wf_launch_list_add_warning (self->list, reason->kind, reason->location, reason->remedy, "%s",
                                reason->text);
  return wf_launch_list_ref (self->list);
}
