/* One launch: which probe stands for it, how it is counted, and the verdict. */

#include "validate/wf-trial.h"

#define MAX_ATTEMPTS 12
#define PATIENT_HOLD_CLOCKS 500000
#define NEEDED_REPEATS 3
#define CONTROL_THREADS 256

/* Whether the device lets a launch have a whole SM. A process that runs beside ours rather than in
 * turns with it, as under MPS, takes slots without preempting anything. */
static gboolean
check_sm_is_free (WfProbeBackend *backend, gboolean *out_free, GError **error)
{
  const WfProbe control = { WF_DEMAND (.threads = CONTROL_THREADS,
                                       .registers = WF_PROBE_MIN_REGISTERS, .barriers = 1) };
  WfCount count;

  if (!backend->count (backend, &control, WF_SHORT_HOLD_CLOCKS, &count, error))
    return FALSE;
  *out_free = count.outcome == WF_OUTCOME_RAN && count.blocks == count.runtime_blocks;
  return TRUE;
}

/* An undisturbed count can be too low but never too high, so the highest one stands. */
gboolean
wf_trial_count (WfProbeBackend *backend, const WfProbe *probe, int expected, int hold_clocks,
                WfCount *out, GError **error)
{
  int highest = 0, repeats = 0;

  for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++)
    {
      gboolean is_free;

      if (!backend->count (backend, probe,
                           attempt == 0 ? hold_clocks : MAX (hold_clocks, PATIENT_HOLD_CLOCKS), out,
                           error))
        return FALSE;
      if (out->outcome == WF_OUTCOME_REFUSED || out->outcome == WF_OUTCOME_UNBUILT)
        return TRUE;
      if (out->outcome == WF_OUTCOME_DISTURBED || out->blocks < highest)
        continue;
      if (out->blocks == expected)
        return TRUE;

      if (out->blocks > highest)
        repeats = 0;
      highest = out->blocks;
      if (!check_sm_is_free (backend, &is_free, error))
        return FALSE;
      repeats = is_free ? repeats + 1 : 0;
      if (repeats == NEEDED_REPEATS)
        return TRUE;
    }
  out->outcome = WF_OUTCOME_DISTURBED;
  return TRUE;
}

/* No CUDA call sets an SM's shared memory size directly, so this looks for the carve-out or cache
 * preference that gives @shared_per_sm. If there is none, @demand is left without a preference. */
static gboolean
find_preference (const WfArch *arch, int shared_per_sm, WfDemand *demand)
{
  const int n_choices = arch->has_carveout ? 101 : WF_CACHE_EQUAL + 1;

  demand->carveout_bytes = demand->carveout_percent = WF_UNKNOWN;
  demand->cache = WF_CACHE_NONE;
  for (int choice = 0; choice < n_choices; choice++)
    {
      WfDemand candidate = *demand;
      WfOccupancy occupancy;

      if (arch->has_carveout)
        candidate.carveout_percent = choice;
      else
        candidate.cache = choice;
      wf_occupancy_compute (arch, &candidate, &occupancy);
      if (occupancy.shared_per_sm == shared_per_sm)
        {
          *demand = candidate;
          return TRUE;
        }
    }
  return FALSE;
}

G_GNUC_PRINTF (2, 3)
static void
say (GString *note, const char *format, ...)
{
  va_list args;

  if (note == NULL)
    return;
  if (note->len > 0)
    g_string_append_c (note, ' ');
  va_start (args, format);
  g_string_append_vprintf (note, format, args);
  va_end (args);
}

static gboolean
cannot_load (const WfRow *row)
{
  return row->fit > WF_FIT_NEEDS_PTX;
}

/* The architecture that the code was built for. A profile states none, so the name of its GPU is
 * used. */
static const char *
name_build (const WfLaunch *launch)
{
  return launch->build.arch != NULL ? launch->build.arch : launch->config.gpu;
}

/* Whether there is a launch to try; if not, @note says why. */
static gboolean
can_try (const WfRow *row, const WfRemedies *remedies, GString *note)
{
  const WfLaunch *launch = row->launch;

  if (cannot_load (row))
    say (note,
         "This code was built for %s, %s, and cannot load on this %s device. Compile it with "
         "-arch=%s.",
         name_build (launch),
         row->fit == WF_FIT_TOO_NEW     ? "a newer architecture"
         : row->fit == WF_FIT_LACKS_PTX ? "with no PTX that suits"
                                        : "a target for other devices only",
         row->target.arch->name, row->target.arch->name);
  else if (launch->build.registers == WF_UNKNOWN && launch->build.name != NULL)
    say (note, "The input does not state this kernel's registers, so no probe can match it.");
  else if (launch->build.registers > WF_PROBE_MAX_REGISTERS)
    say (note, "No kernel can be built with more than %d registers.", WF_PROBE_MAX_REGISTERS);
  else if (row->demand.tensor_memory > 0 || row->demand.virtual_resources > 0)
    say (note, "No probe allocates tensor memory, so none can match this kernel.");
  else if (row->occupancy.error == WF_LAUNCH_CLUSTER_BOUND)
    say (note, "No probe has a largest cluster of its own, so none would be refused as this is.");
  else if (row->occupancy.error == WF_LAUNCH_CARVEOUT)
    say (note, "The driver cannot be asked for more shared memory than an SM has.");
  else if (wf_row_get_demand (row).threads == 0)
    {
      g_autofree char *text = wf_remedies_dup_text (remedies, WF_REMEDY_STATE_THREADS,
                                                    "There is no block size to try.");

      say (note, "%s", text);
    }
  else
    return TRUE;
  return FALSE;
}

static WfProbe
plan (const WfRow *row, GString *note)
{
  const WfDemand wanted = wf_row_get_demand (row);
  WfDemand demand = wanted;

  demand.registers = MAX (demand.registers, WF_PROBE_MIN_REGISTERS);
  demand.barriers = MAX (demand.barriers, 1);
  demand.dynamic_smem = (int)MIN (wf_demand_get_shared (&wanted) - wanted.static_smem, G_MAXINT);
  demand.smem_per_thread = 0;

  /* A launch bound that the block obeys does not affect the count, so it is dropped to save
   * compiling another probe. */
  if (row->occupancy.error != WF_LAUNCH_BOUND)
    demand.max_threads = 0;
  if (row->occupancy.error != WF_LAUNCH_REQUIRED_THREADS)
    {
      demand.required_threads = 0;
      demand.required_shape = (WfShape){ 0 };
    }

  if (wanted.carveout_bytes != WF_UNKNOWN
      && !find_preference (row->target.arch, row->occupancy.shared_per_sm, &demand))
    say (note, "No preference gives the SM %s bytes of shared memory, so the probe states none.",
         WF_COUNT (wanted.carveout_bytes));
  else if (wanted.carveout_bytes != WF_UNKNOWN && demand.carveout_percent != WF_UNKNOWN)
    say (note, "A carve-out of %d%% asks for the stated shared memory size.",
         demand.carveout_percent);
  return (WfProbe){ demand };
}

gboolean
wf_trial_plan (const WfRow *row, WfProbe *out_probe)
{
  if (!can_try (row, NULL, NULL))
    return FALSE;
  *out_probe = plan (row, NULL);
  return TRUE;
}

/* Whether the kernel that the driver built has the same result as the one that was asked for. */
static gboolean
check_stand_in (const WfRow *row, const WfProbe *probe, const WfCount *count, GString *note)
{
  const WfLaunch *launch = row->launch;
  g_autoptr (GString) changes = g_string_new (NULL);
  WfDemand built = probe->demand;
  gboolean faithful;

  built.registers = count->registers;
  built.static_smem = count->static_smem;
  faithful
      = !row->evaluated || wf_occupancy_blocks (row->target.arch, &built) == row->occupancy.blocks;

  if (built.registers != launch->build.registers)
    g_string_append_printf (changes, " and %s", WF_PLURAL (built.registers, "register"));
  if (built.static_smem != probe->demand.static_smem)
    g_string_append_printf (changes, " and %s of static shared memory",
                            WF_PLURAL (built.static_smem, "byte"));
  if (launch->build.barriers == 0 || (launch->build.barriers == WF_UNKNOWN && !faithful))
    g_string_append (changes, " and 1 barrier");

  if (changes->len > 0)
    say (note, "The probe is a stand-in with%s%s.", changes->str + sizeof " and" - 1,
         faithful ? ", which cannot change the result" : "");
  if (!faithful)
    say (note, "That could change the result.");
  if (launch->build.registers == WF_UNKNOWN)
    say (note, "No register count was stated; a real kernel may hold fewer blocks.");
  return faithful;
}

/* Whether no kernel can be compiled with @demand. Only then does a probe that fails to compile
 * count as a refused launch. */
static gboolean
is_beyond_compiler (const WfDemand *demand)
{
  return demand->barriers > WF_MAX_BARRIERS || demand->static_smem > WF_PROBE_MAX_STATIC_SMEM;
}

static WfVerdict
evaluate (const WfRow *row, const WfDemand *demand, int measured, GString *note)
{
  const WfArch *arch = row->target.arch;
  const int predicted = row->occupancy.blocks;
  WfDemand without_preference = *demand;

  without_preference.carveout_percent = WF_UNKNOWN;
  without_preference.cache = WF_CACHE_NONE;

  if (row->evaluated && measured == predicted)
    return WF_VERDICT_MATCH;
  if (!row->evaluated || (demand->cluster > 0 && !arch->measured))
    {
      say (note, "How clusters behave on %s has not been measured before.", arch->name);
      return WF_VERDICT_INCONCLUSIVE;
    }
  if (demand->cluster > arch->max_cluster_portable
      && demand->cluster <= arch->max_cluster_nonportable && measured < predicted)
    {
      say (note, "Clusters of more than %d blocks depend on how this card's SMs are grouped.",
           arch->max_cluster_portable);
      return WF_VERDICT_INCONCLUSIVE;
    }
  if (!arch->measured && wf_demand_has_preference (demand) && measured > predicted
      && measured <= wf_occupancy_blocks (arch, &without_preference))
    {
      say (note, "A preference is only a hint, and the driver gave the SM more shared memory.");
      return WF_VERDICT_ABOVE_DOCUMENTED;
    }
  if (arch->barrier_slots_per_sm <= 0 && demand->barriers > 1 && measured > 0
      && measured < predicted)
    say (note, "The table has no barrier limit for %s, which may be the cause.", arch->name);
  return WF_VERDICT_MISMATCH;
}

static void
conclude (const WfRow *row, const WfProbe *probe, const WfCount *count, GString *note,
          WfMeasurement *out)
{
  /* An early driver's compiler limits static shared memory to 48 KiB even for a target such as
   * sm_90a, so its failure there proves nothing. */
  const gboolean may_be_early = probe->demand.large_static_smem && row->occupancy.blocks > 0;

  if (count->outcome == WF_OUTCOME_UNBUILT
      && (may_be_early || !is_beyond_compiler (&probe->demand)))
    {
      say (note, "The driver could not compile the probe (%s).", count->refusal);
      return;
    }
  if (count->outcome != WF_OUTCOME_UNBUILT && row->occupancy.error == WF_LAUNCH_STATIC_SHARED
      && is_beyond_compiler (&probe->demand))
    {
      say (note, "It is ptxas that rejects this much static shared memory. The driver's compiler, "
                 "which builds the probes, accepts it on this device.");
      return;
    }
  out->probe_registers = count->registers;
  out->probe_static_smem = count->static_smem;
  if (count->outcome != WF_OUTCOME_UNBUILT && !check_stand_in (row, probe, count, note))
    return;

  out->runtime_blocks = count->runtime_blocks;
  if (count->outcome != WF_OUTCOME_REFUSED)
    out->clusters = count->clusters;
  if (count->outcome == WF_OUTCOME_DISTURBED)
    {
      say (note, "The count was disturbed each time. Is another process using the GPU?");
      out->verdict = WF_VERDICT_INCONCLUSIVE;
      return;
    }

  out->refusal = count->refusal;
  out->measured_blocks = count->outcome == WF_OUTCOME_RAN ? count->blocks : 0;
  if (probe->demand.cluster > 0)
    out->cluster_sms = count->sms;
  out->verdict = evaluate (row, &probe->demand, out->measured_blocks, note);
  if (row->fit == WF_FIT_NEEDS_PTX)
    say (note,
         "The figures are for %s. That code runs here only through embedded PTX, and compiling it "
         "may change them.",
         name_build (row->launch));
}

gboolean
wf_trial_run (WfProbeBackend *backend, const WfRow *row, const WfRemedies *remedies, GString *note,
              WfMeasurement *out, GError **error)
{
  const int threads = wf_row_get_demand (row).threads;

  *out = (WfMeasurement){
    .launch = *row->launch,
    .threads = threads > 0 ? threads : WF_UNKNOWN,
    .predicted_blocks = row->evaluated ? row->occupancy.blocks : WF_UNKNOWN,
    .documented_blocks = row->evaluated ? row->occupancy.api_blocks : WF_UNKNOWN,
    .runtime_blocks = WF_UNKNOWN,
    .measured_blocks = WF_UNKNOWN,
    .clusters = WF_UNKNOWN,
    .cluster_sms = WF_UNKNOWN,
    .probe_registers = WF_UNKNOWN,
    .probe_static_smem = WF_UNKNOWN,
    .verdict = cannot_load (row) ? WF_VERDICT_WRONG_ARCH : WF_VERDICT_NOT_MEASURED,
  };

  g_string_truncate (note, 0);
  if (can_try (row, remedies, note))
    {
      const WfProbe probe = plan (row, note);
      WfCount count;

      if (!wf_trial_count (backend, &probe, out->predicted_blocks, WF_SHORT_HOLD_CLOCKS, &count,
                           error))
        return FALSE;
      conclude (row, &probe, &count, note, out);
    }
  out->note = note->len > 0 ? note->str : NULL;
  return TRUE;
}
