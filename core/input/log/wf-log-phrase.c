#include "input/log/wf-log-phrase.h"

#include "base/wf-limits.h"
#include "hardware/wf-arch.h"

#include <string.h>

#define MAX_ARCH_DIGITS 3

WfTool
wf_phrase_take_tool (WfCursor *cursor, WfSeverity *out_severity)
{
  static const struct
  {
    const char *word;
    WfSeverity severity;
  } severities[] = {
    { "info :", WF_SEVERITY_INFO },
    { "warning :", WF_SEVERITY_WARNING },
    { "error :", WF_SEVERITY_ERROR },
    { "fatal :", WF_SEVERITY_ERROR },
  };
  WfCursor ahead = *cursor;
  const WfTool tool = wf_cursor_take (&ahead, "ptxas")    ? WF_TOOL_PTXAS
                      : wf_cursor_take (&ahead, "nvlink") ? WF_TOOL_LINKER
                                                          : WF_TOOL_NONE;

  if (tool != WF_TOOL_NONE)
    wf_cursor_take (&ahead, ":");
  *out_severity = WF_SEVERITY_INFO;
  if (tool == WF_TOOL_PTXAS && wf_cursor_take (&ahead, "."))
    {
      /* "ptxas" directly followed by a dot is a file name or the end of a sentence. */
      if (ahead.at - cursor->at <= (int)strlen ("ptxas."))
        return WF_TOOL_NONE;
      *cursor = ahead;
      return tool;
    }

  /* The driver's linker prints a bare "info :". */
  for (gsize i = 0; i < (tool != WF_TOOL_NONE ? G_N_ELEMENTS (severities) : 1); i++)
    if (wf_cursor_take (&ahead, severities[i].word))
      {
        if (tool == WF_TOOL_NONE && *ahead.at == ':')
          return WF_TOOL_NONE;
        *out_severity = severities[i].severity;
        *cursor = ahead;
        return tool != WF_TOOL_NONE ? tool : WF_TOOL_LINKER;
      }
  return WF_TOOL_NONE;
}

/* Whether another line of the compiler's begins here. No name or message runs into one, which also
 * keeps the time linear: no stretch of text is searched twice for the end of a name. */
static gboolean
starts_statement (const WfCursor *cursor)
{
  WfCursor ahead = *cursor;
  WfSeverity severity;
  gint64 number;

  switch (*cursor->at)
    {
    case 'p':
    case 'n':
      return wf_phrase_take_tool (&ahead, &severity) != WF_TOOL_NONE;
    case 'i':
      return !wf_is_symbol_char (cursor->at[-1]) && !wf_cursor_sees (cursor, "info: REG:")
             && wf_phrase_take_tool (&ahead, &severity) != WF_TOOL_NONE;
    case 'C':
      return wf_cursor_sees (cursor, "Compiling entry function");
    case 'F':
      return wf_cursor_sees (cursor, "Function properties for")
             || (g_str_has_prefix (cursor->at, "Function ") && !wf_is_symbol_char (cursor->at[-1]));
    case 'U':
      return wf_cursor_take (&ahead, "Used") && wf_cursor_take_number (&ahead, "register", &number);
    default:
      return cursor->at[-1] == ' ' && wf_cursor_take_digits (&ahead, &number)
             && wf_cursor_sees (&ahead, "bytes stack frame");
    }
}

/* Whether the next line holds only more of a symbol. */
static gboolean
symbol_goes_on (const WfCursor *cursor)
{
  WfCursor ahead = *cursor;
  const char *start;
  gint64 number;

  wf_cursor_cross (&ahead);
  start = ahead.at;
  while (wf_is_symbol_char (*ahead.at) && ahead.at - start <= WF_MAX_NAME_BYTES)
    ahead.at++;
  return ahead.at > start
         && (wf_cursor_ends_line (&ahead)
             || wf_cursor_take_number (&ahead, "bytes stack frame", &number));
}

static gboolean
take_name_end (WfCursor *cursor, WfNameEnd end, const GString *name, int depth)
{
  const char c = *cursor->at;

  if (end == WF_NAME_LISTED)
    return c == ':'
           && (wf_cursor_sees (cursor, ": REG:")
               || (depth <= 0 && !g_str_has_suffix (name->str, ":")
                   && !wf_cursor_sees (cursor, "::")))
           && wf_cursor_take (cursor, ":");
  if (end == WF_NAME_QUOTED)
    return c == '\'' && (depth <= 0 || wf_cursor_sees (cursor, "' for 'sm_"))
           && wf_cursor_take (cursor, "'");

  if (c == '\0' || starts_statement (cursor))
    return TRUE;
  if (depth > 0 || g_str_equal (name->str, "void"))
    return FALSE;
  return c == ' ' || c == '\'' || (wf_is_break (c) && !symbol_goes_on (cursor));
}

/* Crosses a break inside running text, and puts back the space that a wrap between words took. */
static void
join_lines (WfCursor *cursor, GString *text)
{
  const char last = text->len > 0 ? text->str[text->len - 1] : ' ';
  const gboolean at_space = last == ',' || !wf_cursor_fills_line (cursor);

  wf_cursor_cross (cursor);
  if ((at_space || (g_ascii_isdigit (last) && g_str_has_prefix (cursor->at, "bytes")))
      && last != ' ' && *cursor->at != ' ')
    g_string_append_c (text, ' ');
}

static void
append_char (WfCursor *cursor, GString *text)
{
  if (*cursor->at != ' ' || (text->len > 0 && text->str[text->len - 1] != ' '))
    g_string_append_c (text, *cursor->at);
  cursor->at++;
}

/* Copies a run of symbol characters in which no name can end and no tool's name can begin. This is
 * the fast path for most of a log's bytes. */
static void
append_plain_run (WfCursor *cursor, GString *name)
{
  const char *p = cursor->at, *limit = p + (WF_MAX_NAME_BYTES + 1 - name->len);

  for (; p < limit && wf_is_symbol_char (*p); p++)
    if ((*p == 'p' && (p[1] == 't' || wf_is_break (p[1]))) || (*p == 'n' && p[1] == 'v'))
      break;
  g_string_append_len (name, cursor->at, p - cursor->at);
  cursor->at = p;
}

gboolean
wf_phrase_take_name (WfCursor *cursor, WfNameEnd end, GString *name)
{
  WfCursor ahead = *cursor;
  gboolean is_demangled = FALSE;
  int depth = 0;

  g_string_truncate (name, 0);
  wf_cursor_skip (&ahead);
  while (!take_name_end (&ahead, end, name, depth))
    {
      const char c = *ahead.at;

      if (c == '\0' || name->len > WF_MAX_NAME_BYTES || starts_statement (&ahead))
        return FALSE;
      depth += (c == '(' || c == '<' || c == '[') - (c == ')' || c == '>' || c == ']');
      is_demangled = is_demangled || depth > 0;

      if (wf_is_break (c) && (is_demangled || g_str_equal (name->str, "void")))
        join_lines (&ahead, name);
      else if (wf_is_break (c))
        wf_cursor_skip (&ahead);
      else
        {
          append_char (&ahead, name);
          if (wf_is_symbol_char (c) && name->len <= WF_MAX_NAME_BYTES)
            append_plain_run (&ahead, name);
        }
    }

  g_string_truncate (name, strlen (g_strchomp (name->str)));
  if (name->len == 0 || name->len > WF_MAX_NAME_BYTES)
    return FALSE;
  *cursor = ahead;
  return TRUE;
}

gboolean
wf_phrase_take_known_name (WfCursor *cursor, const char *name)
{
  WfCursor ahead = *cursor;

  if (!wf_cursor_take (&ahead, name) || wf_is_symbol_char (*ahead.at))
    return FALSE;
  *cursor = ahead;
  return TRUE;
}

const char *
wf_phrase_take_arch (WfCursor *cursor)
{
  WfCursor ahead = *cursor, end;
  char arch[sizeof "sm_" + MAX_ARCH_DIGITS + 1] = "sm_";
  gsize length = strlen (arch);
  WfCode code;

  if (!wf_cursor_take (&ahead, "sm_") && !wf_cursor_take (&ahead, "compute_"))
    return NULL;
  for (end = ahead; length < sizeof arch - 1; end = ahead)
    {
      const gboolean crosses = wf_is_break (*ahead.at);
      char c;

      if (crosses)
        wf_cursor_skip (&ahead);
      c = *ahead.at;
      if (!g_ascii_isdigit (c) && ((c != 'a' && c != 'f') || g_ascii_isalnum (ahead.at[1])))
        break;
      /* After a line break, characters belong to the target only if a closing quote, a parenthesis
       * or the line's end follows them. */
      if (crosses && strchr ("')\n\v", ahead.at[strspn (ahead.at, "0123456789af")]) == NULL)
        break;
      arch[length++] = c;
      ahead.at++;
    }
  if (!wf_code_parse (arch, &code))
    return NULL;
  *cursor = end;
  return g_intern_string (arch);
}

static gsize
measure_trimmed (const GString *text)
{
  return text->len - (text->len > 0 && text->str[text->len - 1] == ' ');
}

static gboolean
ends_with (const GString *text, const char *ending)
{
  const gsize length = strlen (ending), end = measure_trimmed (text);

  return end >= length && memcmp (text->str + end - length, ending, length) == 0;
}

/* Whether @text ends as one of the compiler's longer messages does. There is no other way to tell
 * where a wrapped message stops. */
static gboolean
is_whole_message (const GString *text)
{
  static const char *const endings[]
      = { "ignored", "loads", "max)", "determined", "option", ".vcxproj]" };

  for (gsize i = 0; i < G_N_ELEMENTS (endings); i++)
    if (ends_with (text, endings[i]))
      return TRUE;
  return FALSE;
}

void
wf_phrase_take_message (WfCursor *cursor, GString *text)
{
  WfCursor ahead = *cursor;
  const char *start = cursor->at;
  gsize kept = 0;
  int n_quotes = 0, n_quotes_kept = 0;
  char *project;

  g_string_truncate (text, 0);
  for (;;)
    {
      const char c = *ahead.at;
      const gboolean stops = c == '\0' || ahead.at - start > 4 * WF_MAX_NAME_BYTES
                             || (!wf_is_symbol_char (ahead.at[-1]) && starts_statement (&ahead)
                                 && !g_str_has_prefix (ahead.at, "Function '"));

      if (!stops && !wf_is_break (c))
        {
          n_quotes += c == '\'';
          append_char (&ahead, text);
          continue;
        }
      if (kept == 0
          || (measure_trimmed (text) > kept
              && (is_whole_message (text) || (n_quotes == 2 && n_quotes_kept < 2)
                  || ends_with (text, " bytes"))))
        {
          kept = text->len;
          n_quotes_kept = n_quotes;
          *cursor = ahead;
        }
      if (stops || is_whole_message (text))
        break;
      if (n_quotes % 2 == 1 && !wf_cursor_sees (&ahead, "'") && symbol_goes_on (&ahead))
        wf_cursor_cross (&ahead);
      else
        join_lines (&ahead, text);
    }

  /* Remove the project file that MSBuild appends in brackets. */
  g_string_truncate (text, kept);
  project = g_str_has_suffix (g_strchomp (text->str), "proj]") ? strrchr (text->str, '[') : NULL;
  if (project != NULL)
    *project = '\0';
  g_string_truncate (text, strlen (g_strchomp (text->str)));
}

char *
wf_phrase_dup_subject (const char *message)
{
  static const char *const leads[] = { "function '", "entry '", "kernel '", "for '", "'" };
  const char *start = strstr (message, "entry"), *end;

  /* "for entry NAME is out of range", in which a wrap may have taken a space. */
  if (start != NULL && strchr (message, '\'') == NULL)
    {
      start += strlen ("entry");
      start += *start == ' ';
      end = strstr (start, "is out");
      if (end == NULL)
        end = strstr (start, "isout");
      return g_strchomp (
          g_strndup (start, end != NULL ? (gsize)(end - start) : strcspn (start, " ")));
    }
  for (gsize i = 0; i < G_N_ELEMENTS (leads); i++)
    {
      start = strstr (message, leads[i]);
      if (start != NULL)
        {
          start += strlen (leads[i]);
          return g_strndup (start, strcspn (start, "'"));
        }
    }
  return NULL;
}
