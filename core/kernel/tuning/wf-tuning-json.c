#include "kernel/tuning/wf-tuning-json.h"

#include "base/wf-arrays.h"
#include "base/wf-error.h"
#include "base/wf-parse.h"
#include "kernel/tuning/wf-metrics-json.h"
#include "kernel/wf-checksum.h"
#include "kernel/wf-field.h"

#include <math.h>

/* No GPU allows a larger block. */
#define MAX_THREADS 1024

static json_t *
new_reason (const WfReason *reason)
{
  g_autofree char *text = wf_reason_dup_text (reason);

  return wf_json_new_text (text);
}

static json_t *
new_reasons (const GArray *reasons)
{
  json_t *array = json_array ();

  WF_FOREACH (const WfReason, reason, reasons)
    json_array_append_new (array, new_reason (reason));
  return array;
}

static json_t *
new_variant (const WfVariant *variant)
{
  const WfDimensions *dimensions = &variant->dimensions;
  const WfRegisterCap *cap = &variant->cap;
  json_t *object = json_object ();

#define PUT(key, value) json_object_set_new (object, key, value)
  PUT ("block_shape", wf_json_new_text (wf_shape_format (dimensions->block).text));
  PUT ("grid_shape", wf_json_new_text (wf_shape_format (dimensions->grid).text));
  PUT ("grid_rule", wf_json_new_text (wf_grid_rule_get_key (dimensions->rule)));
  PUT ("grid_per_sm",
       wf_json_new_count (dimensions->rule == WF_GRID_PER_SM ? dimensions->blocks_per_sm
                                                             : WF_UNKNOWN));
  PUT ("along_grid_y", json_boolean (dimensions->is_crossed));
  PUT ("dynamic_smem", wf_json_new_count (variant->dynamic_smem));
  PUT ("carveout_percent", wf_json_new_count (variant->carveout_percent));
  PUT ("launch_bounds",
       cap->max_threads > 0 ? json_pack ("[ii]", cap->max_threads, cap->min_blocks) : json_null ());
  PUT ("register_cap", wf_json_new_count (cap->registers > 0 ? cap->registers : WF_UNKNOWN));
  PUT ("smem_spilling", json_boolean (cap->spills_to_shared));
  PUT ("registers", wf_json_new_count (variant->registers));
  PUT ("occupancy_percent", wf_json_new_number (variant->occupancy_percent, 100));
  PUT ("median_ns", wf_json_new_count (variant->median_ns));
  PUT ("result", wf_json_new_text (wf_variant_result_get_key (variant->result)));
  PUT ("detail", wf_json_new_text (wf_text_or_null (variant->detail)));
  return object;
}

static json_t *
new_near_miss (const WfNearMiss *miss)
{
  return miss->tolerance > 0
             ? json_pack ("{so sf sf so}", "variant", new_variant (&miss->variant), "difference",
                          miss->difference, "tolerance", miss->tolerance, "speedup",
                          wf_json_new_number (miss->speedup, 1e4))
             : json_null ();
}

json_t *
wf_tuning_to_json (const WfTuning *self)
{
  const gboolean was_replayed = self->original.dimensions.block.x > 0;
  g_autofree char *edit = wf_patch_dup_text (self->patch);
  json_t *object = json_object (), *variants = json_array ();

  WF_FOREACH (const WfVariant, variant, self->variants)
    json_array_append_new (variants, new_variant (variant));
  PUT ("outcome", wf_json_new_text (wf_tuning_outcome_get_key (self->outcome)));
  PUT ("reason", new_reason (&self->reason));
  PUT ("original", was_replayed ? new_variant (&self->original) : json_null ());
  PUT ("best", was_replayed ? new_variant (&self->best) : json_null ());
  PUT ("speedup", wf_json_new_number (self->speedup, 1e4));
  PUT ("speedup_low", wf_json_new_number (self->speedup_low, 1e4));
  PUT ("speedup_high", wf_json_new_number (self->speedup_high, 1e4));
  PUT ("rounds", wf_json_new_count (self->rounds));
  PUT ("evidence", wf_json_new_text (wf_evidence_get_key (self->evidence)));
  PUT ("edit", wf_json_new_text (edit));
  PUT ("program_ns", wf_json_new_count (self->program_ns));
  PUT ("tolerance", json_real (self->tolerance));
  PUT ("seconds", wf_json_new_number (self->seconds, 100));
  PUT ("notes", new_reasons (self->notes));
  PUT ("warnings", new_reasons (self->warnings));
  PUT ("variants", variants);
  PUT ("remedy", wf_json_new_text (wf_tuning_remedy_get_key (self->remedy)));
  PUT ("code_checksum",
       wf_json_new_text (wf_text_or_null (wf_checksum_format (self->checksum).text)));
  PUT ("saved_ns", wf_json_new_number (self->saved_ns, 1));
  PUT ("near_miss", new_near_miss (&self->near_miss));
  PUT ("bottleneck", wf_json_new_text (wf_bottleneck_get_key (self->bottleneck)));
  PUT ("diagnosis", new_reason (&self->diagnosis));
  PUT ("headroom", wf_json_new_number (self->headroom, 100));
  PUT ("metrics", self->bottleneck != WF_BOTTLENECK_NONE
                      ? wf_metrics_to_json (&self->metrics, self->original.median_ns)
                      : json_null ());
  return object;
}

static gboolean
read_shape (WfMembers members, const char *key, gint64 max_count, WfShape *out, GError **error)
{
  const char *text = wf_members_get_text (members, key);
  gint64 count;

  if (text == NULL || !wf_parse_dimensions (text, max_count, &count, out, NULL) || out->x <= 0)
    return wf_refuse (error, "%s: expected a shape such as 128x1", key);
  return TRUE;
}

static int
read_bound (const json_t *bounds, gsize index)
{
  const json_int_t number = json_integer_value (json_array_get (bounds, index));

  return (int)CLAMP (number, 0, MAX_THREADS);
}

static gboolean
read_variant (const json_t *object, WfVariant *out, GError **error)
{
  const WfMembers members = WF_MEMBERS (object);
  const json_t *bounds = wf_members_get (members, "launch_bounds");
  WfDimensions *dimensions = &out->dimensions;

  *out = (WfVariant){
    .dimensions = { .blocks_per_sm = MAX (wf_members_get_int (members, "grid_per_sm"), 0),
                    .is_crossed = wf_members_get_flag (members, "along_grid_y") },
    .cap = { MAX (wf_members_get_int (members, "register_cap"), 0), read_bound (bounds, 0),
             read_bound (bounds, 1), wf_members_get_flag (members, "smem_spilling") },
    .dynamic_smem = wf_members_get_int (members, "dynamic_smem"),
    .carveout_percent = MIN (wf_members_get_int (members, "carveout_percent"), 100),
    .registers = wf_members_get_int (members, "registers"),
    .occupancy_percent = wf_members_get_number (members, "occupancy_percent"),
    .median_ns = wf_members_get_count (members, "median_ns"),
  };
  wf_members_copy_line (members, "detail", out->detail, sizeof out->detail);
  WF_MEMBERS_FIND_KEY (out->result, members, "result", wf_variant_result_get_key,
                       WF_N_VARIANT_RESULTS);
  WF_MEMBERS_FIND_KEY (dimensions->rule, members, "grid_rule", wf_grid_rule_get_key,
                       WF_N_GRID_RULES);
  if (out->result == WF_N_VARIANT_RESULTS)
    return wf_refuse (error, "result: expected a word such as identical");
  if (dimensions->rule == WF_N_GRID_RULES)
    return wf_refuse (error, "grid_rule: expected a word such as rounded_up");
  return read_shape (members, "block_shape", MAX_THREADS, &dimensions->block, error)
         && read_shape (members, "grid_shape", G_MAXINT64, &dimensions->grid, error);
}

static gboolean
read_variants (WfTuning *self, WfMembers members, GError **error)
{
  const json_t *variants = wf_members_get (members, "variants");

  for (gsize i = 0; i < json_array_size (variants); i++)
    {
      WfVariant variant;

      if (!read_variant (json_array_get (variants, i), &variant, error))
        return FALSE;
      g_array_append_val (self->variants, variant);
    }
  if (self->outcome == WF_TUNING_NOT_TUNED && !json_is_object (wf_members_get (members, "best")))
    return TRUE;
  return read_variant (wf_members_get (members, "original"), &self->original, error)
         && read_variant (wf_members_get (members, "best"), &self->best, error);
}

static void
read_reasons (WfTuning *self, WfMembers members, const char *key,
              void (*add) (WfTuning *self, WfReason reason))
{
  g_auto (GStrv) items = wf_members_dup_texts (members, key);

  for (gsize i = 0; items[i] != NULL; i++)
    {
      g_autofree char *line = wf_text_dup_line (items[i], G_MAXINT);

      add (self, WF_SAVED_REASON (line));
    }
}

static gboolean
read_near_miss (WfNearMiss *out, const json_t *object, GError **error)
{
  const WfMembers members = WF_MEMBERS (object);

  if (!json_is_object (object))
    return TRUE;
  out->difference = wf_members_get_number (members, "difference");
  out->tolerance = wf_members_get_number (members, "tolerance");
  out->speedup = wf_members_get_number (members, "speedup");
  if (!(out->difference > 0 && out->tolerance > 0 && out->speedup > 0))
    return wf_refuse (error, "near_miss: expected a difference, a tolerance and a speedup above 0");
  return read_variant (wf_members_get (members, "variant"), &out->variant, error);
}

/* A bottleneck that only a later version knows is still told by its sentence. */
static void
read_diagnosis (WfTuning *self, WfMembers members)
{
  const char *text = wf_members_get_text (members, "diagnosis");
  g_autofree char *line = text != NULL ? wf_text_dup_line (text, G_MAXINT) : NULL;
  WfBottleneck bottleneck;

  if (line == NULL)
    return;
  WF_MEMBERS_FIND_KEY (bottleneck, members, "bottleneck", wf_bottleneck_get_key, WF_N_BOTTLENECKS);
  if (bottleneck == WF_BOTTLENECK_NONE || bottleneck == WF_N_BOTTLENECKS)
    bottleneck = WF_BOTTLENECK_UNKNOWN;
  wf_tuning_diagnose (self, bottleneck, wf_members_get_number (members, "headroom"),
                      WF_SAVED_REASON (line));
  self->metrics = wf_metrics_read (WF_MEMBERS (wf_members_get (members, "metrics")));
}

static gboolean
keeps_total (const WfTuning *self)
{
  const WfDimensions *best = &self->best.dimensions;
  WfDimensions original = self->original.dimensions;

  original.is_crossed = best->is_crossed;
  for (int axis = 0; axis < 3; axis++)
    if (wf_dimensions_count_threads (best, axis) != wf_dimensions_count_threads (&original, axis))
      return FALSE;
  return TRUE;
}

/* 0.2.0 saved another total of threads as proved, though only its replay had tested it. */
static void
migrate_evidence (WfTuning *self)
{
  g_autofree char *proved = wf_reason_dup_text (&WF_REASON (WF_REASON_PROVED));
  g_autofree char *tested = wf_reason_dup_text (&WF_REASON (WF_REASON_TESTED));
  g_autoptr (GString) reason = g_string_new (self->reason.text);

  self->evidence = WF_EVIDENCE_TESTED;
  g_string_replace (reason, proved, tested, 1);
  wf_tuning_conclude (self, self->outcome, WF_SAVED_REASON (reason->str));
}

static gboolean
read_tuning (WfTuning *self, WfMembers members, GError **error)
{
  const char *reason = wf_members_get_text (members, "reason");
  const char *edit = wf_members_get_text (members, "edit");
  g_autofree char *line = wf_text_dup_line (reason != NULL ? reason : "", G_MAXINT);
  const json_t *saved = wf_members_get (members, "saved_ns");

  WF_MEMBERS_FIND_KEY (self->outcome, members, "outcome", wf_tuning_outcome_get_key,
                       WF_N_TUNING_OUTCOMES);
  WF_MEMBERS_FIND_KEY (self->evidence, members, "evidence", wf_evidence_get_key, WF_N_EVIDENCES);
  wf_tuning_conclude (self, self->outcome, WF_SAVED_REASON (line));
  self->patch = edit != NULL ? wf_patch_new () : NULL;
  if (edit != NULL)
    g_string_assign (wf_patch_add (self->patch, WF_PLACE_SAVED)->code, edit);
  self->speedup = wf_members_get_number (members, "speedup");
  self->speedup_low = wf_members_get_number (members, "speedup_low");
  self->speedup_high = wf_members_get_number (members, "speedup_high");
  self->saved_ns = json_is_number (saved) ? json_number_value (saved) : NAN;
  self->remedy = wf_tuning_remedy_parse (wf_members_get_text (members, "remedy"));
  self->checksum = wf_checksum_parse (wf_members_get_text (members, "code_checksum"));
  self->rounds = wf_members_get_int (members, "rounds");
  self->program_ns = wf_members_get_count (members, "program_ns");
  self->tolerance = fmax (wf_members_get_number (members, "tolerance"), 0);
  self->seconds = wf_members_get_number (members, "seconds");
  read_reasons (self, members, "notes", wf_tuning_note);
  read_reasons (self, members, "warnings", wf_tuning_warn);
  read_diagnosis (self, members);

  if (self->outcome == WF_N_TUNING_OUTCOMES)
    return wf_refuse (error, "outcome: expected faster, no_gain or not_tuned");
  if (self->evidence == WF_N_EVIDENCES
      || (self->outcome == WF_TUNING_FASTER && self->evidence == WF_EVIDENCE_NONE))
    return wf_refuse (error, "evidence: expected proved or tested");
  if (self->outcome == WF_TUNING_FASTER && !(self->speedup > 0))
    return wf_refuse (error, "speedup: expected a number above 0");
  if (!read_variants (self, members, error)
      || !read_near_miss (&self->near_miss, wf_members_get (members, "near_miss"), error))
    return FALSE;
  if (self->evidence == WF_EVIDENCE_PROVED && !keeps_total (self))
    migrate_evidence (self);
  return TRUE;
}

WfTuning *
wf_tuning_new_from_json (const json_t *object, GError **error)
{
  g_autoptr (WfTuning) self = wf_tuning_new ();

  if (read_tuning (self, WF_MEMBERS (object), error))
    return g_steal_pointer (&self);
  g_prefix_error (error, WF_TUNING_KEY ": ");
  return NULL;
}

WfTuning *
wf_tuning_dup_ended (const WfTuning *self)
{
  g_autoptr (json_t) object = wf_tuning_to_json (self);

  return wf_tuning_new_from_json (object, NULL);
}
