/* Launch tables, profiler exports, our JSON and Triton's. */

#include "fuzz.h"
#include "input/binary/wf-triton.h"
#include "input/wf-content.h"
#include "kernel/wf-fields.h"

gboolean
fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  WfLaunch launch = wf_reader_start_launch (reader, 1), metadata;
  gboolean is_triton;

  /* Something for rows without registers to match. */
  launch.build.name = "_Z5scaleILi4EEvPf";
  launch.build.registers = 8;
  if (wf_triton_parse_launch (bytes, length, &metadata, &is_triton, NULL) && is_triton)
    wf_fields_fill (wf_fields_with_role (WF_ROLES_TYPED), &metadata, &launch);
  wf_reader_add (reader, &launch, WF_ORIGIN_CODE);

  wf_reader_begin (reader, "table");
  return wf_content_read (reader, &WF_FILE_OF (bytes, length), (WfBinaryHints){ 0 }, error);
}
