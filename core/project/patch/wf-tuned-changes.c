#include "project/patch/wf-tuned-changes.h"

#include "advice/wf-variant-text.h"
#include "base/wf-limits.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/tuning/wf-definition.h"
#include "project/patch/wf-patched-files.h"
#include "project/patch/wf-source-edits.h"

#define CARVEOUT_HAS_NO_PLACE "a carve-out is set by a new statement, which has no one place"

static void
clear_change (WfTunedChange *self)
{
  g_free (self->place);
  g_free (self->text);
  g_free (self->snippet);
  g_ptr_array_unref (self->edits);
}

static GPtrArray *
dup_sites (const WfLaunchList *sites, const WfLaunch *traced)
{
  g_autofree char *wanted = wf_launch_dup_definition (traced);
  GPtrArray *own = g_ptr_array_new ();

  WF_FOREACH_LAUNCH (launch, sites)
    {
      g_autofree char *definition = wf_launch_dup_definition (launch);

      if (g_str_equal (definition, wanted))
        g_ptr_array_add (own, (gpointer)launch);
    }
  return own;
}

/* A new block is written as a multiple of the old, so each site must be known to have one that ran.
 */
static const char *
check_sites (const WfDefinition *ran, const GPtrArray *sites, gboolean is_resized)
{
  WF_FOREACH_PTR (const WfLaunch, site, sites)
    {
      gboolean has_run = FALSE;

      if (site->config.threads <= 0 && site->site.file != NULL)
        return "a launch of it has a block that is decided at run time";
      WF_FOREACH_PTR (const WfLaunch, launch, ran)
        has_run |= wf_shape_equal (wf_launch_config_get_block (&launch->config),
                                   wf_launch_config_get_block (&site->config));
      if (site->site.file != NULL && !has_run)
        return "the source also launches it with a block that did not run";
      WF_FOREACH_PTR (const WfLaunch, other, sites)
        if (other->build.name == site->build.name && other->build.arch == site->build.arch
            && other->build.checksum != site->build.checksum)
          return "several kernels have its name";
        else if (is_resized && wf_location_equal (other->site, site->site)
                 && !wf_shape_equal (wf_launch_config_get_block (&other->config),
                                     wf_launch_config_get_block (&site->config)))
          return "one of its sites launches it with several blocks";
    }
  return NULL;
}

/* Without a bounds check, a larger block is right only for a grid that it divides. */
static gboolean
choose_rule (const WfLaunch *site, WfDimensions *after)
{
  const WfDimensions before = { wf_launch_config_get_block (&site->config), site->config.grid_shape,
                                .is_crossed = after->is_crossed };
  gboolean is_exact = TRUE;

  for (int axis = 0; axis < 3; axis++)
    is_exact &= (before.grid.x > 0 ? wf_dimensions_count_threads (&before, axis)
                                   : wf_dimensions_get_step (&before, axis))
                    % wf_dimensions_get_step (after, axis)
                == 0;
  if (after->rule != WF_GRID_DIVIDED || is_exact)
    return TRUE;
  after->rule = WF_GRID_ROUNDED_UP;
  return (site->build.facts & WF_FACT_BOUNDS_CHECK) != 0;
}

static const char *
edit_sites (const WfPatchPlan *plan, WfTunedChange *change, const GPtrArray *sites)
{
  const WfTuning *tuning = change->traced->tuning;

  WF_FOREACH_PTR (const WfLaunch, site, sites)
    {
      WfDimensions after = tuning->best.dimensions;
      const WfUserCode *code;
      WfLaunchSyntax syntax;
      const char *obstacle;

      if (site->site.file == NULL)
        continue;
      obstacle = wf_patch_plan_find_site (plan, site, &code, &syntax);
      if (obstacle != NULL)
        return obstacle;
      if (!choose_rule (site, &after))
        return "its grid is decided at run time, and may not divide into these blocks";
      if (after.rule == WF_GRID_ROUNDED_UP)
        change->evidence = WF_EVIDENCE_TESTED;
      if (!wf_edit_site (change->edits, code, &syntax, wf_launch_config_get_block (&site->config),
                         &after, FALSE)
          || (tuning->best.dynamic_smem != tuning->original.dynamic_smem
              && !wf_edit_shared (change->edits, code, &syntax,
                                  wf_launch_config_get_block (&site->config), after.block)))
        return WF_CANNOT_SCALE;
    }
  return change->edits->len > 0 ? NULL : "no launch of it was found in the source";
}

static const char *
find_edits (const WfPatchPlan *plan, WfTunedChange *change, const WfDefinition *ran,
            const GPtrArray *sites)
{
  const WfTuning *tuning = change->traced->tuning;
  const gboolean is_resized
      = !wf_dimensions_equal (&tuning->best.dimensions, &tuning->original.dimensions);
  g_autofree char *attribute
      = wf_register_cap_dup_attribute (tuning->best.cap, change->traced->build.max_cluster);
  const char *obstacle = check_sites (ran, sites, is_resized);

  if (obstacle == NULL && attribute == NULL && !is_resized)
    return CARVEOUT_HAS_NO_PLACE;
  if (obstacle == NULL && is_resized)
    obstacle = edit_sites (plan, change, sites);
  if (obstacle == NULL && attribute != NULL)
    obstacle = wf_patch_plan_edit_bound (plan, sites->pdata[0], attribute,
                                         tuning->best.cap.spills_to_shared, change->edits,
                                         &change->place);
  if (obstacle == NULL && wf_patch_plan_edits_shared_header (plan, change->edits))
    return WF_SHARED_HEADER;
  /* A kernel that already has a bound keeps its limit on threads. */
  if (obstacle == NULL && attribute != NULL && change->traced->build.max_threads <= 0)
    return wf_patch_plan_find_unread_launch (plan, sites->pdata[0]);
  return obstacle;
}

/* A carve-out is not among the edits, so it is named only if it is the whole change. */
static char *
dup_text (const WfLaunch *traced, WfEvidence evidence)
{
  const WfVariant *original = &traced->tuning->original;
  WfVariant best = traced->tuning->best;
  g_autofree char *name = wf_name_dup_short (wf_launch_get_title (traced), WF_SHOWN_NAME_CHARS);
  g_autofree char *what = NULL;

  if (wf_variant_is_rebuilt (&best)
      || !wf_dimensions_equal (&best.dimensions, &original->dimensions))
    best.carveout_percent = original->carveout_percent;
  what = wf_variant_dup_change (&best, original);
  return g_strdup_printf ("%s, %s (%s)", name, what, wf_evidence_get_key (evidence));
}

static void
add_change (const WfPatchPlan *plan, const WfDefinition *ran, const WfLaunch *traced,
            const WfLaunchList *all_sites, GArray *out)
{
  g_autoptr (GPtrArray) sites = dup_sites (all_sites, traced);
  WfTunedChange change
      = { traced, traced->tuning->evidence, .snippet = wf_patch_dup_text (traced->tuning->patch),
          .edits = wf_patch_new () };
  const WfLocation place
      = sites->len > 0 ? wf_launch_get_place (sites->pdata[0]) : (WfLocation){ "." };
  g_autofree char *file = g_canonicalize_filename (place.file, NULL);

  change.place
      = sites->len > 0 ? wf_patch_plan_dup_place (plan, file, place.line) : g_strdup ("elsewhere");
  change.reason
      = sites->len > 0 ? find_edits (plan, &change, ran, sites) : "it is not in the project";
  change.text = dup_text (traced, change.evidence);
  g_array_append_val (out, change);
}

GArray *
wf_tuned_changes_new (const WfPatchPlan *plan, const WfLaunchList *sites,
                      const WfLaunchList *traced)
{
  g_autoptr (GPtrArray) definitions = wf_launch_list_dup_tuned_definitions (traced);
  GArray *changes = wf_array_new (sizeof (WfTunedChange), (GDestroyNotify)clear_change);

  WF_FOREACH_PTR (const WfDefinition, ran, definitions)
    WF_FOREACH_PTR (const WfLaunch, launch, ran)
      if (launch->tuning != NULL && launch->tuning->outcome == WF_TUNING_FASTER)
        {
          add_change (plan, ran, launch, sites, changes);
          break;
        }
  return changes;
}

/* Code that is linked from several files is not the code that each of them compiles to. */
static gboolean
was_built_from (const WfPatchPlan *plan, const WfLaunch *traced)
{
  g_autoptr (GPtrArray) sites = dup_sites (plan->launches, traced);
  gboolean is_comparable = FALSE;

  WF_FOREACH_PTR (const WfUnitReading, reading, plan->project->readings)
    if (reading->unit->is_relocatable)
      return TRUE;
  WF_FOREACH_PTR (const WfLaunch, site, sites)
    if (site->build.checksum == traced->build.checksum)
      return TRUE;
    else
      is_comparable |= g_strcmp0 (site->build.arch, traced->build.arch) == 0;
  return !is_comparable;
}

/* Without its carve-out, the rest of such a change may be slower than the original, and only
 * running the patched program would show that. */
static gboolean
needs_carveout (const WfTuning *tuning)
{
  return tuning->best.carveout_percent != tuning->original.carveout_percent;
}

static gboolean
compile_changes (const WfPatchPlan *plan, const GArray *changes, GError **error)
{
  g_autoptr (GPtrArray) copies = wf_projects_new ();
  g_autoptr (GPtrArray) compiled = g_ptr_array_new ();

  WF_FOREACH (WfTunedChange, change, changes)
    if (change->reason == NULL && needs_carveout (change->traced->tuning))
      change->reason = "it was timed only with a carve-out, and " CARVEOUT_HAS_NO_PLACE;
    else if (change->reason == NULL && !was_built_from (plan, change->traced))
      change->reason = "the program that ran was built from other source, or with other flags";
    else if (change->reason == NULL)
      {
        g_ptr_array_add (compiled, change);
        g_ptr_array_add (copies, wf_patch_plan_new_copy (plan, change->edits));
      }
  if (!wf_projects_compile (copies, "Checking edits", error))
    return FALSE;
  for (guint i = 0; i < compiled->len; i++)
    if (!wf_project_edits_compile (copies->pdata[i]))
      ((WfTunedChange *)compiled->pdata[i])->reason = "the patched copy does not compile";
  return TRUE;
}

WfSourcePatch *
wf_unconfirmed_patch_new (const WfLaunchList *read, const WfReadOptions *options,
                          const WfLaunchList *traced, GError **error)
{
  g_auto (WfPatchPlan) plan = { 0 };
  g_autoptr (GArray) changes = NULL;
  g_autoptr (GPtrArray) edits = wf_patch_new ();
  WfSourcePatch *patch;

  if (!wf_patch_plan_read (&plan, read, options, error))
    return NULL;
  changes = wf_tuned_changes_new (&plan, plan.launches, traced);
  if (!compile_changes (&plan, changes, error))
    return NULL;
  WF_FOREACH (WfTunedChange, change, changes)
    if (change->reason == NULL && !wf_patch_merge (edits, change->edits))
      change->reason = WF_SAME_TEXT;
  patch = wf_source_patch_new (g_strdup (
      edits->len > 0 ? "Not yet confirmed: each edit was faster in replay, and compiles, but the "
                       "patched program was not built or run."
      : changes->len > 0 ? "No gain of the replay can be written as an edit."
                         : "The replay found no faster launch."));
  WF_FOREACH (const WfTunedChange, change, changes)
    wf_source_patch_add_item (patch,
                              (WfPatchItem){ change->place, change->text, (char *)change->reason,
                                             change->snippet, change->edits });
  wf_source_patch_find_files (patch, &plan);
  return patch;
}
