#include "document/wf-item-filter.h"

#include <string.h>

/* The search is made at once and in input order, which is several times as fast as item by item in
 * sorted order. It also shows whether a keystroke only hides rows, only adds some, or does neither.
 */
struct _WfItemFilter
{
  GtkFilter parent_instance;
  WfReport *report;
  guint8 *passes; /* For each of its kernels; NULL if the query is empty. */
};

G_DEFINE_FINAL_TYPE (WfItemFilter, wf_item_filter, GTK_TYPE_FILTER)

/* The items of a new report arrive just before its search does, and may be more. */
static gboolean
wf_item_filter_match (GtkFilter *filter, gpointer item)
{
  const WfItemFilter *self = (const WfItemFilter *)filter;
  const guint index = wf_item_get_index (item);

  return self->passes == NULL || (index < self->report->kernels->len && self->passes[index]);
}

static GtkFilterMatch
wf_item_filter_get_strictness (GtkFilter *filter)
{
  return WF_ITEM_FILTER (filter)->passes == NULL ? GTK_FILTER_MATCH_ALL : GTK_FILTER_MATCH_SOME;
}

static void
wf_item_filter_finalize (GObject *object)
{
  WfItemFilter *self = WF_ITEM_FILTER (object);

  g_clear_pointer (&self->report, wf_report_unref);
  g_free (self->passes);
  G_OBJECT_CLASS (wf_item_filter_parent_class)->finalize (object);
}

static void
wf_item_filter_class_init (WfItemFilterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = wf_item_filter_finalize;
  GTK_FILTER_CLASS (klass)->match = wf_item_filter_match;
  GTK_FILTER_CLASS (klass)->get_strictness = wf_item_filter_get_strictness;
}

static void
wf_item_filter_init (WfItemFilter *self)
{
}

static gboolean
has_word (const char *text, const char *word)
{
  return text != NULL && strcasestr (text, word) != NULL;
}

/* A library repeats each long name once per architecture, and lists intern their names. So each is
 * searched once, and @verdicts remembers the answer by its address. */
static gboolean
name_has_word (const WfUse *use, const char *word, GHashTable *verdicts)
{
  const char *name = use->build.name;
  gpointer verdict;

  if (!g_hash_table_lookup_extended (verdicts, name, NULL, &verdict))
    {
      verdict = GINT_TO_POINTER (has_word (wf_use_get_title (use), word)
                                 || (g_str_has_prefix (word, "_Z") && has_word (name, word)));
      g_hash_table_insert (verdicts, (gpointer)name, verdict);
    }
  return GPOINTER_TO_INT (verdict);
}

static guint8 *
dup_passes (const WfReport *report, const char *query)
{
  g_auto (GStrv) words = g_strsplit (query, " ", -1);
  guint8 *passes = memset (g_malloc (report->kernels->len), TRUE, report->kernels->len);

  for (char **word = words; *word != NULL; word++)
    {
      g_autoptr (GHashTable) verdicts = g_hash_table_new (NULL, NULL);

      for (guint i = 0; i < report->kernels->len; i++)
        if (passes[i])
          {
            const WfUse *use = wf_report_get_kernel (report, i)->rows[0]->use;

            passes[i] = name_has_word (use, *word, verdicts) || has_word (use->build.arch, *word);
          }
    }
  return passes;
}

void
wf_item_filter_search (WfItemFilter *self, WfReport *report, const char *query)
{
  g_autoptr (WfReport) old_report = self->report;
  g_autofree guint8 *old = self->passes;
  gboolean hides = report != old_report, adds = report != old_report;

  self->report = wf_report_ref (report);
  self->passes = *query != '\0' ? dup_passes (report, query) : NULL;
  for (guint i = 0; report == old_report && i < report->kernels->len; i++)
    {
      const gboolean passed = old == NULL || old[i];
      const gboolean passes = self->passes == NULL || self->passes[i];

      hides |= passed && !passes;
      adds |= passes && !passed;
    }
  /* A model that was told that everything passes must hear when that ends, and the other way. */
  if (hides == adds && (hides || (old == NULL) != (self->passes == NULL)))
    gtk_filter_changed (GTK_FILTER (self), GTK_FILTER_CHANGE_DIFFERENT);
  else if (hides || adds)
    gtk_filter_changed (GTK_FILTER (self),
                        hides ? GTK_FILTER_CHANGE_MORE_STRICT : GTK_FILTER_CHANGE_LESS_STRICT);
}
