/* The probe kernels, written as PTX so that the driver can compile them without a toolkit. */

#include "probe/wf-ptx.h"

/* A spinning thread that sees time jump by this much was preempted. */
#define PREEMPTION_NS 100000

/* A probe keeps this many more live values than its register cap, so that the assembler uses every
 * register allowed. */
#define SURPLUS_VALUES 8

#define COUNTER(member) ((int)G_STRUCT_OFFSET (WfProbeCounters, member))
#define SLOT(member) ((int)G_STRUCT_OFFSET (WfSlot, member))
#define ARGUMENT(member) ((int)G_STRUCT_OFFSET (WfPtxArguments, member))

WfPtxKernel
wf_ptx_kernel_for (const WfProbe *probe)
{
  const WfDemand *demand = &probe->demand;
  WfPtxKernel kernel = {
    .registers = demand->registers,
    .barriers = demand->barriers,
    .static_smem = demand->static_smem,
    .required = demand->required_shape,
    .needs_own_target = demand->large_static_smem && demand->static_smem > WF_PROBE_MAX_STATIC_SMEM,
    .workload = probe->workload,
    .operations = probe->operations,
  };

  if (kernel.required.x == 0 && demand->required_threads > 0)
    kernel.required = (WfShape){ demand->required_threads, 1, 1 };
  /* PTX does not allow .maxntid beside .reqntid. */
  if (kernel.required.x == 0)
    kernel.max_threads = demand->max_threads;
  return kernel;
}

/* PTX for a plain target compiles for any later device, so sm_50 and, for clusters, sm_90 cover
 * them all. A device's own target, such as sm_90a, needs the PTX version that came with its
 * driver. */
static void
append_target (GString *out, gboolean own, int cc, int cuda_version)
{
  const int major = cuda_version / 1000, minor = cuda_version % 1000 / 10;

  if (own)
    g_string_append_printf (out, ".version %d.%d\n.target sm_%da\n", major - 4,
                            major == 12 && minor >= 6 ? minor - 1 : minor, cc);
  else
    g_string_append_printf (out, ".version 7.8\n.target sm_%d\n", cc >= 90 ? 90 : 50);
  g_string_append (out, ".address_size 64\n");
}

static void
append_opening (GString *out, const WfPtxKernel *kernel)
{
  g_string_append_printf (out, "\n.visible .entry %s (.param .align 8 .b8 args[%d])\n.maxnreg %d\n",
                          WF_PTX_ENTRY, (int)sizeof (WfPtxArguments), kernel->registers);
  if (kernel->required.x > 0)
    g_string_append_printf (out, ".reqntid %d, %d, %d\n", kernel->required.x,
                            MAX (kernel->required.y, 1), MAX (kernel->required.z, 1));
  if (kernel->max_threads > 0)
    g_string_append_printf (out, ".maxntid %d, 1, 1\n", kernel->max_threads);

  g_string_append_printf (out,
                          "{\n"
                          "  .reg .pred %%p, %%follower, %%first_lane;\n"
                          "  .reg .b32 %%a, %%b, %%sm, %%done, %%at, %%step, %%limit, %%v<%d>;\n"
                          "  .reg .b64 %%counters, %%slot, %%hold, %%first, %%arrival, %%then;\n"
                          "  .reg .b64 %%x, %%y, %%buffer;\n",
                          kernel->registers + SURPLUS_VALUES);
  if (kernel->static_smem > 0)
    g_string_append_printf (out, "  .shared .align 1 .b8 tile[%d];\n", kernel->static_smem);
  g_string_append_printf (out,
                          "  ld.param.u64 %%counters, [args+%d];\n"
                          "  ld.param.u32 %%hold, [args+%d];\n"
                          "  mov.u32 %%a, %%tid.x;\n"
                          "  mov.u32 %%b, %%tid.y;\n"
                          "  or.b32 %%a, %%a, %%b;\n"
                          "  mov.u32 %%b, %%tid.z;\n"
                          "  or.b32 %%a, %%a, %%b;\n"
                          "  setp.ne.u32 %%follower, %%a, 0;\n",
                          ARGUMENT (counters), ARGUMENT (hold_clocks));
}

/* Emits code that stores the current clock in %arrival, and the clock of the first arrival on this
 * SM in %first. */
static void
append_arrival (GString *out, const char *guard)
{
  g_string_append_printf (out,
                          "  mov.u32 %%sm, %%smid;\n"
                          "  and.b32 %%a, %%sm, %d;\n"
                          "  mad.wide.u32 %%slot, %%a, %d, %%counters;\n"
                          "  mov.u64 %%arrival, %%clock64;\n"
                          "  mov.u64 %%first, 0;\n"
                          "  %satom.global.cas.b64 %%first, [%%slot], 0, %%arrival;\n"
                          "  setp.eq.u64 %%p, %%first, 0;\n"
                          "  selp.b64 %%first, %%arrival, %%first, %%p;\n",
                          WF_N_SLOTS - 1, (int)sizeof (WfSlot), guard);
}

/* The first block on an SM starts a waiting period, the hold. Blocks that arrive early enough count
 * themselves and spin until it ends, so all that are counted were resident together. Later blocks
 * exit at once. One thread of each block spins, and the others wait at the barrier, so that no warp
 * gives up its registers early. */
static void
append_count (GString *out)
{
  g_string_append (out, "  @%follower bra WAIT;\n"
                        "  mov.u64 %then, %globaltimer;\n");
  append_arrival (out, "");
  g_string_append_printf (out,
                          "  sub.s64 %%x, %%arrival, %%first;\n"
                          "  max.s64 %%x, %%x, 0;\n"
                          "  shr.u64 %%y, %%hold, 2;\n"
                          "  sub.s64 %%y, %%hold, %%y;\n"
                          "  setp.ge.s64 %%p, %%x, %%y;\n"
                          "  @%%p bra WAIT;\n"
                          "  cvt.u32.u64 %%a, %%x;\n"
                          "  red.global.add.u32 [%%slot+%d], 1;\n"
                          "  red.global.max.u32 [%%slot+%d], %%a;\n"
                          /* The clocks that are left, and no more than one hold in any case. */
                          "  sub.s64 %%hold, %%hold, %%x;\n"
                          "SPIN:\n"
                          /* Waiting for this load keeps the spinners from starving one another. */
                          "  ld.volatile.global.u32 %%b, [%%slot+%d];\n"
                          "  setp.eq.u32 %%p, %%b, %u;\n"
                          "  @%%p bra WAIT;\n"
                          "  mov.u64 %%x, %%clock64;\n"
                          "  sub.s64 %%x, %%x, %%arrival;\n"
                          "  mov.u64 %%first, %%globaltimer;\n"
                          "  sub.s64 %%y, %%first, %%then;\n"
                          "  mov.u64 %%then, %%first;\n"
                          "  setp.gt.u64 %%p, %%y, %d;\n"
                          "  mov.u32 %%a, %%smid;\n"
                          "  setp.ne.or.u32 %%p, %%a, %%sm, %%p;\n"
                          "  @%%p red.global.max.u32 [%%slot+%d], %u;\n"
                          "  setp.lt.u64 %%p, %%x, %%hold;\n"
                          "  @%%p bra SPIN;\n"
                          "WAIT:\n"
                          "  barrier.sync 0;\n",

                          SLOT (blocks), SLOT (last_clocks), SLOT (last_clocks), WF_SLOT_PREEMPTED,
                          PREEMPTION_NS, SLOT (last_clocks), WF_SLOT_PREEMPTED);
}

static void
append_dead_end (GString *out)
{
  g_string_append_printf (out,
                          "  ld.param.u32 %%a, [args+%d];\n"
                          "  setp.eq.u32 %%p, %%a, 0;\n"
                          "  @%%p ret;\n",
                          ARGUMENT (never));
}

/* Code that never runs, but makes the kernel own its registers, barriers and shared memory. */
static void
append_ballast (GString *out, const WfPtxKernel *kernel)
{
  const int n_values = kernel->registers + SURPLUS_VALUES;

  append_dead_end (out);
  if (kernel->barriers > 1)
    g_string_append_printf (out, "  barrier.sync %d;\n", kernel->barriers - 1);
  if (kernel->static_smem > 0)
    g_string_append (out, "  st.volatile.shared.u8 [tile], %a;\n");
  for (int i = 0; i < n_values; i++)
    g_string_append_printf (out, "  ld.volatile.global.u32 %%v%d, [%%counters+%d];\n", i, 4 * i);
  for (int i = 0; i < n_values; i++)
    g_string_append_printf (out, "  st.volatile.global.u32 [%%counters+%d], %%v%d;\n", 4 * i, i);
}

/* Each warp reads whole lines of its own, and the grid sweeps through the buffer. The loads of an
 * iteration are independent, and the next iteration waits for all of them. */
static void
append_loads (GString *out, int operations)
{
  const int row_bytes = WF_WARP_SIZE * WF_PROBE_LOAD_BYTES;

  g_string_append_printf (out,
                          "  ld.param.u64 %%buffer, [args+%d];\n"
                          "  ld.param.u32 %%at, [args+%d];\n"
                          "  ld.param.u32 %%limit, [args+%d];\n"
                          "  mov.u32 %%step, %%ntid.x;\n"
                          "  mov.u32 %%a, %%ctaid.x;\n"
                          "  mov.u32 %%b, %%tid.x;\n"
                          "  mad.lo.u32 %%a, %%a, %%step, %%b;\n"
                          "  and.b32 %%b, %%a, 31;\n"
                          "  shr.u32 %%a, %%a, 5;\n"
                          "  mad.lo.u32 %%at, %%a, %d, %%at;\n"
                          "  mad.lo.u32 %%at, %%b, %d, %%at;\n"
                          "  mov.u32 %%a, %%nctaid.x;\n"
                          "  mul.lo.u32 %%step, %%step, %%a;\n"
                          "  mul.lo.u32 %%step, %%step, %d;\n"
                          "  mov.u32 %%b, 0;\n"
                          "LOOP:\n"
                          "  .pragma \"nounroll\";\n"
                          "  cvt.u64.u32 %%x, %%at;\n"
                          "  add.u64 %%x, %%x, %%buffer;\n"
                          "  add.u32 %%at, %%at, %%step;\n"
                          "  setp.ge.u32 %%p, %%at, %%limit;\n"
                          "  @%%p sub.u32 %%at, %%at, %%limit;\n",
                          ARGUMENT (buffer), ARGUMENT (offset), ARGUMENT (limit),
                          operations * row_bytes, WF_PROBE_LOAD_BYTES,
                          operations * WF_PROBE_LOAD_BYTES);
  for (int i = 0; i < operations; i++)
    g_string_append_printf (out, "  ld.global.cg.u32 %%v%d, [%%x+%d];\n", i, i * row_bytes);
  for (int i = 0; i < operations; i++)
    g_string_append_printf (out, "  xor.b32 %%b, %%b, %%v%d;\n", i);
}

/* Independent chains of x = 0.5 x + b, each from a start of its own. */
static void
append_fmas (GString *out, int operations)
{
  g_string_append (out, "  mov.u32 %a, %tid.x;\n"
                        "  cvt.rn.f32.u32 %b, %a;\n");
  for (int i = 0; i < operations; i++)
    g_string_append_printf (out, "  add.rn.f32 %%v%d, %%b, %d.25;\n", i, i);
  g_string_append (out, "LOOP:\n"
                        "  .pragma \"nounroll\";\n");
  for (int i = 0; i < WF_PROBE_FMAS; i++)
    g_string_append_printf (out, "  fma.rn.f32 %%v%d, %%v%d, 0.5, %%b;\n", i % operations,
                            i % operations);
}

/* All warps of an SM work until the same moment, and then report how far they got. With a fixed
 * amount of work, the warps that the scheduler favours would end early, and leave the rest at a
 * lower occupancy. The kernel times itself, because events would also count another process's time
 * slice. */
static void
append_workload (GString *out, const WfPtxKernel *kernel)
{
  g_string_append_printf (out,
                          "  ret;\n"
                          "WORK:\n"
                          "  mov.u32 %%a, %%laneid;\n"
                          "  setp.eq.u32 %%first_lane, %%a, 0;\n"
                          "  mov.u64 %%x, %%globaltimer;\n"
                          "  not.b64 %%x, %%x;\n"
                          "  @!%%follower red.global.max.u64 [%%counters+%d], %%x;\n"
                          "  ld.param.u32 %%hold, [args+%d];\n"
                          "  mov.u32 %%done, 0;\n",
                          COUNTER (inverted_start_ns), ARGUMENT (work_clocks));
  append_arrival (out, "@%first_lane ");
  g_string_append (out, "  mov.b64 {%a, %b}, %first;\n"
                        "  shfl.sync.idx.b32 %a, %a, 0, 31, -1;\n"
                        "  shfl.sync.idx.b32 %b, %b, 0, 31, -1;\n"
                        "  mov.b64 %first, {%a, %b};\n");
  if (kernel->workload == WF_WORKLOAD_MEMORY)
    append_loads (out, kernel->operations);
  else
    append_fmas (out, kernel->operations);

  g_string_append_printf (out,
                          "  add.u32 %%done, %%done, 1;\n"
                          "  mov.u64 %%x, %%clock64;\n"
                          "  sub.s64 %%x, %%x, %%first;\n"
                          "  setp.lt.u64 %%p, %%x, %%hold;\n"
                          "  @%%p bra LOOP;\n"
                          "  cvt.u64.u32 %%x, %%done;\n"
                          "  barrier.sync 0;\n"
                          "  mov.u64 %%y, %%globaltimer;\n"
                          "  @!%%follower red.global.max.u64 [%%counters+%d], %%y;\n"
                          "  @%%first_lane red.global.add.u64 [%%counters+%d], %%x;\n"
                          "  @%%first_lane red.global.max.u64 [%%counters+%d], %%x;\n",
                          COUNTER (end_ns), COUNTER (warp_iterations), COUNTER (most_iterations));

  append_dead_end (out);
  for (int i = 0; i < kernel->operations && kernel->workload == WF_WORKLOAD_ARITHMETIC; i++)
    g_string_append_printf (out, "  xor.b32 %%b, %%b, %%v%d;\n", i);
  g_string_append (out, "  st.global.u32 [%counters], %b;\n");
}

char *
wf_ptx_dup_module (const WfPtxKernel *kernel, int cc, int cuda_version)
{
  GString *out = g_string_new (NULL);

  append_target (out, kernel->needs_own_target, cc, cuda_version);
  append_opening (out, kernel);
  if (kernel->operations > 0)
    g_string_append (out, "  setp.eq.u64 %p, %hold, 0;\n"
                          "  @%p bra WORK;\n");
  append_count (out);
  if (kernel->operations > 0)
    append_workload (out, kernel);
  else
    append_ballast (out, kernel);
  g_string_append (out, "  ret;\n}\n");
  return g_string_free (out, FALSE);
}
