#include "input/wf-source-file.h"

#include "input/binary/wf-binary.h"
#include "input/log/wf-log.h"

#include <string.h>

WfUseList *
wf_source_file_read (const char *path, const char *changed_ptx, const WfReadOptions *options,
                     GError **error)
{
  const WfCompiler compiler = wf_read_options_get_compiler (options);
  const WfReadOptions quiet = { options->catalog, options->target };
  g_autoptr (WfReader) reader = wf_reader_new (&quiet);
  g_auto (WfCompiled) compiled = { 0 };
  WfUseList *list;

  wf_reader_begin (reader, path);
  if (!wf_compiler_compile (&compiler, path, changed_ptx, &compiled, error)
      || !wf_binary_read (reader, g_bytes_get_data (compiled.code, NULL),
                          g_bytes_get_size (compiled.code), (WfBinaryHints){ .is_found = TRUE },
                          error))
    return NULL;
  /* A file of device functions, or of templates that nothing instantiates, has no kernel. */
  if (wf_reader_count (reader) == 0)
    return wf_use_list_new ();

  /* Only the log tells of spills and warnings. Nobody can see it, so its line numbers go below. */
  reader->is_quiet = TRUE;
  if (!wf_log_read (reader, compiled.log, strlen (compiled.log), error))
    return NULL;
  list = wf_reader_finish (reader, error);
  if (list == NULL)
    return NULL;
  for (guint i = 0; i < wf_use_list_get_length (list); i++)
    wf_use_list_get (list, i)->location.line = 0;
  if (compiled.is_for_default_arch)
    wf_reader_advise (reader, 0, WF_REMEDY_CHOOSE_TARGET, "compiled for nvcc's default, %s",
                      wf_use_list_get (list, 0)->build.arch);
  return list;
}
