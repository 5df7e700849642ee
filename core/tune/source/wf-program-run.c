#include "tune/source/wf-program-run.h"

#include "base/wf-limits.h"
#include "capture/wf-copies-format.h"
#include "capture/wf-typical.h"
#include "kernel/names/wf-demangle.h"
#include "toolchain/wf-scratch.h"

#include <glib/gstdio.h>

/* A later launch may find its answer already in memory. So the first one is taken to be typical
 * unless it does far less than the others. */
#define SLACK 0.5

static void
clear_kernel (WfRunKernel *self)
{
  g_free (self->key);
}

static void
clear_wanted (WfWantedLaunch *self)
{
  g_free (self->folder);
  g_free (self->ptx);
}

GArray *
wf_wanted_launches_new (void)
{
  return wf_array_new (sizeof (WfWantedLaunch), (GDestroyNotify)clear_wanted);
}

WfProgramRun *
wf_program_run_new (char *folder, GArray *wanted)
{
  g_autofree char *whole = g_build_filename (folder, WF_COPIES_WHOLE, NULL);
  struct stat status = { 0 };
  WfProgramRun self
      = { .kernels = wf_array_new (sizeof (WfRunKernel), (GDestroyNotify)clear_kernel),
          .output = g_string_new (NULL),
          .folder = g_steal_pointer (&folder),
          .wanted = wanted != NULL ? g_array_ref (wanted) : wf_wanted_launches_new () };

  g_mkdir (self.folder, 0700);
  g_file_set_contents_full (whole, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
  stat (whole, &status);
  self.start_us = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
  return g_memdup2 (&self, sizeof self);
}

void
wf_program_run_free (WfProgramRun *self)
{
  g_clear_pointer (&self->launches, wf_launch_list_unref);
  g_array_unref (self->kernels);
  g_free (self->ending);
  g_string_free (self->output, TRUE);
  g_array_unref (self->wanted);
  g_clear_pointer (&self->board, wf_board_folder_free);
  wf_folder_remove (self->folder);
  g_free (self->folder);
  g_free (self);
}

static gint64
find_typical (const WfConfiguration *configuration)
{
  const WfLaunchSample typical = wf_configuration_find_typical (configuration, SLACK);
  const WfLaunchSample *first = configuration->samples != NULL
                                    ? &g_array_index (configuration->samples, WfLaunchSample, 0)
                                    : &typical;

  return (first->duration_ns >= typical.duration_ns ? first : &typical)->number_in_kernel;
}

static void
add_configuration (WfRunKernel *kernel, const WfLaunch *launch,
                   const WfConfiguration *configuration)
{
  kernel->n_configurations++;
  kernel->n_launches += configuration->count;
  kernel->time_ns += MAX (launch->timing.time_ns, 0);
  kernel->launches_hash
      += configuration->count * wf_board_hash_configuration (1, &configuration->setup);
  if (kernel->launch != NULL && launch->timing.time_ns <= kernel->launch->timing.time_ns)
    return;
  kernel->launch = launch;
  kernel->typical = find_typical (configuration);
}

static WfRunKernel *
add_kernel (const WfProgramRun *self, const WfLaunch *launch, GHashTable *n_instances)
{
  char *function = wf_launch_dup_function (launch);
  const guint number = GPOINTER_TO_UINT (g_hash_table_lookup (n_instances, function));

  g_array_append_vals (self->kernels, &(WfRunKernel){ g_strdup_printf ("%s %u", function, number) },
                       1);
  g_hash_table_insert (n_instances, function, GUINT_TO_POINTER (number + 1));
  return wf_program_run_get_kernel (self, self->kernels->len - 1);
}

void
wf_program_run_finish (WfProgramRun *self, const WfTrace *trace, const WfLaunchStats *stats)
{
  g_autoptr (GHashTable) n_instances
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint *numbers = g_new0 (guint, stats->names->len + 1);

  self->launches = wf_launch_list_ref (trace->launches);
  self->ending = trace->end == WF_TRACE_ENDED ? wf_trace_dup_ending (trace) : NULL;
  self->is_whole = !wf_trace_is_partial (trace);
  for (guint i = 0; i < stats->configurations->len; i++)
    {
      const WfConfiguration *configuration = stats->configurations->pdata[i];
      const WfLaunch *launch = wf_launch_list_get (self->launches, i);
      guint *number = &numbers[configuration->setup.name];

      self->has_refusals |= wf_launch_was_refused (launch);
      if (wf_launch_was_refused (launch))
        continue;
      self->is_whole &= configuration->setup.has_time != 0;
      add_configuration (*number > 0 ? wf_program_run_get_kernel (self, *number - 1)
                                     : add_kernel (self, launch, n_instances),
                         launch, configuration);
      *number = *number > 0 ? *number : self->kernels->len;
    }
}

char *
wf_run_kernel_dup_name (const WfRunKernel *self)
{
  return wf_name_dup_short (wf_launch_get_title (self->launch), WF_SHOWN_NAME_CHARS);
}

static char *
dup_other_count (const WfRunKernel *kernel, gint64 count, gint64 original_count)
{
  g_autofree char *name = wf_run_kernel_dup_name (kernel);

  return g_strdup_printf ("it launches %s %s in place of %s", name, WF_PLURAL (count, "time"),
                          WF_COUNT (original_count));
}

char *
wf_program_run_align (WfProgramRun *self, const WfProgramRun *original)
{
  const guint n_kernels = self->kernels->len;

  for (guint i = 0; i < original->kernels->len; i++)
    {
      const WfRunKernel *wanted = wf_program_run_get_kernel (original, i);
      WfRunKernel found;
      guint j = i;

      while (j < n_kernels && !g_str_equal (wf_program_run_get_kernel (self, j)->key, wanted->key))
        j++;
      if (j >= n_kernels)
        return dup_other_count (wanted, 0, wanted->n_launches);
      found = *wf_program_run_get_kernel (self, j);
      if (found.n_launches != wanted->n_launches)
        return dup_other_count (wanted, found.n_launches, wanted->n_launches);
      *wf_program_run_get_kernel (self, j) = *wf_program_run_get_kernel (self, i);
      *wf_program_run_get_kernel (self, i) = found;
    }
  if (n_kernels == original->kernels->len)
    return NULL;
  return dup_other_count (wf_program_run_get_kernel (self, n_kernels - 1),
                          wf_program_run_get_kernel (self, n_kernels - 1)->n_launches, 0);
}

void
wf_program_run_merge_times (const WfProgramRun *self, const WfProgramRun *other)
{
  for (guint i = 0; i < self->kernels->len; i++)
    wf_program_run_get_kernel (self, i)->time_ns
        = MIN (wf_program_run_get_kernel (self, i)->time_ns,
               wf_program_run_get_kernel (other, i)->time_ns);
}

double
wf_program_run_sum_ns (const WfProgramRun *run, const gboolean *reaches)
{
  double ns = 0;

  for (guint i = 0; i < run->kernels->len; i++)
    ns += reaches == NULL || reaches[i] ? (double)wf_program_run_get_kernel (run, i)->time_ns : 0;
  return ns;
}
