#pragma once

#include <glib.h>
#include <string.h>

/* The little-endian number in the @size bytes at @bytes, which need not be aligned. */
static inline guint64
wf_bytes_get_number (const char *bytes, gsize size)
{
  guint64 number = 0;

  memcpy (&number, bytes, size);
  return GUINT64_FROM_LE (number);
}

static inline gboolean
wf_bytes_have_prefix (const char *bytes, gsize length, const char *prefix)
{
  return length >= strlen (prefix) && memcmp (bytes, prefix, strlen (prefix)) == 0;
}
