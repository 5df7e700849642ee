#include "replay/wf-replayer.h"

#include "base/wf-error.h"
#include "replay/wf-references.h"
#include "replay/wf-replay-protocol.h"
#include "toolchain/wf-ptx-operations.h"

#include <math.h>
#include <sys/socket.h>

/* The original is run between MIN_PROOFS and MAX_PROOFS times, to see whether its result varies.
 * The runs beyond the minimum stop after PROOF_US. */
#define MIN_PROOFS 2
#define MAX_PROOFS 6
#define PROOF_US 200000

#define NOT_LAUNCHED "the driver does not launch it"

typedef struct
{
  const char *name;
  WfReplayBackendOpenFunc open_backend;
  WfCapture *capture;
  WfLayout *layout;
  WfReplayBackend *backend;
  WfArena *arena;
  WfFootprint *footprint;
  WfFootprintFacts facts;
  GHashTable *residents; /* By the path of their code. */
  gboolean *varies;
  WfReplayRequest proof; /* The WF_REPLAY_PROVE, which has the original's code and launch. */
  /* Memory that the original does not write may be wrong, so all must be restored. */
  gboolean is_dirty;
} Replayer;

static void
fail (WfReplayReply *reply, WfVariantResult result, const char *detail)
{
  reply->result = result;
  g_strlcpy (reply->detail, detail, sizeof reply->detail);
}

static void
open_capture (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  g_autoptr (GError) error = NULL;

  self->capture = wf_capture_open (request->path, &error);
  self->layout = self->capture != NULL ? wf_layout_new (self->capture, &error) : NULL;
  if (self->layout != NULL)
    self->backend = self->open_backend (self->layout, request->cc,
                                        wf_arena_count_spare_bytes (self->layout), &error);
  if (self->layout == NULL || self->backend == NULL)
    {
      fail (reply, WF_VARIANT_REFUSED, error != NULL ? error->message : "");
      reply->is_last = TRUE;
      reply->may_retry = g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_EXIST);
      return;
    }
  self->arena = wf_arena_new (self->backend, self->layout);
  self->varies = g_new0 (gboolean, self->capture->header.n_regions + 1);
  g_strlcpy (reply->gpu, self->backend->name, sizeof reply->gpu);
  reply->sm_count = self->backend->sm_count;
  reply->has_moved_memory = self->backend->has_moved_memory;
  reply->changed_bytes = wf_layout_count_changes (
      self->layout, MIN (wf_shape_get_volume (request->launch.grid), G_MAXUINT32)
                        * wf_shape_get_volume (request->launch.block));
}

static WfArenaKernel *
load (const Replayer *self, const char *path, WfReplayReply *reply)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) image = NULL;
  WfArenaKernel *resident = NULL;
  char *bytes;
  gsize length;

  if (g_file_get_contents (path, &bytes, &length, &error))
    {
      image = g_bytes_new_take (bytes, length + 1);
      resident = wf_arena_load (self->arena, image, self->name, &error);
    }
  if (resident == NULL)
    fail (reply, WF_VARIANT_NOT_BUILT, error->message);
  return resident;
}

static const WfArenaKernel *
find_resident (Replayer *self, const char *path, WfReplayReply *reply)
{
  WfArenaKernel *resident = g_hash_table_lookup (self->residents, path);

  if (resident != NULL)
    return resident;
  resident = load (self, path, reply);
  if (resident != NULL)
    g_hash_table_insert (self->residents, g_strdup (path), resident);
  self->is_dirty = TRUE;
  return resident;
}

static void
check (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  const WfTolerance tolerance = { request->floats, request->tolerance, request->own_tolerance,
                                  self->varies, request->kind == WF_REPLAY_PROVE };
  const WfArenaKernel *resident = find_resident (self, request->path, reply);
  WfComparison comparison;

  if (resident == NULL)
    return;
  wf_arena_restore_all (self->arena, resident);
  reply->fit = wf_arena_fit (self->arena, resident, &request->launch);
  reply->ns = reply->fit.blocks_per_sm > 0 ? wf_arena_run (self->arena, resident, &request->launch)
                                           : WF_UNKNOWN;
  if (reply->ns == WF_UNKNOWN)
    {
      fail (reply, WF_VARIANT_REFUSED, NOT_LAUNCHED);
      return;
    }
  comparison = wf_arena_compare (self->arena, resident, &tolerance);
  self->is_dirty = comparison.result == WF_VARIANT_DIFFERS;
  reply->result = MAX (reply->result, comparison.result);
  reply->difference = fmax (reply->difference, comparison.difference);
  reply->near_miss = comparison.near_miss;
  if (comparison.near_miss > 0)
    g_snprintf (reply->detail, sizeof reply->detail, "its floats differ by %.0e or more",
                comparison.near_miss);
  if (comparison.is_stray)
    fail (reply, WF_VARIANT_DIFFERS, "it writes outside its allocations");
}

static void
prove (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  const gint64 end_us = g_get_monotonic_time () + PROOF_US;

  self->proof = *request;
  for (int i = 0; i < MAX_PROOFS && wf_variant_result_passes (reply->result); i++)
    if (i < MIN_PROOFS || g_get_monotonic_time () < end_us)
      check (self, request, reply);
}

/* Records the footprint, and poisons the output. If the original then fails its own check, the
 * poison was not harmless and is removed again. */
static void
record (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  WfArenaKernel *recorder = load (self, request->path, reply);
  WfReplayReply poisoned = { 0 };

  if (recorder == NULL)
    return;
  self->is_dirty = TRUE;
  self->footprint = wf_footprint_new (self->arena, recorder, &request->launch);
  if (self->footprint == NULL)
    {
      fail (reply, WF_VARIANT_REFUSED, NOT_LAUNCHED);
      return;
    }
  reply->footprint = self->facts = wf_footprint_poison (self->footprint);
  check (self, &self->proof, &poisoned);
  if (wf_variant_result_passes (poisoned.result))
    return;
  wf_footprint_unpoison (self->footprint);
  reply->fails_poisoned = TRUE;
}

static void
time_launch (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  const WfArenaKernel *resident = find_resident (self, request->path, reply);

  if (resident == NULL)
    return;
  if (self->is_dirty)
    wf_arena_restore_all (self->arena, resident);
  self->is_dirty = request->has_failed;
  for (int i = request->warms_up ? 0 : 1; i < 2; i++)
    {
      if (request->l2_state != WF_L2_REPEATED)
        wf_arena_restore_written (self->arena, resident);
      if (i == 1)
        wf_arena_evict (self->arena, request->l2_state);
      reply->ns = wf_arena_run (self->arena, resident, &request->launch);
    }
  if (reply->ns == WF_UNKNOWN)
    fail (reply, WF_VARIANT_REFUSED, NOT_LAUNCHED);
}

static void
audit (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  const char *difference = wf_footprint_audit (self->footprint, &request->launch);

  self->is_dirty = TRUE;
  reply->shared_end = wf_footprint_get_shared_end (self->footprint);
  if (difference == NULL)
    return;
  fail (reply, WF_VARIANT_DIFFERS, difference);
  reply->is_unsteady = wf_footprint_audit (self->footprint, &self->proof.launch) != NULL;
}

static void
survey (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  const WfTolerance tolerance = { request->floats, request->tolerance, .varies = self->varies };
  WfArenaKernel *recorder = load (self, request->path, reply);
  g_autofree char *folder = g_path_get_dirname (request->path);
  g_autoptr (GError) error = NULL;
  guint64 counter;

  if (recorder == NULL)
    return;
  self->footprint = wf_footprint_new (self->arena, recorder, &request->launch);
  if (self->footprint == NULL || !wf_footprint_save (self->footprint, folder, &error))
    {
      fail (reply, WF_VARIANT_REFUSED, error != NULL ? error->message : NOT_LAUNCHED);
      return;
    }
  counter = self->backend->find_variable (self->backend, recorder->kernel, WF_OPERATIONS_VARIABLE,
                                          sizeof reply->operations);
  if (counter != 0)
    self->backend->read (self->backend, counter, &reply->operations, sizeof reply->operations);
  reply->is_stray = wf_arena_compare (self->arena, recorder, &tolerance).is_stray;
}

static void
compare (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  const WfFootprintFacts *facts = &self->facts;

  reply->empty_ns = wf_references_time_empty (self->arena, &request->launch);
  reply->copy_ns = facts->moved_bytes > 0 ? wf_references_time_copy (
                       self->arena, facts->moved_bytes, facts->touched_bytes, request->l2_state)
                                          : WF_UNKNOWN;
  reply->fits_l2 = facts->touched_bytes <= self->backend->cache_bytes
                   && !wf_l2_state_is_cold (request->l2_state);
}

/* A warp runs at least as many instructions as its busiest thread. */
static double
count_instructions (const WfMeterCounts *counts, WfSmUnit unit)
{
  double sum = 0;

  for (int warp = 0; warp < WF_METER_WARPS; warp++)
    {
      guint64 most = 0;

      for (int lane = 0; lane < WF_WARP_SIZE; lane++)
        most = MAX (most, counts->instructions[warp][lane][unit]);
      sum += (double)most;
    }
  return sum;
}

static void
add_up (const Replayer *self, const WfMeterCounts *counts, WfReplayReply *reply)
{
  guint64 most_in_vain = 0;

  reply->atomics = counts->atomics;
  for (guint i = 0; i < WF_METER_LINES; i++)
    {
      const WfSectorCounts line = counts->lines[i];

      reply->sectors.fetched += line.fetched;
      reply->sectors.needed += line.needed;
      reply->worst_line = line.fetched - line.needed > most_in_vain ? i : reply->worst_line;
      most_in_vain = MAX (most_in_vain, line.fetched - line.needed);
    }
  for (WfSmUnit unit = 0; unit < WF_N_SM_UNITS; unit++)
    {
      const double n = count_instructions (counts, unit);

      reply->unit_ns[unit] = n > 0 ? n / wf_references_find_rate (self->arena, unit) : 0;
    }
}

static void
meter (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  const WfArenaKernel *resident = find_resident (self, request->path, reply);
  g_autofree WfMeterCounts *counts = g_new0 (WfMeterCounts, 1);
  guint64 variable;

  if (resident == NULL)
    return;
  variable = self->backend->find_variable (self->backend, resident->kernel, WF_METER_VARIABLE,
                                           sizeof *counts);
  wf_arena_restore_all (self->arena, resident);
  if (variable == 0 || wf_arena_run (self->arena, resident, &request->launch) == WF_UNKNOWN)
    {
      fail (reply, WF_VARIANT_REFUSED, NOT_LAUNCHED);
      return;
    }
  self->backend->read (self->backend, variable, counts, sizeof *counts);
  add_up (self, counts, reply);
}

static void
watch (Replayer *self, const WfReplayRequest *request, WfReplayReply *reply)
{
  reply->is_shared = self->backend->is_shared (self->backend);
}

void
wf_replayer_serve (int fd, const char *name, WfReplayBackendOpenFunc open_backend)
{
  static void (*const handlers[]) (Replayer *, const WfReplayRequest *, WfReplayReply *) = {
    [WF_REPLAY_OPEN] = open_capture, [WF_REPLAY_PROVE] = prove,      [WF_REPLAY_RECORD] = record,
    [WF_REPLAY_CHECK] = check,       [WF_REPLAY_TIME] = time_launch, [WF_REPLAY_AUDIT] = audit,
    [WF_REPLAY_SURVEY] = survey,     [WF_REPLAY_COMPARE] = compare,  [WF_REPLAY_METER] = meter,
    [WF_REPLAY_WATCH] = watch,
  };
  g_autoptr (GHashTable) residents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)wf_arena_kernel_free);
  Replayer self = { name, open_backend, .residents = residents };
  WfReplayRequest request;

  while (recv (fd, &request, sizeof request, 0) == sizeof request
         && request.kind <= WF_REPLAY_WATCH)
    {
      WfReplayReply reply = { 0 };

      handlers[request.kind](&self, &request, &reply);
      if (self.backend != NULL && self.backend->error != NULL)
        {
          fail (&reply, WF_VARIANT_FAULTED, self.backend->error->message);
          reply.is_last = TRUE;
        }
      if (send (fd, &reply, sizeof reply, MSG_NOSIGNAL) != sizeof reply || reply.is_last)
        break;
    }
  g_clear_pointer (&self.footprint, wf_footprint_free);
  g_clear_pointer (&self.arena, wf_arena_free);
  g_clear_pointer (&self.layout, wf_layout_free);
  g_clear_pointer (&self.capture, wf_capture_free);
  g_free (self.varies);
}
