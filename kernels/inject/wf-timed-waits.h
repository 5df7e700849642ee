#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>
#include <time.h>

/* Waiting by a chosen clock came with glibc 2.30. A build for an older one waits by the wall clock,
 * so setting the time during a wait makes that one wait longer or shorter. */

#if !__GLIBC_PREREQ(2, 30)

static inline struct timespec
wf_to_wall_clock (clockid_t clock, const struct timespec *deadline)
{
  struct timespec now, wall;
  int64_t ns;

  clock_gettime (clock, &now);
  clock_gettime (CLOCK_REALTIME, &wall);
  ns = (int64_t)(wall.tv_sec + deadline->tv_sec - now.tv_sec) * 1000000000 + wall.tv_nsec
       + deadline->tv_nsec - now.tv_nsec;
  return (struct timespec){ ns / 1000000000, ns % 1000000000 };
}

static inline int
sem_clockwait (sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
  const struct timespec wall = wf_to_wall_clock (clock, deadline);

  return sem_timedwait (semaphore, &wall);
}

static inline int
pthread_rwlock_clockrdlock (pthread_rwlock_t *lock, clockid_t clock,
                            const struct timespec *deadline)
{
  const struct timespec wall = wf_to_wall_clock (clock, deadline);

  return pthread_rwlock_timedrdlock (lock, &wall);
}

static inline int
pthread_rwlock_clockwrlock (pthread_rwlock_t *lock, clockid_t clock,
                            const struct timespec *deadline)
{
  const struct timespec wall = wf_to_wall_clock (clock, deadline);

  return pthread_rwlock_timedwrlock (lock, &wall);
}

#endif
