/* A damaged log reads the same as the clean one, which test-corpus.c holds to its labels. */

#include "damage.h"
#include "expect.h"

#include <string.h>

/* A sanitized build is several times slower, and repeats only the first rounds. */
#ifdef WF_SANITIZED
#define N_ROUNDS 300
#else
#define N_ROUNDS 1500
#endif

static const char *const clean_logs[] = {
  "01_basic",
  "03_multi_arch",
  "04_device_functions",
  "05_spill_warnings",
  "07_rdc_ptxas_then_nvlink",
  "08_nvlink_multi_target",
  "09_nvlink_no_target",
  "11_cuobjdump_archive",
  "12_cuobjdump_device_functions",
  "13_cuobjdump_unlinked_object",
  "15_jit_link_log",
  "18_demangled",
  "19_sm1x_plus_notation",
  "20_cuda2_no_arch",
  "21_colon_info_textures",
  "36_triton_autotune",
  "37_numba_link_info",
};

static char *
dup_log (const char *stem)
{
  g_autofree char *name = g_strconcat (stem, ".log", NULL);

  return expect_dup_data ("logs", name, NULL);
}

/* The kernels, and the warnings or the error. */
static char *
dup_reading (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (WfLaunchList) list = expect_read (text, &error);
  g_autofree char *summary = list != NULL ? expect_dup_summary (list) : NULL;
  g_autofree char *warnings = list != NULL ? expect_dup_warnings (list) : NULL;

  return list != NULL ? g_strconcat (summary, warnings, NULL) : g_strdup (error->message);
}

static void
damage_at_random (Damage *damage)
{
  const int shape = g_rand_int_range (damage->random, 0, 6);
  const gboolean prefixes_first = g_rand_boolean (damage->random);
  const gboolean has_prefixes = g_rand_int_range (damage->random, 0, 3) > 0;

  /* Other output inside a paragraph that was filled anew cannot be told from a prefix. */
  if (shape != 1 && g_rand_boolean (damage->random))
    damage_add_noise (damage);
  if (shape == 0 || shape == 1)
    damage_collapse (damage);
  if (has_prefixes && prefixes_first)
    damage_add_prefixes (damage);
  if (shape == 1 || shape == 2)
    damage_wrap_at_spaces (damage);
  if (shape == 3 || shape == 4)
    damage_wrap_at_column (damage);
  if (has_prefixes && !prefixes_first)
    damage_add_prefixes (damage);
  if (g_rand_int_range (damage->random, 0, 4) == 0)
    damage_typeset (damage);
  else if (g_rand_boolean (damage->random))
    damage_add_colours (damage);
  if (g_rand_boolean (damage->random))
    damage_change_line_ends (damage);
}

/* Nothing shows whether a wrap took the place of a space in a demangled name. */
static gboolean
reads_alike (const char *reading, const char *wanted, const char *story)
{
  g_autoptr (GString) first = g_string_new (reading), second = g_string_new (wanted);

  if (strstr (story, "wrapped") != NULL && strchr (wanted, '(') != NULL)
    {
      g_string_replace (first, " ", "", 0);
      g_string_replace (second, " ", "", 0);
    }
  return g_string_equal (first, second);
}

static void
test_mixes (gconstpointer stem)
{
  g_autofree char *clean = dup_log (stem);
  g_autofree char *wanted = dup_reading (clean);
  g_autoptr (GRand) random = g_rand_new_with_seed (g_str_hash (stem));
  const int n_rounds = g_test_thorough () ? 20 * N_ROUNDS : N_ROUNDS;

  for (int round = 0; round < n_rounds; round++)
    {
      g_autoptr (GString) text = g_string_new (clean), story = g_string_new (NULL);
      g_autofree char *reading = NULL;

      damage_at_random (&(Damage){ random, text, story });
      reading = dup_reading (text->str);
      if (!reads_alike (reading, wanted, story->str))
        {
          g_test_message ("round %d: %s\n%s\nreads as\n%s", round, story->str, text->str, reading);
          g_test_fail ();
        }
    }
}

/* Two jobs whose lines are shuffled together: with tags all is read, and without them nothing may
 * be read wrongly. */
static void
test_parallel_jobs (gconstpointer has_tags)
{
  g_autofree char *first = dup_log ("01_basic"), *second = dup_log ("05_spill_warnings");
  g_autofree char *both = g_strconcat (first, second, NULL), *wanted = dup_reading (both);
  g_auto (GStrv) first_lines = g_strsplit (first, "\n", -1);
  g_auto (GStrv) second_lines = g_strsplit (second, "\n", -1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < N_ROUNDS; round++)
    {
      GStrv next[] = { first_lines, second_lines };
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (WfLaunchList) list = NULL;
      g_autofree char *summary = NULL;
      g_auto (GStrv) launches = NULL;

      while (*next[0] != NULL || *next[1] != NULL)
        {
          const int job = g_rand_boolean (random);

          if (*next[job] != NULL && has_tags != NULL)
            g_string_append_printf (text, "%d>", job + 1);
          if (*next[job] != NULL)
            g_string_append_printf (text, "%s\n", *next[job]++);
        }
      list = expect_read (text->str, NULL);
      if (has_tags != NULL)
        g_assert_cmpuint (wf_launch_list_get_length (list), ==, 5);
      if (list == NULL)
        continue;

      g_assert_cmpint (wf_launch_list_get_length (list) < 5, ==,
                       wf_launch_list_get_n_warnings (list) > 0);
      summary = expect_dup_summary (list);
      launches = g_strsplit (summary, "\n", -1);
      for (gsize i = 0; launches[i] != NULL; i++)
        expect_contains (wanted, launches[i]);
    }
}

/* However a log is cut, a kernel is right, or missing, or comes with a warning. */
static void
test_cut_ends (gconstpointer stem)
{
  g_autofree char *clean = dup_log (stem), *wanted = dup_reading (clean);

  for (gsize length = 0; length < strlen (clean); length++)
    {
      g_autofree char *text = g_strndup (clean, length);
      g_autoptr (WfLaunchList) list = expect_read (text, NULL);
      g_autofree char *summary = NULL;

      if (list == NULL || wf_launch_list_get_n_warnings (list) > 0)
        continue;
      summary = expect_dup_summary (list);
      if (!g_str_has_prefix (wanted, summary))
        g_test_fail_printf ("cut after %zu bytes, it reads as %s", length, summary);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (clean_logs); i++)
    {
      g_autofree char *path = g_strconcat ("/damage/mixes/", clean_logs[i], NULL);

      g_test_add_data_func (path, clean_logs[i], test_mixes);
    }
  g_test_add_data_func ("/damage/jobs/tagged", "tags", test_parallel_jobs);
  g_test_add_data_func ("/damage/jobs/untagged", NULL, test_parallel_jobs);
  g_test_add_data_func ("/damage/cut/ptxas", "01_basic", test_cut_ends);
  g_test_add_data_func ("/damage/cut/nvlink", "08_nvlink_multi_target", test_cut_ends);
  g_test_add_data_func ("/damage/cut/cuobjdump", "11_cuobjdump_archive", test_cut_ends);
  return g_test_run ();
}
