#include "kernel/wf-launch-target.h"

#include "hardware/wf-ptx-targets.h"

#include <stdlib.h>

static WfTarget
find_target (const WfLaunch *launch, const WfCatalog *catalog)
{
  WfTarget target = WF_NO_TARGET;
  WfCode code;

  if (wf_launch_was_traced (launch))
    {
      target.arch = wf_catalog_lookup (catalog, launch->config.gpu_cc);
      target.gpu = target.arch != NULL ? launch->config.gpu : NULL;
      return target;
    }
  if (launch->config.gpu != NULL
      && wf_catalog_find_gpu (catalog, launch->config.gpu, &target, NULL))
    return target;
  if (launch->build.arch != NULL && wf_code_parse (launch->build.arch, &code))
    target.arch = wf_catalog_lookup (catalog, code.cc);
  return target;
}

WfTarget
wf_launch_get_target (const WfLaunch *launch, const WfCatalog *catalog)
{
  WfTarget target = find_target (launch, catalog);

  if (target.arch != NULL && launch->config.sm_count != WF_UNKNOWN)
    target.sm_count = (int)launch->config.sm_count;
  return target;
}

WfTarget
wf_launch_choose_target (const WfLaunch *launch, const WfCatalog *catalog, WfTarget wanted)
{
  const WfTarget own = wanted.gpu == NULL ? wf_launch_get_target (launch, catalog) : WF_NO_TARGET;

  /* If only an architecture is wanted and the kernel's own GPU has it, keep that GPU and its SM
   * count. */
  if (wanted.arch == NULL || own.arch == wanted.arch)
    return own;
  if (launch->config.sm_count != WF_UNKNOWN
      && (launch->config.gpu == NULL || g_strcmp0 (launch->config.gpu, wanted.gpu) == 0))
    wanted.sm_count = (int)launch->config.sm_count;
  return wanted;
}

/* A launch that names a GPU but no architecture is assumed to be compiled for that GPU. */
static gboolean
get_code (const WfLaunch *launch, const WfCatalog *catalog, WfCode *out_code)
{
  const WfArch *arch;

  if (launch->build.arch != NULL)
    return wf_code_parse (launch->build.arch, out_code);
  arch = wf_launch_get_target (launch, catalog).arch;
  *out_code = (WfCode){ arch != NULL ? arch->cc : 0 };
  return arch != NULL;
}

/* If the machine code cannot run on @device, the binary's embedded PTX decides, provided that its
 * targets are known. */
static WfFit
find_fit (const WfLaunch *launch, WfCode code, const WfCatalog *catalog, const WfArch *device)
{
  const WfFit fit = wf_code_fit (code, wf_catalog_lookup (catalog, code.cc), device);

  if (fit == WF_FIT_RUNS || launch->build.embedded_ptx == NULL)
    return fit;
  if (wf_ptx_targets_suit (launch->build.embedded_ptx, catalog, device))
    return WF_FIT_NEEDS_PTX;
  return fit == WF_FIT_TOO_NEW ? fit : WF_FIT_LACKS_PTX;
}

WfFit
wf_launch_get_fit (const WfLaunch *launch, const WfCatalog *catalog, const WfArch *device)
{
  WfCode code;

  return get_code (launch, catalog, &code) ? find_fit (launch, code, catalog, device) : WF_FIT_RUNS;
}

int
wf_launch_get_rank (const WfLaunch *launch, const WfCatalog *catalog, const WfArch *device)
{
  WfCode code;

  if (!get_code (launch, catalog, &code))
    return WF_UNKNOWN;
  /* First the fit, then the distance, and last the most specific target. */
  return (int)find_fit (launch, code, catalog, device) << 16 | abs (code.cc - device->cc) << 2
         | (code.suffix == 'a'   ? 0
            : code.suffix == 'f' ? 1
                                 : 2);
}
