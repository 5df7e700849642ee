#include "input/log/wf-log-match.h"

/* How far back an open record is looked for by name: more jobs than this rarely run at once. */
#define MAX_OPEN_SEARCHED 256

/* The lines of one tool in one job. Its records are held as indexes. */
typedef struct
{
  const char *tag, *target;
  gboolean is_linker;

  GArray *open;    /* The records that still await their "Used" line. */
  GArray *certain; /* The records that are not marked `is_ambiguous` so far. */

  /* The last "Function properties" line, and its frame, while no entry claims them. */
  const WfStatement *properties, *frame;
  int frame_owner; /* The record whose frame comes next, or -1. */
  int frames_due;
  gboolean has_shared_frame; /* A frame came while two were due. */
} Job;

typedef struct
{
  GArray *records;
  GHashTable *jobs;
  guint n_inconsistencies;
} Matcher;

static guint
hash_job (gconstpointer key)
{
  const Job *job = key;

  return g_direct_hash (job->tag) * 31 + g_direct_hash (job->target) + job->is_linker;
}

static gboolean
is_same_job (gconstpointer a, gconstpointer b)
{
  const Job *first = a, *second = b;

  return first->tag == second->tag && first->target == second->target
         && first->is_linker == second->is_linker;
}

static void
free_job (gpointer data)
{
  Job *job = data;

  g_array_unref (job->open);
  g_array_unref (job->certain);
  g_free (job);
}

static Job *
get_job (Matcher *self, const WfStatement *statement, gboolean by_tag)
{
  const gboolean is_linker
      = statement->tool == WF_TOOL_LINKER
        && (statement->says == WF_SAYS_PROPERTIES
            || (statement->says == WF_SAYS_USED && statement->stack != WF_UNKNOWN)
            || (statement->says == WF_SAYS_USED && statement->figures == WF_FIGURES_CUT));
  const Job key = { by_tag ? statement->tag : NULL, is_linker ? statement->arch : NULL, is_linker };
  Job *job = g_hash_table_lookup (self->jobs, &key);

  if (job == NULL)
    {
      job = g_memdup2 (&key, sizeof key);
      job->open = g_array_new (FALSE, FALSE, sizeof (int));
      job->certain = g_array_new (FALSE, FALSE, sizeof (int));
      job->frame_owner = -1;
      g_hash_table_add (self->jobs, job);
    }
  return job;
}

static WfLogRecord *
get_record (const Matcher *self, int index)
{
  return &g_array_index (self->records, WfLogRecord, index);
}

static int
get_last (const GArray *indexes)
{
  return indexes->len > 0 ? g_array_index (indexes, int, indexes->len - 1) : -1;
}

static void
open_record (Matcher *self, Job *job, const WfStatement *first)
{
  const WfLogRecord record = { .first = first, .name = first->name };
  const int index = (int)self->records->len;

  g_array_append_val (self->records, record);
  g_array_append_val (job->open, index);
  g_array_append_val (job->certain, index);
}

/* Marks record @index and all later ones as ambiguous. A line of that record came after the later
 * ones began, so their output was interleaved. */
static void
mark_ambiguous_from (Matcher *self, Job *job, int index)
{
  while (get_last (job->certain) >= index)
    {
      get_record (self, get_last (job->certain))->is_ambiguous = TRUE;
      g_array_set_size (job->certain, job->certain->len - 1);
      self->n_inconsistencies++;
    }
}

static int
find_open (const Matcher *self, const Job *job, const char *name)
{
  for (guint i = 1; i <= MIN (job->open->len, MAX_OPEN_SEARCHED); i++)
    {
      const int index = g_array_index (job->open, int, job->open->len - i);
      const WfLogRecord *record = get_record (self, index);

      if (record->name == name || (record->name == NULL && i == 1))
        return index;
    }
  return -1;
}

static void
match_properties (Matcher *self, Job *job, const WfStatement *statement)
{
  const int index = find_open (self, job, statement->name);

  if (index >= 0)
    {
      get_record (self, index)->name = statement->name;
      if (index < get_last (job->certain))
        mark_ambiguous_from (self, job, index);
    }
  self->n_inconsistencies += index < 0;
  job->properties = index < 0 ? statement : NULL;
  job->frame = NULL;

  /* If two stack frame lines are pending, there is no way to tell which is whose. */
  job->frame_owner = job->frames_due++ == 0 ? index : -1;
}

static void
match_frame (Matcher *self, Job *job, const WfStatement *statement)
{
  const int newest = get_last (job->open);

  /* grep may have dropped the "Function properties" line. */
  if (job->frames_due == 0 && job->properties == NULL && newest >= 0
      && get_record (self, newest)->frame == NULL)
    job->frame_owner = newest;

  self->n_inconsistencies += job->frame_owner < 0;
  if (job->frame_owner >= 0)
    get_record (self, job->frame_owner)->frame = statement;
  else if (job->frames_due <= 1)
    job->frame = statement;
  else
    job->has_shared_frame = TRUE;
  job->frame_owner = -1;
  job->frames_due -= job->frames_due > 0;
}

static void
match_used (Matcher *self, Job *job, const WfStatement *statement)
{
  int index;

  if (job->open->len == 0)
    {
      /* The text starts within a record, or someone kept only these lines. */
      open_record (self, job, job->properties != NULL ? job->properties : statement);
      get_record (self, get_last (job->open))->frame = job->frame;
      self->n_inconsistencies++;
    }
  index = get_last (job->open);
  g_array_set_size (job->open, job->open->len - 1);
  get_record (self, index)->used = statement;
  if (index < get_last (job->certain))
    mark_ambiguous_from (self, job, index);

  /* The kernel's stack frame line is missing although another function's came, so lines were
   * removed and this "Used" line may not be the kernel's. */
  if (job->properties != NULL && job->has_shared_frame && job->frames_due > 0)
    mark_ambiguous_from (self, job, index);

  job->has_shared_frame = FALSE;
  job->properties = job->frame = NULL;
  job->frame_owner = -1;
  job->frames_due = 0;
}

static GArray *
match (const GArray *statements, gboolean by_tag, guint *out_n_inconsistencies)
{
  g_autoptr (GHashTable) jobs = g_hash_table_new_full (hash_job, is_same_job, free_job, NULL);
  Matcher self = { g_array_new (FALSE, FALSE, sizeof (WfLogRecord)), jobs };

  WF_FOREACH (const WfStatement, statement, statements)
    {
      Job *job;

      if (statement->says > WF_SAYS_USED)
        continue;
      job = get_job (&self, statement, by_tag);
      if (statement->says == WF_SAYS_USED)
        match_used (&self, job, statement);
      else if (statement->says == WF_SAYS_FRAME)
        match_frame (&self, job, statement);
      else if (statement->says == WF_SAYS_PROPERTIES && !job->is_linker)
        match_properties (&self, job, statement);
      else
        {
          open_record (&self, job, statement);
          job->properties = job->frame = NULL;
        }
    }

  for (guint i = 0; i < self.records->len; i++)
    self.n_inconsistencies += get_record (&self, (int)i)->used == NULL;
  *out_n_inconsistencies = self.n_inconsistencies;
  return self.records;
}

/* A line prefix such as "2>" or "#14" may identify a parallel job, or may only be a line number or
 * a counter, and its spelling does not say which. So the log is matched both ways, and the way with
 * fewer inconsistencies wins. */
GArray *
wf_log_match (const GArray *statements, gboolean *out_tags_are_jobs)
{
  guint n_together, n_apart;
  g_autoptr (GArray) together = match (statements, FALSE, &n_together);
  g_autoptr (GArray) apart = match (statements, TRUE, &n_apart);

  *out_tags_are_jobs = n_apart <= n_together;
  return *out_tags_are_jobs ? g_steal_pointer (&apart) : g_steal_pointer (&together);
}
