#include "base/wf-descendants.h"

#include "base/wf-arrays.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* The fields of /proc/PID/stat, counted from the one after the name. */
enum
{
  STATE = 0,
  PARENT = 1,
  START_TIME = 19,
};

typedef struct
{
  GPid pid, parent;
  guint64 start_time; /* Distinguishes this process from a later one that reuses its PID. */
} Process;

/* Returns FALSE if the process has ended. Its name, in parentheses, may contain any character, so
 * the fields are found after the last ")". */
static gboolean
read_process (GPid pid, Process *out_process)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", pid), *line = NULL;
  const char *name_end = g_file_get_contents (path, &line, NULL, NULL) ? strrchr (line, ')') : NULL;
  g_auto (GStrv) fields
      = name_end != NULL && name_end[1] == ' ' ? g_strsplit (name_end + 2, " ", -1) : NULL;

  if (fields == NULL || g_strv_length (fields) <= START_TIME || *fields[STATE] == 'Z')
    return FALSE;
  *out_process
      = (Process){ pid, atoi (fields[PARENT]), g_ascii_strtoull (fields[START_TIME], NULL, 10) };
  return TRUE;
}

WfDescendants *
wf_descendants_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (Process));
}

/* Moves the children of @parent out of @others. */
static void
adopt (WfDescendants *self, GArray *others, GPid parent)
{
  for (guint i = others->len; i-- > 0;)
    if (g_array_index (others, Process, i).parent == parent)
      {
        g_array_append_val (self, g_array_index (others, Process, i));
        g_array_remove_index_fast (others, i);
      }
}

void
wf_descendants_gather (WfDescendants *self, GPid pid)
{
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (Process));
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);
  guint next = self->len;
  Process process;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (g_ascii_isdigit (*name) && read_process (atoi (name), &process))
      g_array_append_val (others, process);
  for (adopt (self, others, pid); next < self->len; next++)
    adopt (self, others, g_array_index (self, Process, next).pid);
}

gboolean
wf_descendants_signal (const WfDescendants *self, int number)
{
  gboolean is_any_alive = FALSE;

  WF_FOREACH (const Process, known, self)
    {
      Process now;

      if (read_process (known->pid, &now) && now.start_time == known->start_time)
        is_any_alive |= kill (known->pid, number) == 0;
    }
  return is_any_alive;
}

guint
wf_processes_count_with_variable (const char *item)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);
  guint n = 0;

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename ("/proc", name, "environ", NULL), *items = NULL;
      gsize length;

      n += g_ascii_isdigit (*name) && g_file_get_contents (path, &items, &length, NULL)
           && memmem (items, length, item, strlen (item) + 1) != NULL;
    }
  return n;
}
