#include "driver/wf-driver.h"

#include "base/wf-error.h"

#include <dlfcn.h>

/* The functions are asked for as they were in CUDA 12.0, so any driver since then will do. */
#define INTERFACE_VERSION 12000

WfDriver wf_driver;

#define LOOK_UP(function, member)                                                                  \
  is_whole = is_whole                                                                              \
             && find (#function, (void **)&wf_driver.member, INTERFACE_VERSION,                    \
                      CU_GET_PROC_ADDRESS_LEGACY_STREAM, NULL)                                     \
                    == CUDA_SUCCESS                                                                \
             && wf_driver.member != NULL;

gboolean
wf_driver_start (GError **error)
{
  gpointer library = dlopen ("libcuda.so.1", RTLD_LAZY);
  typeof (cuGetProcAddress) *find = library != NULL ? dlsym (library, "cuGetProcAddress_v2") : NULL;
  gboolean is_whole = find != NULL;

  WF_DRIVER_FUNCTIONS (LOOK_UP)
  if (!is_whole)
    return wf_unavailable (error, "there is no NVIDIA driver of CUDA 12 or later");
  return wf_driver_check (wf_driver.init (0), error);
}

gboolean
wf_driver_check (CUresult result, GError **error)
{
  const char *text = NULL;

  if (result == CUDA_SUCCESS || *error != NULL)
    return *error == NULL;
  wf_driver.get_error_string (result, &text);
  return wf_unavailable (error, "%s (CUDA error %d)", text != NULL ? text : "it failed", result);
}
