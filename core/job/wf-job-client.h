#pragma once

#include "job/wf-job-protocol.h"
#include "job/wf-ssh.h"

/* Runs a job in another warpfit. To pass your own data to the callbacks, embed this as the first
 * member of a larger struct. */
typedef struct WfJobClient WfJobClient;

struct WfJobClient
{
  WfHost host; /* If it has no name, its `program` is run on this machine. */
  WfProgress *progress;

  /* `print` gets what the user's program prints to stdout, and `say` the server's notices. */
  gboolean (*print) (WfJobClient *self, const char *bytes, gsize length);
  void (*say) (WfJobClient *self, const char *text);

  /* If set, the server shares neither our stdin nor our stderr, and `print` gets its stderr too. */
  gboolean is_detached;
  guint timeout_s; /* The server is stopped after this long without an event, unless this is 0. */
};

/* One of a job's own events. */
typedef struct
{
  const char *name;
  json_t *values;
  const char *text; /* The values as they were sent. */
} WfJobEvent;

/* What to ask of the server. To pass your own data to `take`, embed this as the first member of a
 * larger struct. */
typedef struct WfJobCall WfJobCall;

struct WfJobCall
{
  gboolean (*take) (WfJobCall *self, const WfJobEvent *event, GError **error);
  GBytes *input;         /* The server's stdin, or NULL. */
  gboolean runs_program; /* The user's program gets our stdin, and more time to stop. */
};

/* Runs the job to its end, and takes @request. Fails with the job's own error, or if the server is
 * missing, is of another version, falls silent or is lost. The events up to then have been
 * taken. */
gboolean wf_job_client_run (WfJobClient *self, WfJobCall *call, json_t *request, GError **error);
