#include "document/wf-settings.h"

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

static void
write_recent (GKeyFile *file, const GPtrArray *paths)
{
  g_auto (GStrv) uris = g_new0 (char *, paths->len + 1);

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
write_programs (GKeyFile *file, const GPtrArray *programs)
{
  for (guint i = 0; i < MAX_RECENT; i++)
    {
      g_key_file_remove_group (file, name_program_group (i).text, NULL);
      for (WfProgramPart part = 0; i < programs->len && part < WF_N_PROGRAM_PARTS; part++)
        g_key_file_set_string (file, name_program_group (i).text, wf_program_part_get_key (part),
                               ((const WfProgram *)programs->pdata[i])->parts[part]);
    }
}

WfSettings *
wf_settings_load (GError **problem)
{
  const WfRange pixels = { 200, 8192 };
  g_autofree char *path = dup_path ();
  GKeyFile *file = g_key_file_new ();
  WfSettings *self = g_new (WfSettings, 1);

  if (g_file_test (path, G_FILE_TEST_EXISTS)
      && !g_key_file_load_from_file (file, path, G_KEY_FILE_KEEP_COMMENTS, problem))
    {
      g_key_file_unref (file);
      file = g_key_file_new ();
    }

  *self = (WfSettings){
    .width = get_number (file, "window", "width", pixels, 1280),
    .height = get_number (file, "window", "height", pixels, 800),
    .sidebar_width = get_number (file, "window", "sidebar_width", pixels, 250),
    .maximized = g_key_file_get_boolean (file, "window", "maximized", NULL),
    .recent = read_recent (file),
    .programs = read_programs (file),
    .host = dup_text (file, "device", "host"),
    .remote_program = dup_text (file, "device", "remote_program"),
    .timeout_s = get_number (file, "device", "timeout_s", (WfRange){ 1, 86400 }, 120),
    .file = file,
  };
  return self;
}

gboolean
wf_settings_save (const WfSettings *self, GError **error)
{
  g_autofree char *path = dup_path ();
  g_autofree char *folder = g_path_get_dirname (path);

  g_key_file_set_integer (self->file, "window", "width", self->width);
  g_key_file_set_integer (self->file, "window", "height", self->height);
  g_key_file_set_integer (self->file, "window", "sidebar_width", self->sidebar_width);
  g_key_file_set_boolean (self->file, "window", "maximized", self->maximized);
  g_key_file_set_string (self->file, "device", "host", self->host);
  g_key_file_set_string (self->file, "device", "remote_program", self->remote_program);
  g_key_file_set_integer (self->file, "device", "timeout_s", self->timeout_s);
  write_recent (self->file, self->recent);
  write_programs (self->file, self->programs);

  /* If this fails, so does the save, which says why. */
  g_mkdir_with_parents (folder, 0700);
  return g_key_file_save_to_file (self->file, path, error);
}

void
wf_settings_free (WfSettings *self)
{
  g_ptr_array_unref (self->recent);
  g_ptr_array_unref (self->programs);
  g_free (self->host);
  g_free (self->remote_program);
  g_key_file_unref (self->file);
  g_free (self);
}

/* Takes @item. */
static void
put_first (GPtrArray *list, gpointer item, GEqualFunc equal)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (list, item, equal, &index))
    g_ptr_array_remove_index (list, index);
  g_ptr_array_insert (list, 0, item);
  g_ptr_array_set_size (list, MIN (list->len, MAX_RECENT));
}

void
wf_settings_add_recent (WfSettings *self, const char *path)
{
  put_first (self->recent, g_canonicalize_filename (path, NULL), g_str_equal);
}

void
wf_settings_add_program (WfSettings *self, WfProgram *program)
{
  put_first (self->programs, wf_program_ref (program), (GEqualFunc)wf_program_equal);
}

void
wf_settings_restore (const WfSettings *self, WfDocument *document)
{
  g_autofree char *arch = g_key_file_get_string (self->file, "target", "arch", NULL);
  g_autofree char *gpu = g_key_file_get_string (self->file, "target", "gpu", NULL);
  WfUse use = *wf_document_get_calculator (document);
  WfTarget target;

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      g_autofree char *text
          = g_key_file_get_string (self->file, "calculator", wf_field_get_key (field), NULL);

      if (text != NULL && wf_field_has_role (field, WF_ROLES_FIGURES))
        wf_field_parse (field, &use, text, NULL, NULL);
    }
  wf_document_edit (document, &use);
  wf_document_set_shows_warps (document,
                               g_key_file_get_boolean (self->file, "window", "show_warps", NULL));
  if (wf_catalog_find_target (wf_document_get_catalog (document), arch, gpu, &target, NULL))
    wf_document_set_target (document, target);
}

void
wf_settings_remember (WfSettings *self, const WfDocument *document)
{
  const WfTarget target = wf_document_get_target (document);

  g_key_file_set_boolean (self->file, "window", "show_warps",
                          wf_document_get_shows_warps (document));
  g_key_file_remove_group (self->file, "target", NULL);
  if (target.gpu != NULL)
    g_key_file_set_string (self->file, "target", "gpu", target.gpu);
  else if (target.arch != NULL)
    g_key_file_set_string (self->file, "target", "arch", target.arch->name);

  g_key_file_remove_group (self->file, "calculator", NULL);
  for (WfField field = 0; field < WF_N_FIELDS; field++)
    {
      WfWord scratch;
      const char *text = wf_field_format (field, wf_document_get_calculator (document), &scratch);

      if (text != NULL && wf_field_has_role (field, WF_ROLES_FIGURES))
        g_key_file_set_string (self->file, "calculator", wf_field_get_key (field), text);
    }
}
