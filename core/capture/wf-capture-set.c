#include "capture/wf-capture-set.h"

#include "advice/wf-row-record.h"
#include "base/wf-error.h"
#include "base/wf-file.h"
#include "capture/wf-capture-format.h"
#include "input/table/wf-report-json.h"

#include <errno.h>
#include <glib/gstdio.h>

static gboolean
claim_folder (const char *path, GError **error)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);

  if (folder != NULL && g_dir_read_name (folder) != NULL)
    return wf_refuse (error, "%s is not empty, and captures need a folder of their own", path);
  return (g_mkdir_with_parents (path, 0700) == 0 && g_chmod (path, 0700) == 0)
         || wf_refuse (error, "cannot keep captures in %s: %s", path, g_strerror (errno));
}

WfCaptureSet *
wf_capture_set_new (const char *kept_folder, WfProgress *progress, GError **error)
{
  g_autoptr (WfCaptureSet) self = g_new0 (WfCaptureSet, 1);
  g_autofree char *path = NULL;

  self->entries = g_array_new (FALSE, FALSE, sizeof (WfCaptureEntry));
  if (kept_folder == NULL)
    self->scratch = wf_scratch_new (progress, error);
  if (kept_folder != NULL ? !claim_folder (kept_folder, error) : self->scratch == NULL)
    return NULL;
  path = kept_folder != NULL ? g_strdup (kept_folder) : wf_scratch_dup_path (self->scratch, NULL);
  self->folder = g_canonicalize_filename (path, NULL);
  return g_steal_pointer (&self);
}

void
wf_capture_set_free (WfCaptureSet *self)
{
  g_clear_pointer (&self->scratch, wf_scratch_free);
  g_array_unref (self->entries);
  g_free (self->folder);
  g_free (self);
}

char *
wf_capture_set_dup_path (const WfCaptureSet *self, guint index, const char *name)
{
  return g_build_filename (self->folder, WF_NUMBER (index + 1, 0), name, NULL);
}

gboolean
wf_capture_set_save (const WfCaptureSet *self, const WfTrace *trace, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, WF_CAPTURE_INDEX, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (WfRecords) records = wf_records_new (WF_RECORDS_JSON, text);

  wf_records_add_count (records, "schema", WF_SCHEMA_VERSION);
  wf_records_add_text (records, "version", WF_VERSION);
  wf_records_add_count (records, "capture_version", WF_CAPTURE_VERSION);
  wf_trace_add_state (trace, records);
  wf_records_begin_list (records, "captures");
  WF_FOREACH (const WfCaptureEntry, entry, self->entries)
    {
      g_autofree char *obstacle = wf_reason_dup_text (&entry->obstacle);

      wf_records_add_count (records, "kernel", entry->launch);
      wf_records_add_count (records, "program_ns", entry->program_ns);
      wf_records_add_text (records, "obstacle", obstacle);
      wf_records_add_text (records, "remedy", wf_tuning_remedy_get_key (entry->remedy));
      wf_records_add_count (records, "carveout_bytes", entry->carveout_bytes);
      wf_records_end (records);
    }
  wf_records_end_list (records);
  wf_records_begin_list (records, "kernels");
  WF_FOREACH_LAUNCH (other, trace->launches)
    {
      WfLaunch launch = *other;

      launch.tuning = NULL;
      wf_records_add_launch (records, &launch);
      wf_records_end (records);
    }
  wf_records_end_list (records);
  wf_records_end (records);
  return g_file_set_contents_full (path, text->str, (gssize)text->len,
                                   G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

static gboolean
read_launches (WfLaunchList *launches, const json_t *rows, GError **error)
{
  for (gsize i = 0; i < json_array_size (rows); i++)
    if (!wf_json_add_launch (WF_MEMBERS (json_array_get (rows, i)), launches, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_entry (GArray *entries, WfMembers item, WfLaunchList *launches, GError **error)
{
  const int index = wf_members_get_int (item, "kernel");
  const char *obstacle = wf_members_get_text (item, "obstacle");
  g_autofree char *line = obstacle != NULL ? wf_text_dup_line (obstacle, G_MAXINT) : NULL;
  WfCaptureEntry entry = { index, wf_members_get_count (item, "program_ns"),
                           .carveout_bytes = wf_members_get_count (item, "carveout_bytes") };

  if (index < 0 || entry.launch >= wf_launch_list_get_length (launches)
      || wf_launch_list_get (launches, index)->build.name == NULL
      || (obstacle == NULL && entry.program_ns <= 0))
    return wf_refuse (error, "capture %u lacks its kernel or its time", entries->len + 1);
  if (line != NULL)
    entry.obstacle = WF_SAVED_REASON (wf_launch_list_intern (launches, line));
  entry.remedy = wf_tuning_remedy_parse (wf_members_get_text (item, "remedy"));
  g_array_append_val (entries, entry);
  return TRUE;
}

GArray *
wf_capture_index_read (const char *text, gsize length, WfTrace *trace, WfCatalog *catalog,
                       GError **error)
{
  g_autoptr (json_t) document = wf_json_parse_object (text, length, error);
  const WfMembers members = WF_MEMBERS (document);
  const json_t *items = wf_members_get (members, "captures");
  const int version = wf_members_get_int (members, "capture_version");
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (WfCaptureEntry));

  if (document == NULL || !wf_members_check_schema (members, TRUE, error))
    return NULL;
  if (version < 1 || version > WF_CAPTURE_VERSION)
    {
      wf_refuse (error, version < 1 ? "it is not the index of a capture"
                                    : "it was written by a later warpfit. Update this one");
      return NULL;
    }
  if (!wf_trace_read_state (trace, members, catalog, error)
      || !read_launches (trace->launches, wf_members_get (members, "kernels"), error))
    return NULL;
  for (gsize i = 0; i < json_array_size (items); i++)
    if (!read_entry (entries, WF_MEMBERS (json_array_get (items, i)), trace->launches, error))
      return NULL;
  return g_steal_pointer (&entries);
}

WfCaptureSet *
wf_capture_set_open (const char *folder, WfTrace *trace, WfCatalog *catalog, GError **error)
{
  g_autofree char *path = g_build_filename (folder, WF_CAPTURE_INDEX, NULL);
  g_autoptr (GBytes) text = NULL;
  GArray *entries = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    {
      wf_refuse (error, "%s holds no kept capture: it has no " WF_CAPTURE_INDEX, folder);
      return NULL;
    }
  text = wf_file_load (path, NULL, error);
  if (text != NULL)
    entries = wf_capture_index_read (g_bytes_get_data (text, NULL), g_bytes_get_size (text), trace,
                                     catalog, error);
  if (entries != NULL)
    return g_memdup2 (&(WfCaptureSet){ g_canonicalize_filename (folder, NULL), entries },
                      sizeof (WfCaptureSet));
  g_prefix_error (error, "%s: ", path);
  return NULL;
}
