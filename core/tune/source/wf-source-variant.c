#include "tune/source/wf-source-variant.h"

#include <math.h>

/* A kernel whose code and launches stay as they are may still be reached, through its arguments or
 * its data. It counts if its time changes by this share of itself, and by that share of the
 * program's. */
#define OWN_SHARE 0.1
#define PROGRAM_SHARE 0.01

WfSourceVariant *
wf_source_variant_new (char *change)
{
  const WfSourceVariant self
      = { g_steal_pointer (&change), wf_patch_new (),
          g_array_new (FALSE, FALSE, sizeof (WfExpectedBlock)), .speedup = NAN };

  return g_memdup2 (&self, sizeof self);
}

void
wf_source_variant_free (WfSourceVariant *self)
{
  g_free (self->change);
  g_ptr_array_unref (self->edits);
  g_array_unref (self->expected);
  g_free (self->detail);
  g_clear_pointer (&self->run, wf_program_run_free);
  g_free (self->reaches);
  g_free (self);
}

gboolean
wf_source_variant_fail (WfSourceVariant *self, WfVariantResult result, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_free (self->detail);
  self->detail = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  self->is_tried = TRUE;
  self->result = result;
  return FALSE;
}

void
wf_source_variant_judge (WfSourceVariant *self, const WfSourceVariant *base)
{
  const double program_ns = wf_program_run_sum_ns (base->run, NULL);
  double before_ns, after_ns;

  g_free (self->reaches);
  self->reaches = g_new0 (gboolean, self->run->kernels->len + 1);
  for (guint i = 0; i < self->run->kernels->len; i++)
    {
      const WfRunKernel *own = wf_program_run_get_kernel (self->run, i),
                        *other = wf_program_run_get_kernel (base->run, i);

      self->reaches[i] = own->launch->build.checksum != other->launch->build.checksum
                         || own->launches_hash != other->launches_hash
                         || (double)ABS (own->time_ns - other->time_ns) > fmax (
                                OWN_SHARE * (double)other->time_ns, PROGRAM_SHARE * program_ns);
    }
  before_ns = wf_program_run_sum_ns (base->run, self->reaches);
  after_ns = wf_program_run_sum_ns (self->run, self->reaches);
  self->saved_ns = before_ns - after_ns;
  self->speedup = after_ns > 0 ? before_ns / after_ns : 1;
}
