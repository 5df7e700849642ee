/* A GPU for the tuner that runs the kernels of kernels.c on the CPU. SIM_SHARED says that another
 * process uses it, SIM_OLD_DRIVER that it loads no PTX, SIM_FREE_BYTES limits its memory, and the
 * file that SIM_TAKEN names is removed by the one process that finds its addresses taken. */

#include "base/wf-error.h"
#include "input/binary/wf-cubin.h"
#include "kernels.h"
#include "replay/wf-cuda-backend.h"
#include "replay/wf-references.h"
#include "toolchain/wf-ptx-footprint.h"
#include "toolchain/wf-ptx-meter.h"
#include "toolchain/wf-ptx-operations.h"

#include <glib/gstdio.h>
#include <string.h>

#define OWN_ADDRESSES 0x300000000000
#define SM_COUNT 4
#define CACHE_BYTES 700000
#define COPIED_BYTES_PER_NS 40

typedef struct
{
  guint64 address, length;
  char *bytes;
} Mapping;

struct WfDeviceKernel
{
  char *name;
  int registers, max_threads;
  guint64 factor, footprint, operations; /* Its variables. */
};

static WfReplayBackend backend;
static GArray *mappings;
static GPtrArray *kernels;
static const WfFootprintSetup *recording;
static gboolean is_cold;

static char *
find (guint64 address, gsize length)
{
  static char nowhere[WF_PIECE_BYTES];

  for (guint i = 0; i < mappings->len; i++)
    {
      const Mapping *mapping = &g_array_index (mappings, Mapping, i);

      if (address >= mapping->address && address + length <= mapping->address + mapping->length)
        return mapping->bytes + (address - mapping->address);
    }
  g_assert (length <= sizeof nowhere);
  if (backend.error == NULL && length > 0)
    wf_unavailable (&backend.error, "an illegal memory access was encountered");
  return nowhere;
}

static guint64
map (guint64 address, guint64 length)
{
  g_array_append_vals (mappings, &(Mapping){ address, length, g_malloc0 (length) }, 1);
  return address;
}

static guint64
allocate (WfReplayBackend *self, guint64 length)
{
  return map (OWN_ADDRESSES + ((guint64)mappings->len << 32), length);
}

static void
write_memory (WfReplayBackend *self, guint64 address, gconstpointer bytes, gsize length)
{
  memcpy (find (address, length), bytes, length);
}

static void
read_memory (WfReplayBackend *self, guint64 address, gpointer out, gsize length)
{
  memcpy (out, find (address, length), length);
}

static void
copy (WfReplayBackend *self, guint64 to, guint64 from, guint64 length)
{
  memcpy (find (to, length), find (from, length), length);
}

static void
clear (WfReplayBackend *self, guint64 address, guint64 length)
{
  memset (find (address, length), 0, length);
  is_cold = TRUE;
}

/* Reading more than the cache holds empties it. */
static void
digest (WfReplayBackend *self, const WfDeviceRange *ranges, guint n_ranges, guint64 *out)
{
  for (guint i = 0; i < n_ranges; i++)
    {
      const char *bytes = find (ranges[i].address, ranges[i].length);

      out[i] = 0;
      for (gsize j = 0; j < ranges[i].length; j += ranges[i].unit)
        {
          const guint64 word
              = ranges[i].unit == 8 ? *(const guint64 *)(bytes + j) : (guchar)bytes[j];

          out[i] = (out[i] ^ out[i] >> 29 ^ word) * 0x9E3779B97F4A7C15 + 1;
        }
    }
  is_cold = TRUE;
}

static WfDeviceKernel *
load (WfReplayBackend *self, GBytes *image, const char *name, GError **error)
{
  gsize length;
  const char *bytes = g_bytes_get_data (image, &length);
  g_autoptr (WfCubin) cubin = wf_cubin_new (bytes, length, NULL);
  WfDeviceKernel kernel = { g_strdup (name), 64, 1024, allocate (self, sizeof (float)),
                            .operations = allocate (self, sizeof (guint64)) };

  if (cubin == NULL && g_getenv ("SIM_OLD_DRIVER") != NULL && !g_str_has_prefix (name, "warpfit_"))
    {
      g_free (kernel.name);
      wf_unavailable (error, "the provided PTX was compiled with an unsupported toolchain");
      return NULL;
    }
  if (memmem (bytes, length, WF_FOOTPRINT_VARIABLE, strlen (WF_FOOTPRINT_VARIABLE)) != NULL)
    kernel.footprint = allocate (self, sizeof (WfFootprintSetup));
  for (guint i = 0; cubin != NULL && i < cubin->kernels->len; i++)
    {
      const WfBuild *found = &g_array_index (cubin->kernels, WfBuild, i);

      if (!g_str_equal (found->name, name))
        continue;
      kernel.registers = (int)found->registers;
      kernel.max_threads = found->max_threads > 0 ? (int)found->max_threads : kernel.max_threads;
    }
  g_ptr_array_add (kernels, g_memdup2 (&kernel, sizeof kernel));
  return kernels->pdata[kernels->len - 1];
}

static guint64
find_variable (WfReplayBackend *self, WfDeviceKernel *kernel, const char *name, guint64 length)
{
  if (g_str_equal (name, WF_OPERATIONS_VARIABLE))
    return kernel->operations;
  if (g_str_equal (name, WF_METER_VARIABLE))
    return allocate (self, length);
  return g_str_equal (name, WF_FOOTPRINT_VARIABLE) ? kernel->footprint : kernel->factor;
}

static WfDeviceFit
fit (WfReplayBackend *self, WfDeviceKernel *kernel, const WfDeviceLaunch *launch)
{
  return (WfDeviceFit){ kernel->registers, 0, launch->block.x <= kernel->max_threads };
}

static void
mark (guint64 place, SimAccess access)
{
  guint8 *written = (guint8 *)find (recording->planes + place / 8, 1);
  guint8 *input = written + recording->plane_bytes, *rewritten = input + recording->plane_bytes;
  const guint8 bit = 1 << place % 8;

  *input |= access & SIM_READ ? bit & ~*written : 0;
  *rewritten |= access == SIM_WRITE ? bit & *written : 0;
  *written |= access & SIM_WRITE ? bit : 0;
}

static void *
reach (const void *pointer, size_t length, SimAccess access)
{
  const guint64 address = (guint64)pointer;

  for (guint64 i = 0; recording != NULL && i < recording->n_ranges; i++)
    {
      const WfFootprintRange *range = (const WfFootprintRange *)find (recording->ranges, 1) + i;

      for (gsize j = 0; j < length && address - range->address < range->length; j++)
        mark (range->place + (address - range->address) + j, access);
    }
  return find (address, length);
}

/* As measured on an H100, the carve-out is the next size that holds both the preferred bytes and as
 * many blocks as would fit in those without their reserved KiB. */
static int
count_resident (const WfDeviceLaunch *launch)
{
  static const int sizes_kib[] = { 8, 16, 32, 64, 100, 132, 164, 196, 228 };
  const int percent = launch->carveout_percent != WF_UNKNOWN ? launch->carveout_percent : 100;
  const int preferred = percent * 228 * 1024 / 100, bytes = 1024 + launch->dynamic_smem;
  const int blocks = launch->dynamic_smem > 0 ? MAX (preferred / launch->dynamic_smem, 1) : 32;
  const int *size = sizes_kib;

  while (*size < 228 && 1024 * *size < MAX (preferred, blocks * bytes))
    size++;
  return MIN (MIN (2048 / launch->block.x, 32), 1024 * *size / bytes);
}

static gint64
time_reference (const char *name, const WfDeviceLaunch *launch)
{
  const WfReferenceParameters *parameters = (const WfReferenceParameters *)launch->parameters;

  if (g_str_equal (name, WF_REFERENCE_COPY))
    return (gint64)parameters->count * 32 / COPIED_BYTES_PER_NS;
  return 900 + (gint64)SIM_NS_PER_BLOCK * launch->grid.x;
}

static gint64
run (WfReplayBackend *self, WfDeviceKernel *kernel, const WfDeviceLaunch *launch)
{
  SimLaunch sim = { kernel->name,
                    launch->grid.x,
                    launch->block.x,
                    .registers = kernel->registers,
                    is_cold,
                    GSIZE_TO_POINTER (kernel->factor),
                    reach,
                    SM_COUNT * count_resident (launch),
                    launch->carveout_percent != WF_UNKNOWN };

  if (g_str_has_prefix (kernel->name, "warpfit_"))
    return time_reference (kernel->name, launch);
  memcpy (&sim.arguments, launch->parameters, sizeof sim.arguments);
  recording = kernel->footprint != 0 ? (const WfFootprintSetup *)find (kernel->footprint, 1) : NULL;
  sim_run (&sim);
  *(guint64 *)find (kernel->operations, sizeof (guint64)) += sim_count_operations (&sim);
  is_cold = FALSE;
  return self->error == NULL ? sim_time (&sim) : WF_UNKNOWN;
}

static gboolean
is_shared (WfReplayBackend *self)
{
  return g_getenv ("SIM_SHARED") != NULL;
}

WfReplayBackend *
wf_cuda_backend_open (const WfLayout *layout, int cc, guint64 spare_bytes, GError **error)
{
  const char *taken = g_getenv ("SIM_TAKEN"), *free_bytes = g_getenv ("SIM_FREE_BYTES");

  if (taken != NULL && g_unlink (taken) == 0)
    g_set_error_literal (error, G_FILE_ERROR, G_FILE_ERROR_EXIST, "its addresses are taken");
  else if (free_bytes != NULL
           && g_ascii_strtoull (free_bytes, NULL, 10) < layout->total_bytes + spare_bytes)
    wf_unavailable (error, "it needs more GPU memory");
  if (*error != NULL)
    return NULL;

  backend = (WfReplayBackend){ "NVIDIA H100 80GB HBM3",
                               SM_COUNT,
                               CACHE_BYTES,
                               .allocate = allocate,
                               write_memory,
                               read_memory,
                               copy,
                               clear,
                               digest,
                               load,
                               find_variable,
                               fit,
                               run,
                               is_shared };
  mappings = g_array_new (FALSE, FALSE, sizeof (Mapping));
  kernels = g_ptr_array_new ();
  for (guint i = 0; i < layout->extents->len; i++)
    if (wf_layout_get_extent (layout, i)->variable == NULL)
      map (wf_layout_get_extent (layout, i)->address, wf_layout_get_extent (layout, i)->length);
  return &backend;
}
