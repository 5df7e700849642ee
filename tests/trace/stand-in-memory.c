/* The part of the stand-in driver that a capture asks. Its memory is the process's own. */

#include "stand-in.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define FIRST_ADDRESS 0x200000000000
#define ARENA_BYTES (64 << 20)
#define GAP_BYTES 8192
#define MAX_ALLOCATIONS 256

typedef struct
{
  CUdeviceptr start;
  size_t length;
  int device;
  const char *name;
} Allocation;

StandInWork stand_in_work;
bool stand_in_was_copied;

static Allocation allocations[MAX_ALLOCATIONS];
static size_t n_allocations;

void *
stand_in_allocate (size_t length, int device, const char *name)
{
  static char *next;
  char *start;

  if (next == NULL)
    next = mmap ((void *)FIRST_ADDRESS, ARENA_BYTES, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  start = next;
  next += (length + GAP_BYTES) / 256 * 256;
  allocations[n_allocations++] = (Allocation){ (CUdeviceptr)start, length, device, name };
  return start;
}

static const Allocation *
find (CUdeviceptr address)
{
  for (size_t i = 0; i < n_allocations; i++)
    if (address - allocations[i].start < allocations[i].length)
      return &allocations[i];
  return NULL;
}

CUresult
/* NOLINTNEXTLINE(readability-non-const-parameter): cuda.h declares it so. */
cuPointerGetAttributes (unsigned int numAttributes, CUpointer_attribute *attributes, void **data,
                        CUdeviceptr ptr)
{
  const Allocation *allocation = find (ptr);

  for (unsigned i = 0; allocation != NULL && i < numAttributes; i++)
    if (attributes[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
      *(unsigned *)data[i] = CU_MEMORYTYPE_DEVICE;
    else if (attributes[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
      *(int *)data[i] = allocation->device;
  return CUDA_SUCCESS;
}

CUresult
cuMemGetAddressRange (CUdeviceptr *pbase, size_t *psize, CUdeviceptr dptr)
{
  *pbase = find (dptr)->start;
  *psize = find (dptr)->length;
  return CUDA_SUCCESS;
}

CUresult
cuModuleGetGlobal (CUdeviceptr *dptr, size_t *bytes, CUmodule hmod, const char *name)
{
  for (size_t i = 0; i < n_allocations; i++)
    if (allocations[i].name != NULL && strcmp (allocations[i].name, name) == 0)
      return cuMemGetAddressRange (dptr, bytes, allocations[i].start);
  return CUDA_ERROR_NOT_FOUND;
}

CUresult
cuMemcpyAsync (CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream)
{
  usleep (1000 * stand_in_get_setting ("STAND_IN_COPY_MS", 0));
  stand_in_was_copied = true;
  memcpy ((void *)dst, (const void *)src, ByteCount); /* NOLINT(performance-no-int-to-ptr) */
  return CUDA_SUCCESS;
}

#if CUDA_VERSION < 12040
CUresult cuFuncGetParamInfo (CUfunction func, size_t paramIndex, size_t *paramOffset,
                             size_t *paramSize);
#endif

CUresult
cuFuncGetParamInfo (CUfunction func, size_t paramIndex, size_t *paramOffset, size_t *paramSize)
{
  *paramOffset = 0;
  *paramSize = stand_in_work.parameter_bytes;
  return paramIndex == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult
cuFuncGetModule (CUmodule *hmod, CUfunction hfunc)
{
  *hmod = NULL;
  return CUDA_SUCCESS;
}

CUresult
cuCtxGetDevice (CUdevice *device)
{
  *device = 0;
  return CUDA_SUCCESS;
}

CUresult
cuCtxGetLimit (size_t *pvalue, CUlimit limit)
{
  *pvalue = 1024;
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetUuid_v2 (CUuuid *uuid, CUdevice dev)
{
  *uuid = (CUuuid){ 0 };
  return CUDA_SUCCESS;
}
