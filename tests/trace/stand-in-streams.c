/* The stand-in driver's streams and events. */

#include "stand-in.h"

#include <stdlib.h>

static int the_stream;
static bool is_capturing;

void
stand_in_call_stream (StandInStreamCall kind, CUresult result)
{
  const cuStreamEndCapture_params arguments = { (CUstream)&the_stream };
  CUpti_CallbackData call
      = { CUPTI_API_ENTER, "", .functionParams = &arguments, .functionReturnValue = &result };

  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API, kind, &call);
  if (kind == STAND_IN_BEGIN_CAPTURE || kind == STAND_IN_BEGIN_RECAPTURE)
    is_capturing |= result == CUDA_SUCCESS;
  else
    is_capturing &= result == CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
  call.callbackSite = CUPTI_API_EXIT;
  stand_in_call_back (CUPTI_CB_DOMAIN_DRIVER_API, kind, &call);
}

CUresult
cuStreamIsCapturing (CUstream hStream, CUstreamCaptureStatus *captureStatus)
{
  *captureStatus = is_capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
  return CUDA_SUCCESS;
}

CUresult
cuStreamCreate (CUstream *phStream, unsigned int Flags)
{
  *phStream = NULL;
  return CUDA_SUCCESS;
}

CUresult
cuStreamSynchronize (CUstream hStream)
{
  return CUDA_SUCCESS;
}

CUresult
cuEventCreate (CUevent *phEvent, unsigned int Flags)
{
  *phEvent = NULL;
  return CUDA_SUCCESS;
}

CUresult
cuEventDestroy (CUevent hEvent)
{
  return CUDA_SUCCESS;
}

CUresult
cuEventRecord (CUevent hEvent, CUstream hStream)
{
  if (is_capturing)
    abort ();
  return CUDA_SUCCESS;
}

static CUresult
record_in_context (CUcontext hCtx, CUevent hEvent)
{
  return cuEventRecord (hEvent, NULL);
}

/* A driver before CUDA 12.5 lacks this function. */
__attribute__ ((used)) static typeof (record_in_context) *
find_context_recorder (void)
{
  return stand_in_get_setting ("STAND_IN_DRIVER_VERSION", 13000) >= 12050 ? record_in_context
                                                                          : NULL;
}

CUresult cuCtxRecordEvent (CUcontext hCtx, CUevent hEvent)
    __attribute__ ((ifunc ("find_context_recorder")));

CUresult
cuEventQuery (CUevent hEvent)
{
  return stand_in_work.is_endless ? CUDA_ERROR_NOT_READY
                                  : stand_in_get_setting ("STAND_IN_SYNC_ERROR", CUDA_SUCCESS);
}
