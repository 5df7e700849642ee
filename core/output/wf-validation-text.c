/* A validation for people, as tables for a terminal or as Markdown. */

#include "output/wf-views.h"

#include "base/wf-table.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/wf-fields.h"
#include "validate/wf-validation-summary.h"

#include <math.h>

#define MAX_NAME_CHARS 40

/* A sweep lists only the launches that did not match, up to this many. */
#define MAX_SWEEP_ROWS 20

typedef struct
{
  GString *out;
  WfFormat format;
} Page;

static void
add_paragraph (const Page *page, const char *lead, const char *text)
{
  wf_export_paragraph (page->out, lead, text, page->format);
}

static void
add_gap (const Page *page)
{
  if (!g_str_has_suffix (page->out->str, "\n\n"))
    g_string_append_c (page->out, '\n');
}

static void
add_table (const Page *page, const WfTable *table)
{
  add_gap (page);
  wf_export_table (page->out, table, page->format);
  add_gap (page);
}

/* Adds the note of @m unless it was said before, and returns its number. */
static guint
number_note (GPtrArray *notes, const WfMeasurement *m)
{
  g_autofree char *text
      = m->refusal == NULL
            ? g_strdup (m->note)
            : g_strdup_printf ("The driver refused it with %s.%s%s", m->refusal,
                               m->note != NULL ? " " : "", m->note != NULL ? m->note : "");
  guint index = notes->len;

  if (!g_ptr_array_find_with_equal_func (notes, text, g_str_equal, &index))
    g_ptr_array_add (notes, g_steal_pointer (&text));
  return index + 1;
}

/* Empty where it does not apply, so that a column which no launch needs is left out. */
static void
add_optional (WfTable *table, gint64 count)
{
  wf_table_add (table, count != WF_UNKNOWN ? WF_COUNT (count) : "");
}

static void
add_launch (WfTable *table, const WfMeasurement *m)
{
  const WfLaunch *launch = &m->launch;
  g_autofree char *name = launch->build.name != NULL
                              ? wf_name_dup_short (wf_launch_get_title (launch), MAX_NAME_CHARS)
                              : NULL;
  WfDemand demand = wf_launch_get_demand (launch);
  WfWord scratch;

  demand.threads = MAX (m->threads, 0);
  wf_table_add (table, name != NULL ? name : "");
  wf_table_add_count (table, m->threads);
  wf_table_add_count (table, launch->build.registers);
  wf_table_add_count (table, MAX (launch->build.static_smem,
                                  MAX (launch->config.dynamic_smem, launch->config.smem_per_thread))
                                     == WF_UNKNOWN
                                 ? WF_UNKNOWN
                                 : wf_demand_get_shared (&demand));
  add_optional (table, launch->build.barriers);
  if (launch->config.carveout_bytes != WF_UNKNOWN)
    wf_table_add_count (table, launch->config.carveout_bytes);
  else if (launch->config.carveout_percent != WF_UNKNOWN)
    wf_table_add (table, WF_PERCENT (demand.carveout_percent));
  else
    wf_table_add (table, launch->config.cache != WF_UNKNOWN
                             ? wf_field_format (WF_FIELD_CACHE, launch, &scratch)
                             : "");
  add_optional (table, launch->config.cluster);

  wf_table_add_count (table, m->predicted_blocks);
  wf_table_add_count (table, m->runtime_blocks);
  wf_table_add_count (table, m->measured_blocks);
  add_optional (table, m->clusters);
  add_optional (table, m->cluster_sms);
}

/* Whether two launches differ only in their grid or time. Validation measures neither, so only one
 * is listed. */
static gboolean
is_repeat (const WfMeasurement *m, const WfMeasurement *before)
{
  const WfFields fields = wf_fields_with_role (WF_ROLES_TYPED & ~WF_ROLE_GRID);

  return m->launch.build.name != NULL && m->threads == before->threads
         && m->verdict == before->verdict && m->measured_blocks == before->measured_blocks
         && wf_fields_compare (fields, &m->launch, &before->launch) == 0;
}

static void
add_launches (const Page *page, const WfValidation *self)
{
  g_autoptr (WfTable) table = wf_table_new (
      "Kernel", ">Threads", ">Registers", ">Shared", ">Barriers", ">Carve-out", ">Cluster",
      ">Predicted", ">CUDA API", ">Measured", ">Clusters on GPU", ">SMs reached", "Verdict", NULL);
  g_autoptr (GPtrArray) notes = g_ptr_array_new_with_free_func (g_free);
  const gboolean is_sweep = self->mode == WF_MODE_SWEEP;
  const gboolean only_mismatches = is_sweep && self->verdicts[WF_VERDICT_MISMATCH] > 0;
  g_autoptr (GHashTable) last_shown = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  guint shown = 0;

  if (is_sweep && self->verdicts[WF_VERDICT_MATCH] == wf_validation_get_n_measurements (self))
    return;
  for (guint i = 0;
       i < wf_validation_get_n_measurements (self) && (!is_sweep || shown < MAX_SWEEP_ROWS); i++)
    {
      const WfMeasurement measurement = wf_validation_get_measurement (self, i), *m = &measurement;
      /* A run interns its names, so the address identifies the name. */
      const WfMeasurement *before = g_hash_table_lookup (last_shown, m->launch.build.name);
      const char *label = wf_verdict_get_label (m->verdict);

      if ((is_sweep && m->verdict == WF_VERDICT_MATCH)
          || (only_mismatches && m->verdict != WF_VERDICT_MISMATCH)
          || (before != NULL && is_repeat (m, before)))
        continue;
      g_hash_table_insert (last_shown, (gpointer)m->launch.build.name, g_memdup2 (m, sizeof *m));
      add_launch (table, m);
      if (m->note == NULL && m->refusal == NULL)
        wf_table_add (table, label);
      else
        wf_table_add_printf (table, "%s [%u]", label, number_note (notes, m));
      shown++;
    }
  if (shown == 0)
    return;

  add_gap (page);
  add_paragraph (
      page, "",
      is_sweep ? "The first launches that did not match, in blocks per SM. CSV and JSON list all."
               : "Blocks per SM, as predicted, by the CUDA occupancy API, and as counted on the "
                 "device:");
  add_table (page, table);
  for (guint i = 0; i < notes->len; i++)
    {
      g_autofree char *lead = g_strdup_printf ("[%u] ", i + 1);

      add_paragraph (page, lead, notes->pdata[i]);
    }
}

/* The series of one workload, side by side. The first has the most points. */
static void
add_workload (const Page *page, const WfLatencySeries *series, guint n_series)
{
  const WfWorkload workload = series->points->workload;
  g_autoptr (WfTable) table = wf_table_new (">Warps", ">Occupancy", NULL);
  g_autofree char *title = g_strdup_printf (
      "%s: median %s and interquartile range, by independent operations per thread",
      wf_workload_get_label (workload), wf_workload_get_unit (workload));

  for (guint s = 0; s < n_series; s++)
    {
      g_autofree char *column = g_strdup_printf (">%d per thread", series[s].points->operations);

      wf_table_add_column (table, column);
    }
  for (guint i = 0; i < series->n_points; i++)
    {
      wf_table_add_count (table, series->points[i].warps);
      wf_table_add (table, WF_PERCENT (series->points[i].occupancy_percent));
      for (guint s = 0; s < n_series; s++)
        {
          const WfLatencyPoint *point = i < series[s].n_points ? &series[s].points[i] : NULL;

          if (point == NULL || isnan (point->throughput) || isnan (point->spread_percent))
            wf_table_add (table, point == NULL ? NULL : "inconclusive");
          else
            wf_table_add_printf (table, "%s %6s", WF_COUNT (llround (point->throughput)),
                                 WF_PERCENT (point->spread_percent));
        }
    }

  add_gap (page);
  add_paragraph (page, "", title);
  add_table (page, table);
  for (guint s = 0; s < n_series; s++)
    {
      g_autofree char *text = wf_latency_series_dup_text (&series[s]);

      add_paragraph (page, "", text);
    }
}

static void
add_latency (const Page *page, const WfValidation *self)
{
  g_autoptr (GArray) points = wf_validation_dup_points (self);
  g_autoptr (GArray) all = wf_latency_series_new (points);

  for (guint i = 0, n; i < all->len; i += n)
    {
      const WfLatencySeries *series = &g_array_index (all, WfLatencySeries, i);

      n = 1;
      while (i + n < all->len && n < WF_MAX_OPERATIONS
             && series[n].points->workload == series->points->workload)
        n++;
      add_workload (page, series, n);
    }
}

static void
append_tables (const WfValidation *self, GString *out, WfFormat format, const WfRemedies *remedies)
{
  const Page page = { out, format };
  g_autofree char *device = wf_device_dup_text (&self->device);
  g_autofree char *summary = wf_validation_dup_summary (self);
  g_autofree char *lead
      = wf_remedies_dup_text (remedies, WF_REMEDY_SAVE_ARCH, "This is the derived row.");
  g_auto (GStrv) row = g_strsplit (self->derived_arch != NULL ? self->derived_arch : "", "\n", -1);

  add_paragraph (&page, "", device);
  add_launches (&page, self);
  add_latency (&page, self);
  add_gap (&page);
  add_paragraph (&page, "", summary);
  for (guint i = 0; i < self->differences->len; i++)
    add_paragraph (&page, "  ", self->differences->pdata[i]);

  if (self->derived_arch == NULL || self->mode != WF_MODE_SWEEP)
    return;
  add_gap (&page);
  add_paragraph (&page, "", lead);
  add_gap (&page);
  for (gsize i = 0; row[i] != NULL && *row[i] != '\0'; i++)
    g_string_append_printf (out, "%s%s\n", format == WF_FORMAT_MARKDOWN ? "    " : "", row[i]);
}

void
wf_export_validation (GString *out, const WfValidation *validation, WfFormat format,
                      const WfRemedies *remedies)
{
  if (validation->state == WF_VALIDATION_EMPTY)
    return;
  if (format == WF_FORMAT_TABLE || format == WF_FORMAT_MARKDOWN)
    append_tables (validation, out, format, remedies);
  else
    {
      g_autoptr (WfRecords) records = wf_export_new_records (out, format);

      wf_export_validation_records (records, validation);
    }
}
