#include "input/wf-source-file.h"

#include "input/binary/wf-binary.h"
#include "input/log/wf-log.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-patterns.h"
#include "toolchain/wf-ptx-text.h"

#include <string.h>

static WfLaunchList *
read_compiled (const char *path, const WfCompiled *compiled, const char *ptx,
               const WfReadOptions *options, GError **error)
{
  const WfReadOptions quiet = { options->catalog, options->target, .reads_all_code = TRUE };
  g_autoptr (WfReader) reader = wf_reader_new (&quiet);
  const WfFile code
      = WF_FILE_OF (g_bytes_get_data (compiled->code, NULL), g_bytes_get_size (compiled->code));
  WfLaunchList *list;

  wf_reader_begin (reader, path);
  if (!wf_binary_read (reader, &code,
                       (WfBinaryHints){ .is_found = TRUE, .is_ours = TRUE, .ptx = ptx }, error))
    return NULL;
  /* A file of device functions, or of templates that nothing instantiates, has no kernel. */
  if (wf_reader_count (reader) == 0 && wf_reader_is_whole (reader))
    return wf_launch_list_new ();

  /* Only the compiler's log has the spilled bytes and warnings. The user never sees this log, so
   * its line numbers are cleared below. */
  reader->is_quiet = TRUE;
  if (!wf_log_read (reader, compiled->log, strlen (compiled->log), error))
    return NULL;
  list = wf_reader_finish (reader, error);
  if (list == NULL)
    return NULL;
  for (guint i = 0; i < wf_launch_list_get_length (list); i++)
    wf_launch_list_get (list, i)->location.line = 0;
  if (compiled->is_for_default_arch)
    wf_reader_advise (reader, WF_WARNING_PLAIN, 0, WF_REMEDY_CHOOSE_TARGET,
                      "compiled for nvcc's default, %s", wf_launch_list_get (list, 0)->build.arch);
  return list;
}

static WfLaunchList *
add_paths (WfLaunchList *list, const char *path, GStrv included)
{
  if (list == NULL)
    return NULL;
  wf_launch_list_add_path (list, path);
  for (gsize i = 0; included != NULL && included[i] != NULL; i++)
    wf_launch_list_add_path (list, included[i]);
  return list;
}

WfLaunchList *
wf_source_file_read (const char *path, const WfPtxPart *part, const WfReadOptions *options,
                     GError **error)
{
  const WfCompiler compiler = wf_read_options_get_compiler (options);
  g_auto (WfCompiled) compiled = { 0 };

  if (!wf_compiler_compile (&compiler, path, part, &compiled, error))
    return NULL;
  return add_paths (
      read_compiled (path, &compiled, part != NULL ? part->text : compiled.ptx, options, error),
      path, compiled.included);
}

static GStrv
dup_matching_entries (const char *ptx, const char *const *texts)
{
  g_autoptr (WfPatterns) patterns = wf_patterns_new (texts);
  g_autoptr (GStrvBuilder) matching = g_strv_builder_new ();
  g_auto (GStrv) entries = wf_ptx_dup_entries (ptx);

  for (gsize i = 0; entries[i] != NULL; i++)
    {
      g_autofree char *demangled = wf_demangle (entries[i]);
      const WfLaunch launch = { .build = { entries[i], demangled } };

      if (texts == NULL || wf_patterns_match (patterns, &launch)->len > 0)
        g_strv_builder_add (matching, entries[i]);
    }
  return g_strv_builder_end (matching);
}

WfLaunchList *
wf_source_file_read_some (const char *path, const char *const *patterns,
                          const WfReadOptions *options, char **out_ptx, GError **error)
{
  const WfCompiler compiler = wf_read_options_get_compiler (options);
  g_auto (GStrv) included = NULL, entries = NULL;

  *out_ptx = wf_compiler_dup_ptx (&compiler, path, &included, error);
  if (*out_ptx == NULL)
    return NULL;
  entries = dup_matching_entries (*out_ptx, patterns);
  if (entries[0] == NULL)
    return wf_launch_list_new ();
  return add_paths (wf_source_file_read (path,
                                         &(WfPtxPart){ *out_ptx, (const char *const *)entries },
                                         options, error),
                    path, included);
}
