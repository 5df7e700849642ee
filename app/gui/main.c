#include "shell/wf-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (WfApplication) application = wf_application_new ();

  return g_application_run (G_APPLICATION (application), argc, argv);
}
