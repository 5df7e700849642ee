/* A stand-in for kernels/, so that everything above the launch is tested without a GPU. Two devices
 * behave as a row of the table says, and these variables change them:
 *
 *   SIMULATED_ROW        CSV as for --arch-file. The hardware is the row SIMULATED_CC (default 90).
 *   SIMULATED_RECORDING  A key file of real counts by launch, which then are the only answers.
 *   SIMULATED_TROUBLE    preempts, flickers, shares, jitters, dies, miscompiles or rejects. */

#include "base/wf-error.h"
#include "hardware/wf-catalog.h"
#include "probe/wf-gpu.h"

#include <stdlib.h>

#define N_DEVICES 2
#define N_SMS 100
#define LAUNCHES_BEFORE_DEATH 10

/* An SM's throughput is that of its warps' operations in flight, up to this many. */
#define SATURATION 40

typedef struct
{
  WfProbeBackend backend;
  GKeyFile *recording;
  guint launches;
} Simulation;

static gboolean
has_trouble (const char *trouble)
{
  return g_strcmp0 (g_getenv ("SIMULATED_TROUBLE"), trouble) == 0;
}

static void
replay (const Simulation *self, const WfDemand *l, WfCount *out)
{
  g_autofree char *key
      = g_strdup_printf ("%d,%d,%d,%d,%d,%d,%d,%d", l->threads, l->registers, l->static_smem,
                         l->dynamic_smem, l->barriers, l->carveout_percent, l->cache, l->cluster);
  g_autofree int *counts = g_key_file_get_integer_list (self->recording, "counts", key, NULL, NULL);

  if (counts == NULL)
    g_error ("the launch %s was never recorded", key);
  out->blocks = counts[0];
  out->runtime_blocks = counts[1];
  out->clusters = counts[2];
  out->sms = counts[3];
}

static void
simulate (const Simulation *self, WfDemand demand, WfCount *out)
{
  WfOccupancy occupancy;

  /* As on a real H100, the driver's compiler accepts more static shared memory than ptxas. */
  demand.large_static_smem = TRUE;
  demand.registers = out->registers;
  wf_occupancy_compute (&self->backend.properties, &demand, &occupancy);
  out->blocks = occupancy.blocks;
  out->runtime_blocks = occupancy.api_blocks;
  out->sms = N_SMS;
  if (demand.cluster > 0)
    out->clusters = N_SMS * occupancy.blocks / demand.cluster;
}

static gboolean
count_blocks (WfProbeBackend *backend, const WfProbe *probe, int hold_clocks, WfCount *out,
              GError **error)
{
  Simulation *self = (Simulation *)backend;
  const guint demand = self->launches++;

  if (has_trouble ("dies") && demand >= LAUNCHES_BEFORE_DEATH)
    return wf_unavailable (error, "the GPU fell off the bus");
  *out = WF_NO_COUNT (WF_OUTCOME_UNBUILT);
  if (probe->demand.barriers > WF_MAX_BARRIERS || has_trouble ("rejects"))
    {
      out->refusal = "cudaErrorInvalidPtx";
      return TRUE;
    }

  out->outcome = WF_OUTCOME_RAN;
  out->registers = probe->demand.registers + has_trouble ("miscompiles");
  out->static_smem = probe->demand.static_smem;
  if (self->recording != NULL)
    replay (self, &probe->demand, out);
  else
    simulate (self, probe->demand, out);

  if (out->blocks == 0)
    {
      out->outcome = WF_OUTCOME_REFUSED;
      out->refusal = "cudaErrorInvalidValue";
      out->blocks = out->sms = WF_UNKNOWN;
    }
  else if (has_trouble ("preempts") || (has_trouble ("flickers") && demand % 4 == 0))
    {
      out->outcome = WF_OUTCOME_DISTURBED;
      out->blocks += 3;
    }
  else if (has_trouble ("shares") || (has_trouble ("flickers") && demand % 4 == 1))
    out->blocks = MAX (out->blocks - 1, 1);
  return TRUE;
}

static gboolean
time_workload (WfProbeBackend *backend, const WfProbe *probe, int blocks, int clocks, WfSample *out,
               GError **error)
{
  Simulation *self = (Simulation *)backend;
  const int in_flight
      = MIN (blocks * probe->demand.threads / WF_WARP_SIZE * probe->operations, SATURATION);

  /* Memory comes to 50 GB/s for each operation in flight, and arithmetic to 1,024 GFLOP/s. */
  out->iterations = probe->workload == WF_WORKLOAD_MEMORY
                        ? 12500000LL * in_flight / probe->operations
                        : 1000000LL * in_flight;
  out->ns = has_trouble ("jitters") && self->launches++ % 2 == 0 ? 3000000 : 1000000;
  return TRUE;
}

static void
prepare (WfProbeBackend *backend, const WfProbe *probes, gsize n_probes)
{
  g_assert_cmpuint (n_probes, >, 0);
  g_assert_cmpint (probes[n_probes - 1].demand.registers, >=, WF_PROBE_MIN_REGISTERS);
}

static void
free_simulation (WfProbeBackend *backend)
{
  g_clear_pointer (&((Simulation *)backend)->recording, g_key_file_unref);
  g_free (backend);
}

WfProbeBackend *
wf_gpu_open (int index, GError **error)
{
  const char *row = g_getenv ("SIMULATED_ROW"), *cc = g_getenv ("SIMULATED_CC");
  const char *recording = g_getenv ("SIMULATED_RECORDING");
  g_autoptr (WfCatalog) catalog = wf_catalog_new ();
  const WfArch *arch;
  Simulation *self;

  if (index >= N_DEVICES)
    {
      wf_unavailable (error, "there is no device %d", index);
      return NULL;
    }
  g_assert_true (row == NULL || wf_catalog_read_archs (catalog, row, NULL));
  arch = wf_catalog_lookup (catalog, cc != NULL ? atoi (cc) : 90);

  self = g_new0 (Simulation, 1);
  self->backend = (WfProbeBackend){
    { index, "Simulated GPU", arch->cc, N_SMS, arch->max_warps_per_sm, 1 << 30, "1.2.3", "13.0",
      "13.0" },
    *arch,
    prepare,
    count_blocks,
    time_workload,
    free_simulation,
  };
  if (recording != NULL)
    {
      self->recording = g_key_file_new ();
      g_assert_true (g_key_file_load_from_file (self->recording, recording, G_KEY_FILE_NONE, NULL));
    }
  return &self->backend;
}

GArray *
wf_gpu_list (GError **error)
{
  GArray *devices = g_array_new (FALSE, FALSE, sizeof (WfDevice));

  for (int i = 0; i < N_DEVICES; i++)
    {
      g_autoptr (WfProbeBackend) backend = wf_gpu_open (i, error);

      g_array_append_val (devices, backend->device);
    }
  return devices;
}
