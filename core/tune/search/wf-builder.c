#include "tune/search/wf-builder.h"

#include "input/binary/wf-cubin-parts.h"
#include "input/binary/wf-cubin.h"
#include "toolchain/wf-compile-pool.h"
#include "toolchain/wf-ptx-text.h"

struct WfBuilder
{
  const char *name, *folder;
  char *ptx;
  GStrv options;
  WfCode target;
  WfCompilePool *pool;
  GHashTable *rebuilds; /* By the WfCompilation that each was saved from. */
};

static void
free_rebuild (WfRebuild *rebuild)
{
  g_free (rebuild->path);
  g_clear_error (&rebuild->error);
  g_free (rebuild);
}

/* The ptxas options that the cubin was built with. Before CUDA 13 a cubin records none, but it does
 * show a register cap, from which -maxrregcount is restored. */
static GStrv
dup_options (GBytes *cubin, const WfCubin *parsed, const char *name)
{
  g_autoptr (GStrvBuilder) options = g_strv_builder_new ();
  g_auto (GStrv) recorded = wf_cubin_dup_options (cubin);
  const gboolean has_cap = g_strv_contains ((const char *const *)recorded, "-maxrregcount");

  g_strv_builder_addv (options, (const char **)recorded);
  for (guint i = 0; parsed != NULL && !has_cap && i < parsed->kernels->len; i++)
    {
      const WfBuild *kernel = &g_array_index (parsed->kernels, WfBuild, i);

      if ((kernel->facts & WF_FACT_REGISTER_CAP) && g_str_equal (kernel->name, name))
        g_strv_builder_add_many (options, "-maxrregcount", WF_NUMBER (kernel->registers, 0), NULL);
    }
  return g_strv_builder_end (options);
}

WfBuilder *
wf_builder_new (GBytes *cubin, const char *ptx, const char *name, const char *folder,
                WfProgress *progress)
{
  g_autoptr (WfCubin) parsed
      = wf_cubin_new (g_bytes_get_data (cubin, NULL), g_bytes_get_size (cubin), NULL);
  /* One processor is left for timing. */
  const WfBuilder builder
      = { name,
          folder,
          g_strdup (ptx),
          dup_options (cubin, parsed, name),
          parsed != NULL ? parsed->code : wf_ptx_find_target (ptx),
          wf_compile_pool_new (1, progress),
          g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)free_rebuild) };

  return g_memdup2 (&builder, sizeof builder);
}

void
wf_builder_free (WfBuilder *self)
{
  wf_compile_pool_free (self->pool);
  g_hash_table_unref (self->rebuilds);
  g_strfreev (self->options);
  g_free (self->ptx);
  g_free (self);
}

static const WfCompilation *
compile (const WfBuilder *self, const WfVariant *variant)
{
  const char *const entries[] = { self->name, NULL };
  const WfCompileCommand command
      = { "kernel.ptx", (const char *const *)self->options, self->target, self->ptx, entries,
          &variant->cap };

  return wf_compile_pool_add (self->pool, &command);
}

void
wf_builder_queue (WfBuilder *self, const WfVariant *variant)
{
  compile (self, variant);
}

static WfRebuild *
save (const WfBuilder *self, const WfCompilation *compilation)
{
  GBytes *cubin = compilation->compiled.code;
  g_autofree char *path
      = g_strdup_printf ("%s/variant-%u.cubin", self->folder, g_hash_table_size (self->rebuilds));
  WfRebuild *rebuild = g_new0 (WfRebuild, 1);

  if (compilation->error != NULL)
    rebuild->error = g_error_copy (compilation->error);
  else if (g_file_set_contents_full (path, g_bytes_get_data (cubin, NULL),
                                     (gssize)g_bytes_get_size (cubin), G_FILE_SET_CONTENTS_NONE,
                                     0600, &rebuild->error))
    *rebuild = (WfRebuild){ g_steal_pointer (&path), wf_cubin_find_checksum (cubin, self->name) };
  return rebuild;
}

const WfRebuild *
wf_builder_wait (WfBuilder *self, const WfVariant *variant, gint64 deadline_us)
{
  const WfCompilation *compilation = compile (self, variant);

  if (!g_hash_table_contains (self->rebuilds, compilation)
      && wf_compile_pool_wait (self->pool, compilation, deadline_us))
    g_hash_table_insert (self->rebuilds, (gpointer)compilation, save (self, compilation));
  return g_hash_table_lookup (self->rebuilds, compilation);
}
