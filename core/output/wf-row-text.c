#include "output/wf-row-text.h"

#include <math.h>

/* Kernel names from libraries can fill a whole line, so they are abridged to this length. */
#define MAX_LABEL_CHARS 60

char *
wf_row_dup_short_label (const WfRow *row)
{
  return wf_label_dup_abridged (wf_row_find_label (row), MAX_LABEL_CHARS);
}

WfWord
wf_word_share (double percent)
{
  return percent < 0.05 ? (WfWord){ "<0.1%" } : wf_word_percent (percent);
}

void
wf_table_add_share (WfTable *table, double percent)
{
  wf_table_add (table, isnan (percent) ? NULL : wf_word_share (percent).text);
}

void
wf_table_add_arch (WfTable *table, const WfRow *row)
{
  const char *code = row->launch->build.arch;
  const char *target = row->target.arch != NULL ? row->target.arch->name : NULL;

  if (code != NULL && target != NULL && !g_str_has_prefix (code, target))
    wf_table_add_printf (table, "%s on %s", code, target);
  else
    wf_table_add (table, code != NULL ? code : target);
}

void
wf_table_add_threads (WfTable *table, const WfRow *row)
{
  if (wf_row_is_at_example (row))
    wf_table_add_printf (table, "(%s)", WF_COUNT (row->demand.threads));
  else
    wf_table_add (table, row->launch->config.threads != WF_UNKNOWN
                             ? WF_COUNT (row->launch->config.threads)
                             : "");
}

WfWord
wf_row_format_occupancy (const WfRow *row)
{
  const char *failure = wf_row_get_failure_label (row);
  WfWord word;

  if (failure != NULL && wf_row_launches (row))
    {
      g_snprintf (word.text, sizeof word.text, "%s (~%s)", failure,
                  WF_PERCENT (wf_row_get_percent (row)));
      return word;
    }
  g_snprintf (word.text, sizeof word.text, "%s%s", row->fit != WF_FIT_RUNS ? "~" : "",
              !row->evaluated   ? "–"
              : failure != NULL ? failure
                                : WF_PERCENT (wf_row_get_percent (row)));
  return word;
}
