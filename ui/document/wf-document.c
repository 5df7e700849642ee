#include "document/wf-document.h"

#include "advice/wf-advice.h"
#include "advice/wf-builds.h"
#include "document/wf-window-remedies.h"

/* What the calculator is judged on until a target is chosen. */
#define CALCULATOR_ARCH "sm_90"

struct _WfDocument
{
  GObject parent_instance;
  const WfCatalog *catalog;
  WfReportOptions options;
  gboolean shows_warps;

  WfKernelList *calculator;
  WfKernelList *kernels, *baseline; /* The baseline is the build before, or NULL. */
  WfSource *source;

  WfReport *report;
  GPtrArray *items;
  WfItem *current;

  GPtrArray *what_ifs;
  guint revision, saved_revision;
  WfValidation *results[WF_N_MODES];
};

G_DEFINE_FINAL_TYPE (WfDocument, wf_document, G_TYPE_OBJECT)

static guint changed_signal;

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

WfItem *
wf_document_find_item (const WfDocument *self, const WfKernel *kernel)
{
  for (guint i = 0; i < self->items->len; i++)
    if (wf_report_get_row (self->report, i)->kernel == kernel)
      return self->items->pdata[i];
  return NULL;
}

static void
apply_what_ifs (const WfDocument *self)
{
  for (guint i = 0; self->source != NULL && i < self->what_ifs->len; i++)
    {
      const WfWhatIf *what_if = self->what_ifs->pdata[i];
      WfItem *item = wf_document_find_item (self, wf_what_if_find_kernel (what_if, self->kernels));

      if (item != NULL)
        wf_item_set_what_if (item, what_if, self->catalog, self->options.target);
    }
}

/* The same record, or else another build of it, or else the kernel in most trouble. */
static WfItem *
choose_current (const WfDocument *self, const WfWhatIf *former)
{
  WfItem *same = former != NULL
                     ? wf_document_find_item (self, wf_what_if_find_kernel (former, self->kernels))
                     : NULL;
  guint worst = 0;

  if (same != NULL)
    return same;
  for (guint i = 0; i < self->items->len; i++)
    {
      const WfRow *row = wf_report_get_row (self->report, i);

      if (former != NULL && g_strcmp0 (row->kernel->name, former->name) == 0)
        return self->items->pdata[i];
      if (wf_row_compare_trouble (row, wf_report_get_row (self->report, worst)) < 0)
        worst = i;
    }
  return self->items->pdata[worst];
}

static void
judge (WfDocument *self)
{
  const WfArch *target = self->options.target.arch;
  g_autoptr (WfWhatIf) former = NULL;
  g_autoptr (GArray) changes = NULL;

  if (self->current != NULL)
    former
        = wf_what_if_new_for (self->report->kernels, wf_item_get_real_row (self->current)->kernel);
  wf_kernel_list_get (self->calculator, 0)->arch = target != NULL ? target->name : CALCULATOR_ARCH;

  g_clear_pointer (&self->items, g_ptr_array_unref);
  g_clear_pointer (&self->report, wf_report_free);
  self->report = wf_report_new (self->kernels, self->catalog, &self->options);
  changes = dup_changes (self, self->report);
  self->items = g_ptr_array_new_full (self->report->rows->len, g_object_unref);
  for (guint i = 0; i < self->report->rows->len; i++)
    g_ptr_array_add (self->items,
                     wf_item_new (self->report, i,
                                  changes != NULL ? &g_array_index (changes, WfChange, i) : NULL));
  apply_what_ifs (self);
  self->current = choose_current (self, former);
  g_signal_emit (self, changed_signal, 0);
}

static void
wf_document_finalize (GObject *object)
{
  WfDocument *self = WF_DOCUMENT (object);

  g_ptr_array_unref (self->items);
  g_ptr_array_unref (self->what_ifs);
  wf_report_free (self->report);
  wf_kernel_list_unref (self->calculator);
  wf_kernel_list_unref (self->kernels);
  g_clear_pointer (&self->baseline, wf_kernel_list_unref);
  g_clear_pointer (&self->source, wf_source_unref);
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    g_clear_pointer (&self->results[mode], wf_validation_free);
  G_OBJECT_CLASS (wf_document_parent_class)->finalize (object);
}

static void
wf_document_class_init (WfDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_document_finalize;
  changed_signal = g_signal_new ("changed", WF_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
wf_document_init (WfDocument *self)
{
  WfKernel kernel;

  wf_kernel_init (&kernel);
  kernel.threads = 256;
  kernel.registers = 48;
  self->calculator = wf_kernel_list_new ();
  wf_kernel_list_add (self->calculator, &kernel);
  self->kernels = wf_kernel_list_ref (self->calculator);
  self->what_ifs = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_what_if_free);
  self->options = (WfReportOptions){ WF_NO_TARGET, .remedies = &wf_window_remedies };
}

WfDocument *
wf_document_new (const WfCatalog *catalog)
{
  WfDocument *self = g_object_new (WF_TYPE_DOCUMENT, NULL);

  self->catalog = catalog;
  judge (self);
  return self;
}

const WfCatalog *
wf_document_get_catalog (const WfDocument *self)
{
  return self->catalog;
}

static gboolean
have_same_figures (const WfKernelList *a, const WfKernelList *b)
{
  if (wf_kernel_list_get_length (a) != wf_kernel_list_get_length (b))
    return FALSE;
  for (guint i = 0; i < wf_kernel_list_get_length (a); i++)
    for (WfField field = 0; field < WF_N_FIELDS; field++)
      if (!wf_field_equal (field, wf_kernel_list_get (a, i), wf_kernel_list_get (b, i)))
        return FALSE;
  return TRUE;
}

void
wf_document_load (WfDocument *self, WfKernelList *kernels, WfSource *source, WfCompare compare)
{
  g_autoptr (WfKernelList) shown = self->kernels;
  g_autoptr (WfSource) shown_source = self->source;

  if (compare != WF_COMPARE_WITH_LAST_DIFFERENT || !have_same_figures (shown, kernels))
    {
      g_clear_pointer (&self->baseline, wf_kernel_list_unref);
      if (compare != WF_COMPARE_NEVER && shown_source != NULL)
        self->baseline = wf_kernel_list_ref (shown);
    }
  if (shown_source == NULL)
    self->current = NULL;
  self->kernels = wf_kernel_list_ref (kernels);
  self->source = source != NULL ? wf_source_ref (source) : NULL;
  judge (self);
}

void
wf_document_show_calculator (WfDocument *self)
{
  wf_document_load (self, self->calculator, NULL, WF_COMPARE_NEVER);
}

const WfKernel *
wf_document_get_calculator (const WfDocument *self)
{
  return wf_kernel_list_get (self->calculator, 0);
}

WfSource *
wf_document_get_source (const WfDocument *self)
{
  return self->source;
}

const WfReport *
wf_document_get_report (const WfDocument *self)
{
  return self->report;
}

GPtrArray *
wf_document_get_items (const WfDocument *self)
{
  return self->items;
}

WfItem *
wf_document_get_current (const WfDocument *self)
{
  return self->current;
}

void
wf_document_set_current (WfDocument *self, WfItem *item)
{
  g_return_if_fail (wf_item_get_index (item) < self->items->len
                    && self->items->pdata[wf_item_get_index (item)] == item);

  if (item != self->current)
    {
      self->current = item;
      g_signal_emit (self, changed_signal, 0);
    }
}

const WfRow *
wf_document_get_row (const WfDocument *self)
{
  return wf_item_get_row (self->current);
}

GArray *
wf_document_dup_builds (const WfDocument *self)
{
  const WfKernel *tried = wf_document_get_row (self)->kernel;
  const guint launch_fields = wf_item_get_changed_fields (self->current) & ~WF_COMPILED_FIELDS;
  g_autoptr (GPtrArray) real
      = wf_builds_new (self->kernels, wf_item_get_real_row (self->current)->kernel);
  GArray *builds = g_array_sized_new (FALSE, FALSE, sizeof (WfKernel), real->len);

  for (guint i = 0; i < real->len; i++)
    {
      WfKernel build = i == 0 ? *tried : *(const WfKernel *)real->pdata[i];

      wf_fields_copy (launch_fields, tried, &build);
      if (self->source == NULL)
        build.arch = NULL;
      g_array_append_val (builds, build);
    }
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
      judge (self);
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
      judge (self);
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
      g_signal_emit (self, changed_signal, 0);
    }
}

static void
store_what_if (WfDocument *self, const WfKernel *kernel)
{
  const WfKernel *real = wf_item_get_real_row (self->current)->kernel;
  g_autoptr (WfWhatIf) what_if = wf_what_if_new_for (self->kernels, real);

  what_if->fields = wf_fields_compare (real, kernel);
  wf_fields_copy (what_if->fields, kernel, &what_if->values);
  wf_item_set_what_if (self->current, what_if, self->catalog, self->options.target);

  for (guint i = self->what_ifs->len; i-- > 0;)
    if (wf_what_if_has_same_kernel (what_if, self->what_ifs->pdata[i]))
      g_ptr_array_remove_index (self->what_ifs, i);
  if (what_if->fields != 0)
    g_ptr_array_add (self->what_ifs, g_steal_pointer (&what_if));
  self->revision++;
}

void
wf_document_edit (WfDocument *self, const WfKernel *kernel)
{
  const guint fields = wf_fields_compare (wf_document_get_row (self)->kernel, kernel);

  if (fields == 0)
    return;
  if (self->source == NULL)
    {
      wf_fields_copy (fields, kernel, wf_kernel_list_get (self->calculator, 0));
      judge (self);
    }
  else
    {
      store_what_if (self, kernel);
      g_signal_emit (self, changed_signal, 0);
    }
}

void
wf_document_move (WfDocument *self, WfAxis axis, int value)
{
  const WfRow *row = wf_document_get_row (self);
  const WfKernel *real = wf_item_get_real_row (self->current)->kernel;
  WfKernel kernel = *row->kernel;

  if (!row->judged || wf_demand_get (&row->demand, axis) == value)
    return;

  /* An unstated block size follows the recommendation, which would take the point off its curve. */
  kernel.threads = wf_row_get_threads (row);

  /* A drag down through the static size and up again must give that size back. */
  if (axis == WF_AXIS_SHARED)
    {
      kernel.static_smem = MAX (kernel.static_smem, real->static_smem);
      kernel.smem_per_thread = MAX (kernel.smem_per_thread, real->smem_per_thread);
      kernel.dynamic_smem = real->dynamic_smem;
    }
  wf_kernel_move (&kernel, row->demand.threads, axis, value);
  wf_document_edit (self, &kernel);
}

void
wf_document_reset (WfDocument *self, guint fields)
{
  WfKernel kernel = *wf_document_get_row (self)->kernel;

  wf_fields_copy (fields, wf_item_get_real_row (self->current)->kernel, &kernel);
  wf_document_edit (self, &kernel);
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
  self->revision++;
  judge (self);
}

guint
wf_document_get_revision (const WfDocument *self)
{
  return self->revision;
}

void
wf_document_mark_saved (WfDocument *self, guint revision)
{
  self->saved_revision = revision;
  g_signal_emit (self, changed_signal, 0);
}

gboolean
wf_document_has_unsaved_what_ifs (const WfDocument *self)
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
  g_signal_emit (self, changed_signal, 0);
}

void
wf_document_clear_results (WfDocument *self)
{
  for (WfMode mode = 0; mode < WF_N_MODES; mode++)
    g_clear_pointer (&self->results[mode], wf_validation_free);
  g_signal_emit (self, changed_signal, 0);
}
