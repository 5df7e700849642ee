#include "project/tree/wf-tree.h"

#include "base/wf-arrays.h"
#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "base/wf-output.h"
#include "project/wf-own-files.h"

#include <string.h>
#include <sys/stat.h>

#define MAX_FILES 500000
#define MAX_SCANNED_BYTES (16 * WF_MIB)

enum
{
  SOURCE,
  HEADER,
  BUILD_FILE,
  GENERATED,
  SYSTEM,
  OUTSIDE,
  PROJECT_FOLDER,
  N_PATTERNS
};

static const char *const patterns[N_PATTERNS] = {
  [SOURCE] = "(?i)\\.(cu|c|cc|cpp|cxx|c\\+\\+)$",
  [HEADER] = "(?i)\\.(cuh|h|hh|hpp|hxx|inl|inc)$",
  [BUILD_FILE] = "/((GNUm|M|m)akefile[^/]*|CMakeLists\\.txt|[^/]*\\.(mk|make|cmake|sh))$",
  [GENERATED] = "/(CMakeCache\\.txt|build\\.ninja)$",
  [SYSTEM] = "^/(usr|opt|lib\\w*|s?bin|etc|dev|proc|sys|nix)(/|$)",
  [OUTSIDE] = "(?:\\.\\./)++[\\w+-][\\w./+-]*+",
  /* How CMake and meson name the source folder and the build folder. */
  [PROJECT_FOLDER]
  = "(?m)^CMAKE_(HOME_DIRECTORY|CACHEFILE_DIR):INTERNAL=\\K.+|--internal regenerate \\K/\\S+",
};

typedef struct
{
  WfTree *tree;
  GRegex *regexes[N_PATTERNS];
  GQueue waiting;
  GHashTable *seen;
} Survey;

static gboolean
matches (const Survey *self, int pattern, const char *path)
{
  return g_regex_match (self->regexes[pattern], path, 0, NULL);
}

gboolean
wf_tree_contains (const WfTree *self, const char *path)
{
  WF_FOREACH_PTR (const char, root, self->roots)
    if (wf_path_is_under (path, root))
      return TRUE;
  return FALSE;
}

gboolean
wf_tree_skips (const char *name)
{
  return g_str_has_prefix (name, "warpfit-") && g_uuid_string_is_valid (strchr (name, '-') + 1);
}

static void
add_root (Survey *self, const char *path)
{
  GPtrArray *roots = self->tree->roots;
  g_autofree char *real = wf_output_dup_real_path (path);

  if (!g_file_test (real, G_FILE_TEST_EXISTS))
    return;
  if (!g_str_equal (path, real) && !wf_tree_contains (self->tree, path))
    g_hash_table_insert (self->tree->aliases, g_strdup (path), g_strdup (real));
  if (wf_tree_contains (self->tree, real))
    return;
  for (guint i = roots->len; i-- > 0;)
    if (wf_path_is_under (roots->pdata[i], real))
      g_ptr_array_remove_index (roots, i);
  g_ptr_array_add (roots, g_strdup (real));
  g_queue_push_tail (&self->waiting, g_steal_pointer (&real));
}

/* A folder around the project may hold anything, so a mere mention does not bring it in. */
static gboolean
may_bring_in (const Survey *self, const char *path)
{
  WF_FOREACH_PTR (const char, root, self->tree->roots)
    if (wf_path_is_under (root, path))
      return FALSE;
  return !matches (self, SYSTEM, path) && !wf_path_is_under (g_get_tmp_dir (), path);
}

/* Code comes with its folder, for the headers beside it. So does a name that is only partly
 * spelled, or that the build is yet to make. */
static void
add_mentioned (Survey *self, const char *mention, const char *folder)
{
  g_autofree char *path = g_canonicalize_filename (mention, folder);
  g_autofree char *parent = g_path_get_dirname (path);

  if ((matches (self, SOURCE, path) || matches (self, HEADER, path)
       || !g_file_test (path, G_FILE_TEST_EXISTS))
      && may_bring_in (self, parent))
    add_root (self, parent);
  else if (may_bring_in (self, path))
    add_root (self, path);
}

static void
scan (Survey *self, int pattern, const char *text, const char *folder)
{
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (self->regexes[pattern], text, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *mention = g_match_info_fetch (match, 0);

      if (pattern == PROJECT_FOLDER)
        add_root (self, mention);
      else
        add_mentioned (self, mention, folder);
    }
}

static gboolean
has_entry (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

static void
visit_file (Survey *self, const char *path, guint64 n_bytes)
{
  g_autofree char *folder = g_path_get_dirname (path), *text = NULL;
  const gboolean is_generated = matches (self, GENERATED, path);
  const gboolean is_build_file = matches (self, BUILD_FILE, path)
                                 && strstr (path, "/CMakeFiles/") == NULL
                                 && !has_entry (folder, "CMakeFiles");

  self->tree->n_bytes += n_bytes;
  self->tree->tracks_headers |= is_generated;
  if (matches (self, SOURCE, path))
    g_ptr_array_add (self->tree->sources, g_strdup (path));
  else if (is_build_file)
    g_ptr_array_add (self->tree->build_files, g_strdup (path));
  else if (!is_generated && !matches (self, HEADER, path))
    return;
  if (n_bytes <= MAX_SCANNED_BYTES && g_file_get_contents (path, &text, NULL, NULL))
    scan (self, is_generated ? PROJECT_FOLDER : OUTSIDE, text, folder);
}

static void
visit (Survey *self, const char *path)
{
  g_autoptr (GDir) folder = NULL;
  struct stat status;

  if (lstat (path, &status) != 0 || wf_tree_shares (path))
    return;
  self->tree->n_files++;
  if (S_ISLNK (status.st_mode))
    {
      g_autofree char *target = wf_output_dup_real_path (path);

      if (!matches (self, SYSTEM, target))
        add_root (self, target);
    }
  else if (S_ISREG (status.st_mode))
    visit_file (self, path, status.st_size);
  else if (S_ISDIR (status.st_mode) && g_hash_table_add (self->seen, g_strdup (path)))
    folder = g_dir_open (path, 0, NULL);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    if (!wf_tree_skips (name))
      g_queue_push_head (&self->waiting, g_build_filename (path, name, NULL));
}

/* Adds the folders that the command builds in, as with `make -C /src/app`. */
static void
scan_command (Survey *self, const char *command, const char *folder)
{
  static const char *const marks[] = { "Makefile", "makefile", "CMakeLists.txt", "build.ninja" };
  g_auto (GStrv) words = NULL;

  scan (self, OUTSIDE, command, folder);
  for (gsize i = 0;
       (words != NULL || g_shell_parse_argv (command, NULL, &words, NULL)) && words[i] != NULL; i++)
    {
      const char *start = words[i] + strcspn (words[i], "./");
      g_autofree char *word = g_strndup (start, strcspn (start, ";&"));
      g_autofree char *path = g_canonicalize_filename (word, folder);

      for (gsize j = 0; j < G_N_ELEMENTS (marks); j++)
        if (has_entry (path, marks[j]))
          add_root (self, path);
    }
}

static gboolean
visit_all (Survey *self, guint64 max_bytes, const WfProgress *progress, GError **error)
{
  const WfTree *tree = self->tree;

  while (!g_queue_is_empty (&self->waiting) && wf_progress_check (progress, error))
    {
      g_autofree char *path = g_queue_pop_head (&self->waiting);
      g_autofree char *limit = NULL;

      visit (self, path);
      if (tree->n_files <= MAX_FILES && tree->n_bytes <= max_bytes)
        continue;
      limit = tree->n_files > MAX_FILES ? g_strconcat (WF_COUNT (MAX_FILES), " files", NULL)
                                        : g_format_size_full (max_bytes, G_FORMAT_SIZE_IEC_UNITS);
      return wf_refuse (error,
                        "the project is too large to copy: with %s it passes %s. Start in a folder "
                        "that holds only the project, or set TMPDIR to a place with more room",
                        path, limit);
    }
  return g_queue_is_empty (&self->waiting);
}

static void
add_alternative (GString *pattern, const char *path)
{
  g_auto (GStrv) parts = g_strsplit (path, " ", -1);

  for (gsize i = 0; parts[i] != NULL; i++)
    {
      g_autofree char *escaped = g_regex_escape_string (parts[i], -1);

      /* make and ninja each escape a space in their own way. */
      g_string_append_printf (pattern, "%s%s", i > 0 ? "[\\\\$]? " : "|", escaped);
    }
}

/* It matches the first slash of a path, which may follow a flag such as -I, but not a variable or
 * another path. */
static GRegex *
new_path_regex (const WfTree *tree)
{
  g_autoptr (GString) pattern = g_string_new ("(?<![\\w./~)}-])(?:-[A-Za-z]+)?\\K(?=(?:(*F)");
  g_autoptr (GList) aliases = g_hash_table_get_keys (tree->aliases);

  WF_FOREACH_PTR (const char, root, tree->roots)
    add_alternative (pattern, root);
  for (const GList *alias = aliases; alias != NULL; alias = alias->next)
    add_alternative (pattern, alias->data);
  g_string_append (pattern, ")(?![\\w.+-]))/");
  return g_regex_new (pattern->str, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

WfTree *
wf_tree_new (const char *folder, const char *command, guint64 max_bytes, const WfProgress *progress,
             GError **error)
{
  g_autoptr (WfTree) tree = g_new (WfTree, 1);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Survey survey = { tree, .seen = seen };
  gboolean is_whole;

  *tree = (WfTree){ g_ptr_array_new_with_free_func (g_free),
                    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                    .sources = g_ptr_array_new_with_free_func (g_free),
                    .build_files = g_ptr_array_new_with_free_func (g_free) };
  for (int i = 0; i < N_PATTERNS; i++)
    survey.regexes[i] = g_regex_new (patterns[i], G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
  add_root (&survey, folder);
  scan_command (&survey, command, folder);
  is_whole = visit_all (&survey, max_bytes, progress, error);
  g_queue_clear_full (&survey.waiting, g_free);
  for (int i = 0; i < N_PATTERNS; i++)
    g_regex_unref (survey.regexes[i]);
  tree->paths = new_path_regex (tree);
  return is_whole ? g_steal_pointer (&tree) : NULL;
}

void
wf_tree_free (WfTree *self)
{
  g_ptr_array_unref (self->roots);
  g_hash_table_unref (self->aliases);
  g_clear_pointer (&self->paths, g_regex_unref);
  g_ptr_array_unref (self->sources);
  g_ptr_array_unref (self->build_files);
  g_free (self);
}
