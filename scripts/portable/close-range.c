/* GLib calls close_range(), which came with glibc 2.34, to keep descriptors from a child process.
 * Where the kernel is older than 5.11 the call fails, and GLib reads /proc/self/fd instead. */

#include <sys/syscall.h>
#include <unistd.h>

/* The headers of Linux 4.18 lack the number, which is the same on x86-64 and aarch64. */
#ifndef SYS_close_range
#define SYS_close_range 436
#endif

__attribute__ ((visibility ("hidden"))) int
close_range (unsigned fd, unsigned max_fd, int flags)
{
  return (int)syscall (SYS_close_range, fd, max_fd, flags);
}
