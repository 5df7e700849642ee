#include "advice/wf-finding.h"

#include "kernel/names/wf-demangle.h"

static const struct
{
  const char *id, *label;
  WfFindingSeverity severity;
} rules[] = {
  [WF_RULE_CANNOT_LAUNCH] = { "cannot_launch", "cannot launch", WF_FINDING_ERROR },
  [WF_RULE_CANNOT_LOAD] = { "cannot_load", "cannot load", WF_FINDING_ERROR },
  [WF_RULE_NEEDS_OPT_IN] = { "needs_opt_in", "needs opt-in", WF_FINDING_WARNING },
  [WF_RULE_SPILLS] = { "spills", "spills", WF_FINDING_WARNING },
  [WF_RULE_PARTIAL_WARP] = { "partial_warp", "partial warp", WF_FINDING_WARNING },
  [WF_RULE_IDLE_SMS] = { "idle_sms", "idle SMs", WF_FINDING_WARNING },
  [WF_RULE_SMALL_GRID] = { "small_grid", "small grid", WF_FINDING_WARNING },
  [WF_RULE_THIN_WAVE] = { "thin_wave", "thin last wave", WF_FINDING_WARNING },
  [WF_RULE_RANK_IMBALANCE] = { "rank_imbalance", "rank imbalance", WF_FINDING_WARNING },
  [WF_RULE_COMPILER] = { "compiler_warning", "compiler warning", WF_FINDING_WARNING },
  [WF_RULE_RECOMMENDATION] = { "recommendation", "block size", WF_FINDING_ADVICE },
  [WF_RULE_NEXT_STEP] = { "next_step", "next step", WF_FINDING_ADVICE },
  [WF_RULE_SLACK] = { "slack", "slack", WF_FINDING_NOTE },
  [WF_RULE_GRID] = { "grid", "grid", WF_FINDING_NOTE },
  [WF_RULE_STACK] = { "stack", "stack frame", WF_FINDING_NOTE },
  [WF_RULE_NOTE] = { "note", "note", WF_FINDING_NOTE },
};

const char *
wf_rule_get_id (WfRule rule)
{
  return rules[rule].id;
}

const char *
wf_rule_get_label (WfRule rule)
{
  return rules[rule].label;
}

WfFindingSeverity
wf_rule_get_severity (WfRule rule)
{
  return rules[rule].severity;
}

const char *
wf_finding_severity_get_key (WfFindingSeverity severity)
{
  static const char *const keys[] = { "error", "warning", "advice", "note" };

  return keys[severity];
}

WfFinding
wf_finding_copy (const WfFinding *self)
{
  WfFinding copy = *self;

  copy.text = g_strdup (self->text);
  copy.code = g_strdup (self->code);
  return copy;
}

void
wf_finding_clear (WfFinding *self)
{
  g_clear_pointer (&self->text, g_free);
  g_clear_pointer (&self->code, g_free);
}

GArray *
wf_findings_new (void)
{
  return wf_array_new (sizeof (WfFinding), (GDestroyNotify)wf_finding_clear);
}

WfFinding *
wf_finding_add (GArray *list, const WfRow *row, WfRule rule, const char *format, ...)
{
  WfFinding finding = { rule, wf_rule_get_severity (rule), wf_launch_get_place (row->launch) };
  va_list args;

  va_start (args, format);
  finding.text = g_strdup_vprintf (format, args);
  va_end (args);
  g_array_append_val (list, finding);
  return &g_array_index (list, WfFinding, list->len - 1);
}

void
wf_finding_offer (WfFinding *finding, const WfRow *row, const WfLaunch *what_if)
{
  WfDemand demand;

  /* The advice was worked out at the row's block size. If the input states none, that size is fixed
   * here, because the what-if could otherwise be given a different recommendation. */
  finding->what_if = *what_if;
  if (what_if->config.threads == WF_UNKNOWN && wf_row_launches (row))
    finding->what_if.config.threads = row->demand.threads;

  demand = wf_launch_get_demand (&finding->what_if);
  if (demand.threads == 0)
    demand.threads = wf_recommend (&row->target, what_if, row->opt_in).default_threads;
  finding->promised_blocks = wf_occupancy_blocks (row->target.arch, &demand);
}

void
wf_finding_offer_threads (WfFinding *finding, const WfRow *row, int threads)
{
  const WfShape block = wf_row_find_block (row, threads);
  WfLaunch what_if = *row->launch;

  what_if.config.threads = threads;
  what_if.config.block_shape = wf_shape_count_axes (block) > 1 ? block : (WfShape){ 0 };
  wf_finding_offer (finding, row, &what_if);
}

void
wf_findings_add_remedies (GArray *list, const WfRemedies *remedies)
{
  WF_FOREACH (WfFinding, finding, list)
    {
      g_autofree char *text = finding->text;

      finding->text = wf_remedies_dup_text (remedies, finding->remedy, text);
    }
}

char *
wf_row_dup_source_name (const WfRow *row)
{
  g_autofree char *name = NULL;

  if (row->launch->build.name == NULL)
    return g_strdup ("kernel");
  name = wf_name_dup_parts (wf_launch_get_title (row->launch), WF_NAME_SCOPES | WF_NAME_TEMPLATES);
  return wf_text_dup_line (name, G_MAXINT);
}
