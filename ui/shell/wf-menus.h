#pragma once

#include <gtk/gtk.h>

/* Gives the buttons of the header bar their menus. @recent becomes a section of the first. */
void wf_menus_install (GtkMenuButton *open, GtkMenuButton *export, GtkMenuButton *primary,
                       GMenu *recent);
