#include "document/wf-item.h"

#include "model/wf-demangle.h"

#define MAX_NAME_CHARS 120

typedef struct
{
  WfKernel kernel;
  WfRow row;
} Trial;

struct _WfItem
{
  GObject parent_instance;
  WfKernelList *kernels;
  guint index;
  WfRow real;
  Trial *trial; /* NULL without a what-if. */
  WfChangeKind change;
  char *change_text, *short_name;
};

G_DEFINE_FINAL_TYPE (WfItem, wf_item, G_TYPE_OBJECT)

static guint changed_signal;

static void
wf_item_finalize (GObject *object)
{
  const WfItem *self = WF_ITEM (object);

  wf_kernel_list_unref (self->kernels);
  g_free (self->trial);
  g_free (self->change_text);
  g_free (self->short_name);
  G_OBJECT_CLASS (wf_item_parent_class)->finalize (object);
}

static void
wf_item_class_init (WfItemClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_item_finalize;
  changed_signal = g_signal_new ("changed", WF_TYPE_ITEM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
wf_item_init (WfItem *self)
{
  self->change = WF_CHANGE_NONE;
}

WfItem *
wf_item_new (const WfReport *report, guint index, const WfChange *change)
{
  WfItem *self = g_object_new (WF_TYPE_ITEM, NULL);

  self->kernels = wf_kernel_list_ref (report->kernels);
  self->index = index;
  self->real = *wf_report_get_row (report, index);
  if (change != NULL && change->kind != WF_CHANGE_NONE)
    {
      self->change = change->kind;
      self->change_text = wf_change_dup_text (change);
    }
  return self;
}

guint
wf_item_get_index (const WfItem *self)
{
  return self->index;
}

const WfRow *
wf_item_get_row (const WfItem *self)
{
  return self->trial != NULL ? &self->trial->row : &self->real;
}

const WfRow *
wf_item_get_real_row (const WfItem *self)
{
  return &self->real;
}

void
wf_item_set_what_if (WfItem *self, const WfWhatIf *what_if, const WfCatalog *catalog,
                     WfTarget target)
{
  g_clear_pointer (&self->trial, g_free);
  if (what_if->fields != 0)
    {
      Trial *trial = self->trial = g_new (Trial, 1);

      trial->kernel = *self->real.kernel;
      wf_fields_copy (what_if->fields, &what_if->values, &trial->kernel);
      trial->row = wf_row_judge (&trial->kernel, catalog, target, self->real.opt_in);

      /* The size that suits every architecture does not depend on the size being tried. */
      if (what_if->fields == 1U << WF_FIELD_THREADS)
        trial->row.safe_threads = self->real.safe_threads;
    }
  g_signal_emit (self, changed_signal, 0);
}

guint
wf_item_get_changed_fields (const WfItem *self)
{
  return self->trial != NULL ? wf_fields_compare (self->real.kernel, &self->trial->kernel) : 0;
}

const char *
wf_item_get_short_name (WfItem *self)
{
  if (self->short_name == NULL)
    self->short_name = wf_name_dup_short (wf_kernel_get_title (self->real.kernel), MAX_NAME_CHARS);
  return self->short_name;
}

WfChangeKind
wf_item_get_change (const WfItem *self)
{
  return self->change;
}

const char *
wf_item_get_change_text (const WfItem *self)
{
  return self->change_text;
}
