#include "document/wf-document.h"

#include "document/wf-item-list.h"
#include "document/wf-window-remedies.h"

#include <gtk/gtk.h>

/* What the calculator is judged on until a target is chosen. */
#define CALCULATOR_ARCH "sm_90"

struct _WfDocument
{
  GObject parent_instance;
  const WfCatalog *catalog;
  WfReportOptions options;
  gboolean shows_warps;

  WfUseList *calculator;
  WfUseList *uses, *baseline; /* The baseline is the build before, or NULL. */
  WfSource *source;

  WfReport *report;
  WfItemList *items;
  WfItem *current;
  GtkStringList *launches;
  gboolean is_listing_launches; /* A view's selection moves meanwhile, which is no choice. */

  GPtrArray *what_ifs;
  guint revision, saved_revision;
  WfValidation *results[WF_N_MODES];
};

G_DEFINE_FINAL_TYPE (WfDocument, wf_document, G_TYPE_OBJECT)

typedef enum
{
  PROP_SOURCE = 1,
  PROP_REPORT,
  PROP_KERNELS,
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

/* NULL if the builds share no kernel: then one is not a rebuild of the other. */
static GArray *
dup_changes (const WfDocument *self, const WfReport *report)
{
  g_autoptr (WfReport) before = NULL;
  g_autoptr (GArray) changes = NULL;

  if (self->baseline == NULL)
    return NULL;
  before = wf_report_new (self->baseline, self->catalog, &self->options);
  changes = wf_diff_new (before, report);
  for (guint i = 0; i < report->rows->len; i++)
    if (g_array_index (changes, WfChange, i).kind != WF_CHANGE_ADDED)
      return g_steal_pointer (&changes);
  return NULL;
}

/* NULL if the report has no row for @use, which may be NULL. */
static const WfRow *
find_row (const WfDocument *self, const WfUse *use)
{
  for (guint i = 0; i < self->report->rows->len; i++)
    if (wf_report_get_row (self->report, i)->use == use)
      return wf_report_get_row (self->report, i);
  return NULL;
}

static WfItem *
get_item (const WfDocument *self, guint index)
{
  return wf_item_list_get_items (self->items)->pdata[index];
}

static void
apply_what_ifs (const WfDocument *self)
{
  for (guint i = 0; self->source != NULL && i < self->what_ifs->len; i++)
    {
      const WfWhatIf *what_if = self->what_ifs->pdata[i];
      const WfRow *row = find_row (self, wf_what_if_find_use (what_if, self->uses));

      if (row != NULL)
        wf_item_set_what_if (get_item (self, row->kernel), row, what_if, self->options.target);
    }
}

/* The same use, or else another build of its kernel, or else the kernel in most trouble. */
static const WfRow *
choose_row (const WfDocument *self, const WfWhatIf *former)
{
  const WfRow *same
      = former != NULL ? find_row (self, wf_what_if_find_use (former, self->uses)) : NULL;
  const WfKernel *worst = wf_report_get_kernel (self->report, 0);

  for (guint i = 0; same == NULL && i < self->report->kernels->len; i++)
    {
      const WfKernel *kernel = wf_report_get_kernel (self->report, i);

      if (former != NULL && g_strcmp0 (kernel->rows[0]->use->build.name, former->name) == 0)
        return kernel->rows[0];
      if (wf_kernel_compare_trouble (kernel, worst) < 0)
        worst = kernel;
    }
  return same != NULL ? same : worst->rows[0];
}

static void
make_current (WfDocument *self, WfItem *item)
{
  const WfKernel *kernel = wf_item_get_kernel (item);
  g_auto (GStrv) launches = g_new0 (char *, kernel->n_rows + 1);

  g_object_freeze_notify (G_OBJECT (self));
  if (g_set_object (&self->current, item))
    notify (self, PROP_CURRENT);
  for (guint i = 0; i < kernel->n_rows; i++)
    launches[i] = wf_kernel_dup_launch (kernel, kernel->rows[i]);
  self->is_listing_launches = TRUE;
  gtk_string_list_splice (self->launches, 0,
                          g_list_model_get_n_items (G_LIST_MODEL (self->launches)),
                          (const char *const *)launches);
  self->is_listing_launches = FALSE;
  notify (self, PROP_ROW);
  g_object_thaw_notify (G_OBJECT (self));
}

static void
show_row (WfDocument *self, const WfRow *row)
{
  WfItem *item = get_item (self, row->kernel);
  guint launch = 0;

  while (wf_item_get_kernel (item)->rows[launch] != row)
    launch++;
  wf_item_set_launch (item, launch);
  make_current (self, item);
}

/* With @keeps_place, the kernel on show stays on show if it is still there. */
static void
judge (WfDocument *self, gboolean keeps_place)
{
  const WfArch *target = self->options.target.arch;
  g_autoptr (WfReport) former_report = self->report;
  g_autoptr (WfWhatIf) former
      = keeps_place
            ? wf_what_if_new_for (former_report->uses, wf_item_get_real_row (self->current)->use)
            : NULL;
  g_autoptr (GArray) changes = NULL;

  wf_use_list_get (self->calculator, 0)->build.arch
      = target != NULL ? target->name : CALCULATOR_ARCH;
  self->report = wf_report_new (self->uses, self->catalog, &self->options);
  changes = dup_changes (self, self->report);

  g_object_freeze_notify (G_OBJECT (self));
  wf_item_list_update (self->items, self->report, changes);
  apply_what_ifs (self);
  show_row (self, choose_row (self, former));
  notify (self, PROP_REPORT);
  g_object_thaw_notify (G_OBJECT (self));
}

static void
wf_document_finalize (GObject *object)
{
  WfDocument *self = WF_DOCUMENT (object);

  g_object_unref (self->items);
  g_object_unref (self->current);
  g_object_unref (self->launches);
  g_ptr_array_unref (self->what_ifs);
  wf_report_unref (self->report);
  wf_use_list_unref (self->calculator);
  wf_use_list_unref (self->uses);
  g_clear_pointer (&self->baseline, wf_use_list_unref);
  g_clear_pointer (&self->source, wf_source_unref);
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    g_clear_pointer (&self->results[mode], wf_validation_free);
  G_OBJECT_CLASS (wf_document_parent_class)->finalize (object);
}

static void
wf_document_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  WfDocument *self = WF_DOCUMENT (object);
  const gconstpointer pointers[N_PROPERTIES] = {
    [PROP_SOURCE] = self->source,     [PROP_REPORT] = self->report,
    [PROP_KERNELS] = self->items,     [PROP_CURRENT] = self->current,
    [PROP_LAUNCHES] = self->launches, [PROP_ROW] = wf_document_get_row (self),
    [PROP_RESULTS] = self->results,
  };
  const gboolean flags[N_PROPERTIES] = {
    [PROP_OPT_IN] = self->options.opt_in,
    [PROP_SHOWS_WARPS] = self->shows_warps,
    [PROP_MODIFIED] = wf_document_get_modified (self),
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
  properties[PROP_KERNELS] = g_param_spec_object ("kernels", NULL, NULL, G_TYPE_LIST_MODEL, fixed);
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
  WfUse use;

  wf_use_init (&use);
  use.launch.threads = 256;
  use.build.registers = 48;
  self->calculator = wf_use_list_new ();
  wf_use_list_add (self->calculator, &use);
  self->uses = wf_use_list_ref (self->calculator);
  self->items = g_object_new (WF_TYPE_ITEM_LIST, NULL);
  self->launches = gtk_string_list_new (NULL);
  self->what_ifs = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_what_if_free);
  self->options = (WfReportOptions){ WF_NO_TARGET, .remedies = &wf_window_remedies };
}

WfDocument *
wf_document_new (const WfCatalog *catalog)
{
  WfDocument *self = g_object_new (WF_TYPE_DOCUMENT, NULL);

  self->catalog = catalog;
  judge (self, FALSE);
  return self;
}

const WfCatalog *
wf_document_get_catalog (const WfDocument *self)
{
  return self->catalog;
}

static gboolean
have_same_figures (const WfUseList *a, const WfUseList *b)
{
  if (wf_use_list_get_length (a) != wf_use_list_get_length (b))
    return FALSE;
  for (guint i = 0; i < wf_use_list_get_length (a); i++)
    if (wf_fields_compare (wf_fields_with_role (WF_ROLES_TYPED), wf_use_list_get (a, i),
                           wf_use_list_get (b, i))
        != 0)
      return FALSE;
  return TRUE;
}

void
wf_document_load (WfDocument *self, WfUseList *uses, WfSource *source, WfCompare compare)
{
  g_autoptr (WfUseList) shown = self->uses;
  g_autoptr (WfSource) shown_source = self->source;

  if (compare != WF_COMPARE_WITH_LAST_DIFFERENT || !have_same_figures (shown, uses))
    {
      g_clear_pointer (&self->baseline, wf_use_list_unref);
      if (compare != WF_COMPARE_NEVER && shown_source != NULL)
        self->baseline = wf_use_list_ref (shown);
    }

  self->uses = wf_use_list_ref (uses);
  self->source = source != NULL ? wf_source_ref (source) : NULL;

  g_object_freeze_notify (G_OBJECT (self));
  if (source != shown_source)
    notify (self, PROP_SOURCE);
  judge (self, shown_source != NULL);
  g_object_thaw_notify (G_OBJECT (self));
}

void
wf_document_show_calculator (WfDocument *self)
{
  wf_document_load (self, self->calculator, NULL, WF_COMPARE_NEVER);
}

const WfUse *
wf_document_get_calculator (const WfDocument *self)
{
  return wf_use_list_get (self->calculator, 0);
}

WfSource *
wf_document_get_source (const WfDocument *self)
{
  return self->source;
}

WfReport *
wf_document_get_report (const WfDocument *self)
{
  return self->report;
}

GListModel *
wf_document_get_kernels (const WfDocument *self)
{
  return G_LIST_MODEL (self->items);
}

const GPtrArray *
wf_document_get_items (const WfDocument *self)
{
  return wf_item_list_get_items (self->items);
}

WfItem *
wf_document_get_current (const WfDocument *self)
{
  return self->current;
}

void
wf_document_set_current (WfDocument *self, WfItem *item)
{
  g_return_if_fail (get_item (self, wf_item_get_index (item)) == item);

  if (item != self->current)
    make_current (self, item);
}

GListModel *
wf_document_get_launches (const WfDocument *self)
{
  return G_LIST_MODEL (self->launches);
}

void
wf_document_set_launch (WfDocument *self, guint launch)
{
  if (self->is_listing_launches || launch == wf_item_get_launch (self->current))
    return;
  wf_item_set_launch (self->current, launch);
  notify (self, PROP_ROW);
}

void
wf_document_show_use (WfDocument *self, const WfUse *use)
{
  const WfRow *row = find_row (self, use);

  if (row != NULL)
    show_row (self, row);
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

  if (self->source == NULL)
    g_array_index (builds, WfUse, 0).build.arch = NULL;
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
      judge (self, TRUE);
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
      judge (self, TRUE);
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

static void
set_revisions (WfDocument *self, guint revision, guint saved_revision, gboolean was_modified)
{
  self->revision = revision;
  self->saved_revision = saved_revision;
  if (wf_document_get_modified (self) != was_modified)
    notify (self, PROP_MODIFIED);
}

/* Gives the launch on show @values for @fields, as a what-if; or its real ones if that is NULL. */
static void
try_values (WfDocument *self, WfFields fields, const WfUse *values)
{
  const gboolean was_modified = wf_document_get_modified (self);
  const WfRow *real = wf_item_get_real_row (self->current);
  g_autoptr (WfWhatIf) what_if = wf_what_if_new_for (self->uses, real->use);

  for (guint i = self->what_ifs->len; i-- > 0;)
    {
      const WfWhatIf *earlier = self->what_ifs->pdata[i];

      if (!wf_what_if_has_same_use (what_if, earlier))
        continue;
      what_if->fields = values != NULL ? earlier->fields : earlier->fields & ~fields;
      what_if->values = earlier->values;
      g_ptr_array_remove_index (self->what_ifs, i);
    }
  wf_what_if_add (what_if, values != NULL ? fields : 0, values, real->use);
  wf_item_set_what_if (self->current, real, what_if, self->options.target);
  if (what_if->fields != 0)
    g_ptr_array_add (self->what_ifs, g_steal_pointer (&what_if));

  set_revisions (self, self->revision + 1, self->saved_revision, was_modified);
  notify (self, PROP_ROW);
}

void
wf_document_edit (WfDocument *self, const WfUse *use)
{
  const WfFields fields = wf_fields_compare (wf_fields_with_role (WF_ROLES_FIGURES),
                                             wf_document_get_row (self)->use, use);

  if (fields == 0)
    return;
  if (self->source == NULL)
    {
      wf_fields_copy (fields, use, wf_use_list_get (self->calculator, 0));
      judge (self, TRUE);
    }
  else
    try_values (self, fields, use);
}

void
wf_document_move (WfDocument *self, WfAxis axis, int value)
{
  const WfUse moved = wf_item_get_moved_use (self->current, axis, value);

  wf_document_edit (self, &moved);
}

void
wf_document_reset (WfDocument *self, WfFields fields)
{
  if ((wf_item_get_changed_fields (self->current) & fields) != 0)
    try_values (self, fields, NULL);
}

const GPtrArray *
wf_document_get_what_ifs (const WfDocument *self)
{
  return self->what_ifs;
}

void
wf_document_take_what_ifs (WfDocument *self, GPtrArray *what_ifs)
{
  const gboolean was_modified = wf_document_get_modified (self);

  g_ptr_array_unref (self->what_ifs);
  self->what_ifs = what_ifs;
  judge (self, TRUE);
  set_revisions (self, self->revision + 1, self->saved_revision, was_modified);
}

guint
wf_document_get_revision (const WfDocument *self)
{
  return self->revision;
}

void
wf_document_mark_saved (WfDocument *self, guint revision)
{
  set_revisions (self, self->revision, revision, wf_document_get_modified (self));
}

gboolean
wf_document_get_modified (const WfDocument *self)
{
  return self->what_ifs->len > 0 && self->revision != self->saved_revision;
}

const WfValidation *
wf_document_get_results (const WfDocument *self, WfMode mode)
{
  return self->results[mode];
}

void
wf_document_take_results (WfDocument *self, WfValidation *results)
{
  const WfMode mode = results->mode == WF_MODE_SWEEP ? WF_MODE_LAUNCHES : results->mode;

  g_clear_pointer (&self->results[mode], wf_validation_free);
  self->results[mode] = results;
  notify (self, PROP_RESULTS);
}

void
wf_document_clear_results (WfDocument *self)
{
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    g_clear_pointer (&self->results[mode], wf_validation_free);
  notify (self, PROP_RESULTS);
}
