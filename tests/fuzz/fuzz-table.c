/* Launch tables, profiler exports, our JSON and Triton's. */

#include "fuzz.h"
#include "input/binary/wf-triton.h"
#include "input/wf-content.h"
#include "model/wf-fields.h"

gboolean
fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  WfUse use = wf_reader_start_use (reader, 1), launch;
  gboolean is_triton;

  /* Something for rows without registers to match. */
  use.build.name = "_Z5scaleILi4EEvPf";
  use.build.registers = 8;
  if (wf_triton_parse_launch (bytes, length, &launch, &is_triton, NULL) && is_triton)
    wf_fields_fill (wf_fields_with_role (WF_ROLES_TYPED), &launch, &use);
  wf_reader_add (reader, &use, WF_ORIGIN_CODE);

  wf_reader_begin (reader, "table");
  return wf_content_read (reader, &WF_FILE_OF (bytes, length), (WfBinaryHints){ 0 }, error);
}
