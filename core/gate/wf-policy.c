#include "gate/wf-policy.h"

#include "kernel/names/wf-patterns.h"

struct WfPolicy
{
  GArray *rows;
  WfPatterns *names; /* One for each row. */
};

static void
clear_row (gpointer data)
{
  const WfPolicyRow *row = data;

  g_free (row->name);
  g_free (row->reason);
}

WfPolicy *
wf_policy_new (void)
{
  WfPolicy *self = g_new (WfPolicy, 1);

  *self = (WfPolicy){ g_array_new (FALSE, FALSE, sizeof (WfPolicyRow)), wf_patterns_new (NULL) };
  g_array_set_clear_func (self->rows, clear_row);
  return self;
}

void
wf_policy_free (WfPolicy *self)
{
  wf_patterns_free (self->names);
  g_array_unref (self->rows);
  g_free (self);
}

void
wf_policy_add (WfPolicy *self, const WfPolicyRow *row)
{
  g_array_append_vals (self->rows, row, 1);
  wf_patterns_add (self->names, row->name);
}

static gboolean
sets_limit (const WfPolicyRow *rule, WfCheck check)
{
  return !isnan (rule->limits.values[check]);
}

/* A trade is one kind of regression. */
static gboolean
waives (const WfPolicyRow *rule, WfCheck check)
{
  return (rule->waived & 1U << check)
         || (check == WF_CHECK_TRADE && waives (rule, WF_CHECK_REGRESSION));
}

static const WfPolicyRow *
find (WfPolicy *self, gboolean (*applies) (const WfPolicyRow *rule, WfCheck check), WfCheck check,
      const WfRow *row)
{
  const GArray *numbers = self != NULL ? wf_patterns_match (self->names, row->launch) : NULL;

  for (guint i = 0; numbers != NULL && i < numbers->len; i++)
    {
      const WfPolicyRow *rule
          = &g_array_index (self->rows, WfPolicyRow, g_array_index (numbers, guint, i));

      if (applies (rule, check)
          && (rule->cc == 0 || (row->target.arch != NULL && row->target.arch->cc == rule->cc)))
        return rule;
    }
  return NULL;
}

const WfPolicyRow *
wf_policy_find_limit (WfPolicy *self, WfCheck check, const WfRow *row)
{
  return find (self, sets_limit, check, row);
}

const WfPolicyRow *
wf_policy_find_waiver (WfPolicy *self, WfCheck check, const WfRow *row)
{
  return find (self, waives, check, row);
}

GPtrArray *
wf_policy_dup_unmatched (const WfPolicy *self)
{
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; i < self->rows->len; i++)
    if (!wf_patterns_has_matched (self->names, i))
      g_ptr_array_add (rows, &g_array_index (self->rows, WfPolicyRow, i));
  return rows;
}
