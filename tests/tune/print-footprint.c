/* Prints what the tuner makes of a kernel's PTX. Usage: print-footprint FILE KERNEL [traits]
 * With "meter" as the last word, the file is a cubin. */

#include "input/binary/wf-ptx-lines.h"
#include "toolchain/ptx/wf-ptx-isolate.h"
#include "toolchain/wf-ptx-footprint.h"
#include "toolchain/wf-ptx-meter.h"
#include "toolchain/wf-ptx-operations.h"
#include "toolchain/wf-ptx-traits.h"

#include <stdio.h>

static void
print_traits (WfPtxTraits traits)
{
  printf ("%s%s%s%s%s%s%s%s%s\n", traits.floats & WF_FLOAT_SINGLE ? "single " : "",
          traits.floats & WF_FLOAT_DOUBLE ? "double " : "", traits.uses_textures ? "textures " : "",
          traits.reads_block_size ? "block_size " : "", traits.reads_grid_size ? "grid_size " : "",
          traits.scales_block_index ? "scales " : "", traits.numbers_warps ? "warps " : "",
          traits.has_rows_along_x ? "rows_x " : "", traits.has_rows_along_y ? "rows_y " : "");
}

static int
print_meter (const char *bytes, gsize length, const char *name)
{
  g_autoptr (GBytes) cubin = g_bytes_new_static (bytes, length);
  g_autofree char *ptx = wf_cubin_dup_ptx_with_lines (cubin, name);
  g_auto (WfMeter) meter = wf_meter_make (ptx, name, 100000);

  fputs (meter.ptx, stdout);
  for (guint i = 1; i < meter.lines->len; i++)
    printf ("// line %s\n", (const char *)meter.lines->pdata[i]);
  return 0;
}

int
main (int argc, char **argv)
{
  g_autofree char *text = NULL, *isolated = NULL, *counting = NULL, *rewritten = NULL;
  g_autoptr (WfPtxModule) module = NULL;
  const WfPtxFunction *kernel;
  gsize length;

  if (argc < 3 || !g_file_get_contents (argv[1], &text, &length, NULL))
    return 2;
  if (g_str_equal (argv[argc - 1], "meter"))
    return print_meter (text, length, argv[2]);
  module = wf_ptx_module_new (text, length);
  kernel = wf_ptx_module_find (module, (WfToken){ argv[2], strlen (argv[2]) });
  if (kernel == NULL)
    return 2;
  isolated = wf_ptx_dup_isolated (module, (WfToken){ text, length }, kernel);
  counting = wf_ptx_dup_counting_operations (isolated);
  rewritten = wf_ptx_dup_with_footprint (counting, argv[2]);
  if (argc > 3)
    print_traits (wf_ptx_traits_find (isolated, argv[2]));
  else
    fputs (rewritten, stdout);
  return 0;
}
