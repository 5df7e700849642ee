#include "document/wf-evaluator.h"

/* Up to this many launches are evaluated within a frame, which spares the wait for a thread. */
#define MAX_LAUNCHES_AT_ONCE 200

struct _WfEvaluator
{
  GObject parent_instance;
  const WfCatalog *catalog;
  WfEvaluationInput asked;
  WfEvaluation *evaluation;
  guint asked_serial, evaluated_serial;

  /* The case that the worker thread is evaluating. Its `launches` are NULL while the thread is
   * idle. */
  WfEvaluationInput heard;
  guint heard_serial;
};

G_DEFINE_FINAL_TYPE (WfEvaluator, wf_evaluator, G_TYPE_OBJECT)

static guint evaluated_signal;

static void
wf_evaluator_finalize (GObject *object)
{
  wf_evaluation_input_clear (&WF_EVALUATOR (object)->asked);
  g_clear_pointer (&WF_EVALUATOR (object)->evaluation, wf_evaluation_unref);
  G_OBJECT_CLASS (wf_evaluator_parent_class)->finalize (object);
}

static void
wf_evaluator_class_init (WfEvaluatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_evaluator_finalize;
  evaluated_signal = g_signal_new ("evaluated", WF_TYPE_EVALUATOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 0);
}

static void
wf_evaluator_init (WfEvaluator *self)
{
}

WfEvaluator *
wf_evaluator_new (const WfCatalog *catalog)
{
  WfEvaluator *self = g_object_new (WF_TYPE_EVALUATOR, NULL);

  self->catalog = catalog;
  return self;
}

static gboolean
is_short (const WfEvaluationInput *asked)
{
  return wf_launch_list_get_length (asked->launches) <= MAX_LAUNCHES_AT_ONCE
         && (asked->baseline == NULL
             || wf_launch_list_get_length (asked->baseline) <= MAX_LAUNCHES_AT_ONCE);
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
  g_signal_emit (self, evaluated_signal, 0);

  /* Freeing a large evaluation takes longer than a frame, so another thread does it. */
  if (former != NULL && !is_short (&former->asked))
    g_thread_unref (g_thread_new ("discard", discard, g_steal_pointer (&former)));
}

static void start (WfEvaluator *self);

static void
evaluate_in_thread (GTask *task, gpointer evaluator, gpointer unused, GCancellable *cancellable)
{
  const WfEvaluator *self = evaluator;

  g_task_return_pointer (task, wf_evaluation_new (&self->heard, self->catalog),
                         (GDestroyNotify)wf_evaluation_unref);
}

/* A evaluation is delivered even if a newer case is waiting, so that a running program's kernels
 * appear even when they arrive faster than they are evaluated. */
static void
on_evaluated (GObject *evaluator, GAsyncResult *result, gpointer unused)
{
  WfEvaluator *self = WF_EVALUATOR (evaluator);
  g_autoptr (WfEvaluation) evaluation = g_task_propagate_pointer (G_TASK (result), NULL);

  if (self->heard_serial > self->evaluated_serial)
    deliver (self, g_steal_pointer (&evaluation), self->heard_serial);
  wf_evaluation_input_clear (&self->heard);
  if (!wf_evaluator_is_done (self))
    start (self);
}

static void
start (WfEvaluator *self)
{
  g_autoptr (GTask) task = g_task_new (self, NULL, on_evaluated, NULL);

  self->heard = wf_evaluation_input_copy (&self->asked);
  self->heard_serial = self->asked_serial;
  g_task_set_priority (task, G_PRIORITY_DEFAULT_IDLE);
  g_task_run_in_thread (task, evaluate_in_thread);
}

void
wf_evaluator_submit (WfEvaluator *self, const WfEvaluationInput *asked)
{
  WfEvaluationInput former = self->asked;

  self->asked = wf_evaluation_input_copy (asked);
  self->asked_serial++;
  wf_evaluation_input_clear (&former);
  if (is_short (&self->asked))
    deliver (self, wf_evaluation_new (&self->asked, self->catalog), self->asked_serial);
  else if (self->heard.launches == NULL)
    start (self);
}

const WfEvaluationInput *
wf_evaluator_get_input (const WfEvaluator *self)
{
  return &self->asked;
}

WfEvaluation *
wf_evaluator_get_evaluation (const WfEvaluator *self)
{
  return self->evaluation;
}

gboolean
wf_evaluator_is_done (const WfEvaluator *self)
{
  return self->evaluated_serial == self->asked_serial;
}
