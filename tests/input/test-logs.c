/* Logs that the corpus lacks. */

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "damage.h"
#include "expect.h"

#include <string.h>

#define INFO "ptxas info    : "
#define ENTRY(name, arch) INFO "Compiling entry function '" name "' for '" arch "'\n"
#define PROPERTIES(name) INFO "Function properties for " name "\n"
#define FRAME(bytes) "    " #bytes " bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\n"
#define USED(fields) INFO "Used " fields "\n"
#define LINKED(name, fields)                                                                       \
  "nvlink info    : Function properties for '" name "':\nnvlink info    : used " fields "\n"
#define LISTED(name, shared)                                                                       \
  " Function " name ":\n  REG:8 STACK:0 SHARED:" #shared " LOCAL:0 CONSTANT[0]:352 TEXTURE:0\n"

static const ExpectCase cases[] = {
  { "empty", "", NULL, "-Xptxas -v" },
  { "prose", "I used 64 registers, and it Used 32 registers before.\n", NULL,
    "Compile with -Xptxas -v and give the output" },
  { "quoted-again", ENTRY ("a", "sm_80") USED ("9 registers") "Why\nUsed 9 registers\n",
    "name=a arch=sm_80 registers=9 static_smem=0\n" },
  { "grep", ENTRY ("a", "sm_80") FRAME (16) USED ("9 registers"),
    "name=a arch=sm_80 registers=9 static_smem=0 stack=16 spill_stores=0 spill_loads=0\n" },
  { "stress", "Used **40** registers, 16 bytes smem", "registers=40 static_smem=16\n" },
  { "invalid-bytes", "\xFF\xFE " ENTRY ("a\xFF", "sm_80") USED ("9 registers"),
    "name=a\uFFFD arch=sm_80 registers=9 static_smem=0\n" },
  { "lost-escapes", "Used [01;31m40[0m registers, \uFFFD[1m16 bytes smem\n",
    "registers=40 static_smem=16\n" },
  { "json-lines",
    "{\"log\":\"" INFO "Compiling entry function \\u0027a\\u0027 for \\u0027sm_80\\u0027\\n\"}\n"
    "{\"log\":\"" INFO "Used 9 registers, 16 bytes smem\\n\"}\n",
    "name=a arch=sm_80 registers=9 static_smem=16\n" },
  { "glued", "[3/9] Linking" ENTRY ("a", "sm_80") USED ("9 registers"),
    "name=a arch=sm_80 registers=9 static_smem=0\n" },
  { "unknown-field", USED ("9 registers, 3 new things, 16 bytes smem"),
    "registers=9 static_smem=16\n" },
  { "shortened", ENTRY ("a", "sm_80") USED ("9 registers, ..."), NULL, "cut short" },
  { "overflow", ENTRY ("a", "sm_80") USED ("99999999999 registers"), NULL, "damaged" },
  { "no-target", ENTRY ("a", "sm_8086") USED ("9 registers"),
    "name=a registers=9 static_smem=0\n" },
  { "ends-early", ENTRY ("a", "sm_80") INFO "Used 9 registers",
    "name=a arch=sm_80 registers=9 static_smem=0\n", "input:2: a: the text ends" },
  { "lost-line", ENTRY ("a", "sm_80") ENTRY ("b", "sm_80") USED ("9 registers"),
    "name=b arch=sm_80 registers=9 static_smem=0\n", "input:1: a is left out" },
  { "clock-is-no-job",
    "[10:00:01] " ENTRY ("a", "sm_80") "[10:00:02] " ENTRY ("b", "sm_80") "[10:00:02] " USED (
        "9 registers") "[10:00:03] " USED ("7 registers"),
    NULL, "mixed with another" },
  { "cut-middle",
    ENTRY ("a", "sm_80") PROPERTIES ("a") "...\n" PROPERTIES ("b") FRAME (8) USED ("9 registers"),
    NULL, "a is left out" },
  { "two-frames-due",
    ENTRY ("a", "sm_80") PROPERTIES ("a") PROPERTIES ("helper") FRAME (8) FRAME (16)
        USED ("9 registers"),
    "name=a arch=sm_80 registers=9 static_smem=0\n" },
  { "linked-twice",
    ENTRY ("a", "sm_90") USED ("24 registers")
        LINKED ("a", "40 registers, 0 stack, 1040 bytes smem")
            LINKED ("a", "64 registers, 8 stack, 0 bytes smem"),
    "name=a arch=sm_90 registers=40 static_smem=16 stack=0\n"
    "name=a arch=sm_90 registers=64 static_smem=0 stack=8\n" },
  { "linked-for-which",
    ENTRY ("a", "sm_80") USED ("24 registers") ENTRY ("a", "sm_86") USED ("26 registers")
        LINKED ("a", "40 registers, 0 stack, 0 bytes smem"),
    "name=a arch=sm_80 registers=24 static_smem=0\nname=a arch=sm_86 registers=26 static_smem=0\n"
    "name=a registers=40 static_smem=0 stack=0\n",
    "does not say which" },
  { "listed-names", LISTED ("get_info", 0) LISTED ("void a::f<b::c>[abi:x](int)", 16),
    "name=get_info registers=8 static_smem=0 stack=0\n"
    "name=void a::f<b::c>[abi:x](int) registers=8 static_smem=16 stack=0\n" },
  { "listing-then-cubin",
    "arch = sm_90\nResource usage:\n" LISTED ("a", 2048) "Resource usage:\n" LISTED ("b", 2048),
    "name=a arch=sm_90 registers=8 static_smem=1024 stack=0\n", "b is left out" },
  { "unlinked-member",
    "member l.a:a.o:\narch = sm_90\nResource usage:\n" LISTED ("a", 2048) //
    "ptxasOptions = --compile-only\n"
    "member l.a:b.o:\narch = sm_90\nResource usage:\n" LISTED ("b", 2048),
    "name=a arch=sm_90 registers=8 static_smem=2048 stack=0\n"
    "name=b arch=sm_90 registers=8 static_smem=1024 stack=0\n",
    "not linked yet" },
};

static void
test_target_settles (void)
{
  static const struct
  {
    const char *log;
    int cc, index, static_smem;
  } rows[] = {
    { "10_nvlink_no_target_ambiguous.log", 90, 0, 8192 },
    { "10_nvlink_no_target_ambiguous.log", 86, 0, 9216 },
    { "10_nvlink_no_target_ambiguous.log", 100, 0, 9216 },
    { "14_cuobjdump_bare_cubin.log", 89, 1, 1536 },
    { "14_cuobjdump_bare_cubin.log", 120, 1, 512 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      const WfReadOptions options
          = { expect_get_catalog (), wf_catalog_lookup (expect_get_catalog (), rows[i].cc) };
      g_autofree char *log = expect_dup_data ("logs", rows[i].log, NULL);
      g_autoptr (WfLaunchList) list = wf_input_read_bytes ("a", log, strlen (log), &options, NULL);

      g_assert_cmpuint (wf_launch_list_get_n_warnings (list), ==, 0);
      g_assert_cmpint (wf_launch_list_get (list, rows[i].index)->build.static_smem, ==,
                       rows[i].static_smem);
      g_assert_null (wf_launch_list_get (list, rows[i].index)->build.arch);
    }
}

static void
test_lines_and_messages (void)
{
  g_autofree char *log = expect_dup_data ("logs", "23_msbuild.log", NULL);
  g_autoptr (WfLaunchList) list = expect_read (log, NULL);

  g_assert_cmpstr (wf_launch_list_get (list, 0)->location.file, ==, "input");
  g_assert_cmpint (wf_launch_list_get (list, 0)->location.line, ==, 5);
  g_assert_cmpint (wf_launch_list_get (list, 1)->location.line, ==, 9);
  g_assert_cmpstr (wf_launch_list_get (list, 0)->build.messages, ==,
                   "Value of threads per SM for entry _Z8quantizePfPhi is out of range. "
                   ".minnctapersm will be ignored");
  g_assert_null (wf_launch_list_get (list, 1)->build.messages);
}

static void
test_messages_by_target (void)
{
  g_autoptr (WfLaunchList) list = expect_read (
      ENTRY ("a", "sm_80") USED ("9 registers") //
      "ptxas error   : Entry function 'a' uses too much shared data (0xe000 bytes, 0xc000 max)\n"
      "make: Leaving directory '/src'\n" ENTRY ("a", "sm_86") USED ("9 registers"),
      NULL);

  g_assert_null (wf_launch_list_get (list, 0)->build.messages);
  g_assert_cmpstr (wf_launch_list_get (list, 1)->build.messages, ==,
                   "Entry function 'a' uses too much shared data (0xe000 bytes, 0xc000 max)");
}

static void
test_wrapped_messages (void)
{
  g_autofree char *log = expect_dup_data ("logs", "05_spill_warnings.log", NULL);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 400; round++)
    {
      g_autoptr (GString) text = g_string_new (log), story = g_string_new (NULL);
      g_autoptr (GString) messages = NULL;
      g_autoptr (WfLaunchList) list = NULL;

      (round % 2 == 0 ? damage_wrap_at_column
                      : damage_wrap_at_spaces) (&(Damage){ random, text, story, 10 });
      list = expect_read (text->str, NULL);
      messages = g_string_new (wf_launch_list_get (list, 1)->build.messages);
      g_string_replace (messages, " ", "", 0);
      if (wf_launch_list_get (list, 0)->build.messages == NULL
          || strstr (messages->str, "stackframe:360bytes\n") == NULL
          || !g_str_has_suffix (messages->str, "508bytesspillstores,360bytesspillloads"))
        g_test_fail_printf ("%s gives “%s”", story->str, messages->str);
    }
}

static void
test_name_limit (void)
{
  for (gsize length = WF_MAX_NAME_BYTES; length <= WF_MAX_NAME_BYTES + 1; length++)
    {
      g_autofree char *name = g_strnfill (length, 'x');
      g_autofree char *log = g_strdup_printf (ENTRY ("%s", "sm_80") USED ("9 registers"), name);
      g_autoptr (GError) error = NULL;
      g_autoptr (WfLaunchList) list = expect_read (log, &error);

      if (length == WF_MAX_NAME_BYTES)
        g_assert_cmpstr (wf_launch_list_get (list, 0)->build.demangled, ==, name);
      else
        expect_contains (error->message, "line 1: a name is longer than the limit of 65,536");
    }
}

static void
test_cancelled (void)
{
  WfProgress progress = { .cancelled = TRUE };
  const WfReadOptions options = { .catalog = expect_get_catalog (), .progress = &progress };
  const char *log = USED ("9 registers");
  g_autoptr (GError) error = NULL;

  g_assert_null (wf_input_read_bytes ("a", log, strlen (log), &options, &error));
  g_assert_error (error, WF_ERROR, WF_ERROR_CANCELLED);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  expect_add_cases ("/logs", cases, G_N_ELEMENTS (cases));
  g_test_add_func ("/logs/target-settles", test_target_settles);
  g_test_add_func ("/logs/messages/lines", test_lines_and_messages);
  g_test_add_func ("/logs/messages/by-target", test_messages_by_target);
  g_test_add_func ("/logs/messages/wrapped", test_wrapped_messages);
  g_test_add_func ("/logs/name-limit", test_name_limit);
  g_test_add_func ("/logs/cancelled", test_cancelled);
  return g_test_run ();
}
