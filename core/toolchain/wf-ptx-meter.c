#include "toolchain/wf-ptx-meter.h"

#include "toolchain/ptx/wf-ptx-access.h"
#include "toolchain/ptx/wf-ptx-opcode.h"
#include "toolchain/ptx/wf-ptx-rewriter.h"
#include "toolchain/ptx/wf-shared-arrays.h"
#include "toolchain/wf-ptx-text.h"

/* An exact division or square root compiles to about this many instructions. */
#define DIVISION_COST 8

/* warpfit_place gives the warp's number in the sample, or -1, and warpfit_fetch counts the sectors
 * of a request. warpfit_turns gives the number of distinct words that a request has in the bank of
 * this thread. Both find the distinct values one by one, as `match` would need PTX for sm_70. */
#define HELPERS                                                                                    \
  "\n.visible .global .align 8 .b8 " WF_METER_VARIABLE "[%1$zu];\n"                                \
  ".func (.reg .b32 place) warpfit_place ()\n"                                                     \
  "{\n"                                                                                            \
  "  .reg .pred p; .reg .b32 a, b, c, thread; .reg .b64 warp, rest;\n"                             \
  "  mov.u32 a, %%tid.z; mov.u32 b, %%ntid.y; mov.u32 c, %%tid.y; mad.lo.u32 a, a, b, c;\n"        \
  "  mov.u32 c, %%ntid.x; mul.lo.u32 b, b, c; mov.u32 thread, %%tid.x;\n"                          \
  "  mad.lo.u32 thread, a, c, thread; shr.u32 thread, thread, 5;\n"                                \
  "  mov.u32 c, %%ntid.z; mad.lo.u32 b, b, c, 31; shr.u32 b, b, 5; cvt.u64.u32 rest, b;\n"         \
  "  mov.u32 a, %%ctaid.z; mov.u32 b, %%nctaid.y; mov.u32 c, %%ctaid.y; mad.lo.u32 a, a, b, c;\n"  \
  "  mov.u32 c, %%ctaid.x; cvt.u64.u32 warp, c; mov.u32 b, %%nctaid.x;\n"                          \
  "  mad.wide.u32 warp, a, b, warp; mul.lo.u64 warp, warp, rest;\n"                                \
  "  cvt.u64.u32 rest, thread; add.u64 warp, warp, rest;\n"                                        \
  "  rem.u64 rest, warp, %2$" G_GINT64_FORMAT "; setp.eq.u64 p, rest, 0;\n"                        \
  "  div.u64 warp, warp, %2$" G_GINT64_FORMAT "; cvt.u32.u64 a, warp; selp.b32 place, a, -1, p;\n" \
  "  ret;\n"                                                                                       \
  "}\n"                                                                                            \
  ".func (.reg .b64 turns) warpfit_turns (.reg .b64 address)\n"                                    \
  "{\n"                                                                                            \
  "  .reg .pred p; .reg .b32 all, left, word, t;\n"                                                \
  "  activemask.b32 all; mov.b32 left, all; mov.b64 turns, 0;\n"                                   \
  "  cvt.u32.u64 word, address; shr.u32 word, word, 2;\n"                                          \
  "NEXT:\n"                                                                                        \
  "  bfind.u32 t, left; shfl.sync.idx.b32 t, word, t, 31, all; xor.b32 t, t, word;\n"              \
  "  { .reg .b32 u; and.b32 u, t, 31; setp.eq.b32 p, u, 0; @p add.u64 turns, turns, 1; }\n"        \
  "  setp.ne.b32 p, t, 0; vote.sync.ballot.b32 t, p, all; and.b32 left, left, t;\n"                \
  "  setp.ne.b32 p, left, 0; @p bra NEXT;\n"                                                       \
  "  ret;\n"                                                                                       \
  "}\n"                                                                                            \
  ".func warpfit_fetch (.reg .b64 address, .reg .b32 bytes, .reg .b32 line)\n"                     \
  "{\n"                                                                                            \
  "  .reg .pred p; .reg .b32 all, left, sector, first, t, n; .reg .b64 a, count;\n"                \
  "  activemask.b32 all; mov.b32 left, all; mov.b32 n, 0;\n"                                       \
  "  shr.u64 a, address, 5; cvt.u32.u64 sector, a;\n"                                              \
  "NEXT:\n"                                                                                        \
  "  bfind.u32 first, left; shfl.sync.idx.b32 t, sector, first, 31, all;\n"                        \
  "  setp.ne.b32 p, t, sector; vote.sync.ballot.b32 t, p, all; and.b32 left, left, t;\n"           \
  "  add.u32 n, n, 1; setp.ne.b32 p, left, 0; @p bra NEXT;\n"                                      \
  "  mov.u32 t, %%laneid; setp.eq.b32 p, t, first;\n"                                              \
  "  mov.u64 a, " WF_METER_VARIABLE "; mad.wide.u32 a, line, 16, a;\n"                             \
  "  cvt.u64.u32 count, n; @p red.global.add.u64 [a], count;\n"                                    \
  "  popc.b32 t, all; mad.lo.u32 t, t, bytes, 31; shr.u32 t, t, 5; min.u32 t, t, n;\n"             \
  "  cvt.u64.u32 count, t; @p red.global.add.u64 [a+8], count;\n"                                  \
  "  ret;\n"                                                                                       \
  "}\n"

/* Each function counts in registers, and adds them to its thread's counts as it ends. */
#define START                                                                                      \
  "\n\t.reg .b32 warpfit_w; .reg .pred warpfit_on; .reg .b64 warpfit_n<%d>;\n"                     \
  "\tcall (warpfit_w), warpfit_place, (); setp.ge.s32 warpfit_on, warpfit_w, 0;\n\t"

/* Adds what the instruction @word asks of each unit to @costs. ptxas folds moves, changes of width
 * and parameters into other instructions, so those cost nothing. */
static void
find_costs (WfToken word, int *costs)
{
  static const char *const special[]
      = { "sin", "cos", "ex2", "lg2", "tanh", "rsqrt", "rcp", "sqrt", "div", "rem", NULL };
  static const char *const arithmetic[]
      = { "add", "sub", "mul", "fma", "mad", "setp", "min", "max", "rcp", "div", "sqrt", NULL };
  const WfOpcode opcode = wf_opcode_parse (word);
  WfToken rest = word;
  const WfToken first = wf_token_take_part (&rest);
  const gboolean is_special = wf_token_is_among (first, special);
  const gboolean is_exact
      = !wf_token_has_part (rest, "approx") && !wf_token_has_part (rest, "full");

  if (opcode.op == WF_OP_CVT || opcode.op == WF_OP_CVTA || wf_token_is (first, "mov")
      || wf_token_has_part (rest, "param"))
    return;
  costs[WF_SM_UNIT_ISSUE] = is_special && is_exact ? DIVISION_COST : 1;
  costs[WF_SM_UNIT_SPECIAL] = is_special;
  if (wf_token_has_part (rest, "f64") && wf_token_is_among (first, arithmetic))
    costs[WF_SM_UNIT_DOUBLE] = costs[WF_SM_UNIT_ISSUE];
}

/* An instruction takes its turn even where its guard is false. */
static void
append_costs (GString *out, WfToken word)
{
  int costs[WF_N_SM_UNITS] = { 0 };

  find_costs (word, costs);
  for (int unit = 0; unit < WF_N_SM_UNITS; unit++)
    if (costs[unit] > 0)
      g_string_append_printf (out, "add.u64 warpfit_n%d, warpfit_n%d, %d; ", unit, unit,
                              costs[unit]);
}

/* Declares warpfit_p, which is true if the warp is in the sample and @guard holds. */
static void
append_predicate (GString *out, WfToken guard)
{
  g_string_append_printf (
      out, ".reg .pred warpfit_p; mov.pred warpfit_p, 0; %.*s mov.pred warpfit_p, warpfit_on; ",
      (int)guard.length, guard.start);
}

static void
append_fetch (GString *out, const WfPtxAccess *access, guint line)
{
  if (access->kind & WF_ACCESS_IS_GENERIC)
    g_string_append (out, "@warpfit_p isspacep.global warpfit_p, warpfit_a; ");
  if ((access->kind & WF_ACCESS_READS) && (access->kind & WF_ACCESS_WRITES))
    g_string_append_printf (out, "@warpfit_p red.global.add.u64 [" WF_METER_VARIABLE "+%zu], 1; ",
                            offsetof (WfMeterCounts, atomics));
  g_string_append_printf (out, "@warpfit_p call warpfit_fetch, (warpfit_a, %d, %u); }\n\t",
                          access->bytes, line);
}

static void
append_turns (GString *out)
{
  g_string_append_printf (out,
                          "@warpfit_p call (warpfit_a), warpfit_turns, (warpfit_a); "
                          "@warpfit_p add.u64 warpfit_n%1$d, warpfit_n%1$d, warpfit_a; }\n\t",
                          WF_SM_UNIT_SHARED);
}

static void
append_start (GString *out)
{
  g_string_append_printf (out, START, WF_N_SM_UNITS);
  for (int unit = 0; unit < WF_N_SM_UNITS; unit++)
    g_string_append_printf (out, "mov.u64 warpfit_n%d, 0; ", unit);
}

static void
append_finish (GString *out, WfToken guard)
{
  g_string_append (out, "{ .reg .b32 warpfit_t; .reg .b64 warpfit_a; ");
  append_predicate (out, guard);
  g_string_append_printf (out,
                          "mov.u32 warpfit_t, %%laneid; mad.lo.u32 warpfit_t, warpfit_w, 32, "
                          "warpfit_t; mov.u64 warpfit_a, " WF_METER_VARIABLE "; "
                          "mad.wide.u32 warpfit_a, warpfit_t, %d, warpfit_a; ",
                          8 * WF_N_SM_UNITS);
  for (int unit = 0; unit < WF_N_SM_UNITS; unit++)
    g_string_append_printf (out, "@warpfit_p red.global.add.u64 [warpfit_a+%zu], warpfit_n%d; ",
                            offsetof (WfMeterCounts, instructions) + 8 * (gsize)unit, unit);
  g_string_append (out, "}\n\t");
}

/* The names of the source files, by their numbers. The toolkit's own headers are left out, so that
 * an inlined atomicAdd() has its caller's line. */
static GHashTable *
dup_files (WfLexer lexer)
{
  g_autoptr (GRegex) toolkit = g_regex_new (
      "/include/(crt/|cccl/|cuda/|cuda_\\w+\\.h|sm_\\d+_|device_\\w+\\.h)", G_REGEX_RAW, 0, NULL);
  GHashTable *files = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
  gint64 number;

  for (WfToken token = wf_lexer_next (&lexer); token.length > 0; token = wf_lexer_next (&lexer))
    if (wf_token_is (token, ".file") && wf_token_to_number (wf_lexer_next (&lexer), &number))
      {
        const WfToken quoted = wf_lexer_next (&lexer);
        g_autofree char *path
            = quoted.length > 2 ? g_strndup (quoted.start + 1, quoted.length - 2) : NULL;

        if (path != NULL && !g_regex_match (toolkit, path, 0, NULL))
          g_hash_table_insert (files, g_memdup2 (&number, sizeof number),
                               g_path_get_basename (path));
      }
  return files;
}

/* Sets @line to the "file:line" of the .loc that @rest follows, if that is in one of the @files. */
static void
read_line (GString *line, GHashTable *files, WfLexer rest)
{
  gint64 file, number;

  if (wf_token_to_number (wf_lexer_next (&rest), &file)
      && wf_token_to_number (wf_lexer_next (&rest), &number) && number > 0
      && g_hash_table_contains (files, &file))
    g_string_printf (line, "%s:%" G_GINT64_FORMAT, (const char *)g_hash_table_lookup (files, &file),
                     number);
}

static guint
number_line (GPtrArray *lines, const char *line)
{
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (lines, line, g_str_equal, &index)
      || lines->len == WF_METER_LINES)
    return index;
  g_ptr_array_add (lines, g_strdup (line));
  return lines->len - 1;
}

/* The least stride that leaves few enough warps. It shares no factor with a likely number of warps
 * in a block or a row, so that the sample has some of each. */
static gint64
find_stride (gint64 n_warps)
{
  gint64 stride = (n_warps - 1) / WF_METER_WARPS + 1;

  while (stride % 2 == 0 || stride % 3 == 0 || stride % 5 == 0)
    stride++;
  return stride;
}

WfMeter
wf_meter_make (const char *ptx, const char *name, gint64 n_warps)
{
  WfMeter meter = { NULL, find_stride (n_warps), g_ptr_array_new_with_free_func (g_free) };
  g_autofree char *capped = wf_ptx_dup_for_any_block (ptx, name);
  WfPtxRewriter code = wf_ptx_rewriter_start (capped);
  g_autoptr (GHashTable) files = dup_files (code.rest);
  g_autoptr (WfSharedArrays) arrays = wf_shared_arrays_new ();
  g_autoptr (GString) line = g_string_new (NULL);
  WfPtxAccess access;

  number_line (meter.lines, "");
  while (wf_ptx_rewriter_next (&code))
    if (code.place == WF_PTX_MODULE_START)
      g_string_append_printf (code.out, HELPERS, sizeof (WfMeterCounts), meter.stride);
    else if (code.place == WF_PTX_BODY_START)
      append_start (code.out);
    else if (code.place == WF_PTX_RETURN)
      append_finish (code.out, code.guard);
    else if (code.place == WF_PTX_INSTRUCTION)
      {
        append_costs (code.out, code.word);
        if (!wf_ptx_access_read (code.word, code.rest, &access))
          continue;
        wf_ptx_access_open_block (&access, wf_shared_arrays_is_narrow (arrays, &access), code.out);
        append_predicate (code.out, code.guard);
        if (access.kind & WF_ACCESS_IS_SHARED)
          append_turns (code.out);
        else
          append_fetch (code.out, &access, number_line (meter.lines, line->str));
      }
    else if (wf_token_is (code.word, ".loc"))
      read_line (line, files, code.rest);
    else
      wf_shared_arrays_read (arrays, code.word, code.rest);
  meter.ptx = wf_ptx_rewriter_finish (&code);
  return meter;
}

void
wf_meter_clear (WfMeter *self)
{
  g_clear_pointer (&self->ptx, g_free);
  g_clear_pointer (&self->lines, g_ptr_array_unref);
}
