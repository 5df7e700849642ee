#include "advice/wf-bounds.h"

#include "advice/wf-steps.h"
#include "base/wf-error.h"
#include "toolchain/wf-compiler.h"

#include <string.h>

/* An entry's name, and all from there to its body: parameters, directives, pragmas and comments. */
#define ENTRY_PATTERN "\\.entry\\s+([\\w$%]+)((?://[^\\n]*|/\\*.*?\\*/|\"[^\"]*\"\\s*;|[^{;])*+)\\{"
#define BOUNDS_PATTERN "\\.(maxntid|minnctapersm|maxnctapersm|maxnreg)\\s+\\w+(\\s*,\\s*\\w+)*"

/* One compilation, which tries the next step of every kernel at once. */
typedef struct
{
  GHashTable *steps; /* WfBoundsStep by kernel name. */
  WfKernelList *compiled;
  GError *error;
} Round;

typedef struct
{
  const char *path, *ptx;
  const WfReport *report;
  WfReadOptions options;
  GAsyncQueue *finished;
} Sweep;

static void
take_figures (WfBoundsStep *step, const WfRow *row, const WfKernel *compiled)
{
  const WfDemand demand
      = wf_demand_with (&row->demand, WF_AXIS_REGISTERS, (int)compiled->registers);

  step->registers = compiled->registers;
  step->stack = compiled->stack;
  step->spill_stores = compiled->spill_stores;
  step->spill_loads = compiled->spill_loads;
  step->blocks = wf_occupancy_blocks (row->target.arch, &demand);
  step->warps = step->blocks * row->occupancy.warps_per_block;
  step->is_free = step->blocks > row->occupancy.blocks
                  && compiled->spill_stores <= row->kernel->spill_stores
                  && compiled->spill_loads <= row->kernel->spill_loads;
}

/* Each cap that gains a block and, for a kernel that spills already, each looser one too. */
static void
plan_row (GArray *steps, const WfReport *report, guint index)
{
  const WfRow *row = wf_report_get_row (report, index);
  const WfArch *arch = row->target.arch;
  const WfDemand lightest = wf_demand_with (&row->demand, WF_AXIS_REGISTERS, 0);
  const int most_blocks = row->judged ? wf_occupancy_blocks (arch, &lightest) : 0;
  WfBoundsStep step = { .row = index };

  if (!row->judged)
    return;
  take_figures (&step, row, row->kernel);
  g_array_append_val (steps, step);

  for (int blocks = 1; blocks <= most_blocks; blocks++)
    {
      const int cap = wf_bounds_get_register_cap (arch, lightest.threads, blocks);
      const gboolean is_last_at_cap
          = blocks == most_blocks
            || wf_bounds_get_register_cap (arch, lightest.threads, blocks + 1) != cap;

      step = (WfBoundsStep){ index, blocks, cap };
      if (cap > 0 && is_last_at_cap
          && (blocks > row->occupancy.blocks
              || (wf_kernel_spills (row->kernel) && cap > row->kernel->registers)))
        g_array_append_val (steps, step);
    }
}

static char *
dup_bounded_ptx (const Sweep *sweep, const Round *round)
{
  g_autoptr (GRegex) entry = g_regex_new (ENTRY_PATTERN, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GRegex) bounds = g_regex_new (BOUNDS_PATTERN, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  GString *ptx = g_string_new (NULL);
  int copied = 0;

  for (g_regex_match (entry, sweep->ptx, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_match_info_fetch (match, 1);
      const WfBoundsStep *step = g_hash_table_lookup (round->steps, name);
      g_autofree char *kept = NULL;
      int start, end;

      if (step == NULL)
        continue;
      g_match_info_fetch_pos (match, 2, &start, &end);
      kept = g_regex_replace_literal (bounds, sweep->ptx + start, end - start, 0, "", 0, NULL);
      g_string_append_len (ptx, sweep->ptx + copied, start - copied);
      g_string_append_printf (ptx, "%s\n.minnctapersm %d\n", kept, step->min_blocks);
      /* A required shape is a bound already, and ptxas refuses both together. */
      if (strstr (kept, ".reqntid") == NULL)
        g_string_append_printf (ptx, ".maxntid %d\n",
                                wf_report_get_row (sweep->report, step->row)->demand.threads);
      copied = end;
    }
  g_string_append (ptx, sweep->ptx + copied);
  return g_string_free (ptx, FALSE);
}

static void
compile_round (gpointer data, gpointer user_data)
{
  const Sweep *sweep = user_data;
  Round *round = data;
  g_autofree char *ptx = dup_bounded_ptx (sweep, round);

  if (wf_progress_check (sweep->options.progress, &round->error))
    round->compiled = wf_compiler_assemble (sweep->path, ptx, &sweep->options, &round->error);
  g_async_queue_push (sweep->finished, round);
}

static void
free_round (gpointer data)
{
  Round *round = data;

  g_hash_table_unref (round->steps);
  g_clear_pointer (&round->compiled, wf_kernel_list_unref);
  g_clear_error (&round->error);
  g_free (round);
}

static GPtrArray *
plan_rounds (const WfReport *report, GArray *steps)
{
  GPtrArray *rounds = g_ptr_array_new_with_free_func (free_round);

  for (guint i = 0; i < steps->len; i++)
    {
      WfBoundsStep *step = &g_array_index (steps, WfBoundsStep, i);
      const char *name = wf_report_get_row (report, step->row)->kernel->name;
      guint turn = 0;

      if (step->min_blocks == 0)
        continue;
      while (turn < rounds->len
             && g_hash_table_contains (((Round *)rounds->pdata[turn])->steps, name))
        turn++;
      if (turn == rounds->len)
        {
          Round *round = g_new0 (Round, 1);

          round->steps = g_hash_table_new (g_str_hash, g_str_equal);
          g_ptr_array_add (rounds, round);
        }
      g_hash_table_insert (((Round *)rounds->pdata[turn])->steps, (gpointer)name, step);
    }
  return rounds;
}

static void
compile_rounds (Sweep *sweep, const GPtrArray *rounds)
{
  g_autoptr (GAsyncQueue) finished = sweep->finished = g_async_queue_new ();
  GThreadPool *pool
      = g_thread_pool_new (compile_round, sweep, g_get_num_processors (), FALSE, NULL);

  for (guint i = 0; i < rounds->len; i++)
    g_thread_pool_push (pool, rounds->pdata[i], NULL);
  for (guint done = 0; done <= rounds->len; done++)
    {
      wf_progress_report (sweep->options.progress, "Recompiling", done, rounds->len);
      if (done < rounds->len)
        g_async_queue_pop (finished);
    }
  g_thread_pool_free (pool, FALSE, TRUE);
}

static gboolean
collect (Round *round, const WfReport *report, GError **error)
{
  if (round->compiled == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&round->error));
      return FALSE;
    }

  for (guint i = 0; i < wf_kernel_list_get_length (round->compiled); i++)
    {
      const WfKernel *kernel = wf_kernel_list_get (round->compiled, i);
      WfBoundsStep *step = g_hash_table_lookup (round->steps, kernel->name);

      if (step != NULL)
        take_figures (step, wf_report_get_row (report, step->row), kernel);
      g_hash_table_remove (round->steps, kernel->name);
    }
  return g_hash_table_size (round->steps) == 0
         || wf_refuse (error, "the file changed while it was being recompiled");
}

GArray *
wf_bounds_sweep (const char *path, const WfReport *report, const WfReadOptions *options,
                 GError **error)
{
  g_autoptr (GArray) steps = g_array_new (FALSE, FALSE, sizeof (WfBoundsStep));
  g_autofree char *ptx = wf_compiler_dup_ptx (path, options, error);
  Sweep sweep = { path, ptx, report, *options };
  g_autoptr (GPtrArray) rounds = NULL;

  if (ptx == NULL)
    return NULL;
  for (guint i = 0; i < report->rows->len; i++)
    plan_row (steps, report, i);
  rounds = plan_rounds (report, steps);
  compile_rounds (&sweep, rounds);
  for (guint i = 0; i < rounds->len; i++)
    if (!collect (rounds->pdata[i], report, error))
      return NULL;
  return g_steal_pointer (&steps);
}
