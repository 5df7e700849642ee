#include "replay/wf-references.h"

#include "base/wf-statistics.h"

#include <math.h>

#define N_TIMINGS 5
#define THREADS 256

/* A thread of the copy moves this many words of 16 bytes. */
#define WORDS_PER_THREAD 2

/* A longer copy than this many times L2 is as fast for each byte, so its time is scaled. */
#define MAX_COPY_CACHES 2

#define UNIT_BLOCKS_PER_SM 16
#define UNIT_TURNS 8
#define N_CHAINS 8

#define HEAD                                                                                       \
  ".version 6.0\n.target sm_50\n.address_size 64\n"                                                \
  ".visible .entry %s (.param .u64 to, .param .u64 from, .param .u64 count)\n{\n"

static const char copy_body[]
    = ".reg .pred p<2>; .reg .b32 t, w<8>; .reg .b64 i, n, a;\n"
      "mov.u32 t, %ctaid.x; mul.wide.u32 i, t, 512; mov.u32 t, %tid.x; cvt.u64.u32 a, t;\n"
      "add.u64 i, i, a; ld.param.u64 n, [count];\n"
      "setp.lt.u64 p0, i, n; add.u64 a, i, 256; setp.lt.u64 p1, a, n;\n"
      "ld.param.u64 a, [from]; mad.lo.u64 a, i, 16, a;\n"
      "@p0 ld.global.v4.b32 {w0, w1, w2, w3}, [a];\n"
      "@p1 ld.global.v4.b32 {w4, w5, w6, w7}, [a+4096];\n"
      "ld.param.u64 a, [to]; mad.lo.u64 a, i, 16, a;\n"
      "@p0 st.global.v4.b32 [a], {w0, w1, w2, w3};\n"
      "@p1 st.global.v4.b32 [a+4096], {w4, w5, w6, w7};\n";

/* For each unit, the type of a chain's register x, and the instruction that it repeats. In shared
 * memory, each lane has a word that holds its own address. */
static const struct
{
  const char *type, *opcode, *operands;
} chains[WF_N_SM_UNITS] = {
  [WF_SM_UNIT_ISSUE] = { "f32", "fma.rn.f32", "x, x, x, 0f3F000000" },
  [WF_SM_UNIT_DOUBLE] = { "f64", "fma.rn.f64", "x, x, x, 0d3FE0000000000000" },
  [WF_SM_UNIT_SPECIAL] = { "f32", "ex2.approx.ftz.f32", "x, x" },
  [WF_SM_UNIT_SHARED] = { "b32", "ld.volatile.shared.b32", "x, [x]" },
};

/* The chains' results are stored to an address that is never given, so that they are not dead. */
static char *
dup_unit_body (WfSmUnit unit)
{
  const char *type = chains[unit].type;
  g_auto (GStrv) parts = g_strsplit (chains[unit].operands, "x", -1);
  GString *body = g_string_new (NULL);

  g_string_printf (body,
                   ".shared .align 4 .b8 words[128]; .reg .pred p; .reg .b32 t, row;\n"
                   ".reg .b64 n, a; .reg .%s x<%d>;\n"
                   "mov.u32 t, %%laneid; mov.u32 row, words; mad.lo.u32 row, t, 4, row;\n"
                   "st.volatile.shared.b32 [row], row;\n",
                   type, N_CHAINS);
  for (int i = 0; i < N_CHAINS; i++)
    if (unit == WF_SM_UNIT_SHARED)
      g_string_append_printf (body, "mov.b32 x%d, row;\n", i);
    else
      g_string_append_printf (body, "add.u32 t, t, 1; cvt.rn.%s.u32 x%d, t;\n", type, i);
  g_string_append (body, "ld.param.u64 n, [count];\nTURN:\n");
  for (int i = 0; i < WF_REFERENCE_UNROLLING; i++)
    {
      const char name[] = { 'x', (char)('0' + i % N_CHAINS), '\0' };
      g_autofree char *operands = g_strjoinv (name, parts);

      g_string_append_printf (body, "%s %s;\n", chains[unit].opcode, operands);
    }
  g_string_append (body, "sub.u64 n, n, 1; setp.ne.u64 p, n, 0; @p bra TURN;\n"
                         "ld.param.u64 a, [to]; setp.ne.u64 p, a, 0;\n");
  for (int i = 0; i < N_CHAINS; i++)
    g_string_append_printf (body, "@p st.volatile.global.%s [a], x%d;\n", type, i);
  return g_string_free (body, FALSE);
}

static WfDeviceKernel *
load (WfReplayBackend *backend, const char *name, const char *body)
{
  char *ptx = g_strdup_printf (HEAD "%sret;\n}\n", name, body);
  g_autoptr (GBytes) image = g_bytes_new_take (ptx, strlen (ptx) + 1);
  g_autoptr (GError) error = NULL;

  return backend->load (backend, image, name, &error);
}

/* The first run only warms up. */
static gint64
time_kernel (WfArena *arena, WfDeviceKernel *kernel, WfShape grid, WfShape block,
             WfReferenceParameters parameters, WfL2State l2_state)
{
  const WfDeviceLaunch launch = { grid, block, .carveout_percent = WF_UNKNOWN,
                                  .parameters = (const char *)&parameters, sizeof parameters };
  double ns[1 + N_TIMINGS];

  for (int i = 0; i <= N_TIMINGS && kernel != NULL; i++)
    {
      wf_arena_evict (arena, l2_state);
      ns[i] = (double)arena->backend->run (arena->backend, kernel, &launch);
    }
  return kernel != NULL ? (gint64)wf_median (ns + 1, N_TIMINGS) : WF_UNKNOWN;
}

gint64
wf_references_time_empty (WfArena *arena, const WfTrialLaunch *launch)
{
  return time_kernel (arena, load (arena->backend, WF_REFERENCE_EMPTY, ""), launch->grid,
                      launch->block, (WfReferenceParameters){ 0 }, WF_L2_REPEATED);
}

/* A launch that mostly overwrites its input is compared with a copy in place, so that both need as
 * much of the cache. */
gint64
wf_references_time_copy (WfArena *arena, guint64 moved_bytes, guint64 touched_bytes,
                         WfL2State l2_state)
{
  WfReplayBackend *backend = arena->backend;
  const guint64 count = MAX (MIN (moved_bytes / 2, MAX_COPY_CACHES * backend->cache_bytes) / 16, 1);
  const guint64 from = backend->allocate (backend, 16 * count);
  const guint64 to
      = 4 * touched_bytes < 3 * moved_bytes ? from : backend->allocate (backend, 16 * count);
  const WfShape grid = { (int)((count - 1) / WORDS_PER_THREAD / THREADS + 1), 1, 1 };
  const gint64 ns = from != 0 && to != 0
                        ? time_kernel (arena, load (backend, WF_REFERENCE_COPY, copy_body), grid,
                                       (WfShape){ THREADS, 1, 1 },
                                       (WfReferenceParameters){ to, from, count }, l2_state)
                        : WF_UNKNOWN;

  return ns > 0 ? (gint64)((double)ns * fmax ((double)moved_bytes / (32 * (double)count), 1))
                : WF_UNKNOWN;
}

double
wf_references_find_rate (WfArena *arena, WfSmUnit unit)
{
  g_autofree char *name = g_strdup_printf (WF_REFERENCE_UNIT "%d", unit);
  g_autofree char *body = dup_unit_body (unit);
  const int blocks = UNIT_BLOCKS_PER_SM * arena->backend->sm_count;
  const gint64 ns = time_kernel (arena, load (arena->backend, name, body),
                                 (WfShape){ blocks, 1, 1 }, (WfShape){ THREADS, 1, 1 },
                                 (WfReferenceParameters){ .count = UNIT_TURNS }, WF_L2_REPEATED);

  return ns > 0 ? (double)blocks * THREADS / WF_WARP_SIZE * UNIT_TURNS * WF_REFERENCE_UNROLLING
                      / (double)ns
                : NAN;
}
