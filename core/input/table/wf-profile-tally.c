#include "input/table/wf-profile-tally.h"

#include "base/wf-limits.h"
#include "input/wf-row-cells.h"

#include <string.h>

struct WfProfileTally
{
  WfReader *reader;
  GPtrArray *kernels;
  GHashTable *configurations; /* The same kernels, as a set. */
  GHashTable *devices;        /* A WfTarget for each name. */
};

WfProfileTally *
wf_profile_tally_new (WfReader *reader)
{
  WfProfileTally *self = g_new (WfProfileTally, 1);

  self->reader = reader;
  self->kernels = g_ptr_array_new_with_free_func (g_free);
  self->configurations = wf_reader_new_kernel_set ();
  self->devices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
wf_profile_tally_free (WfProfileTally *self)
{
  g_ptr_array_unref (self->kernels);
  g_hash_table_unref (self->configurations);
  g_hash_table_unref (self->devices);
  g_free (self);
}

/* The length of @text without a final " (0)" or " [112]": a device's or a launch's number. */
static gsize
measure_unnumbered (const char *text, const char *brackets)
{
  const char *open = strrchr (text, brackets[0]);
  const gsize n_digits = open != NULL ? strspn (open + 1, "0123456789") : 0;

  return n_digits > 0 && open > text && open[-1] == ' '
                 && g_str_equal (open + 1 + n_digits, brackets + 1)
             ? (gsize)(open - 1 - text)
             : strlen (text);
}

static const WfTarget *
find_device (WfProfileTally *self, const char *device, const WfKernel *launch)
{
  WfTarget *target = g_hash_table_lookup (self->devices, device);
  g_autofree char *name = NULL, *shown = NULL;

  if (target != NULL)
    return target;
  target = g_new (WfTarget, 1);
  *target = WF_NO_TARGET;
  g_hash_table_insert (self->devices, g_strdup (device), target);

  name = g_strndup (device, measure_unnumbered (device, "()"));
  shown = wf_text_dup_line (name, WF_SHOWN_NAME_CHARS);
  if (!wf_catalog_find_gpu (self->reader->options->catalog, name, target, NULL)
      && launch->arch == NULL && self->reader->options->target == NULL)
    wf_reader_advise (self->reader, launch->line, WF_REMEDY_CHOOSE_TARGET,
                      "the device “%s” is not in the table of GPUs", shown);
  return target;
}

void
wf_profile_tally_add (WfProfileTally *self, const WfKernel *launch, const char *device)
{
  const WfTarget *target = device != NULL ? find_device (self, device, launch) : NULL;
  g_autofree char *name = g_strndup (launch->name, measure_unnumbered (launch->name, "[]"));
  WfKernel kernel = *launch, *known;

  if (target != NULL && target->arch != NULL
      && (kernel.arch == NULL || g_str_equal (kernel.arch, target->arch->name)))
    {
      kernel.arch = target->arch->name;
      kernel.gpu = target->gpu;
    }
  kernel.name = wf_kernel_list_intern (self->reader->list, name);
  kernel.arch = wf_kernel_list_intern (self->reader->list, kernel.arch);
  kernel.launches = 1;

  known = g_hash_table_lookup (self->configurations, &kernel);
  if (known == NULL)
    {
      known = g_memdup2 (&kernel, sizeof kernel);
      g_ptr_array_add (self->kernels, known);
      g_hash_table_add (self->configurations, known);
      return;
    }
  known->launches++;
  known->smem_is_approximate = known->smem_is_approximate || kernel.smem_is_approximate;
  if (kernel.time_ns == WF_UNKNOWN || known->time_ns == WF_UNKNOWN
      || __builtin_add_overflow (known->time_ns, kernel.time_ns, &known->time_ns))
    known->time_ns = WF_UNKNOWN;
}

void
wf_profile_tally_finish (WfProfileTally *self)
{
  const guint n_before = wf_reader_count (self->reader);
  gboolean has_smem = FALSE;

  for (guint i = 0; i < self->kernels->len; i++)
    {
      const WfKernel *kernel = self->kernels->pdata[i];

      has_smem
          = has_smem || kernel->static_smem != WF_UNKNOWN || kernel->dynamic_smem != WF_UNKNOWN;
      wf_reader_add_row (self->reader, kernel, FALSE);
    }
  if (self->kernels->len == 0)
    wf_reader_explain (self->reader, WF_REMEDY_NONE,
                       "no kernel found: this profile has no kernel launch");
  else if (wf_reader_count (self->reader) == n_before)
    wf_reader_explain (self->reader, WF_REMEDY_NONE,
                       "this profile has no register counts; with Nsight Compute, "
                       "add --section LaunchStats");
  else if (!has_smem)
    wf_reader_warn (self->reader, 0, "this profile does not give shared memory, which counts as 0");
}
