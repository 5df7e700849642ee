#include "document/wf-watch.h"

#define SETTLE_MS 400

struct WfWatch
{
  void (*on_settled) (gpointer data);
  gpointer data;
  GHashTable *monitors; /* By path. */
  guint timer;
};

static GHashTable *
new_monitors (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
}

WfWatch *
wf_watch_new (void (*on_settled) (gpointer data), gpointer data)
{
  return g_memdup2 (&(WfWatch){ on_settled, data, new_monitors () }, sizeof (WfWatch));
}

void
wf_watch_free (WfWatch *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  g_hash_table_unref (self->monitors);
  g_free (self);
}

static gboolean
on_timeout (gpointer data)
{
  WfWatch *self = data;

  self->timer = 0;
  self->on_settled (self->data);
  return G_SOURCE_REMOVE;
}

static void
touch (WfWatch *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add (SETTLE_MS, on_timeout, self);
}

static void
on_changed (WfWatch *self, GFile *file, GFile *other, GFileMonitorEvent event)
{
  if (event != G_FILE_MONITOR_EVENT_ATTRIBUTE_CHANGED)
    touch (self);
}

/* Returns NULL if the file system cannot be monitored. The user can still reload by hand. */
static GFileMonitor *
new_monitor (WfWatch *self, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  GFileMonitor *monitor = g_file_monitor (file, G_FILE_MONITOR_NONE, NULL, NULL);

  if (monitor == NULL)
    return NULL;
  g_file_monitor_set_rate_limit (monitor, SETTLE_MS / 2);
  g_signal_connect_swapped (monitor, "changed", G_CALLBACK (on_changed), self);
  return monitor;
}

/* A newly watched path counts as changed, because it may have changed since the caller looked at
 * it. */
void
wf_watch_set_paths (WfWatch *self, const char *const *paths)
{
  g_autoptr (GHashTable) former = self->monitors;

  self->monitors = new_monitors ();
  for (; *paths != NULL; paths++)
    {
      GFileMonitor *kept = g_hash_table_lookup (former, *paths);
      GFileMonitor *monitor = kept != NULL ? g_object_ref (kept) : new_monitor (self, *paths);

      if (monitor != NULL)
        g_hash_table_insert (self->monitors, g_strdup (*paths), monitor);
      if (monitor != NULL && kept == NULL)
        touch (self);
    }
}
