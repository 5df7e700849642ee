#include "input/table/wf-profile-tally.h"

#include "base/wf-limits.h"
#include "model/wf-fields.h"

#include <string.h>

struct WfProfileTally
{
  WfReader *reader;
  GPtrArray *uses;
  GHashTable *configurations; /* The same uses, as a set. */
  GHashTable *devices;        /* A WfTarget for each name. */
};

static guint
hash_configuration (gconstpointer use)
{
  return wf_fields_hash (wf_fields_with_role (WF_ROLES_FIGURES), use);
}

static gboolean
equal_configurations (gconstpointer a, gconstpointer b)
{
  return wf_fields_compare (wf_fields_with_role (WF_ROLES_TYPED), a, b) == 0;
}

WfProfileTally *
wf_profile_tally_new (WfReader *reader)
{
  WfProfileTally *self = g_new (WfProfileTally, 1);

  self->reader = reader;
  self->uses = g_ptr_array_new_with_free_func (g_free);
  self->configurations = g_hash_table_new (hash_configuration, equal_configurations);
  self->devices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

void
wf_profile_tally_free (WfProfileTally *self)
{
  g_ptr_array_unref (self->uses);
  g_hash_table_unref (self->configurations);
  g_hash_table_unref (self->devices);
  g_free (self);
}

/* The length of @text without a final " (0)" or " [112]": a device's or a launch's number. */
static gsize
measure_unnumbered (const char *text, const char *brackets)
{
  const char *open = strrchr (text, brackets[0]);
  const gsize n_digits = open != NULL ? strspn (open + 1, "0123456789") : 0;

  return n_digits > 0 && open > text && open[-1] == ' '
                 && g_str_equal (open + 1 + n_digits, brackets + 1)
             ? (gsize)(open - 1 - text)
             : strlen (text);
}

static const WfTarget *
find_device (WfProfileTally *self, const char *device, const WfUse *launch)
{
  WfTarget *target = g_hash_table_lookup (self->devices, device);
  g_autofree char *name = NULL, *shown = NULL;

  if (target != NULL)
    return target;
  target = g_new (WfTarget, 1);
  *target = WF_NO_TARGET;
  g_hash_table_insert (self->devices, g_strdup (device), target);

  name = g_strndup (device, measure_unnumbered (device, "()"));
  shown = wf_text_dup_line (name, WF_SHOWN_NAME_CHARS);
  if (!wf_catalog_find_gpu (self->reader->options->catalog, name, target, NULL)
      && launch->build.arch == NULL && self->reader->options->target == NULL)
    wf_reader_advise (self->reader, WF_WARNING_PLAIN, launch->location.line,
                      WF_REMEDY_CHOOSE_TARGET, "the device “%s” is not in the table of GPUs",
                      shown);
  return target;
}

void
wf_profile_tally_add (WfProfileTally *self, const WfUse *launch, const char *device)
{
  const WfTarget *target = device != NULL ? find_device (self, device, launch) : NULL;
  g_autofree char *name
      = g_strndup (launch->build.name, measure_unnumbered (launch->build.name, "[]"));
  WfUse use = *launch, *known;

  if (target != NULL && target->arch != NULL
      && (use.build.arch == NULL || g_str_equal (use.build.arch, target->arch->name)))
    {
      use.build.arch = target->arch->name;
      use.launch.gpu = target->gpu;
    }
  use.build.name = wf_use_list_intern (self->reader->list, name);
  use.build.arch = wf_use_list_intern (self->reader->list, use.build.arch);
  use.timing.launches = 1;

  known = g_hash_table_lookup (self->configurations, &use);
  /* One beyond the limit is kept, for the reader to refuse. */
  if (known == NULL && self->uses->len > WF_MAX_KERNELS)
    return;
  if (known == NULL)
    {
      known = g_memdup2 (&use, sizeof use);
      g_ptr_array_add (self->uses, known);
      g_hash_table_add (self->configurations, known);
      return;
    }
  known->timing.launches++;
  known->smem_is_approximate = known->smem_is_approximate || use.smem_is_approximate;
  if (use.timing.time_ns == WF_UNKNOWN || known->timing.time_ns == WF_UNKNOWN
      || __builtin_add_overflow (known->timing.time_ns, use.timing.time_ns, &known->timing.time_ns))
    known->timing.time_ns = WF_UNKNOWN;
}

void
wf_profile_tally_finish (WfProfileTally *self)
{
  const WfFields smem = WF_FIELD_BIT (WF_FIELD_STATIC_SMEM) | WF_FIELD_BIT (WF_FIELD_DYNAMIC_SMEM);
  const WfFields registers = WF_FIELD_BIT (WF_FIELD_REGISTERS);
  const WfUse *lacking = NULL;
  WfFields given = 0;

  for (guint i = 0; i < self->uses->len; i++)
    {
      const WfUse *use = self->uses->pdata[i];

      given |= wf_fields_find_stated (smem | registers, use);
      if (lacking == NULL && wf_fields_find_stated (given, use) != given)
        lacking = use;
      wf_reader_add (self->reader, use,
                     use->build.registers != WF_UNKNOWN ? WF_ORIGIN_ROW : WF_ORIGIN_TIMING);
    }
  if (self->uses->len == 0)
    wf_reader_explain (self->reader, WF_WARNING_GAP, WF_REMEDY_NONE,
                       "no kernel found: this profile has no kernel launch");
  else if (!(given & registers))
    wf_reader_explain (self->reader, WF_WARNING_PLAIN, WF_REMEDY_NONE,
                       "this profile has no register counts; with Nsight Compute, "
                       "add --section LaunchStats");
  else if (!(given & smem))
    wf_reader_miss (self->reader, 0, "this profile does not give shared memory, which counts as 0");
  else if (lacking != NULL)
    wf_reader_miss (self->reader, lacking->location.line,
                    "this launch lacks its registers or a shared size, which others have; the "
                    "profile may be cut short");
}
