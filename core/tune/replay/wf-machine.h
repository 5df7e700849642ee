#pragma once

#include "model/wf-occupancy.h"
#include "tune/replay/wf-layout.h"

/* What a replay needs of a GPU. kernels/replay gives the real one, and the tests a simulated one.
 * It lives as long as its process, which a fault or a hang costs. */
typedef struct WfMachine WfMachine;

/* One kernel of a loaded module. */
typedef struct WfMachineKernel WfMachineKernel;

typedef struct
{
  WfShape grid, block, cluster; /* The cluster is zero unless the launch asks for one. */
  int dynamic_smem;
  int carveout_percent; /* Or WF_UNKNOWN. */
  WfCache cache;
  gboolean is_cooperative;
  const char *parameters;
  gsize parameter_bytes;
} WfMachineLaunch;

typedef struct
{
  int registers, static_smem;
  int blocks_per_sm; /* By the occupancy API. */
} WfMachineFit;

typedef struct
{
  guint64 address, length;
  guint64 unit; /* 8 if both are multiples of that, or else 1. The digest depends on it. */
} WfMachineRange;

/* All work is done in order. Once `error` is set, every function does nothing. */
struct WfMachine
{
  char name[256];
  int sm_count;
  guint64 cache_bytes;       /* Of L2. */
  gboolean has_moved_memory; /* What was the host's memory had to be put on the GPU. */
  GError *error;

  /* 0 if there is not enough. It is aligned to 256 bytes. */
  guint64 (*allocate) (WfMachine *self, guint64 length);
  void (*write) (WfMachine *self, guint64 address, gconstpointer bytes, gsize length);
  void (*read) (WfMachine *self, guint64 address, gpointer out, gsize length);
  void (*copy) (WfMachine *self, guint64 to, guint64 from, guint64 length);
  void (*clear) (WfMachine *self, guint64 address, guint64 length);

  /* A 64-bit hash of the contents of each range. */
  void (*digest) (WfMachine *self, const WfMachineRange *ranges, guint n_ranges, guint64 *out);

  /* @image is a cubin, or PTX with a terminator. Failing here is no fault of the machine's. */
  WfMachineKernel *(*load) (WfMachine *self, GBytes *image, const char *name, GError **error);

  /* 0 unless the kernel's module has a variable of that name and length. */
  guint64 (*find_variable) (WfMachine *self, WfMachineKernel *kernel, const char *name,
                            guint64 length);

  WfMachineFit (*fit) (WfMachine *self, WfMachineKernel *kernel, const WfMachineLaunch *launch);

  /* Runs it to its end, and returns its time in nanoseconds; WF_UNKNOWN if it is refused. */
  gint64 (*run) (WfMachine *self, WfMachineKernel *kernel, const WfMachineLaunch *launch);

  /* Whether the GPU was taken away for a moment, to work for another process. */
  gboolean (*is_shared) (WfMachine *self);
};

/* Maps the extents of @layout on a GPU of capability @cc that has @spare_bytes free beyond them.
 * Fails with G_FILE_ERROR_EXIST if their addresses are taken, which another process may escape. */
typedef WfMachine *(*WfMachineOpenFunc) (const WfLayout *layout, int cc, guint64 spare_bytes,
                                         GError **error);
