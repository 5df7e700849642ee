#include "base/wf-error.h"
#include "kernel/tuning/wf-edit.h"
#include "kernel/tuning/wf-reason.h"
#include "toolchain/wf-compile-pool.h"

#include <string.h>

typedef struct
{
  const char *path;
  WfReason reason;
  const char *text;
} Case;

static const Case cases[] = {
  { "/reason/none", { WF_REASON_NONE }, NULL },
  { "/reason/faster",
    { WF_REASON_FASTER, { 321000, 249000, 1.289, 1.27, 1.3, TRUE } },
    "321 µs to 249 µs in replay, 1.29× as fast (1.27 to 1.30), with identical output. Its code "
    "allows the change." },
  { "/reason/close",
    { WF_REASON_FASTER_CLOSE, { 3000, 1500, 2, 1.9, 2.1, FALSE, 1e-5 } },
    "3 µs to 1.5 µs in replay, 2.00× as fast (1.90 to 2.10), with output within 1e-05. Its code "
    "does not prove the change safe: it was tested on this input only." },
  { "/reason/without-options", { WF_REASON_NO_GAIN, { 1, 0, 0 } }, "No faster launch (1 tried)." },
  { "/reason/with-options",
    { WF_REASON_NO_GAIN, { 12, 3, 4 } },
    "No faster launch for its 4 launch configurations together (12 tried, 3 failed a check)." },
  { "/reason/with-a-line",
    { WF_REASON_BY_SCATTER, { 12.5, 8 }, "a.cu:7" },
    "Scattered access holds it back: it uses about 13% of each sector that it fetches, and wastes "
    "most at a.cu:7, so contiguous access could gain at most 8×." },
  { "/reason/without-a-line",
    { WF_REASON_BY_SCATTER, { 50, 1.004 } },
    "Scattered access holds it back: it uses about 50% of each sector that it fetches, so "
    "contiguous access could gain next to nothing." },
  { "/reason/text-stays-text",
    { WF_REASON_OTHER_GPU, .text = "{0 ns} [a]", .other_text = "%s" },
    "It was captured on {0 ns} [a], and replayed on %s." },
  { "/reason/other-instance",
    { WF_REASON_WRONG_ELSEWHERE, .text = "scale<2><<<3, 32>>>" },
    "A variant that was faster here would also reach the launch scale<2><<<3, 32>>>, and could not "
    "be shown to be right for that." },
};

static void
test_reason (gconstpointer data)
{
  const Case *c = data;
  g_autofree char *text = wf_reason_dup_text (&c->reason);

  g_assert_cmpstr (text, ==, c->text);
}

static void
test_every_reason (void)
{
  static const WfReasonId ids[] = {
#define REASON(id, sentence) WF_REASON_##id,
#include "kernel/tuning/wf-reasons.def"
#undef REASON
  };

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      const WfReason reason = { ids[i], { 2, 2, 2, 2, 2, 2, 2 }, "Text.", "Other." };
      g_autofree char *text = wf_reason_dup_text (&reason);

      g_assert_null (strpbrk (text, "{}[]"));
      g_assert_true (g_ascii_isalnum (*text) && g_str_has_suffix (text, "."));
    }
}

static void
test_patch (void)
{
  g_autoptr (GPtrArray) patch = wf_patch_new ();
  g_autofree char *text = NULL;

  g_string_assign (wf_patch_add (patch, WF_PLACE_BODY_START)->code, "first ();\n");
  g_string_assign (wf_patch_add (patch, WF_PLACE_KERNEL)->remark, " One.\nTwo.");
  text = wf_patch_dup_text (patch);
  g_assert_cmpstr (text, ==,
                   "// As the first statement of its body:\nfirst ();\n"
                   "// On the kernel. One.\n// Two.");
}

/* The file does not exist, so no compiler is needed. */
static void
test_pool (void)
{
  g_autoptr (WfCompilePool) pool = wf_compile_pool_new (0, NULL);
  char name[] = "missing.ptx";
  const WfCompilation *first = wf_compile_pool_add (pool, &(WfCompileCommand){ "missing.ptx" });

  g_assert_true (wf_compile_pool_add (pool, &(WfCompileCommand){ name }) == first);
  g_assert_true (wf_compile_pool_add (pool, &(WfCompileCommand){ "missing.ptx", .target = { 90 } })
                 != first);
  g_assert_true (wf_compile_pool_wait (pool, first, G_MAXINT64));
  g_assert_error (first->error, WF_ERROR, WF_ERROR_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_reason);
  g_test_add_func ("/reason/every", test_every_reason);
  g_test_add_func ("/patch/text", test_patch);
  g_test_add_func ("/pool/once", test_pool);
  return g_test_run ();
}
