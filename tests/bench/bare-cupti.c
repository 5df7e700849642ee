/* The least that a tracer can do with CUPTI, as a peer for the cost of a launch: it has kernels
 * recorded, and throws the records away. */

#include <cupti.h>
#include <stdlib.h>

#define BUFFER_BYTES (1 << 20)

static void CUPTIAPI
lend_buffer (uint8_t **out_bytes, size_t *out_size, size_t *out_max_records)
{
  *out_bytes = malloc (BUFFER_BYTES);
  *out_size = BUFFER_BYTES;
  *out_max_records = 0;
}

static void CUPTIAPI
take_buffer (CUcontext context, uint32_t stream, uint8_t *bytes, size_t size, size_t length)
{
  free (bytes);
}

int InitializeInjection (void);

int
InitializeInjection (void)
{
  if (cuptiActivityRegisterCallbacks (lend_buffer, take_buffer) != CUPTI_SUCCESS
      || cuptiActivityEnable (CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) != CUPTI_SUCCESS)
    abort ();
  return 1;
}
