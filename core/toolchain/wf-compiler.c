#include "toolchain/wf-compiler.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "input/binary/wf-binary.h"
#include "input/log/wf-log.h"
#include "toolchain/wf-scratch.h"

#include <string.h>

/* One run of a compiler. */
typedef struct
{
  const char *source;  /* The user's file, which decides on the compiler. */
  const char *ptx;     /* Its PTX, or NULL. */
  gboolean is_changed; /* Compile that text, not the file. */
  gboolean wants_ptx;
} Job;

static gboolean
is_cuda (const char *path)
{
  return g_str_has_suffix (path, ".cu");
}

gboolean
wf_compiler_is_source (const char *path)
{
  return is_cuda (path) || g_str_has_suffix (path, ".ptx");
}

static gboolean
flags_name_arch (const WfReadOptions *options)
{
  static const char *const starts[]
      = { "-arch", "-gencode", "--gpu-architecture", "--generate-code", "--gpu-name" };

  for (const char *const *flag = options->compiler_flags; flag != NULL && *flag != NULL; flag++)
    for (gsize i = 0; i < G_N_ELEMENTS (starts); i++)
      if (g_str_has_prefix (*flag, starts[i]))
        return TRUE;
  return FALSE;
}

static WfCode
find_ptx_target (const char *ptx)
{
  g_autoptr (GRegex) directive
      = g_regex_new ("^\\s*\\.target\\s+(sm_\\w+)", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *target = NULL;
  WfCode code = { 0 };

  if (g_regex_match (directive, ptx, 0, &match))
    {
      target = g_match_info_fetch (match, 1);
      wf_code_parse (target, &code);
    }
  return code;
}

/* Zero if the choice is the compiler's. PTX for sm_90a cannot be assembled as plain sm_90. */
static WfCode
choose_code (const char *ptx, const WfReadOptions *options)
{
  const WfCode own = ptx != NULL ? find_ptx_target (ptx) : (WfCode){ 0 };
  WfCode code = { options->target != NULL ? options->target->cc : 0 };

  if (flags_name_arch (options))
    return (WfCode){ 0 };
  if (options->target_code != NULL)
    wf_code_parse (options->target_code, &code);
  return code.cc == 0 || (code.cc == own.cc && code.suffix == '\0') ? own : code;
}

/* Flags copied from a build also say what to make and where, which is ours to decide. */
static void
add_user_flags (GStrvBuilder *argv, const char *const *flags, gboolean is_nvcc)
{
  static const char *const with_value[] = { "-o", "--output-file", "-x", "--x", NULL };
  static const char *const phases[]
      = { "-c", "--compile", "-cubin", "--cubin", "-ptx", "--ptx", "-fatbin", "--fatbin", NULL };

  for (; flags != NULL && *flags != NULL; flags++)
    if (g_strv_contains (with_value, *flags))
      flags += flags[1] != NULL;
    else if (is_nvcc && (g_str_equal (*flags, "-dc") || g_str_equal (*flags, "--device-c")))
      g_strv_builder_add (argv, "-rdc=true");
    else if (!is_nvcc || !g_strv_contains (phases, *flags))
      {
        g_strv_builder_add (argv, *flags);
        if (g_str_has_prefix (*flags, "-X") && strchr (*flags, '=') == NULL && flags[1] != NULL)
          g_strv_builder_add (argv, *++flags);
      }
}

static GStrv
dup_command (const Job *job, const char *input, const char *output, const WfReadOptions *options)
{
  g_autoptr (GStrvBuilder) argv = g_strv_builder_new ();
  const WfCode code = choose_code (job->ptx, options);

  /* nvcc also assembles PTX, and so hands ptxas what the user's flags mean for it. */
  if (!is_cuda (job->source))
    g_strv_builder_add_many (argv, "ptxas", "-v", NULL);
  else if (job->wants_ptx)
    g_strv_builder_add_many (argv, "nvcc", "-ptx", NULL);
  else
    g_strv_builder_add_many (argv, "nvcc", flags_name_arch (options) ? "-fatbin" : "-cubin",
                             "-Xptxas", "-v", NULL);
  if (code.cc != 0)
    g_strv_builder_add_many (argv, "-arch", wf_code_format (code).text, NULL);
  add_user_flags (argv, options->compiler_flags, is_cuda (job->source));
  g_strv_builder_add_many (argv, "-o", output, input, NULL);
  return g_strv_builder_end (argv);
}

static char *
dup_input (const Job *job, const WfScratch *scratch, GError **error)
{
  g_autofree char *input = NULL, *absolute = NULL;
  g_autoptr (GError) cause = NULL;

  if (job->is_changed)
    {
      input = wf_scratch_dup_path (scratch, "input.ptx");
      if (g_file_set_contents_full (input, job->ptx, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause))
        return g_steal_pointer (&input);
      g_set_error_literal (error, WF_ERROR, WF_ERROR_OUTPUT, cause->message);
      return NULL;
    }

  absolute = g_canonicalize_filename (job->source, NULL);
  if (!g_file_test (job->source, G_FILE_TEST_IS_REGULAR))
    wf_refuse (error, "no such file");
  else if (is_cuda (job->source) && strpbrk (absolute, "\"$`\\") != NULL)
    wf_refuse (error,
               "nvcc hands its file's path to a shell, so that must not hold \", $, ` or \\");
  else
    input = g_strconcat (job->source[0] == '-' ? "./" : "", job->source, NULL);
  return g_steal_pointer (&input);
}

/* Returns what the compiler made, and sets @out_log to what it printed. */
static GBytes *
run (const Job *job, const WfReadOptions *options, char **out_log, GError **error)
{
  g_autoptr (WfScratch) scratch = wf_scratch_new (error);
  g_autofree char *input = scratch != NULL ? dup_input (job, scratch, error) : NULL;
  g_autofree char *output = NULL;
  g_auto (GStrv) argv = NULL;

  if (input == NULL)
    return NULL;
  output = wf_scratch_dup_path (scratch, "output");
  argv = dup_command (job, input, output, options);
  *out_log = wf_tool_run ((const char *const *)argv, scratch, options->progress, error);
  if (*out_log == NULL)
    return NULL;
  if (g_file_test (output, G_FILE_TEST_EXISTS))
    return wf_file_load (output, options->progress, error);
  wf_refuse (error, "with these flags, %s makes no code:\n%s", argv[0], *out_log);
  return NULL;
}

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

static WfKernelList *
compile (const Job *job, const WfReadOptions *options, GError **error)
{
  const WfReadOptions quiet = { options->catalog, options->target };
  g_autoptr (WfReader) reader = wf_reader_new (&quiet);
  g_autofree char *log = NULL;
  g_autoptr (GBytes) code = run (job, options, &log, error);
  WfKernelList *list;

  wf_reader_begin (reader, job->source);
  if (code == NULL
      || !wf_binary_read (reader, g_bytes_get_data (code, NULL), g_bytes_get_size (code),
                          (WfBinaryHints){ .is_found = TRUE }, error))
    return NULL;

  /* A file of device functions, or of templates that nothing instantiates, has no kernel. */
  if (wf_reader_count (reader) == 0)
    return wf_kernel_list_new ();
  list = wf_reader_finish (reader, error);
  if (list == NULL)
    return NULL;
  add_logged (list, log, &quiet);
  if (job->ptx == NULL && choose_code (NULL, options).cc == 0 && !flags_name_arch (options))
    wf_reader_warn (reader, 0, "compiled for nvcc's default, %s; give --arch or choose a GPU",
                    wf_kernel_list_get (list, 0)->arch);
  return list;
}

char *
wf_compiler_dup_ptx (const char *path, const WfReadOptions *options, GError **error)
{
  const Job job = { .source = path, .wants_ptx = TRUE };
  g_autofree char *log = NULL;
  g_autoptr (GBytes) ptx = is_cuda (path) ? run (&job, options, &log, error)
                                          : wf_file_load (path, options->progress, error);

  return ptx != NULL ? g_strndup (g_bytes_get_data (ptx, NULL), g_bytes_get_size (ptx)) : NULL;
}

WfKernelList *
wf_compiler_assemble (const char *path, const char *ptx, const WfReadOptions *options,
                      GError **error)
{
  const Job job = { path, ptx, .is_changed = TRUE };

  return compile (&job, options, error);
}

WfKernelList *
wf_compiler_compile (const char *path, const WfReadOptions *options, GError **error)
{
  g_autofree char *ptx = is_cuda (path) ? NULL : wf_compiler_dup_ptx (path, options, error);
  const Job job = { path, ptx };

  return is_cuda (path) || ptx != NULL ? compile (&job, options, error) : NULL;
}
