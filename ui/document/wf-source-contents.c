#include "document/wf-source-contents.h"

#include "base/wf-file.h"
#include "document/wf-file-state.h"
#include "validate/wf-validation-load.h"

static gboolean
has_workspace_name (const WfSource *source)
{
  return source->paths[0] != NULL && g_str_has_suffix (source->paths[0], WF_WORKSPACE_EXTENSION);
}

/* Loads text, a workspace or saved validation results. Returns NULL for any other file, which is
 * left to the input readers. */
static GBytes *
load_own (const WfSource *source)
{
  g_autoptr (GString) start = NULL;

  if (source->text != NULL)
    return g_bytes_ref (source->text);
  if (source->paths[1] != NULL || !g_file_test (source->paths[0], G_FILE_TEST_IS_REGULAR))
    return NULL;
  start = wf_file_peek (source->paths[0]);
  return has_workspace_name (source) || wf_workspace_sniff (start->str, start->len)
                 || wf_validation_sniff (start->str, start->len)
             ? wf_file_load (source->paths[0], NULL, NULL)
             : NULL;
}

/* Workspaces from 0.1.0 have no stamp (see WfFileState), so their inputs count as unchanged if they
 * are older than the workspace. */
static void
infer_stamp (const WfWorkspace *workspace, const WfSource *own, const WfProgress *progress)
{
  g_autoptr (WfFileState) inputs
      = wf_file_state_new ((const char *const *)workspace->source->paths, NULL, progress);
  g_autoptr (WfFileState) saved
      = wf_file_state_new ((const char *const *)own->paths, NULL, progress);

  if (inputs->newest_us <= saved->newest_us)
    wf_launch_list_set_stamp (workspace->launches, inputs->stamp);
}

gboolean
wf_source_contents_read (WfSourceContents *out, const WfSource *source,
                         const WfReadOptions *options, GError **error)
{
  g_autoptr (GBytes) contents = load_own (source);
  const gsize length = contents != NULL ? g_bytes_get_size (contents) : 0;
  const char *bytes = length > 0 ? g_bytes_get_data (contents, NULL) : "";

  if (contents != NULL && (has_workspace_name (source) || wf_workspace_sniff (bytes, length)))
    out->workspace = wf_workspace_parse (bytes, length, options->catalog, error);
  else if (wf_validation_sniff (bytes, length))
    out->results = wf_validation_load (bytes, length, error);
  else
    {
      out->launches
          = source->text != NULL
                ? wf_input_read_bytes (source->title, bytes, length, options, error)
                : wf_input_read_paths ((const char *const *)source->paths, options, error);
      return out->launches != NULL;
    }

  if (out->workspace != NULL && wf_launch_list_get_stamp (out->workspace->launches) == NULL)
    infer_stamp (out->workspace, source, options->progress);
  if (out->workspace != NULL || out->results != NULL)
    return TRUE;
  g_prefix_error (error, "%s: ", source->title);
  return FALSE;
}

void
wf_source_contents_clear (WfSourceContents *self)
{
  g_clear_pointer (&self->launches, wf_launch_list_unref);
  g_clear_pointer (&self->workspace, wf_workspace_free);
  g_clear_pointer (&self->results, wf_validation_free);
}
