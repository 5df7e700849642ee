/* No compiler is run on host files. Each is searched as text, together with the headers that it
 * includes in quotes. The headers that those include are not, because libraries such as CUTLASS
 * have launch calls in templates that the file may never use. */

#include "project/wf-host-launches.h"

#include "base/wf-arrays.h"
#include "project/source/wf-tokens.h"

#include <string.h>

/* The calls of the runtime that take a kernel's address in order to launch it. */
#define LAUNCH_CALL                                                                                \
  "\\bcuda(Launch(Cooperative)?Kernel|Graph(Add|Exec)?KernelNode|GetFuncBySymbol|GetKernel)"
#define QUOTED_INCLUDE "(?m)^[ \\t]*#[ \\t]*include[ \\t]*\"\\K[^\"\\n]+"

typedef struct
{
  GRegex *launch_call, *include;
  GStringChunk *strings;
  GHashTable *kernels; /* The names that the CUDA files declare with __global__. */
  GHashTable *used;    /* The names that they have anywhere else. */
} Search;

/* Returns whether there is such a file. */
static gboolean
append_file (GString *text, const char *name, const char *folder)
{
  g_autofree char *path = g_canonicalize_filename (name, folder), *bytes = NULL;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR)
      || !g_file_get_contents (path, &bytes, NULL, NULL))
    return FALSE;
  g_string_append_c (g_string_append (text, bytes), '\n');
  return TRUE;
}

static void
append_header (GString *text, const char *name, const WfDatabaseEntry *entry)
{
  g_autofree char *home = g_path_get_dirname (entry->path);
  gboolean is_found = append_file (text, name, home);

  for (char *const *word = entry->words; *word != NULL && !is_found; word++)
    if (g_str_has_prefix (*word, "-I") && ((*word)[2] != '\0' || word[1] != NULL))
      {
        g_autofree char *folder
            = g_canonicalize_filename ((*word)[2] != '\0' ? *word + 2 : word[1], entry->folder);

        is_found = append_file (text, name, folder);
      }
}

static char *
dup_text (const Search *self, const WfDatabaseEntry *entry)
{
  GString *text = g_string_new (NULL);
  g_autofree char *own = append_file (text, entry->path, NULL) ? g_strdup (text->str) : NULL;
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (self->include, own != NULL ? own : "", 0, &match);
       g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 0);

      /* The runtime's own headers declare the launch calls. */
      if (!g_str_has_prefix (name, "cuda_runtime"))
        append_header (text, name, entry);
    }
  return g_string_free (text, FALSE);
}

/* Takes @text. A name in the head of a kernel goes to @kernels if a bracket follows it, and each
 * name outside such a head goes to @used. */
static void
add_names (const Search *self, char *text, GHashTable *kernels, GHashTable *used)
{
  WfSourceText *source = wf_source_text_new (NULL, text, self->strings);
  gboolean is_in_head = FALSE;

  for (guint i = 0; i + 1 < source->tokens->len; i++)
    {
      const WfSourceToken *token = wf_source_text_get_token (source, i);

      is_in_head = g_str_equal (token->text, "__global__")
                   || (is_in_head && strchr (";{", *token->text) == NULL);
      if (wf_text_is_name (token->text) && (!is_in_head || *token[1].text == '('))
        g_hash_table_add (is_in_head ? kernels : used, (gpointer)token->text);
    }
  wf_source_text_free (source);
}

/* The first kernel in the alphabet that both @entry and the CUDA files use, or NULL. */
static const char *
find_kernel (const Search *self, const WfDatabaseEntry *entry, const GArray *cuda_entries)
{
  g_autofree char *text = dup_text (self, entry);
  g_autoptr (GHashTable) declared = g_hash_table_new (NULL, NULL),
                         used = g_hash_table_new (NULL, NULL);
  const char *found = NULL;
  GHashTableIter each;
  gpointer name;

  if (!g_regex_match (self->launch_call, text, 0, NULL))
    return NULL;
  if (g_hash_table_size (self->used) == 0)
    WF_FOREACH (const WfDatabaseEntry, cuda, cuda_entries)
      add_names (self, dup_text (self, cuda), self->kernels, self->used);
  add_names (self, g_steal_pointer (&text), declared, used);
  for (g_hash_table_iter_init (&each, self->kernels); g_hash_table_iter_next (&each, &name, NULL);)
    if (g_hash_table_contains (self->used, name) && g_hash_table_contains (used, name)
        && !g_str_has_prefix (name, "__") && (found == NULL || strcmp (name, found) < 0))
      found = name;
  return found;
}

void
wf_host_launches_warn (const GArray *host_entries, const GArray *cuda_entries, WfLaunchList *list)
{
  g_autoptr (GRegex) launch_call
      = g_regex_new (LAUNCH_CALL, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL),
      include = g_regex_new (QUOTED_INCLUDE, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1 << 16);
  g_autoptr (GHashTable) kernels = g_hash_table_new (NULL, NULL),
                         used = g_hash_table_new (NULL, NULL);
  const Search self = { launch_call, include, strings, kernels, used };

  WF_FOREACH (const WfDatabaseEntry, entry, host_entries)
    {
      const char *kernel = find_kernel (&self, entry, cuda_entries);

      if (kernel != NULL)
        wf_launch_list_miss (list, entry->label, 0,
                             "it may launch %s, but only CUDA files are read for their launches. "
                             "Compile it as CUDA, or give the built program and a trace instead",
                             kernel);
    }
}
