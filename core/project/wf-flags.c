/* nvcc runs its tools through a shell, with the flags pasted into their commands: some inside
 * double quotes, and those of -Xcompiler bare. So a flag is harmless only if its value is vetted
 * too. */

#include "project/wf-flags.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "project/wf-own-tools.h"

#include <string.h>

#define MAX_RESPONSE_FILES 64

#define PLAIN_VALUE "[\\w=,.+-]+|(arch=\\w+,code=)?(\\[[\\w,]+\\]|\"[\\w,]+\")"
/* gcc takes an argument that starts with @ for a file of more flags, and nvcc splits at commas. */
#define MACRO_VALUE "\\w(\\\\,|,(?![\\s\"]*@)|[^,$`\\\\\\n])*"
#define PATH_VALUE "/[^,\"$`\\\\\\n]*"

/* The flags of the host compiler. A value is only allowed where it cannot name a file. */
#define KEPT_HOST_FLAG                                                                             \
  "-pthread|-std=[\\w+]+|-stdlib=lib\\w+\\+\\+|-m(?!llvm)[\\w=.+-]+"                               \
  "|-f(?!plugin|pass-plugin|module|pch|preprocessed)[\\w+-]+"                                      \
  "|-f(visibility|abi-version|template-[a-z-]+|constexpr-[a-z-]+|openmp)=\\w+"                     \
  "|-f(fp-contract|aligned-new|cf-protection|excess-precision)=\\w+"
#define PREPROCESSOR_FLAG "-O\\w*|-(Wp,-)?[DU]\\w+(=[\\w.]*)?"
#define DROPPED_HOST_FLAG                                                                          \
  "-W(?!p,).*|-g(?!cc).*|-w|-pipe|-pg|-pedantic(-errors)?|-rdynamic|-shared|--coverage"            \
  "|-f(no-)?(diagnostics|sanitize|lto|profile|test-coverage|dump).*"                               \
  "|-f((file|debug|macro)-prefix-map|message-length|max-errors|error-limit)=.*"

typedef enum
{
  KEEP,
  KEEP_FOR_HOST,
  DROP,
  MACRO,
  PATHS,
  HOST_OPTIONS,
  TOOL_OPTIONS,
  HOST_COMPILER,
  RESPONSE_FILE,
} Action;

typedef struct
{
  Action action;
  gboolean has_value;
  const char *names;    /* Without their leading hyphens, and between spaces. */
  const char *spelling; /* Of a flag that other code looks for. */
} Rule;

static const Rule rules[] = {
  { MACRO, TRUE, " D define-macro ", "-D" },
  { MACRO, TRUE, " U undefine-macro ", "-U" },
  { PATHS, TRUE, " I include-path ", "-I" },
  { PATHS, TRUE, " isystem system-include ", "-isystem" },
  { PATHS, TRUE, " include pre-include ", "-include" },
  { HOST_OPTIONS, TRUE, " Xcompiler compiler-options " },
  { TOOL_OPTIONS, TRUE, " Xptxas ptxas-options Xcudafe Xfatbin " },
  { HOST_COMPILER, TRUE, " ccbin compiler-bindir " },
  { RESPONSE_FILE, TRUE, " optf options-file " },
  { KEEP, TRUE, " arch gpu-architecture ", "-arch" },
  { KEEP, TRUE, " rdc relocatable-device-code ", "-rdc" },
  { KEEP_FOR_HOST, TRUE, " std ftemplate-depth " },
  { KEEP_FOR_HOST, FALSE, " allow-unsupported-compiler m64 noeh no-exceptions " },
  { KEEP, TRUE,
    " code gpu-code gencode generate-code maxrregcount ftz prec-div prec-sqrt fmad O optimize dopt"
    " Ofc Ofast-compile default-stream split-compile diag-suppress diag-warn jtd jump-table-density"
    " static-global-template-stub device-entity-has-hidden-visibility device-stack-protector e"
    " entries machine " },
  { KEEP, FALSE,
    " G device-debug lineinfo generate-line-info use_fast_math expt-relaxed-constexpr"
    " extended-lambda expt-extended-lambda extra-device-vectorization restrict w disable-warnings"
    " Wno-deprecated-gpu-targets ewp extensible-whole-program"
    " keep-device-functions nohdinitlist no-host-device-initializer-list nohdmoveforward"
    " no-host-device-move-forward forward-unknown-to-host-compiler forward-unknown-opts " },
  { DROP, TRUE,
    " o output-file odir output-directory x MF dependency-output MT MQ dependency-target-name"
    " keep-dir time t threads l library L library-path Xlinker linker-options Xnvlink"
    " nvlink-options Xarchive archive-options cudart cudadevrt Werror diag-error compress-mode"
    " ftemplate-backtrace-limit opt-info optimization-info fdevice-time-trace frandom-seed " },
  { DROP, FALSE,
    " c compile dw device-w cubin ptx fatbin cuda E preprocess M MM generate-dependencies MD MMD MP"
    " generate-dependencies-with-compile generate-nonsystem-dependencies-with-compile"
    " generate-dependency-targets keep save-temps objtemp objdir-as-tempdir v verbose res-usage"
    " resource-usage src-in-ptx source-in-ptx debug profile shared lib link run no-compress"
    " forward-unknown-to-host-linker use-local-env err-no display-error-number jobserver"
    " Wreorder Wno-deprecated-declarations dlto dlink-time-opt " },
};

typedef struct
{
  WfTranslationUnit *unit;
  const char *folder;
  GStrvBuilder *flags, *host_flags;
  GPtrArray *unvetted;
  int n_response_files;
} Parser;

static gboolean parse (Parser *self, const char *const *words, GError **error);

static gboolean
matches (const char *pattern, const char *text)
{
  g_autofree char *whole = g_strconcat ("(?:", pattern, ")\\z", NULL);

  return g_regex_match_simple (whole, text, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

static const Rule *
find_named (const char *name, gsize length)
{
  g_autofree char *key = g_strdup_printf (" %.*s ", (int)length, name);

  for (gsize i = 0; i < G_N_ELEMENTS (rules) && memchr (name, ' ', length) == NULL; i++)
    if (strstr (rules[i].names, key) != NULL)
      return &rules[i];
  return NULL;
}

/* @out_value is NULL unless @word has its value in it. */
static const Rule *
find_rule (const char *word, const char **out_value)
{
  const char *name = word + (word[1] == '-' ? 2 : 1);
  const gsize length = strcspn (name, "=");
  const Rule *rule = find_named (name, length);

  *out_value = name[length] == '=' ? name + length + 1 : NULL;
  if (rule != NULL)
    return rule->has_value || *out_value == NULL ? rule : NULL;
  if (g_str_has_prefix (word, "-isystem"))
    {
      *out_value = word + strlen ("-isystem");
      return find_named (word + 1, strlen ("isystem"));
    }
  /* These may have their value attached, as in -DN=1 or -O3. */
  if (word[1] == '\0'
      || (strchr ("DUILO", word[1]) == NULL && !matches ("-l(?!dir|to).+|-t\\d+", word)))
    return NULL;
  *out_value = word + 2;
  return find_named (word + 1, 1);
}

static void
add_unvetted (Parser *self, const char *flag, const char *value)
{
  g_strv_builder_add_many (self->flags, flag, value, NULL);
  g_ptr_array_add (self->unvetted, g_strjoin (" ", flag, value, NULL));
}

/* Takes @flag. */
static void
add (Parser *self, char *flag, gboolean is_for_host)
{
  g_strv_builder_add (self->flags, flag);
  if (is_for_host)
    g_strv_builder_add (self->host_flags, flag);
  g_free (flag);
}

static gboolean
add_host_option (Parser *self, const char *option)
{
  if (*option == '\0' || matches (DROPPED_HOST_FLAG, option))
    return TRUE;
  if (!matches (KEPT_HOST_FLAG "|" PREPROCESSOR_FLAG, option))
    return FALSE;
  add (self,
       g_strconcat ("-Xcompiler=", option + (g_str_has_prefix (option, "-Wp,") ? 4 : 0), NULL),
       !matches (PREPROCESSOR_FLAG, option));
  return TRUE;
}

static void
add_host_options (Parser *self, const char *value)
{
  g_autofree char *bare = g_strdelimit (g_strdup (value), "\"", ' ');
  g_auto (GStrv) options = g_regex_split_simple ("\\s+|(?<!-W[lpa])\\\\?,", bare, G_REGEX_RAW, 0);

  for (gsize i = 0; options[i] != NULL; i++)
    if (!add_host_option (self, options[i]))
      add_unvetted (self, "-Xcompiler", options[i]);
}

static void
add_paths (Parser *self, const char *flag, const char *value)
{
  g_auto (GStrv) paths = g_strsplit (value, ",", -1);

  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *path = g_path_is_absolute (paths[i])
                                  ? g_strdup (paths[i])
                                  : g_build_filename (self->folder, paths[i], NULL);

      /* A header that is not in the folder is looked for on the include path. */
      if (g_str_equal (flag, "-include") && !g_file_test (path, G_FILE_TEST_EXISTS)
          && matches ("\\w[\\w./+-]*", paths[i]))
        g_strv_builder_add_many (self->flags, flag, paths[i], NULL);
      else if (matches (PATH_VALUE, path))
        g_strv_builder_add_many (self->flags, flag, path, NULL);
      else
        add_unvetted (self, flag, paths[i]);
    }
}

static void
add_host_compiler (Parser *self, const char *value)
{
  g_autofree char *own = wf_own_tools_dup_host_compiler (value, self->folder);

  if (own != NULL)
    g_strv_builder_add_many (self->flags, "-ccbin", own, NULL);
  else
    add_unvetted (self, "-ccbin", value);
  g_strv_builder_add_many (self->host_flags, "-ccbin", own != NULL ? own : value, NULL);
}

static gboolean
read_response_file (Parser *self, const char *name, GError **error)
{
  g_autofree char *path = g_canonicalize_filename (name, self->folder), *text = NULL;
  g_autoptr (GBytes) bytes = NULL;
  g_auto (GStrv) words = NULL;

  if (++self->n_response_files > MAX_RESPONSE_FILES)
    return wf_refuse (error, "its command has more than %d response files", MAX_RESPONSE_FILES);
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return wf_refuse (
        error, "its response file %s is missing; configure or build the project again", path);
  bytes = wf_file_load (path, NULL, error);
  text
      = bytes != NULL ? g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)) : NULL;
  words = bytes != NULL ? wf_flags_split (text != NULL ? text : "", error) : NULL;
  if (words == NULL)
    g_prefix_error (error, "%s: ", path);
  return words != NULL && parse (self, (const char *const *)words, error);
}

static void
add_kept (Parser *self, const Rule *rule, const char *flag, const char *value)
{
  g_autoptr (GString) plain = g_string_new (value);

  /* Code for link-time optimisation has no registers yet, so it is compiled as unlinked code is. */
  if (value != NULL && g_string_replace (plain, "lto_", "sm_", 0) > 0)
    value = plain->str;
  /* Without a GPU, nvcc takes its default for "native". */
  if (g_str_equal (flag, "-arch") && g_str_equal (value, "native") && self->unit->target.cc != 0)
    return;
  if (g_str_equal (flag, "-rdc"))
    self->unit->is_relocatable = g_str_equal (value, "true");
  if (value == NULL || matches (PLAIN_VALUE, value))
    add (self, g_strjoin (g_str_equal (flag, "-O") ? "" : "=", flag, value, NULL),
         rule->action == KEEP_FOR_HOST);
  else
    add_unvetted (self, flag, value);
}

static gboolean
apply (Parser *self, const Rule *rule, const char *flag, const char *value, GError **error)
{
  switch (rule->action)
    {
    case KEEP:
    case KEEP_FOR_HOST:
      add_kept (self, rule, flag, value);
      break;
    case MACRO:
      if (matches (MACRO_VALUE, value))
        add (self, g_strconcat (flag, value, NULL), FALSE);
      else
        add_unvetted (self, flag, value);
      break;
    case PATHS:
      add_paths (self, flag, value);
      break;
    case HOST_OPTIONS:
      add_host_options (self, value);
      break;
    case TOOL_OPTIONS:
      /* Without a slash, they can name no file outside the temporary folder. */
      if (matches ("[\\w=,.+ -]+", value))
        g_strv_builder_add_many (self->flags, flag, value, NULL);
      else
        add_unvetted (self, flag, value);
      break;
    case HOST_COMPILER:
      add_host_compiler (self, value);
      break;
    case RESPONSE_FILE:
      return read_response_file (self, value, error);
    case DROP:
      break;
    }
  return TRUE;
}

/* Returns whether the next word may be its value. */
static gboolean
add_unknown (Parser *self, const char *word)
{
  if (g_str_equal (word, "-dc") || g_str_equal (word, "--device-c"))
    add_kept (self, &(Rule){ KEEP }, "-rdc", "true");
  else if (!add_host_option (self, word))
    {
      add_unvetted (self, word, NULL);
      return strchr (word, '=') == NULL;
    }
  return FALSE;
}

static gboolean
parse (Parser *self, const char *const *words, GError **error)
{
  gboolean awaits_value = FALSE;

  for (; *words != NULL; words++)
    {
      const char *word = *words, *value = NULL;
      const Rule *rule = word[0] == '-' ? find_rule (word, &value) : NULL;
      const gboolean is_value = awaits_value && word[0] != '-';
      g_autofree char *flag = NULL;

      awaits_value = FALSE;
      if (word[0] == '@' && !read_response_file (self, word + 1, error))
        return FALSE;
      if (is_value && word[0] != '@' && !matches (".*\\.(cu|c|cc|cpp|cxx|o|a|so)", word))
        add_unvetted (self, word, NULL);
      else if (word[0] == '-' && rule == NULL)
        awaits_value = add_unknown (self, word);
      if (rule == NULL)
        continue;

      flag = rule->spelling != NULL
                 ? g_strdup (rule->spelling)
                 : g_strndup (word, value == NULL ? strlen (word)
                                                  : (gsize)(value - word - (value[-1] == '=')));
      /* To nvcc, -Werror has a value. Builds that forward it to the host compiler give it none. */
      if (rule->has_value && value == NULL && words[1] != NULL
          && (words[1][0] != '-' || !g_str_equal (flag, "-Werror")))
        value = *++words;
      if (rule->has_value && value == NULL && rule->action != DROP)
        return wf_refuse (error, "the compiler flag %s has no value", flag);
      if (!apply (self, rule, flag, value, error))
        return FALSE;
    }
  return TRUE;
}

gboolean
wf_flags_apply (WfTranslationUnit *unit, const char *const *words, const char *folder,
                GPtrArray *unvetted, GError **error)
{
  g_autoptr (GStrvBuilder) flags = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) host_flags = g_strv_builder_new ();
  const guint n_unvetted = unvetted->len;

  if (words != NULL
      && !parse (&(Parser){ unit, folder, flags, host_flags, unvetted }, words, error))
    return FALSE;
  unit->flags = g_strv_builder_end (flags);
  unit->host_flags = g_strv_builder_end (host_flags);
  unit->folder = unvetted->len > n_unvetted ? g_strdup (folder) : NULL;
  return TRUE;
}

gboolean
wf_flags_are_harmless (const char *const *words)
{
  g_autoptr (WfTranslationUnit) unit = wf_translation_unit_new ();
  g_autoptr (GPtrArray) unvetted = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = g_get_current_dir ();

  /* A response file may change after it has been vetted, and is read again when it is needed. */
  for (gsize i = 0; words[i] != NULL; i++)
    if (matches ("@.*|-optf.*|--options-file.*", words[i]))
      return FALSE;
  return wf_flags_apply (unit, words, folder, unvetted, NULL) && unvetted->len == 0;
}

GStrv
wf_flags_dup_without_archs (const WfTranslationUnit *unit)
{
  g_autoptr (GStrvBuilder) flags = g_strv_builder_new ();

  for (char *const *flag = unit->flags; *flag != NULL; flag++)
    if (!matches ("--?(arch|code|gpu-code|gencode|generate-code)=.*", *flag))
      g_strv_builder_add (flags, *flag);
  return g_strv_builder_end (flags);
}

GStrv
wf_flags_split (const char *command, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GStrv words = NULL;

  if (g_shell_parse_argv (command, NULL, &words, &cause))
    return words;
  if (cause->code == G_SHELL_ERROR_EMPTY_STRING)
    return g_new0 (char *, 1);
  wf_refuse (error, "its command has a quote that is not closed");
  return NULL;
}
