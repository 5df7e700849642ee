#include "input/wf-source-file.h"

#include "input/binary/wf-binary.h"
#include "input/log/wf-log.h"

#include <string.h>

/* Only the log tells of spills and warnings. */
static void
add_logged (WfKernelList *list, const char *log, const WfReadOptions *options)
{
  g_autoptr (WfReader) reader = wf_reader_new (options);
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (WfKernelList) logged
      = wf_log_read (reader, log, strlen (log), NULL) ? wf_reader_finish (reader, NULL) : NULL;

  for (guint i = 0; logged != NULL && i < wf_kernel_list_get_length (logged); i++)
    {
      WfKernel *kernel = wf_kernel_list_get (logged, i);

      g_hash_table_insert (by_name, g_strjoin (" ", kernel->arch, kernel->name, NULL), kernel);
    }
  for (guint i = 0; i < wf_kernel_list_get_length (list); i++)
    {
      WfKernel *kernel = wf_kernel_list_get (list, i);
      g_autofree char *key = g_strjoin (" ", kernel->arch, kernel->name, NULL);
      const WfKernel *twin = g_hash_table_lookup (by_name, key);

      if (twin == NULL)
        continue;
      kernel->stack = twin->stack;
      kernel->spill_stores = twin->spill_stores;
      kernel->spill_loads = twin->spill_loads;
      kernel->messages = wf_kernel_list_intern (list, twin->messages);
    }
}

WfKernelList *
wf_source_file_read (const char *path, const char *changed_ptx, const WfReadOptions *options,
                     GError **error)
{
  const WfCompiler compiler = wf_read_options_get_compiler (options);
  const WfReadOptions quiet = { options->catalog, options->target };
  g_autoptr (WfReader) reader = wf_reader_new (&quiet);
  g_auto (WfCompiled) compiled = { 0 };
  WfKernelList *list;

  wf_reader_begin (reader, path);
  if (!wf_compiler_compile (&compiler, path, changed_ptx, &compiled, error)
      || !wf_binary_read (reader, g_bytes_get_data (compiled.code, NULL),
                          g_bytes_get_size (compiled.code), (WfBinaryHints){ .is_found = TRUE },
                          error))
    return NULL;
  /* A file of device functions, or of templates that nothing instantiates, has no kernel. */
  if (wf_reader_count (reader) == 0)
    return wf_kernel_list_new ();

  list = wf_reader_finish (reader, error);
  if (list == NULL)
    return NULL;
  add_logged (list, compiled.log, &quiet);
  if (compiled.is_for_default_arch)
    wf_reader_advise (reader, 0, WF_REMEDY_CHOOSE_TARGET, "compiled for nvcc's default, %s",
                      wf_kernel_list_get (list, 0)->arch);
  return list;
}
