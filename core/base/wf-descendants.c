#include "base/wf-descendants.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

typedef struct
{
  GPid pid, parent;
} Process;

/* The line reads "pid (name) state parent …", and a name may hold anything. */
static GArray *
list_processes (void)
{
  GArray *processes = g_array_new (FALSE, FALSE, sizeof (Process));
  g_autoptr (GDir) folder = g_dir_open ("/proc", 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *path = g_build_filename ("/proc", name, "stat", NULL), *line = NULL;
      const char *rest = g_ascii_isdigit (*name) && g_file_get_contents (path, &line, NULL, NULL)
                             ? strrchr (line, ')')
                             : NULL;

      if (rest != NULL && strlen (rest) > strlen (") S "))
        g_array_append_vals (processes, &(Process){ atoi (name), atoi (rest + strlen (") S ")) },
                             1);
    }
  return processes;
}

void
wf_descendants_signal (GPid pid, int number)
{
  g_autoptr (GArray) processes = list_processes ();
  g_autoptr (GArray) family = g_array_new (FALSE, FALSE, sizeof (GPid));

  g_array_append_val (family, pid);
  for (guint next = 0; next < family->len; next++)
    for (guint i = 0; i < processes->len; i++)
      {
        Process *process = &g_array_index (processes, Process, i);

        if (process->parent != g_array_index (family, GPid, next))
          continue;
        process->parent = 0;
        g_array_append_val (family, process->pid);
        kill (process->pid, number);
      }
}
