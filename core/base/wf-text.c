#include "base/wf-text.h"

#include <math.h>
#include <string.h>

WfWord
wf_word_count (gint64 count)
{
  WfWord word = { { 0 } };
  char digits[24];
  const int length = g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, count);
  char *out = word.text;

  for (int i = 0; i < length; i++)
    {
      if (i > 0 && digits[i - 1] != '-' && (length - i) % 3 == 0)
        *out++ = ',';
      *out++ = digits[i];
    }
  return word;
}

WfWord
wf_word_plural (gint64 count, const char *noun)
{
  WfWord word = wf_word_count (count);

  g_strlcat (word.text, " ", sizeof word.text);
  g_strlcat (word.text, noun, sizeof word.text);
  if (count != 1)
    g_strlcat (word.text, g_str_has_suffix (noun, "ch") ? "es" : "s", sizeof word.text);
  return word;
}

WfWord
wf_word_fixed (double number, int decimals)
{
  const char format[] = { '%', '.', (char)('0' + CLAMP (decimals, 0, 9)), 'f', '\0' };
  WfWord word;

  /* printf rounds an exact half to even, which would turn 3.125 into 3.12. The tiny factor makes it
   * round up. */
  g_ascii_formatd (word.text, sizeof word.text, format, number * (1 + 1e-14));
  return word;
}

WfWord
wf_word_number (double number, int decimals)
{
  WfWord word = wf_word_fixed (number, decimals);
  gsize length;

  if (strchr (word.text, '.') == NULL)
    return word;

  length = strlen (word.text);
  while (word.text[length - 1] == '0')
    length--;
  word.text[word.text[length - 1] == '.' ? length - 1 : length] = '\0';
  return word;
}

WfWord
wf_word_cuda_version (int version)
{
  WfWord word;

  g_snprintf (word.text, sizeof word.text, "%d.%d", version / 1000, version % 1000 / 10);
  return word;
}

WfWord
wf_word_percent (double percent)
{
  WfWord word = wf_word_number (percent, 1);

  g_strlcat (word.text, "%", sizeof word.text);
  return word;
}

/* Each of the four @units is a thousand of the one before. */
static WfWord
format_scaled (double number, const char *const *units)
{
  gsize unit = 0;
  WfWord word;

  for (; number >= 999.5 && unit < 3; unit++)
    number /= 1000;
  word = wf_word_number (number, number < 10 ? 2 : number < 100 ? 1 : 0);
  g_strlcat (word.text, units[unit], sizeof word.text);
  return word;
}

WfWord
wf_word_duration (gint64 ns)
{
  return format_scaled ((double)ns, (const char *const[]){ " ns", " µs", " ms", " s" });
}

WfWord
wf_word_bandwidth (double bytes_per_ns)
{
  return format_scaled (1e6 * bytes_per_ns,
                        (const char *const[]){ " kB/s", " MB/s", " GB/s", " TB/s" });
}

WfWord
wf_word_rough_percent (double percent)
{
  return percent < 1 ? (WfWord){ "under 1%" } : wf_word_percent (round (percent));
}

WfWord
wf_word_headroom (double ratio)
{
  WfWord word = { "next to nothing" };

  if (ratio >= 1.01)
    g_snprintf (word.text, sizeof word.text, "at most %s×",
                WF_NUMBER (ratio, ratio < 2 ? 2 : ratio < 10));
  return word;
}

gsize
wf_text_get_bom_length (const char *bytes, gsize length)
{
  return length >= 3 && memcmp (bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

char *
wf_text_dup_key (const char *text)
{
  char *key = g_malloc (strlen (text) + 1);
  char *out = key;

  for (; *text != '\0'; text++)
    if (g_ascii_isalnum (*text))
      *out++ = g_ascii_tolower (*text);
  *out = '\0';
  return key;
}

char *
wf_text_dup_line (const char *text, gsize max_chars)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  const gsize length = g_utf8_strlen (valid, -1);
  const gsize head = length > max_chars ? max_chars * 2 / 3 : length;
  const gsize tail = length > max_chars ? max_chars - head - 1 : 0;
  GString *line = g_string_new (NULL);
  gsize i = 0;

  for (const char *p = valid; *p != '\0'; p = g_utf8_next_char (p), i++)
    {
      const gunichar c = g_utf8_get_char (p);

      if (i < head || i >= length - tail)
        g_string_append_unichar (line, g_unichar_iscntrl (c) ? ' ' : c);
      else if (i == head)
        g_string_append (line, "…");
    }
  return g_string_free (line, FALSE);
}

guint
wf_text_distance (const char *a, const char *b)
{
  const gsize length = strlen (b);
  g_autofree guint *row = g_new (guint, length + 1);

  for (gsize j = 0; j <= length; j++)
    row[j] = j;
  for (; *a != '\0'; a++)
    {
      guint diagonal = row[0]++;

      for (gsize j = 1; j <= length; j++)
        {
          const guint replaced = diagonal + (*a != b[j - 1]);

          diagonal = row[j];
          row[j] = MIN (replaced, MIN (row[j], row[j - 1]) + 1);
        }
    }
  return row[length];
}

int
wf_text_count_lines (const char *start, const char *end)
{
  int n_lines = 0;

  for (; start < end; start++)
    n_lines += *start == '\n';
  return n_lines;
}

char *
wf_match_dup_group (const GMatchInfo *match, const char *group)
{
  g_autofree char *text = g_match_info_fetch_named (match, group);

  return text != NULL && *text != '\0' ? g_steal_pointer (&text) : NULL;
}

int
wf_texts_compare (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *)a, *(const char *const *)b);
}
