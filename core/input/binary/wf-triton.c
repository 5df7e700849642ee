#include "input/binary/wf-triton.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-json.h"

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

static gboolean
read_count (const json_t *metadata, const char *key, int min, int max, gint64 *out_count,
            GError **error)
{
  const json_t *value = json_object_get (metadata, key);
  const double number = json_number_value (value);

  if (value == NULL || (json_is_null (value) && min == 0))
    return TRUE;
  if (!json_is_number (value) || number < min || number > max || number != (int)number)
    return wf_refuse (error, "%s is not a whole number from %d to %s", key, min, WF_COUNT (max));
  *out_count = (int)number;
  return TRUE;
}

/* Python writes NaN and Infinity as bare words, which is invalid JSON, and Triton 2.1 has them
 * among a kernel's constants. They are replaced with null before parsing. */
static json_t *
parse_python_json (const char *json, gsize length, int *out_line, GError **error)
{
  g_autoptr (GRegex) non_number
      = g_regex_new ("(?<=[:,\\[ ])(NaN|-?Infinity)(?=\\s*[],}])", G_REGEX_RAW, 0, NULL);
  g_autofree char *strict
      = length > 0 ? g_regex_replace_literal (non_number, json, (gssize)length, 0, "null", 0, NULL)
                   : NULL;

  return wf_json_parse (strict != NULL ? strict : "", strict != NULL ? strlen (strict) : 0,
                        out_line, error);
}

gboolean
wf_triton_parse_launch (const char *json, gsize length, WfLaunch *out_launch,
                        gboolean *out_is_found, GError **error)
{
  g_autoptr (json_t) metadata = NULL;
  gint64 n_warps = 0, n_blocks = 1, n_columns = 0;
  int line;

  *out_is_found = FALSE;
  if (length > MAX_METADATA_BYTES)
    return TRUE;
  metadata = parse_python_json (json, length, &line, error);
  if (metadata == NULL)
    {
      g_prefix_error (error, "line %d: broken JSON: ", line);
      return FALSE;
    }
  if (json_object_get (metadata, "num_warps") == NULL)
    return TRUE;

  wf_launch_init (out_launch);
  if (!read_count (metadata, "num_warps", 1, G_MAXINT / WF_WARP_SIZE, &n_warps, error)
      || !read_count (metadata, "num_ctas", 1, G_MAXINT, &n_blocks, error)
      || !read_count (metadata, "shared", 0, G_MAXINT, &out_launch->config.dynamic_smem, error)
      || !read_count (metadata, "tmem_size", 0, G_MAXINT, &n_columns, error))
    return FALSE;
  out_launch->build.required_threads = n_warps * WF_WARP_SIZE;
  out_launch->build.facts = WF_FACT_TRITON;
  if (n_blocks > 1)
    out_launch->build.required_cluster = n_blocks;
  if (n_columns > 0)
    out_launch->build.tensor_memory = n_columns;
  *out_is_found = TRUE;
  return TRUE;
}

char *
wf_triton_dup_json_path (const char *path)
{
  return dup_neighbour (path, ".cubin", ".json");
}

gboolean
wf_triton_read_launch (const char *path, WfLaunch *out_launch, gboolean *out_is_found,
                       GError **error)
{
  g_autofree char *json_path = wf_triton_dup_json_path (path);
  g_autoptr (GBytes) json = json_path != NULL ? wf_file_load (json_path, NULL, error) : NULL;

  *out_is_found = FALSE;
  if (json == NULL)
    return json_path == NULL;
  return wf_triton_parse_launch (g_bytes_get_data (json, NULL), g_bytes_get_size (json), out_launch,
                                 out_is_found, error);
}

char *
wf_triton_dup_cubin_path (const char *path)
{
  g_autofree char *cubin = dup_neighbour (path, ".json", ".cubin");
  gboolean is_found;
  WfLaunch launch;

  return cubin != NULL && wf_triton_read_launch (cubin, &launch, &is_found, NULL) && is_found
             ? g_steal_pointer (&cubin)
             : NULL;
}
