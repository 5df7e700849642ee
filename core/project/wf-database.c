#include "project/wf-database.h"

#include "base/wf-bytes.h"
#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-json.h"
#include "base/wf-limits.h"
#include "base/wf-output.h"
#include "project/wf-flags.h"
#include "project/wf-host-launches.h"
#include "project/wf-own-files.h"
#include "project/wf-own-tools.h"

#include <string.h>
#include <sys/stat.h>

#define MAX_SHOWN_WORD_CHARS 400

typedef struct
{
  const WfDatabaseOptions *options;
  WfLaunchList *list;
  const char *label, *home; /* The database, and its folder. */
  GStrv more_flags;         /* With absolute paths. */

  GPtrArray *units;
  GHashTable *seen;                    /* The commands and warnings that are not to be repeated. */
  GString *unvetted;                   /* What the withheld files would run. */
  GArray *host_entries, *cuda_entries; /* Of the target, if one was asked for. */
  guint n_withheld, n_host_files;
  guint n_cuda_files, n_at_home;
  char *lost_folder, *some_folder;
} Database;

static void
clear_entry (WfDatabaseEntry *self)
{
  g_strfreev (self->words);
  g_free (self->folder);
  g_free (self->path);
  g_free (self->label);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WfDatabaseEntry, clear_entry)

gboolean
wf_database_sniff (const char *text, gsize length)
{
  const gsize bom = wf_text_get_bom_length (text, length);

  return wf_bytes_start_like (
      text + bom, MIN (length - bom, 4096),
      "\\s*+\\[\\s*+\\{\\s*+(?:\"(?:file|output)\"\\s*+:\\s*+\"[^\"]*+\"\\s*+,\\s*+)*+"
      "\"(?:directory|command|arguments)\"\\s*+:");
}

gboolean
wf_folder_is_project_top (const char *folder)
{
  g_autofree char *cmake = g_build_filename (folder, "CMakeLists.txt", NULL);
  g_autofree char *meson = g_build_filename (folder, "meson.build", NULL);

  return g_file_test (cmake, G_FILE_TEST_IS_REGULAR) || g_file_test (meson, G_FILE_TEST_IS_REGULAR);
}

/* The database that was written last. */
typedef struct
{
  char *database;
  time_t time;
} Newest;

static void
search (Newest *self, const char *folder, int depth)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *inner = g_build_filename (folder, name, NULL);
      g_autofree char *database = g_build_filename (inner, WF_DATABASE_NAME, NULL);
      struct stat status;

      if (stat (database, &status) != 0)
        {
          if (depth < WF_MAX_BUILD_DEPTH
              && (strstr (name, "build") != NULL || g_str_equal (name, "out")))
            search (self, inner, depth + 1);
        }
      else if (self->database == NULL || status.st_mtime > self->time)
        {
          g_free (self->database);
          *self = (Newest){ g_steal_pointer (&database), status.st_mtime };
        }
    }
}

char *
wf_database_find (const char *path)
{
  g_autofree char *inside = g_build_filename (path, WF_DATABASE_NAME, NULL);
  g_autofree char *name = g_path_get_basename (path);
  g_autoptr (GString) start = NULL;

  if (g_file_test (inside, G_FILE_TEST_IS_REGULAR))
    return g_steal_pointer (&inside);
  if (wf_folder_is_project_top (path))
    {
      Newest newest = { 0 };

      search (&newest, path, 1);
      return newest.database;
    }
  start = wf_file_peek (path);
  return g_str_equal (name, WF_DATABASE_NAME) || wf_database_sniff (start->str, start->len)
             ? g_strdup (path)
             : NULL;
}

/* Takes @text. */
static gboolean
is_new (const Database *self, char *text)
{
  return g_hash_table_add (self->seen, text);
}

/* Takes @text. */
static void
warn_once (const Database *self, char *text)
{
  if (is_new (self, text))
    wf_launch_list_warn (self->list, self->label, 0, "%s", text);
}

static gboolean
is_nvcc (const char *word)
{
  const char *slash = strrchr (word, '/');

  return g_str_has_prefix (slash != NULL ? slash + 1 : word, "nvcc")
         && !g_str_has_suffix (word, ".cu");
}

/* The index of the compiler, which launchers may precede; or WF_UNKNOWN. */
static int
find_nvcc (char *const *words)
{
  for (int i = 0; words[i] != NULL && (words[i][0] != '-' || g_str_equal (words[i], "-E")); i++)
    if (is_nvcc (words[i]))
      return i;
  return WF_UNKNOWN;
}

static gboolean
is_cuda (const WfDatabaseEntry *entry)
{
  g_autofree char *command = g_strjoinv (" ", entry->words);

  return g_str_has_suffix (entry->path, ".cu")
         || g_regex_match_simple ("\\s--?x[ =]?cu(da)?(\\s|$)", command, G_REGEX_RAW, 0);
}

/* Keeps the first command of a list, after a change of folder if there is one. */
static void
keep_first_command (WfDatabaseEntry *entry)
{
  static const char *const operators[] = { "&&", "||", ";", "|", ">", "2>&1", NULL };
  g_autoptr (GStrvBuilder) kept = g_strv_builder_new ();
  g_auto (GStrv) words = entry->words;
  char **word = words;

  if (g_strv_length (words) > 3 && g_str_equal (words[0], "cd") && g_str_equal (words[2], "&&"))
    {
      g_autofree char *before = entry->folder;

      entry->folder = g_canonicalize_filename (words[1], before);
      word += 3;
    }
  for (; *word != NULL && !g_strv_contains (operators, *word); word++)
    g_strv_builder_add (kept, *word);
  entry->words = g_strv_builder_end (kept);
}

/* CMake puts a target's objects in CMakeFiles/NAME.dir, and meson in NAME.p. */
static char *
dup_build_target (char *const *words)
{
  g_autoptr (GRegex) regex
      = g_regex_new ("(?|CMakeFiles/([^/]+)\\.dir|([^/]+)\\.p)/", G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  while (*words != NULL && !g_str_equal (*words, "-o"))
    words++;
  return *words != NULL && words[1] != NULL && g_regex_match (regex, words[1], 0, &match)
             ? g_match_info_fetch (match, 1)
             : NULL;
}

static void
choose_nvcc (const Database *self, const WfDatabaseEntry *entry, int index, WfTranslationUnit *unit,
             GPtrArray *unvetted)
{
  const char *named = entry->words[index];
  g_autofree char *path = g_canonicalize_filename (named, entry->folder);
  g_autofree char *shown = wf_text_dup_line (named, MAX_SHOWN_WORD_CHARS);
  const gboolean is_path = strchr (named, '/') != NULL;

  for (int i = 0; i < index; i++)
    if (!wf_own_tools_is_launcher (entry->words[i]))
      {
        g_autofree char *word = wf_text_dup_line (entry->words[i], MAX_SHOWN_WORD_CHARS);

        warn_once (self, g_strdup_printf ("“%s” comes before nvcc in its commands, and is left out",
                                          word));
        break;
      }
  if (is_path && !g_file_test (path, G_FILE_TEST_EXISTS))
    {
      warn_once (self,
                 g_strdup_printf ("%s does not exist here, so the nvcc on PATH is used", shown));
      return;
    }
  unit->program = wf_own_tools_dup_nvcc (named, entry->folder);
  if (unit->program == NULL)
    {
      unit->program = g_strdup (is_path ? path : named);
      g_ptr_array_add (unvetted, g_strdup (unit->program));
    }
}

static void
withhold (Database *self, const GPtrArray *unvetted)
{
  self->n_withheld++;
  WF_FOREACH_PTR (const char, word, unvetted)
    {
      g_autofree char *shown = wf_text_dup_line (word, MAX_SHOWN_WORD_CHARS);

      if (is_new (self, g_strdup (word)))
        g_string_append_printf (self->unvetted, "%s“%s”", self->unvetted->len > 0 ? ", " : "",
                                shown);
    }
}

static gboolean
add_unit (Database *self, const WfDatabaseEntry *entry, GError **error)
{
  g_autoptr (WfTranslationUnit) unit = wf_translation_unit_new ();
  g_autoptr (GPtrArray) unvetted = g_ptr_array_new_with_free_func (g_free);
  const int nvcc = find_nvcc (entry->words);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) words = NULL;
  g_autofree char *flags = NULL;

  if (nvcc == WF_UNKNOWN)
    {
      g_autofree char *program = wf_text_dup_line (
          entry->words[entry->words[1] != NULL && wf_own_tools_is_launcher (entry->words[0])],
          MAX_SHOWN_WORD_CHARS);

      return wf_refuse (error,
                        "its command runs “%s”, and only nvcc is supported. Give the built program "
                        "or library instead",
                        program);
    }
  if (!g_file_test (entry->path, G_FILE_TEST_IS_REGULAR))
    return wf_refuse (error, "no such file. If it is generated, build the project first; if it has "
                             "moved, configure the project again");

  unit->label = g_strdup (entry->label);
  unit->path = g_strdup (entry->path);
  unit->target = self->options->target;
  unit->build_target = dup_build_target (entry->words);
  unit->is_in_project = TRUE;
  choose_nvcc (self, entry, nvcc, unit, unvetted);
  g_strv_builder_addv (builder, (const char **)entry->words + nvcc + 1);
  g_strv_builder_addv (builder, (const char **)self->more_flags);
  words = g_strv_builder_end (builder);
  if (!wf_flags_apply (unit, (const char *const *)words, entry->folder, unvetted, error))
    return FALSE;

  flags = g_strjoinv ("\n", unit->flags);
  if (!is_new (self, g_strjoin ("\n", unit->path, flags, unit->program, NULL)))
    return TRUE;
  if (unvetted->len > 0 && !self->options->is_trusted)
    withhold (self, unvetted);
  else
    g_ptr_array_add (self->units, g_steal_pointer (&unit));
  return TRUE;
}

static gboolean
is_wanted (const Database *self, const WfDatabaseEntry *entry)
{
  g_autofree char *target
      = self->options->build_target != NULL ? dup_build_target (entry->words) : NULL;

  return g_strcmp0 (target, self->options->build_target) == 0;
}

static void
keep_entry (GArray *entries, WfDatabaseEntry *entry)
{
  g_array_append_vals (entries, entry, 1);
  *entry = (WfDatabaseEntry){ 0 };
}

static gboolean
read_entry (Database *self, const json_t *object, GError **error)
{
  const char *folder = wf_members_get_text (WF_MEMBERS (object), "directory");
  const char *file = wf_members_get_text (WF_MEMBERS (object), "file");
  const char *command = wf_members_get_text (WF_MEMBERS (object), "command");
  const json_t *arguments = json_object_get (object, "arguments");
  g_autoptr (GError) cause = NULL;
  g_auto (WfDatabaseEntry) entry = { 0 };

  if (folder == NULL || file == NULL || (command == NULL && !json_is_array (arguments)))
    return wf_refuse (error, "it has no “%s”",
                      folder == NULL ? "directory"
                      : file == NULL ? "file"
                                     : "command” or “arguments");
  entry.folder = g_canonicalize_filename (folder, self->home);
  entry.path = g_canonicalize_filename (file, entry.folder);
  entry.label = wf_path_dup_shown (entry.path, self->options->shows_absolute_paths);
  entry.words = json_is_array (arguments) ? wf_json_dup_texts (arguments)
                                          : wf_flags_split (command, &cause);
  if (entry.words == NULL)
    entry.words = g_new0 (char *, 1);
  keep_first_command (&entry);

  if (!is_cuda (&entry) || !is_wanted (self, &entry))
    {
      /* bear also records the runs of the host compiler that nvcc makes on its temporary files. */
      self->n_host_files += strstr (entry.path, "/tmpxft_") == NULL;
      if (is_wanted (self, &entry))
        keep_entry (self->host_entries, &entry);
      return TRUE;
    }
  self->n_cuda_files++;
  self->n_at_home
      += wf_path_is_under (entry.folder, self->home) || wf_path_is_under (entry.path, self->home);
  if (self->some_folder == NULL)
    self->some_folder = wf_text_dup_line (entry.folder, G_MAXINT);
  if (self->lost_folder == NULL && !g_file_test (entry.folder, G_FILE_TEST_IS_DIR)
      && !g_file_test (entry.path, G_FILE_TEST_EXISTS))
    self->lost_folder = wf_text_dup_line (entry.folder, G_MAXINT);

  if (cause == NULL && entry.words[0] == NULL)
    wf_refuse (&cause, "its command is empty");
  if (cause != NULL || !add_unit (self, &entry, &cause))
    wf_launch_list_miss (self->list, entry.label, 0, "%s", cause->message);
  keep_entry (self->cuda_entries, &entry);
  return TRUE;
}

static json_t *
load (const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (json_t) entries = NULL;
  g_autoptr (WfFile) file = wf_file_open (path, NULL, error);
  const char *text;
  gsize length, bom;
  int line = 1;

  if (file == NULL
      || (file->length > WF_MAX_DATABASE_BYTES
          && !wf_refuse_size (error, WF_MAX_DATABASE_BYTES, "a compilation database"))
      || (bytes = wf_file_read_all (file, error)) == NULL)
    return NULL;
  text = g_bytes_get_data (bytes, &length);
  bom = wf_text_get_bom_length (text, length);
  entries = wf_json_parse (length > 0 ? text + bom : "", length - bom, &line, error);
  if (entries == NULL)
    g_prefix_error (error, "line %d: broken JSON: ", line);
  else if (!json_is_array (entries))
    wf_refuse (error, "a compilation database is a JSON array of commands, and this is not");
  return json_is_array (entries) ? g_steal_pointer (&entries) : NULL;
}

static gboolean
read_entries (Database *self, const json_t *entries, GError **error)
{
  for (gsize i = 0; i < json_array_size (entries); i++)
    if (!read_entry (self, json_array_get (entries, i), error))
      {
        g_prefix_error (error, "entry %zu: ", i + 1);
        return FALSE;
      }
  if (self->lost_folder != NULL && self->units->len + self->n_withheld == 0)
    return wf_refuse (
        error,
        "its commands ran in %s, which does not exist. The project has moved, or comes from "
        "another machine: configure it again here",
        self->lost_folder);
  if (self->n_cuda_files > 0 && self->n_at_home == 0)
    warn_once (self,
               g_strdup_printf (
                   "its commands are for %s, and the files there are read. If this is a copy of "
                   "that project, configure it again here",
                   self->some_folder));
  if (self->n_withheld > 0)
    wf_launch_list_add_warning (
        self->list, WF_WARNING_GAP, (WfLocation){ self->label }, WF_REMEDY_TRUST,
        "%s not compiled, because this could run a program other than your own compilers: %s.",
        WF_PLURAL (self->n_withheld, "file"), self->unvetted->str);
  wf_host_launches_warn (self->host_entries, self->cuda_entries, self->list);
  WF_FOREACH_PTR (WfTranslationUnit, unit, self->units)
    unit->has_unread_neighbours = self->n_host_files + self->n_withheld > 0;
  return TRUE;
}

GPtrArray *
wf_database_read (const char *path, const WfDatabaseOptions *options, WfLaunchList *list,
                  GError **error)
{
  g_autoptr (json_t) entries = load (path, error);
  g_autofree char *real = wf_output_dup_real_path (path), *home = g_path_get_dirname (real);
  g_autofree char *label = wf_text_dup_line (path, G_MAXINT);
  g_autoptr (GPtrArray) units = wf_translation_units_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) unvetted = g_string_new (NULL);
  g_autoptr (GArray) host_entries
      = wf_array_new (sizeof (WfDatabaseEntry), (GDestroyNotify)clear_entry),
      cuda_entries = wf_array_new (sizeof (WfDatabaseEntry), (GDestroyNotify)clear_entry);
  g_autoptr (WfTranslationUnit) typed
      = entries != NULL
            ? wf_translation_unit_new_for_file ("", options->more_flags, options->target, error)
            : NULL;
  Database self = { options, list, label,    home,         typed != NULL ? typed->flags : NULL,
                    units,   seen, unvetted, host_entries, cuda_entries };
  const gboolean is_read = typed != NULL && read_entries (&self, entries, error);

  g_free (self.lost_folder);
  g_free (self.some_folder);
  return is_read ? g_steal_pointer (&units) : NULL;
}

WfTranslationUnit *
wf_translation_unit_new_for_file (const char *path, const char *const *flags, WfCode target,
                                  GError **error)
{
  g_autoptr (WfTranslationUnit) unit = wf_translation_unit_new ();
  g_autoptr (GPtrArray) unvetted = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *folder = g_get_current_dir ();

  unit->label = wf_text_dup_line (path, G_MAXINT);
  unit->path = g_canonicalize_filename (path, NULL);
  unit->target = target;
  unit->has_unread_neighbours = TRUE;
  if (!g_str_has_suffix (path, ".ptx"))
    return wf_flags_apply (unit, flags, folder, unvetted, error) ? g_steal_pointer (&unit) : NULL;
  /* These flags are for ptxas. */
  unit->flags = g_strdupv ((GStrv)flags);
  unit->folder = g_steal_pointer (&folder);
  return g_steal_pointer (&unit);
}
