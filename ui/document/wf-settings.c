#include "document/wf-settings.h"

#include "base/wf-error.h"
#include "base/wf-output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define MAX_RECENT 8

static char *
dup_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "warpfit", "settings.ini", NULL);
}

static int
get_number (GKeyFile *file, const char *group, const char *key, WfRange range, int fallback)
{
  const int number = g_key_file_get_integer (file, group, key, NULL);

  return number >= range.first && number <= range.last ? number : fallback;
}

static char *
dup_text (GKeyFile *file, const char *group, const char *key)
{
  char *text = g_key_file_get_string (file, group, key, NULL);

  return text != NULL ? text : g_strdup ("");
}

/* Kept as URIs, because a key file holds only UTF-8 and a path need not be. */
static GPtrArray *
read_recent (GKeyFile *file)
{
  g_auto (GStrv) uris = g_key_file_get_string_list (file, "files", "recent", NULL, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; uris != NULL && uris[i] != NULL && i < MAX_RECENT; i++)
    {
      char *path = g_filename_from_uri (uris[i], NULL, NULL);

      if (path != NULL)
        g_ptr_array_add (paths, path);
    }
  return paths;
}

/* Takes @item. Returns where it was, or G_MAXUINT if it is new. */
static guint
put_first (GPtrArray *list, gpointer item, GEqualFunc equal)
{
  guint index = G_MAXUINT;

  if (g_ptr_array_find_with_equal_func (list, item, equal, &index))
    g_ptr_array_remove_index (list, index);
  g_ptr_array_insert (list, 0, item);
  g_ptr_array_set_size (list, MIN (list->len, MAX_RECENT));
  return index;
}

static void
merge_recent (const WfSettings *self, GKeyFile *file)
{
  g_autoptr (GPtrArray) paths = read_recent (file);
  g_auto (GStrv) uris = g_new0 (char *, MAX_RECENT + 1);

  for (guint i = MIN (self->n_new_recent, self->recent->len); i-- > 0;)
    put_first (paths, g_strdup (self->recent->pdata[i]), g_str_equal);
  for (guint i = 0; i < paths->len; i++)
    uris[i] = g_filename_to_uri (paths->pdata[i], NULL, NULL);
  g_key_file_set_string_list (file, "files", "recent", (const char *const *)uris, paths->len);
}

static WfWord
name_program_group (guint index)
{
  WfWord word;

  g_snprintf (word.text, sizeof word.text, "program %u", index + 1);
  return word;
}

static GPtrArray *
read_programs (GKeyFile *file)
{
  GPtrArray *programs = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_program_unref);

  for (guint i = 0; i < MAX_RECENT; i++)
    {
      g_auto (GStrv) parts = g_new0 (char *, WF_N_PROGRAM_PARTS + 1);

      for (WfProgramPart part = 0; part < WF_N_PROGRAM_PARTS; part++)
        parts[part] = dup_text (file, name_program_group (i).text, wf_program_part_get_key (part));
      if (*parts[WF_PROGRAM_PATH] != '\0')
        g_ptr_array_add (programs, wf_program_new ((const char *const *)parts));
    }
  return programs;
}

static void
put_withheld_first (GPtrArray *list, const WfProgram *program)
{
  put_first (list, wf_program_new_withheld (program), (GEqualFunc)wf_program_matches);
}

/* No value of a variable is written, not even one that the file already had. */
static void
merge_programs (const WfSettings *self, GKeyFile *file)
{
  g_autoptr (GPtrArray) saved = read_programs (file);
  g_autoptr (GPtrArray) programs
      = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_program_unref);

  for (guint i = saved->len; i-- > 0;)
    put_withheld_first (programs, saved->pdata[i]);
  for (guint i = MIN (self->n_new_programs, self->programs->len); i-- > 0;)
    put_withheld_first (programs, self->programs->pdata[i]);
  for (guint i = 0; i < MAX_RECENT; i++)
    {
      g_key_file_remove_group (file, name_program_group (i).text, NULL);
      for (WfProgramPart part = 0; i < programs->len && part < WF_N_PROGRAM_PARTS; part++)
        g_key_file_set_string (file, name_program_group (i).text, wf_program_part_get_key (part),
                               ((const WfProgram *)programs->pdata[i])->parts[part]);
    }
}

/* Empty if the file is missing or cannot be read. */
static GKeyFile *
read_file (GError **problem)
{
  g_autofree char *path = dup_path ();
  g_autoptr (GKeyFile) file = g_key_file_new ();

  if (g_file_test (path, G_FILE_TEST_EXISTS)
      && g_key_file_load_from_file (file, path, G_KEY_FILE_KEEP_COMMENTS, problem))
    return g_steal_pointer (&file);
  return g_key_file_new ();
}

WfSettings *
wf_settings_load (GError **problem)
{
  const WfRange pixels = { 200, 8192 };
  GKeyFile *file = read_file (problem);
  WfSettings *self = g_new (WfSettings, 1);

  *self = (WfSettings){
    .width = get_number (file, "window", "width", pixels, 1280),
    .height = get_number (file, "window", "height", pixels, 800),
    .sidebar_width = get_number (file, "window", "sidebar_width", pixels, 250),
    .maximized = g_key_file_get_boolean (file, "window", "maximized", NULL),
    .recent = read_recent (file),
    .programs = read_programs (file),
    .host = dup_text (file, "device", "host"),
    .remote_program = dup_text (file, "device", "remote_program"),
    .editor = dup_text (file, "window", "editor"),
    .timeout_s = get_number (file, "device", "timeout_s", (WfRange){ 1, 86400 }, 120),
    .file = file,
  };
  return self;
}

void
wf_settings_free (WfSettings *self)
{
  g_ptr_array_unref (self->recent);
  g_ptr_array_unref (self->programs);
  g_free (self->editor);
  g_free (self->host);
  g_free (self->remote_program);
  g_key_file_unref (self->file);
  g_clear_pointer (&self->initial, g_key_file_unref);
  g_free (self);
}

void
wf_settings_add_recent (WfSettings *self, const char *path)
{
  if (put_first (self->recent, g_canonicalize_filename (path, NULL), g_str_equal)
      >= self->n_new_recent)
    self->n_new_recent++;
}

void
wf_settings_add_program (WfSettings *self, WfProgram *program)
{
  if (put_first (self->programs, wf_program_ref (program), (GEqualFunc)wf_program_matches)
      >= self->n_new_programs)
    self->n_new_programs++;
}

/* Everything but the lists. */
static GKeyFile *
dup_values (const WfSettings *self, const WfDocument *document)
{
  const WfTarget target = wf_document_get_chosen_target (document);
  GKeyFile *file = g_key_file_new ();

  g_key_file_set_integer (file, "window", "width", self->width);
  g_key_file_set_integer (file, "window", "height", self->height);
  g_key_file_set_integer (file, "window", "sidebar_width", self->sidebar_width);
  g_key_file_set_boolean (file, "window", "maximized", self->maximized);
  g_key_file_set_boolean (file, "window", "show_warps", wf_document_get_shows_warps (document));
  g_key_file_set_string (file, "window", "editor", self->editor);
  g_key_file_set_string (file, "device", "host", self->host);
  g_key_file_set_string (file, "device", "remote_program", self->remote_program);
  g_key_file_set_integer (file, "device", "timeout_s", self->timeout_s);
  if (target.gpu != NULL)
    g_key_file_set_string (file, "target", "gpu", target.gpu);
  else if (target.arch != NULL)
    g_key_file_set_string (file, "target", "arch", target.arch->name);
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      WfWord scratch;
      const char *text = wf_field_format (field, wf_document_get_calculator (document), &scratch);

      if (text != NULL && wf_field_has_role (field, WF_ROLES_FIGURES))
        g_key_file_set_string (file, "calculator", wf_field_get_key (field), text);
    }
  return file;
}

void
wf_settings_restore (WfSettings *self, WfDocument *document)
{
  g_autofree char *arch = g_key_file_get_string (self->file, "target", "arch", NULL);
  g_autofree char *gpu = g_key_file_get_string (self->file, "target", "gpu", NULL);
  WfLaunch launch = *wf_document_get_calculator (document);
  WfTarget target;

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      g_autofree char *text
          = g_key_file_get_string (self->file, "calculator", wf_field_get_key (field), NULL);

      if (text != NULL && wf_field_has_role (field, WF_ROLES_FIGURES))
        wf_field_parse (field, &launch, text, NULL, NULL);
    }
  wf_document_edit (document, &launch);
  wf_document_set_shows_warps (document,
                               g_key_file_get_boolean (self->file, "window", "show_warps", NULL));
  if (wf_catalog_find_target (wf_document_get_catalog (document), arch, gpu, &target, NULL))
    wf_document_set_target (document, target);
  self->initial = dup_values (self, document);
}

/* Carries the changes from `before` to `after` into a key file that others may have changed too. */
typedef struct
{
  GKeyFile *before, *after, *into;
} Changes;

static gboolean
has_changed (const Changes *self, const char *group, const char *key)
{
  g_autofree char *before = g_key_file_get_value (self->before, group, key, NULL);
  g_autofree char *after = g_key_file_get_value (self->after, group, key, NULL);

  return g_strcmp0 (before, after) != 0;
}

static void
copy (const Changes *self, const char *group, const char *key)
{
  g_autofree char *value = g_key_file_get_value (self->after, group, key, NULL);

  if (value != NULL)
    g_key_file_set_value (self->into, group, key, value);
  else
    g_key_file_remove_key (self->into, group, key, NULL);
}

/* Merges two keys that make sense only together: if either has changed, both are written or
 * removed. They may be the same key. */
static void
merge_pair (const Changes *self, const char *group, const char *key, const char *partner)
{
  if (has_changed (self, group, key) || has_changed (self, group, partner))
    {
      copy (self, group, key);
      copy (self, group, partner);
    }
}

/* Merges each key of @group by itself, and adds those that are missing. */
static void
merge_each (const Changes *self, const char *group)
{
  g_auto (GStrv) keys = g_key_file_get_keys (self->after, group, NULL, NULL);

  for (gsize i = 0; keys[i] != NULL; i++)
    if (has_changed (self, group, keys[i])
        || !g_key_file_has_key (self->into, group, keys[i], NULL))
      copy (self, group, keys[i]);
}

static void
merge_values (const Changes *changes)
{
  merge_each (changes, "window");
  merge_each (changes, "device");
  merge_pair (changes, "device", "host", "remote_program");
  merge_pair (changes, "target", "gpu", "arch");
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    merge_pair (changes, "calculator", wf_field_get_key (field),
                wf_field_get_key (wf_field_get_count (field)));
}

/* One typing mistake makes the whole file unreadable, so it is kept for the user to mend. */
static gboolean
set_aside (const char *path, GError **error)
{
  g_autofree char *kept = g_strconcat (path, WF_DAMAGED_SUFFIX, NULL);

  return rename (path, kept) == 0
         || wf_refuse (error, "cannot rename %s: %s", path, g_strerror (errno));
}

static gboolean
update_file (const WfSettings *self, const WfDocument *document, const char *path, GError **error)
{
  g_autoptr (GError) damage = NULL;
  g_autoptr (GKeyFile) file = read_file (&damage);
  g_autoptr (GKeyFile) values = dup_values (self, document);
  g_autofree char *text = NULL;
  gsize length;

  if (damage != NULL && !set_aside (path, error))
    return FALSE;
  merge_values (&(Changes){ self->initial, values, file });
  merge_recent (self, file);
  merge_programs (self, file);
  text = g_key_file_to_data (file, &length, NULL);
  return wf_output_save_private (path, text, length, error);
}

gboolean
wf_settings_save (const WfSettings *self, const WfDocument *document, GError **error)
{
  g_autofree char *path = dup_path ();
  g_autofree char *folder = g_path_get_dirname (path);
  gboolean is_saved;
  int lock;

  /* If this fails, so does the save, which says why. */
  g_mkdir_with_parents (folder, 0700);

  /* At the end of a session, all windows close at once. The lock is on the folder, because the file
   * is replaced. A file system that has no locks still gets its save. */
  lock = open (folder, O_RDONLY | O_CLOEXEC);
  if (lock >= 0)
    flock (lock, LOCK_EX);
  is_saved = update_file (self, document, path, error);
  if (lock >= 0)
    close (lock);
  return is_saved;
}
