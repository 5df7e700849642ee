#include "output/wf-cells.h"
#include "output/wf-views.h"

#include <math.h>

static const WfRow *
get_newest (const WfChange *change)
{
  return change->after.use != NULL ? &change->after : &change->before;
}

static void
add_side (WfRecords *records, const char *side, const WfRow *row)
{
  const WfUse *use = row->use;
  const struct
  {
    const char *key;
    gint64 count;
  } cells[] = {
    { "threads", use != NULL ? wf_row_get_threads (row) : WF_UNKNOWN },
    { "registers", use != NULL ? use->build.registers : WF_UNKNOWN },
    { "static_smem", use != NULL ? use->build.static_smem : WF_UNKNOWN },
    { "spill_stores", use != NULL ? use->build.spill_stores : WF_UNKNOWN },
    { "spill_loads", use != NULL ? use->build.spill_loads : WF_UNKNOWN },
    { "blocks_per_sm", row->judged ? row->occupancy.blocks : WF_UNKNOWN },
  };
  WfWord key;

  for (gsize i = 0; i < G_N_ELEMENTS (cells); i++)
    {
      g_snprintf (key.text, sizeof key.text, "%s_%s", side, cells[i].key);
      wf_records_add_count (records, key.text, cells[i].count);
    }
  g_snprintf (key.text, sizeof key.text, "%s_occupancy_percent", side);
  wf_records_add_number (records, key.text, row->judged ? wf_row_get_percent (row) : NAN, 2);
}

static void
append_records (GString *out, const GArray *changes, const GArray *warnings, WfFormat format)
{
  g_autoptr (WfRecords) records = wf_export_begin (out, format, "changes");

  for (guint i = 0; i < changes->len; i++)
    {
      const WfChange *change = &g_array_index (changes, WfChange, i);
      const WfRow *row = get_newest (change);
      g_autofree char *text = wf_change_dup_text (change);

      if (change->kind == WF_CHANGE_NONE)
        continue;
      wf_records_add_text (records, "name", row->use->build.name);
      wf_records_add_text (records, "demangled", row->use->build.demangled);
      wf_records_add_text (records, "target_arch",
                           row->target.arch != NULL ? row->target.arch->name : NULL);
      wf_records_add_text (records, "change", wf_change_get_key (change->kind));
      wf_records_add_flag (records, "regression", change->kind == WF_CHANGE_REGRESSED);
      wf_records_add_text (records, "details", *text != '\0' ? text : NULL);
      add_side (records, "old", &change->before);
      add_side (records, "new", &change->after);
      wf_records_end (records);
    }
  wf_export_end (records, warnings);
}

static void
add_change (WfTable *table, const WfChange *change)
{
  const WfRow *row = get_newest (change);
  g_autofree char *text = wf_change_dup_text (change);

  wf_table_add (table, wf_change_get_key (change->kind));
  wf_table_add_name (table, row->use);
  wf_table_add_arch (table, row);
  wf_table_add_count (table, wf_row_get_threads (row));
  wf_table_add (table, wf_row_format_occupancy (&change->before).text);
  wf_table_add (table, wf_row_format_occupancy (&change->after).text);
  wf_table_add (table, text);
}

void
wf_export_diff (GString *out, const GArray *changes, const GArray *warnings, WfFormat format)
{
  const char *bold = format == WF_FORMAT_MARKDOWN ? "**" : "";
  g_autoptr (GString) counts = NULL;
  g_autoptr (WfTable) table = NULL;
  guint n_listed = 0;

  if (wf_format_has_records (format))
    {
      append_records (out, changes, warnings, format);
      return;
    }

  counts = g_string_new (NULL);
  table = wf_table_new ("Change", "Kernel", "Arch", ">Threads", ">Old", ">New", "Details", NULL);
  for (WfChangeKind kind = 0; kind <= WF_CHANGE_NONE; kind++)
    {
      /* The launches of one kernel get one line for each kind of change. */
      g_autoptr (GHashTable) listed = g_hash_table_new (NULL, NULL);
      guint n = 0;

      for (guint i = 0; i < changes->len; i++)
        if (g_array_index (changes, WfChange, i).kind == kind
            && g_hash_table_add (
                listed,
                GUINT_TO_POINTER (get_newest (&g_array_index (changes, WfChange, i))->kernel)))
          {
            n++;
            if (kind != WF_CHANGE_NONE)
              add_change (table, &g_array_index (changes, WfChange, i));
          }
      n_listed += kind != WF_CHANGE_NONE ? n : 0;
      if (kind == WF_CHANGE_REGRESSED)
        g_string_printf (counts, "%s%s%s", bold,
                         n > 0 ? WF_PLURAL (n, "regression") : "No regressions", bold);
      else if (n > 0)
        g_string_append_printf (counts, ", %s %s", WF_COUNT (n), wf_change_get_key (kind));
    }

  g_string_append_printf (out, "%s.\n%s", counts->str, n_listed > 0 ? "\n" : "");
  if (n_listed > 0)
    wf_export_table (out, table, format);
}
