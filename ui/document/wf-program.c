#include "document/wf-program.h"

#include "base/wf-error.h"
#include "base/wf-file.h"
#include "base/wf-parse.h"
#include "base/wf-text.h"
#include "document/wf-variables.h"
#include "job/wf-ssh.h"

#include <string.h>

#define MAX_TITLE_CHARS 60

WfProgram *
wf_program_new (const char *const parts[WF_N_PROGRAM_PARTS])
{
  WfProgram *self = g_atomic_rc_box_new0 (WfProgram);

  for (WfProgramPart part = 0; part < WF_N_PROGRAM_PARTS; part++)
    self->parts[part] = g_strstrip (g_strdup (parts[part] != NULL ? parts[part] : ""));
  return self;
}

WfProgram *
wf_program_ref (WfProgram *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_program (gpointer data)
{
  const WfProgram *self = data;

  for (WfProgramPart part = 0; part < WF_N_PROGRAM_PARTS; part++)
    g_free (self->parts[part]);
}

void
wf_program_unref (WfProgram *self)
{
  g_atomic_rc_box_release_full (self, clear_program);
}

/* The Program field may hold a path with spaces or a whole command. It is one word if that file
 * exists here. */
static gboolean
names_file (const WfProgram *self)
{
  g_autofree char *folder = wf_path_dup_expanded (self->parts[WF_PROGRAM_FOLDER]);
  g_autofree char *base = g_canonicalize_filename (folder, NULL);
  g_autofree char *expanded = wf_path_dup_expanded (self->parts[WF_PROGRAM_PATH]);
  g_autofree char *whole = g_canonicalize_filename (expanded, base);

  return *self->parts[WF_PROGRAM_HOST] == '\0' && g_file_test (whole, G_FILE_TEST_EXISTS);
}

/* Takes @text. */
static void
set_part (WfProgram *self, WfProgramPart part, char *text)
{
  g_free (self->parts[part]);
  self->parts[part] = text;
}

WfProgram *
wf_program_new_withheld (const WfProgram *self)
{
  WfProgram *copy = wf_program_new ((const char *const *)self->parts);
  WfWordRole role = WF_WORD_PROGRAM;

  set_part (copy, WF_PROGRAM_PATH, wf_variables_withhold (self->parts[WF_PROGRAM_PATH], &role));
  /* A file may be called lr=0.1/app. */
  if (!g_str_equal (copy->parts[WF_PROGRAM_PATH], self->parts[WF_PROGRAM_PATH])
      && names_file (self))
    {
      set_part (copy, WF_PROGRAM_PATH, g_strdup (self->parts[WF_PROGRAM_PATH]));
      role = WF_WORD_ARGUMENT;
    }
  set_part (copy, WF_PROGRAM_ARGUMENTS,
            wf_variables_withhold (self->parts[WF_PROGRAM_ARGUMENTS], &role));
  set_part (copy, WF_PROGRAM_ENVIRONMENT,
            wf_variables_withhold_list (self->parts[WF_PROGRAM_ENVIRONMENT]));
  set_part (
      copy, WF_PROGRAM_BUILD,
      wf_variables_withhold (self->parts[WF_PROGRAM_BUILD], &(WfWordRole){ WF_WORD_PROGRAM }));
  return copy;
}

static gboolean
are_equal (const WfProgram *a, const WfProgram *b)
{
  for (WfProgramPart part = 0; part < WF_PROGRAM_BUILD; part++)
    if (!g_str_equal (a->parts[part], b->parts[part]))
      return FALSE;
  return TRUE;
}

gboolean
wf_program_matches (const WfProgram *known, const WfProgram *typed)
{
  g_autoptr (WfProgram) withheld = wf_program_new_withheld (typed);

  return known != NULL && (are_equal (known, typed) || are_equal (known, withheld));
}

gboolean
wf_program_may_hold_secrets (const WfProgram *self)
{
  return *self->parts[WF_PROGRAM_ARGUMENTS] != '\0' || *self->parts[WF_PROGRAM_BUILD] != '\0'
         || strpbrk (self->parts[WF_PROGRAM_PATH], " \t\n") != NULL;
}

const char *
wf_program_part_get_key (WfProgramPart part)
{
  static const char *const keys[WF_N_PROGRAM_PARTS]
      = { "program",        "arguments", "folder",    "environment", "host",
          "remote_program", "build",     "tolerance", "budget" };

  return keys[part];
}

char *
wf_program_dup_title (const WfProgram *self)
{
  const char *path = self->parts[WF_PROGRAM_PATH], *host = self->parts[WF_PROGRAM_HOST];
  const char *arguments = self->parts[WF_PROGRAM_ARGUMENTS];
  g_autofree char *name = strchr (path, ' ') == NULL ? g_path_get_basename (path) : g_strdup (path);
  g_autofree char *title = g_strconcat (name, *arguments != '\0' ? " " : "", arguments,
                                        *host != '\0' ? " on " : "", host, NULL);

  return wf_text_dup_line (title, MAX_TITLE_CHARS);
}

/* The program is not run by a shell, so a redirection or pipe would silently become an argument.
 * Unquoted operators are therefore refused. */
static gboolean
check_for_operators (const char *text, const char *label, GError **error)
{
  char quote = '\0';

  for (const char *p = text; *p != '\0'; p++)
    if (*p == '\\' && quote != '\'' && p[1] != '\0')
      p++;
    else if (*p == quote || (quote == '\0' && (*p == '\'' || *p == '"')))
      quote = *p == quote ? '\0' : *p;
    else if (quote == '\0' && strchr ("<>|&;", *p) != NULL)
      return wf_refuse (error,
                        "%s: no shell reads this, so “%c” would be passed on as it is. Put it in "
                        "quotes if you mean that, or run sh with the arguments -c '…'.",
                        label, *p);
  return TRUE;
}

static gboolean
add_words (GStrvBuilder *builder, const char *text, const char *label, GError **error)
{
  g_auto (GStrv) words = NULL;

  if (*text == '\0')
    return TRUE;
  if (!g_shell_parse_argv (text, NULL, &words, NULL))
    return wf_refuse (error, "%s: a quotation mark is not closed, or a backslash comes last.",
                      label);
  g_strv_builder_addv (builder, (const char **)words);
  return check_for_operators (text, label, error);
}

static gboolean
add_command (GStrvBuilder *command, GStrvBuilder *environment, const WfProgram *self,
             GError **error)
{
  const char *path = self->parts[WF_PROGRAM_PATH];
  const gboolean is_file = *path != '\0' && names_file (self);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) words = NULL;
  gsize first = 0;

  if (is_file)
    g_strv_builder_add (builder, path);
  if ((!is_file && !add_words (builder, path, "Program", error))
      || !add_words (builder, self->parts[WF_PROGRAM_ARGUMENTS], "Arguments", error))
    return FALSE;
  words = g_strv_builder_end (builder);
  for (; !is_file && words[first] != NULL && wf_variables_is_assignment (words[first]); first++)
    g_strv_builder_add (environment, words[first]);
  g_strv_builder_addv (command, (const char **)words + first);
  return (*path != '\0' && words[first] != NULL)
         || wf_refuse (error, "Program: name the one to run, such as ./app or python3.");
}

static gboolean
check_for_withheld (const WfProgram *self, GError **error)
{
  for (WfProgramPart part = 0; part < WF_N_PROGRAM_PARTS; part++)
    {
      g_autofree char *name = wf_variables_dup_missing (self->parts[part]);

      if (name != NULL)
        return wf_refuse (error,
                          "Type the value of %s in place of %s, or remove the variable. Values are "
                          "never saved.",
                          name, WF_WITHHELD);
    }
  return TRUE;
}

static gboolean
check_environment (char *const *items, GError **error)
{
  for (; *items != NULL; items++)
    if (!wf_variables_is_assignment (*items))
      {
        g_autofree char *shown = wf_text_dup_line (*items, MAX_TITLE_CHARS);

        return wf_refuse (error, "Environment: “%s” is not of the form NAME=value.", shown);
      }
  return TRUE;
}

gboolean
wf_program_parse (const WfProgram *self, GStrv *out_command, GStrv *out_environment, GError **error)
{
  const WfHost host = { wf_text_or_null (self->parts[WF_PROGRAM_HOST]),
                        wf_text_or_null (self->parts[WF_PROGRAM_REMOTE_WARPFIT]) };
  g_autoptr (GStrvBuilder) command = g_strv_builder_new ();
  g_autoptr (GStrvBuilder) environment = g_strv_builder_new ();
  const gboolean has_words
      = check_for_withheld (self, error)
        && add_words (environment, self->parts[WF_PROGRAM_ENVIRONMENT], "Environment", error)
        && add_command (command, environment, self, error);

  *out_command = g_strv_builder_end (command);
  *out_environment = g_strv_builder_end (environment);
  return has_words && check_environment (*out_environment, error)
         && (host.name == NULL || wf_host_check (&host, error));
}

gboolean
wf_program_parse_options (const WfProgram *self, WfTuneOptions *options, GError **error)
{
  const char *tolerance = self->parts[WF_PROGRAM_TOLERANCE],
             *budget = self->parts[WF_PROGRAM_BUDGET];
  gint64 budget_ms = 0;
  const gboolean is_sound
      = (*tolerance == '\0'
         || wf_parse_tolerance ("Tolerance", tolerance, &options->tolerance, error))
        && (*budget == '\0' || wf_parse_duration ("Budget", budget, &budget_ms, error));

  options->budget_s = (double)budget_ms / 1000;
  options->build_command = g_strdup (wf_text_or_null (self->parts[WF_PROGRAM_BUILD]));
  return is_sound;
}
