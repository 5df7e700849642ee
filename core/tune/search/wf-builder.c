#include "tune/search/wf-builder.h"

#include "input/binary/wf-cubin-parts.h"
#include "input/binary/wf-cubin.h"
#include "toolchain/wf-compiler.h"
#include "toolchain/wf-ptx-text.h"

#define POLL_US 50000

typedef struct
{
  WfRecipe recipe;
  guint number;
  WfRebuild result;
  gboolean is_done;
} Job;

struct WfBuilder
{
  char *ptx, *name, *folder;
  GStrv options;
  WfWord code;
  GPtrArray *jobs;
  GThreadPool *pool;
  WfProgress life;
  GMutex lock;
  GCond has_news;
};

static char *
dup_ptx (const WfBuilder *self, WfRecipe recipe)
{
  WfRegisterCap cap
      = { recipe.register_cap, recipe.max_threads, recipe.min_blocks, recipe.smem_spilling };
  g_autoptr (GHashTable) caps = g_hash_table_new (g_str_hash, g_str_equal);

  if (wf_recipe_recompiles (recipe))
    g_hash_table_insert (caps, self->name, &cap);
  return wf_ptx_dup_with_caps (self->ptx, caps);
}

static void
build (gpointer data, gpointer user_data)
{
  WfBuilder *self = user_data;
  Job *job = data;
  const WfCompiler compiler = { .target_code = self->code.text,
                                .flags = (const char *const *)self->options,
                                .progress = &self->life };
  g_autofree char *ptx = dup_ptx (self, job->recipe);
  g_autofree char *path = g_strdup_printf ("%s/variant-%u.cubin", self->folder, job->number);
  const WfPtxPart part = { ptx, (const char *const[]){ self->name, NULL } };
  g_auto (WfCompiled) compiled = { 0 };

  if (wf_compiler_compile (&compiler, "kernel.ptx", &part, &compiled, &job->result.error)
      && g_file_set_contents_full (path, g_bytes_get_data (compiled.code, NULL),
                                   (gssize)g_bytes_get_size (compiled.code),
                                   G_FILE_SET_CONTENTS_NONE, 0600, &job->result.error))
    {
      job->result.path = g_steal_pointer (&path);
      job->result.checksum = wf_cubin_find_checksum (compiled.code, self->name);
    }
  g_mutex_lock (&self->lock);
  job->is_done = TRUE;
  g_cond_broadcast (&self->has_news);
  g_mutex_unlock (&self->lock);
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->result.path);
  g_clear_error (&job->result.error);
  g_free (job);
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
      const WfCubinKernel *kernel = &g_array_index (parsed->kernels, WfCubinKernel, i);

      if ((kernel->facts & WF_FACT_REGISTER_CAP) && g_str_equal (kernel->name, name))
        g_strv_builder_add_many (options, "-maxrregcount", WF_NUMBER (kernel->registers, 0), NULL);
    }
  return g_strv_builder_end (options);
}

WfBuilder *
wf_builder_new (GBytes *cubin, const char *ptx, const char *name, const char *folder)
{
  g_autoptr (WfCubin) parsed
      = wf_cubin_new (g_bytes_get_data (cubin, NULL), g_bytes_get_size (cubin), NULL);
  WfBuilder *self = g_new0 (WfBuilder, 1);

  self->ptx = g_strdup (ptx);
  self->name = g_strdup (name);
  self->folder = g_strdup (folder);
  self->options = dup_options (cubin, parsed, name);
  self->code = wf_code_format (parsed != NULL ? parsed->code : wf_ptx_find_target (ptx));
  self->jobs = g_ptr_array_new_with_free_func (free_job);
  g_mutex_init (&self->lock);
  g_cond_init (&self->has_news);
  /* One processor is left for timing. */
  self->pool
      = g_thread_pool_new (build, self, MAX ((int)g_get_num_processors () - 1, 1), FALSE, NULL);
  return self;
}

void
wf_builder_free (WfBuilder *self)
{
  wf_progress_cancel (&self->life);
  g_thread_pool_free (self->pool, TRUE, TRUE);
  g_ptr_array_unref (self->jobs);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->has_news);
  g_strfreev (self->options);
  g_free (self->ptx);
  g_free (self->name);
  g_free (self->folder);
  g_free (self);
}

static const Job *
find_or_start (WfBuilder *self, WfRecipe recipe)
{
  Job *job;

  for (guint i = 0; i < self->jobs->len; i++)
    if (wf_recipe_equal (((const Job *)self->jobs->pdata[i])->recipe, recipe))
      return self->jobs->pdata[i];
  job = g_memdup2 (&(Job){ recipe, self->jobs->len }, sizeof *job);
  g_ptr_array_add (self->jobs, job);
  g_thread_pool_push (self->pool, job, NULL);
  return job;
}

void
wf_builder_queue (WfBuilder *self, WfRecipe recipe)
{
  find_or_start (self, recipe);
}

const WfRebuild *
wf_builder_wait (WfBuilder *self, WfRecipe recipe, gint64 deadline_us, const WfProgress *progress)
{
  const Job *job = find_or_start (self, recipe);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  (void)locker;
  while (!job->is_done && g_get_monotonic_time () < deadline_us
         && wf_progress_check (progress, NULL))
    g_cond_wait_until (&self->has_news, &self->lock, g_get_monotonic_time () + POLL_US);
  return job->is_done ? &job->result : NULL;
}
