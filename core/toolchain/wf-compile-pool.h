#pragma once

#include "toolchain/wf-compiler.h"

/* Runs compile commands side by side, and each distinct command once. One thread owns a pool. */
typedef struct WfCompilePool WfCompilePool;

/* The result of a command: either `compiled` is filled in, or `error` is set. */
typedef struct
{
  WfCompiled compiled;
  GError *error;
} WfCompilation;

/* It leaves @n_spare processors for other work, and holds @progress until it is freed. */
WfCompilePool *wf_compile_pool_new (int n_spare, WfProgress *progress);

/* Stops the compilers that still run. */
void wf_compile_pool_free (WfCompilePool *self);

/* Queues @command, unless an equal one was added before, and lends its result, which must be waited
 * for. It copies the entries and caps. The file, flags and PTX must outlive the pool. */
const WfCompilation *wf_compile_pool_add (WfCompilePool *self, const WfCompileCommand *command);

/* Work of several compiler runs. Embed it as the first member of a struct that holds its results.
 */
typedef struct WfCompileJob WfCompileJob;
struct WfCompileJob
{
  gboolean (*run) (WfCompileJob *self, WfProgress *progress, GError **error);
};

/* Queues @job, which must outlive the pool. Only `error` is set in the result. */
const WfCompilation *wf_compile_pool_add_job (WfCompilePool *self, WfCompileJob *job);

/* Returns FALSE if @deadline_us comes before the @compilation ends, or the progress is cancelled.
 */
gboolean wf_compile_pool_wait (WfCompilePool *self, const WfCompilation *compilation,
                               gint64 deadline_us);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfCompilePool, wf_compile_pool_free)
