#include "inject/wf-stream-captures.h"

#include "inject/wf-launch-calls.h"

#include <pthread.h>
#include <stdatomic.h>

#define MAX_CAPTURES 1024

typedef struct
{
  CUcontext context;
  CUstream stream;
  pthread_t thread; /* Each thread has its own CU_STREAM_PER_THREAD. */
} Capture;

static Capture captures[MAX_CAPTURES];
static atomic_int n_captures;
static atomic_bool has_lost_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Each of these calls takes the stream as its first argument. */
static CUstream
get_stream (const CUpti_CallbackData *call)
{
  const cuStreamEndCapture_params *arguments = call->functionParams;

  return wf_call_resolve_stream (call, arguments->hStream);
}

/* Removes the capture of @stream or, if that is NULL, those of @context. */
static void
forget (CUcontext context, CUstream stream)
{
  if (n_captures == 0)
    return;
  pthread_mutex_lock (&lock);
  for (int i = n_captures - 1; i >= 0; i--)
    if (stream == NULL ? captures[i].context == context
                       : captures[i].stream == stream
                             && (stream != CU_STREAM_PER_THREAD
                                 || pthread_equal (captures[i].thread, pthread_self ())))
      captures[i] = captures[--n_captures];
  pthread_mutex_unlock (&lock);
}

void
wf_stream_captures_begin (const CUpti_CallbackData *call)
{
  pthread_mutex_lock (&lock);
  has_lost_count |= n_captures == MAX_CAPTURES;
  if (n_captures < MAX_CAPTURES)
    captures[n_captures++] = (Capture){ call->context, get_stream (call), pthread_self () };
  pthread_mutex_unlock (&lock);
}

/* Some errors end the capture and others do not, so the driver is asked. */
void
wf_stream_captures_end (const CUpti_CallbackData *call)
{
  CUstreamCaptureStatus status;

  if (wf_cupti.cuStreamIsCapturing (get_stream (call), &status) == CUDA_SUCCESS
      && status == CU_STREAM_CAPTURE_STATUS_NONE)
    wf_stream_captures_forget_stream (call);
}

void
wf_stream_captures_forget_stream (const CUpti_CallbackData *call)
{
  forget (call->context, get_stream (call));
}

void
wf_stream_captures_forget_context (CUcontext context)
{
  forget (context, NULL);
}

bool
wf_stream_captures_exist (void)
{
  return n_captures > 0 || has_lost_count;
}
