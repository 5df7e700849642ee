#include "document/wf-outline.h"

#include "advice/wf-problems.h"
#include "base/wf-numbers.h"

#include <math.h>
#include <string.h>

typedef struct
{
  double key;
  guint kernel;
} Entry;

static gboolean
has_word (const char *text, const char *word)
{
  return text != NULL && strcasestr (text, word) != NULL;
}

/* A library repeats each long name once per architecture, and lists intern their names. So each is
 * searched once, and @cache remembers the result by its address. */
static gboolean
name_has_word (const WfLaunch *launch, const char *word, GHashTable *cache)
{
  const char *name = launch->build.name;
  gpointer cached;

  if (!g_hash_table_lookup_extended (cache, name, NULL, &cached))
    {
      cached = GINT_TO_POINTER (has_word (wf_launch_get_title (launch), word)
                                || (g_str_has_prefix (word, "_Z") && has_word (name, word)));
      g_hash_table_insert (cache, (gpointer)name, cached);
    }
  return GPOINTER_TO_INT (cached);
}

static void
keep_matches (GArray *entries, const WfReport *report, const char *word)
{
  g_autoptr (GHashTable) cache = g_hash_table_new (NULL, NULL);
  Entry *all = (Entry *)entries->data;
  guint n_kept = 0;

  for (guint i = 0; i < entries->len; i++)
    {
      const WfLaunch *launch = wf_report_get_kernel (report, all[i].kernel)->rows[0]->launch;

      if (name_has_word (launch, word, cache) || has_word (launch->build.arch, word))
        all[n_kept++] = all[i];
    }
  g_array_set_size (entries, n_kept);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return WF_COMPARE (((const Entry *)a)->key, ((const Entry *)b)->key);
}

/* Ties keep the order of the input, and kernels without a value come last either way. */
static GArray *
dup_sorted_matches (const WfEvaluation *evaluation, const WfArrangement *arrangement)
{
  const WfReport *report = evaluation->report;
  g_auto (GStrv) words = g_strsplit (arrangement->query, " ", -1);
  GArray *entries = g_array_sized_new (FALSE, FALSE, sizeof (Entry), report->kernels->len);

  for (guint i = 0; i < report->kernels->len; i++)
    g_array_append_vals (entries, &(Entry){ 0, i }, 1);
  for (char **word = words; *word != NULL; word++)
    keep_matches (entries, report, *word);
  WF_FOREACH (Entry, entry, entries)
    {
      const double key
          = wf_column_get_key (arrangement->order, wf_report_get_kernel (report, entry->kernel),
                               &evaluation->summaries[entry->kernel]);

      entry->key = arrangement->is_reversed && isfinite (key) ? -key : key;
    }
  g_array_sort (entries, compare_entries);
  return entries;
}

/* WF_BY_TROUBLE also sorts by time, except that kernels which cannot run come first. */
static double
get_time_key (const WfEvaluation *evaluation, const Entry *entry, WfColumn order)
{
  const WfKernel *kernel = wf_report_get_kernel (evaluation->report, entry->kernel);

  if (order != WF_BY_TROUBLE)
    return entry->key;
  return wf_row_has_error (kernel->rows[0]) ? -0x1p70 : -(double)MAX (kernel->timing.time_ns, 0);
}

/* Moves the members of each group together. A group sorts where its first member would, except that
 * an order by time uses the sum of its members' times. */
static void
gather_groups (GArray *entries, const WfEvaluation *evaluation, WfColumn order)
{
  const gboolean adds_up = order == WF_BY_SHARE || order == WF_BY_TIME
                           || (order == WF_BY_TROUBLE && evaluation->gain.time_ns > 0);
  g_autoptr (GArray) groups = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autofree guint *places = g_new0 (guint, evaluation->report->kernels->len); /* From 1. */
  Entry *all = (Entry *)entries->data;

  for (guint i = 0; i < entries->len; i++)
    {
      const guint family = evaluation->summaries[all[i].kernel].family;

      all[i].key = adds_up ? get_time_key (evaluation, &all[i], order) : all[i].key;
      if (places[family] == 0)
        places[family] = g_array_append_vals (groups, (&(Entry){ all[i].key, family }), 1)->len;
      else if (adds_up && isfinite (all[i].key))
        g_array_index (groups, Entry, places[family] - 1).key += all[i].key;
    }
  g_array_sort (groups, compare_entries);
  for (guint i = 0; i < groups->len; i++)
    places[g_array_index (groups, Entry, i).kernel] = i;
  for (guint i = 0; i < entries->len; i++)
    all[i].key = places[evaluation->summaries[all[i].kernel].family];
  g_array_sort (entries, compare_entries);
}

char *
wf_outline_dup_key (const WfOutline *self, const WfLine *line)
{
  const WfEvaluation *evaluation = self->evaluation;
  const guint index = line->kernels[0];
  const WfKernel *kernel = wf_report_get_kernel (evaluation->report, index);
  const char *label = evaluation->summaries[index].label.text;

  if (line->kind == WF_LINE_GROUP)
    return g_strndup (label, strcspn (label, "<"));
  return g_strdup_printf ("%s %u", wf_launch_get_title (kernel->rows[0]->launch),
                          kernel->occurrence);
}

/* Returns whether it is open. A search opens the groups, to show what it found in them. */
static gboolean
add_line (const WfOutline *self, const WfArrangement *arrangement, WfLine line)
{
  g_autofree char *key = line.can_open && g_hash_table_size (arrangement->toggled) > 0
                             ? wf_outline_dup_key (self, &line)
                             : NULL;

  line.is_open = (line.kind == WF_LINE_GROUP && *arrangement->query != '\0')
                 != (key != NULL && g_hash_table_contains (arrangement->toggled, key));
  g_array_append_val (self->lines, line);
  return line.is_open;
}

static void
add_kernel (const WfOutline *self, const WfArrangement *arrangement, const guint *index,
            gboolean is_in_group)
{
  const guint n_launches = wf_report_get_kernel (self->evaluation->report, *index)->n_rows;

  if (add_line (self, arrangement,
                (WfLine){ index, 1, 0, WF_LINE_KERNEL, is_in_group, is_in_group,
                          arrangement->has_launches && n_launches > 1 }))
    for (guint i = 0; i < n_launches; i++)
      add_line (self, arrangement,
                (WfLine){ index, 1, i, WF_LINE_LAUNCH, is_in_group + 1, is_in_group });
}

WfOutline *
wf_outline_new (WfEvaluation *evaluation, const WfArrangement *arrangement)
{
  g_autoptr (GArray) entries = dup_sorted_matches (evaluation, arrangement);
  const WfKernelSummary *summaries = evaluation->summaries;
  guint *kernels = g_new0 (guint, entries->len + 1);
  WfOutline *self = g_new (WfOutline, 1);

  *self = (WfOutline){ wf_evaluation_ref (evaluation), g_array_new (FALSE, FALSE, sizeof (WfLine)),
                       entries->len, kernels };
  if (arrangement->groups)
    gather_groups (entries, evaluation, arrangement->order);
  for (guint i = 0; i < entries->len; i++)
    kernels[i] = g_array_index (entries, Entry, i).kernel;

  for (guint first = 0, n; first < entries->len; first += n)
    {
      for (n = 1; arrangement->groups && first + n < entries->len
                  && summaries[kernels[first + n]].family == summaries[kernels[first]].family;)
        n++;
      if (n == 1
          || add_line (self, arrangement,
                       (WfLine){ &kernels[first], n, 0, WF_LINE_GROUP, .can_open = TRUE }))
        for (guint i = 0; i < n; i++)
          add_kernel (self, arrangement, &kernels[first + i], n > 1);
    }
  return self;
}

void
wf_outline_free (WfOutline *self)
{
  wf_evaluation_unref (self->evaluation);
  g_array_unref (self->lines);
  g_free (self->kernels);
  g_free (self);
}

int
wf_outline_find (const WfOutline *self, guint kernel, guint launch)
{
  for (guint i = 0; i < self->lines->len; i++)
    {
      const WfLine *line = wf_outline_get_line (self, i);

      if (line->is_open || (line->kind == WF_LINE_LAUNCH && line->launch != launch))
        continue;
      for (guint j = 0; j < line->n_kernels; j++)
        if (line->kernels[j] == kernel)
          return (int)i;
    }
  return WF_UNKNOWN;
}
