#include "input/binary/wf-ptx-sources.h"

#include "base/wf-arrays.h"
#include "input/binary/wf-container.h"
#include "input/binary/wf-cubin-parts.h"
#include "input/binary/wf-unpack.h"

WfPtxSource *
wf_ptx_source_new (char *ptx)
{
  WfPtxSource *self = g_new0 (WfPtxSource, 1);

  self->ptx = ptx;
  self->builds = g_ptr_array_new ();
  return self;
}

void
wf_ptx_source_free (WfPtxSource *self)
{
  g_free (self->ptx);
  g_strfreev (self->options);
  g_ptr_array_unref (self->builds);
  g_free (self);
}

gboolean
wf_ptx_sources_may_be_in (const char *path)
{
  g_autoptr (GString) start = wf_file_peek (path);

  return wf_container_is_one (start->str, start->len);
}

static void
take_from_cubin (WfImage *image, const char *bytes, gsize length)
{
  WfPtxSource *source = image->described->pdata[0];
  g_autoptr (GBytes) cubin = g_bytes_new_static (bytes, length);
  g_autoptr (GString) own = wf_cubin_dup_ptx (bytes, length);

  source->options = wf_cubin_dup_options (cubin);
  if (own->len > 0)
    source->ptx = g_string_free (g_steal_pointer (&own), FALSE);
}

static void
take_from_module (WfImage *image, const char *bytes, gsize length)
{
  ((WfPtxSource *)image->described->pdata[0])->ptx = g_strndup (bytes, length);
}

static void
add_job (GArray *jobs, const WfImage *holder, WfPtxSource *source)
{
  const WfImage job = wf_image_new_job (holder);

  g_ptr_array_add (job.described, source);
  g_array_append_val (jobs, job);
}

/* The PTX module beside the cubin of @image that it was assembled from, or NULL. */
static const WfImage *
find_module (const WfImages *images, const WfImage *image, guint *cursor)
{
  const int index = wf_images_choose_module (images, image, cursor);
  const WfImage *module = index != WF_UNKNOWN ? &g_array_index (images->ptx, WfImage, index) : NULL;

  return module != NULL && wf_image_is_made_from (image, module->code) ? module : NULL;
}

static gboolean
is_build_of (const WfBuild *build, const WfBuild *kernel, const char *code)
{
  return g_strcmp0 (build->arch, code) == 0 && build->registers == kernel->registers
         && (build->checksum == 0 || build->checksum == WF_CHECKSUM_MIXED
             || build->checksum == kernel->checksum);
}

/* Moves the builds that the cubin of @image holds from @wanted to @source. */
static void
claim_builds (WfPtxSource *source, const WfImage *image, GHashTable *wanted)
{
  WF_FOREACH (const WfBuild, kernel, image->cubin->kernels)
    {
      GPtrArray *named = g_hash_table_lookup (wanted, kernel->name);

      for (guint j = named != NULL ? named->len : 0; j-- > 0;)
        if (is_build_of (named->pdata[j], kernel, wf_code_format (source->code).text))
          g_ptr_array_add (source->builds, g_ptr_array_steal_index_fast (named, j));
    }
}

GPtrArray *
wf_ptx_sources_find (const char *path, const GPtrArray *builds, WfProgress *progress,
                     GError **error)
{
  g_autoptr (WfFile) file = wf_file_open (path, progress, error);
  g_autoptr (WfImages) images = file != NULL ? wf_images_new (file, progress) : NULL;
  g_autoptr (GPtrArray) sources
      = g_ptr_array_new_with_free_func ((GDestroyNotify)wf_ptx_source_free);
  g_autoptr (GHashTable) wanted = wf_multimap_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) cubins = wf_image_array_new ();
  g_autoptr (GArray) modules = wf_image_array_new ();

  if (file == NULL)
    return NULL;
  WF_FOREACH_PTR (const WfBuild, build, builds)
    wf_multimap_add (wanted, build->name, build);
  wf_container_find_images (images);
  if (!wf_images_unpack (images, images->images, wf_image_read_cubin, path, error))
    return NULL;

  for (guint i = 0, cursor = 0; i < images->images->len; i++)
    {
      const WfImage *image = &g_array_index (images->images, WfImage, i);
      const gboolean has_own = image->cubin != NULL && image->cubin->ptx_bytes > 0;
      const WfImage *module
          = image->cubin != NULL && !has_own ? find_module (images, image, &cursor) : NULL;
      WfPtxSource *source;

      if (!has_own && module == NULL)
        continue;
      source = wf_ptx_source_new (NULL);
      source->code = wf_image_get_code (image);
      g_ptr_array_add (sources, source);
      claim_builds (source, image, wanted);
      if (source->builds->len > 0)
        add_job (cubins, image, source);
      if (source->builds->len > 0 && module != NULL)
        add_job (modules, module, source);
    }
  if (!wf_images_unpack (images, cubins, take_from_cubin, "Reading code", error)
      || !wf_images_unpack (images, modules, take_from_module, "Reading code", error)
      || !wf_file_check_unchanged (file, error))
    return NULL;

  for (guint i = sources->len; i-- > 0;)
    if (((const WfPtxSource *)sources->pdata[i])->ptx == NULL)
      g_ptr_array_remove_index_fast (sources, i);
  return g_steal_pointer (&sources);
}
