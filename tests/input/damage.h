#pragma once

#include <glib.h>

/* What happens to a log on its way to us. Each function rewrites @text, whose lines end in '\n',
 * and notes in @story what it did. */
typedef struct
{
  GRand *random;
  GString *text, *story;
  int margin; /* The width of the prefixes. */
} Damage;

void damage_add_noise (Damage *self);
void damage_add_colours (Damage *self);
void damage_add_prefixes (Damage *self);
void damage_wrap_at_column (Damage *self);
void damage_wrap_at_spaces (Damage *self);
void damage_collapse (Damage *self);
void damage_typeset (Damage *self);
void damage_change_line_ends (Damage *self);
