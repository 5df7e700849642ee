#include "kernel/wf-checksum.h"

#include <string.h>

#define PREFIX "crc32:"

WfWord
wf_checksum_format (guint32 checksum)
{
  WfWord word = { "" };

  if (wf_checksum_is_known (checksum))
    g_snprintf (word.text, sizeof word.text, PREFIX "%08x", checksum);
  return word;
}

guint32
wf_checksum_parse (const char *text)
{
  guint64 checksum = 0;

  if (text != NULL && g_ascii_strncasecmp (text, PREFIX, strlen (PREFIX)) == 0)
    g_ascii_string_to_unsigned (text + strlen (PREFIX), 16, 0, G_MAXUINT32, &checksum, NULL);
  return (guint32)checksum;
}
