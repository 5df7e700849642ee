#include "toolchain/freedom/wf-analysis.h"

#include "base/wf-arrays.h"
#include "base/wf-limits.h"
#include "toolchain/freedom/wf-excess.h"
#include "toolchain/freedom/wf-proof.h"
#include "toolchain/freedom/wf-stride.h"

/* A shared device function is analysed again for each kernel that calls it, so the work could be
 * quadratic in the module's size. These set a budget, counted in instructions, far above what any
 * real module needs. */
#define WORK_PER_BYTE 8
#define SPARE_WORK (1 << 20)

#define OBSTACLES                                                                                  \
  (WF_USES_BARRIER | WF_USES_SHARED | WF_USES_HIDDEN_CALL | WF_USES_UNKNOWN | WF_USES_UNREAD)

struct WfAnalysis
{
  const WfPtxModule *module;
  GHashTable *callees; /* WfPtxBody by WfPtxFunction. */
  gsize callee_bytes;  /* The total size of the cached functions' text. */
  gint64 work_left;
};

/* One kernel, with all that it calls. */
typedef struct
{
  WfAnalysis *analysis;
  GPtrArray *bodies; /* The kernel's own body is first. */
  WfUsage usage;
} Kernel;

WfAnalysis *
wf_analysis_new (const WfPtxModule *module)
{
  WfAnalysis *self = g_new0 (WfAnalysis, 1);

  self->module = module;
  self->callees = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify)wf_ptx_body_free);
  self->work_left = SPARE_WORK;
  WF_FOREACH_PTR (const WfPtxFunction, function, module->functions)
    self->work_left += WORK_PER_BYTE * (gint64)function->body.length;
  return self;
}

void
wf_analysis_free (WfAnalysis *self)
{
  g_hash_table_unref (self->callees);
  g_free (self);
}

static gboolean
spend (Kernel *self, gint64 work)
{
  self->analysis->work_left -= work;
  if (self->analysis->work_left < 0)
    self->usage |= WF_USES_UNREAD;
  return self->analysis->work_left >= 0;
}

/* Returns NULL if @function is not cached and the cache is full. */
static WfPtxBody *
get_callee (WfAnalysis *self, const WfPtxFunction *function)
{
  WfPtxBody *body = g_hash_table_lookup (self->callees, function);

  if (body == NULL && self->callee_bytes <= WF_MAX_PTX_FUNCTION_BYTES)
    {
      body = wf_ptx_body_new (self->module, function);
      self->callee_bytes += function->body.length;
      g_hash_table_insert (self->callees, (gpointer)function, body);
    }
  return body;
}

static void
gather (Kernel *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->bodies->len; i++)
    {
      const WfPtxBody *body = self->bodies->pdata[i];

      self->usage |= body->usage;
      for (guint j = 0; j < body->callees->len && spend (self, 1); j++)
        {
          WfPtxBody *callee = get_callee (self->analysis, body->callees->pdata[j]);

          if (callee == NULL)
            self->usage |= WF_USES_UNREAD;
          else if (g_hash_table_add (seen, callee))
            g_ptr_array_add (self->bodies, callee);
        }
    }
}

static gboolean
reads (const Kernel *self, WfGeometry which, int axis)
{
  return (self->usage & 1 << (which + axis)) != 0;
}

static gboolean
only_strides (const Kernel *self, int axis, const gboolean *strides)
{
  const WfPtxBody *own = self->bodies->pdata[0];

  for (guint i = 1; i < self->bodies->len; i++)
    if (((const WfPtxBody *)self->bodies->pdata[i])->usage & WF_USES_GEOMETRY)
      return FALSE;
  return wf_excess_ends_loop (own, strides) && wf_stride_has_independent_turns (own, strides, axis);
}

/* Looks for signs that the grid may be rounded up. That changes the total thread count, so a kernel
 * that reads gridDim qualifies only if it uses the total as the step of a grid-stride loop. */
static WfFacts
evaluate_excess (const Kernel *self, int axis, const gboolean *strides)
{
  const WfPtxBody *own = self->bodies->pdata[0];
  const gboolean reads_total = reads (self, WF_GRID_SIZE, axis);

  if (reads_total && !only_strides (self, axis, strides))
    return 0;
  return (reads_total ? WF_FACT_GRID_STRIDE : 0)
         | (wf_excess_is_idle (own, axis) ? WF_FACT_BOUNDS_CHECK : 0);
}

/* Tries the proof for one view, and returns no facts if it fails. Arguments and return values must
 * be steady (see wf-polynomial.h), so each function can be proved separately. */
static WfFacts
prove (Kernel *self, WfViewKey key)
{
  const int axis = key.kind <= WF_VIEW_Z ? (int)key.kind : 0;
  const WfPtxBody *own = self->bodies->pdata[0];
  g_autofree gboolean *strides = NULL;
  WfView view;

  if (!reads (self, WF_THREAD_INDEX, axis) || !reads (self, WF_BLOCK_SIZE, axis)
      || (!key.has_whole_warps && (self->usage & WF_USES_WARP)))
    return 0;

  wf_view_init (&view, key);
  strides = g_new0 (gboolean, own->n_registers + 1);
  WF_FOREACH_PTR (const WfPtxBody, body, self->bodies)
    if ((body->usage & WF_USES_GEOMETRY)
        && (!spend (self, body->instructions->len + body->n_registers / 8)
            || !wf_proof_holds (body, &view, body == own ? strides : NULL)))
      return 0;

  return WF_FACT_FREE (axis) | (key.has_whole_warps ? WF_FACT_WHOLE_WARPS : 0)
         | (key.is_crossed ? WF_FACT_ALONG_GRID_Y : 0)
         | evaluate_excess (self, key.is_crossed ? 1 : axis, strides);
}

static WfFacts
find_tied_axes (const Kernel *self, WfFacts facts)
{
  WfFacts tied = 0;

  for (int axis = 0; axis < 3; axis++)
    if (reads (self, WF_THREAD_INDEX, axis) && !(facts & WF_FACT_FREE (axis)))
      tied |= WF_FACT_TIED (axis);
  return tied;
}

static WfFacts
prove_each_axis (Kernel *self)
{
  WfFacts facts = 0;
  gboolean are_all_checked = TRUE;

  for (WfViewKind kind = WF_VIEW_X; kind <= WF_VIEW_Z; kind++)
    {
      const WfFacts proved = prove (self, (WfViewKey){ kind });

      are_all_checked &= proved == 0 || (proved & WF_FACT_BOUNDS_CHECK);
      facts |= proved;
    }
  return are_all_checked ? facts : facts & ~WF_FACT_BOUNDS_CHECK;
}

static WfFacts
find_freedom (Kernel *self)
{
  const WfFacts by_axis = prove_each_axis (self);
  const WfViewKey others[] = {
    { WF_VIEW_ROW, FALSE, self->usage },
    { WF_VIEW_GRID, FALSE, self->usage },
    { WF_VIEW_ROW, FALSE, self->usage, .is_crossed = TRUE },
    { WF_VIEW_ROW, TRUE, self->usage },
    { WF_VIEW_GRID, TRUE, self->usage },
    { WF_VIEW_ROW, TRUE, self->usage, .is_crossed = TRUE },
  };
  WfFacts by_rank = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (others) && by_rank == 0 && !(by_axis & WF_FACT_FREE_X); i++)
    by_rank = prove (self, others[i]);
  return by_rank != 0 ? by_rank : by_axis | find_tied_axes (self, by_axis);
}

/* Detects a kernel that is written for one block size: it never reads threadIdx, or it does not
 * read blockDim along the first axis for which it reads threadIdx. */
static WfFacts
find_fixed_size (const Kernel *self)
{
  for (int axis = 0; axis < 3; axis++)
    if (reads (self, WF_THREAD_INDEX, axis))
      return reads (self, WF_BLOCK_SIZE, axis) ? 0 : WF_FACT_NO_SIZE;
  return self->usage & WF_USES_WARP ? 0 : WF_FACT_NO_INDEX;
}

WfFacts
wf_analysis_examine (WfAnalysis *analysis, const WfPtxFunction *kernel)
{
  g_autoptr (WfPtxBody) own = wf_ptx_body_new (analysis->module, kernel);
  g_autoptr (GPtrArray) bodies = g_ptr_array_new ();
  Kernel self = { analysis, bodies };
  WfFacts facts = WF_FACT_READ | (kernel->max_registers > 0 ? WF_FACT_REGISTER_CAP : 0);

  if (analysis->callee_bytes > WF_MAX_PTX_FUNCTION_BYTES / 2)
    {
      g_hash_table_remove_all (analysis->callees);
      analysis->callee_bytes = 0;
    }
  g_ptr_array_add (bodies, own);
  gather (&self);

  facts |= self.usage & OBSTACLES ? find_tied_axes (&self, 0) : find_freedom (&self);
  if (!(self.usage & (WF_USES_HIDDEN_CALL | WF_USES_UNREAD)))
    facts |= find_fixed_size (&self);
  return facts | (self.usage & WF_USES_BARRIER ? WF_FACT_BARRIER : 0)
         | (self.usage & WF_USES_SHARED ? WF_FACT_SHARED : 0)
         | (self.usage & WF_USES_DYNAMIC_SHARED ? WF_FACT_DYNAMIC_SHARED : 0)
         | (self.usage & WF_USES_HIDDEN_CALL ? WF_FACT_HIDDEN_CALL : 0)
         | (self.usage & (WF_USES_UNKNOWN | WF_USES_UNREAD) ? WF_FACT_NOT_UNDERSTOOD : 0);
}
