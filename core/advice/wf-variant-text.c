#include "advice/wf-variant-text.h"

#include "kernel/wf-field.h"

#include <math.h>

char *
wf_variant_dup_change (const WfVariant *self, const WfVariant *original)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (4, g_free, TRUE);

  if (!wf_shape_equal (original->dimensions.block, self->dimensions.block))
    g_ptr_array_add (parts,
                     g_strdup_printf ("block %s → %s",
                                      wf_shape_format_short (original->dimensions.block).text,
                                      wf_shape_format_short (self->dimensions.block).text));
  if (self->dimensions.rule == WF_GRID_PER_SM)
    g_ptr_array_add (
        parts, g_strdup_printf ("%s per SM", WF_PLURAL (self->dimensions.blocks_per_sm, "block")));
  if (self->dynamic_smem != original->dynamic_smem)
    g_ptr_array_add (parts, g_strdup_printf ("shared %s → %s", WF_COUNT (original->dynamic_smem),
                                             WF_PLURAL (self->dynamic_smem, "byte")));
  if (wf_variant_is_rebuilt (self))
    g_ptr_array_add (
        parts, original->registers != self->registers && self->registers != WF_UNKNOWN
                   ? g_strdup_printf ("registers %d → %d", original->registers, self->registers)
                   : g_strdup ("launch bounds"));
  if (self->cap.spills_to_shared)
    g_ptr_array_add (parts, g_strdup ("spills to shared"));
  if (self->carveout_percent != original->carveout_percent)
    g_ptr_array_add (parts, g_strdup_printf ("carve-out %d%%", self->carveout_percent));
  return parts->len > 0 ? g_strjoinv (", ", (GStrv)parts->pdata) : g_strdup ("as launched");
}

const char *
wf_variant_result_get_label (WfVariantResult self)
{
  static const char *const labels[WF_N_VARIANT_RESULTS]
      = { "identical output", "output within tolerance",
          "output differs",   "refused",
          "faulted",          "timed out",
          "not built" };

  return labels[self];
}

char *
wf_variant_dup_result (const WfVariant *self)
{
  return g_strconcat (wf_variant_result_get_label (self->result), *self->detail != '\0' ? ": " : "",
                      self->detail, NULL);
}

char *
wf_variant_dup_outcome (const WfVariant *self)
{
  g_autofree char *result = wf_variant_dup_result (self);
  GString *text = g_string_new (NULL);

  if (self->median_ns > 0)
    g_string_printf (text, "%s, ", wf_word_duration (self->median_ns).text);
  if (self->median_ns > 0 && !isnan (self->occupancy_percent))
    g_string_append_printf (text, "%s occupancy, ", WF_PERCENT (self->occupancy_percent));
  g_string_append (text, result);
  return g_string_free (text, FALSE);
}
