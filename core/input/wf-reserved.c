#include "input/wf-reserved.h"

#include "base/wf-limits.h"

#define RESERVED_BYTES 1024

/* The architectures for which each tool includes the reserved bytes, as observed with toolkits 12.0
 * to 13.2. This depends on the tool, not on the hardware. */
static const struct
{
  int first_cc, last_cc;
} counted[] = {
  [WF_COUNTED_BY_LINKER] = { 90, 90 },
  [WF_COUNTED_IN_CUBIN] = { 90, G_MAXINT },
};

gboolean
wf_reserved_settle (WfLaunchList *list, const WfArch *target, WfLaunch *launch, WfCounter counter)
{
  WfCode code = { target != NULL ? target->cc : 0 };

  if (launch->build.static_smem < RESERVED_BYTES)
    return TRUE;
  if ((launch->build.arch == NULL || !wf_code_parse (launch->build.arch, &code)) && target == NULL)
    {
      g_autofree char *name = wf_text_dup_line (wf_launch_get_title (launch), WF_SHOWN_NAME_CHARS);

      wf_launch_list_add_warning (
          list, WF_WARNING_GAP, launch->location, WF_REMEDY_CHOOSE_TARGET,
          "%s is left out: it has %s or %s bytes of shared memory, depending on an "
          "architecture that the text does not name",
          name, WF_COUNT (launch->build.static_smem),
          WF_COUNT (launch->build.static_smem - RESERVED_BYTES));
      return FALSE;
    }
  if (code.cc >= counted[counter].first_cc && code.cc <= counted[counter].last_cc)
    launch->build.static_smem -= RESERVED_BYTES;
  return TRUE;
}
