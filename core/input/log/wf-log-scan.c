#include "input/log/wf-log-scan.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/log/wf-log-figures.h"

#include <string.h>

#define MAX_PREFIX_BYTES 256
#define MAX_STATEMENTS (5 * WF_MAX_KERNELS)
#define N_EXPECTED_NAMES 8
#define PROGRESS_BYTES (1 << 20)

typedef struct
{
  WfReader *reader;
  GArray *statements;
  GString *scratch;

  const char *line_start, *counted;
  int line;
  WfCursor last; /* The end of the last statement. */

  /* The entries whose "Function properties" line is still to come. */
  const char *expected[N_EXPECTED_NAMES];
  guint n_entries;
} Scanner;

static const char *
intern_scratch (Scanner *self)
{
  return wf_launch_list_intern (self->reader->list, self->scratch->str);
}

static const char *
take_name (Scanner *self, WfCursor *cursor, WfNameEnd end)
{
  return wf_phrase_take_name (cursor, end, self->scratch) ? intern_scratch (self) : NULL;
}

static gboolean
take_entry (Scanner *self, WfCursor *cursor, WfStatement *statement)
{
  if (!wf_cursor_take (cursor, "Compiling entry function"))
    return FALSE;

  /* An entry whose name cannot be read still owns the figures that follow. */
  statement->says = WF_SAYS_ENTRY;
  statement->name
      = take_name (self, cursor, wf_cursor_take (cursor, "'") ? WF_NAME_QUOTED : WF_NAME_BARE);
  if (statement->name != NULL && wf_cursor_take (cursor, "for"))
    {
      wf_cursor_take (cursor, "'");
      statement->arch = wf_phrase_take_arch (cursor);
      wf_cursor_take (cursor, "'");
    }
  self->expected[self->n_entries++ % N_EXPECTED_NAMES] = statement->name;
  return TRUE;
}

/* The longest of the expected names that stands at the cursor. */
static const char *
take_expected_name (Scanner *self, WfCursor *cursor)
{
  const char **found = NULL;
  WfCursor end = *cursor;

  for (guint i = 0; i < N_EXPECTED_NAMES; i++)
    {
      WfCursor ahead = *cursor;

      if (self->expected[i] != NULL && wf_phrase_take_known_name (&ahead, self->expected[i])
          && ahead.at > end.at)
        {
          found = &self->expected[i];
          end = ahead;
        }
    }
  *cursor = end;
  return found != NULL ? g_steal_pointer (found) : NULL;
}

static void
take_link_target (WfCursor *cursor, WfStatement *statement)
{
  if (wf_cursor_take (cursor, "(target:"))
    {
      statement->arch = wf_phrase_take_arch (cursor);
      if (!wf_cursor_take (cursor, ")"))
        statement->arch = NULL;
    }
}

static gboolean
take_properties (Scanner *self, WfCursor *cursor, WfStatement *statement)
{
  if (!wf_cursor_take (cursor, "Function properties for"))
    return FALSE;

  statement->says = WF_SAYS_PROPERTIES;
  if (wf_cursor_take (cursor, "'"))
    {
      statement->name = take_name (self, cursor, WF_NAME_QUOTED);
      if (wf_cursor_take (cursor, ":"))
        statement->tool = WF_TOOL_LINKER;
      take_link_target (cursor, statement);
      return TRUE;
    }
  statement->tool = WF_TOOL_PTXAS;
  statement->name = take_expected_name (self, cursor);
  if (statement->name == NULL)
    statement->name = take_name (self, cursor, WF_NAME_BARE);
  return TRUE;
}

static gboolean
take_used (WfCursor *cursor, WfStatement *statement)
{
  if (!wf_figures_take_used (cursor, statement))
    return FALSE;
  take_link_target (cursor, statement);
  return TRUE;
}

static gboolean
take_function (Scanner *self, WfCursor *cursor, WfStatement *statement)
{
  if (!wf_cursor_take (cursor, "Function"))
    return FALSE;
  statement->name = *cursor->at == ' ' || wf_is_break (*cursor->at)
                        ? take_name (self, cursor, WF_NAME_LISTED)
                        : NULL;
  statement->says = WF_SAYS_FUNCTION;
  return statement->name != NULL;
}

static gboolean
take_arch (WfCursor *cursor, WfStatement *statement)
{
  /* "-arch=sm_86" and "arch=compute_80" belong to a command line. */
  if ((cursor->at > cursor->start && cursor->at[-1] == '-') || !wf_cursor_take (cursor, "arch")
      || *cursor->at == '=' || !wf_cursor_take (cursor, "=") || !wf_cursor_sees (cursor, "sm_"))
    return FALSE;
  statement->says = WF_SAYS_ARCH;
  statement->arch = wf_phrase_take_arch (cursor);
  return statement->arch != NULL;
}

static gboolean
take_mark (WfCursor *cursor, const char *phrase, WfStatement *statement, WfSays says)
{
  statement->says = says;
  return wf_cursor_take (cursor, phrase);
}

/* "--compile-only" counts where it is one of the "ptxasOptions". */
static gboolean
take_options (WfCursor *cursor, WfStatement *statement)
{
  if (!wf_cursor_take (cursor, "ptxasOptions"))
    return FALSE;
  for (int i = 0; i < MAX_PREFIX_BYTES && *cursor->at != '\0'; i++, cursor->at++)
    if (take_mark (cursor, "--compile-only", statement, WF_SAYS_UNLINKED))
      return TRUE;
    else if (wf_cursor_sees (cursor, "Fatbin") || wf_cursor_sees (cursor, "member"))
      break;
  return FALSE;
}

/* Reads a statement, which may or may not have a tool's name before it. */
static gboolean
take_statement (Scanner *self, WfCursor *cursor, WfStatement *statement)
{
  switch (*cursor->at)
    {
    case 'C':
      return take_entry (self, cursor, statement);
    case 'F':
      return take_properties (self, cursor, statement) || take_function (self, cursor, statement);
    case 'U':
    case 'u':
      return take_used (cursor, statement);
    case 'R':
      return wf_figures_take_listed (cursor, statement)
             || take_mark (cursor, "Resource usage:", statement, WF_SAYS_USAGE)
             || take_mark (cursor, "Resource usage is not shown", statement, WF_SAYS_WITHHELD);
    case 'a':
      return take_arch (cursor, statement);
    case 'c':
      return take_mark (cursor, "cuobjdump -", statement, WF_SAYS_FILE);
    case 'm':
      return take_mark (cursor, "member", statement, WF_SAYS_FILE)
             && !wf_is_symbol_char (*cursor->at);
    case 'p':
      return take_options (cursor, statement);
    default:
      return g_ascii_isdigit (*cursor->at) && wf_figures_take_frame (cursor, statement);
    }
}

/* Skips the "Compile time" and "bytes gmem" lines. Their values are not needed, but parsing them
 * finds where the next statement begins. */
static gboolean
skip_routine_line (WfCursor *cursor, WfStatement *statement)
{
  gint64 number;

  if (wf_cursor_take (cursor, "Compile time"))
    {
      wf_cursor_take (cursor, "=");
      wf_cursor_take_number (cursor, ".", &number);
      wf_cursor_take_number (cursor, "ms", &number);
      return TRUE;
    }
  if (!wf_cursor_take_number (cursor, "bytes gmem", &number))
    return FALSE;
  if (wf_cursor_take (cursor, ",") && wf_cursor_take_number (cursor, "bytes cmem[", &number))
    wf_cursor_take_number (cursor, "]", &number);
  take_link_target (cursor, statement);
  return TRUE;
}

static gboolean
take_message (Scanner *self, WfCursor *cursor, WfStatement *statement)
{
  g_autofree char *subject = NULL;

  wf_phrase_take_message (cursor, self->scratch);
  subject = wf_phrase_dup_subject (self->scratch->str);
  if (subject == NULL && statement->severity != WF_SEVERITY_ERROR)
    return FALSE;
  statement->says = WF_SAYS_MESSAGE;
  statement->name = wf_launch_list_intern (self->reader->list, subject);
  statement->message = intern_scratch (self);
  return TRUE;
}

/* Whether the digits from @start to @end are part of a date, a time or a measure of progress. */
static gboolean
is_time (const char *prefix, const char *start, const char *end)
{
  static const char joints[] = ":.-/";

  return end - start >= WF_EPOCH_DIGITS || *end == '%' || *end == 's'
         || g_str_has_prefix (end, "ms")
         || (strchr (joints, *end) != NULL && g_ascii_isdigit (end[1]))
         || (start - prefix >= 2 && (strchr (joints, start[-1]) != NULL || start[-1] == ',')
             && g_ascii_isdigit (start[-2]) && (start[-1] != ',' || end - start == 3));
}

static const char *
intern_tag (Scanner *self, const WfCursor *cursor)
{
  g_string_truncate (self->scratch, 0);
  for (const char *p = cursor->prefix; p < cursor->prefix_end;)
    {
      const char *end = p;

      while (end < cursor->prefix_end && g_ascii_isdigit (*end))
        end++;
      if (end == p ? *p != ' ' : !is_time (cursor->prefix, p, end))
        g_string_append_len (self->scratch, p, MAX (end - p, 1));
      p = MAX (end, p + 1);
    }
  return intern_scratch (self);
}

/* Keeps the line's number and start in step with @at. */
static void
count_lines (Scanner *self, const char *at)
{
  for (; self->counted < at; self->counted++)
    if (wf_is_break (*self->counted))
      {
        self->line += *self->counted == '\n';
        self->line_start = self->counted + 1;
      }
}

static WfCursor
place_cursor (Scanner *self, const char *at)
{
  WfCursor cursor = self->last;

  /* After another statement on the same line, that one's prefix still holds. */
  count_lines (self, at);
  cursor.at = at;
  if (self->last.at <= self->line_start)
    {
      cursor.prefix = self->line_start;
      cursor.prefix_end = at - self->line_start <= MAX_PREFIX_BYTES ? at : self->line_start;
    }
  return cursor;
}

/* Reads what begins at @at, if anything does, and returns where to go on. */
static const char *
scan_at (Scanner *self, const char *at, gboolean starts_word)
{
  WfCursor cursor = place_cursor (self, at);
  WfStatement statement = {
    .line = self->line,
    .registers = WF_UNKNOWN,
    .barriers = WF_UNKNOWN,
    .static_smem = WF_UNKNOWN,
    .stack = WF_UNKNOWN,
    .spill_stores = WF_UNKNOWN,
    .spill_loads = WF_UNKNOWN,
  };
  WfCursor ahead;
  gboolean found;

  if (*at == 'p' || *at == 'n' || (*at == 'i' && starts_word))
    statement.tool = wf_phrase_take_tool (&cursor, &statement.severity);
  if (statement.tool == WF_TOOL_NONE && !starts_word)
    return at + 1;

  ahead = cursor;
  wf_cursor_skip (&ahead);
  found = statement.severity == WF_SEVERITY_INFO && take_statement (self, &ahead, &statement);
  if (found)
    cursor = ahead;
  else if (statement.tool == WF_TOOL_NONE)
    return at + 1;
  else if (!skip_routine_line (&cursor, &statement))
    {
      /* Any logger may print "info:" in front of the compiler's lines. */
      if (*at == 'i')
        return at + 1;
      found = take_message (self, &cursor, &statement);
    }

  if (self->scratch->len > WF_MAX_NAME_BYTES && statement.says != WF_SAYS_MESSAGE)
    return at + 1;
  if (found)
    {
      statement.tag = intern_tag (self, &cursor);
      g_array_append_val (self->statements, statement);
    }
  g_string_truncate (self->scratch, 0);
  self->last = cursor;
  return cursor.at;
}

static gboolean
check_limits (const Scanner *self, GError **error)
{
  /* An overlong name is an error, unless it has spaces and so is only prose after the word
   * "Function". */
  if (self->scratch->len > WF_MAX_NAME_BYTES
      && memchr (self->scratch->str, ' ', WF_MAX_NAME_BYTES / 2) == NULL)
    return wf_refuse (error, "line %d: a name is longer than the limit of %s bytes", self->line,
                      WF_COUNT (WF_MAX_NAME_BYTES));
  g_string_truncate (self->scratch, 0);
  return self->statements->len <= MAX_STATEMENTS
         || wf_refuse (error, "line %d: the log is beyond the limit of %s kernels", self->line,
                       WF_COUNT (WF_MAX_KERNELS));
}

GArray *
wf_log_scan (WfReader *reader, const char *text, GError **error)
{
  g_autoptr (GArray) statements = g_array_new (FALSE, FALSE, sizeof (WfStatement));
  g_autoptr (GString) scratch = g_string_new (NULL);
  Scanner self = { reader, statements, scratch, text, text, 1, { text, text, text, text } };
  const gsize length = strlen (text);
  const char *reported = text;

  for (const char *at = text; *at != '\0';)
    {
      const gboolean starts_word = at == text || !wf_is_symbol_char (at[-1]);

      /* A tool's name also counts inside a word: parallel jobs print into each other's lines. */
      if (!g_ascii_isalnum (*at) || (!starts_word && *at != 'p' && *at != 'n'))
        {
          at++;
          continue;
        }
      at = scan_at (&self, at, starts_word);
      if (!check_limits (&self, error))
        return NULL;
      if (at - reported >= PROGRESS_BYTES)
        {
          reported = at;
          wf_progress_report (reader->options->progress, reader->file, at - text, length);
          if (!wf_reader_check (reader, error))
            return NULL;
        }
    }
  return g_steal_pointer (&statements);
}
