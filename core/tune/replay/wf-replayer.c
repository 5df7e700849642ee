#include "tune/replay/wf-replayer.h"

#include "base/wf-error.h"
#include "tune/replay/wf-orders.h"

#include <math.h>
#include <sys/socket.h>

/* The original is run between MIN_PROOFS and MAX_PROOFS times, to see whether its result varies.
 * The runs beyond the minimum stop after PROOF_US. */
#define MIN_PROOFS 2
#define MAX_PROOFS 6
#define PROOF_US 200000

typedef struct
{
  const char *name;
  WfMachineOpenFunc open_machine;
  WfCapture *capture;
  WfLayout *layout;
  WfMachine *machine;
  WfArena *arena;
  WfFootprint *footprint;
  GHashTable *residents; /* By the path of their code. */
  gboolean *varies;
  WfOrder proof; /* The WF_ORDER_PROVE, which has the original's code and launch. */
  /* Memory that the original does not write may be wrong, so all must be restored. */
  gboolean is_dirty;
} Replayer;

static void
fail (WfAnswer *answer, WfVariantResult result, const char *detail)
{
  answer->result = result;
  g_strlcpy (answer->detail, detail, sizeof answer->detail);
}

static void
open_capture (Replayer *self, const WfOrder *order, WfAnswer *answer)
{
  g_autoptr (GError) error = NULL;

  self->capture = wf_capture_open (order->path, &error);
  self->layout = self->capture != NULL ? wf_layout_new (self->capture, &error) : NULL;
  if (self->layout != NULL)
    self->machine = self->open_machine (self->layout, order->cc,
                                        wf_arena_count_spare_bytes (self->layout), &error);
  if (self->layout == NULL || self->machine == NULL)
    {
      fail (answer, WF_VARIANT_REFUSED, error != NULL ? error->message : "");
      answer->is_last = TRUE;
      answer->may_retry = g_error_matches (error, G_FILE_ERROR, G_FILE_ERROR_EXIST);
      return;
    }
  self->arena = wf_arena_new (self->machine, self->layout);
  self->varies = g_new0 (gboolean, self->capture->header.n_regions + 1);
  g_strlcpy (answer->gpu, self->machine->name, sizeof answer->gpu);
  answer->sm_count = self->machine->sm_count;
  answer->has_moved_memory = self->machine->has_moved_memory;
  answer->changed_bytes = wf_layout_count_changes (
      self->layout, MIN (wf_shape_get_volume (order->launch.grid), G_MAXUINT32)
                        * wf_shape_get_volume (order->launch.block));
}

static WfResident *
load (const Replayer *self, const char *path, WfAnswer *answer)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) image = NULL;
  WfResident *resident = NULL;
  char *bytes;
  gsize length;

  if (g_file_get_contents (path, &bytes, &length, &error))
    {
      image = g_bytes_new_take (bytes, length + 1);
      resident = wf_arena_load (self->arena, image, self->name, &error);
    }
  if (resident == NULL)
    fail (answer, WF_VARIANT_NOT_BUILT, error->message);
  return resident;
}

static const WfResident *
find_resident (Replayer *self, const char *path, WfAnswer *answer)
{
  WfResident *resident = g_hash_table_lookup (self->residents, path);

  if (resident != NULL)
    return resident;
  resident = load (self, path, answer);
  if (resident != NULL)
    g_hash_table_insert (self->residents, g_strdup (path), resident);
  self->is_dirty = TRUE;
  return resident;
}

static void
check (Replayer *self, const WfOrder *order, WfAnswer *answer)
{
  const WfTolerance tolerance = { order->floats, order->tolerance, order->own_tolerance,
                                  self->varies, order->kind == WF_ORDER_PROVE };
  const WfResident *resident = find_resident (self, order->path, answer);
  WfComparison comparison;

  if (resident == NULL)
    return;
  wf_arena_restore_all (self->arena, resident);
  answer->fit = wf_arena_fit (self->arena, resident, &order->launch);
  answer->ns = answer->fit.blocks_per_sm > 0 ? wf_arena_run (self->arena, resident, &order->launch)
                                             : WF_UNKNOWN;
  if (answer->ns == WF_UNKNOWN)
    {
      fail (answer, WF_VARIANT_REFUSED, "the driver does not launch it");
      return;
    }
  comparison = wf_arena_compare (self->arena, resident, &tolerance);
  self->is_dirty = comparison.result == WF_VARIANT_DIFFERS;
  answer->result = MAX (answer->result, comparison.result);
  answer->difference = fmax (answer->difference, comparison.difference);
  answer->near_miss = comparison.near_miss;
  if (comparison.near_miss > 0)
    g_snprintf (answer->detail, sizeof answer->detail, "its floats differ by %.0e or more",
                comparison.near_miss);
  if (comparison.is_stray)
    fail (answer, WF_VARIANT_DIFFERS, "it writes outside its allocations");
}

static void
prove (Replayer *self, const WfOrder *order, WfAnswer *answer)
{
  const gint64 end_us = g_get_monotonic_time () + PROOF_US;

  self->proof = *order;
  for (int i = 0; i < MAX_PROOFS && wf_variant_result_passes (answer->result); i++)
    if (i < MIN_PROOFS || g_get_monotonic_time () < end_us)
      check (self, order, answer);
}

/* Records the footprint, and poisons the output. If the original then fails its own check, the
 * poison was not harmless and is removed again. */
static void
record (Replayer *self, const WfOrder *order, WfAnswer *answer)
{
  WfResident *recorder = load (self, order->path, answer);
  WfAnswer poisoned = { 0 };

  if (recorder == NULL)
    return;
  self->is_dirty = TRUE;
  self->footprint = wf_footprint_new (self->arena, recorder, &order->launch);
  if (self->footprint == NULL)
    {
      fail (answer, WF_VARIANT_REFUSED, "the driver does not launch it");
      return;
    }
  answer->footprint = wf_footprint_poison (self->footprint);
  check (self, &self->proof, &poisoned);
  if (wf_variant_result_passes (poisoned.result))
    return;
  wf_footprint_cure (self->footprint);
  answer->fails_poisoned = TRUE;
}

static void
time_launch (Replayer *self, const WfOrder *order, WfAnswer *answer)
{
  const WfResident *resident = find_resident (self, order->path, answer);

  if (resident == NULL)
    return;
  if (self->is_dirty)
    wf_arena_restore_all (self->arena, resident);
  self->is_dirty = FALSE;
  for (int i = order->rehearses ? 0 : 1; i < 2; i++)
    {
      if (order->warmth != WF_WARMTH_REPEATED)
        wf_arena_restore_written (self->arena, resident);
      if (i == 1
          && (order->warmth == WF_WARMTH_OTHERS_READS || order->warmth == WF_WARMTH_OTHERS_WRITES))
        wf_arena_evict (self->arena, order->warmth == WF_WARMTH_OTHERS_WRITES);
      answer->ns = wf_arena_run (self->arena, resident, &order->launch);
    }
  if (answer->ns == WF_UNKNOWN)
    fail (answer, WF_VARIANT_REFUSED, "the driver does not launch it");
}

static void
audit (Replayer *self, const WfOrder *order, WfAnswer *answer)
{
  const char *difference = wf_footprint_audit (self->footprint, &order->launch);

  self->is_dirty = TRUE;
  if (difference == NULL)
    return;
  fail (answer, WF_VARIANT_DIFFERS, difference);
  answer->is_unsteady = wf_footprint_audit (self->footprint, &self->proof.launch) != NULL;
}

static void
watch (Replayer *self, const WfOrder *order, WfAnswer *answer)
{
  answer->is_shared = self->machine->is_shared (self->machine);
}

void
wf_replayer_serve (int fd, const char *name, WfMachineOpenFunc open_machine)
{
  static void (*const handlers[]) (Replayer *, const WfOrder *, WfAnswer *) = {
    [WF_ORDER_OPEN] = open_capture, [WF_ORDER_PROVE] = prove,      [WF_ORDER_RECORD] = record,
    [WF_ORDER_CHECK] = check,       [WF_ORDER_TIME] = time_launch, [WF_ORDER_AUDIT] = audit,
    [WF_ORDER_WATCH] = watch,
  };
  g_autoptr (GHashTable) residents
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)wf_resident_free);
  Replayer self = { name, open_machine, .residents = residents };
  WfOrder order;

  while (recv (fd, &order, sizeof order, 0) == sizeof order && order.kind <= WF_ORDER_WATCH)
    {
      WfAnswer answer = { 0 };

      handlers[order.kind](&self, &order, &answer);
      if (self.machine != NULL && self.machine->error != NULL)
        {
          fail (&answer, WF_VARIANT_FAULTED, self.machine->error->message);
          answer.is_last = TRUE;
        }
      if (send (fd, &answer, sizeof answer, MSG_NOSIGNAL) != sizeof answer || answer.is_last)
        break;
    }
  g_clear_pointer (&self.footprint, wf_footprint_free);
  g_clear_pointer (&self.arena, wf_arena_free);
  g_clear_pointer (&self.layout, wf_layout_free);
  g_clear_pointer (&self.capture, wf_capture_free);
  g_free (self.varies);
}
