#include "input/wf-reader.h"

#include "base/wf-error.h"
#include "base/wf-limits.h"
#include "input/wf-join.h"
#include "input/wf-overrides.h"
#include "input/wf-stale-tunings.h"
#include "input/wf-witness.h"

#include <math.h>

#define MAX_REASONS_SHOWN 8

WfReader *
wf_reader_new (const WfReadOptions *options)
{
  WfReader *self = g_new0 (WfReader, 1);

  self->options = options;
  self->list = wf_use_list_new ();
  self->sightings = g_array_new (FALSE, FALSE, sizeof (WfSighting));
  self->overrides = g_array_new (FALSE, FALSE, sizeof (WfOverride));
  self->newest = g_hash_table_new (NULL, NULL);
  self->reasons = g_array_new (FALSE, FALSE, sizeof (WfWarning));
  return self;
}

void
wf_reader_free (WfReader *self)
{
  wf_use_list_unref (self->list);
  g_array_unref (self->sightings);
  g_array_unref (self->overrides);
  g_hash_table_unref (self->newest);
  g_array_unref (self->reasons);
  g_free (self);
}

void
wf_reader_begin (WfReader *self, const char *label)
{
  g_autofree char *shown = wf_text_dup_line (label, G_MAXINT);

  self->file = wf_use_list_intern (self->list, shown);
  self->input++;
  self->is_quiet = FALSE;
}

WfUse
wf_reader_start_use (const WfReader *self, int line)
{
  WfUse use;

  wf_use_init (&use);
  use.location.file = self->file;
  use.location.line = line;
  return use;
}

WfUse
wf_reader_intern (WfReader *self, const WfUse *use)
{
  WfUse copy = *use;

  copy.build.name = wf_use_list_intern (self->list, use->build.name);
  copy.build.arch = wf_use_list_intern (self->list, use->build.arch);
  copy.launch.gpu = wf_use_list_intern (self->list, use->launch.gpu);
  copy.build.messages = wf_use_list_intern (self->list, use->build.messages);
  copy.build.spill_sites = wf_use_list_intern (self->list, use->build.spill_sites);
  copy.sources = wf_use_list_intern (self->list, use->sources);
  wf_use_list_keep_tuning (self->list, use->tuning);
  if (use->location.file != self->file)
    copy.location.file = wf_use_list_intern (self->list, use->location.file);
  return copy;
}

static void
add_sighting (const WfReader *self, const WfSighting *sighting)
{
  /* One beyond the limit is kept, for wf_reader_check() to refuse. */
  if (self->sightings->len <= WF_MAX_KERNELS)
    g_array_append_vals (self->sightings, sighting, 1);
}

void
wf_reader_add (WfReader *self, const WfUse *use, WfOrigin origin)
{
  add_sighting (self, &(WfSighting){ wf_reader_intern (self, use), origin, self->input });
}

void
wf_reader_add_exported (WfReader *self, const WfUse *row, const char *judged_on)
{
  add_sighting (self, &(WfSighting){ wf_reader_intern (self, row), WF_ORIGIN_ROW, self->input,
                                     .judged_on = wf_use_list_intern (self->list, judged_on) });
}

void
wf_reader_add_override (WfReader *self, const WfUse *row)
{
  const WfOverride override = { wf_reader_intern (self, row), self->input };

  g_array_append_val (self->overrides, override);
}

guint
wf_reader_count (const WfReader *self)
{
  return self->sightings->len;
}

gboolean
wf_reader_is_whole (const WfReader *self)
{
  for (guint i = 0; i < self->reasons->len; i++)
    if (g_array_index (self->reasons, WfWarning, i).kind == WF_WARNING_GAP)
      return FALSE;
  for (guint i = 0; i < wf_use_list_get_n_warnings (self->list); i++)
    if (wf_use_list_get_warning (self->list, i)->kind == WF_WARNING_GAP)
      return FALSE;
  return TRUE;
}

gboolean
wf_reader_check (const WfReader *self, GError **error)
{
  return wf_progress_check (self->options->progress, error)
         && wf_limits_check_kernels (MAX (self->sightings->len, self->overrides->len),
                                     wf_use_list_get_string_bytes (self->list), error);
}

void
wf_reader_explain (WfReader *self, WfWarningKind kind, WfRemedy remedy, const char *reason)
{
  const WfWarning warning
      = { wf_use_list_intern (self->list, reason), { self->file }, remedy, kind };

  if (!self->is_quiet)
    g_array_append_val (self->reasons, warning);
}

static guint
hash_identity (gconstpointer key)
{
  const WfSighting *sighting = key;

  return g_direct_hash (sighting->use.build.name) * 31 + g_direct_hash (sighting->use.build.arch);
}

static gboolean
is_same_kernel (gconstpointer a, gconstpointer b)
{
  const WfSighting *first = a, *second = b;

  return first->use.build.name == second->use.build.name
         && first->use.build.arch == second->use.build.arch;
}

/* A build directory holds -rdc objects beside the program linked from them. This drops an unlinked
 * kernel if another input has its linked code, and warns about the rest. */
static void
settle_unlinked (WfReader *self)
{
  g_autoptr (GHashTable) finished = g_hash_table_new (hash_identity, is_same_kernel);
  WfSighting *sightings = (WfSighting *)self->sightings->data;
  guint warned_input = 0;

  for (guint i = 0; i < self->sightings->len; i++)
    if (sightings[i].origin == WF_ORIGIN_CODE)
      g_hash_table_add (finished, &sightings[i]);
  for (guint i = 0; i < self->sightings->len; i++)
    {
      WfSighting *sighting = &sightings[i];
      const WfSighting *twin;

      if (sighting->origin != WF_ORIGIN_UNLINKED)
        continue;
      twin = g_hash_table_lookup (finished, sighting);
      sighting->is_dropped = twin != NULL && twin->input != sighting->input;
      if (!sighting->is_dropped && warned_input != sighting->input)
        {
          wf_use_list_warn (self->list, sighting->use.location.file, 0,
                            "compiled with -rdc and not linked yet: a kernel that calls other "
                            "functions may end up with more registers and shared memory");
          warned_input = sighting->input;
        }
    }
}

/* The error lists the reasons, and then the warnings, with the remedies of them all. */
static void
refuse_empty (const WfReader *self, GError **error)
{
  g_autoptr (GString) text = g_string_new (self->reasons->len == 0 ? "\nno kernel found" : NULL);
  g_autoptr (GArray) shown = g_array_copy (self->reasons);

  g_array_set_size (shown, MIN (shown->len, MAX_REASONS_SHOWN));
  for (guint i = 0; i < MIN (wf_use_list_get_n_warnings (self->list), MAX_REASONS_SHOWN); i++)
    g_array_append_vals (shown, wf_use_list_get_warning (self->list, i), 1);
  for (guint i = 0; i < shown->len; i++)
    {
      g_autofree char *line = wf_warning_dup_text (&g_array_index (shown, WfWarning, i));

      g_string_append_printf (text, "\n%s", line);
    }
  wf_refuse (error, "%s", text->str + 1);
  for (guint i = 0; i < shown->len; i++)
    wf_error_suggest (error, g_array_index (shown, WfWarning, i).remedy);
}

/* Computes each launch's percentage of its input's total time. A row from an export keeps its saved
 * percentage, because the export may omit other kernels. */
static void
share_out_time (WfReader *self)
{
  WfSighting *sightings = (WfSighting *)self->sightings->data;
  g_autofree double *totals_ns = g_new0 (double, self->input + 1);

  for (guint i = 0; i < self->sightings->len; i++)
    if (!sightings[i].is_dropped)
      totals_ns[sightings[i].input] += MAX (sightings[i].use.timing.time_ns, 0);
  for (guint i = 0; i < self->sightings->len; i++)
    {
      WfTiming *timing = &sightings[i].use.timing;

      if (timing->time_ns != WF_UNKNOWN && isnan (timing->time_percent))
        timing->time_percent = 100.0 * timing->time_ns / totals_ns[sightings[i].input];
    }
}

/* Moves the sightings that are left into the list, with the overrides laid over them. */
static gboolean
fill_list (WfReader *self, GError **error)
{
  const WfSighting *sightings = (const WfSighting *)self->sightings->data;
  g_autoptr (WfOverrides) overrides = NULL;

  /* A profiled launch that could not be joined to a build becomes an override, so that it still
   * gives its block size to the kernels of that name. */
  for (guint i = 0; i < self->sightings->len; i++)
    if (sightings[i].origin == WF_ORIGIN_TIMING)
      g_array_append_vals (self->overrides, &(WfOverride){ sightings[i].use, sightings[i].input },
                           1);

  overrides = wf_overrides_new (self->overrides);
  for (guint i = 0; i < self->sightings->len; i++)
    {
      WfUse *use;

      if (!wf_progress_check (self->options->progress, error))
        return FALSE;
      if (sightings[i].is_dropped || sightings[i].origin == WF_ORIGIN_TIMING)
        continue;
      use = wf_use_list_add (self->list, &sightings[i].use);
      wf_witness_settle (use, self->options);
      wf_overrides_apply (overrides, use, sightings[i].input);
    }
  wf_overrides_warn (overrides, self->list);
  return TRUE;
}

WfUseList *
wf_reader_finish (WfReader *self, GError **error)
{
  if (!wf_reader_check (self, error))
    return NULL;
  settle_unlinked (self);
  wf_sightings_drop_matrix (self->sightings);
  share_out_time (self);
  wf_stale_tunings_withdraw (self->sightings, self->list);
  wf_join (self->sightings, self->list, self->options->catalog);
  if (!fill_list (self, error)
      || !wf_limits_check_kernels (0, wf_use_list_get_string_bytes (self->list), error))
    return NULL;
  if (wf_use_list_get_length (self->list) == 0)
    {
      refuse_empty (self, error);
      return NULL;
    }
  for (guint i = 0; i < self->reasons->len; i++)
    {
      const WfWarning *reason = &g_array_index (self->reasons, WfWarning, i);

      wf_use_list_add_warning (self->list, reason->kind, reason->location, reason->remedy, "%s",
                               reason->text);
    }
  return wf_use_list_ref (self->list);
}
