#include "advice/wf-size-advice.h"

#include "advice/wf-shapes.h"
#include "model/wf-field.h"
#include "model/wf-freedom.h"

gboolean
wf_row_hides_guess (const WfRow *row)
{
  return wf_row_is_assumed (row) && wf_build_get_freedom (&row->use->build) == WF_FREEDOM_FIXED;
}

const char *
wf_row_get_basis_label (const WfRow *row)
{
  if (row->recommendation.shortlist[0] == 0)
    return "";
  if (wf_row_is_assumed (row))
    return wf_row_hides_guess (row) ? "written for one size" : "guess";
  return wf_size_basis_get_key (row->recommendation.basis);
}

static void
append_size (GString *text, const WfRow *row, int threads)
{
  const WfRow there = wf_row_at (row, threads);
  const char *lead = row->recommendation.basis == WF_SIZE_ASSUMED ? ", or " : ", as ";

  g_string_append (text, WF_PLURAL (threads, "thread"));
  for (int dimensions = 2; dimensions <= 3; dimensions++)
    {
      const WfShape shape = wf_row_find_shape (row, threads, dimensions);

      if (shape.x == 0)
        continue;
      g_string_append_printf (text, "%s%s", lead, wf_shape_format (shape).text);
      lead = " or ";
    }
  if (threads != row->demand.threads)
    g_string_append_printf (text, " (%s occupancy)", WF_PERCENT (wf_row_get_percent (&there)));
}

static void
append_verdict (GString *text, const WfRow *row)
{
  const WfRecommendation *recommendation = &row->recommendation;
  const int threads = recommendation->shortlist[0];

  if (wf_row_hides_guess (row))
    g_string_append (text, "Written for one size, which the input does not give.");
  else
    {
      g_autofree char *reason = wf_recommendation_dup_reason (recommendation, row->use);
      const gboolean is_open = wf_recommendation_is_open (recommendation);
      const gboolean is_measured = recommendation->basis == WF_SIZE_MEASURED;

      g_string_append (text, is_measured                     ? "Measured: "
                             : is_open                       ? "Recommended: "
                             : recommendation->is_only_guess ? "A guess: "
                                                             : "Keep ");
      append_size (text, row, threads);
      g_string_append_printf (
          text, "%s. %s",
          is_open && wf_row_is_assumed (row) ? ", if the kernel works at any size" : "", reason);
    }
}

static void
append_evidence (GString *text, const WfRow *row)
{
  const WfUse *use = row->use;
  g_autofree char *reason = wf_build_dup_freedom_reason (&use->build);

  if ((use->build.facts & WF_FACT_READ) && row->recommendation.basis != WF_SIZE_REQUIRED
      && row->recommendation.basis != WF_SIZE_MEASURED)
    g_string_append_printf (text, " %s", reason);
  if (row->recommendation.is_only_guess)
    g_string_append (text, " State its threads, or add a launch table or a profile.");
}

static void
append_alternatives (GString *text, const WfRow *row)
{
  const int *sizes = row->recommendation.shortlist;

  if (sizes[2] != 0)
    g_string_append_printf (text, " Also time %d and %d.", MIN (sizes[1], sizes[2]),
                            MAX (sizes[1], sizes[2]));
  else if (sizes[1] != 0)
    g_string_append_printf (text, " Also time %d.", sizes[1]);
  if (row->safe_threads != sizes[0] && row->safe_threads != 0)
    g_string_append_printf (text, " For one size on every architecture in the input, use %d.",
                            row->safe_threads);
}

void
wf_size_advice_add (GArray *list, const WfRow *row)
{
  const int threads = row->recommendation.shortlist[0];
  g_autoptr (GString) text = g_string_new (NULL);
  WfFinding *finding;

  if (threads == 0)
    return;

  append_verdict (text, row);
  append_evidence (text, row);
  if (wf_recommendation_is_open (&row->recommendation))
    append_alternatives (text, row);
  finding = wf_finding_add (list, row, WF_RULE_RECOMMENDATION, "%s", text->str);
  if (threads != row->demand.threads && !row->recommendation.is_only_guess)
    wf_finding_offer_threads (finding, row, threads);
}

const char *
wf_row_get_size_origin (const WfRow *row)
{
  const WfSizeBasis basis = row->recommendation.basis;

  if (row->use->launch.threads != WF_UNKNOWN)
    return row->use->tried_from != WF_UNKNOWN && row->use->tried_from != row->use->launch.threads
               ? "what-if"
               : NULL;
  return basis == WF_SIZE_ASSUMED ? "guess"
         : basis == WF_SIZE_FREE  ? "suggested"
                                  : wf_size_basis_get_key (basis);
}
