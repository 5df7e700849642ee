#include "input/wf-reserved.h"

#include "base/wf-limits.h"

#define RESERVED_BYTES 1024

/* A habit of the tools, not of the hardware, as seen with toolkits 12.0 to 13.2. */
static const struct
{
  int first_cc, last_cc;
} counted[] = {
  [WF_COUNTED_BY_LINKER] = { 90, 90 },
  [WF_COUNTED_IN_CUBIN] = { 90, G_MAXINT },
};

gboolean
wf_reserved_settle (WfKernelList *list, const WfArch *target, WfKernel *kernel, WfCounter counter)
{
  WfCode code = { target != NULL ? target->cc : 0 };

  if (kernel->static_smem < RESERVED_BYTES)
    return TRUE;
  if ((kernel->arch == NULL || !wf_code_parse (kernel->arch, &code)) && target == NULL)
    {
      g_autofree char *name = wf_text_dup_line (wf_kernel_get_title (kernel), WF_SHOWN_NAME_CHARS);

      wf_kernel_list_advise (
          list, kernel->file, kernel->line, WF_REMEDY_CHOOSE_TARGET,
          "%s is left out: it has %s or %s bytes of shared memory, depending on an "
          "architecture that the text does not name",
          name, WF_COUNT (kernel->static_smem), WF_COUNT (kernel->static_smem - RESERVED_BYTES));
      return FALSE;
    }
  if (code.cc >= counted[counter].first_cc && code.cc <= counted[counter].last_cc)
    kernel->static_smem -= RESERVED_BYTES;
  return TRUE;
}
