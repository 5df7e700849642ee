/* Every log in tests/data/logs reads as its .expect.json says. */

#include "base/wf-error.h"
#include "expect.h"
#include "input/table/wf-report-json.h"

#include <string.h>

static char *
dup_expected_summary (const json_t *launches)
{
  static const char *const keys[] = { "name",        "arch",  "registers",    "barriers",
                                      "static_smem", "stack", "spill_stores", "spill_loads" };
  GString *summary = g_string_new (NULL);

  for (gsize i = 0; i < json_array_size (launches); i++)
    {
      for (gsize k = 0; k < G_N_ELEMENTS (keys); k++)
        {
          const json_t *value = json_object_get (json_array_get (launches, i), keys[k]);

          if (json_is_string (value))
            g_string_append_printf (summary, "%s=%s ", keys[k], json_string_value (value));
          else if (json_is_integer (value))
            g_string_append_printf (summary, "%s=%d ", keys[k], (int)json_integer_value (value));
        }
      g_string_overwrite (summary, summary->len - 1, "\n");
    }
  return g_string_free (summary, FALSE);
}

static void
test_log (gconstpointer data)
{
  g_autofree char *log_name = g_strconcat (data, ".log", NULL);
  g_autofree char *json_name = g_strconcat (data, ".expect.json", NULL);
  g_autofree char *json = expect_dup_data ("logs", json_name, NULL);
  g_autoptr (json_t) expected = json_loads (json, 0, NULL);
  const WfReadOptions options = {
    .catalog = expect_get_catalog (),
    .encoding = json_string_value (json_object_get (expected, "encoding")),
  };
  gsize length;
  g_autofree char *log = expect_dup_data ("logs", log_name, &length);
  g_autoptr (GError) error = NULL;
  g_autoptr (WfLaunchList) list = wf_input_read_bytes (log_name, log, length, &options, &error);
  g_autofree char *summary = NULL, *wanted = NULL;

  if (json_object_get (expected, "error") != NULL)
    {
      g_assert_error (error, WF_ERROR, WF_ERROR_INPUT);
      expect_contains (error->message, "-Xptxas -v");
      return;
    }
  g_assert_no_error (error);
  summary = expect_dup_summary (list);
  wanted = dup_expected_summary (json_object_get (expected, "kernels"));
  g_assert_cmpstr (summary, ==, wanted);
  g_assert_cmpint (wf_launch_list_get_n_warnings (list) > 0, ==,
                   json_object_get (expected, "warning") != NULL);
}

int
main (int argc, char **argv)
{
  g_autoptr (GDir) folder = NULL;
  g_autofree char *logs = NULL;
  const char *name;

  g_test_init (&argc, &argv, NULL);
  logs = g_test_build_filename (G_TEST_DIST, "data", "logs", NULL);
  folder = g_dir_open (logs, 0, NULL);
  g_assert_nonnull (folder);
  while ((name = g_dir_read_name (folder)) != NULL)
    if (g_str_has_suffix (name, ".log"))
      {
        char *stem = g_strndup (name, strlen (name) - strlen (".log"));
        g_autofree char *path = g_strconcat ("/corpus/", stem, NULL);

        g_test_add_data_func_full (path, stem, test_log, g_free);
      }
  return g_test_run ();
}
