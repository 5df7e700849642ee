#include "trace/wf-loaded-code.h"

#include "input/wf-kernel-record.h"
#include "input/wf-reserved.h"
#include "kernel/wf-launch-target.h"
#include "trace/wf-spool-format.h"

#include <string.h>

struct WfLoadedCode
{
  char *folder;
  GHashTable *seen_files;
  GPtrArray *cubins, *source_paths;
  GHashTable *kernels;  /* By name: a GArray of WfLoadedKernel. */
  GHashTable *examined; /* The arrays in `kernels` whose PTX has been read since they last grew. */
};

static void
free_cubin (gpointer data)
{
  WfLoadedCubin *loaded = data;

  wf_cubin_free (loaded->cubin);
  g_free (loaded->path);
  g_free (loaded);
}

WfLoadedCode *
wf_loaded_code_new (const char *spool_path)
{
  WfLoadedCode *self = g_new (WfLoadedCode, 1);

  self->folder = g_strdup (spool_path);
  self->seen_files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->cubins = g_ptr_array_new_with_free_func (free_cubin);
  self->source_paths = g_ptr_array_new_with_free_func (g_free);
  self->kernels
      = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
  self->examined = g_hash_table_new (NULL, NULL);
  return self;
}

void
wf_loaded_code_free (WfLoadedCode *self)
{
  g_hash_table_unref (self->examined);
  g_hash_table_unref (self->kernels);
  g_ptr_array_unref (self->source_paths);
  g_ptr_array_unref (self->cubins);
  g_hash_table_unref (self->seen_files);
  g_free (self->folder);
  g_free (self);
}

static void
add_kernel (WfLoadedCode *self, WfLoadedKernel kernel)
{
  gpointer name = (gpointer)wf_loaded_kernel_get (&kernel)->name;
  GArray *namesakes = g_hash_table_lookup (self->kernels, name);

  if (namesakes == NULL)
    {
      namesakes = g_array_new (FALSE, FALSE, sizeof kernel);
      g_hash_table_insert (self->kernels, name, namesakes);
    }
  g_array_append_val (namesakes, kernel);
  g_hash_table_remove (self->examined, namesakes);
}

/* Recognises Triton's cubins: each has one kernel, a required block size, and line information that
 * names a Python file. */
static gboolean
is_from_triton (const WfCubin *cubin, const char *bytes, gsize length)
{
  return cubin->kernels->len == 1 && g_array_index (cubin->kernels, WfBuild, 0).required_shape.x > 0
         && memmem (bytes, length, ".py", sizeof ".py") != NULL;
}

/* A cubin that cannot be read is skipped. Its kernels then have only the figures that their launch
 * records give. */
static void
add_cubin (WfLoadedCode *self, const char *path)
{
  g_autofree char *bytes = NULL;
  gsize length;
  WfCubin *cubin = g_file_get_contents (path, &bytes, &length, NULL)
                       ? wf_cubin_new (bytes, length, NULL)
                       : NULL;
  WfLoadedCubin *loaded;

  if (cubin == NULL)
    return;
  if (is_from_triton (cubin, bytes, length))
    g_array_index (cubin->kernels, WfBuild, 0).facts |= WF_FACT_TRITON;
  loaded = g_memdup2 (&(WfLoadedCubin){ g_strdup (path), cubin }, sizeof *loaded);
  g_ptr_array_add (self->cubins, loaded);
  for (guint i = 0; i < cubin->kernels->len; i++)
    add_kernel (self, (WfLoadedKernel){ loaded, i });
}

static void
read_new_files (WfLoadedCode *self)
{
  g_autoptr (GDir) folder = g_dir_open (self->folder, 0, NULL);

  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      const gboolean is_cubin = g_str_has_suffix (name, WF_SPOOL_CUBIN);
      g_autofree char *path = g_build_filename (self->folder, name, NULL);

      if ((!is_cubin && !g_str_has_suffix (name, WF_SPOOL_SOURCE))
          || !g_hash_table_add (self->seen_files, g_strdup (name)))
        continue;
      if (is_cubin)
        add_cubin (self, path);
      else
        g_ptr_array_add (self->source_paths, g_steal_pointer (&path));
    }
}

void
wf_loaded_code_update (WfLoadedCode *self, const GPtrArray *names)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new ();

  read_new_files (self);
  for (guint i = 0; i < names->len; i++)
    {
      GArray *namesakes = g_hash_table_lookup (self->kernels, names->pdata[i]);

      if (namesakes != NULL && g_hash_table_add (self->examined, namesakes))
        g_ptr_array_add (wanted, namesakes);
    }
  wf_loaded_ptx_read (wanted, self->source_paths);
}

const GArray *
wf_loaded_code_look_up (WfLoadedCode *self, const char *name)
{
  read_new_files (self);
  return g_hash_table_lookup (self->kernels, name);
}

static WfLaunch
describe (const WfLoadedKernel *kernel, WfLaunchList *list)
{
  const WfCubin *cubin = kernel->owner->cubin;
  WfLaunch launch;

  wf_launch_init (&launch);
  launch.build = g_array_index (cubin->kernels, WfBuild, kernel->index);
  launch.build.arch = wf_launch_list_intern (list, wf_code_format (cubin->code).text);
  if (!cubin->is_unlinked)
    wf_reserved_settle (list, NULL, &launch, WF_COUNTED_IN_CUBIN);
  return launch;
}

static void
keep_agreed (WfLaunch *known, WfLaunch other)
{
  const WfFields differing
      = wf_fields_compare (wf_fields_with_role (WF_ROLES_BUILD), known, &other);
  const WfFacts a = known->build.facts, b = other.build.facts;

  for (WfField field = 0; field < WF_N_FIELDS; field++)
    if (differing & WF_FIELD_BIT (field))
      wf_field_clear (field, known);
  if (differing & wf_fields_with_role (WF_ROLE_BOUND))
    known->build.bounds_known = FALSE;
  if (g_strcmp0 (known->build.spill_sites, other.build.spill_sites) != 0)
    known->build.spill_sites = NULL;
  if (known->build.checksum != other.build.checksum)
    known->build.checksum = WF_CHECKSUM_MIXED;
  known->build.facts = a & b & WF_FACT_READ ? wf_facts_merge (a, b) : (a | b) & WF_FACTS_OF_SOURCE;
}

/* They are the kernels of @launch's name that run on its GPU and agree with its figures. Only those
 * compiled for the architecture nearest to the GPU's are kept. */
GPtrArray *
wf_loaded_code_find (const WfLoadedCode *self, const WfLaunch *launch, WfLaunchList *list,
                     const WfCatalog *catalog)
{
  const GArray *kernels
      = launch->build.name != NULL ? g_hash_table_lookup (self->kernels, launch->build.name) : NULL;
  const WfArch *device = wf_launch_get_target (launch, catalog).arch;
  GPtrArray *matches = g_ptr_array_new ();
  int best_rank = G_MAXINT;

  for (guint i = 0; device != NULL && kernels != NULL && i < kernels->len; i++)
    {
      WfLoadedKernel *kernel = &g_array_index (kernels, WfLoadedKernel, i);
      const WfLaunch built = describe (kernel, list);
      const int rank = device->cc - kernel->owner->cubin->code.cc;

      if (wf_launch_get_fit (&built, catalog, device) != WF_FIT_RUNS || rank > best_rank
          || wf_kernel_record_contradict_build (launch, &built) != 0)
        continue;
      if (rank < best_rank)
        g_ptr_array_set_size (matches, 0);
      g_ptr_array_add (matches, kernel);
      best_rank = rank;
    }
  return matches;
}

char *
wf_loaded_code_dup_ptx (const WfLoadedCode *self, const WfLoadedKernel *kernel)
{
  return wf_loaded_ptx_dup (kernel, self->source_paths);
}

void
wf_loaded_code_complete (const WfLoadedCode *self, WfLaunch *launch, WfLaunchList *list,
                         const WfCatalog *catalog)
{
  g_autoptr (GPtrArray) matches = wf_loaded_code_find (self, launch, list, catalog);
  WfLaunch known;

  if (matches->len == 0)
    return;
  known = describe (matches->pdata[0], list);
  for (guint i = 1; i < matches->len; i++)
    keep_agreed (&known, describe (matches->pdata[i], list));
  wf_fields_fill (wf_fields_with_role (WF_ROLE_RESOURCE), launch, &known);
  known.build.spill_sites = wf_launch_list_intern (list, known.build.spill_sites);
  known.build.name = launch->build.name;
  launch->build = known.build;
}
