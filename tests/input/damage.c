#include "damage.h"

#include <string.h>

#define MIN_WIDTH 16
#define MAX_WIDTH 133

#define PICK(self, choices) (choices)[g_rand_int_range ((self)->random, 0, G_N_ELEMENTS (choices))]

static gboolean
one_in (const Damage *self, int n)
{
  return g_rand_int_range (self->random, 0, n) == 0;
}

static GStrv
take_lines (Damage *self)
{
  GStrv lines;

  if (g_str_has_suffix (self->text->str, "\n"))
    g_string_truncate (self->text, self->text->len - 1);
  lines = g_strsplit (self->text->str, "\n", -1);
  g_string_truncate (self->text, 0);
  return lines;
}

void
damage_add_noise (Damage *self)
{
  static const char *const noise[] = {
    "",
    "[ 42%] Building CXX object src/CMakeFiles/app.dir/io.cpp.o",
    "make[2]: Entering directory '/src/app/build'",
    "io.cpp:12:7: warning: unused variable 'registers' [-Wunused-variable]",
    "-- Found 3 kernels that used 64 registers each",
    "[17/96] nvcc -O3 -arch=sm_52 -c fft.cu",
  };
  g_auto (GStrv) lines = take_lines (self);

  g_string_append (self->story, "noise; ");
  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_string_append_printf (self->text, "%s\n", lines[i]);
      if (one_in (self, 4))
        g_string_append_printf (self->text, "%s\n", PICK (self, noise));
    }
}

void
damage_add_colours (Damage *self)
{
  static const char *const codes[]
      = { "\033[0m", "\033[01;31m\033[K", "\033[38;5;208m", "\033[m", "\033(B", "\033]0;make\a" };
  g_autofree char *text = g_strdup (self->text->str);

  g_string_append (self->story, "colours; ");
  g_string_truncate (self->text, 0);
  for (const char *p = text; *p != '\0'; p++)
    {
      if ((*p & 0xC0) != 0x80 && one_in (self, 25))
        g_string_append (self->text, PICK (self, codes));
      g_string_append_c (self->text, *p);
    }
}

void
damage_add_prefixes (Damage *self)
{
  /* @ is the line's number, and ~ a clock that runs on. */
  static const char *const prefixes[] = {
    "> ",
    ">> ",
    "    ",
    "3>",
    "#12 ~ ",
    "[09:41:~] ",
    "│ ",
    "2025-03-11T09:41:~Z ",
    "@\t",
    "build.log:@:",
    "[rank0]: ",
    "builder-1  | ",
    "// ",
    "[   ~] INFO ",
    "(Worker pid=4711) ",
    "Mar 11 09:41:07 ci make[88]: ",
  };
  const char *prefix = PICK (self, prefixes);
  g_auto (GStrv) lines = take_lines (self);

  self->margin = (int)strlen (prefix);
  g_string_append_printf (self->story, "prefix “%s”; ", prefix);
  for (int i = 0; lines[i] != NULL; i++)
    {
      for (const char *p = prefix; *p != '\0'; p++)
        if (*p == '@')
          g_string_append_printf (self->text, "%d", 995 + i);
        else if (*p == '~')
          g_string_append_printf (self->text, "%02d.%d", 8 + i / 3, i % 3 * 3);
        else
          g_string_append_c (self->text, *p);
      g_string_append_printf (self->text, "%s\n", lines[i]);
    }
}

static void
wrap (Damage *self, gboolean at_spaces)
{
  const int width = self->margin + g_rand_int_range (self->random, MIN_WIDTH, MAX_WIDTH);
  g_auto (GStrv) lines = take_lines (self);

  g_string_append_printf (self->story, "wrapped %s %d; ", at_spaces ? "by words to" : "at", width);
  for (gsize i = 0; lines[i] != NULL; i++)
    {
      const char *rest = lines[i];

      while (g_utf8_strlen (rest, -1) > width)
        {
          const char *end = g_utf8_offset_to_pointer (rest, width);

          if (at_spaces)
            {
              const char *space = memrchr (rest, ' ', end + 1 - rest);

              end = space != NULL && space > rest ? space : strchr (end, ' ');
              if (end == NULL)
                break;
            }
          g_string_append_printf (self->text, "%.*s\n", (int)(end - rest), rest);
          rest = end + at_spaces;
        }
      g_string_append_printf (self->text, "%s\n", rest);
    }
}

void
damage_wrap_at_column (Damage *self)
{
  wrap (self, FALSE);
}

void
damage_wrap_at_spaces (Damage *self)
{
  wrap (self, TRUE);
}

void
damage_collapse (Damage *self)
{
  g_string_append (self->story, "collapsed; ");
  g_string_replace (self->text, "\n", " ", 0);
  while (g_string_replace (self->text, "  ", " ", 0) > 0)
    continue;
  g_string_append_c (self->text, '\n');
}

void
damage_typeset (Damage *self)
{
  static const char *const quotes[] = { "’", "&#39;", "\\'", "`", "\"" };
  static const char *const spaces[] = { "\u00A0", "&nbsp;", "\u202F", " " };

  g_string_append (self->story, "typeset; ");
  g_string_replace (self->text, "'", PICK (self, quotes), 0);
  g_string_replace (self->text, " ", PICK (self, spaces), 0);
}

void
damage_change_line_ends (Damage *self)
{
  static const char *const ends[] = { "\r\n", "\r", "\r\r\n", "\\n", "\\r\\n", "<br>", "\n\n" };
  const char *end = PICK (self, ends);
  g_autofree char *shown = g_strescape (end, NULL);

  g_string_append_printf (self->story, "lines end in %s; ", shown);
  g_string_replace (self->text, "\n", end, 0);
}
