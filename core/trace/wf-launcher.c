#include "trace/wf-launcher.h"

#include <unistd.h>

typedef struct
{
  const char *rank;  /* The variable with the rank. */
  const char *count; /* The one with the number of ranks, or NULL if the launcher sets none. */
  const char *mark;  /* One that must be set too, because the others have common names; or NULL. */
} Launcher;

/* Launchers nest, and a process inherits the variables of them all: mpirun starts its daemons with
 * srun, so all the ranks on a node have one SLURM_PROCID. The innermost therefore come first. */
static const Launcher launchers[] = {
  { WF_RANK_VARIABLE },
  { "RANK", "WORLD_SIZE", "TORCHELASTIC_RUN_ID" },
  { "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE" },
  { "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE" },
  { "PMI_RANK", "PMI_SIZE" },     /* Hydra, which starts MPICH and Intel MPI. */
  { "PMI_ID", NULL, "PMI_PORT" }, /* Hydra with -pmi-port. */
  { "PALS_RANKID" },
  { "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE" },
  { "FLUX_TASK_RANK", "FLUX_JOB_SIZE" },
  { "SLURM_PROCID", "SLURM_NTASKS" },
  { "PMIX_RANK" },
};

static int
read_number (const char *variable)
{
  const char *text = variable != NULL ? g_getenv (variable) : NULL;
  guint64 number;

  return text != NULL && g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT - 1, &number, NULL)
             ? (int)number
             : WF_UNKNOWN;
}

/* A batch script and the shell of `srun --pty` are task 0 of a job of many tasks, but they run
 * alone. Steps that the shell starts inherit its SLURM_PTY_PORT, and have no terminal. */
static gboolean
is_slurm_shell (void)
{
  return (g_getenv ("SLURM_JOB_ID") != NULL && g_getenv ("SLURM_STEP_NUM_TASKS") == NULL)
         || (g_getenv ("SLURM_PTY_PORT") != NULL
             && (isatty (STDIN_FILENO) || isatty (STDERR_FILENO)));
}

static WfRank
read_rank (const Launcher *launcher)
{
  const gboolean is_slurm = g_str_equal (launcher->rank, "SLURM_PROCID");
  /* With --preserve-env, SLURM_NTASKS is that of the allocation and not of the step. */
  const int step_count = is_slurm ? read_number ("SLURM_STEP_NUM_TASKS") : WF_UNKNOWN;
  const int count = step_count != WF_UNKNOWN ? step_count : read_number (launcher->count);
  const int index = read_number (launcher->rank);

  if (index == WF_UNKNOWN || (launcher->mark != NULL && g_getenv (launcher->mark) == NULL))
    return WF_NO_RANK;
  if (is_slurm && index == 0 && is_slurm_shell ())
    return (WfRank){ 0, 1 };
  return (WfRank){ index, count > index ? count : 0 };
}

WfRank
wf_launcher_find_rank (void)
{
  WfRank found = WF_NO_RANK;

  for (gsize i = 0; i < G_N_ELEMENTS (launchers); i++)
    {
      const WfRank rank = read_rank (&launchers[i]);

      /* A job of one process may be a part of a larger one, which is then what counts. */
      if (found.index == WF_UNKNOWN || (found.count == 1 && (rank.index > 0 || rank.count > 1)))
        found = rank;
    }
  return found;
}
