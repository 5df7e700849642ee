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

/* Whether @bytes start with a match of the regular expression @pattern. */
static inline gboolean
wf_bytes_start_like (const char *bytes, gsize length, const char *pattern)
{
  g_autoptr (GRegex) regex
      = g_regex_new (pattern, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);

  return g_regex_match_full (regex, bytes, (gssize)length, 0, 0, NULL, NULL);
}

static inline gboolean
wf_bytes_have_prefix (const char *bytes, gsize length, const char *prefix)
{
  return length >= strlen (prefix) && memcmp (bytes, prefix, strlen (prefix)) == 0;
}

static inline gboolean
wf_bytes_contain (const char *bytes, gsize length, const char *part)
{
  return memmem (bytes, length, part, strlen (part)) != NULL;
}

/* @parts ends with NULL. */
static inline gboolean
wf_bytes_contain_any (const char *bytes, gsize length, const char *const *parts)
{
  for (; *parts != NULL; parts++)
    if (wf_bytes_contain (bytes, length, *parts))
      return TRUE;
  return FALSE;
}
