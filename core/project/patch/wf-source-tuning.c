#include "project/patch/wf-source-tuning.h"

#include "base/wf-arrays.h"
#include "base/wf-text.h"
#include "project/patch/wf-patch-json.h"

#include <math.h>

WfSourceTuning *
wf_source_tuning_new (char *summary)
{
  const WfSourceTuning self = { WF_TUNING_NOT_TUNED,
                                wf_source_patch_new (summary),
                                { NULL, WF_UNKNOWN, WF_UNKNOWN, { NAN, NAN, NAN } },
                                g_array_new (FALSE, FALSE, sizeof (WfMeasuredGain)),
                                g_array_new (FALSE, FALSE, sizeof (WfVariedConstant)),
                                g_array_new (FALSE, FALSE, sizeof (WfBuiltVariant)),
                                .texts = g_string_chunk_new (1024) };

  return g_memdup2 (&self, sizeof self);
}

void
wf_source_tuning_free (WfSourceTuning *self)
{
  wf_source_patch_free (self->patch);
  g_array_unref (self->kernels);
  g_array_unref (self->constants);
  g_array_unref (self->variants);
  g_string_chunk_free (self->texts);
  g_free (self);
}

const char *
wf_source_tuning_keep (const WfSourceTuning *self, const char *text)
{
  g_autofree char *line = text != NULL ? wf_text_dup_line (text, G_MAXINT) : NULL;

  return line != NULL ? g_string_chunk_insert (self->texts, line) : NULL;
}

static json_t *
pack_number (double number)
{
  return isfinite (number) ? json_real (round (number * 1e4) / 1e4) : NULL;
}

static json_t *
pack_gain (const WfMeasuredGain *gain)
{
  return json_pack ("{ss? so? so? so? so? so? sb ss?}", "name", gain->name, "original_ns",
                    gain->original_ns >= 0 ? json_integer (gain->original_ns) : NULL, "patched_ns",
                    gain->patched_ns >= 0 ? json_integer (gain->patched_ns) : NULL, "speedup",
                    pack_number (gain->speedup.ratio), "speedup_low",
                    pack_number (gain->speedup.low), "speedup_high",
                    pack_number (gain->speedup.high), "changed", gain->is_changed, "note",
                    gain->note);
}

json_t *
wf_source_tuning_to_json (const WfSourceTuning *self)
{
  json_t *kernels = json_array (), *constants = json_array (), *variants = json_array ();

  WF_FOREACH (const WfMeasuredGain, gain, self->kernels)
    json_array_append_new (kernels, pack_gain (gain));
  WF_FOREACH (const WfVariedConstant, constant, self->constants)
    json_array_append_new (constants, json_pack ("{ss ss? ss}", "name", constant->name, "place",
                                                 constant->place, "value", constant->value));
  WF_FOREACH (const WfBuiltVariant, variant, self->variants)
    json_array_append_new (variants,
                           json_pack ("{ss ss ss? so?}", "change", variant->change, "result",
                                      wf_variant_result_get_key (variant->result), "detail",
                                      variant->detail, "speedup", pack_number (variant->speedup)));
  return json_pack ("{ss ss so so so so so si si si so? sb}", "outcome",
                    wf_tuning_outcome_get_key (self->outcome), "reason", self->patch->summary,
                    "program", pack_gain (&self->program), "kernels", kernels, "constants",
                    constants, "variants", variants, "patch", wf_source_patch_to_json (self->patch),
                    "builds", self->n_builds, "runs", self->n_runs, "pairs", self->n_pairs,
                    "seconds", pack_number (self->seconds), "cut_short", self->was_cut_short);
}

static WfMeasuredGain
unpack_gain (const WfSourceTuning *self, const json_t *object)
{
  const WfMembers values = WF_MEMBERS (object);

  return (WfMeasuredGain){
    wf_source_tuning_keep (self, wf_json_get_text_or (object, "name", NULL)),
    wf_members_get_count (values, "original_ns"),
    wf_members_get_count (values, "patched_ns"),
    { wf_members_get_number (values, "speedup"), wf_members_get_number (values, "speedup_low"),
      wf_members_get_number (values, "speedup_high") },
    wf_members_get_flag (values, "changed"),
    wf_source_tuning_keep (self, wf_json_get_text_or (object, "note", NULL))
  };
}

static WfBuiltVariant
unpack_variant (const WfSourceTuning *self, const json_t *object)
{
  WfBuiltVariant variant
      = { wf_source_tuning_keep (self, wf_json_get_text_or (object, "change", "")), 0,
          wf_source_tuning_keep (self, wf_json_get_text_or (object, "detail", NULL)),
          wf_members_get_number (WF_MEMBERS (object), "speedup") };

  /* The last result stands for any that is not known. */
  WF_MEMBERS_FIND_KEY (variant.result, WF_MEMBERS (object), "result", wf_variant_result_get_key,
                       WF_N_VARIANT_RESULTS - 1);
  return variant;
}

WfSourceTuning *
wf_source_tuning_new_from_json (const json_t *object)
{
  WfSourceTuning *self;
  WfTuningOutcome outcome;
  const json_t *item;
  gsize i;

  if (!json_is_object (object))
    return NULL;
  self = wf_source_tuning_new (g_strdup (wf_json_get_text_or (object, "reason", "")));
  WF_MEMBERS_FIND_KEY (outcome, WF_MEMBERS (object), "outcome", wf_tuning_outcome_get_key,
                       WF_N_TUNING_OUTCOMES);
  if (outcome < WF_N_TUNING_OUTCOMES)
    self->outcome = outcome;
  self->program = unpack_gain (self, json_object_get (object, "program"));
  json_array_foreach (json_object_get (object, "kernels"), i, item)
      g_array_append_vals (self->kernels, (WfMeasuredGain[]){ unpack_gain (self, item) }, 1);
  json_array_foreach (json_object_get (object, "variants"), i, item)
      g_array_append_vals (self->variants, (WfBuiltVariant[]){ unpack_variant (self, item) }, 1);
  json_array_foreach (json_object_get (object, "constants"), i, item) g_array_append_vals (
      self->constants,
      (&(WfVariedConstant){
          wf_source_tuning_keep (self, wf_json_get_text_or (item, "name", "")),
          wf_source_tuning_keep (self, wf_json_get_text_or (item, "place", NULL)),
          wf_source_tuning_keep (self, wf_json_get_text_or (item, "value", "")) }),
      1);
  wf_source_patch_read_json (self->patch, json_object_get (object, "patch"));
  self->n_builds = wf_members_get_int (WF_MEMBERS (object), "builds");
  self->n_runs = wf_members_get_int (WF_MEMBERS (object), "runs");
  self->n_pairs = wf_members_get_int (WF_MEMBERS (object), "pairs");
  self->seconds = wf_members_get_number (WF_MEMBERS (object), "seconds");
  self->was_cut_short = wf_members_get_flag (WF_MEMBERS (object), "cut_short");
  return self;
}
