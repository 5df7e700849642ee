#include "widgets/wf-target-popover.h"

#include "widgets/wf-widget.h"

#include <string.h>

struct _WfTargetPopover
{
  GtkPopover parent_instance;
  GtkEditable *search;
  GtkStringList *labels;
  GtkSingleSelection *selection;

  WfDocument *document;
  GArray *targets; /* Of WfTarget, one for each label. */
};

G_DEFINE_FINAL_TYPE (WfTargetPopover, wf_target_popover, GTK_TYPE_POPOVER)

/* Each word of the query may match anywhere in the label, ignoring spaces: "rtx4090", "h100
 * pcie". */
static gboolean
matches (const char *label, const char *query)
{
  g_autofree char *key = wf_text_dup_key (label);
  g_auto (GStrv) words = g_strsplit (query, " ", -1);

  for (gsize i = 0; words[i] != NULL; i++)
    {
      g_autofree char *word = wf_text_dup_key (words[i]);

      if (strstr (key, word) == NULL)
        return FALSE;
    }
  return TRUE;
}

static char *
dup_label (WfTarget target)
{
  if (target.arch == NULL)
    return g_strdup ("As compiled");
  if (target.gpu != NULL)
    return g_strdup_printf ("%s · %s", target.gpu, target.arch->name);
  return g_strdup_printf ("%s · %s%s", target.arch->name, target.arch->family,
                          target.arch->provisional ? " (provisional)" : "");
}

static void
offer (const WfTargetPopover *self, GPtrArray *labels, WfTarget target)
{
  g_autofree char *label = dup_label (target);

  if (matches (label, gtk_editable_get_text (self->search)))
    {
      g_array_append_val (self->targets, target);
      g_ptr_array_add (labels, g_steal_pointer (&label));
    }
}

/* The position of the GPU that the command line would choose for the query. So "rtx 3090" selects
 * the 3090, not the 3090 Ti that is listed above it. */
static guint
find_meant (const WfTargetPopover *self, const WfCatalog *catalog)
{
  WfTarget meant;

  if (wf_catalog_find_gpu (catalog, gtk_editable_get_text (self->search), &meant, NULL))
    for (guint i = 0; i < self->targets->len; i++)
      if (g_array_index (self->targets, WfTarget, i).gpu == meant.gpu)
        return i;
  return 0;
}

/* The newest come first. */
static void
on_search (WfTargetPopover *self)
{
  const WfCatalog *catalog = wf_document_get_catalog (self->document);
  g_autoptr (GPtrArray) labels = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  g_array_set_size (self->targets, 0);
  offer (self, labels, WF_NO_TARGET);
  for (guint i = wf_catalog_get_n_archs (catalog); i-- > 0;)
    offer (self, labels, (WfTarget){ wf_catalog_get_arch (catalog, i), NULL, WF_UNKNOWN });
  for (guint i = wf_catalog_get_n_gpus (catalog); i-- > 0;)
    {
      const WfGpu *gpu = wf_catalog_get_gpu (catalog, i);

      offer (self, labels,
             (WfTarget){ wf_catalog_lookup (catalog, gpu->cc), gpu->name, gpu->sm_count });
    }
  wf_string_list_set (self->labels, labels);
  gtk_single_selection_set_selected (self->selection, find_meant (self, catalog));
}

static void
on_chosen (WfTargetPopover *self, guint position)
{
  if (position >= self->targets->len)
    return;
  gtk_popover_popdown (GTK_POPOVER (self));
  wf_document_set_target (self->document, g_array_index (self->targets, WfTarget, position));
}

static void
on_enter (WfTargetPopover *self)
{
  on_chosen (self, gtk_single_selection_get_selected (self->selection));
}

static void
on_shown (WfTargetPopover *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
  gtk_editable_select_region (self->search, 0, -1);
}

static void
wf_target_popover_finalize (GObject *object)
{
  g_array_unref (WF_TARGET_POPOVER (object)->targets);
  G_OBJECT_CLASS (wf_target_popover_parent_class)->finalize (object);
}

static void
wf_target_popover_class_init (WfTargetPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = wf_target_popover_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               WF_RESOURCE ("widgets/wf-target-popover.ui"));
  gtk_widget_class_bind_template_child (widget_class, WfTargetPopover, search);
  gtk_widget_class_bind_template_child (widget_class, WfTargetPopover, labels);
  gtk_widget_class_bind_template_child (widget_class, WfTargetPopover, selection);
  gtk_widget_class_bind_template_callback (widget_class, on_search);
  gtk_widget_class_bind_template_callback (widget_class, on_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_enter);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
wf_target_popover_init (WfTargetPopover *self)
{
  self->targets = g_array_new (FALSE, FALSE, sizeof (WfTarget));
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
wf_target_popover_new (WfDocument *document)
{
  WfTargetPopover *self = g_object_new (WF_TYPE_TARGET_POPOVER, NULL);

  self->document = document;
  on_search (self);
  return GTK_WIDGET (self);
}
