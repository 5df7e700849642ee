#include "tune/source/wf-output-check.h"

#include "base/wf-limits.h"
#include "kernel/tuning/wf-edit.h"
#include "project/tree/wf-tree-copy.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* A larger file, or one that is not text, is compared by its checksum. */
#define MAX_TEXT_BYTES WF_MIB

/* A number, with its unit if it is a time, since a program may choose that by the number. */
#define NUMBER "(?i)[-+]?(?:0x[0-9a-f]+|\\.?\\d(?:[\\d.,]*\\d)?(?:e[-+]?\\d+)?)(?: ?[num]?s\\b)?"

/* A line with such a word gives a time, a rate or a launch. Its numbers are meant to change with a
 * constant, even where they are the same in every run of the original. */
#define TUNED_FIGURES                                                                              \
  "(?i)tim(e|ing)|elapsed|took|duration|latency|sec|cycle|clock|(?<![a-z])[num]?s\\b|/"            \
  "s|flop|ops\\b"                                                                                  \
  "|bandwidth|throughput|speed|rate\\b|perf|block|grid|thread|tile|warp|group|shared|smem|regist"  \
  "|occupancy"

typedef enum
{
  VARIES,
  KEEPS_WORDS,
  KEEPS_NUMBERS,
} Steadiness;

/* What a run printed, or wrote to one file. */
typedef struct
{
  char *path;  /* As in the user's project; NULL for stdout. */
  GStrv lines; /* One line, with a checksum, stands for a file that is not compared as text. */
  gboolean is_text;
  Steadiness *steadiness; /* For each line of the original's; NULL if their number varies. */
} Output;

struct WfOutputCheck
{
  GRegex *number, *tuned_figures;
  GArray *outputs;
};

static void
clear_output (Output *self)
{
  g_free (self->path);
  g_strfreev (self->lines);
  g_free (self->steadiness);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Output, clear_output)

static gboolean
was_written (const struct stat *status, const WfProgramRun *run)
{
  return S_ISREG (status->st_mode)
         && status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000
                >= run->start_us;
}

/* Each copy of the project has its own path, which the program may print. */
static Output
read_text (const char *path, const char *text, const WfWorktree *worktree)
{
  g_autofree char *own = wf_text_dup_unmoved (text, worktree->prefix);

  return (Output){ g_strdup (path), g_strsplit (own, "\n", -1), TRUE };
}

/* It has no lines if @run did not write the file. */
static Output
read_output (const char *path, const WfWorktree *worktree, const WfProgramRun *run)
{
  g_autofree char *copy = g_strconcat (worktree->prefix, path, NULL), *bytes = NULL;
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
  struct stat status;
  gsize length;
  FILE *file;

  if (path == NULL)
    return read_text (NULL, run->output->str, worktree);
  if (lstat (copy, &status) != 0 || !was_written (&status, run)
      || (file = fopen (copy, "rbe")) == NULL)
    return (Output){ g_strdup (path), g_new0 (char *, 1) };
  bytes = g_malloc0 (MAX_TEXT_BYTES + 1);
  while (!feof (file) && !ferror (file) && (length = fread (bytes, 1, MAX_TEXT_BYTES, file)) > 0)
    g_checksum_update (sum, (const guchar *)bytes, (gssize)length);
  fclose (file);
  if (strlen (bytes) == (gsize)status.st_size)
    return read_text (path, bytes, worktree);
  return (Output){ g_strdup (path),
                   g_strdupv ((char *[]){ (char *)g_checksum_get_string (sum), NULL }) };
}

/* A line without letters is taken for a row of a table, under the last line that has some. */
static void
add_output (const WfOutputCheck *self, Output output)
{
  gboolean is_tuned = FALSE;

  output.steadiness = g_new (Steadiness, g_strv_length (output.lines) + 1);
  for (gsize i = 0; output.lines[i] != NULL; i++)
    {
      g_autofree char *words
          = g_regex_replace_literal (self->number, output.lines[i], -1, 0, "", 0, NULL);

      if (g_regex_match (self->tuned_figures, output.lines[i], 0, NULL))
        is_tuned = TRUE;
      else if (strpbrk (words, G_CSET_A_2_Z G_CSET_a_2_z) != NULL)
        is_tuned = FALSE;
      output.steadiness[i] = is_tuned && output.is_text ? KEEPS_WORDS : KEEPS_NUMBERS;
    }
  g_array_append_val (self->outputs, output);
}

static void
add_written (const WfOutputCheck *self, const char *path, const WfWorktree *worktree,
             const WfProgramRun *run)
{
  g_autofree char *copy = g_strconcat (worktree->prefix, path, NULL);
  g_autoptr (GDir) folder = NULL;
  struct stat status;

  if (lstat (copy, &status) != 0)
    return;
  if (was_written (&status, run))
    add_output (self, read_output (path, worktree, run));
  folder = S_ISDIR (status.st_mode) ? g_dir_open (copy, 0, NULL) : NULL;
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *child = g_build_filename (path, name, NULL);

      add_written (self, child, worktree, run);
    }
}

WfOutputCheck *
wf_output_check_new (const WfWorktree *original, const WfProgramRun *run)
{
  const WfOutputCheck self = { g_regex_new (NUMBER, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL),
                               g_regex_new (TUNED_FIGURES, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL),
                               wf_array_new (sizeof (Output), (GDestroyNotify)clear_output) };

  add_output (&self, read_output (NULL, original, run));
  add_written (&self, "/", original, run);
  return g_memdup2 (&self, sizeof self);
}

void
wf_output_check_free (WfOutputCheck *self)
{
  g_regex_unref (self->number);
  g_regex_unref (self->tuned_figures);
  g_array_unref (self->outputs);
  g_free (self);
}

/* The words of @line, without any blanks. Its numbers are added to @numbers. */
static char *
dup_words (const WfOutputCheck *self, const char *line, GPtrArray *numbers)
{
  g_autofree char *words = g_regex_replace_literal (self->number, line, -1, 0, "", 0, NULL);
  g_auto (GStrv) parts = g_strsplit_set (words, " \t", -1);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (self->number, line, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    g_ptr_array_add (numbers, g_match_info_fetch (match, 0));
  return g_strjoinv ("", parts);
}

/* A program may print the constant that an edit has changed. */
static gboolean
is_edited_value (const char *number, const GPtrArray *edits)
{
  WF_FOREACH_PTR (const WfEdit, edit, edits)
    if (g_str_has_prefix (edit->code->str, number)
        && !g_ascii_isdigit (edit->code->str[strlen (number)]))
      return TRUE;
  return FALSE;
}

/* How much of the original's line number @index is kept in @got. */
static Steadiness
compare_line (const WfOutputCheck *self, const Output *original, const Output *got, gsize index,
              const GPtrArray *edits)
{
  g_autoptr (GPtrArray) wanted = g_ptr_array_new_with_free_func (g_free),
                        numbers = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *wanted_words = NULL, *words = NULL;

  if (g_str_equal (original->lines[index], got->lines[index]))
    return KEEPS_NUMBERS;
  wanted_words = dup_words (self, original->lines[index], wanted);
  words = dup_words (self, got->lines[index], numbers);
  if (!original->is_text || !got->is_text || !g_str_equal (words, wanted_words))
    return VARIES;
  for (guint i = 0; i < MIN (numbers->len, wanted->len); i++)
    if (!g_str_equal (numbers->pdata[i], wanted->pdata[i])
        && !is_edited_value (numbers->pdata[i], edits))
      return KEEPS_WORDS;
  return numbers->len == wanted->len ? KEEPS_NUMBERS : KEEPS_WORDS;
}

void
wf_output_check_learn (const WfOutputCheck *self, const WfWorktree *original,
                       const WfProgramRun *run)
{
  WF_FOREACH (Output, output, self->outputs)
    {
      g_auto (Output) got = read_output (output->path, original, run);

      if (g_strv_length (got.lines) != g_strv_length (output->lines))
        g_clear_pointer (&output->steadiness, g_free);
      for (gsize i = 0; output->steadiness != NULL && got.lines[i] != NULL; i++)
        {
          const Steadiness kept = compare_line (self, output, &got, i, original->edits);

          output->steadiness[i] = MIN (output->steadiness[i], kept);
        }
    }
}

/* @line is the one that differs, or NULL if there is none to show. */
static char *
dup_difference (const Output *original, const char *line)
{
  g_autofree char *shown = wf_text_dup_line (line != NULL ? line : "", WF_SHOWN_NAME_CHARS);
  g_autofree char *name
      = original->path != NULL ? g_filename_display_basename (original->path) : NULL;

  if (name != NULL)
    return g_strdup_printf ("it does not write the same to %s", name);
  return *shown != '\0' ? g_strdup_printf ("it prints “%s”", shown)
                        : g_strdup ("it prints other lines");
}

static char *
compare_output (const WfOutputCheck *self, const Output *original, const WfWorktree *worktree,
                const WfProgramRun *run, Steadiness most)
{
  g_auto (Output) got = read_output (original->path, worktree, run);
  gsize i = 0;

  while (original->lines[i] != NULL && got.lines[i] != NULL
         && compare_line (self, original, &got, i, worktree->edits)
                >= MIN (original->steadiness[i], most))
    i++;
  return original->lines[i] != NULL || got.lines[i] != NULL
             ? dup_difference (original, got.lines[i])
             : NULL;
}

char *
wf_output_check_compare (const WfOutputCheck *self, const WfWorktree *worktree,
                         const WfProgramRun *run, gboolean is_exact)
{
  char *difference = NULL;

  WF_FOREACH (const Output, output, self->outputs)
    if (difference == NULL && output->steadiness != NULL && (is_exact || output->path == NULL))
      difference
          = compare_output (self, output, worktree, run, is_exact ? KEEPS_NUMBERS : KEEPS_WORDS);
  return difference;
}
