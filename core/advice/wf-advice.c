#include "advice/wf-advice.h"

#include "advice/wf-notes.h"
#include "advice/wf-suggestions.h"

GArray *
wf_advice_list_new_of (const WfRow *row, guint rules)
{
  GArray *list = wf_findings_new ();

  wf_problems_add (list, row, rules);
  wf_suggestions_add (list, row, rules);
  if (row->evaluated && (rules & 1U << WF_RULE_NOTE))
    wf_notes_add (list, row);
  return list;
}

GArray *
wf_advice_list_new (const WfRow *row)
{
  return wf_advice_list_new_of (row, G_MAXUINT);
}
