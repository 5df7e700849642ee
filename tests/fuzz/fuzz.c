/* What every reader must hold to, whatever it is given. */

#include "fuzz.h"

#include "base/wf-error.h"
#include "kernel/wf-field.h"

static void
check_text (const char *text)
{
  g_assert (text == NULL || g_utf8_validate (text, -1, NULL));
}

static void
check_kernel (const WfLaunch *launch)
{
  check_text (launch->build.name);
  check_text (launch->config.gpu);
  check_text (launch->build.messages);
  check_text (launch->location.file);

  /* An export of it must read back. */
  for (WfField field = WF_FIELD_ARCH; field < WF_N_FIELDS; field++)
    {
      WfLaunch copy = *launch;
      WfWord scratch;
      const char *text = wf_field_format (field, launch, &scratch);

      g_assert (text == NULL || wf_field_parse (field, &copy, text, NULL, NULL));
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static WfReadOptions options;
  g_autoptr (WfReader) reader = wf_reader_new (&options);
  g_autoptr (WfLaunchList) list = NULL;
  g_autoptr (GError) error = NULL;

  if (options.catalog == NULL)
    {
      options.catalog = wf_catalog_new ();
      g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    }
  wf_reader_begin (reader, "input");
  if (fuzz_read (reader, (const char *)data, size, &error))
    list = wf_reader_finish (reader, &error);

  g_assert ((list == NULL) == g_error_matches (error, WF_ERROR, WF_ERROR_INPUT));
  if (error != NULL)
    check_text (error->message);
  for (guint i = 0; list != NULL && i < wf_launch_list_get_length (list); i++)
    check_kernel (wf_launch_list_get (list, i));
  for (guint i = 0; list != NULL && i < wf_launch_list_get_n_warnings (list); i++)
    check_text (wf_launch_list_get_warning (list, i)->text);
  return 0;
}
