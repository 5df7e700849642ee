#include "input/wf-input.h"

#include "input/wf-content.h"
#include "input/wf-file.h"
#include "wf-error.h"

static gboolean
read_path (WfReader *reader, const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = wf_file_load (path, reader->options->progress, error);

  return bytes != NULL
         && wf_content_read (reader, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                             error);
}

static WfKernelList *
fail (const WfReader *reader, GError *cause, GError **error)
{
  if (cause->code == WF_ERROR_CANCELLED)
    g_propagate_error (error, cause);
  else
    g_propagate_prefixed_error (error, cause, "%s: ", reader->file);
  return NULL;
}

WfKernelList *
wf_input_read_paths (const char *const *paths, const WfReadOptions *options, GError **error)
{
  g_autoptr (WfReader) reader = wf_reader_new (options);
  const guint n_paths = g_strv_length ((char **)paths);
  GError *cause = NULL;

  for (guint i = 0; i < n_paths; i++)
    {
      wf_reader_begin (reader, g_str_equal (paths[i], "-") ? "stdin" : paths[i]);
      wf_progress_report (options->progress, reader->file, i, n_paths);
      if (!read_path (reader, paths[i], &cause))
        return fail (reader, cause, error);
    }
  return wf_reader_finish (reader, error);
}

WfKernelList *
wf_input_read_bytes (const char *label, const char *bytes, gsize length,
                     const WfReadOptions *options, GError **error)
{
  g_autoptr (WfReader) reader = wf_reader_new (options);
  GError *cause = NULL;

  wf_reader_begin (reader, label);
  if (!wf_content_read (reader, length > 0 ? bytes : "", length, &cause))
    return fail (reader, cause, error);
  return wf_reader_finish (reader, error);
}
