#include "input/wf-triton.h"

#include "input/wf-json.h"
#include "wf-error.h"

#include <glib/gstdio.h>
#include <string.h>

#define MAX_METADATA_BYTES (16 << 20)

/* The regular file whose name is that of @path with the suffix @to in place of @from, or NULL. */
static char *
dup_neighbour (const char *path, const char *from, const char *to)
{
  g_autofree char *stem = NULL, *neighbour = NULL;

  if (!g_str_has_suffix (path, from))
    return NULL;
  stem = g_strndup (path, strlen (path) - strlen (from));
  neighbour = g_strconcat (stem, to, NULL);
  return g_file_test (neighbour, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer (&neighbour) : NULL;
}

/* NULL if the file is something else. */
static json_t *
load_metadata (const char *path, GError **error)
{
  g_autoptr (json_t) metadata = NULL;
  json_error_t problem;
  GStatBuf status;

  if (g_stat (path, &status) != 0 || status.st_size > MAX_METADATA_BYTES)
    return NULL;
  metadata = json_load_file (path, JSON_DECODE_INT_AS_REAL, &problem);
  if (metadata == NULL)
    {
      g_autofree char *cause = wf_text_dup_line (problem.text, sizeof problem.text);

      wf_refuse (error, "the JSON file beside it cannot be read: %s", cause);
    }
  return json_object_get (metadata, "num_warps") != NULL ? g_steal_pointer (&metadata) : NULL;
}

static gboolean
read_count (const json_t *metadata, const char *key, int min, int max, gint64 *out_count,
            GError **error)
{
  const json_t *value = json_object_get (metadata, key);
  const double number = json_number_value (value);

  if (value == NULL)
    return TRUE;
  if (!json_is_number (value) || number < min || number > max || number != (int)number)
    return wf_refuse (error, "in the JSON file beside it, %s is not a whole number from %d to %s",
                      key, min, WF_COUNT (max));
  *out_count = (int)number;
  return TRUE;
}

gboolean
wf_triton_read_launch (const char *path, WfKernel *out_launch, gboolean *out_is_found,
                       GError **error)
{
  g_autofree char *json_path = dup_neighbour (path, ".cubin", ".json");
  GError *cause = NULL;
  g_autoptr (json_t) metadata = json_path != NULL ? load_metadata (json_path, &cause) : NULL;
  gint64 n_warps = 0, n_blocks = 1;

  *out_is_found = FALSE;
  if (cause != NULL)
    {
      g_propagate_error (error, cause);
      return FALSE;
    }
  if (metadata == NULL)
    return TRUE;

  wf_kernel_init (out_launch);
  if (!read_count (metadata, "num_warps", 1, G_MAXINT / WF_WARP_SIZE, &n_warps, error)
      || !read_count (metadata, "num_ctas", 1, G_MAXINT, &n_blocks, error)
      || !read_count (metadata, "shared", 0, G_MAXINT, &out_launch->dynamic_smem, error))
    return FALSE;
  out_launch->required_threads = n_warps * WF_WARP_SIZE;
  if (n_blocks > 1)
    out_launch->cluster = n_blocks;
  *out_is_found = TRUE;
  return TRUE;
}

char *
wf_triton_dup_cubin_path (const char *path)
{
  g_autofree char *cubin = dup_neighbour (path, ".json", ".cubin");
  g_autoptr (json_t) metadata = cubin != NULL ? load_metadata (path, NULL) : NULL;

  return metadata != NULL ? g_steal_pointer (&cubin) : NULL;
}
