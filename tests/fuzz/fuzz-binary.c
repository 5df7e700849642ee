#include "fuzz.h"
#include "input/binary/wf-binary.h"

gboolean
fuzz_read (WfReader *reader, const char *bytes, gsize length, GError **error)
{
  return wf_binary_read (reader, &WF_FILE_OF (bytes, length), (WfBinaryHints){ 0 }, error);
}
