/* Names that are cut to a width keep what tells them apart. */

#include "kernel/names/wf-abridge.h"

#include <string.h>

typedef struct
{
  const char *path;
  const char *names[5];
  gsize max_chars;
  const char *kept[5]; /* What each must still have. */
} Case;

static const Case cases[] = {
  { "/abridge/middle",
    { "layernorm_forward_kernel3<__nv_bfloat16, __nv_bfloat16>",
      "layernorm_forward_kernel6<__nv_bfloat16, __nv_bfloat16>",
      "layernorm_backward_kernel6<__nv_bfloat16, __nv_bfloat16>" },
    30,
    { "forward_kernel3", "forward_kernel6", "backward" } },
  { "/abridge/tile-sizes",
    { "sm90_xmma_gemm_bf16_tn_n_tilesize128x128x64_warpgroupsize1x1x1_execute_kernel",
      "sm90_xmma_gemm_bf16_tn_n_tilesize256x128x64_warpgroupsize1x1x1_execute_kernel",
      "sm90_xmma_gemm_bf16_nt_n_tilesize256x128x64_warpgroupsize1x1x1_execute_kernel" },
    34,
    { "tn_…tilesize128", "tn_…tilesize256", "nt_" } },
  { "/abridge/last-argument",
    { "mul_mat_vec<half, half, 6, 256, false, false>",
      "mul_mat_vec<half, half, 6, 256, false, true>" },
    20,
    { "false>", "true>" } },
  { "/abridge/one-begins-the-other",
    { "reduce_partial_sums_in_place", "reduce_partial_sums_in_place_fast" },
    20,
    { "place", "fast" } },
  { "/abridge/count",
    { "elementwise_kernel<float ×7>", "elementwise_kernel<float ×12>" },
    20,
    { "×7>", "×12>" } },
  { "/abridge/short-enough", { "scale", "größe<1>" }, 8, { "scale", "größe<1>" } },
  { "/abridge/one-long-word", { "abcdefghijklmnopqrstuvwxyz" }, 10, { "abc" } },
};

static void
test_case (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (GPtrArray) texts = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree WfLabel *labels = NULL;

  for (gsize i = 0; c->names[i] != NULL; i++)
    g_ptr_array_add (texts, (gpointer)c->names[i]);
  labels = wf_labels_rank (texts);
  for (guint i = 0; i < texts->len; i++)
    {
      char *text = wf_label_dup_abridged (labels[i], c->max_chars);

      g_test_message ("%s", text);
      g_assert_cmpint (g_utf8_strlen (text, -1), <=, c->max_chars);
      g_assert_nonnull (strstr (text, c->kept[i]));
      g_assert_true (g_hash_table_add (seen, text));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  return g_test_run ();
}
