#pragma once

#include "jobs/wf-runner.h"

typedef enum
{
  WF_TASK_TRACE,
  WF_TASK_TUNE_CURRENT,
  WF_TASK_TUNE_HOTTEST,
  WF_N_TASKS,
} WfTask;

/* A trace or a tuning of the user's program. The document gets its kernels as they come. */
typedef struct
{
  WfChildJob child;
  WfProgram *program; /* As it was typed. That of a workspace's source lacks its values. */
  WfTask task;
} WfProgramJob;

/* A trace of the program on show is compared with the run before. */
void wf_program_job_start (WfRunner *runner, WfProgram *program, WfTask task);

/* The job of a @runner that runs no other kind. Without one, all the members are zero. */
const WfProgramJob *wf_program_job_get (const WfRunner *runner);

/* What it is doing, or how that ended. */
char *wf_program_job_dup_status (const WfProgramJob *job);
