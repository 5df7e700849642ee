#pragma once

#include <cupti.h>
#include <stdbool.h>

/* A driver and a CUPTI that behave as the real ones were seen to, and have no GPU. Both are in one
 * library, libcuda.so.1. The stand-in libcupti has only its version, and depends on that library,
 * where dlsym() then finds the rest. stand_in.py drives them. */

typedef struct
{
  const char *name;
  int registers, static_smem, allowed_dynamic_smem;
} StandInKernel;

typedef struct
{
  StandInKernel kernel;
  int device, grid[3], block[3], dynamic_smem, carveout_percent, shared_per_sm;
  int error;        /* What the launch returns. */
  int runtime_only; /* The runtime refuses it without asking the driver. */
  long duration_ns; /* With 0, it never finishes. */
} StandInLaunch;

/* For stand_in.py. */
void stand_in_use_device (int device);
void stand_in_load (const char *image, const char *cubin, size_t cubin_bytes);
void stand_in_launch (const StandInLaunch *launch, long count);
void stand_in_drop (size_t count);

typedef enum
{
  STAND_IN_BEGIN_CAPTURE = CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2,
  STAND_IN_BEGIN_RECAPTURE = 1000, /* The headers of CUDA 13.0 do not know it. */
  STAND_IN_END_CAPTURE = CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture,
  STAND_IN_DESTROY_STREAM = CUPTI_DRIVER_TRACE_CBID_cuStreamDestroy_v2,
} StandInStreamCall;

/* Makes that call on the one stream that is ever captured, with that result. Waiting for the
 * context during a capture aborts the program, as it would ruin the graph. */
void stand_in_call_stream (StandInStreamCall kind, CUresult result);

/* Launches a graph with that kernel, and aborts unless each of its nodes runs once and in order. */
void stand_in_launch_graph (const StandInLaunch *launch, int count);

/* From the driver to CUPTI. */
void stand_in_call_back (CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data);
void stand_in_record (const StandInLaunch *launch, uint32_t correlation_id, uint32_t graph_id);

/* A number from the environment. */
int stand_in_get_setting (const char *name, int fallback);

/* For a program whose launches do something: what the next ones run, and their one parameter. */
typedef struct
{
  void (*run) (void);
  void *parameter;
  size_t parameter_bytes;
  int is_in_graph; /* They are recorded, but no call is seen. */
  int is_endless;  /* The GPU never finishes them. */
} StandInWork;

extern StandInWork stand_in_work;

/* Memory was copied just before this launch, which then takes STAND_IN_COLD_NS longer. */
extern bool stand_in_was_copied;

/* Zeroed memory of that device, at the same address in every run. With a @name, it is a variable.
 */
void *stand_in_allocate (size_t length, int device, const char *name);
