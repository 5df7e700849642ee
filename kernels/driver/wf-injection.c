#include "driver/wf-injection.h"

#include "base/wf-error.h"
#include "trace/wf-spool-format.h"

#include <dlfcn.h>

#define LIBRARY "libwarpfit-inject.so"
#define DRIVER "libcuda.so.1"

/* CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which a driver before CUDA 12.3 does not know. */
#define MPS_ATTRIBUTE 133

/* The library is beside the program in a build folder or an unpacked tarball, and otherwise in
 * WF_INJECT_DIR. */
static char *
find_library (void)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/");
  g_autofree char *prefix = g_path_get_dirname (folder);
  g_autofree char *beside = g_build_filename (folder, LIBRARY, NULL);
  g_autofree char *installed = g_canonicalize_filename (WF_INJECT_DIR "/" LIBRARY, prefix);

  if (g_file_test (beside, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&beside);
  return g_file_test (installed, G_FILE_TEST_EXISTS) ? g_steal_pointer (&installed) : NULL;
}

char *
wf_injection_dup_library (GError **error)
{
  const char *other = g_getenv (WF_HOOK_VARIABLE);
  g_autofree char *path = find_library ();

  if (!WF_HAS_INJECT)
    wf_unavailable (error, "this warpfit was built without CUPTI's headers, so it cannot trace. "
                           "Build it again with a CUDA toolkit that has cupti.h");
  else if (path == NULL)
    wf_unavailable (error, LIBRARY " is missing. It belongs beside the warpfit program");
  else if (other != NULL && *other != '\0')
    wf_unavailable (error,
                    "another profiler is attached: " WF_HOOK_VARIABLE " already names %s. Run "
                    "without that profiler, or unset the variable",
                    other);
  else
    return g_steal_pointer (&path);
  return NULL;
}

gboolean
wf_injection_check_driver (GError **error)
{
  if (dlopen (DRIVER, RTLD_LAZY) != NULL)
    return TRUE;
  wf_unavailable (error, "no NVIDIA driver is installed (" DRIVER " was not found), so there is "
                         "nothing to trace or tune");
  return wf_error_suggest (error, WF_REMEDY_CHOOSE_HOST);
}

gboolean
wf_injection_check_gpu (GError **error)
{
  int (*const start) (unsigned flags) = dlsym (dlopen (DRIVER, RTLD_LAZY), "cuInit");
  const int result = start != NULL ? start (0) : -1;

  if (result == 0)
    return TRUE;
  wf_unavailable (error, "the NVIDIA driver has no usable GPU (CUDA error %d)", result);
  return wf_error_suggest (error, WF_REMEDY_CHOOSE_HOST);
}

/* A quick test, which saves starting the driver where MPS is not set up at all. */
static gboolean
may_find_mps (void)
{
  const char *given = g_getenv ("CUDA_MPS_PIPE_DIRECTORY");
  g_autoptr (GDir) folder = g_dir_open (given != NULL ? given : "/tmp/nvidia-mps", 0, NULL);

  return folder != NULL && g_dir_read_name (folder) != NULL;
}

/* NVIDIA's MPS guide, under "Memory Protection and Error Containment": a fatal fault is reported to
 * every client on the GPU. Killing a client whose kernel hangs can leave the server in an undefined
 * state. Going round MPS unasked would evade the limits that an administrator has set with it. */
gboolean
wf_injection_check_no_mps (GError **error)
{
  int (*const ask) (int *value, int attribute, int device)
      = dlsym (dlopen (DRIVER, RTLD_LAZY), "cuDeviceGetAttribute");
  int is_shared = TRUE; /* Assumed if the driver is too old to tell. */

  if (!may_find_mps () || !wf_injection_check_gpu (NULL)
      || (ask (&is_shared, MPS_ATTRIBUTE, 0) == 0 && !is_shared))
    return TRUE;
  wf_unavailable (error,
                  "the GPU is shared through MPS, where a variant that faults or hangs would "
                  "end the other clients' jobs");
  return wf_error_suggest (error, WF_REMEDY_LEAVE_MPS);
}
