/* From a command's arguments to a report. */

#include "wf-cli.h"

#define MAX_PRINTED_WARNINGS 20

const char *const wf_cli_just_stdin[] = { "-", NULL };

static void
fill_in_flags (const WfCli *self, WfKernelList *kernels)
{
  /* These two set the target, so they are never without effect. */
  guint used = 1U << WF_FIELD_ARCH | 1U << WF_FIELD_GPU;
  WfKernel flags = self->fields;

  flags.name = flags.demangled = wf_kernel_list_intern (kernels, flags.name);
  for (guint i = 0; i < wf_kernel_list_get_length (kernels); i++)
    {
      WfKernel *kernel = wf_kernel_list_get (kernels, i);

      /* Figures from another GPU were not compiled for --arch. */
      flags.arch = kernel->gpu == NULL ? self->fields.arch : NULL;
      used |= wf_kernel_fill (kernel, &flags);
    }

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (self->field_texts[field] != NULL && !(used & 1U << field))
      wf_kernel_list_warn (kernels, NULL, 0,
                           "--%s has no effect, because every kernel states its own",
                           wf_cli_get_flag (field));
}

WfKernelList *
wf_cli_read (WfCli *self, const char *const *paths, GError **error)
{
  WfKernelList *kernels;

  if (paths == NULL || paths[0] == NULL)
    {
      kernels = wf_kernel_list_new ();
      wf_kernel_list_add (kernels, &self->fields);
      return kernels;
    }

  self->read.progress = wf_cli_get_progress ();
  kernels = wf_input_read_paths (paths, &self->read, error);
  if (kernels != NULL)
    fill_in_flags (self, kernels);
  return kernels;
}

gboolean
wf_cli_accept (const WfCli *self, const WfReport *report, GError **error)
{
  const GArray *warnings = report->warnings;

  for (guint i = 0; i < MIN (warnings->len, MAX_PRINTED_WARNINGS); i++)
    {
      g_autofree char *text = wf_warning_dup_text (&g_array_index (warnings, WfWarning, i));

      wf_cli_say ("warning: %s", text);
    }
  if (warnings->len > MAX_PRINTED_WARNINGS)
    wf_cli_say ("%s; --format json lists them all",
                WF_PLURAL (warnings->len - MAX_PRINTED_WARNINGS, "more warning"));

  if (report->rows->len == 0 && self->patterns != NULL)
    return wf_refuse (error, "no kernel matches “%s”. For part of a name, write '*%s*'",
                      self->patterns[0], self->patterns[0]);
  return TRUE;
}

WfReport *
wf_cli_load (WfCli *self, const char *const *paths, GError **error)
{
  g_autoptr (WfKernelList) kernels = wf_cli_read (self, paths, error);
  g_autoptr (WfReport) report
      = kernels != NULL ? wf_report_new (kernels, self->catalog, &self->report) : NULL;

  return report != NULL && wf_cli_accept (self, report, error) ? g_steal_pointer (&report) : NULL;
}
