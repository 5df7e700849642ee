#include "project/wf-build-cache.h"

#include "base/wf-arrays.h"
#include "kernel/tuning/wf-edit.h"
#include "project/wf-own-files.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <string.h>
#include <utime.h>

/* Raise this when an entry's layout or meaning changes between two releases. */
#define FORMAT "3"
#define MAX_UNUSED_S (30L * 24 * 3600)
#define ABSENT ""

struct WfBuildCache
{
  char *folder;
  gint64 start_us;
  GMutex lock;
  GHashTable *digests; /* By path. */
  int has_grown;       /* Atomic. */
};

WfBuildCache *
wf_build_cache_new (const char *folder)
{
  WfBuildCache *self = g_new0 (WfBuildCache, 1);

  self->folder = folder != NULL
                     ? g_strdup (folder)
                     : g_build_filename (g_get_user_cache_dir (), "warpfit", "compiled", NULL);
  self->start_us = g_get_real_time ();
  self->digests = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_mutex_init (&self->lock);
  return self;
}

static void
remove_unused (const WfBuildCache *self)
{
  g_autoptr (GDir) entries = g_dir_open (self->folder, 0, NULL);

  for (const char *name; entries != NULL && (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (self->folder, name, NULL);
      struct stat status;

      if (lstat (path, &status) == 0
          && status.st_mtime < self->start_us / G_USEC_PER_SEC - MAX_UNUSED_S)
        g_unlink (path);
    }
}

void
wf_build_cache_free (WfBuildCache *self)
{
  if (self->has_grown)
    remove_unused (self);
  g_free (self->folder);
  g_hash_table_unref (self->digests);
  g_mutex_clear (&self->lock);
  g_free (self);
}

static const char *
get_digest (WfBuildCache *self, const char *path)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  char *digest = g_hash_table_lookup (self->digests, path);
  g_autofree char *bytes = NULL;
  gsize length;

  if (digest != NULL)
    return digest;
  digest = g_file_test (path, G_FILE_TEST_IS_REGULAR)
                   && g_file_get_contents (path, &bytes, &length, NULL)
               ? g_compute_checksum_for_data (G_CHECKSUM_MD5, (const guchar *)bytes, length)
               : g_strdup (ABSENT);
  g_hash_table_insert (self->digests, g_strdup (path), digest);
  return digest;
}

static void
add_text (GChecksum *sum, const char *text)
{
  g_checksum_update (sum, (const guchar *)(text != NULL ? text : "\1"),
                     (gssize)(text != NULL ? strlen (text) + 1 : 1));
}

static void
add_program (GChecksum *sum, const char *program)
{
  g_autofree char *path = g_find_program_in_path (program);
  struct stat status = { 0 };
  g_autofree char *text = path != NULL && stat (path, &status) == 0
                              ? g_strdup_printf ("%s %jd %jd.%ld", path, (intmax_t)status.st_size,
                                                 (intmax_t)status.st_mtime, status.st_mtim.tv_nsec)
                              : NULL;

  add_text (sum, text);
}

char *
wf_build_cache_dup_key (WfBuildCache *self, const WfTranslationUnit *unit, const GPtrArray *patch)
{
  static const char *const variables[]
      = { "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN",  "CPATH",
          "CPLUS_INCLUDE_PATH", "INCLUDES",          "PTXAS_FLAGS", "CUDAFE_FLAGS" };
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_SHA256);

  add_text (sum, WF_VERSION " " FORMAT);
  for (gsize i = 0; i < G_N_ELEMENTS (variables); i++)
    add_text (sum, g_getenv (variables[i]));
  add_program (sum, wf_translation_unit_get_program (unit));
  add_program (sum, "gcc");
  add_text (sum, unit->path);
  add_text (sum, get_digest (self, unit->path));
  add_text (sum, unit->folder);
  add_text (sum, wf_code_format (unit->target).text);
  for (char *const *flag = unit->flags; *flag != NULL; flag++)
    {
      add_text (sum, *flag);
      if (g_str_equal (*flag, "-ccbin") && flag[1] != NULL)
        add_program (sum, flag[1]);
    }
  for (guint i = 0; patch != NULL && i < patch->len; i++)
    {
      const WfEdit *edit = patch->pdata[i];
      g_autofree char *range = g_strdup_printf ("%u %u", edit->offset, edit->length);

      add_text (sum, edit->file);
      add_text (sum, range);
      add_text (sum, edit->code->str);
    }
  return g_strdup (g_checksum_get_string (sum));
}

json_t *
wf_build_cache_load (WfBuildCache *self, const char *key, GStrv *out_included)
{
  g_autofree char *path = g_build_filename (self->folder, key, NULL), *text = NULL;
  g_autoptr (GStrvBuilder) included = g_strv_builder_new ();
  g_autoptr (json_t) entry = NULL;
  const char *escaped;
  json_t *digest;
  gsize length;

  if (!g_file_get_contents (path, &text, &length, NULL)
      || (entry = wf_json_parse_object (text, length, NULL)) == NULL
      || json_object_get (entry, "files") == NULL || json_object_get (entry, "content") == NULL)
    return NULL;
  json_object_foreach (json_object_get (entry, "files"), escaped, digest)
    {
      g_autofree char *file = g_strcompress (escaped);

      if (g_strcmp0 (get_digest (self, file), json_string_value (digest)) != 0)
        return NULL;
      if (json_string_length (digest) > 0)
        g_strv_builder_add (included, file);
    }
  g_utime (path, NULL);
  *out_included = g_strv_builder_end (included);
  return json_incref (json_object_get (entry, "content"));
}

/* A path need not be UTF-8, so it is escaped. */
static void
add_file (WfBuildCache *self, json_t *files, const char *path)
{
  g_autofree char *escaped = g_strescape (path, NULL);

  json_object_set_new (files, escaped, json_string (get_digest (self, path)));
}

/* The compiler may have read such a file in another state than its digest has. */
static gboolean
has_changed_meanwhile (const WfBuildCache *self, const char *path)
{
  struct stat status;
  gint64 changed_us;

  if (stat (path, &status) != 0)
    return TRUE;
  changed_us = status.st_ctime * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000;
  return changed_us >= self->start_us && changed_us <= g_get_real_time ();
}

/* A header that is added earlier on the include path would take the place of one that was read, so
 * the entry also records where there is none. */
static void
add_shadows (WfBuildCache *self, json_t *files, const WfTranslationUnit *unit, const char *header)
{
  g_autoptr (GPtrArray) folders = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (folders, g_path_get_dirname (unit->path));
  for (char *const *flag = unit->flags; *flag != NULL; flag++)
    if ((g_str_equal (*flag, "-I") || g_str_equal (*flag, "-isystem")) && flag[1] != NULL)
      g_ptr_array_add (folders, g_canonicalize_filename (flag[1], unit->folder));
  for (guint i = 0; i < folders->len; i++)
    for (guint j = 0; j < i && wf_path_is_under (header, folders->pdata[i]); j++)
      {
        g_autofree char *shadow
            = g_build_filename (folders->pdata[j], header + strlen (folders->pdata[i]), NULL);

        if (g_str_equal (get_digest (self, shadow), ABSENT))
          add_file (self, files, shadow);
      }
}

void
wf_build_cache_save (WfBuildCache *self, const char *key, const WfTranslationUnit *unit,
                     const char *const *included, const char *const *own_files, json_t *content)
{
  g_autoptr (json_t) entry = json_pack ("{s{}sO}", "files", "content", content);
  g_autofree char *path = g_build_filename (self->folder, key, NULL), *text = NULL;

  if (has_changed_meanwhile (self, unit->path))
    return;
  for (; *included != NULL; included++)
    {
      add_file (self, json_object_get (entry, "files"), *included);
      if (has_changed_meanwhile (self, *included))
        return;
    }
  for (const char *const *file = own_files + 1; *file != NULL; file++)
    add_shadows (self, json_object_get (entry, "files"), unit, *file);

  text = json_dumps (entry, JSON_COMPACT);
  g_atomic_int_set (&self->has_grown, TRUE);
  if (text != NULL && g_mkdir_with_parents (self->folder, 0700) == 0)
    g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}
