#include "input/profile/wf-lines.h"

#include "input/log/wf-log-clean.h"

#include <string.h>

#define LOOKAHEAD_BYTES 1024

static const char breaks[] = { '\n', WF_SOFT_BREAK, '\0' };

void
wf_lines_init (WfLines *self, const char *text, gsize length)
{
  char *clean = g_strdelimit (wf_log_dup_clean (text, length), "|", ' ');

  *self = (WfLines){ clean, clean, .next_number = 1 };
}

void
wf_lines_clear (WfLines *self)
{
  g_free (self->text);
}

const char *
wf_lines_next (WfLines *self)
{
  char *line = self->next + strspn (self->next, " ");
  char *end = line + strcspn (line, breaks);

  if (*line == '\0')
    return NULL;
  self->number = self->next_number;
  self->next_number += *end == '\n';
  self->next = end + (*end != '\0');
  *end = '\0';
  return g_strchomp (line);
}

int
wf_lines_measure_prefix (const WfLines *self, const char *word)
{
  const char *found = g_strstr_len (self->next, LOOKAHEAD_BYTES, word);
  int n_words = 0;

  for (const char *p = found; p != NULL && p > self->next && strchr (breaks, p[-1]) == NULL; p--)
    n_words += p[-1] != ' ' && (p == found || *p == ' ');
  return n_words;
}

void
wf_profile_set_leniently (WfProfile *profile, const WfLines *lines, WfMetric metric,
                          const char *text, const char *unit)
{
  g_autoptr (GError) error = NULL;

  if (!wf_profile_set (profile, metric, text, unit, &error))
    wf_reader_miss (profile->reader, lines->number, "%s: %s", wf_metric_get_titles (metric)[0],
                    error->message);
}

void
wf_profile_set_group (WfProfile *profile, const WfLines *lines, WfMetric metric,
                      const GMatchInfo *match, const char *group, const char *unit)
{
  g_autofree char *text = g_match_info_fetch_named (match, group);

  if (text != NULL)
    wf_profile_set_leniently (profile, lines, metric, text, unit);
}
