#include "document/wf-evaluator.h"

/* Up to this many launches are evaluated within a frame, which spares the wait for a thread. */
#define MAX_LAUNCHES_AT_ONCE 200

static gboolean
is_short (const WfEvaluationInput *input)
{
  return wf_launch_list_get_length (input->launches) <= MAX_LAUNCHES_AT_ONCE
         && (input->baseline == NULL
             || wf_launch_list_get_length (input->baseline) <= MAX_LAUNCHES_AT_ONCE);
}

static gpointer
discard (gpointer evaluation)
{
  wf_evaluation_unref (evaluation);
  return NULL;
}

/* Takes @evaluation. */
static void
deliver (WfEvaluator *self, WfEvaluation *evaluation, guint serial)
{
  g_autoptr (WfEvaluation) former = self->evaluation;

  self->evaluation = evaluation;
  self->evaluated_serial = serial;
  self->on_evaluated (self->owner);

  /* Freeing a large evaluation takes longer than a frame, so another thread does it. */
  if (former != NULL && !is_short (&former->input))
    g_thread_unref (g_thread_new ("discard", discard, g_steal_pointer (&former)));
}

static void start (WfEvaluator *self);

static void
evaluate_in_thread (GTask *task, gpointer unused, gpointer evaluator, GCancellable *cancellable)
{
  const WfEvaluator *self = evaluator;

  g_task_return_pointer (task, wf_evaluation_new (&self->running, self->catalog),
                         (GDestroyNotify)wf_evaluation_unref);
}

/* An evaluation is delivered even if a newer input is waiting, so that a running program's kernels
 * appear even when they arrive faster than they are evaluated. */
static void
on_finished (GObject *unused, GAsyncResult *result, gpointer evaluator)
{
  WfEvaluator *self = evaluator;
  g_autoptr (WfEvaluation) evaluation = g_task_propagate_pointer (G_TASK (result), NULL);

  if (self->running_serial > self->evaluated_serial)
    deliver (self, g_steal_pointer (&evaluation), self->running_serial);
  wf_evaluation_input_clear (&self->running);
  if (!wf_evaluator_is_done (self))
    start (self);
  g_object_unref (self->owner);
}

static void
start (WfEvaluator *self)
{
  g_autoptr (GTask) task = g_task_new (NULL, NULL, on_finished, self);

  g_object_ref (self->owner);
  self->running = wf_evaluation_input_copy (&self->input);
  self->running_serial = self->input_serial;
  g_task_set_task_data (task, self, NULL);
  g_task_set_priority (task, G_PRIORITY_DEFAULT_IDLE);
  g_task_run_in_thread (task, evaluate_in_thread);
}

void
wf_evaluator_submit (WfEvaluator *self, const WfEvaluationInput *input)
{
  WfEvaluationInput former = self->input;

  self->input = wf_evaluation_input_copy (input);
  self->input_serial++;
  wf_evaluation_input_clear (&former);
  if (is_short (&self->input))
    deliver (self, wf_evaluation_new (&self->input, self->catalog), self->input_serial);
  else if (self->running.launches == NULL)
    start (self);
}

gboolean
wf_evaluator_is_done (const WfEvaluator *self)
{
  return self->evaluated_serial == self->input_serial;
}

void
wf_evaluator_clear (WfEvaluator *self)
{
  wf_evaluation_input_clear (&self->input);
  g_clear_pointer (&self->evaluation, wf_evaluation_unref);
}
