#include "fuzz.h"
#include "input/log/wf-log.h"

#include <string.h>

gboolean
fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  g_autofree char *text = g_utf8_make_valid (bytes, (gssize)length);

  return wf_log_read (reader, text, strlen (text), error);
}
