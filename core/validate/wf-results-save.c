/* Writes results in the formats that can be opened again. */

#include "validate/wf-measure-private.h"

#include <string.h>

#define DECIMALS 2

typedef void (*AddPart) (const WfResults *self, WfRecords *records);

static void
append_line (const WfResults *self, GString *out, AddPart add)
{
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON_LINES, out);

  add (self, records);
  wf_records_end (records);
}

static void
append_stream (const WfResults *self, GString *out)
{
  append_line (self, out, wf_results_add_opening);
  for (guint i = 0; i < self->source->lines->len; i++)
    g_string_append_printf (out, "%s\n", (const char *)self->source->lines->pdata[i]);
  if (self->state > WF_RESULTS_OPEN)
    append_line (self, out, wf_results_add_closing);
}

static void
add_run (const WfResults *self, WfRecords *records)
{
  wf_results_add_opening (self, records);
  wf_results_add_closing (self, records);
}

/* One object: the members of the first and last line, and then the rows. */
static void
append_document (const WfResults *self, GString *out)
{
  append_line (self, out, add_run);
  wf_member_begin_array (out, self->mode == WF_MODE_LATENCY ? "points" : "kernels");
  for (guint i = 0; i < self->source->lines->len; i++)
    g_string_append_printf (out, "%s\n%s", i > 0 ? "," : "",
                            (const char *)self->source->lines->pdata[i]);
  g_string_append (out, "\n]}\n");
}

static void
add_list (WfRecords *records, const char *key, const json_t *list)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) items = NULL;

  for (gsize i = 0; i < json_array_size (list); i++)
    {
      const json_t *item = json_array_get (list, i);

      g_strv_builder_add (builder, json_is_string (item)
                                       ? json_string_value (item)
                                       : WF_NUMBER (json_number_value (item), DECIMALS));
    }
  items = g_strv_builder_end (builder);
  wf_records_add_texts (records, key, (const char *const *)items);
}

static void
add_value (WfRecords *records, const char *key, const json_t *value)
{
  if (json_is_integer (value))
    wf_records_add_count (records, key, json_integer_value (value));
  else if (json_is_real (value))
    wf_records_add_number (records, key, json_real_value (value), DECIMALS);
  else if (json_is_boolean (value))
    wf_records_add_flag (records, key, json_is_true (value));
  else if (json_is_array (value))
    add_list (records, key, value);
  else
    wf_records_add_text (records, key, json_string_value (value));
}

/* A title is written as it is, so it must be one of ours in kind. */
static gboolean
is_title (const char *key)
{
  return g_ascii_islower (*key) && key[strspn (key, G_CSET_a_2_z G_CSET_DIGITS "_")] == '\0';
}

/* The first row sets the columns. Each row names the device, and the last one closes the run. */
static void
append_csv (const WfResults *self, GString *out)
{
  const GPtrArray *lines = self->source->lines;
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_CSV, out);
  g_autoptr (WfResults) unclosed = wf_results_new ();
  g_autoptr (json_t) first = NULL;

  for (guint i = 0; i < MAX (lines->len, 1); i++)
    {
      g_autoptr (json_t) row = i < lines->len ? json_loads (lines->pdata[i], 0, NULL) : NULL;
      const char *key;
      const json_t *ignored;

      if (i == 0)
        first = json_incref (row);
      json_object_foreach (first, key, ignored)
      {
        if (is_title (key))
          add_value (records, key, json_object_get (row, key));
      }
      wf_results_add_opening (self, records);
      wf_results_add_closing (i + 1 < lines->len ? unclosed : self, records);
      wf_records_end (records);
    }
}

void
wf_results_append (const WfResults *self, GString *out, WfFormat format)
{
  if (self->state == WF_RESULTS_EMPTY)
    return;
  if (format == WF_FORMAT_JSONL)
    append_stream (self, out);
  else if (format == WF_FORMAT_JSON)
    append_document (self, out);
  else if (format == WF_FORMAT_CSV)
    append_csv (self, out);
  else
    wf_results_append_tables (self, out, format == WF_FORMAT_MARKDOWN);
}
