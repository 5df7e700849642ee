#include "capture/wf-tune-options.h"

#include "base/wf-error.h"
#include "base/wf-json.h"
#include "base/wf-numbers.h"
#include "kernel/names/wf-patterns.h"

#include <math.h>
#include <string.h>

#define USUAL_TOP 5
#define LEAST_PERCENT 1

void
wf_tune_options_clear (WfTuneOptions *self)
{
  g_clear_pointer (&self->patterns, g_strfreev);
  g_clear_pointer (&self->excluded, g_strfreev);
  g_clear_pointer (&self->keep_folder, g_free);
}

/* JSON must be UTF-8 and arguments need not be, so they are escaped. */
static json_t *
new_escaped (const char *text)
{
  g_autofree char *escaped = text != NULL ? g_strescape (text, NULL) : NULL;

  return escaped != NULL ? json_string (escaped) : json_null ();
}

static json_t *
new_list (char *const *texts)
{
  json_t *list = json_array ();

  for (; texts != NULL && *texts != NULL; texts++)
    json_array_append_new (list, new_escaped (*texts));
  return list;
}

char *
wf_tune_options_encode (const WfTuneOptions *self)
{
  g_autoptr (json_t) object
      = json_pack ("{sososisfsfsosbsb}", "patterns", new_list (self->patterns), "excluded",
                   new_list (self->excluded), "top", self->top, "budget", self->budget_s,
                   "tolerance", self->tolerance, "keep", new_escaped (self->keep_folder),
                   "may_rerun", self->may_rerun, "is_kept", self->is_kept);
  g_autofree char *text = json_dumps (object, JSON_COMPACT);

  return g_base64_encode ((const guchar *)text, strlen (text));
}

static GStrv
dup_list (WfMembers members, const char *key)
{
  g_auto (GStrv) texts = wf_members_dup_texts (members, key);

  for (gsize i = 0; texts[i] != NULL; i++)
    {
      g_autofree char *escaped = texts[i];

      texts[i] = g_strcompress (escaped);
    }
  return texts[0] != NULL ? g_steal_pointer (&texts) : NULL;
}

gboolean
wf_tune_options_decode (const char *word, WfTuneOptions *out, GError **error)
{
  gsize length;
  g_autofree char *text = (char *)g_base64_decode (word, &length);
  g_autoptr (json_t) object = wf_json_parse_object (text, length, error);
  const WfMembers members = WF_MEMBERS (object);
  const char *folder = wf_members_get_text (members, "keep");

  *out = (WfTuneOptions){ dup_list (members, "patterns"),
                          dup_list (members, "excluded"),
                          MAX (wf_members_get_int (members, "top"), 0),
                          fmax (wf_members_get_number (members, "budget"), 0),
                          fmax (wf_members_get_number (members, "tolerance"), 0),
                          folder != NULL ? g_strcompress (folder) : NULL,
                          wf_members_get_flag (members, "may_rerun"),
                          wf_members_get_flag (members, "is_kept") };
  return object != NULL;
}

typedef struct
{
  guint launch; /* The index of the configuration to tune. */
  double time_ns, percent;
} Kernel;

/* Whether @a is the better configuration to tune. One with an unknown grid comes last, because it
 * cannot be captured. */
static gboolean
comes_before (const WfLaunch *a, const WfLaunch *b)
{
  if ((a->config.grid_shape.x > 0) != (b->config.grid_shape.x > 0))
    return a->config.grid_shape.x > 0;
  return a->timing.time_ns > b->timing.time_ns;
}

static GArray *
dup_kernels (const WfTuneOptions *self, const WfLaunchList *launches)
{
  g_autoptr (WfPatterns) patterns = wf_patterns_new ((const char *const *)self->patterns);
  g_autoptr (WfPatterns) excluded = wf_patterns_new ((const char *const *)self->excluded);
  g_autoptr (GHashTable) numbers = g_hash_table_new (NULL, NULL);
  GArray *kernels = g_array_new (FALSE, FALSE, sizeof (Kernel));

  for (guint i = 0; i < wf_launch_list_get_length (launches); i++)
    {
      const WfLaunch *launch = wf_launch_list_get (launches, i);
      Kernel *kernel;

      if (launch->build.name == NULL || launch->timing.time_ns <= 0
          || (self->patterns != NULL && wf_patterns_match (patterns, launch)->len == 0)
          || wf_patterns_match (excluded, launch)->len > 0)
        continue;
      if (!g_hash_table_contains (numbers, launch->build.name))
        {
          g_hash_table_insert (numbers, (gpointer)launch->build.name,
                               GUINT_TO_POINTER (kernels->len));
          g_array_append_vals (kernels, &(Kernel){ i }, 1);
        }
      kernel = &g_array_index (
          kernels, Kernel, GPOINTER_TO_UINT (g_hash_table_lookup (numbers, launch->build.name)));
      kernel->time_ns += (double)launch->timing.time_ns;
      kernel->percent += launch->timing.time_percent;
      kernel->launch = comes_before (launch, wf_launch_list_get (launches, kernel->launch))
                           ? i
                           : kernel->launch;
    }
  return kernels;
}

static int
compare_kernels (gconstpointer first, gconstpointer second)
{
  const double a = ((const Kernel *)first)->time_ns, b = ((const Kernel *)second)->time_ns;

  return WF_COMPARE (b, a);
}

gboolean
wf_tune_options_take (const WfTuneOptions *self, guint rank, double percent)
{
  if (self->top > 0)
    return rank < self->top;
  if (self->patterns != NULL || self->is_kept)
    return TRUE;
  return rank == 0 || (rank < USUAL_TOP && percent >= LEAST_PERCENT);
}

GArray *
wf_tune_options_select (const WfTuneOptions *self, const WfLaunchList *launches)
{
  g_autoptr (GArray) kernels = dup_kernels (self, launches);
  GArray *chosen = g_array_new (FALSE, FALSE, sizeof (guint));

  g_array_sort (kernels, compare_kernels);
  for (guint i = 0; i < kernels->len; i++)
    if (wf_tune_options_take (self, i, g_array_index (kernels, Kernel, i).percent))
      g_array_append_val (chosen, g_array_index (kernels, Kernel, i).launch);
  return chosen;
}
