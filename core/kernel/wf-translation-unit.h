#pragma once

#include "hardware/wf-arch.h"

/* A source file, and how it is compiled. It never changes once it is shared. */
typedef struct
{
  char *label;   /* The file, as it is shown. */
  char *path;    /* Absolute. */
  char *program; /* Its nvcc, or NULL for the one on PATH. */
  GStrv flags;
  GStrv host_flags; /* Those of the flags that bear on host code that is already preprocessed. */
  /* Where the compiler starts. It is NULL if all the flags are understood, and their paths have
   * been made absolute. */
  char *folder;
  WfCode target; /* It counts unless the flags name an architecture. */

  char *build_target;      /* The CMake or meson target that it belongs to, or NULL. */
  gboolean is_relocatable; /* It is compiled with -rdc. */
  gboolean is_in_project;
  /* Its project has files that are not read, such as host code, which may include its headers. */
  gboolean has_unread_neighbours;
} WfTranslationUnit;

WfTranslationUnit *wf_translation_unit_new (void);
WfTranslationUnit *wf_translation_unit_ref (WfTranslationUnit *self);
void wf_translation_unit_unref (WfTranslationUnit *self);

static inline const char *
wf_translation_unit_get_program (const WfTranslationUnit *self)
{
  return self->program != NULL ? self->program : "nvcc";
}

/* An array that holds a reference to each of its units. */
GPtrArray *wf_translation_units_new (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WfTranslationUnit, wf_translation_unit_unref)
