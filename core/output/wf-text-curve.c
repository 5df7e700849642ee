#include "output/wf-views.h"

#define LINES 8
#define EIGHTHS 8
#define MARGIN "       "

/* Each block size is two characters wide, and every fourth has a label. */
static void
append_bars (GString *out, const WfRow *row, int columns)
{
  static const char *const bars[EIGHTHS + 1] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };

  for (int line = LINES; line > 0; line--)
    {
      if (line % 2 == 0)
        g_string_append_printf (out, "%4d%% ┤", 100 * line / LINES);
      else
        g_string_append (out, "      │");
      for (int column = 1; column <= columns; column++)
        {
          const WfRow at = wf_row_at (row, column * WF_WARP_SIZE);
          const int height = (int)(wf_row_get_percent (&at) * LINES * EIGHTHS / 100 + 0.5);

          g_string_append_c (out, ' ');
          g_string_append (out, line == 1 && !wf_row_launches (&at)
                                    ? "×"
                                    : bars[CLAMP (height - (line - 1) * EIGHTHS, 0, EIGHTHS)]);
        }
      while (out->str[out->len - 1] == ' ')
        g_string_truncate (out, out->len - 1);
      g_string_append_c (out, '\n');
    }
}

void
wf_text_curve_append (GString *out, const WfRow *row)
{
  const int columns = row->target.arch->max_threads_per_block / WF_WARP_SIZE;
  const gboolean is_example = wf_row_is_at_example (row);
  const int current
      = !is_example && wf_row_get_threads (row) > 0 ? row->occupancy.warps_per_block : 0;
  const int recommended = (wf_row_find_marked_threads (row) + WF_WARP_SIZE - 1) / WF_WARP_SIZE;

  g_string_append_printf (out, "Occupancy by block size   %s◆ %s  × cannot launch\n",
                          is_example ? "" : "▲ this launch  ",
                          row->recommendation.basis == WF_SIZE_UNKNOWN ? "best occupancy"
                                                                       : "recommended");
  append_bars (out, row, columns);

  g_string_append (out, "      └");
  for (int column = 1; column <= columns; column++)
    g_string_append (out, column == current ? "─▲" : column == recommended ? "─◆" : "──");
  g_string_append (out, "\n" MARGIN " ");
  for (int column = 4; column <= columns; column += 4)
    g_string_append_printf (out, "%8d", column * WF_WARP_SIZE);
  g_string_append_c (out, '\n');
}
