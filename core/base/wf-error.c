#include "base/wf-error.h"

G_DEFINE_QUARK (warpfit_error, wf_error)

gboolean
wf_refuse (GError **error, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (WF_ERROR, WF_ERROR_INPUT, format, args));
  va_end (args);
  return FALSE;
}
