#include "widgets/wf-pane.h"

typedef struct
{
  WfDocument *document;
  gboolean updating;
} WfPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (WfPane, wf_pane, ADW_TYPE_BIN)

static void
wf_pane_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (wf_pane_parent_class)->map (widget);
  wf_pane_update (WF_PANE (widget));
}

static void
wf_pane_finalize (GObject *object)
{
  WfPanePrivate *priv = wf_pane_get_instance_private (WF_PANE (object));

  g_clear_object (&priv->document);
  G_OBJECT_CLASS (wf_pane_parent_class)->finalize (object);
}

static void
wf_pane_class_init (WfPaneClass *klass)
{
  static const char *const watched[] = { "row", NULL };

  G_OBJECT_CLASS (klass)->finalize = wf_pane_finalize;
  GTK_WIDGET_CLASS (klass)->map = wf_pane_map;
  klass->watched = watched;
}

static void
wf_pane_init (WfPane *self)
{
}

static void
on_notify (WfPane *self, GParamSpec *property)
{
  if (g_strv_contains (WF_PANE_GET_CLASS (self)->watched, property->name))
    wf_pane_update (self);
}

WfDocument *
wf_pane_get_document (WfPane *self)
{
  WfPanePrivate *priv = wf_pane_get_instance_private (self);
  GtkRoot *window = gtk_widget_get_root (GTK_WIDGET (self));

  if (priv->document == NULL && window != NULL)
    {
      g_object_get (window, "document", &priv->document, NULL);
      g_signal_connect_object (priv->document, "notify", G_CALLBACK (on_notify), self,
                               G_CONNECT_SWAPPED);
    }
  return priv->document;
}

void
wf_pane_update (WfPane *self)
{
  WfPanePrivate *priv = wf_pane_get_instance_private (self);

  if (priv->updating || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  priv->updating = TRUE;
  WF_PANE_GET_CLASS (self)->update (self, wf_pane_get_document (self));
  priv->updating = FALSE;
}

gboolean
wf_pane_is_updating (WfPane *self)
{
  const WfPanePrivate *priv = wf_pane_get_instance_private (self);

  return priv->updating;
}
