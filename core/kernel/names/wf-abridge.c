#include "kernel/names/wf-abridge.h"

#include "base/wf-text.h"

#include <string.h>

/* In a text with more words than this, the last word includes all the rest. */
#define MAX_WORDS 64

#define TIMES "×"

#define BIT(word) ((guint64)1 << (word))

/* A count such as "×8" is one word. */
static gboolean
starts_word (const char *text, gsize offset)
{
  if (offset >= strlen (TIMES) && g_str_has_prefix (text + offset - strlen (TIMES), TIMES))
    return FALSE;
  return g_str_has_prefix (text + offset, TIMES)
         || (g_ascii_isalnum (text[offset]) && !g_ascii_isalnum (text[offset - 1]));
}

static guint
find_word (const char *text, gsize offset)
{
  guint word = 0;

  for (gsize i = 1; i <= offset; i++)
    word += starts_word (text, i);
  return MIN (word, MAX_WORDS - 1);
}

static int
compare_labels (gconstpointer first, gconstpointer second)
{
  const char *a = (*(const WfLabel *const *)first)->text;
  const char *b = (*(const WfLabel *const *)second)->text;
  const int order = g_ascii_strcasecmp (a, b);

  return order != 0 ? order : strcmp (a, b);
}

/* Marks each word at which a name first differs from another name. In sorted order, these are the
 * word where it differs from its neighbour, and the neighbour's own marks before that word. So one
 * pass in each direction finds them all. */
static void
mark_differences (const GPtrArray *sorted, gboolean backwards)
{
  const WfLabel *neighbour = NULL;
  guint64 differences = 0;

  for (guint i = 0; i < sorted->len; i++)
    {
      WfLabel *label = sorted->pdata[backwards ? sorted->len - 1 - i : i];
      gsize n_common = 0;
      guint64 here;

      while (neighbour != NULL && label->text[n_common] != '\0'
             && label->text[n_common] == neighbour->text[n_common])
        n_common++;
      here = BIT (find_word (label->text, n_common));
      differences = (differences & (here - 1)) | here;
      label->telling |= differences;
      neighbour = label;
    }
}

WfLabel *
wf_labels_rank (const GPtrArray *texts)
{
  WfLabel *labels = g_new0 (WfLabel, texts->len + 1);
  g_autoptr (GPtrArray) sorted = g_ptr_array_sized_new (texts->len);

  for (guint i = 0; i < texts->len; i++)
    {
      labels[i].text = texts->pdata[i];
      g_ptr_array_add (sorted, &labels[i]);
    }
  g_ptr_array_sort (sorted, compare_labels);
  for (guint i = 0; i < sorted->len; i++)
    ((WfLabel *)sorted->pdata[i])->rank = i;
  mark_differences (sorted, FALSE);
  mark_differences (sorted, TRUE);
  return labels;
}

WfLabel
wf_label_skip (WfLabel self, gsize offset)
{
  return (WfLabel){ self.text + offset, self.telling >> find_word (self.text, offset), self.rank };
}

WfLabel
wf_label_keep_end (WfLabel self)
{
  const guint64 last = BIT (find_word (self.text, strlen (self.text)));

  self.telling = (self.telling & (last - 1)) | last;
  return self;
}

typedef struct
{
  const char *starts[MAX_WORDS + 1]; /* One extra element marks the end of the last word. */
  guint length;
} Words;

static Words
split (const char *text)
{
  Words words = { { text }, 1 };

  for (gsize i = 1; text[i - 1] != '\0' && words.length < MAX_WORDS; i++)
    if (starts_word (text, i))
      words.starts[words.length++] = text + i;
  words.starts[words.length] = strchr (text, '\0');
  return words;
}

/* Joins the words that are not @dropped, and returns the length in characters. A run of dropped
 * words becomes one ellipsis, which keeps a final angle bracket or separator. */
static gsize
join (const Words *words, guint64 dropped, GString *out)
{
  g_string_truncate (out, 0);
  for (guint i = 0; i < words->length; i++)
    {
      const char *start = words->starts[i], *end = words->starts[i + 1];

      if (!(dropped & BIT (i)))
        g_string_append_len (out, start, end - start);
      else if (i + 1 == words->length || !(dropped & BIT (i + 1)))
        g_string_append (out, end[-1] == '<'   ? "…<"
                              : end[-1] == '>' ? "…>"
                              : end[-1] == ' ' ? "…, "
                                               : "…");
    }
  return g_utf8_strlen (out->str, -1);
}

/* Picks the next word to drop: the one farthest after a distinguishing word, or 0 if none is left.
 * Words after the last distinguishing word count as nearer, since they spell out what is special
 * about this name. */
static guint
find_next_to_drop (const Words *words, guint64 telling, guint64 dropped)
{
  guint chosen = 0, farthest = 0, distance = 0;

  for (guint i = 1; i < words->length; i++)
    {
      distance = telling & BIT (i) ? 0 : distance + (telling >> i == 0 ? 2 : 5);
      if (distance > farthest && !(dropped & BIT (i)))
        {
          chosen = i;
          farthest = distance;
        }
    }
  return chosen;
}

char *
wf_label_dup_abridged (WfLabel self, gsize max_chars)
{
  g_autofree char *line = wf_text_dup_line (self.text, G_MAXINT);
  const Words words = split (line);
  const guint last_telling = self.telling != 0 ? 63 - __builtin_clzll (self.telling) : 0;
  g_autoptr (GString) out = g_string_new (NULL);
  gsize length = join (&words, 0, out);
  guint64 dropped = 0;

  /* Drop the words that distinguish nothing first, and then the distinguishing ones from the end
   * backwards. The first word stays, and so does the last distinguishing word, which separates this
   * name from the most similar one. */
  for (guint i; length > max_chars && (i = find_next_to_drop (&words, self.telling, dropped)) > 0;)
    length = join (&words, dropped |= BIT (i), out);
  for (guint i = last_telling; i-- > 1 && length > max_chars;)
    length = join (&words, dropped |= BIT (i), out);
  return wf_text_dup_line (out->str, max_chars);
}
