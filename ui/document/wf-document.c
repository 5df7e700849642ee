#include "document/wf-document.h"

#include "advice/wf-builds.h"
#include "document/wf-evaluator.h"
#include "document/wf-window-remedies.h"

/* What the calculator is evaluated on until a target is chosen. */
#define CALCULATOR_ARCH "sm_90"

/* Each launch gets a what-if of its own, and finding one takes linear time. */
#define MAX_VOUCHED_LAUNCHES 1024

#define N_WORK_BITS 5
G_STATIC_ASSERT (WF_WORK_ALL == (1 << N_WORK_BITS) - 1);

struct _WfDocument
{
  GObject parent_instance;
  const WfCatalog *catalog;
  gboolean shows_warps;
  WfLaunchList *calculator;

  WfReportOptions options;
  WfEvaluator *evaluator;
  WfEvaluation *shown;
  GHashTable *items; /* By index, for the kernels that were current or have a what-if. */
  WfItem *current;
  WfWhatIf
      *place; /* The launch to show after the next evaluating; NULL for the one in most trouble. */
  GtkStringList *launches;
  /* While `launches` is refilled, a view's selection changes by itself and must be ignored. */
  gboolean is_listing_launches;

  GPtrArray *what_ifs;
  WfValidation *results[WF_N_MODES];

  WfWork unsaved;
  guint revision, changed_in[N_WORK_BITS];
};

G_DEFINE_FINAL_TYPE (WfDocument, wf_document, G_TYPE_OBJECT)

typedef enum
{
  PROP_SOURCE = 1,
  PROP_REPORT,
  PROP_CURRENT,
  PROP_LAUNCHES,
  PROP_ROW,
  PROP_OPT_IN,
  PROP_SHOWS_WARPS,
  PROP_MODIFIED,
  PROP_RESULTS,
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

static WfLaunchList *
get_launches (const WfDocument *self)
{
  return self->shown->asked.launches;
}

static WfItem *
get_item (const WfDocument *self, guint index)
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
        wf_item_set_what_if (get_item (self, row->kernel), row, self->what_ifs->pdata[i]);
    }
}

static void
keep_place (WfDocument *self)
{
  wf_document_aim_at (
      self, get_launches (self),
      wf_document_get_source (self) != NULL ? wf_item_get_real_row (self->current)->launch : NULL);
}

/* Refills the list of the current kernel's launches from position @first on. */
static void
list_launches (WfDocument *self, guint first)
{
  const WfKernel *kernel = wf_item_get_kernel (self->current);
  const guint n_listed = g_list_model_get_n_items (G_LIST_MODEL (self->launches));
  const guint shown = wf_item_get_launch (self->current);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (guint i = first; i < kernel->n_rows; i++)
    if (i < WF_N_LISTED_LAUNCHES || i == shown)
      g_ptr_array_add (texts, wf_kernel_dup_launch (kernel, kernel->rows[i]));
  self->is_listing_launches = TRUE;
  gtk_string_list_splice (self->launches, first, n_listed - first,
                          (const char *const *)texts->pdata);
  self->is_listing_launches = FALSE;
}

static void
show_row (WfDocument *self, const WfRow *row)
{
  WfItem *item = get_item (self, row->kernel);
  guint launch = 0;

  while (wf_item_get_kernel (item)->rows[launch] != row)
    launch++;
  wf_item_set_launch (item, launch);
  g_object_freeze_notify (G_OBJECT (self));
  if (g_set_object (&self->current, item))
    {
      list_launches (self, 0);
      notify (self, PROP_CURRENT);
    }
  else if (wf_item_get_kernel (item)->n_rows > WF_N_LISTED_LAUNCHES)
    list_launches (self, WF_N_LISTED_LAUNCHES);
  notify (self, PROP_ROW);
  g_object_thaw_notify (G_OBJECT (self));
}

static void
on_evaluated (WfDocument *self)
{
  g_autoptr (WfEvaluation) former = self->shown;

  self->shown = wf_evaluation_ref (wf_evaluator_get_evaluation (self->evaluator));
  g_hash_table_remove_all (self->items);
  apply_what_ifs (self);

  g_object_freeze_notify (G_OBJECT (self));
  show_row (self, wf_evaluation_choose_row (self->shown, self->place));
  if (!self->shown->asked.is_growing && wf_evaluator_is_done (self->evaluator))
    keep_place (self);
  if (former != NULL && former->asked.source != self->shown->asked.source)
    notify (self, PROP_SOURCE);
  notify (self, PROP_REPORT);
  g_object_thaw_notify (G_OBJECT (self));
}

/* Asks the judge for @asked, using the document's current target and opt-in. */
static void
ask (WfDocument *self, WfEvaluationInput asked)
{
  const WfArch *target = self->options.target.arch;

  wf_launch_list_get (self->calculator, 0)->build.arch
      = target != NULL ? target->name : CALCULATOR_ARCH;
  asked.options = self->options;
  wf_evaluator_submit (self->evaluator, &asked);
}

static void
evaluator (WfDocument *self)
{
  ask (self, *wf_evaluator_get_input (self->evaluator));
}

static void
wf_document_finalize (GObject *object)
{
  WfDocument *self = WF_DOCUMENT (object);

  g_hash_table_unref (self->items);
  g_object_unref (self->current);
  g_object_unref (self->launches);
  g_clear_pointer (&self->place, wf_what_if_free);
  g_ptr_array_unref (self->what_ifs);
  wf_evaluation_unref (self->shown);
  wf_launch_list_unref (self->calculator);
  g_object_unref (self->evaluator);
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    g_clear_pointer (&self->results[mode], wf_validation_free);
  G_OBJECT_CLASS (wf_document_parent_class)->finalize (object);
}

static void
wf_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  WfDocument *self = WF_DOCUMENT (object);
  const gconstpointer pointers[N_PROPERTIES] = {
    [PROP_SOURCE] = self->shown->asked.source,
    [PROP_REPORT] = self->shown->report,
    [PROP_CURRENT] = self->current,
    [PROP_LAUNCHES] = self->launches,
    [PROP_ROW] = wf_document_get_row (self),
    [PROP_RESULTS] = self->results,
  };
  const gboolean flags[N_PROPERTIES] = {
    [PROP_OPT_IN] = self->options.opt_in,
    [PROP_SHOWS_WARPS] = self->shows_warps,
    [PROP_MODIFIED] = self->unsaved != WF_WORK_NONE,
  };

  if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, flags[id]);
  else if (G_VALUE_HOLDS_POINTER (value))
    g_value_set_pointer (value, (gpointer)pointers[id]);
  else
    g_value_set_object (value, (gpointer)pointers[id]);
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
  properties[PROP_CURRENT] = g_param_spec_object ("current", NULL, NULL, WF_TYPE_ITEM, fixed);
  properties[PROP_LAUNCHES]
      = g_param_spec_object ("launches", NULL, NULL, G_TYPE_LIST_MODEL, fixed);
  properties[PROP_ROW] = g_param_spec_pointer ("row", NULL, NULL, fixed);
  properties[PROP_OPT_IN] = g_param_spec_boolean ("opt-in", NULL, NULL, FALSE, settable);
  properties[PROP_SHOWS_WARPS] = g_param_spec_boolean ("shows-warps", NULL, NULL, FALSE, settable);
  properties[PROP_MODIFIED] = g_param_spec_boolean ("modified", NULL, NULL, FALSE, fixed);
  properties[PROP_RESULTS] = g_param_spec_pointer ("results", NULL, NULL, fixed);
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
  self->items = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  self->launches = gtk_string_list_new (NULL);
  self->what_ifs = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_what_if_free);
  self->options = (WfReportOptions){ WF_NO_TARGET, .remedies = &wf_window_remedies };
}

WfDocument *
wf_document_new (const WfCatalog *catalog)
{
  WfDocument *self = g_object_new (WF_TYPE_DOCUMENT, NULL);

  self->catalog = catalog;
  self->evaluator = wf_evaluator_new (catalog);
  g_signal_connect_object (self->evaluator, "evaluated", G_CALLBACK (on_evaluated), self,
                           G_CONNECT_SWAPPED);
  wf_document_show_calculator (self);
  return self;
}

const WfCatalog *
wf_document_get_catalog (const WfDocument *self)
{
  return self->catalog;
}

static void
load (WfDocument *self, WfLaunchList *launches, WfSource *source, WfCompare compare,
      gboolean is_growing)
{
  WfLaunchList *baseline = NULL;

  if (compare == WF_COMPARE_AS_BEFORE)
    baseline = wf_evaluator_get_input (self->evaluator)->baseline;
  else if (compare == WF_COMPARE_WITH_SHOWN && wf_document_get_source (self) != NULL)
    baseline = get_launches (self);
  ask (self, (WfEvaluationInput){ launches, baseline, source, .is_growing = is_growing });
}

void
wf_document_load (WfDocument *self, WfLaunchList *launches, WfSource *source, WfCompare compare)
{
  mark_changed (self, WF_WORK_RUN, FALSE);
  load (self, launches, source, compare, FALSE);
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
  return wf_evaluator_get_input (self->evaluator)->launches == get_launches (self);
}

void
wf_document_show_calculator (WfDocument *self)
{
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
  return self->shown->asked.source;
}

WfSource *
wf_document_get_latest_source (const WfDocument *self)
{
  return wf_evaluator_get_input (self->evaluator)->source;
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

  for (guint i = 0; i < report->rows->len; i++)
    g_ptr_array_add (rows,
                     (gpointer)wf_document_get_tried_row (self, wf_report_get_row (report, i)));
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
  if (real != wf_item_get_real_row (self->current))
    show_row (self, real);
  keep_place (self);
}

void
wf_document_show_kernel (WfDocument *self, guint index)
{
  wf_document_show_row (self, wf_item_get_real_row (get_item (self, index)));
}

void
wf_document_aim_at (WfDocument *self, const WfLaunchList *launches, const WfLaunch *launch)
{
  g_clear_pointer (&self->place, wf_what_if_free);
  self->place = launch != NULL ? wf_what_if_new_for (launches, launch) : NULL;
}

GListModel *
wf_document_get_launches (const WfDocument *self)
{
  return G_LIST_MODEL (self->launches);
}

void
wf_document_set_launch (WfDocument *self, guint launch)
{
  if (!self->is_listing_launches && launch < WF_N_LISTED_LAUNCHES)
    wf_document_show_row (self, wf_item_get_kernel (self->current)->rows[launch]);
}

const WfRow *
wf_document_get_row (const WfDocument *self)
{
  return wf_item_get_row (self->current);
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
  if (target.arch != self->options.target.arch || target.gpu != self->options.target.gpu)
    {
      self->options.target = target;
      evaluator (self);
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
      evaluator (self);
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

/* Sets @fields of @real to @values, as a what-if. If @values is NULL, it restores their real
 * values. */
static void
change_what_if (WfDocument *self, const WfLaunch *real, WfFields fields, const WfLaunch *values,
                gboolean is_typed)
{
  g_autoptr (WfWhatIf) what_if = wf_what_ifs_steal (self->what_ifs, get_launches (self), real);
  const WfRow *row = real == wf_item_get_real_row (self->current)->launch
                         ? wf_item_get_real_row (self->current)
                         : wf_evaluation_find_row (self->shown, what_if);

  if (values == NULL)
    what_if->fields &= ~fields;
  if (fields & WF_FIELD_BIT (WF_FIELD_THREADS))
    what_if->is_typed = is_typed;
  wf_what_if_add (what_if, values != NULL ? fields : 0, values, real);
  if (row != NULL)
    wf_item_set_what_if (get_item (self, row->kernel), row, what_if);
  if (what_if->fields != 0)
    g_ptr_array_add (self->what_ifs, g_steal_pointer (&what_if));
}

static void
finish_change (WfDocument *self)
{
  if (self->shown->asked.is_growing)
    keep_place (self);
  mark_changed (self, WF_WORK_WHAT_IFS, self->what_ifs->len > 0);
  notify (self, PROP_ROW);
}

static void
try_values (WfDocument *self, WfFields fields, const WfLaunch *values, gboolean is_typed)
{
  change_what_if (self, wf_item_get_real_row (self->current)->launch, fields, values, is_typed);
  finish_change (self);
}

void
wf_document_edit (WfDocument *self, const WfLaunch *launch)
{
  const WfFields fields = wf_fields_compare (wf_fields_with_role (WF_ROLES_FIGURES),
                                             wf_document_get_row (self)->launch, launch);

  if (fields == 0)
    return;
  if (wf_document_get_source (self) == NULL)
    {
      wf_fields_copy (fields, launch, wf_launch_list_get (self->calculator, 0));
      evaluator (self);
    }
  else
    try_values (self, fields, launch, FALSE);
}

void
wf_document_state_threads (WfDocument *self, const WfLaunch *launch)
{
  if (wf_document_get_source (self) == NULL)
    wf_document_edit (self, launch);
  else
    try_values (self, WF_FIELD_BIT (WF_FIELD_THREADS), launch, TRUE);
}

void
wf_document_vouch (WfDocument *self, gboolean works_at_any_size)
{
  g_autoptr (GPtrArray) builds
      = wf_builds_new (get_launches (self), wf_item_get_real_row (self->current)->launch);

  for (guint i = 0; i < MIN (builds->len, MAX_VOUCHED_LAUNCHES); i++)
    {
      const WfLaunch *real = builds->pdata[i];
      WfLaunch values = *real;

      if (works_at_any_size || real->config.any_size == TRUE)
        values.config.any_size = works_at_any_size;
      change_what_if (self, real, WF_FIELD_BIT (WF_FIELD_ANY_SIZE), &values, FALSE);
    }
  finish_change (self);
}

void
wf_document_move (WfDocument *self, WfAxis axis, int value)
{
  const WfLaunch moved = wf_item_get_moved_launch (self->current, axis, value);

  wf_document_edit (self, &moved);
}

void
wf_document_reset (WfDocument *self, WfFields fields)
{
  if ((wf_item_get_changed_fields (self->current) & fields) != 0)
    try_values (self, fields, NULL, FALSE);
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
  evaluator (self);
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
