#include "replay/wf-tools.h"

#include "base/wf-statistics.h"

#define DIGEST_THREADS 1024
#define MAX_RANGES 65536

/* The GPU is kept busy while a timed launch is enqueued, so that the host's delays do not count. */
#define FIRST_HOLD_NS 40000
#define MAX_HOLD_NS 640000

#define N_CALIBRATIONS 21

/* The time that a trace shows for an almost empty kernel on an H100. Whatever events measure beyond
 * it for such a kernel is their own overhead. */
#define EMPTY_KERNEL_NS 900

/* The driver switches between processes every millisecond or two. So a kernel that spins for
 * SENSING_NS on a shared GPU sees a pause longer than SHARED_GAP_NS. */
#define SENSING_NS 20000000
#define SHARED_GAP_NS 300000

/* digest: each block adds up a hash of every word of its range and that word's place.
 * hold: spins for a time, and leaves the longest pause that it saw. */
static const char ptx[]
    = ".version 6.0\n.target sm_50\n.address_size 64\n"
      ".visible .entry digest (.param .u64 table, .param .u64 digests)\n"
      "{\n"
      "  .reg .pred p, wide;\n"
      "  .reg .b32 t;\n"
      "  .reg .b64 row, block, start, length, unit, i, step, a, x, y, sum;\n"
      "  mov.u32 t, %ctaid.x; cvt.u64.u32 block, t;\n"
      "  ld.param.u64 row, [table]; mad.lo.u64 row, block, 24, row;\n"
      "  ld.global.u64 start, [row]; ld.global.u64 length, [row+8]; ld.global.u64 unit, [row+16];\n"
      "  setp.eq.u64 wide, unit, 8;\n"
      "  mov.u32 t, %tid.x; cvt.u64.u32 i, t; mul.lo.u64 i, i, unit;\n"
      "  mov.u32 t, %ntid.x; cvt.u64.u32 step, t; mul.lo.u64 step, step, unit;\n"
      "  mov.b64 sum, 0;\n"
      "NEXT:\n"
      "  setp.ge.u64 p, i, length; @p bra DONE;\n"
      "  add.u64 a, start, i;\n"
      "  @wide ld.global.u64 x, [a];\n"
      "  @!wide ld.global.u8 x, [a];\n"
      "  add.u64 i, i, step;\n"
      "  mul.lo.u64 y, i, 0x9E3779B97F4A7C15; shr.u64 a, y, 29; xor.b64 y, y, a; xor.b64 x, x, y;\n"
      "  shr.u64 y, x, 32; xor.b64 x, x, y; mul.lo.u64 x, x, 0xBF58476D1CE4E5B9;\n"
      "  shr.u64 y, x, 29; xor.b64 x, x, y; mul.lo.u64 x, x, 0x94D049BB133111EB;\n"
      "  shr.u64 y, x, 32; xor.b64 x, x, y; add.u64 sum, sum, x;\n"
      "  bra NEXT;\n"
      "DONE:\n"
      "  ld.param.u64 a, [digests]; mad.lo.u64 a, block, 8, a;\n"
      "  red.global.add.u64 [a], sum;\n"
      "  ret;\n"
      "}\n"
      ".visible .entry hold (.param .u64 ns, .param .u64 pause)\n"
      "{\n"
      "  .reg .pred p;\n"
      "  .reg .b64 end, last, now, gap, longest;\n"
      "  mov.u64 last, %globaltimer;\n"
      "  ld.param.u64 end, [ns]; add.u64 end, end, last;\n"
      "  mov.b64 longest, 0;\n"
      "SPIN:\n"
      "  mov.u64 now, %globaltimer;\n"
      "  sub.u64 gap, now, last; max.s64 longest, longest, gap; mov.b64 last, now;\n"
      "  setp.lt.u64 p, now, end; @p bra SPIN;\n"
      "  ld.param.u64 gap, [pause]; st.global.u64 [gap], longest;\n"
      "  ret;\n"
      "}\n";

#define TRY(call) (*error == NULL && wf_driver_check (wf_driver.call, error))

static gboolean
launch (CUfunction function, guint blocks, guint threads, guint64 first, guint64 second,
        GError **error)
{
  const CUlaunchConfig config = { blocks, 1, 1, threads, 1, 1 };
  gpointer parameters[] = { &first, &second };

  return TRY (launch (&config, function, parameters, NULL));
}

gboolean
wf_tools_init (WfTools *self, GError **error)
{
  double empty_ns[N_CALIBRATIONS];
  CUmodule module;

  *self = (WfTools){ .hold_ns = FIRST_HOLD_NS };
  if (!TRY (load_module (&module, ptx)) || !TRY (get_function (&self->digest, module, "digest"))
      || !TRY (get_function (&self->hold, module, "hold"))
      || !TRY (allocate (&self->table, MAX_RANGES * sizeof (WfDeviceRange)))
      || !TRY (allocate (&self->digests, MAX_RANGES * sizeof (guint64)))
      || !TRY (create_event (&self->start, 0)) || !TRY (create_event (&self->end, 0)))
    return FALSE;
  for (int i = 0; i < N_CALIBRATIONS; i++)
    {
      wf_tools_start_watch (self, error);
      launch (self->hold, 1, 1, 0, self->digests, error);
      empty_ns[i] = wf_tools_stop_watch (self, error);
    }
  self->overhead_ns = wf_median (empty_ns, N_CALIBRATIONS) - EMPTY_KERNEL_NS;
  return *error == NULL;
}

void
wf_tools_digest (const WfTools *self, const WfDeviceRange *ranges, guint n_ranges, guint64 *out,
                 GError **error)
{
  for (guint done = 0, n; done < n_ranges; done += n)
    {
      n = MIN (n_ranges - done, MAX_RANGES);
      if (!TRY (write (self->table, ranges + done, n * sizeof *ranges))
          || !TRY (fill (self->digests, 0, n * sizeof *out, NULL))
          || !launch (self->digest, n, DIGEST_THREADS, self->table, self->digests, error)
          || !TRY (read (out + done, self->digests, n * sizeof *out)))
        return;
    }
}

void
wf_tools_start_watch (const WfTools *self, GError **error)
{
  if (launch (self->hold, 1, 1, self->hold_ns, self->digests, error))
    (void)TRY (record_event (self->start, NULL));
}

double
wf_tools_stop_watch (WfTools *self, GError **error)
{
  float ms = 0;

  if (!TRY (record_event (self->end, NULL)))
    return 0;
  /* If the start event has already passed, the hold ended before the launch was enqueued, and this
   * time may include the host's delay. The next hold is made longer, and the callers' medians
   * absorb the one bad time. */
  if (wf_driver.query_event (self->start) == CUDA_SUCCESS)
    self->hold_ns = MIN (2 * self->hold_ns, MAX_HOLD_NS);
  else
    self->hold_ns = MAX (self->hold_ns - self->hold_ns / 8, FIRST_HOLD_NS);
  if (!TRY (wait_for_event (self->end)) || !TRY (get_elapsed_time (&ms, self->start, self->end)))
    return 0;
  return ms * 1e6 - self->overhead_ns;
}

gboolean
wf_tools_sense_sharing (const WfTools *self, GError **error)
{
  guint64 pause_ns = 0;

  return launch (self->hold, 1, 1, SENSING_NS, self->digests, error)
         && TRY (read (&pause_ns, self->digests, sizeof pause_ns)) && pause_ns > SHARED_GAP_NS;
}
