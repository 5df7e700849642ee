#pragma once

#include "hardware/wf-occupancy.h"
#include "replay/wf-layout.h"

/* What a replay needs of a GPU. kernels/replay implements it for a real one, and the tests for a
 * simulated one. It is never freed: after a fault or a hang, the whole process is replaced. */
typedef struct WfReplayBackend WfReplayBackend;

/* One kernel of a loaded module. */
typedef struct WfDeviceKernel WfDeviceKernel;

typedef struct
{
  WfShape grid, block, cluster; /* The cluster is zero unless the launch asks for one. */
  int dynamic_smem;
  int carveout_percent; /* Or WF_UNKNOWN. */
  WfCache cache;
  gboolean is_cooperative;
  const char *parameters;
  gsize parameter_bytes;
} WfDeviceLaunch;

typedef struct
{
  int registers, static_smem;
  int blocks_per_sm; /* By the occupancy API. */
} WfDeviceFit;

typedef struct
{
  guint64 address, length;
  /* The word size for the digest, which depends on it: 8 if the address and the length are
   * multiples of 8, and otherwise 1. */
  guint64 unit;
} WfDeviceRange;

/* All work is done in order. Once `error` is set, every function does nothing. */
struct WfReplayBackend
{
  char name[256];
  int sm_count;
  guint64 cache_bytes;       /* Of L2. */
  gboolean has_moved_memory; /* Memory that was on the host in the program is on the GPU here. */
  GError *error;

  /* Returns an address that is aligned to 256 bytes, or 0 if there is not enough memory. */
  guint64 (*allocate) (WfReplayBackend *self, guint64 length);
  void (*write) (WfReplayBackend *self, guint64 address, gconstpointer bytes, gsize length);
  void (*read) (WfReplayBackend *self, guint64 address, gpointer out, gsize length);
  void (*copy) (WfReplayBackend *self, guint64 to, guint64 from, guint64 length);
  void (*clear) (WfReplayBackend *self, guint64 address, guint64 length);

  /* A 64-bit hash of the contents of each range. */
  void (*digest) (WfReplayBackend *self, const WfDeviceRange *ranges, guint n_ranges, guint64 *out);

  /* @image is a cubin, or NUL-terminated PTX. A failure sets @error and not the backend's `error`,
   * so the backend stays usable. */
  WfDeviceKernel *(*load) (WfReplayBackend *self, GBytes *image, const char *name, GError **error);

  /* The address of the variable of that name and length in the kernel's module, or 0 if there is
   * none. */
  guint64 (*find_variable) (WfReplayBackend *self, WfDeviceKernel *kernel, const char *name,
                            guint64 length);

  WfDeviceFit (*fit) (WfReplayBackend *self, WfDeviceKernel *kernel, const WfDeviceLaunch *launch);

  /* Runs it to its end, and returns its time in nanoseconds; WF_UNKNOWN if it is refused. */
  gint64 (*run) (WfReplayBackend *self, WfDeviceKernel *kernel, const WfDeviceLaunch *launch);

  /* Tests whether another process is using the GPU, by looking for a pause in a running kernel. */
  gboolean (*is_shared) (WfReplayBackend *self);
};

/* Maps the extents of @layout on a GPU of capability @cc that has @spare_bytes free beyond them.
 * Fails with G_FILE_ERROR_EXIST if their addresses are taken, in which case a new process may
 * succeed. */
typedef WfReplayBackend *(*WfReplayBackendOpenFunc) (const WfLayout *layout, int cc,
                                                     guint64 spare_bytes, GError **error);
