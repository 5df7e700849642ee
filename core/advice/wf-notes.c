/* Notes on a result: the assumptions that were made, and where the hardware may differ from the
 * model. */

#include "advice/wf-notes.h"

#include "advice/wf-cannot-launch.h"
#include "kernel/wf-refusal.h"

#define NOTE(...) wf_finding_add (list, row, WF_RULE_NOTE, __VA_ARGS__)

/* The notes that are about the input or the GPU, and not about one kernel. */
typedef enum
{
  PROVISIONAL_LIMITS,
  NO_DYNAMIC_SMEM,
  NO_LAUNCH_BOUNDS,
  PARTIAL_TRACE,
  NO_TRACED_CODE,
  NO_SM_COUNT,
  N_GENERAL_NOTES,
} GeneralNote;

/* The text before and after the name that a note is about. */
static const char *const general_texts[N_GENERAL_NOTES][2] = {
  [PROVISIONAL_LIMITS] = { "The limits of ", " are provisional: few sources confirm them." },
  [NO_DYNAMIC_SMEM] = { "The input states no dynamic shared memory, so none is assumed.", "" },
  [NO_LAUNCH_BOUNDS]
  = { "The input states no launch bounds: a kernel that has them accepts no larger block.", "" },
  [PARTIAL_TRACE]
  = { "The trace is partial: its counts and times cover only a part of the run.", "" },
  [NO_TRACED_CODE]
  = { "The code of some kernels was not found, so their barriers and bounds are not known.", "" },
  [NO_SM_COUNT]
  = { "The SM count of “", "” is not known, or differs among the products of that name." },
};

static gboolean
has_note (const WfRow *row, GeneralNote note)
{
  const WfLaunch *launch = row->launch;

  switch (note)
    {
    case PROVISIONAL_LIMITS:
      return row->target.arch->provisional;
    /* The next two are only for files, because a user who types a launch knows what they left out.
     */
    case NO_DYNAMIC_SMEM:
      return launch->location.file != NULL && launch->config.dynamic_smem == WF_UNKNOWN
             && launch->config.smem_per_thread == WF_UNKNOWN;
    case NO_LAUNCH_BOUNDS:
      return launch->location.line > 0 && !launch->build.bounds_known
             && launch->config.threads == WF_UNKNOWN && launch->build.max_threads == WF_UNKNOWN
             && launch->build.required_threads == WF_UNKNOWN;
    case PARTIAL_TRACE:
      return launch->timing.is_partial;
    case NO_TRACED_CODE:
      return wf_launch_was_traced (launch) && !launch->build.bounds_known;
    default:
      return row->target.gpu != NULL && row->target.sm_count == WF_UNKNOWN;
    }
}

/* The name in the text of a @note that @row has; empty if that text has none. */
static const char *
get_subject (const WfRow *row, GeneralNote note)
{
  if (note == PROVISIONAL_LIMITS)
    return row->target.arch->name;
  return note == NO_SM_COUNT ? row->target.gpu : "";
}

static char *
dup_text (const WfRow *row, GeneralNote note)
{
  return g_strconcat (general_texts[note][0], get_subject (row, note), general_texts[note][1],
                      NULL);
}

static void
add_general (GArray *list, const WfRow *row, GeneralNote note)
{
  g_autofree char *text = has_note (row, note) ? dup_text (row, note) : NULL;

  if (text != NULL)
    NOTE ("%s", text);
}

static void
add_assumptions (GArray *list, const WfRow *row)
{
  const WfLaunch *launch = row->launch;

  if (launch->build.registers == WF_UNKNOWN)
    NOTE ("No register count is given, so registers set no limit here.");
  if (launch->build.facts & WF_FACT_UNLINKED)
    NOTE ("Registers and shared memory are lower bounds until the kernel is linked, so fewer "
          "blocks may fit.");
  add_general (list, row, NO_DYNAMIC_SMEM);
  add_general (list, row, NO_LAUNCH_BOUNDS);
  if (launch->tried_from != WF_UNKNOWN && wf_size_basis_is_kept (row->recommendation.basis)
      && row->demand.threads != row->recommendation.default_threads)
    NOTE (
        "The block size that is being tried may give wrong results: only the kept one is known to "
        "work.");
  if (wf_shape_get_volume (wf_build_get_grid_unit (&launch->build)) > 1)
    NOTE ("Grids are shown in blocks, but a call of a kernel with __block_size__ counts clusters.");
  if (launch->timing.is_in_green_context)
    NOTE ("A launch in a green context has only that context's SMs: %s.",
          WF_COUNT (launch->config.sm_count));
  add_general (list, row, PARTIAL_TRACE);
  add_general (list, row, NO_TRACED_CODE);
  if (launch->smem_is_approximate)
    NOTE ("The profiler rounded the shared memory size, so the result is approximate.");
  add_general (list, row, NO_SM_COUNT);
}

static void
add_carveout (GArray *list, const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  const WfDemand *demand = &row->demand;
  const WfOccupancy *result = &row->occupancy;

  if (demand->carveout_bytes != WF_UNKNOWN && result->shared_per_sm != demand->carveout_bytes)
    NOTE ("One block does not fit in %s bytes, so the SM takes %s.",
          WF_COUNT (demand->carveout_bytes), WF_COUNT (result->shared_per_sm));
  if (!wf_demand_has_preference (demand))
    return;

  if (demand->carveout_percent != WF_UNKNOWN && !arch->has_carveout)
    NOTE ("A carve-out percentage has no effect on %s.", arch->name);
  if (result->blocks > result->api_blocks && arch->carveout_grows)
    NOTE (
        "NVIDIA's API says %s. Measured on %s, the driver enlarges the carve-out, so that %d run.",
        WF_PLURAL (result->api_blocks, "block"), arch->name, result->blocks);
  else if (!arch->carveout_grows && arch->reserved_shared_per_block > 0
           && result->shared_per_sm < arch->max_shared_per_sm
           && wf_occupancy_is_limited_by (result, WF_RESOURCE_SHARED_MEMORY))
    NOTE ("This is the documented answer. More blocks may fit, because the driver can enlarge the "
          "carve-out.");
}

static void
add_cluster (GArray *list, const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  WfFinding *finding;

  if (row->occupancy.blocks < row->occupancy.api_blocks)
    NOTE ("NVIDIA's API says %d blocks. Measured on %s, a cluster launch holds at most %d.",
          row->occupancy.api_blocks, arch->name, arch->max_cluster_blocks_per_sm);
  if (arch->max_cluster_blocks_per_sm == WF_UNKNOWN)
    NOTE ("Fewer blocks may fit: cluster launches were not measured on %s.", arch->name);
  if (wf_launch_depends_on_cluster_shape (row->launch, &row->demand))
    NOTE (
        "The cluster's shape is not stated, and a grid of %s cannot launch with clusters of %dx1.",
        wf_shape_format (row->launch->config.grid_shape).text, row->demand.cluster);
  if (row->demand.cluster > 1)
    NOTE ("Clusters may not reach every SM. Only the device can say how many fit in all.");
  if (row->demand.cluster > arch->max_cluster_portable && !wf_row_is_triton (row))
    {
      finding
          = NOTE ("A cluster above %d blocks needs cudaFuncAttributeNonPortableClusterSizeAllowed.",
                  arch->max_cluster_portable);
      finding->code = wf_row_dup_opt_in_code (row, WF_LAUNCH_CLUSTER_OPT_IN);
    }
}

static void
add_tensor_memory (GArray *list, const WfRow *row)
{
  const WfOccupancy *result = &row->occupancy;

  NOTE ("The limit of tensor memory is documented, not measured.");
  if (row->demand.tensor_memory == 0)
    NOTE (
        "A cubin does not record how many columns a block allocates, and NVIDIA's API charges it "
        "all of them. If it takes fewer and then gives up its permit to allocate, more blocks may "
        "fit: state its tensor memory to see how many.");
  else if (result->blocks > result->api_blocks && row->demand.virtual_resources > 0)
    NOTE ("NVIDIA's API says %s, as it charges any kernel that allocates tensor memory for all of "
          "it.",
          WF_PLURAL (result->api_blocks, "block"));
}

void
wf_notes_add (GArray *list, const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  g_autofree char *estimate = wf_row_dup_estimate (row);

  if (row->fit == WF_FIT_NEEDS_PTX)
    NOTE ("%s", estimate);
  add_general (list, row, PROVISIONAL_LIMITS);
  if (wf_row_launches (row))
    {
      add_carveout (list, row);
      if (row->demand.cluster > 0)
        add_cluster (list, row);
      if (row->occupancy.limits[WF_RESOURCE_TENSOR_MEMORY] != WF_NO_LIMIT)
        add_tensor_memory (list, row);
      if (row->launch->config.cooperative == TRUE && wf_row_get_grid (row).waves == WF_UNKNOWN)
        NOTE (
            "Whether the cooperative grid fits is not checked: that needs the grid's size and the "
            "GPU's SM count.");
      if (row->demand.barriers > 1 && arch->barrier_slots_per_sm == WF_UNKNOWN)
        NOTE ("Fewer blocks may fit: the barrier slots of %s are not known.", arch->name);
    }
  add_assumptions (list, row);
}

static gboolean
is_common (const GArray *rows, GeneralNote note)
{
  const WfRow *first = &g_array_index (rows, WfRow, 0);

  WF_FOREACH (const WfRow, row, rows)
    if (!row->evaluated || !has_note (row, note)
        || !g_str_equal (get_subject (row, note), get_subject (first, note)))
      return FALSE;
  return rows->len > 0;
}

GPtrArray *
wf_notes_dup_common (const GArray *rows)
{
  GPtrArray *texts = g_ptr_array_new_null_terminated (1, g_free, TRUE);

  for (GeneralNote note = 0; note < N_GENERAL_NOTES; note++)
    if (is_common (rows, note))
      g_ptr_array_add (texts, dup_text (&g_array_index (rows, WfRow, 0), note));
  return texts;
}
