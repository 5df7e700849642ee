#include "expect.h"

#include "base/wf-error.h"
#include "kernel/wf-field.h"

#include <string.h>

const WfCatalog *
expect_get_catalog (void)
{
  static WfCatalog *catalog;

  if (catalog == NULL)
    catalog = wf_catalog_new ();
  return catalog;
}

char *
expect_dup_data (const char *folder, const char *name, gsize *out_length)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", folder, name, NULL);
  g_autoptr (GError) error = NULL;
  char *text = NULL;

  g_file_get_contents (path, &text, out_length, &error);
  g_assert_no_error (error);
  return text;
}

WfLaunchList *
expect_read (const char *text, GError **error)
{
  const WfReadOptions options = { expect_get_catalog () };

  return wf_input_read_bytes ("input", text, strlen (text), &options, error);
}

char *
expect_dup_summary (const WfLaunchList *list)
{
  GString *summary = g_string_new (NULL);

  for (guint i = 0; i < wf_launch_list_get_length (list); i++)
    {
      const WfLaunch *launch = wf_launch_list_get (list, i);

      for (WfField field = 0; field < WF_N_FIELDS; field++)
        {
          WfWord scratch;
          const char *value = wf_field_format (field, launch, &scratch);

          if (value != NULL)
            g_string_append_printf (summary, "%s=%s ", wf_field_get_key (field), value);
        }
      if (launch->smem_is_approximate)
        g_string_append (summary, "approximate ");
      g_string_overwrite (summary, MAX (summary->len, 1) - 1, "\n");
    }
  return g_string_free (summary, FALSE);
}

char *
expect_dup_warnings (const WfLaunchList *list)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < wf_launch_list_get_n_warnings (list); i++)
    {
      g_autofree char *warning = wf_warning_dup_text (wf_launch_list_get_warning (list, i));

      g_string_append_printf (text, "%s\n", warning);
    }
  return g_string_free (text, FALSE);
}

void
expect_contains (const char *text, const char *part)
{
  if (strstr (text, part) == NULL)
    g_test_fail_printf ("“%s” is not in “%s”", part, text);
}

static void
test_case (gconstpointer data)
{
  const ExpectCase *c = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WfLaunchList) list = expect_read (c->text, &error);
  g_autofree char *summary = NULL, *warnings = NULL;

  if (c->summary == NULL)
    {
      g_assert_error (error, WF_ERROR, WF_ERROR_INPUT);
      if (error != NULL)
        expect_contains (error->message, c->message);
      return;
    }
  g_assert_no_error (error);
  if (list == NULL)
    return;
  summary = expect_dup_summary (list);
  warnings = expect_dup_warnings (list);
  g_assert_cmpstr (summary, ==, c->summary);
  if (c->message == NULL)
    g_assert_cmpstr (warnings, ==, "");
  else
    expect_contains (warnings, c->message);
}

void
expect_add_cases (const char *path, const ExpectCase *cases, gsize n_cases)
{
  g_test_set_nonfatal_assertions ();
  for (gsize i = 0; i < n_cases; i++)
    {
      g_autofree char *name = g_strjoin ("/", path, cases[i].name, NULL);

      g_test_add_data_func (name, &cases[i], test_case);
    }
}
