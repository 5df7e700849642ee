#include "inject/wf-callers.h"

#include "inject/wf-outbox.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <stdatomic.h>

#define MAX_FRAMES 32
#define N_KNOWN 16381

/* What lies between the code that launches a kernel and this callback. */
static const char *const go_betweens[]
    = { "libwarpfit-inject.so", "libcupti.so*", "libcuda.so*", "libcudart*.so*", NULL };

static const char *const libraries[] = { "libcublas*.so*",
                                         "libcudnn*.so*",
                                         "libcufft*.so*",
                                         "libcurand*.so*",
                                         "libcusolver*.so*",
                                         "libcusparse*.so*",
                                         "libcutensor*.so*",
                                         "libcudss*.so*",
                                         "libnccl*.so*",
                                         "libnpp*.so*",
                                         "libnvinfer*.so*",
                                         "libnvjpeg*.so*",
                                         "libtorch_*.so*",
                                         "libc10_cuda.so*",
                                         "libtensorflow_*.so*",
                                         "xla_cuda_plugin.so",
                                         NULL };

static bool
is_among (const char *path, const char *const *patterns)
{
  const char *slash = strrchr (path, '/');

  while (*patterns != NULL && fnmatch (*patterns, slash != NULL ? slash + 1 : path, 0) != 0)
    patterns++;
  return *patterns != NULL;
}

static bool
is_called_by_library (void)
{
  void *frames[MAX_FRAMES];
  const int n_frames = backtrace (frames, MAX_FRAMES);
  Dl_info object;

  for (int i = 0; i < n_frames && dladdr (frames[i], &object) != 0; i++)
    if (!is_among (object.dli_fname, go_betweens))
      return is_among (object.dli_fname, libraries);
  return false;
}

void
wf_callers_note_launch (const char *kernel)
{
  static _Atomic uint64_t known[N_KNOWN];
  const uint64_t hash = wf_hash_name (kernel);

  if (atomic_exchange (&known[hash % N_KNOWN], hash) != hash && wf_outbox_is_ours ()
      && is_called_by_library ())
    wf_outbox_tell (WF_FRAME_LIBRARY_KERNEL, (int64_t)hash, NULL);
}
