#pragma once

#include "base/wf-progress.h"
#include "base/wf-records.h"

/* A job is work that another warpfit does, here or over ssh: listing devices, validating, tracing
 * or tuning. The client starts that server as
 *
 *   warpfit --version --serve REQUEST
 *
 * A release that does not know this protocol answers with its version and does nothing else, so the
 * client can say which one is installed.
 *
 * The request is a JSON object with "job", "version" and the job's own keys. It travels as one word
 * of base64, which no shell can alter, and leaves stdin free for the job. The server prints lines
 * of the form `warpfit:EVENT {...}`:
 *
 *   header    First, with the server's version. If that is not the client's, nothing is done.
 *   output    Some of the user's program's stdout, in base64.
 *   notice    A line for the user.
 *   progress  How far the current step is.
 *   ...       The job's own events, which carry its results so far.
 *   summary   Last, with the error if the job failed. Without it, the stream was cut. */

#define WF_JOB_FLAG "--serve"
#define WF_JOB_EVENT_PREFIX "warpfit:"

/* Paths and arguments need not be UTF-8, so the strings of a request may hold any bytes. These two
 * make such values. They return NULL for NULL, as json_pack() expects for "o?". */
#define wf_job_pack_text json_string_nocheck
json_t *wf_job_pack_texts (const char *const *texts);

char *wf_job_request_encode (const json_t *request);

/* NULL if @word is not a request. */
json_t *wf_job_request_decode (const char *word);

/* Write and read an error, or NULL, with its remedy. @host is where it happened, or NULL. */
void wf_job_add_error (WfRecords *records, const GError *error);
GError *wf_job_read_error (WfMembers values, const char *host);

/* The server's end of the stream. */
typedef struct
{
  gboolean (*write) (const char *bytes, gsize length);
  WfProgress *progress; /* Cancelled once a write fails, which means that the client has gone. */
  gsize n_bytes;        /* Written so far. */

  WfRecords *records; /* Takes the values of the next event. */
  GString *values;    /* Private. */
} WfJobServer;

/* Sends the header, and fails unless the @request is from this version. */
gboolean wf_job_server_open (WfJobServer *self, const json_t *request, GError **error);

/* Sends the summary, with the job's @error or NULL. Call it whether or not opening failed. */
void wf_job_server_close (WfJobServer *self, const GError *error);

/* Sends an event whose values were added to `records`. */
void wf_job_server_send (WfJobServer *self, const char *event);

/* The same for @values that are already a JSON object. */
void wf_job_server_send_json (WfJobServer *self, const char *event, const char *values);

void wf_job_server_send_output (WfJobServer *self, const char *bytes, gsize length);
void wf_job_server_send_notice (WfJobServer *self, const char *text);
void wf_job_server_send_progress (WfJobServer *self, const char *step, gsize done, gsize total);
