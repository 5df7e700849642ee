/* Prints a probe's PTX for test_probe_ptx.py. */

#include "probe/wf-ptx.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  WfProbe probe = { WF_DEMAND (.registers = 32, .barriers = 1, .large_static_smem = TRUE) };
  int cc = 90, cuda_version = 12000, arithmetic = 0;
  const GOptionEntry options[] = {
    { "cc", 0, 0, G_OPTION_ARG_INT, &cc },
    { "cuda", 0, 0, G_OPTION_ARG_INT, &cuda_version },
    { "registers", 0, 0, G_OPTION_ARG_INT, &probe.demand.registers },
    { "barriers", 0, 0, G_OPTION_ARG_INT, &probe.demand.barriers },
    { "smem", 0, 0, G_OPTION_ARG_INT, &probe.demand.static_smem },
    { "bound", 0, 0, G_OPTION_ARG_INT, &probe.demand.max_threads },
    { "required", 0, 0, G_OPTION_ARG_INT, &probe.demand.required_threads },
    { "arithmetic", 0, 0, G_OPTION_ARG_INT, &arithmetic },
    { "operations", 0, 0, G_OPTION_ARG_INT, &probe.operations },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autofree char *module = NULL;
  WfPtxKernel kernel;

  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, NULL))
    return 2;

  probe.workload = arithmetic ? WF_WORKLOAD_ARITHMETIC : WF_WORKLOAD_MEMORY;
  kernel = wf_ptx_kernel_for (&probe);
  module = wf_ptx_dup_module (&kernel, cc, cuda_version);
  return fputs (module, stdout) < 0;
}
