/* What is saved of a program that the user typed. */

#include "document/wf-program.h"

#define N_TYPED (WF_PROGRAM_ENVIRONMENT + 1)

/* The parts are the program, its arguments, its folder and its environment. */
typedef struct
{
  const char *name, *typed[N_TYPED];
  const char *saved[N_TYPED]; /* NULL for a part that is saved as it was typed. */
} Case;

static const Case cases[] = {
  { "environment",
    { "app", "", "", "A=s 'B=s s'  C=\"s\"'s' EMPTY=" },
    { NULL, NULL, NULL, "A=<value> B=<value> C=<value> EMPTY=" } },
  { "before-the-program", { "A=s b='s s' ./app N=4" }, { "A=<value> b=<value> ./app N=4" } },
  { "across-fields", { "A=s", "B=s ./app N=4" }, { "A=<value>", "B=<value> ./app N=4" } },
  { "env",
    { "env", "A=s 'B=s s' my-c=s ./app N=4" },
    { NULL, "A=<value> B=<value> my-c=<value> ./app N=4" } },
  { "env-with-options",
    { "/usr/bin/env -i", "-u X -C d -- A=s ./app" },
    { NULL, "-u X -C d -- A=<value> ./app" } },
  { "env-further-on",
    { "nice", "-n 5 env A=s env B=s ./app" },
    { NULL, "-n 5 env A=<value> env B=<value> ./app" } },
  { "env-splitting", { "env", "-S 'A=s ./app N=4'" }, { NULL, "-S 'A=<value> ./app N=4'" } },
  { "sudo", { "sudo", "-u me A=s ./app" }, { NULL, "-u me A=<value> ./app" } },
  { "script",
    { "bash", "-o pipefail -ec 'A=\"s s\" ./a N=4|B=s b; export C=$(s s) && (D=s c)'" },
    { NULL,
      "-o pipefail -ec 'A=<value> ./a N=4|B=<value> b; export C=<value> && (D=<value> c)'" } },
  { "launcher", { "mpirun", "-x A=s -x B ./app" }, { NULL, "-x A=<value> -x B ./app" } },
  { "launcher-with-equals",
    { "srun", "--export=ALL,A=s ./app" },
    { NULL, "--export=ALL,A=<value> ./app" } },
  { "arguments-stay", { "python3", "train.py lr=0.1  N=4 --key=\"a b\" -e x=1 -c 'y=2'" } },
  { "a-scripts-arguments-stay", { "sh", "run.sh N=4" } },
  { "blank-stays", { "env", "CUDA_VISIBLE_DEVICES= ./app", "", "A=" } },
};

static WfProgram *
new_program (const char *const parts[N_TYPED])
{
  return wf_program_new (
      (const char *[WF_N_PROGRAM_PARTS]){ parts[0], parts[1], parts[2], parts[3] });
}

static void
test_withholding (gconstpointer data)
{
  const Case *c = data;
  g_autoptr (WfProgram) typed = new_program (c->typed);
  g_autoptr (WfProgram) saved = wf_program_new_withheld (typed);
  g_autoptr (WfProgram) saved_again = wf_program_new_withheld (saved);
  g_auto (GStrv) command = NULL, environment = NULL;
  gboolean is_whole = TRUE;

  for (WfProgramPart part = 0; part < N_TYPED; part++)
    {
      const char *expected = c->saved[part] != NULL ? c->saved[part] : typed->parts[part];

      g_assert_cmpstr (saved->parts[part], ==, expected);
      g_assert_cmpstr (saved_again->parts[part], ==, expected);
      is_whole = is_whole && c->saved[part] == NULL;
    }
  g_assert_true (wf_program_matches (saved, typed));
  g_assert_cmpint (wf_program_parse (saved, &command, &environment, NULL), ==, is_whole);
}

static void
test_leading_assignments (void)
{
  g_autoptr (WfProgram) typed = new_program ((const char *[]){ "B='x y' ./app", "N=4", "", "A=1" });
  g_auto (GStrv) command = NULL, environment = NULL;

  g_assert_true (wf_program_parse (typed, &command, &environment, NULL));
  g_assert_cmpstrv (command, ((const char *[]){ "./app", "N=4", NULL }));
  g_assert_cmpstrv (environment, ((const char *[]){ "A=1", "B=x y", NULL }));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/program/withholding/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_withholding);
    }
  g_test_add_func ("/program/leading-assignments", test_leading_assignments);
  return g_test_run ();
}
