/* A short, repeatable run of the capture's fuzz target, for builds without libFuzzer. */

#include "../fuzz/fuzz.h"

#include <string.h>

#define N_MUTATIONS 3000

static void
mutate (GString *bytes, GRand *random)
{
  static const char *const numbers[] = { "0", "-1", "1e308", "2147483648", "null", "\"\"", "[]" };
  const gsize place = g_rand_int_range (random, 0, (gint32)bytes->len);
  const char *colon = memchr (bytes->str + place, ':', bytes->len - place);
  const int kind = g_rand_int_range (random, 0, 16);

  if (kind == 0)
    g_string_truncate (bytes, place + 1);
  else if (*bytes->str == '{' && colon != NULL && kind > 2)
    {
      const gssize start = colon + 1 - bytes->str;

      g_string_erase (bytes, start, (gssize)strcspn (colon + 1, ",}"));
      g_string_insert (bytes, start, numbers[g_rand_int_range (random, 0, G_N_ELEMENTS (numbers))]);
    }
  else
    bytes->str[place] = (char)(kind % 2 == 0 ? g_rand_int_range (random, 0, 256)
                                             : bytes->str[place] ^ 1 << kind / 2);
}

static void
test_file (gconstpointer name)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", "capture", name, NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *sound = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &sound, &length, NULL));
  for (int i = 0; i < N_MUTATIONS; i++)
    {
      g_autoptr (GString) bytes = g_string_new_len (sound, (gssize)length);
      g_autofree guint8 *exact = NULL;

      for (int j = 0; j <= i % 3; j++)
        mutate (bytes, random);
      exact = g_memdup2 (bytes->str, bytes->len);
      g_assert_cmpint (LLVMFuzzerTestOneInput (exact, bytes->len), ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/capture/damaged-index", "capture.json", test_file);
  g_test_add_data_func ("/capture/damaged-launch", "1/launch", test_file);
  g_test_add_data_func ("/capture/damaged-cubin", "1/1.cubin", test_file);
  return g_test_run ();
}
