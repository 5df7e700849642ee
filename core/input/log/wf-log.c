#include "input/log/wf-log.h"

#include "base/wf-bytes.h"
#include "base/wf-limits.h"
#include "input/log/wf-linking.h"
#include "input/log/wf-log-match.h"
#include "input/wf-reserved.h"
#include "input/wf-unsupported.h"
#include "kernel/names/wf-demangle.h"

#include <string.h>

#define MAX_WARNINGS 100
#define MAX_MESSAGES_PER_KERNEL 32
#define MAX_ERROR_CHARS 400

#define FIGURES_CUT " is left out: the line with its figures is cut short or damaged"
#define FIGURES_MISSING " is left out: the line with its registers is missing"

typedef struct
{
  WfReader *reader;
  const GArray *statements;
  GArray *records;
  gboolean tags_are_jobs;
  gboolean shows_rdc;
  const char **messages; /* One for each record. */
  guint n_warnings;

  /* The state of the cuobjdump listing that is being read. */
  const char *arch, *next_arch;
  const WfStatement *function; /* The "Function" line that awaits its resource usage. */
  gboolean is_in_listing, is_unlinked;
} Log;

static const WfStatement *
get_statement (const Log *self, guint index)
{
  return &g_array_index (self->statements, WfStatement, index);
}

static const WfLogRecord *
get_record (const Log *self, guint index)
{
  return &g_array_index (self->records, WfLogRecord, index);
}

static void
warn (Log *self, int line, const char *subject, gsize max_chars, const char *text)
{
  g_autofree char *shown = NULL;

  if (++self->n_warnings > MAX_WARNINGS)
    return;
  shown = wf_text_dup_line (subject != NULL ? subject : "a kernel without a name", max_chars);
  wf_reader_miss (self->reader, line, "%s%s", shown, text);
}

static void
add_message (Log *self, guint index, const char *message)
{
  const char *earlier = self->messages[index];
  g_autofree char *all = NULL;
  int n_lines = 1;

  for (const char *p = earlier; p != NULL; p = strchr (p + 1, '\n'))
    n_lines++;
  if (n_lines > MAX_MESSAGES_PER_KERNEL || (earlier != NULL && strstr (earlier, message) != NULL))
    return;
  all = earlier != NULL ? g_strjoin ("\n", earlier, message, NULL) : g_strdup (message);
  self->messages[index] = wf_launch_list_intern (self->reader->list, all);
}

static char *
dup_key (const Log *self, const char *name, const WfStatement *statement, gboolean with_job)
{
  return g_strdup_printf ("%p %p", (gconstpointer)name,
                          with_job && self->tags_are_jobs ? (gconstpointer)statement->tag : NULL);
}

/* A tool prints its messages before its figures, so a message belongs to the next record of that
 * name, in its own job if there is one there; failing that, to the last. */
static void
attach_messages (Log *self)
{
  g_autoptr (GHashTable) nearest = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree guint *owners = g_new0 (guint, self->statements->len);
  guint next = self->records->len;

  for (guint i = 0; i < self->records->len; i++)
    g_hash_table_insert (nearest, dup_key (self, get_record (self, i)->name, NULL, FALSE),
                         GUINT_TO_POINTER (i + 1));
  for (guint i = self->statements->len; i-- > 0;)
    {
      const WfStatement *statement = get_statement (self, i);

      for (; next > 0 && get_record (self, next - 1)->first >= statement; next--)
        for (int with_job = 0; with_job <= 1; with_job++)
          {
            const WfLogRecord *record = get_record (self, next - 1);

            g_hash_table_insert (nearest, dup_key (self, record->name, record->first, with_job),
                                 GUINT_TO_POINTER (next));
          }
      for (int with_job = 1; with_job >= 0 && owners[i] == 0; with_job--)
        if (statement->says == WF_SAYS_MESSAGE && statement->name != NULL)
          {
            g_autofree char *key = dup_key (self, statement->name, statement, with_job);

            owners[i] = GPOINTER_TO_UINT (g_hash_table_lookup (nearest, key));
          }
    }

  for (guint i = 0; i < self->statements->len; i++)
    {
      const WfStatement *statement = get_statement (self, i);

      if (owners[i] > 0)
        add_message (self, owners[i] - 1, statement->message);
      else if (statement->says == WF_SAYS_MESSAGE && statement->severity == WF_SEVERITY_ERROR)
        warn (self, statement->line, statement->message, MAX_ERROR_CHARS, "");
    }
}

static WfLaunch
start_kernel (const Log *self, const WfStatement *first, const WfStatement *figures)
{
  WfLaunch launch = wf_reader_start_launch (self->reader, first->line);

  launch.build.name = first->name;
  launch.build.arch = first->arch;
  launch.build.registers = figures->registers;
  launch.build.barriers = figures->barriers;
  launch.build.static_smem = figures->static_smem;
  launch.build.stack = figures->stack;
  return launch;
}

/* Detects a nameless record that repeats the numbers of an earlier kernel. Forum posts often quote
 * one line of their log again, which must not count as another kernel. */
static gboolean
is_quotation (const Log *self, guint index)
{
  const WfLogRecord *record = get_record (self, index);

  for (guint i = index - MIN (index, MAX_WARNINGS); i < index && record->name == NULL; i++)
    {
      const WfLogRecord *earlier = get_record (self, i);

      if (earlier->name != NULL && earlier->used != NULL
          && earlier->used->registers == record->used->registers
          && earlier->used->static_smem == record->used->static_smem)
        return TRUE;
    }
  return FALSE;
}

static const char *
find_flaw (const WfLogRecord *record)
{
  if (record->is_ambiguous)
    return " is left out: its lines are mixed with another kernel's, and nothing says which "
           "figures are whose; build with one job, or with make --output-sync";
  if (record->used == NULL)
    return FIGURES_MISSING;
  if (record->used->figures == WF_FIGURES_CUT)
    return FIGURES_CUT;
  return NULL;
}

static void
add_record (Log *self, guint index)
{
  const WfLogRecord *record = get_record (self, index);
  const char *flaw = find_flaw (record);
  WfLaunch launch;

  if (flaw != NULL)
    {
      warn (self, record->first->line, record->name, WF_SHOWN_NAME_CHARS, flaw);
      return;
    }
  if (is_quotation (self, index))
    return;
  if (record->used->figures == WF_FIGURES_MAYBE_CUT)
    warn (self, record->used->line, record->name, WF_SHOWN_NAME_CHARS,
          ": the text ends in its last line; if that line was cut, shared memory is missing");

  launch = start_kernel (self, record->first, record->used);
  launch.build.name = record->name;
  launch.build.messages = self->messages[index];
  if (record->frame != NULL)
    {
      launch.build.stack = record->frame->stack;
      launch.build.spill_stores = record->frame->spill_stores;
      launch.build.spill_loads = record->frame->spill_loads;
    }
  if (record->used->stack != WF_UNKNOWN)
    wf_reader_add_linked (self->reader, &launch);
  else
    wf_reader_add_logged (self->reader, &launch, WF_ORIGIN_PTXAS, self->shows_rdc);
}

/* Whether the file whose listing starts at statement @index is an object that awaits linking. */
static gboolean
is_unlinked (const Log *self, guint index)
{
  for (; index < self->statements->len && get_statement (self, index)->says != WF_SAYS_FILE;
       index++)
    if (get_statement (self, index)->says == WF_SAYS_UNLINKED)
      return TRUE;
  return FALSE;
}

static void
add_listed (Log *self, const WfStatement *statement)
{
  const WfStatement *first = self->function != NULL ? g_steal_pointer (&self->function) : statement;
  WfLaunch launch = start_kernel (self, first, statement);

  launch.build.arch = self->arch;
  if (statement->figures == WF_FIGURES_CUT)
    warn (self, first->line, first->name, WF_SHOWN_NAME_CHARS, FIGURES_CUT);
  else if (statement->figures == WF_FIGURES_WHOLE
           && (self->is_unlinked
               || wf_reserved_settle (self->reader->list, self->reader->options->target, &launch,
                                      WF_COUNTED_IN_CUBIN)))
    wf_reader_add_logged (self->reader, &launch, WF_ORIGIN_CODE, self->is_unlinked);
}

/* Drops a "Function x:" line that no resource usage followed. This warns only inside a cuobjdump
 * listing, because elsewhere the line may be ordinary prose. */
static void
drop_function (Log *self)
{
  if (self->function != NULL && self->is_in_listing)
    warn (self, self->function->line, self->function->name, WF_SHOWN_NAME_CHARS, FIGURES_MISSING);
  self->function = NULL;
}

static void
follow_listing (Log *self, guint index)
{
  const WfStatement *statement = get_statement (self, index);

  if (statement->says >= WF_SAYS_FILE && statement->says != WF_SAYS_LISTED)
    drop_function (self);
  self->is_in_listing = self->is_in_listing || statement->says == WF_SAYS_USAGE;

  if (statement->says == WF_SAYS_FILE)
    {
      self->next_arch = NULL;
      self->is_unlinked = is_unlinked (self, index + 1);
    }
  else if (statement->says == WF_SAYS_ARCH)
    self->arch = self->next_arch = statement->arch;
  else if (statement->says == WF_SAYS_USAGE)
    self->arch = g_steal_pointer (&self->next_arch);
  else if (statement->says == WF_SAYS_FUNCTION)
    self->function = statement;
  else if (statement->says == WF_SAYS_LISTED)
    add_listed (self, statement);
}

static gboolean
has_statement (const Log *self, WfSays says)
{
  WF_FOREACH (const WfStatement, statement, self->statements)
    if (statement->says == says)
      return TRUE;
  return FALSE;
}

static void
explain_absence (const Log *self, const char *unsupported, gboolean warned)
{
  WfWarningKind kind = WF_WARNING_GAP;
  WfRemedy remedy = WF_REMEDY_NONE;
  g_autofree char *reason = NULL;
  const char *advice;

  if (has_statement (self, WF_SAYS_WITHHELD))
    advice = "With -rdc=true, the figures come from the device link: add -Xnvlink -v to that step, "
             "or compile with -Xptxas -v.";
  else if (warned)
    advice = "Compile with -Xptxas -v, and give all of the output.";
  else if (has_statement (self, WF_SAYS_PROPERTIES) || has_statement (self, WF_SAYS_LISTED))
    {
      advice = "The text reports only device functions. Compile a file with a __global__ function, "
               "with -Xptxas -v.";
      kind = WF_WARNING_PLAIN;
    }
  else if (has_statement (self, WF_SAYS_MESSAGE))
    advice
        = "The text has the compiler's warnings but no register counts: compile with -Xptxas -v.";
  else if (unsupported != NULL)
    advice = unsupported;
  else
    {
      advice
          = "Compile with -Xptxas -v and give the output, or give a binary, a profiler's output or "
            "a CSV with a registers column.";
      remedy = WF_REMEDY_NAME_ENCODING;
    }
  reason = g_strconcat ("no kernel found. ", advice, NULL);
  wf_reader_explain (self->reader, kind, remedy, reason);
}

/* ptxas does not say that it compiles for a later link. An nvcc command in the log can, and so does
 * the symbol of a static kernel. */
static gboolean
shows_rdc (const char *text)
{
  static const char *const flags[]
      = { " -dc ", " --device-c ", " -rdc=true", " -rdc true", " --relocatable-device-code=true",
          NULL };

  for (const char *command = text; (command = strstr (command, "nvcc")) != NULL;)
    {
      const gsize length = strcspn (command, "\n");

      if (wf_bytes_contain_any (command, length, flags))
        return TRUE;
      command += length;
    }
  return strstr (text, "function '" WF_STATIC_PREFIX) != NULL;
}

gboolean
wf_log_read (WfReader *reader, const char *text, gsize length, GError **error)
{
  const guint n_warnings = wf_launch_list_get_n_warnings (reader->list);
  const guint n_kernels = wf_reader_count (reader);
  g_autofree char *clean = NULL;
  g_autoptr (GArray) statements = NULL;
  g_autoptr (GArray) records = NULL;
  g_autofree const char **messages = NULL;
  Log self = { reader };
  gboolean has_figures = FALSE;

  if (length > WF_MAX_LOG_BYTES)
    return wf_refuse_size (error, WF_MAX_LOG_BYTES, "a log");
  clean = wf_log_dup_clean (text, length);
  self.statements = statements = wf_log_scan (reader, clean, error);
  if (statements == NULL)
    return FALSE;
  self.shows_rdc = shows_rdc (clean);
  g_clear_pointer (&clean, g_free);
  self.records = records = wf_log_match (statements, &self.tags_are_jobs);
  self.messages = messages = g_new0 (const char *, records->len + 1);
  if (has_statement (&self, WF_SAYS_MESSAGE))
    attach_messages (&self);

  self.is_unlinked = is_unlinked (&self, 0);
  for (guint i = 0, next = 0; i < statements->len; i++)
    {
      for (; next < records->len && get_record (&self, next)->first <= get_statement (&self, i);
           next++)
        {
          has_figures = has_figures || find_flaw (get_record (&self, next)) == NULL;
          add_record (&self, next);
        }
      follow_listing (&self, i);
    }

  drop_function (&self);
  if (self.n_warnings > MAX_WARNINGS)
    wf_reader_miss (reader, 0, "%s more like these", WF_COUNT (self.n_warnings - MAX_WARNINGS));
  if (wf_reader_count (reader) == n_kernels && !has_figures)
    explain_absence (&self, wf_unsupported_find_in_text (text, length),
                     wf_launch_list_get_n_warnings (reader->list) > n_warnings);
  return TRUE;
}
