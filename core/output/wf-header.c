#include "output/wf-views.h"

#include "advice/wf-groups.h"
#include "advice/wf-size-advice.h"
#include "hardware/wf-launch-error.h"
#include "kernel/wf-field.h"
#include "kernel/wf-freedom.h"
#include "output/wf-macro-names.h"

#define MAX_COMMENT_CHARS 240

static const char preamble[]
    = "/* Block sizes, written by Warpfit " WF_VERSION ". Occupancy is not speed: time them.\n"
      " *\n"
      " *   WARPFIT_<KERNEL>_MAX_THREADS          the largest block that can launch, unless the "
      "kernel\n"
      " *                                         has a launch bound that its log does not show\n"
      " *   WARPFIT_<KERNEL>_THREADS_IF_ANY_SIZE  the best size, if the kernel works at any\n"
      " *\n"
      " * Only a size that is known to work gets these:\n"
      " *\n"
      " *   WARPFIT_<KERNEL>_THREADS              one size for every architecture below\n"
      " *   WARPFIT_<KERNEL>_BLOCK_X, _Y, _Z      its shape, if it has more than one dimension\n"
      " *   WARPFIT_<KERNEL>_THREADS_SM<cc>       the size for one architecture\n"
      " *   WARPFIT_<KERNEL>_THREADS_FOR(cc)      the same, chosen by a number such as 86\n"
      " *\n"
      " * In __launch_bounds__, pass WARPFIT_CC to the last. On the host, pass the ptxVersion\n"
      " * that cudaFuncGetAttributes gives for the kernel. Including this file twice is harmless.\n"
      " */\n"
      "\n"
      "#ifdef __CUDA_ARCH__\n"
      "#define WARPFIT_CC (__CUDA_ARCH__ / 10)\n"
      "#else\n"
      "#define WARPFIT_CC 0\n"
      "#endif\n";

/* Appends @text as a C comment, altered so that it cannot end the comment, start another, or form a
 * trigraph. */
static void
append_comment (GString *out, const char *text)
{
  g_autofree char *line = wf_text_dup_line (text, MAX_COMMENT_CHARS);

  g_string_append (out, "/* ");
  for (const char *p = line; *p != '\0'; p = g_utf8_next_char (p))
    {
      const gunichar c = g_utf8_get_char (p);

      g_string_append_unichar (out, g_unichar_isprint (c) ? c : ' ');
      if ((c == '*' && p[1] == '/') || (c == '/' && p[1] == '*') || (c == '?' && p[1] == '?'))
        g_string_append_c (out, ' ');
    }
  g_string_append (out, " */\n");
}

static const WfRow *
get_advised_row (const GPtrArray *group, guint index)
{
  return wf_kernel_get_advised_row (group->pdata[index]);
}

/* The macros for one architecture. Adds its case to @choice if its size is not that of @safe. */
static void
append_kernel (GString *out, GString *choice, const char *prefix, const WfKernel *kernel,
               WfShape safe)
{
  const WfRow *row = wf_kernel_get_advised_row (kernel);
  const WfShape block = wf_kernel_get_recommended_block (kernel);
  const int threads = (int)wf_shape_get_volume (block);
  const gboolean is_measured = row->recommendation.basis == WF_SIZE_MEASURED;
  g_autofree char *suffix = NULL;
  WfRow there;

  if (threads == 0)
    return;
  there = wf_row_at (row, threads);
  suffix = g_strdup_printf ("_SM%d", row->target.arch->cc);
  g_string_append_printf (out, "#define %s_THREADS%s %d /* %s, ", prefix, suffix, threads,
                          wf_size_basis_get_key (row->recommendation.basis));
  if (wf_shape_count_axes (block) > 1)
    g_string_append_printf (out, "as %s, ", wf_shape_format (block).text);
  g_string_append_printf (out, "%s occupancy%s%s */\n",
                          WF_PERCENT (is_measured ? row->launch->tuning->best.occupancy_percent
                                                  : wf_row_get_percent (&there)),
                          row->fit != WF_FIT_RUNS ? ", estimated" : "",
                          wf_row_get_problems (&there) & 1U << WF_RULE_NEEDS_OPT_IN
                              ? ", needs the shared memory opt-in"
                              : "");
  if (wf_shape_count_axes (block) > 1 && !wf_shape_equal (block, safe))
    wf_block_macros_append (out, prefix, suffix, block);
  if (threads != wf_shape_get_volume (safe))
    g_string_append_printf (choice, "(cc) == %d ? %d : ", row->target.arch->cc, threads);
}

/* Why @row gets no size, or the condition on the one that it gets; NULL if there is neither. */
static char *
dup_remark (const WfRow *row)
{
  const WfRecommendation *recommendation = &row->recommendation;

  if (!row->evaluated)
    return wf_row_dup_summary (row);
  if (recommendation->basis == WF_SIZE_ASSUMED)
    return g_strdup ("No _THREADS: nothing shows which block sizes it works at.");
  if (recommendation->block.x == 0)
    return g_strdup_printf ("No size for %s. %s", row->target.arch->name,
                            wf_row_get_size_reason (row));
  if (recommendation->basis == WF_SIZE_MEASURED
      && row->launch->tuning->evidence == WF_EVIDENCE_TESTED)
    return g_strdup ("Its code does not prove this size safe: it was tested on one input only.");
  return recommendation->basis == WF_SIZE_FREE ? wf_build_dup_freedom_reason (&row->launch->build)
                                               : NULL;
}

/* Why the tuning of @kernel gives no macros; NULL if it does, or there is none. */
static char *
dup_tuning_remark (const WfKernel *kernel)
{
  const WfRow *row = wf_kernel_find_tuned (kernel);
  const WfTuning *tuning = row != NULL ? row->launch->tuning : NULL;
  g_autofree char *reason = tuning != NULL ? wf_reason_dup_text (&tuning->reason) : NULL;

  if (tuning == NULL)
    return NULL;
  if (tuning->outcome != WF_TUNING_FASTER)
    return g_strconcat ("No tuned macros. ", reason, NULL);
  return wf_launch_get_tuning (row->launch, row->target.arch) == NULL
             ? g_strdup_printf ("No tuned macros. It was tuned on sm_%d, with %d registers and %d "
                                "bytes of dynamic shared memory.",
                                row->launch->config.gpu_cc, tuning->original.registers,
                                tuning->original.dynamic_smem)
             : NULL;
}

static void
append_once (GString *out, GHashTable *said, char *remark)
{
  if (remark != NULL && g_hash_table_add (said, remark))
    append_comment (out, remark);
}

static void
append_remarks (GString *out, const GPtrArray *group, gboolean has_size, gboolean is_tuned)
{
  g_autoptr (GHashTable) said = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gboolean has_own_sizes = TRUE;

  for (guint i = 0; i < group->len; i++)
    {
      append_once (out, said, dup_remark (get_advised_row (group, i)));
      append_once (out, said, is_tuned ? NULL : dup_tuning_remark (group->pdata[i]));
      has_own_sizes &= get_advised_row (group, i)->recommendation.block.x > 0;
    }
  if (!has_size && has_own_sizes)
    append_comment (out, "No _THREADS: no one size suits all its launches and architectures.");
}

/* The largest block that every launch of the @group can have; WF_UNKNOWN if none has results. */
static int
find_max_threads (const GPtrArray *group)
{
  int least = G_MAXINT;

  WF_FOREACH_PTR (const WfKernel, kernel, group)
    {
      /* A refused launch may have asked for more shared memory than any block can have. */
      for (guint j = kernel->n_refused < kernel->n_rows ? kernel->n_refused : 0; j < kernel->n_rows;
           j++)
        if (kernel->rows[j]->evaluated)
          {
            const int largest = wf_demand_find_largest_block (kernel->rows[j]->target.arch,
                                                              &kernel->rows[j]->demand);

            least = MIN (least, largest);
          }
    }
  return least != G_MAXINT ? least : WF_UNKNOWN;
}

/* The first launch in @group for which tuning found a faster variant, or NULL. */
static const WfLaunch *
find_tuned (const GPtrArray *group)
{
  for (guint i = 0; i < group->len; i++)
    {
      const WfRow *row = wf_kernel_find_tuned (group->pdata[i]);
      const WfTuning *tuning
          = row != NULL ? wf_launch_get_tuning (row->launch, row->target.arch) : NULL;

      if (tuning != NULL && tuning->outcome == WF_TUNING_FASTER)
        return row->launch;
    }
  return NULL;
}

static void
append_group (GString *out, const WfMacroNames *names, const GPtrArray *group)
{
  const char *prefix = names->prefix;
  const WfShape safe = wf_group_find_safe_block (group);
  const int safe_threads = (int)wf_shape_get_volume (safe), max_threads = find_max_threads (group);
  const int if_any_size = wf_group_find_threads_if_any_size (group);
  const WfLaunch *tuned = find_tuned (group);
  g_autoptr (GString) choice = g_string_new (NULL);

  g_string_append_c (out, '\n');
  append_comment (out, wf_launch_get_title (get_advised_row (group, 0)->launch));
  append_remarks (out, group, safe_threads > 0, tuned != NULL);
  if (safe_threads > 0)
    g_string_append_printf (out, "#define %s_THREADS %d\n", prefix, safe_threads);
  if (wf_shape_count_axes (safe) > 1 && tuned == NULL)
    wf_block_macros_append (out, prefix, "", safe);
  for (guint i = 0; i < group->len; i++)
    append_kernel (out, choice, prefix, group->pdata[i], safe);
  if (safe_threads > 0 || (choice->len > 0 && !wf_group_lacks_evidence (group)))
    g_string_append_printf (out, "#define %s_THREADS_FOR(cc) (%s%d)\n", prefix, choice->str,
                            safe_threads);
  if (if_any_size > 0)
    g_string_append_printf (out, "#define %s_THREADS_IF_ANY_SIZE %d\n", prefix, if_any_size);
  if (max_threads != WF_UNKNOWN)
    g_string_append_printf (out, "#define %s %d\n", names->max_threads, max_threads);
  if (tuned != NULL)
    wf_tuned_macros_append (out, prefix, tuned);
}

void
wf_header_append (GString *out, const WfReport *report)
{
  g_autoptr (GPtrArray) groups = wf_groups_new (report->kernels);
  g_autoptr (GArray) names = wf_macro_names_new (groups);

  g_string_append (out, preamble);
  for (guint i = 0; i < groups->len; i++)
    append_group (out, &g_array_index (names, WfMacroNames, i), groups->pdata[i]);
}
