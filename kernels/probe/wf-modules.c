#include "probe/wf-modules.h"

#include <cuda_runtime_api.h>
#include <string.h>

/* How many probes are compiled together: enough to keep several cores busy, and few enough that
 * Ctrl+C is prompt even on one core. */
#define BATCH_LENGTH 16

struct WfModules
{
  int index, cc, cuda_version;
  GHashTable *modules;
};

static guint
hash_kernel (gconstpointer key)
{
  const WfPtxKernel *kernel = key;

  return ((guint)kernel->static_smem * 17 + (guint)kernel->barriers) * 257
         + (guint)kernel->registers;
}

static gboolean
equal_kernels (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (WfPtxKernel)) == 0;
}

static void
free_module (gpointer item)
{
  WfModule *module = item;

  g_clear_pointer (&module->library, wf_driver.unload_library);
  g_free (module);
}

WfModules *
wf_modules_new (const WfDevice *device)
{
  WfModules *self = g_new0 (WfModules, 1);

  self->index = device->index;
  self->cc = device->cc;
  cudaDriverGetVersion (&self->cuda_version);
  self->modules = g_hash_table_new_full (hash_kernel, equal_kernels, free_module, NULL);
  return self;
}

void
wf_modules_free (WfModules *self)
{
  g_hash_table_unref (self->modules);
  g_free (self);
}

static void
compile (gpointer item, gpointer user_data)
{
  const WfModules *self = user_data;
  WfModule *module = item;
  g_autofree char *ptx = wf_ptx_dup_module (&module->kernel, self->cc, self->cuda_version);
  CUlibrary library = NULL;
  /* A new thread has no current device. */
  CUresult status = (CUresult)cudaSetDevice (self->index);

  if (status == CUDA_SUCCESS)
    status = wf_driver.load_library (&library, ptx, NULL, NULL, 0, NULL, NULL, 0);
  if (status == CUDA_SUCCESS)
    {
      module->library = library;
      status = wf_driver.get_kernel (&module->entry, library, WF_PTX_ENTRY);
    }
  if (status == CUDA_SUCCESS)
    status = wf_driver.get_kernel_function (&module->function, module->entry);
  if (status == CUDA_SUCCESS)
    status = wf_driver.get_attribute (&module->registers, CU_FUNC_ATTRIBUTE_NUM_REGS,
                                      module->function);
  if (status == CUDA_SUCCESS)
    status = wf_driver.get_attribute (&module->static_smem, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                      module->function);
  module->status = status;
}

/* Adds an uncompiled module for @probe and returns it, or returns NULL if one exists already. */
static WfModule *
claim (WfModules *self, const WfProbe *probe)
{
  const WfPtxKernel kernel = wf_ptx_kernel_for (probe);
  WfModule *module;

  if (g_hash_table_contains (self->modules, &kernel))
    return NULL;
  module = g_new0 (WfModule, 1);
  module->kernel = kernel;
  g_hash_table_add (self->modules, module);
  return module;
}

void
wf_modules_prepare (WfModules *self, const WfProbe *probes, gsize n_probes)
{
  WfModule *first = claim (self, &probes[0]);
  GThreadPool *pool;

  if (first == NULL)
    return;

  pool = g_thread_pool_new (compile, self, (int)g_get_num_processors (), FALSE, NULL);
  for (gsize i = 1, claimed = 1; i < n_probes && claimed < BATCH_LENGTH; i++)
    {
      WfModule *module = claim (self, &probes[i]);

      if (module != NULL)
        {
          g_thread_pool_push (pool, module, NULL);
          claimed++;
        }
    }
  compile (first, self);
  g_thread_pool_free (pool, FALSE, TRUE);
}

const WfModule *
wf_modules_get (WfModules *self, const WfProbe *probe)
{
  const WfPtxKernel kernel = wf_ptx_kernel_for (probe);

  wf_modules_prepare (self, probe, 1);
  return g_hash_table_lookup (self->modules, &kernel);
}
