#include "document/wf-watch.h"

#define SETTLE_MS 400

struct _WfWatch
{
  GObject parent_instance;
  GPtrArray *monitors;
  guint timer;
};

G_DEFINE_FINAL_TYPE (WfWatch, wf_watch, G_TYPE_OBJECT)

static guint settled_signal;

static void
wf_watch_finalize (GObject *object)
{
  WfWatch *self = WF_WATCH (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_ptr_array_unref (self->monitors);
  G_OBJECT_CLASS (wf_watch_parent_class)->finalize (object);
}

static void
wf_watch_class_init (WfWatchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_watch_finalize;
  settled_signal = g_signal_new ("settled", WF_TYPE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
wf_watch_init (WfWatch *self)
{
  self->monitors = g_ptr_array_new_with_free_func (g_object_unref);
}

static gboolean
on_settled (gpointer data)
{
  WfWatch *self = data;

  self->timer = 0;
  g_signal_emit (self, settled_signal, 0);
  return G_SOURCE_REMOVE;
}

static void
on_changed (WfWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event == G_FILE_MONITOR_EVENT_ATTRIBUTE_CHANGED)
    return;
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add (SETTLE_MS, on_settled, self);
}

WfWatch *
wf_watch_new (const char *const *paths)
{
  WfWatch *self = g_object_new (WF_TYPE_WATCH, NULL);

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (GFile) file = g_file_new_for_path (paths[i]);
      GFileMonitor *monitor = g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL);

      /* Where a file system cannot be watched, Reload still works. */
      if (monitor == NULL)
        continue;
      g_file_monitor_set_rate_limit (monitor, SETTLE_MS / 2);
      g_signal_connect_object (monitor, "changed", G_CALLBACK (on_changed), self,
                               G_CONNECT_SWAPPED);
      g_ptr_array_add (self->monitors, monitor);
    }
  return self;
}
