#pragma once

#include "document/wf-column.h"
#include "document/wf-evaluation.h"

/* How kernels are laid out in a list. */
typedef struct
{
  const char *query; /* Words that a name or an architecture must all have, in any case. */
  WfColumn order;
  gboolean is_reversed;
  gboolean groups;       /* The instances of a template stand under one heading. */
  gboolean has_launches; /* A kernel with several launches can be expanded to show them. */
  GHashTable *toggled;   /* The keys of the lines that the user has opened, or closed. */
} WfArrangement;

typedef enum
{
  WF_LINE_GROUP,
  WF_LINE_KERNEL,
  WF_LINE_LAUNCH,
} WfLineKind;

typedef struct
{
  const guint *kernels; /* Indices into the report. Only a group has more than one. */
  guint n_kernels;
  guint launch;
  WfLineKind kind : 2;
  guint depth : 2, is_in_group : 1, can_open : 1, is_open : 1;
} WfLine;

/* The lines of a list, from top to bottom. */
typedef struct
{
  WfEvaluation *evaluation;
  GArray *lines;   /* Of WfLine. */
  guint n_matches; /* How many kernels match the query. */
  guint *kernels;  /* Private. */
} WfOutline;

WfOutline *wf_outline_new (WfEvaluation *evaluation, const WfArrangement *arrangement);
void wf_outline_free (WfOutline *self);

static inline const WfLine *
wf_outline_get_line (const WfOutline *self, guint position)
{
  return &g_array_index (self->lines, WfLine, position);
}

/* The key of a line in `toggled`. It is made from names, so it stays valid after a rebuild. */
char *wf_outline_dup_key (const WfOutline *self, const WfLine *line);

/* The line of a kernel's @launch, or else that of the kernel, or else the closed group that has it.
 * WF_UNKNOWN if the query hides it. */
int wf_outline_find (const WfOutline *self, guint kernel, guint launch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfOutline, wf_outline_free)
