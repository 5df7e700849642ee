#include "capture/wf-capture-policy.h"

#include "capture/wf-hotspots.h"
#include "capture/wf-typical.h"
#include "toolchain/wf-scratch.h"

#include <math.h>

#define SECOND_NS ((gint64)1000000000)

/* Capturing stops once it has added this much time to the run: on speculation, for a kernel's
 * further configurations and for its first; and for a hot kernel, which also gets a share of the
 * time that the program has run. A kernel that the user named has no limit. */
#define FURTHER_NS (3 * SECOND_NS)
#define SPECULATION_NS (10 * SECOND_NS)
#define HOT_NS (60 * SECOND_NS)
#define HOT_SHARE 0.1

/* How long a capture waits for the GPU, at first and after one has had to give up. It waits longer
 * for a kernel that is known to be slow. */
#define PATIENCE_NS (5 * SECOND_NS)
#define SHORT_PATIENCE_NS (SECOND_NS / 2)
#define PATIENCE_FACTOR 4

#define MAX_TRIES 4
#define NEW_LAUNCHES 10
#define REVIEW_US 200000

/* Two times are alike if they are within this ratio, or this close. */
#define ALIKE_RATIO 1.25
#define ALIKE_NS 2000

/* A launch says nothing of those that take this many times as long. */
#define TRIVIAL_DIVISOR 4

/* What is known of a kernel's offers, and of a configuration's. */
typedef struct
{
  guint n_passed; /* Offers of new configurations that were turned down in a row. */
  double most_threads;
} Kernel;

typedef struct
{
  guint64 hash;
  gint64 n_launches; /* Roughly how many there are before its next offer. */
  guint n_offers, n_tries, last_capture;
  gboolean lacked_time;
} Candidate;

struct WfCapturePolicy
{
  WfBoardFolder *folder;
  WfBoard *board;
  gboolean has_names;
  WfHotspots *hotspots;
  GHashTable *kernels, *candidates;
  /* The WfTimedDefinition of each capture, from 1, until its files are removed. */
  GPtrArray *owners;
  gint64 started_us, reviewed_us, max_disk_bytes;
  gboolean is_closed, has_stalled;
};

WfCapturePolicy *
wf_capture_policy_new (WfBoardFolder *folder, const WfTuneOptions *options)
{
  const WfCapturePolicy policy
      = { folder,
          wf_board_folder_get_board (folder),
          options->patterns != NULL,
          wf_hotspots_new (options),
          g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
          g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, g_free),
          g_ptr_array_new (),
          g_get_monotonic_time (),
          .max_disk_bytes = wf_board_folder_get_free_bytes (folder) / 2 };

  g_ptr_array_add (policy.owners, NULL);
  return g_memdup2 (&policy, sizeof policy);
}

void
wf_capture_policy_free (WfCapturePolicy *self)
{
  wf_hotspots_free (self->hotspots);
  g_hash_table_unref (self->kernels);
  g_hash_table_unref (self->candidates);
  g_ptr_array_unref (self->owners);
  g_free (self);
}

static Kernel *
get_kernel (const WfCapturePolicy *self, const char *name)
{
  if (!g_hash_table_contains (self->kernels, name))
    g_hash_table_insert (self->kernels, g_strdup (name), g_new0 (Kernel, 1));
  return g_hash_table_lookup (self->kernels, name);
}

static Candidate *
get_candidate (const WfCapturePolicy *self, guint64 hash)
{
  if (!g_hash_table_contains (self->candidates, &hash))
    g_hash_table_add (self->candidates, g_memdup2 (&(Candidate){ hash }, sizeof (Candidate)));
  return g_hash_table_lookup (self->candidates, &hash);
}

static gboolean
is_held (const WfCapturePolicy *self, guint number)
{
  return number < self->owners->len && self->owners->pdata[number] != NULL
         && self->board->requests[number].state == WF_CAPTURE_SAVED;
}

static gboolean
is_longer (gint64 ns, gint64 other_ns)
{
  return (double)ns > ALIKE_RATIO * (double)other_ns && ns - other_ns > ALIKE_NS;
}

/* The captured launch whose time is nearest to @wanted_ns. An earlier one wins if it is near
 * enough, because a later one may find its answer already in memory. */
static const WfDisturbedLaunch *
find_held (const WfCapturePolicy *self, const WfConfiguration *configuration, gint64 wanted_ns)
{
  const WfDisturbedLaunch *best = NULL;

  for (guint i = 0; configuration->disturbed != NULL && i < configuration->disturbed->len; i++)
    {
      const WfDisturbedLaunch *launch
          = &g_array_index (configuration->disturbed, WfDisturbedLaunch, i);
      const gint64 ns = launch->sample.duration_ns;

      if (!is_held (self, launch->capture))
        continue;
      if (!is_longer (ns, wanted_ns) && !is_longer (wanted_ns, ns))
        return launch;
      if (best == NULL || ABS (ns - wanted_ns) < ABS (best->sample.duration_ns - wanted_ns))
        best = launch;
    }
  return best;
}

const WfDisturbedLaunch *
wf_capture_policy_choose (const WfCapturePolicy *self, const WfConfiguration *configuration)
{
  const gint64 typical_ns = wf_configuration_find_typical (configuration, 0).duration_ns;
  const WfDisturbedLaunch *launch = find_held (self, configuration, typical_ns);

  return launch != NULL && !is_longer (typical_ns / TRIVIAL_DIVISOR, launch->sample.duration_ns)
             ? launch
             : NULL;
}

/* The longer time of the last two samples, which is the best guess for the next launch. */
static gint64
find_recent_ns (const WfConfiguration *configuration)
{
  const GArray *samples = configuration->samples;
  gint64 ns = 0;

  for (guint i = 1; samples != NULL && i <= MIN (samples->len, 2); i++)
    ns = MAX (ns, g_array_index (samples, WfLaunchSample, samples->len - i).duration_ns);
  return ns;
}

static gboolean
is_given_up (const WfCapturePolicy *self, const Candidate *candidate)
{
  return candidate->n_tries >= MAX_TRIES
         || self->board->requests[candidate->last_capture].state >= WF_CAPTURE_STALLED;
}

/* A captured launch runs with a cold cache, so one that took longer than the others is replaced
 * only once. */
static gboolean
needs_capture (const WfCapturePolicy *self, const WfTimedConfiguration *timed)
{
  const WfConfiguration *configuration = timed->configuration;
  const Candidate *candidate = get_candidate (self, timed->hash);
  const gint64 recent_ns = find_recent_ns (configuration);
  const WfDisturbedLaunch *held = find_held (self, configuration, recent_ns);
  gint64 typical_ns;

  if (configuration->is_lumped || is_given_up (self, candidate)
      || (candidate->last_capture > 0
          && self->board->requests[candidate->last_capture].state <= WF_CAPTURE_BEGUN))
    return FALSE;
  if (held == NULL || is_longer (recent_ns, held->sample.duration_ns))
    return TRUE;
  typical_ns = wf_configuration_find_typical (configuration, 0).duration_ns;
  return candidate->n_tries == 1 && is_longer (held->sample.duration_ns / 2, typical_ns)
         && recent_ns >= typical_ns / 2;
}

static guint
count_replayed (const WfTimedDefinition *definition)
{
  return definition->is_hot ? MIN (definition->configurations->len, WF_MAX_REPLAYED_LAUNCHES) : 0;
}

/* The configuration with that @hash, if it would be replayed and needs a capture. */
static const WfConfiguration *
find_needy (const WfCapturePolicy *self, const WfTimedDefinition *definition, guint64 hash)
{
  for (guint i = 0; i < count_replayed (definition); i++)
    {
      const WfTimedConfiguration *timed
          = &g_array_index (definition->configurations, WfTimedConfiguration, i);

      if (timed->hash == hash && needs_capture (self, timed))
        return timed->configuration;
    }
  return NULL;
}

static gint64
get_hot_limit_ns (const WfCapturePolicy *self)
{
  const gint64 run_ns = (g_get_monotonic_time () - self->started_us) * 1000;

  return self->has_names ? WF_NEVER : HOT_NS + (gint64)(HOT_SHARE * (double)run_ns);
}

static double
count_threads (const WfSpoolSetup *setup)
{
  double threads = 1;

  for (int axis = 0; axis < 3; axis++)
    threads *= (double)setup->grid[axis] * setup->block[axis];
  return threads;
}

/* The limit on the added time for the first launch of a configuration, or 0 to turn it down. One
 * that is much larger than a kernel's earlier ones counts as its first, as those were a warm-up. */
static gint64
get_speculation_limit_ns (const WfCapturePolicy *self, const WfOpenOffer *offer,
                          const WfTimedDefinition *definition)
{
  if (!definition->is_wanted)
    return 0;
  if (count_threads (&offer->setup) > 2 * get_kernel (self, offer->name)->most_threads
      && definition->n_captures < 2 * WF_MAX_REPLAYED_LAUNCHES)
    return self->has_names ? WF_NEVER : SPECULATION_NS;
  if (definition->n_captures < WF_MAX_REPLAYED_LAUNCHES)
    return self->has_names ? HOT_NS : FURTHER_NS;
  return 0;
}

/* Removes the files of the captures that failed and, with @needs_room, those of kernels that are
 * not hot. Returns the bytes that the rest take. */
static gint64
tidy (WfCapturePolicy *self, gboolean needs_room)
{
  gint64 n_bytes = 0;

  for (guint number = 1; number < self->owners->len; number++)
    {
      const WfTimedDefinition *owner = self->owners->pdata[number];
      const WfCaptureRequest *request = &self->board->requests[number];
      const WfCaptureState state = request->state;
      g_autofree char *path = NULL;

      if (owner == NULL)
        continue;
      if (state < WF_CAPTURE_SAVED || (state == WF_CAPTURE_SAVED && (owner->is_hot || !needs_room)))
        {
          n_bytes += CLAMP (request->disk_bytes, 0, self->max_disk_bytes - n_bytes);
          continue;
        }
      path = wf_board_folder_dup_path (self->folder, number);
      wf_folder_remove (path);
      self->owners->pdata[number] = NULL;
      self->has_stalled |= state == WF_CAPTURE_STALLED;
    }
  return n_bytes;
}

/* Speculation gets half of the room, and gives way to a kernel that is known to matter. */
static gint64
make_room (WfCapturePolicy *self, gboolean matters)
{
  const gint64 half = self->max_disk_bytes / 2, n_used = tidy (self, FALSE);

  return matters ? self->max_disk_bytes - tidy (self, n_used > half / 2) : half - n_used;
}

/* How many launches of a configuration pass before its next offer. An offer costs a millisecond or
 * two, and more if kernels wait for each other. So the gaps grow with the launches so far, and
 * quickly unless the kernel is hot or new. */
static gint64
count_to_next_offer (const WfCapturePolicy *self, const WfTimedDefinition *definition,
                     Candidate *candidate)
{
  const gboolean is_watched
      = (definition->is_hot || candidate->n_launches < NEW_LAUNCHES) && !self->has_stalled;
  const gint64 gap = candidate->n_launches / (is_watched ? 4 : 1) + 1;

  candidate->n_launches = MIN (candidate->n_launches + gap + 1, WF_NEVER / 4);
  return is_given_up (self, candidate) ? WF_NEVER : gap;
}

/* A kernel is offered ever more rarely if it is not wanted, or if its new configurations keep being
 * turned down. */
static void
schedule (const WfCapturePolicy *self, const WfOpenOffer *offer,
          const WfTimedDefinition *definition, gint64 of_configuration)
{
  const guint n_passed = get_kernel (self, offer->name)->n_passed;
  const guint n_free = definition->is_wanted ? WF_MAX_REPLAYED_LAUNCHES : 0;
  const gboolean is_over = (self->is_closed && !definition->is_hot)
                           || self->board->added_ns >= get_hot_limit_ns (self);

  wf_board_set_countdowns (self->board, offer->name, &offer->setup,
                           is_over             ? WF_NEVER
                           : n_passed > n_free ? (gint64)1 << MIN (n_passed - n_free, 40)
                                               : 0,
                           of_configuration);
}

static void
answer (WfCapturePolicy *self, const WfOpenOffer *offer, const WfLaunchStats *stats,
        WfLoadedCode *code)
{
  WfTimedDefinition *definition = wf_hotspots_get_definition (self->hotspots, stats, offer->name);
  Kernel *kernel = get_kernel (self, offer->name);
  Candidate *candidate = get_candidate (self, wf_configuration_hash (offer->name, &offer->setup));
  const WfConfiguration *needy = find_needy (self, definition, candidate->hash);
  const gboolean is_new = candidate->n_offers++ == 0;
  const gint64 limit_ns = needy != NULL ? get_hot_limit_ns (self)
                          : is_new      ? get_speculation_limit_ns (self, offer, definition)
                                        : 0;
  WfCaptureRequest limits = { .max_ns = limit_ns - CLAMP (self->board->added_ns, 0, WF_NEVER) };
  const gboolean takes = limits.max_ns > 0;

  candidate->lacked_time |= limit_ns > 0 && !takes;
  kernel->n_passed = takes ? 0 : kernel->n_passed + (is_new || !definition->is_wanted);
  /* A capture that replaces another is looked at again at the next launch. */
  schedule (self, offer, definition,
            takes && candidate->n_tries > 0 ? 0
                                            : count_to_next_offer (self, definition, candidate));
  if (!takes)
    {
      wf_board_folder_answer (self->folder, NULL, code);
      return;
    }
  kernel->most_threads = fmax (kernel->most_threads, count_threads (&offer->setup));
  limits.max_disk_bytes = make_room (self, needy != NULL || self->has_names);
  limits.patience_ns
      = MAX (self->has_stalled ? SHORT_PATIENCE_NS : PATIENCE_NS,
             needy != NULL ? PATIENCE_FACTOR * MIN (find_recent_ns (needy), HOT_NS) : 0);
  candidate->n_tries++;
  candidate->last_capture = wf_board_folder_answer (self->folder, &limits, code);
  definition->n_captures++;
  if (candidate->last_capture > 0)
    g_ptr_array_add (self->owners, definition);
}

/* Asks for the next launch of each hot configuration that needs a capture. */
static void
review (WfCapturePolicy *self, const GPtrArray *definitions)
{
  if (!self->is_closed && !self->has_names && self->board->added_ns >= SPECULATION_NS)
    {
      wf_board_close (self->board);
      self->is_closed = TRUE;
    }
  tidy (self, FALSE);
  for (guint i = 0; i < definitions->len && self->board->added_ns < get_hot_limit_ns (self); i++)
    {
      const WfTimedDefinition *definition = definitions->pdata[i];

      for (guint j = 0; j < count_replayed (definition); j++)
        {
          const WfTimedConfiguration *timed
              = &g_array_index (definition->configurations, WfTimedConfiguration, j);

          if (needs_capture (self, timed))
            wf_board_set_countdowns (self->board, timed->name, &timed->configuration->setup, 0, 0);
        }
    }
}

void
wf_capture_policy_update (WfCapturePolicy *self, const WfOpenOffer *offer,
                          const WfLaunchStats *stats, WfLoadedCode *code)
{
  const gboolean is_due = g_get_monotonic_time () - self->reviewed_us >= REVIEW_US;
  const GPtrArray *definitions
      = offer != NULL || is_due ? wf_hotspots_update (self->hotspots, stats) : NULL;

  if (offer != NULL)
    answer (self, offer, stats, code);
  else if (is_due)
    {
      review (self, definitions);
      self->reviewed_us = g_get_monotonic_time ();
    }
}

WfReason
wf_capture_policy_explain (const WfCapturePolicy *self, const char *name,
                           const WfConfiguration *configuration, WfRemedy *out_remedy)
{
  const Candidate *candidate
      = get_candidate (self, wf_configuration_hash (name, &configuration->setup));
  const WfCaptureRequest *last = &self->board->requests[candidate->last_capture];

  if (candidate->last_capture > 0 && last->state != WF_CAPTURE_SAVED)
    return wf_capture_request_explain (last, out_remedy);
  if (candidate->lacked_time || (candidate->n_offers == 0 && self->is_closed))
    return wf_capture_request_explain (&(WfCaptureRequest){ .state = WF_CAPTURE_NO_TIME },
                                       out_remedy);
  if (candidate->n_offers == 0 && configuration->n_in_graphs == configuration->count)
    return wf_capture_request_explain (&(WfCaptureRequest){ .state = WF_CAPTURE_WHOLE_GRAPH },
                                       out_remedy);
  *out_remedy = is_held (self, candidate->last_capture) ? WF_REMEDY_RERUN : WF_REMEDY_NAME_OR_RERUN;
  return WF_REASON (is_held (self, candidate->last_capture) ? WF_REASON_UNTYPICAL
                                                            : WF_REASON_NOT_LAUNCHED_AGAIN);
}
