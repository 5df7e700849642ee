#include "document/wf-file-state.h"

#include "input/wf-directory.h"

#include <stdlib.h>
#include <sys/stat.h>

#define MAX_LINKS 40

typedef struct
{
  GChecksum *checksum;
  GHashTable *files, *watched;
  gint64 newest_us;
} Totals;

/* A rebuild may point any link of the chain elsewhere, or replace the file at its end. */
static void
watch_links (const Totals *self, const char *path)
{
  g_autofree char *place = g_strdup (path);

  for (int i = 0; i < MAX_LINKS; i++)
    {
      g_autofree char *link = g_file_read_link (place, NULL);
      g_autofree char *folder = g_path_get_dirname (place);
      g_autofree char *real_folder = link != NULL ? realpath (folder, NULL) : NULL;

      if (real_folder == NULL)
        return;
      g_free (place);
      place = g_canonicalize_filename (link, real_folder);
      g_hash_table_add (self->watched, g_strdup (place));
    }
}

/* The stamp includes ctime as well as mtime, because some build systems give every file the same
 * fixed mtime. */
static void
add_file (Totals *self, const char *path)
{
  struct stat status;
  g_autofree char *line = NULL;

  if (!g_hash_table_add (self->files, g_strdup (path)))
    return;
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    status = (struct stat){ 0 };
  line = g_strdup_printf ("%s %ld %ld.%ld %ld.%ld\n", path, (long)status.st_size,
                          (long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                          (long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
  g_checksum_update (self->checksum, (const guchar *)line, -1);
  self->newest_us = MAX (self->newest_us,
                         status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000);
  watch_links (self, path);
}

static void
add_input (Totals *self, const char *path, const WfProgress *progress)
{
  g_auto (WfFoundFiles) listing = { 0 };

  g_hash_table_add (self->watched, g_strdup (path));
  if (!g_file_test (path, G_FILE_TEST_IS_DIR))
    {
      add_file (self, path);
      return;
    }

  /* Errors are ignored here, because they are reported when the folder is read. */
  wf_directory_search (&listing, path, progress, NULL);
  watch_links (self, path);
  for (guint i = 0; i < listing.files->len; i++)
    add_file (self, listing.files->pdata[i]);
  for (guint i = 0; i < listing.folders->len; i++)
    g_hash_table_add (self->watched, g_strdup (listing.folders->pdata[i]));
}

WfFileState *
wf_file_state_new (const char *const *paths, const char *const *read, const WfProgress *progress)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) watched = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Totals totals = { checksum, files, watched };
  WfFileState *self = g_new (WfFileState, 1);

  for (; *paths != NULL; paths++)
    add_input (&totals, *paths, progress);
  for (; read != NULL && *read != NULL; read++)
    {
      g_autofree char *path = g_canonicalize_filename (*read, NULL);

      if (!g_hash_table_contains (files, path))
        add_input (&totals, path, progress);
    }

  *self = (WfFileState){ g_strdup (g_checksum_get_string (checksum)), totals.newest_us,
                         (GStrv)g_hash_table_get_keys_as_array (watched, NULL) };
  g_hash_table_steal_all (watched);
  return self;
}

void
wf_file_state_free (WfFileState *self)
{
  g_free (self->stamp);
  g_strfreev (self->watched);
  g_free (self);
}
