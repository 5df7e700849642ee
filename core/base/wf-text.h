#pragma once

#include <glib.h>

/* A few characters returned by value, to be used within one expression or held in a variable. */
typedef struct
{
  char text[48];
} WfWord;

/* "1,152", in any locale. */
WfWord wf_word_count (gint64 count);

/* "1 block", "3 blocks", "3 launches". */
WfWord wf_word_plural (gint64 count, const char *noun);

/* "62.5%", "50%". */
WfWord wf_word_percent (double percent);

/* "850 ns", "41.5 µs", "1.2 s": three digits at most. */
WfWord wf_word_duration (gint64 ns);

/* "63%", "under 1%": for a share that is only roughly known. */
WfWord wf_word_rough_percent (double percent);

/* "850 MB/s", "41.5 GB/s", "2.61 TB/s". */
WfWord wf_word_bandwidth (double bytes_per_ns);

/* "next to nothing", "at most 1.25×", "at most 8.3×": for an upper bound on a speedup. */
WfWord wf_word_headroom (double ratio);

/* "13.0" for 13000, as CUDA numbers its versions. */
WfWord wf_word_cuda_version (int version);

/* Both use a decimal point in any locale. The first writes exactly @decimals decimals, and the
 * second drops trailing zeros. */
WfWord wf_word_fixed (double number, int decimals);
WfWord wf_word_number (double number, int decimals);

#define WF_COUNT(count) (wf_word_count (count).text)
#define WF_PLURAL(count, noun) (wf_word_plural (count, noun).text)
#define WF_PERCENT(percent) (wf_word_percent (percent).text)
#define WF_NUMBER(number, decimals) (wf_word_number (number, decimals).text)

/* The size of the UTF-8 byte-order mark that starts @bytes, or 0 without one. */
gsize wf_text_get_bom_length (const char *bytes, gsize length);

/* Counts the newlines from @start up to @end. */
int wf_text_count_lines (const char *start, const char *end);

/* Lower-case letters and digits only, so that "Static SMEM" and "static_smem" compare equal. */
char *wf_text_dup_key (const char *text);

/* @text as one line of valid UTF-8 without control characters, and at most @max_chars long:
 * a longer one loses its middle to an ellipsis. */
char *wf_text_dup_line (const char *text, gsize max_chars);

static inline const char *
wf_text_or_null (const char *text)
{
  return *text != '\0' ? text : NULL;
}

/* The text of a named @group, or NULL if it is empty or took no part in the @match. */
char *wf_match_dup_group (const GMatchInfo *match, const char *group);

/* For sorting a GPtrArray of strings. */
int wf_texts_compare (gconstpointer a, gconstpointer b);

/* The number of single-character edits between two short strings. */
guint wf_text_distance (const char *a, const char *b);
