/* The preprocessor's output with -dD shows which lines and definitions are active. The tokens
 * themselves are read from the files, where they still have their names and their offsets. */

#include "project/source/wf-user-code.h"

#include "base/wf-arrays.h"
#include "project/wf-flags.h"
#include "project/wf-line-marker.h"

#include <string.h>

#define MAX_ANGLE_TOKENS 2000

typedef struct
{
  WfUserCode *code;
  const char *folder;
  GHashTable *defined; /* The WfMacro that each name now has. */

  WfLineMarker marker;
  const WfSourceText *source; /* That the marker is in, if it is the user's. */
  /* The text between two directives that was appended last. */
  const WfSourceToken *done, *done_end;
} Builder;

static void
free_source (WfSourceText *source)
{
  if (source != NULL)
    wf_source_text_free (source);
}

static void
enter_file (Builder *self)
{
  g_autofree char *path = wf_line_marker_dup_path (&self->marker, self->folder);
  gpointer source = NULL;
  char *bytes;

  if (g_hash_table_lookup_extended (self->code->sources, path, NULL, &source) && source == NULL
      && g_file_get_contents (path, &bytes, NULL, NULL))
    g_hash_table_insert (self->code->sources, g_strdup (path),
                         source = wf_source_text_new (path, bytes, self->code->strings));
  self->source = source;
}

static const WfSourceToken *
get_end (const WfSourceText *source)
{
  return wf_source_text_get_token (source, source->tokens->len);
}

static const WfSourceToken *
find_line_start (const WfSourceToken *token)
{
  while (!token->starts_line)
    token--;
  return token;
}

static const WfSourceToken *
find_line_end (const WfSourceToken *token)
{
  const WfSourceToken *end = get_end (token->source);

  do
    token++;
  while (token < end && !token->starts_line);
  return token;
}

/* The start of the marker's line in the user's file, or NULL. */
static const WfSourceToken *
find_marked (const Builder *self)
{
  const guint index
      = self->source != NULL ? wf_source_text_find_line (self->source, self->marker.line) : 0;

  return self->source != NULL && index < self->source->tokens->len
             ? find_line_start (wf_source_text_get_token (self->source, index))
             : NULL;
}

static void
define (Builder *self, const char *line)
{
  const WfSourceToken *hash = find_marked (self);
  WfMacro *macro;

  if (self->marker.file != NULL && g_str_has_prefix (self->marker.file, "<command"))
    {
      WfSourceText *text
          = wf_source_text_new (NULL, g_strndup (line, strcspn (line, "\n")), self->code->strings);

      g_ptr_array_add (self->code->flag_texts, text);
      hash = wf_source_text_get_token (text, 0);
    }
  if (hash == NULL || find_line_end (hash) - hash < 3 || !g_str_equal (hash[1].text, "define")
      || !g_str_has_prefix (line + strlen ("#define "), hash[2].text))
    return;
  macro = wf_macro_new (hash + 2, find_line_end (hash));
  g_ptr_array_add (self->code->macros, macro);
  g_hash_table_insert (self->defined, (gpointer)macro->name->text, macro);
}

/* One active line shows that all the text between two directives is active. */
static void
append_text (Builder *self)
{
  const WfSourceToken *first = find_marked (self), *end = first;

  if (first == NULL || *first->text == '#'
      || (self->done != NULL && self->done->source == self->source && first >= self->done
          && first < self->done_end))
    return;
  while (first > wf_source_text_get_token (self->source, 0)
         && *find_line_start (first - 1)->text != '#')
    first = find_line_start (first - 1);
  while (end < get_end (self->source) && *end->text != '#')
    end = find_line_end (end);
  self->done = first;
  self->done_end = end;
  wf_macros_expand (self->defined, first, end, self->code->strings, self->code->tokens);
}

static void
read_output (Builder *self, const char *text)
{
  for (const char *at = text, *end; *at != '\0'; at = end + (*end != '\0'))
    {
      end = strchrnul (at, '\n');
      if (wf_line_marker_read (&self->marker, at))
        {
          enter_file (self);
          continue;
        }
      if (g_str_has_prefix (at, "#define "))
        define (self, at);
      else if (g_str_has_prefix (at, "#undef "))
        {
          g_autofree char *name
              = g_strndup (at + strlen ("#undef "), end - at - strlen ("#undef "));

          g_hash_table_remove (self->defined, name);
        }
      else if (*at != '#' && at + strspn (at, " \t") < end)
        append_text (self);
      self->marker.line++;
    }
}

static void
index_tokens (WfUserCode *self)
{
  WfCodeToken *all = (WfCodeToken *)self->tokens->data;
  int open = -1;

  for (int i = 0; i < (int)self->tokens->len; i++)
    {
      const char c = *all[i].text;

      all[i].partner = -1;
      if (open >= 0 && (c == ')' || c == ']' || c == '}'))
        {
          all[i].partner = open;
          all[open].partner = i;
          open = all[open].parent;
        }
      all[i].parent = open;
      if (c == '(' || c == '[' || c == '{')
        open = i;
      if (!wf_text_is_name (all[i].text))
        continue;
      if (!g_hash_table_contains (self->occurrences, all[i].text))
        g_hash_table_insert (self->occurrences, (gpointer)all[i].text,
                             g_array_new (FALSE, FALSE, sizeof (int)));
      g_array_append_val (g_hash_table_lookup (self->occurrences, all[i].text), i);
    }
}

/* nvcc preprocesses for one architecture only. */
static char *
dup_preprocessed (const WfTranslationUnit *unit, WfProgress *progress, GError **error)
{
  static const char *const phase[]
      = { "-E", "-x", "cu", "-U__CUDA_ARCH__", "-w", "-Xcompiler=-dD", NULL };
  g_autoptr (WfScratch) scratch = wf_scratch_new (progress, error);
  g_auto (GStrv) flags = wf_flags_dup_without_archs (unit);
  WfCompileCommand command = wf_compile_command_for (unit);

  command.flags = (const char *const *)flags;
  return scratch != NULL ? wf_compiler_dup_text (&command, phase, scratch, progress, error) : NULL;
}

WfUserCode *
wf_user_code_new (const WfTranslationUnit *unit, const char *const *own_files, WfProgress *progress,
                  GError **error)
{
  g_autofree char *text = dup_preprocessed (unit, progress, error);
  g_autoptr (GHashTable) defined = g_hash_table_new (g_str_hash, g_str_equal);
  Builder builder = { .folder = unit->folder, .defined = defined };
  WfUserCode *self;

  if (text == NULL)
    return NULL;
  self = builder.code = g_new (WfUserCode, 1);
  *self = (WfUserCode){
    g_array_new (FALSE, FALSE, sizeof (WfCodeToken)),
    g_ptr_array_new_with_free_func (g_free),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)free_source),
    g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
    g_ptr_array_new_with_free_func ((GDestroyNotify)free_source),
    g_string_chunk_new (1 << 16)
  };
  for (; *own_files != NULL; own_files++)
    g_hash_table_insert (self->sources, g_strdup (*own_files), NULL);
  read_output (&builder, text);
  wf_line_marker_clear (&builder.marker);
  index_tokens (self);
  return self;
}

void
wf_user_code_free (WfUserCode *self)
{
  g_array_unref (self->tokens);
  g_ptr_array_unref (self->macros);
  g_hash_table_unref (self->sources);
  g_hash_table_unref (self->occurrences);
  g_ptr_array_unref (self->flag_texts);
  g_string_chunk_free (self->strings);
  g_free (self);
}

const WfCodeToken *
wf_token_at (const WfUserCode *self, int index)
{
  static const WfCodeToken nothing = { "", .partner = -1, .parent = -1 };

  return index >= 0 && index < (int)self->tokens->len
             ? &g_array_index (self->tokens, WfCodeToken, index)
             : &nothing;
}

gboolean
wf_token_is_any (const WfUserCode *self, int index, const char *texts)
{
  const char *text = wf_token_at (self, index)->text;

  for (const char *at = texts; *text != '\0' && (at = strstr (at + 1, text)) != NULL;)
    if (at[-1] == ' ' && at[strlen (text)] == ' ')
      return TRUE;
  return FALSE;
}

const GArray *
wf_tokens_find (const WfUserCode *self, const char *name)
{
  static const GArray none = { 0 };
  const GArray *found = g_hash_table_lookup (self->occurrences, name);

  return found != NULL ? found : &none;
}

int
wf_token_skip (const WfUserCode *self, int index)
{
  return MAX (wf_token_at (self, index)->partner, index) + 1;
}

int
wf_token_match_angle (const WfUserCode *self, int index)
{
  const int step = wf_token_reads (self, index, "<") ? 1 : -1,
            parent = wf_token_at (self, index)->parent;

  for (int at = index, depth = 0; ABS (at - index) < MAX_ANGLE_TOKENS; at += step)
    {
      const WfCodeToken *token = wf_token_at (self, at);

      if (token->parent != parent || *token->text == '\0' || wf_token_is_any (self, at, " ; { } "))
        break;
      depth += wf_token_reads (self, at, "<") - wf_token_reads (self, at, ">");
      if (depth == 0)
        return at;
      at = token->partner >= 0 ? token->partner : at;
    }
  return -1;
}

WfTokenRange
wf_token_range_get_item (const WfUserCode *self, WfTokenRange range, int number)
{
  for (int at = range.first; at < range.end; at = wf_token_skip (self, at))
    {
      /* The commas of template arguments do not count. */
      const int closer = wf_token_reads (self, at, "<") && !wf_token_reads (self, at + 1, "<")
                                 && wf_text_is_name (wf_token_at (self, at - 1)->text)
                             ? wf_token_match_angle (self, at)
                             : -1;

      if (closer > at && closer < range.end)
        at = closer;
      else if (wf_token_reads (self, at, ",") && number-- == 0)
        return (WfTokenRange){ range.first, at };
      else if (wf_token_reads (self, at, ","))
        range.first = at + 1;
    }
  return number == 0 ? range : (WfTokenRange){ range.end, range.end };
}

WfSourceSpan
wf_source_span_of_tokens (const WfSourceToken *first, const WfSourceToken *end)
{
  return first < end ? (WfSourceSpan){ first->source, first->offset,
                                       end[-1].offset + end[-1].length - first->offset }
                     : (WfSourceSpan){ 0 };
}

WfSourceSpan
wf_token_range_get_span (const WfUserCode *self, WfTokenRange range)
{
  const WfCodeToken *before = wf_token_at (self, range.first - 1),
                    *after = wf_token_at (self, range.end);

  return before->spelling != NULL && after->spelling != NULL && before->macro == after->macro
                 && before->spelling->source == after->spelling->source
                 && after->spelling->source->path != NULL
             ? wf_source_span_of_tokens (before->spelling + 1, after->spelling)
             : (WfSourceSpan){ 0 };
}
