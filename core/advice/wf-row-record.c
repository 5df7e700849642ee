/* The columns of a report's row. data/report.schema.json describes each of them. */

#include "advice/wf-row-record.h"

#include "advice/wf-advice.h"
#include "advice/wf-caps.h"
#include "advice/wf-size-advice.h"
#include "hardware/wf-launch-error.h"
#include "kernel/tuning/wf-tuning-json.h"
#include "kernel/wf-field.h"
#include "kernel/wf-freedom.h"
#include "kernel/wf-spill-sites.h"

#include <math.h>

static void
add_field (WfRecords *self, WfField field, const WfLaunch *launch)
{
  WfWord scratch;

  if (wf_field_is_number (field))
    wf_records_add_count (self, wf_field_get_key (field), wf_field_get_number (field, launch));
  else if (wf_field_is_switch (field) && wf_field_is_stated (field, launch))
    wf_records_add_flag (self, wf_field_get_key (field), wf_field_get_number (field, launch) != 0);
  else
    wf_records_add_text (self, wf_field_get_key (field), wf_field_format (field, launch, &scratch));
  if (field == WF_FIELD_NAME)
    wf_records_add_text (self, "demangled", launch->build.demangled);
}

static void
add_early_fields (WfRecords *self, WfRoles roles, const WfLaunch *launch)
{
  for (WfField field = 0; field < WF_FIRST_LATE_FIELD; field++)
    if (wf_field_has_role (field, roles))
      add_field (self, field, launch);
}

static void
add_late_inputs (WfRecords *self, const WfLaunch *launch)
{
  /* Most rows have one source, which needs no copy. */
  const char *const only[] = { launch->location.file, NULL };
  g_auto (GStrv) several = launch->sources != NULL ? wf_launch_dup_sources (launch) : NULL;

  add_field (self, WF_FIELD_REQUIRED_CLUSTER, launch);
  add_field (self, WF_FIELD_GRID_SHAPE, launch);
  wf_records_add_flag (self, "bounds_known", launch->build.bounds_known);
  wf_records_add_texts (self, "sources", several != NULL ? (const char *const *)several : only);
}

static void
add_origin (WfRecords *self, const WfLaunch *launch)
{
  add_early_fields (self, WF_ROLE_TIMING, launch);
  wf_records_add_flag (self, "smem_is_approximate", launch->smem_is_approximate);
  wf_records_add_text (self, "compiler_messages", launch->build.messages);
  wf_records_add_text (self, "file", launch->location.file);
  wf_records_add_count (self, "line",
                        launch->location.line > 0 ? launch->location.line : WF_UNKNOWN);
}

/* A figure that exists only for a row with results. */
static void
add_result (WfRecords *self, const WfRow *row, const char *key, gint64 count)
{
  wf_records_add_count (self, key, row->evaluated ? count : WF_UNKNOWN);
}

static void
add_size (WfRecords *self, const char *key, int threads)
{
  wf_records_add_count (self, key, threads > 0 ? threads : WF_UNKNOWN);
}

static void
add_spill_sites (WfRecords *self, const char *text)
{
  g_autoptr (GArray) sites = NULL;
  g_autoptr (json_t) items = NULL;

  if (wf_records_get_kind (self) == WF_RECORDS_CSV)
    {
      wf_records_add_text (self, "spill_sites", text);
      return;
    }
  sites = wf_spill_sites_parse (text);
  items = json_array ();
  for (guint i = 0; i < sites->len; i++)
    {
      const WfSpillSite *site = &g_array_index (sites, WfSpillSite, i);

      json_array_append_new (items, json_pack ("{sssisi}", "file", site->file, "line", site->line,
                                               "instructions", site->instructions));
    }
  wf_records_add_value (self, "spill_sites", items);
}

static void
add_code (WfRecords *self, const WfLaunch *launch)
{
  g_autofree char *facts = wf_facts_dup_text (launch->build.facts);

  add_field (self, WF_FIELD_SPILL_INSTRUCTIONS, launch);
  add_spill_sites (self, launch->build.spill_sites);
  wf_records_add_text (self, "code_facts", facts);
  add_size (self, "max_cluster", launch->build.max_cluster);
  wf_records_add_count (self, "tried_from", launch->tried_from);
}

static void
add_trace (WfRecords *self, const WfLaunch *launch)
{
  const WfCode device = { launch->config.gpu_cc };
  g_autoptr (json_t) tuning = launch->tuning != NULL ? wf_tuning_to_json (launch->tuning) : NULL;

  for (WfField field = WF_FIELD_SM_COUNT; field <= WF_FIELD_DRIVER_ERROR; field++)
    add_field (self, field, launch);
  wf_records_add_text (self, "refusal_cause", wf_launch_error_get_key (launch->timing.refusal));
  wf_records_add_number (self, "time_percent", launch->timing.time_percent, 4);
  wf_records_add_text (self, "gpu_arch", device.cc != 0 ? wf_code_format (device).text : NULL);
  wf_records_add_flag (self, "partial", launch->timing.is_partial);
  wf_records_add_value (self, WF_TUNING_KEY, tuning);
}

static void
add_latest_inputs (WfRecords *self, const WfLaunch *launch)
{
  add_field (self, WF_FIELD_TENSOR_MEMORY, launch);
  add_field (self, WF_FIELD_VIRTUAL_RESOURCES, launch);
  wf_records_add_text (self, "embedded_ptx", launch->build.embedded_ptx);
  wf_records_add_flag (self, "smem_is_total", launch->smem_is_total);
}

static void
add_checksum (WfRecords *self, const WfLaunch *launch)
{
  wf_records_add_text (self, "code_checksum",
                       wf_text_or_null (wf_checksum_format (launch->build.checksum).text));
}

/* The calculator has no kernel that a size could break, and the best size is what it was asked. */
static gboolean
answers_with_best_size (const WfRow *row)
{
  return wf_launch_is_calculation (row->launch)
         && wf_recommendation_get_threads_if_any_size (&row->recommendation) > 0;
}

static WfSizeBasis
get_basis (const WfRow *row)
{
  if (row->recommendation.basis == WF_SIZE_ASSUMED || answers_with_best_size (row))
    return WF_SIZE_ASSUMED;
  return row->recommendation.block.x > 0 ? row->recommendation.basis : WF_SIZE_UNKNOWN;
}

static void
add_freedom (WfRecords *self, const WfRow *row)
{
  const WfBuild *build = &row->launch->build;
  g_autofree char *reason = wf_build_dup_freedom_reason (build);

  wf_records_add_text (self, "block_freedom", wf_freedom_get_key (wf_build_get_freedom (build)));
  wf_records_add_text (self, "block_freedom_reason", reason);
  wf_records_add_text (self, "size_basis", wf_size_basis_get_key (get_basis (row)));
}

static void
add_occupancy (WfRecords *self, const WfRow *row)
{
  const WfArch *arch = row->target.arch;
  const WfOccupancy *result = &row->occupancy;
  g_autofree char *error_text = wf_row_dup_launch_error (row);
  const char *limiters[WF_N_RESOURCES + 1] = { NULL };

  for (WfResource resource = 0, n = 0; resource < WF_N_RESOURCES; resource++)
    if (wf_occupancy_is_limited_by (result, resource))
      limiters[n++] = wf_resource_get_key (resource);

  wf_records_add_text (self, "target_arch", arch != NULL ? arch->name : NULL);
  wf_records_add_flag (self, "estimated", row->fit != WF_FIT_RUNS);
  add_result (self, row, "blocks_per_sm", result->blocks);
  add_result (self, row, "warps_per_sm", result->warps);
  wf_records_add_number (self, "occupancy_percent", row->evaluated ? wf_row_get_percent (row) : NAN,
                         2);
  wf_records_add_texts (self, "limiters", row->evaluated ? limiters : NULL);
  wf_records_add_text (self, "launch_error", wf_launch_error_get_key (result->error));
  wf_records_add_text (self, "launch_error_text", error_text);
  add_result (self, row, "api_blocks_per_sm", result->api_blocks);
}

static void
add_recommendation (WfRecords *self, const WfRow *row)
{
  static const char *const shape_keys[] = { "recommended_shape_2d", "recommended_shape_3d" };
  const WfRecommendation *recommendation = &row->recommendation;
  const gboolean is_best = answers_with_best_size (row);
  const int kept[WF_SHORTLIST_LENGTH] = { wf_recommendation_get_threads (recommendation) };
  const int *sizes = is_best || wf_size_basis_is_chosen (recommendation->basis)
                         ? recommendation->shortlist
                         : kept;
  const char *reason = !row->evaluated ? NULL
                       : is_best       ? wf_row_get_choice_reason (row)
                                       : wf_row_get_size_reason (row);

  add_size (self, "recommended_threads", sizes[0]);
  wf_records_add_counts (self, "shortlist", row->evaluated ? sizes : NULL,
                         (sizes[0] > 0) + (sizes[1] > 0) + (sizes[2] > 0));
  wf_records_add_text (self, "reason", reason);
  for (int i = 0; i < 2; i++)
    {
      const WfShape shape
          = sizes[0] > 0 ? wf_row_find_shape (row, sizes[0], i + 2) : (WfShape){ 0 };

      wf_records_add_text (self, shape_keys[i], shape.x > 0 ? wf_shape_format (shape).text : NULL);
    }
  add_size (self, "safe_threads", is_best ? sizes[0] : row->safe_threads);
}

static void
add_limit (WfRecords *self, const WfRow *row, WfResource resource)
{
  static const char *const keys[WF_N_RESOURCES] = {
    "limit_warps",    "limit_blocks",  "limit_registers",     "limit_shared_memory",
    "limit_barriers", "limit_cluster", "limit_tensor_memory",
  };
  const int limit = row->occupancy.limits[resource];

  add_result (self, row, keys[resource], limit != WF_NO_LIMIT ? limit : WF_UNKNOWN);
}

static void
add_resources (WfRecords *self, const WfRow *row)
{
  const WfOccupancy *result = &row->occupancy;

  add_size (self, "judged_threads", wf_row_get_threads (row));
  add_size (self, "largest_block",
            row->evaluated ? wf_demand_find_largest_block (row->target.arch, &row->demand) : 0);
  for (WfResource resource = 0; resource <= WF_RESOURCE_CLUSTER; resource++)
    add_limit (self, row, resource);
  add_result (self, row, "registers_allocated", result->registers_allocated);
  add_result (self, row, "shared_allocated", result->shared_allocated);
  add_result (self, row, "shared_per_sm", result->shared_per_sm);
}

static void
add_steps (WfRecords *self, const WfRow *row)
{
  const WfSteps steps = wf_steps_find (row);
  const WfRegisterCap edit = wf_row_get_offered_cap (row);
  const WfGrid grid = wf_row_get_grid (row);
  const int bounds[] = { edit.max_threads, edit.min_blocks };

  wf_records_add_count (self, "next_blocks_per_sm", steps.next_blocks);
  wf_records_add_count (self, "next_registers", steps.next_registers);
  wf_records_add_count (self, "next_shared", steps.next_shared);
  wf_records_add_count (self, "next_barriers", steps.next_barriers);
  wf_records_add_counts (self, "next_launch_bounds", bounds[0] > 0 ? bounds : NULL, 2);
  add_size (self, "next_register_cap", edit.registers);
  wf_records_add_count (self, "slack_registers", steps.slack_registers);
  wf_records_add_count (self, "free_dynamic_smem", steps.slack_shared);
  wf_records_add_count (self, "grid_blocks", grid.blocks);
  wf_records_add_count (self, "waves", grid.waves);
  wf_records_add_number (
      self, "last_wave_percent",
      grid.waves > 0 ? 100.0 * grid.last_wave_blocks / grid.resident_blocks : NAN, 2);
  wf_records_add_count (self, "max_cooperative_blocks", grid.cooperative_blocks);
}

static void
add_capped (WfRecords *self, const WfCapped *capped)
{
  wf_records_add_count (self, "capped_registers", capped != NULL ? capped->registers : WF_UNKNOWN);
  wf_records_add_count (self, "capped_spill_stores",
                        capped != NULL ? capped->spill_stores : WF_UNKNOWN);
  wf_records_add_count (self, "capped_spill_loads",
                        capped != NULL ? capped->spill_loads : WF_UNKNOWN);
}

static void
add_findings (WfRecords *self, const WfRow *row)
{
  const guint problems = wf_row_get_problems (row);
  /* The compiler's messages have a column of their own. */
  g_autoptr (GArray) advice = wf_advice_list_new_of (
      row, (WF_ALL_PROBLEMS & ~(1U << WF_RULE_COMPILER)) | 1U << WF_RULE_NOTE);
  g_autofree const char **notes = g_new0 (const char *, advice->len + 1);
  const char *keys[WF_N_PROBLEMS + 1] = { NULL };

  for (WfRule rule = 0, n = 0; rule < WF_N_PROBLEMS; rule++)
    if (problems & 1U << rule)
      keys[n++] = wf_rule_get_id (rule);
  for (guint i = 0; i < advice->len; i++)
    notes[i] = g_array_index (advice, WfFinding, i).text;
  wf_records_add_texts (self, "findings", keys);
  wf_records_add_texts (self, "notes", notes);
}

void
wf_records_add_early_columns (WfRecords *self, const WfRow *row)
{
  add_early_fields (self, WF_ROLES_TYPED, row->launch);
  add_occupancy (self, row);
  add_recommendation (self, row);
  add_resources (self, row);
  add_steps (self, row);
  add_findings (self, row);
  add_origin (self, row->launch);
}

void
wf_records_add_late_columns (WfRecords *self, const WfRow *row)
{
  const guint problems = wf_row_get_problems (row);
  const char *severities[WF_N_PROBLEMS + 1] = { NULL };
  g_autofree char *edit = wf_cap_dup_code (row, wf_row_get_offered_cap (row));

  for (WfRule rule = 0, n = 0; rule < WF_N_PROBLEMS; rule++)
    if (problems & 1U << rule)
      severities[n++] = wf_finding_severity_get_key (wf_rule_get_severity (rule));

  add_late_inputs (self, row->launch);
  wf_records_add_texts (self, "severities", severities);
  add_code (self, row->launch);
  add_freedom (self, row);
  wf_records_add_text (self, "next_edit", edit);
  add_trace (self, row->launch);
  add_latest_inputs (self, row->launch);
  add_limit (self, row, WF_RESOURCE_TENSOR_MEMORY);
  add_field (self, WF_FIELD_ANY_SIZE, row->launch);
  add_size (self, "threads_if_any_size",
            wf_recommendation_get_threads_if_any_size (&row->recommendation));
  add_capped (self, row->capped);
  add_checksum (self, row->launch);
}

void
wf_records_add_row (WfRecords *self, const WfRow *row)
{
  wf_records_add_early_columns (self, row);
  wf_records_add_late_columns (self, row);
}

void
wf_records_add_launch (WfRecords *self, const WfLaunch *launch)
{
  add_early_fields (self, WF_ROLES_TYPED, launch);
  add_origin (self, launch);
  add_late_inputs (self, launch);
  add_code (self, launch);
  add_trace (self, launch);
  add_latest_inputs (self, launch);
  add_field (self, WF_FIELD_ANY_SIZE, launch);
  add_checksum (self, launch);
}
