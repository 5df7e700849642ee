/* In the host code that nvcc generates, `k<<<g, b>>>(x)` reads
 *
 *     (__cudaPushCallConfiguration(g, b)) ? (void)0 : k(x)
 *
 * This file rewrites that, and the calls of cudaLaunchKernel and its relatives, into calls of
 * inline functions. They leave comments in the assembly, which wf-assembly.c reads. */

#include "project/wf-host-probe.h"

#include "base/wf-error.h"
#include "project/source/wf-tokens.h"
#include "project/wf-assembly.h"
#include "project/wf-line-marker.h"

#include <string.h>

#define PUSH "__cudaPushCallConfiguration"
#define FATBIN_INCLUDE "#include \"[^\"\n]*fatbin\\.c\""

/* It goes after the runtime's declarations. Whatever older toolkits lack is a template's argument.
 * A kernel that is passed by its address is called, since that shows its name wherever it is
 * constant. Its arguments count as used, because it may write through them to a variable that sets
 * a later launch. 2 and 4 are cudaLaunchAttributeCooperative and
 * cudaLaunchAttributeClusterDimension. */
static const char prelude[]
    = "extern \"C++\" {\n"
      "#define __WF static inline __attribute__((always_inline, unused))\n"
      "#define __WF_K(x) \"i\"(__builtin_constant_p(x) && (x) <= 0x7fffffff ? (int)(x) : -1)\n"
      "#define __WF_NOTE(s, ...) __asm__ volatile(\"/* @warpfit \" s \" */\" :: __VA_ARGS__)\n"
      "#define __WF_CALL(f) ((void (*)())(const void *)f)()\n"
      "extern \"C\" int __wf_pass(const volatile void *) __attribute__((nothrow));\n"
      "struct __wf_config { dim3 g, b; size_t s; };\n"
      "__WF __wf_config __wf_configure(dim3 g, dim3 b = 1, size_t s = 0, CUstream_st * = 0)\n"
      "{ __wf_config c = { g, b, s }; return c; }\n"
      "template <int N> __WF void __wf_site(const __wf_config c, int coop = 0, dim3 n = 0)\n"
      "{ __WF_NOTE(\"site %0 %1 %2 %3 %4 %5 %6 %7 %8 %9 %10 %11\", \"i\"(N),\n"
      "  __WF_K(c.b.x), __WF_K(c.b.y), __WF_K(c.b.z), __WF_K(c.g.x), __WF_K(c.g.y),\n"
      "  __WF_K(c.g.z), __WF_K(c.s), __WF_K(coop), __WF_K(n.x), __WF_K(n.y), __WF_K(n.z)); }\n"
      "template <int N, int COOP, class F> __WF cudaError_t\n"
      "__wf_launch(F f, dim3 g, dim3 b, void **a = 0, size_t s = 0, CUstream_st * = 0)\n"
      "{ __wf_pass(a); __WF_CALL(f); __wf_site<N>(__wf_configure(g, b, s), COOP);\n"
      "  return cudaGetLastError(); }\n"
      "template <class F> __WF cudaError_t __wf_set(F f, int kind, int value)\n"
      "{ __WF_CALL(f); __WF_NOTE(\"setting %0 %1\", __WF_K(kind), __WF_K(value));\n"
      "  return cudaGetLastError(); }\n"
      "template <class F> __WF cudaError_t __wf_set_cache(F f, int value)\n"
      "{ return __wf_set(f, 1000, value); }\n"
      "template <class C> __WF void\n"
      "__wf_attribute(const C *c, unsigned i, int &coop, dim3 &n)\n"
      "{ if (i < c->numAttrs && (int)c->attrs[i].id == 2) coop = c->attrs[i].val.cooperative;\n"
      "  if (i < c->numAttrs && (int)c->attrs[i].id == 4) n = dim3(c->attrs[i].val.clusterDim.x,\n"
      "    c->attrs[i].val.clusterDim.y, c->attrs[i].val.clusterDim.z); }\n"
      "template <int N, class C, class F, class... A> __WF cudaError_t\n"
      "__wf_launch_ex(const C *c, F f, const A &...a)\n"
      "{ const __wf_config config = __wf_configure(c->gridDim, c->blockDim, c->dynamicSmemBytes);\n"
      "  int coop = 0; dim3 n = 0;\n"
      "  __wf_attribute(c, 0, coop, n); __wf_attribute(c, 1, coop, n);\n"
      "  __wf_attribute(c, 2, coop, n); __wf_attribute(c, 3, coop, n);\n"
      "  int passed[] = { 0, __wf_pass(__builtin_addressof(a))... };\n"
      "  __WF_CALL(f); __wf_site<N>(config, coop, n); return cudaGetLastError(); }\n"
      "extern \"C\" cudaError_t __wf_ask(...);\n"
      "template <class R, class F, class... A> __WF cudaError_t __wf_query(R r, F, const A &...)\n"
      "{ return __wf_ask(r); }\n"
      "template <class F, class... A> __WF cudaError_t\n"
      "__wf_query_two(int *r, int *s, F, const A &...) { return __wf_ask(r, s); }\n"
      "}\n";

/* It takes the place of the device code in nvcc's file of stubs. */
static const char stub_macros[]
    = "#undef __cudaLaunchPrologue\n"
      "#define __cudaLaunchPrologue(...)\n"
      "#undef __cudaSetupArg\n"
      "#define __cudaSetupArg(a, ...) __wf_pass(__builtin_addressof(a))\n"
      "#undef __cudaSetupArgSimple\n"
      "#define __cudaSetupArgSimple(a, ...) __wf_pass(&a)\n"
      "#undef __cudaLaunch\n"
      "#define __cudaLaunch(f, ...) __WF_NOTE(\"target %0\", \"i\"(f))\n"
      "#undef __cudaRegisterEntry\n"
      "#define __cudaRegisterEntry(h, f, k, ...) __WF_NOTE(\"kernel \" #k \" %0\", \"i\"(f))\n"
      "#undef __cudaRegisterBinary\n"
      "#define __cudaRegisterBinary(f) f(0)\n"
      "#undef __cudaRegisterBinaryAlt\n"
      "#define __cudaRegisterBinaryAlt(f) f(0)\n"
      "#undef ____cudaRegisterLinkedBinary\n"
      "#define ____cudaRegisterLinkedBinary(f) f(0)\n";

/* A query is replaced only because it would count as taking the kernel's address. */
static const struct
{
  const char *name, *replacement, *more_arguments;
} calls[] = {
  { "cudaLaunchKernel", "__wf_launch", ", 0" },
  { "cudaLaunchCooperativeKernel", "__wf_launch", ", 1" },
  { "cudaLaunchKernelEx", "__wf_launch_ex", "" },
  { "cudaLaunchKernelExC", "__wf_launch_ex", "" },
  { "cudaFuncSetAttribute", "__wf_set" },
  { "cudaFuncSetCacheConfig", "__wf_set_cache" },
  { "cudaFuncGetAttributes", "__wf_query" },
  { "cudaOccupancyMaxActiveBlocksPerMultiprocessor", "__wf_query" },
  { "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags", "__wf_query" },
  { "cudaOccupancyAvailableDynamicSMemPerBlock", "__wf_query" },
  { "cudaOccupancyMaxPotentialBlockSize", "__wf_query_two" },
};

typedef struct
{
  const char *folder; /* In which the paths of the markers start. */
  GString *out;
  GArray *places; /* A WfLaunchSite with the file and line of each launch that was rewritten. */
  WfLineMarker marker;
  gboolean has_prelude, awaits_prelude;

  int depth;
  GArray *open; /* Of OpenLaunch. */
} Rewriter;

/* A launch whose call has not ended yet. */
typedef struct
{
  int depth;
  guint number;
  gboolean is_configured;
} OpenLaunch;

static guint
add_place (const Rewriter *self)
{
  const WfLaunchSite place = { .file = wf_line_marker_dup_path (&self->marker, self->folder),
                               .line = self->marker.line };

  g_array_append_val (self->places, place);
  return self->places->len - 1;
}

static gboolean
is_in_runtime (const Rewriter *self)
{
  const char *slash = self->marker.file != NULL ? strrchr (self->marker.file, '/') : NULL;

  return slash != NULL
         && g_strv_contains ((const char *const[]){ "/cuda_runtime.h", "/cuda_runtime_api.h",
                                                    "/cuda_device_runtime_api.h", NULL },
                             slash);
}

/* Whether what was written so far ends as the start of a member's name or a declaration does. */
static gboolean
follows_owner (const GString *out)
{
  const char *end = out->str + out->len;

  if (end - out->str > 2 && end[-1] == ':' && end[-2] == ':')
    return wf_is_identifier_char (end[-3]) || end[-3] == '>';
  return g_str_has_suffix (out->str + MAX (out->len, 16) - 16, "cudaError_t ") || end[-1] == '.'
         || end[-1] == '>';
}

static gboolean
rewrite_call (Rewriter *self, const char *word, gsize length)
{
  const gsize suffix = length > 5 && strncmp (word + length - 5, "_ptsz", 5) == 0 ? 5 : 0;

  for (gsize i = 0; i < G_N_ELEMENTS (calls); i++)
    if (strlen (calls[i].name) == length - suffix
        && strncmp (word, calls[i].name, length - suffix) == 0)
      {
        if (is_in_runtime (self) || follows_owner (self->out)
            || g_str_has_prefix (word + length, "(0, 0, 0, 0, 0, 0)"))
          return FALSE;
        g_string_append (self->out, calls[i].replacement);
        if (calls[i].more_arguments != NULL)
          g_string_append_printf (self->out, "<%u%s>", add_place (self), calls[i].more_arguments);
        return TRUE;
      }
  return FALSE;
}

static const char *
copy_word (Rewriter *self, const char *word)
{
  const char *end = word;

  while (wf_is_identifier_char (*end))
    end++;
  if (!self->has_prelude)
    self->awaits_prelude |= g_str_has_prefix (word, PUSH "(");
  else if (g_str_has_prefix (word, PUSH "(") && word[-1] == '(')
    {
      const OpenLaunch launch = { self->depth - 1, add_place (self) };

      g_array_append_val (self->open, launch);
      g_string_append_printf (self->out, "{ const __wf_config __wf_%u = (__wf_configure",
                              launch.number);
      return end;
    }
  else if (*end == '(' && g_str_has_prefix (word, "cuda") && rewrite_call (self, word, end - word))
    return end;
  g_string_append_len (self->out, word, end - word);
  return end;
}

static const char *
copy_quoted (const Rewriter *self, const char *start)
{
  const char *end = start + 1;

  for (; *end != *start && *end != '\n' && *end != '\0'; end++)
    end += end[0] == '\\' && end[1] != '\0';
  end += *end == *start;
  g_string_append_len (self->out, start, end - start);
  return end;
}

/* The launch becomes `({ config = …; false ? (void)0 : k(x), site (config); })`, so that nothing
 * comes between the kernel's call and the comment that has its figures. */
static void
copy_punctuation (Rewriter *self, char c)
{
  OpenLaunch *launch
      = self->open->len > 0 ? &g_array_index (self->open, OpenLaunch, self->open->len - 1) : NULL;
  const gboolean closes = c == ')' || c == ']' || c == '}';

  if (launch != NULL && launch->is_configured && self->depth == launch->depth
      && (closes || c == ';'))
    {
      g_string_append_printf (self->out, ", __wf_site<%u>(__wf_%u); })", launch->number,
                              launch->number);
      g_array_set_size (self->open, self->open->len - 1);
      launch = NULL;
    }
  g_string_append_c (self->out, c);
  self->depth += (c == '(' || c == '[' || c == '{') - closes;
  if (launch != NULL && !launch->is_configured && self->depth == launch->depth)
    {
      g_string_append (self->out, "; false");
      launch->is_configured = TRUE;
    }
}

static void
copy_line (Rewriter *self, const char *at)
{
  while (*at != '\n' && *at != '\0')
    if (wf_is_identifier_char (*at))
      at = copy_word (self, at);
    else if (*at == '"' || *at == '\'')
      at = copy_quoted (self, at);
    else
      copy_punctuation (self, *at++);
  g_string_append_c (self->out, '\n');
  if (self->awaits_prelude && !self->has_prelude)
    g_string_append (self->out, prelude);
  self->has_prelude = self->awaits_prelude;
}

/* Device code is still there, between `#if 0` and `#endif`. */
static void
rewrite (Rewriter *self, const char *text, const char *stubs)
{
  int n_skipping = 0;

  for (const char *at = text, *end; *at != '\0'; at = end + (*end != '\0'))
    {
      end = strchrnul (at, '\n');
      /* A marker stays, because compilers allow more in a system header. */
      if (wf_line_marker_read (&self->marker, at))
        {
          g_string_append_c (g_string_append_len (self->out, at, end - at), '\n');
          continue;
        }
      if (n_skipping > 0 || g_str_has_prefix (at, "#if 0"))
        n_skipping += g_str_has_prefix (at, "#if") - g_str_has_prefix (at, "#endif");
      else if (g_str_has_prefix (at, "#include")
               && g_strstr_len (at, end - at, ".stub.c\"") != NULL)
        g_string_append (self->out, stubs);
      else if (*at == '#')
        g_string_append_c (g_string_append_len (self->out, at, end - at), '\n');
      else
        copy_line (self, at);
      self->marker.line++;
    }
}

static char *
dup_replaced (const char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);

  return g_regex_replace (regex, text, -1, 0, replacement, 0, NULL);
}

/* For several architectures, nvcc writes several files of stubs. They differ only in names. */
static char *
dup_intermediate (const WfScratch *scratch, const char *suffix, GError **error)
{
  g_autofree char *path = wf_compiler_find_intermediate (scratch, suffix);
  char *text = NULL;

  if (path == NULL || !g_file_get_contents (path, &text, NULL, NULL))
    wf_refuse (error, "nvcc left no file *%s", suffix);
  return text;
}

static gboolean
write_probe (const WfTranslationUnit *unit, const WfScratch *scratch, const char *path,
             GArray *places, GError **error)
{
  g_autofree char *host = dup_intermediate (scratch, ".cudafe1.cpp", error);
  g_autofree char *own_stubs
      = host != NULL ? dup_intermediate (scratch, ".cudafe1.stub.c", error) : NULL;
  g_autofree char *stubs
      = own_stubs != NULL ? dup_replaced (own_stubs, FATBIN_INCLUDE, stub_macros) : NULL;
  g_autoptr (GString) out = g_string_new (NULL);
  g_autoptr (GArray) open = g_array_new (FALSE, FALSE, sizeof (OpenLaunch));
  g_autoptr (GError) cause = NULL;
  Rewriter self = { unit->folder, out, places, .open = open };
  g_autofree char *probe = NULL;

  if (stubs == NULL)
    return FALSE;
  rewrite (&self, host, stubs);
  wf_line_marker_clear (&self.marker);
  probe = dup_replaced (out->str, "void (?=[\\w:]*__(wrapper__)?device_stub_)",
                        "inline __attribute__((always_inline)) void ");
  if (!g_file_set_contents_full (path, probe, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause))
    wf_scratch_explain (cause, error);
  return cause == NULL;
}

/* Device code launches a kernel by taking its address. */
static void
add_device_launches (WfHostCode *code, const WfScratch *scratch)
{
  g_autofree char *ptx = dup_intermediate (scratch, ".ptx", NULL);
  g_autoptr (GRegex) regex = g_regex_new ("mov\\.[ub]64\\s+%\\w+, (\\w+);", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (ptx == NULL
      || (strstr (ptx, "LaunchDevice") == NULL && strstr (ptx, "GetParameterBuffer") == NULL))
    return;
  g_hash_table_add (code->mentions, g_strdup ("cudaLaunchKernel"));
  for (g_regex_match (regex, ptx, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    g_hash_table_add (code->mentions, g_match_info_fetch (match, 1));
}

WfHostCode *
wf_host_probe_run (const WfTranslationUnit *unit, const WfScratch *scratch, WfProgress *progress,
                   GError **error)
{
  /* With position-independent code, a kernel's address would be no constant. -fwhole-program would
   * fold more, but a database need not list every file that can change a variable of this one. */
  static const char *const phase[]
      = { "-c", "-w", "-Xcompiler=-S,-O2,-g0,-fno-pic,-fno-pie,-fno-asynchronous-unwind-tables",
          NULL };
  g_autofree char *path = wf_scratch_dup_path (scratch, "probe.cpp"), *assembly = NULL;
  g_autoptr (WfHostCode) places = wf_host_code_new ();
  WfCompileCommand command = wf_compile_command_for (unit);
  WfHostCode *code;

  command.file = path;
  command.flags = (const char *const *)unit->host_flags;
  if (!write_probe (unit, scratch, path, places->sites, error)
      || (assembly = wf_compiler_dup_text (&command, phase, scratch, progress, error)) == NULL)
    return NULL;
  code = wf_assembly_read (assembly, places->sites);
  add_device_launches (code, scratch);
  return code;
}
