/* The tables of what the source says: its launch sites, and the builds of varied constants. */

#include "output/wf-views.h"

#include "advice/wf-problems.h"
#include "kernel/wf-constant-values.h"
#include "kernel/wf-fields.h"
#include "output/wf-row-text.h"

#include <string.h>

#define MAX_SHOWN_SITES 40
#define MAX_SITE_BYTES 48 /* A longer one loses its folder. */
#define AT_RUN_TIME "run time"

static void
add_block (WfTable *table, const WfLaunch *launch)
{
  WfShape shape;
  const int threads = wf_launch_get_stated_threads (launch, &shape);

  if (launch->block_origin != NULL)
    wf_table_add (table, launch->block_origin);
  else if (threads > 0)
    wf_table_add (table, shape.x > 0 ? wf_shape_format_short (shape).text : WF_COUNT (threads));
  else
    wf_table_add (table, launch->site.line > 0 ? AT_RUN_TIME : "unknown: its address is taken");
}

static void
add_grid (WfTable *table, const WfLaunch *launch)
{
  const WfShape grid = wf_launch_get_stated_grid (launch);

  wf_table_add (table, grid.x > 0              ? wf_shape_format_short (grid).text
                       : launch->site.line > 0 ? AT_RUN_TIME
                                               : NULL);
}

static void
add_site (WfTable *table, const WfRow *row, gboolean is_named)
{
  const WfLaunch *launch = row->launch;
  g_autofree char *label = wf_row_dup_short_label (row),
                  *site = wf_location_dup_text (launch->site);

  wf_table_add (table, is_named ? label : "");
  wf_table_add (table, strlen (site) > MAX_SITE_BYTES && strchr (site, '/') != NULL
                           ? strrchr (site, '/') + 1
                           : site);
  add_grid (table, launch);
  wf_table_add (table, launch->config.dynamic_smem > 0 ? WF_COUNT (launch->config.dynamic_smem)
                       : launch->config.dynamic_smem == WF_UNKNOWN && launch->site.line > 0
                           ? AT_RUN_TIME
                           : "");
  add_block (table, launch);
}

void
wf_sites_append_table (GString *out, const GPtrArray *kernels, WfFormat format)
{
  g_autoptr (WfTable) table = wf_table_new (kernels->len > 1 ? "Kernel" : "", "Launched at",
                                            ">Grid", ">Dynamic shared", "Block", NULL);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  /* A kernel that is built for several architectures has the same sites on each. */
  WF_FOREACH_PTR (const WfKernel, kernel, kernels)
    for (guint i = 0; i < kernel->n_rows; i++)
      {
        const WfLaunch *launch = kernel->rows[i]->launch;

        if (launch->site.file != NULL
            && g_hash_table_add (
                seen, g_strdup_printf ("%s %s %d %" G_GINT64_FORMAT " %s", launch->build.name,
                                       launch->site.file, launch->site.line, launch->config.threads,
                                       wf_shape_format (launch->config.grid_shape).text))
            && g_hash_table_size (seen) <= MAX_SHOWN_SITES)
          add_site (table, kernel->rows[i], kernels->len > 1);
      }
  if (g_hash_table_size (seen) == 0)
    return;
  wf_export_table (g_string_append_c (out, '\n'), table, format);
  if (g_hash_table_size (seen) > MAX_SHOWN_SITES)
    g_string_append_printf (out, "\nNot shown: %s. CSV and JSON list them all.\n",
                            WF_PLURAL (g_hash_table_size (seen) - MAX_SHOWN_SITES, "more launch"));
}

static void
add_varied_row (WfTable *table, const WfRow *row, json_t *names)
{
  const WfLaunch *launch = row->launch;
  const WfDemand demand = wf_row_get_demand (row);
  g_autoptr (json_t) values = wf_constant_values_to_json (launch->build.constants);
  g_autofree char *label = wf_row_dup_short_label (row), *limiters = wf_row_dup_limiters (row);
  g_autofree char *findings = wf_problems_join_labels (wf_row_get_problems (row), ", ");
  const char *name;
  json_t *unused;

  wf_table_add (table, label);
  wf_table_add_arch (table, row);
  json_object_foreach (names, name, unused)
    {
      const json_t *value = json_object_get (values, name);

      wf_table_add (table, json_is_integer (value) ? WF_COUNT (json_integer_value (value))
                                                   : json_string_value (value));
    }
  wf_table_add_count (table, launch->build.registers);
  wf_table_add_count (table, wf_launch_knows_spills (launch) ? wf_launch_get_spill_bytes (launch)
                                                             : WF_UNKNOWN);
  wf_table_add_count (table, wf_demand_get_shared (&demand));
  if (launch->config.threads != WF_UNKNOWN)
    wf_table_add (table, wf_shape_format_short (wf_launch_config_get_block (&launch->config)).text);
  else
    wf_table_add_printf (table, "(%s)", WF_COUNT (demand.threads));
  add_grid (table, launch);
  wf_table_add_count (table, row->evaluated ? row->occupancy.blocks : WF_UNKNOWN);
  wf_table_add (table, wf_row_format_occupancy (row).text);
  wf_table_add (table, limiters);
  wf_table_add (table, findings);
}

/* Whether some value gives the @rows of one definition other code or another launch. */
static gboolean
is_affected (const GPtrArray *rows)
{
  const WfRow *first = rows->pdata[0];
  guint period = 1;

  while (period < rows->len
         && ((const WfRow *)rows->pdata[period])->launch->build.constants
                == first->launch->build.constants)
    period++;
  for (guint i = period; i < rows->len; i++)
    {
      const WfLaunch *a = ((const WfRow *)rows->pdata[i])->launch,
                     *b = ((const WfRow *)rows->pdata[i - period])->launch;

      if (a->build.checksum != b->build.checksum
          || wf_fields_compare (wf_fields_with_role (WF_ROLES_FIGURES), a, b) != 0)
        return TRUE;
    }
  return period == rows->len || rows->len % period != 0;
}

gboolean
wf_varied_append_text (GString *out, const WfReport *report, WfFormat format)
{
  g_autoptr (GHashTable) by_family = wf_multimap_new (NULL, NULL);
  g_autoptr (WfTable) table = wf_table_new ("Kernel", "Arch", NULL);
  g_autoptr (json_t) names = NULL;
  g_autofree char *note = NULL;
  const char *name;
  json_t *unused;
  guint n_alike = 0;

  WF_FOREACH (const WfRow, row, report->rows)
    if (names == NULL)
      names = wf_constant_values_to_json (row->launch->build.constants);
  if (names == NULL)
    return FALSE;
  json_object_foreach (names, name, unused)
    {
      g_autofree char *title = g_strconcat (">", name, NULL);

      wf_table_add_column (table, title);
    }
  for (const char *const *title
       = (const char *const[]){ ">Regs", ">Spilled", ">Shared", ">Block", ">Grid", ">Blocks",
                                ">Occupancy", "Limited by", "Findings", NULL };
       *title != NULL; title++)
    wf_table_add_column (table, *title);

  WF_FOREACH (const WfRow, row, report->rows)
    wf_multimap_add (by_family, row->family, row);
  WF_FOREACH (const WfRow, row, report->rows)
    {
      const GPtrArray *rows = g_hash_table_lookup (by_family, row->family);
      const gboolean is_shown = rows->pdata[0] == row && is_affected (rows);

      n_alike += rows->pdata[0] == row && !is_shown;
      for (guint i = 0; is_shown && i < rows->len; i++)
        add_varied_row (table, rows->pdata[i], names);
    }
  if (n_alike < g_hash_table_size (by_family))
    wf_export_table (out, table, format);
  note = g_strdup_printf ("Not shown: %s that no value changes.", WF_PLURAL (n_alike, "kernel"));
  if (n_alike > 0)
    wf_export_paragraph (g_string_append_c (out, '\n'), "", note, format);
  wf_export_paragraph (g_string_append_c (out, '\n'), "",
                       "These values were compiled, not run. A value may give wrong results, and "
                       "higher occupancy need not be faster.",
                       format);
  return TRUE;
}
