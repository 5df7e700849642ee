#include "output/wf-views.h"

#include "kernel/wf-fields.h"
#include "kernel/wf-freedom.h"

static const WfField columns[]
    = { WF_FIELD_THREADS, WF_FIELD_DYNAMIC_SMEM, WF_FIELD_TOTAL_THREADS, WF_FIELD_ANY_SIZE };

/* One line of the launch table. When it is read back it applies to every row of that name, so it
 * keeps only the values that they all share. */
typedef struct
{
  WfLaunch launch;
  WfFreedom freedom;
} Line;

static void
add_row (GArray *lines, GHashTable *numbers, const WfLaunch *launch)
{
  const guint number = GPOINTER_TO_UINT (g_hash_table_lookup (numbers, launch->build.name));
  Line own = { *launch, wf_build_get_freedom (&launch->build) };
  Line *line = number > 0 ? &g_array_index (lines, Line, number - 1) : NULL;

  if (launch->tried_from != WF_UNKNOWN)
    {
      own.launch.config.threads = launch->tried_from > 0 ? launch->tried_from : WF_UNKNOWN;
      own.launch.config.block_shape = launch->tried_from_shape;
    }
  if (own.launch.config.threads == WF_UNKNOWN)
    {
      own.launch.config.threads = launch->build.required_threads;
      own.launch.config.block_shape = launch->build.required_shape;
    }
  if (line == NULL)
    {
      g_array_append_val (lines, own);
      g_hash_table_insert (numbers, (gpointer)launch->build.name, GUINT_TO_POINTER (lines->len));
      return;
    }
  line->freedom = MIN (line->freedom, own.freedom);
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if (wf_fields_compare (WF_FIELD_BIT (columns[i]), &line->launch, &own.launch) != 0)
      wf_field_clear (columns[i], &line->launch);
}

static void
add_field (WfRecords *records, WfField field, const Line *line)
{
  WfWord scratch;

  wf_records_add_text (records, wf_field_get_key (field),
                       wf_field_format_typed (field, &line->launch, &scratch));
}

/* A recommended block size is never written, because it would count as stated when the table is
 * read back. */
void
wf_export_launches (WfOutput *out, const WfReport *report)
{
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_CSV, out->text);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);

  WF_FOREACH (const WfRow, row, report->rows)
    if (row->launch->build.name != NULL)
      add_row (lines, numbers, row->launch);
  for (guint i = 0; i < lines->len && wf_output_drain (out); i++)
    {
      const Line *line = &g_array_index (lines, Line, i);

      wf_records_add_text (records, "name", line->launch.build.name);
      add_field (records, WF_FIELD_THREADS, line);
      add_field (records, WF_FIELD_DYNAMIC_SMEM, line);
      add_field (records, WF_FIELD_TOTAL_THREADS, line);
      wf_records_add_text (records, "block_freedom", wf_freedom_get_key (line->freedom));
      wf_records_add_text (records, "demangled", line->launch.build.demangled);
      add_field (records, WF_FIELD_ANY_SIZE, line);
      wf_records_end (records);
    }
}
