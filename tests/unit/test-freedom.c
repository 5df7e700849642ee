/* PTX that no compiler would write, where a proof is most likely to go wrong. */

#include "kernel/wf-freedom.h"
#include "toolchain/freedom/wf-analysis.h"

/* %i is the thread's place in the grid, and STORE writes a register there. */
#define MODULE                                                                                     \
  ".version 8.0\n.target sm_80\n%s\n"                                                              \
  ".visible .entry k(.param .u64 out) {\n"                                                         \
  ".reg .b32 %%t, %%n, %%b, %%i, %%r<4>; .reg .b64 %%a, %%d<2>; .reg .pred %%p;\n"                 \
  "mov.u32 %%t, %%tid.x; mov.u32 %%n, %%ntid.x; mov.u32 %%b, %%ctaid.x;\n"                         \
  "mad.lo.s32 %%i, %%b, %%n, %%t; ld.param.u64 %%a, [out]; mad.wide.u32 %%a, %%i, 4, %%a;\n"       \
  "%s\nret;\n}\n"
#define STORE(source) "st.global.u32 [%a], " source ";"

typedef struct
{
  const char *name;
  gboolean is_free;
  const char *body, *outside;
} Case;

static const Case cases[] = {
  { "plain", TRUE, STORE ("%i") },
  { "cancelled", TRUE,
    "mul.lo.s32 %r0, %b, %n; sub.s32 %r1, %i, %r0; sub.s32 %r1, %r1, %t;" STORE ("%r1") },
  { "in-comment", TRUE, "// bar.sync 0;\n/* } */" STORE ("%i") },
  { "index", FALSE, STORE ("%t") },
  { "special-as-operand", FALSE, STORE ("%tid.x") },
  { "in-vector", FALSE, "st.global.v2.u32 [%a], {%i, %t};" },
  { "packed", FALSE, "mov.b64 %d0, {%i, %t}; st.global.u64 [%a], %d0;" },
  { "guard", FALSE,
    "setp.eq.u32 %p, %t, 0; @%p"
    " " STORE ("%i") },
  { "early-exit", FALSE, "setp.gt.u32 %p, %t, 63; @%p exit;" STORE ("%i") },
  { "overwritten", FALSE, "setp.eq.u32 %p, %i, 9; @%p mov.u32 %i, %t;" STORE ("%i") },
  { "late-in-loop", FALSE,
    "mov.u32 %r0, 0; L:" STORE ("%r0") "mov.u32 %r0, %t; setp.eq.u32 %p, %i, 9; @%p bra L;" },
  { "shadowed", FALSE, "{ .reg .b32 %i; mov.u32 %i, %t;" STORE ("%i") "}" },
  { "through-local", FALSE,
    ".local .b32 cell; st.local.u32 [cell], %t; ld.local.u32 %r0, [cell];" STORE ("%r0") },
  { "through-carry", FALSE, "add.cc.u32 %r0, %t, -64; addc.u32 %r1, 0, 0;" STORE ("%r1") },
  { "high-half", FALSE, "mul.hi.u32 %r0, %b, %n; add.s32 %r0, %r0, %t;" STORE ("%r0") },
  { "saturated", FALSE, "mul.lo.s32 %r0, %b, %n; add.sat.s32 %r0, %r0, %t;" STORE ("%r0") },
  { "warp-number", FALSE, "mov.u32 %r0, %warpid;" STORE ("%r0") },
  { "cluster-rank", FALSE, "mov.u32 %r0, %cluster_ctarank;" STORE ("%r0") },
  { "barrier", FALSE, "barrier.sync 0;" STORE ("%i") },
  { "block-atomic", FALSE, "atom.global.cta.add.u32 %r0, [%a], 1;" },
  { "generic-shared", FALSE, "mov.u64 %d0, tile; st.u32 [%d0], %i;", ".shared .b32 tile;" },
  { "future-instruction", FALSE, "gather.block.u32 %r0, %i;" STORE ("%r0") },
  { "missing-label", FALSE, "bra NOWHERE;" STORE ("%i") },
  { "callee-of-callee", FALSE, "call f;" STORE ("%i"),
    ".func g { bar.sync 0; ret; } .func f { call g; ret; }" },
  { "recursion", TRUE, "call f;" STORE ("%i"), ".func f { call f; ret; }" },
  { "declared-only", FALSE, "call f;" STORE ("%i"), ".extern .func f;" },
  { "indirect", FALSE, "P: .callprototype _ (); call %a, P;" STORE ("%i") },
};

static gboolean
is_free (const char *text, gsize length)
{
  g_autoptr (WfPtxModule) module = wf_ptx_module_new (text, length);
  g_autoptr (WfAnalysis) analysis = wf_analysis_new (module);
  const WfPtxFunction *kernel = wf_ptx_module_find (module, (WfToken){ "k", 1 });
  const WfBuild build = { .facts = kernel != NULL ? wf_analysis_examine (analysis, kernel) : 0 };

  return wf_build_get_freedom (&build) == WF_FREEDOM_FREE;
}

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autofree char *text = g_strdup_printf (MODULE, c->outside != NULL ? c->outside : "", c->body);
  const gsize whole = strrchr (text, '}') + 1 - text;

  g_assert_cmpint (is_free (text, whole), ==, c->is_free);

  /* Whatever is cut off could have been a barrier. Each copy lets ASan see a read beyond it. */
  for (gsize length = 1; length < whole; length++)
    {
      g_autofree char *part = g_memdup2 (text, length);

      g_assert_false (is_free (part, length));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/freedom/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
