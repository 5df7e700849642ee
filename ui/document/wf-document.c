#include "document/wf-document.h"

#include "document/wf-document-private.h"
#include "document/wf-window-remedies.h"

/* What the calculator is evaluated on until a target is chosen. */
#define CALCULATOR_ARCH "sm_90"

G_DEFINE_FINAL_TYPE (WfDocument, wf_document, G_TYPE_OBJECT)

typedef enum
{
  PROP_SOURCE = 1,
  PROP_REPORT,
  PROP_CURRENT,
  PROP_ROW,
  PROP_OPT_IN,
  PROP_SHOWS_WARPS,
  PROP_MODIFIED,
  PROP_RESULTS,
  PROP_PATCH,
  N_PROPERTIES,
} Property;

static GParamSpec *properties[N_PROPERTIES];

static void
notify (WfDocument *self, Property property)
{
  g_object_notify_by_pspec (G_OBJECT (self), properties[property]);
}

static void
set_unsaved (WfDocument *self, WfWork unsaved)
{
  const gboolean was_modified = self->unsaved != WF_WORK_NONE;

  self->unsaved = unsaved;
  if ((unsaved != WF_WORK_NONE) != was_modified)
    notify (self, PROP_MODIFIED);
}

static void
mark_changed (WfDocument *self, WfWork work, gboolean is_unsaved)
{
  self->revision++;
  for (int bit = 0; bit < N_WORK_BITS; bit++)
    if (work & 1 << bit)
      self->changed_in[bit] = self->revision;
  set_unsaved (self, is_unsaved ? self->unsaved | work : self->unsaved & ~work);
}

WfItem *
wf_document_ensure_item (const WfDocument *self, guint index)
{
  if (wf_document_find_item (self, index) == NULL)
    g_hash_table_insert (self->items, GUINT_TO_POINTER (index), wf_item_new (self->shown, index));
  return wf_document_find_item (self, index);
}

static void
apply_what_ifs (const WfDocument *self)
{
  for (guint i = 0; wf_document_get_source (self) != NULL && i < self->what_ifs->len; i++)
    {
      const WfRow *row = wf_evaluation_find_row (self->shown, self->what_ifs->pdata[i]);

      if (row != NULL)
        wf_item_set_what_if (wf_document_ensure_item (self, row->kernel), row,
                             self->what_ifs->pdata[i]);
    }
}

static void
keep_place (WfDocument *self)
{
  wf_document_aim_at (
      self, self->shown->input.launches,
      wf_document_get_source (self) != NULL ? wf_document_get_real_row (self)->launch : NULL);
}

static void
show_row (WfDocument *self, const WfRow *row)
{
  WfItem *item = wf_document_ensure_item (self, row->kernel);

  item->launch = 0;
  while (wf_item_get_real_row (item) != row)
    item->launch++;
  g_object_freeze_notify (G_OBJECT (self));
  if (self->current != item)
    notify (self, PROP_CURRENT);
  self->current = item;
  notify (self, PROP_ROW);
  g_object_thaw_notify (G_OBJECT (self));
}

static void
update_patch (WfDocument *self, const WfEvaluationInput *former)
{
  const WfEvaluationInput *input = &self->shown->input;
  json_t *saved = wf_launch_list_get_source_tuning (input->launches);
  const gboolean is_same_work = wf_source_continues (input->source, former->source)
                                || (input->source != NULL && input->source->project != NULL);

  if (saved != NULL ? saved != wf_launch_list_get_source_tuning (former->launches) : !is_same_work)
    wf_document_offer_patch (self, saved);
}

static void
on_evaluated (GObject *object)
{
  WfDocument *self = WF_DOCUMENT (object);
  const WfEvaluation *former = self->shown;

  self->shown = self->evaluator.evaluation;
  self->current = NULL;
  g_hash_table_remove_all (self->items);
  apply_what_ifs (self);

  g_object_freeze_notify (object);
  show_row (self, wf_evaluation_choose_row (self->shown, self->place));
  if (!self->shown->input.is_growing && wf_evaluator_is_done (&self->evaluator))
    keep_place (self);
  if (former != NULL)
    update_patch (self, &former->input);
  if (former != NULL && former->input.source != self->shown->input.source)
    notify (self, PROP_SOURCE);
  notify (self, PROP_REPORT);
  g_object_thaw_notify (object);
}

/* Submits @input with the document's current target and opt-in. */
static void
evaluate (WfDocument *self, WfEvaluationInput input)
{
  const WfArch *target = self->options.target.arch;

  wf_launch_list_get (self->calculator, 0)->build.arch
      = target != NULL ? target->name : CALCULATOR_ARCH;
  input.options = self->options;
  wf_evaluator_submit (&self->evaluator, &input);
}

void
wf_document_evaluate_again (WfDocument *self)
{
  evaluate (self, self->evaluator.input);
}

static void
wf_document_finalize (GObject *object)
{
  WfDocument *self = WF_DOCUMENT (object);

  g_hash_table_unref (self->items);
  g_clear_pointer (&self->place, wf_what_if_free);
  g_ptr_array_unref (self->what_ifs);
  g_clear_pointer (&self->patch, wf_offered_patch_unref);
  wf_launch_list_unref (self->calculator);
  wf_evaluator_clear (&self->evaluator);
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    g_clear_pointer (&self->results[mode], wf_validation_free);
  G_OBJECT_CLASS (wf_document_parent_class)->finalize (object);
}

static void
wf_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  WfDocument *self = WF_DOCUMENT (object);
  const gconstpointer pointers[N_PROPERTIES] = {
    [PROP_SOURCE] = self->shown->input.source,
    [PROP_REPORT] = self->shown->report,
    [PROP_CURRENT] = self->current,
    [PROP_ROW] = wf_document_get_row (self),
    [PROP_RESULTS] = self->results,
    [PROP_PATCH] = self->patch,
  };
  const gboolean flags[N_PROPERTIES] = {
    [PROP_OPT_IN] = self->options.opt_in,
    [PROP_SHOWS_WARPS] = self->shows_warps,
    [PROP_MODIFIED] = self->unsaved != WF_WORK_NONE,
  };

  if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, flags[id]);
  else
    g_value_set_pointer (value, (gpointer)pointers[id]);
}

static void
wf_document_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_OPT_IN)
    wf_document_set_opt_in (WF_DOCUMENT (object), g_value_get_boolean (value));
  else if (id == PROP_SHOWS_WARPS)
    wf_document_set_shows_warps (WF_DOCUMENT (object), g_value_get_boolean (value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
}

static void
wf_document_class_init (WfDocumentClass *klass)
{
  const GParamFlags fixed = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  const GParamFlags settable = fixed | G_PARAM_WRITABLE | G_PARAM_EXPLICIT_NOTIFY;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->finalize = wf_document_finalize;
  object_class->get_property = wf_document_get_property;
  object_class->set_property = wf_document_set_property;

  properties[PROP_SOURCE] = g_param_spec_pointer ("source", NULL, NULL, fixed);
  properties[PROP_REPORT] = g_param_spec_pointer ("report", NULL, NULL, fixed);
  properties[PROP_CURRENT] = g_param_spec_pointer ("current", NULL, NULL, fixed);
  properties[PROP_ROW] = g_param_spec_pointer ("row", NULL, NULL, fixed);
  properties[PROP_OPT_IN] = g_param_spec_boolean ("opt-in", NULL, NULL, FALSE, settable);
  properties[PROP_SHOWS_WARPS] = g_param_spec_boolean ("shows-warps", NULL, NULL, FALSE, settable);
  properties[PROP_MODIFIED] = g_param_spec_boolean ("modified", NULL, NULL, FALSE, fixed);
  properties[PROP_RESULTS] = g_param_spec_pointer ("results", NULL, NULL, fixed);
  properties[PROP_PATCH] = g_param_spec_pointer ("patch", NULL, NULL, fixed);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
wf_document_init (WfDocument *self)
{
  WfLaunch launch;

  wf_launch_init (&launch);
  launch.config.threads = 256;
  launch.build.registers = 48;
  self->calculator = wf_launch_list_new ();
  wf_launch_list_add (self->calculator, &launch);
  self->items = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)wf_item_free);
  self->what_ifs = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_what_if_free);
  self->chosen_target = WF_NO_TARGET;
  self->options = (WfReportOptions){ WF_NO_TARGET, .remedies = &wf_window_remedies };
}

WfDocument *
wf_document_new (const WfCatalog *catalog)
{
  WfDocument *self = g_object_new (WF_TYPE_DOCUMENT, NULL);

  self->evaluator = (WfEvaluator){ G_OBJECT (self), on_evaluated, catalog };
  wf_document_show_calculator (self);
  return self;
}

const WfCatalog *
wf_document_get_catalog (const WfDocument *self)
{
  return self->evaluator.catalog;
}

static void
load (WfDocument *self, WfLaunchList *launches, WfSource *source, WfCompare compare,
      gboolean is_growing)
{
  WfLaunchList *baseline = NULL;

  if (compare == WF_COMPARE_AS_BEFORE)
    baseline = self->evaluator.input.baseline;
  else if (compare == WF_COMPARE_WITH_SHOWN && wf_document_get_source (self) != NULL)
    baseline = self->shown->input.launches;
  evaluate (self, (WfEvaluationInput){ launches, baseline, source, .is_growing = is_growing });
}

void
wf_document_load (WfDocument *self, WfLaunchList *launches, WfSource *source, WfCompare compare)
{
  mark_changed (self, WF_WORK_RUN, FALSE);
  load (self, launches, source, compare, FALSE);
}

void
wf_document_load_part (WfDocument *self, WfLaunchList *launches, WfSource *source,
                       WfCompare compare)
{
  mark_changed (self, WF_WORK_RUN, FALSE);
  load (self, launches, source, compare, TRUE);
}

void
wf_document_load_run (WfDocument *self, WfLaunchList *launches, WfSource *source, WfCompare compare,
                      gboolean is_growing)
{
  mark_changed (self, WF_WORK_RUN, TRUE);
  load (self, launches, source, compare, is_growing);
}

gboolean
wf_document_is_settled (const WfDocument *self)
{
  return self->evaluator.input.launches == self->shown->input.launches;
}

void
wf_document_show_calculator (WfDocument *self)
{
  self->options.target = self->chosen_target;
  wf_document_load (self, self->calculator, NULL, WF_COMPARE_NEVER);
}

const WfLaunch *
wf_document_get_calculator (const WfDocument *self)
{
  return wf_launch_list_get (self->calculator, 0);
}

WfSource *
wf_document_get_source (const WfDocument *self)
{
  return self->shown->input.source;
}

WfSource *
wf_document_get_latest_source (const WfDocument *self)
{
  return self->evaluator.input.source;
}

WfProgram *
wf_document_get_program (const WfDocument *self)
{
  return self->shown->input.source != NULL ? self->shown->input.source->program : NULL;
}

WfLaunchList *
wf_document_get_project (const WfDocument *self)
{
  const WfEvaluationInput *input = &self->shown->input;

  WF_FOREACH_PTR (const WfTranslationUnit, unit, wf_launch_list_get_units (input->launches))
    if (!g_str_has_suffix (unit->path, ".ptx"))
      return input->launches;
  return input->source != NULL ? input->source->project : NULL;
}

WfEvaluation *
wf_document_get_evaluation (const WfDocument *self)
{
  return self->shown;
}

WfReport *
wf_document_get_report (const WfDocument *self)
{
  return self->shown->report;
}

WfItem *
wf_document_find_item (const WfDocument *self, guint index)
{
  return g_hash_table_lookup (self->items, GUINT_TO_POINTER (index));
}

const WfRow *
wf_document_get_tried_row (const WfDocument *self, const WfRow *real)
{
  const WfItem *item = wf_document_find_item (self, real->kernel);

  return item != NULL ? wf_item_get_tried_row (item, real) : real;
}

GPtrArray *
wf_document_dup_rows (const WfDocument *self)
{
  const WfReport *report = self->shown->report;
  GPtrArray *rows = g_ptr_array_new ();

  WF_FOREACH (const WfRow, row, report->rows)
    g_ptr_array_add (rows, (gpointer)wf_document_get_tried_row (self, row));
  return rows;
}

WfItem *
wf_document_get_current (const WfDocument *self)
{
  return self->current;
}

void
wf_document_show_row (WfDocument *self, const WfRow *real)
{
  if (real != wf_document_get_real_row (self))
    show_row (self, real);
  keep_place (self);
}

void
wf_document_show_kernel (WfDocument *self, guint index)
{
  wf_document_show_row (self, wf_item_get_real_row (wf_document_ensure_item (self, index)));
}

void
wf_document_aim_at (WfDocument *self, const WfLaunchList *launches, const WfLaunch *launch)
{
  g_clear_pointer (&self->place, wf_what_if_free);
  self->place = launch != NULL ? wf_what_if_new_for (launches, launch) : NULL;
}

const WfRow *
wf_document_get_row (const WfDocument *self)
{
  return wf_item_get_row (self->current);
}

const WfRow *
wf_document_get_real_row (const WfDocument *self)
{
  return wf_item_get_real_row (self->current);
}

GArray *
wf_document_dup_builds (const WfDocument *self)
{
  GArray *builds = wf_item_dup_builds (self->current);

  if (wf_document_get_source (self) == NULL)
    g_array_index (builds, WfLaunch, 0).build.arch = NULL;
  return builds;
}

WfTarget
wf_document_get_target (const WfDocument *self)
{
  return self->options.target;
}

void
wf_document_set_target (WfDocument *self, WfTarget target)
{
  self->chosen_target = target;
  wf_document_follow_input (self, target);
}

WfTarget
wf_document_get_chosen_target (const WfDocument *self)
{
  return self->chosen_target;
}

void
wf_document_follow_input (WfDocument *self, WfTarget target)
{
  if (target.arch != self->options.target.arch || target.gpu != self->options.target.gpu
      || target.sm_count != self->options.target.sm_count)
    {
      self->options.target = target;
      wf_document_evaluate_again (self);
    }
}

gboolean
wf_document_get_opt_in (const WfDocument *self)
{
  return self->options.opt_in;
}

void
wf_document_set_opt_in (WfDocument *self, gboolean opt_in)
{
  if (opt_in != self->options.opt_in)
    {
      self->options.opt_in = opt_in;
      wf_document_evaluate_again (self);
      notify (self, PROP_OPT_IN);
    }
}

gboolean
wf_document_get_shows_warps (const WfDocument *self)
{
  return self->shows_warps;
}

void
wf_document_set_shows_warps (WfDocument *self, gboolean shows_warps)
{
  if (shows_warps != self->shows_warps)
    {
      self->shows_warps = shows_warps;
      notify (self, PROP_SHOWS_WARPS);
    }
}

void
wf_document_finish_edit (WfDocument *self)
{
  if (self->shown->input.is_growing)
    keep_place (self);
  mark_changed (self, WF_WORK_WHAT_IFS, self->what_ifs->len > 0);
  notify (self, PROP_ROW);
}

const GPtrArray *
wf_document_get_what_ifs (const WfDocument *self)
{
  return self->what_ifs;
}

void
wf_document_take_what_ifs (WfDocument *self, GPtrArray *what_ifs)
{
  g_ptr_array_unref (self->what_ifs);
  self->what_ifs = what_ifs;
  wf_document_evaluate_again (self);
  mark_changed (self, WF_WORK_WHAT_IFS, FALSE);
}

const WfValidation *
wf_document_get_results (const WfDocument *self, WfMode mode)
{
  return self->results[mode];
}

void
wf_document_take_results (WfDocument *self, WfValidation *results, gboolean is_saved)
{
  const WfMode mode = results->mode == WF_MODE_SWEEP ? WF_MODE_LAUNCHES : results->mode;

  g_clear_pointer (&self->results[mode], wf_validation_free);
  self->results[mode] = results;
  mark_changed (self, wf_work_for_results (mode), !is_saved);
  notify (self, PROP_RESULTS);
}

void
wf_document_clear_results (WfDocument *self)
{
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    g_clear_pointer (&self->results[mode], wf_validation_free);
  mark_changed (self, WF_WORK_RESULTS, FALSE);
  notify (self, PROP_RESULTS);
}

WfOfferedPatch *
wf_document_get_patch (const WfDocument *self)
{
  return self->patch;
}

void
wf_document_offer_patch (WfDocument *self, json_t *saved)
{
  if (saved == (self->patch != NULL ? self->patch->saved : NULL))
    return;
  g_clear_pointer (&self->patch, wf_offered_patch_unref);
  self->patch = saved != NULL ? wf_offered_patch_new (saved) : NULL;
  notify (self, PROP_PATCH);
}

WfWork
wf_work_for_results (WfMode mode)
{
  if (mode == WF_MODE_CURVE)
    return WF_WORK_CURVE_RESULTS;
  return mode == WF_MODE_LATENCY ? WF_WORK_LATENCY_RESULTS : WF_WORK_LAUNCH_RESULTS;
}

/* What is saved is what is on show, and that may be behind the run. */
WfRevision
wf_document_get_revision (const WfDocument *self, WfWork work)
{
  return (WfRevision){ wf_document_is_settled (self) ? work : work & ~WF_WORK_RUN, self->revision };
}

void
wf_document_mark_saved (WfDocument *self, WfRevision revision)
{
  for (int bit = 0; bit < N_WORK_BITS; bit++)
    if (self->changed_in[bit] > revision.revision)
      revision.work &= ~(1 << bit);
  set_unsaved (self, self->unsaved & ~revision.work);
}

WfWork
wf_document_get_unsaved (const WfDocument *self)
{
  return self->unsaved;
}
