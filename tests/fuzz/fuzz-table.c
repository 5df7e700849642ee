/* Launch tables, profiler exports, our JSON and Triton's. */

#include "fuzz.h"
#include "input/binary/wf-triton.h"
#include "input/wf-content.h"
#include "model/wf-field.h"

gboolean
fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  WfKernel kernel = wf_reader_start_kernel (reader, 1), demand;
  gboolean is_triton;

  /* Something for rows without registers to match. */
  kernel.name = "_Z5scaleILi4EEvPf";
  kernel.registers = 8;
  if (wf_triton_parse_launch (bytes, length, &demand, &is_triton, NULL) && is_triton)
    wf_kernel_fill (&kernel, &demand);
  wf_reader_add (reader, &kernel, WF_ORIGIN_CODE);

  wf_reader_begin (reader, "table");
  return wf_content_read (reader, bytes, length, (WfBinaryHints){ 0 }, error);
}
