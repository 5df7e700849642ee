/* Values and names as people type them. */

#include "base/wf-error.h"
#include "kernel/names/wf-demangle.h"
#include "kernel/names/wf-patterns.h"
#include "wf-test-support.h"

typedef struct
{
  const char *name;
  WfField field;
  const char *text, *value; /* No value: refused. */
} Case;

static const Case cases[] = {
  { "padded", WF_FIELD_REGISTERS, " 64 ", "64" },
  { "point-zero", WF_FIELD_REGISTERS, "64.0", "64" },
  { "comma-zero", WF_FIELD_REGISTERS, "64,00", "64" },
  { "fraction", WF_FIELD_REGISTERS, "64.5", NULL },
  { "negative", WF_FIELD_REGISTERS, "-1", NULL },
  { "word", WF_FIELD_REGISTERS, "many", NULL },
  { "unit-on-a-count", WF_FIELD_REGISTERS, "1K", NULL },
  { "at-limit", WF_FIELD_REGISTERS, "2147483647", "2147483647" },
  { "over-limit", WF_FIELD_REGISTERS, "2147483648", NULL },
  { "endless", WF_FIELD_REGISTERS, "99999999999999999999999999999999999999999999", NULL },
  { "kilobytes", WF_FIELD_STATIC_SMEM, "48K", "49152" },
  { "half-kilobytes", WF_FIELD_STATIC_SMEM, "1.5 KiB", "1536" },
  { "thousands", WF_FIELD_STATIC_SMEM, "49,152", "49152" },
  { "spaced-thousands", WF_FIELD_STATIC_SMEM, "49 152", "49152" },
  { "dotted-thousands", WF_FIELD_STATIC_SMEM, "49.152", NULL },
  { "ambiguous", WF_FIELD_STATIC_SMEM, "48.000", NULL },
  { "kilobytes-over-limit", WF_FIELD_STATIC_SMEM, "2097152K", NULL },
  { "percent", WF_FIELD_CARVEOUT_PERCENT, "100%", "100" },
  { "over-percent", WF_FIELD_CARVEOUT_PERCENT, "101", NULL },
  { "exponent", WF_FIELD_TOTAL_THREADS, "1.5E+6", "1500000" },
  { "largest-problem", WF_FIELD_TOTAL_THREADS, "9223372036854775807", "9223372036854775807" },
  { "too-large-problem", WF_FIELD_TOTAL_THREADS, "9223372036854775808", NULL },
  { "zero-threads", WF_FIELD_THREADS, "0", NULL },
  { "shape", WF_FIELD_THREADS, "16X16", "256" },
  { "typeset-shape", WF_FIELD_BLOCK_SHAPE, "8 × 8 × 4", "8x8x4" },
  { "tuple", WF_FIELD_BLOCK_SHAPE, "(32, 8, 1)", "32x8" },
  { "zero-side", WF_FIELD_THREADS, "16x0", NULL },
  { "hexadecimal", WF_FIELD_THREADS, "0x100", NULL },
  { "four-sides", WF_FIELD_THREADS, "2x2x2x2", NULL },
  { "huge-shape", WF_FIELD_THREADS, "65536x65536", NULL },
  { "cache", WF_FIELD_CACHE, "L1", "l1" },
  { "unknown-cache", WF_FIELD_CACHE, "l2", NULL },
  { "version", WF_FIELD_ARCH, "8.6", "sm_86" },
  { "saved-version", WF_FIELD_ARCH, "9", "sm_90" },
  { "ambiguous-version", WF_FIELD_ARCH, "12", NULL },
  { "virtual-arch", WF_FIELD_ARCH, "COMPUTE_90A", "sm_90a" },
  { "unknown-arch", WF_FIELD_ARCH, "sm_91", NULL },
  { "gpu", WF_FIELD_GPU, "rtx4090", "NVIDIA GeForce RTX 4090" },
};

static void
test_parse (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GError) error = NULL;
  WfLaunch launch;
  WfWord scratch;

  wf_launch_init (&launch);
  g_assert_cmpint (wf_field_parse (c->field, &launch, c->text, wf_test_catalog (), &error), ==,
                   c->value != NULL);
  g_assert_cmpstr (wf_field_format (c->field, &launch, &scratch), ==, c->value);
  if (c->value == NULL)
    {
      g_assert_error (error, WF_ERROR, WF_ERROR_INPUT);
      g_assert_true (g_str_has_prefix (error->message, wf_field_get_key (c->field)));
    }
}

/* The expected names are those that c++filt prints. */
static void
test_names (void)
{
  static const char *const names[][3] = {
    { "_Z9heat_stepPfi", "heat_step(float*, int)", "heat_step" },
    { "_ZN4blas7reverseILi640EEEvPf", "void blas::reverse<640>(float*)", "reverse<640>" },
    { "_ZN12_GLOBAL__N_11kIN1a1bEEEvPFviE", "void (anonymous namespace)::k<a::b>(void (*)(int))",
      "k<b>" },
    /* These are what -rdc makes of the static kernels _Z6hiddenPf and extern "C" plain. */
    { "__nv_static_25__8cf16c72_4_k_cu_acc5a52f__Z6hiddenPf", "hidden(float*)", "hidden" },
    { "__nv_static_25__8cf16c72_4_k_cu_acc5a52f_plain", "plain", "plain" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *full = wf_demangle (names[i][0]);
      g_autofree char *brief = wf_name_dup_short (full, 40);

      g_assert_cmpstr (full, ==, names[i][1]);
      g_assert_cmpstr (brief, ==, names[i][2]);
    }
  g_assert_null (wf_demangle ("f"));
  g_assert_null (wf_demangle ("_Z999short"));
  g_assert_null (wf_demangle ("__nv_static_99_short"));
}

/* Each parameter names the one before it twice, so the name doubles 30 times. */
static void
test_exploding_name (void)
{
  g_autoptr (GString) symbol = g_string_new ("_Z1f1pIiiE");

  for (int i = 0; i < 30; i++)
    {
      const char digit = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[i];

      g_string_append_printf (symbol, "S_IS%c_S%c_E", digit, digit);
    }
  g_assert_null (wf_demangle (symbol->str));
}

static gboolean
matches (const WfLaunch *launch, const char *text)
{
  g_autoptr (WfPatterns) patterns = wf_patterns_new ((const char *const[]){ text, NULL });

  return wf_patterns_match (patterns, launch)->len > 0;
}

static void
test_patterns (void)
{
  static const char *const fitting[] = {
    "_ZN4blas7reverseILi640EEEvPf",
    "void blas::reverse<640>(float*)",
    "reverse",
    "blas::reverse",
    "reverse<640>",
    "rev*",
    "*640*",
  };
  const WfLaunch launch = { .build.name = fitting[0], .build.demangled = fitting[1] };

  for (gsize i = 0; i < G_N_ELEMENTS (fitting); i++)
    g_assert_true (matches (&launch, fitting[i]));
  g_assert_false (matches (&launch, "rev"));
  g_assert_false (matches (&launch, "reverse<96>"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/fields/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_parse);
    }
  g_test_add_func ("/names/demangle", test_names);
  g_test_add_func ("/names/exploding", test_exploding_name);
  g_test_add_func ("/names/patterns", test_patterns);
  return g_test_run ();
}
