// Timers that are file descriptors. The kernel's timer is never armed: a thread of ours waits
// for the deadline, and then gives it its count. The descriptor is a real one, so that read,
// poll and close need no wrapping.
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/timerfd.h>

#include "clock.h"

// From linux/timerfd.h, which clashes with the C library's header.
#define SET_TICKS _IOW('T', 0, uint64_t)

struct timer {
  struct timer *next;
  int file;
  clockid_t clock;
  int64_t deadline, interval;
  uint64_t ticks;  // the count that it was last given
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct timer *timers;
static bool thread_runs;

static void fire(struct timer *timer, int64_t now) {
  uint64_t ticks = timer->interval ? (uint64_t)((now - timer->deadline) / timer->interval) + 1 : 1;
  timer->deadline = timer->interval ? timer->deadline + (int64_t)ticks * timer->interval : NEVER;
  struct itimerspec setting;
  if (REAL(timerfd_gettime)(timer->file, &setting) != 0) {  // it has been closed
    timer->deadline = NEVER;
    return;
  }
  struct pollfd unread = {.fd = timer->file, .events = POLLIN};
  timer->ticks = ticks + (poll(&unread, 1, 0) > 0 ? timer->ticks : 0);
  if (ioctl(timer->file, SET_TICKS, &timer->ticks) != 0) {
    // A kernel without checkpointing cannot take a count, but can fire once.
    REAL(timerfd_settime)(timer->file, 0, &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
  }
}

static void *run_timers(void *unused) {
  pthread_mutex_lock(&lock);
  for (;;) {
    int64_t now = stack_now(), first = NEVER;
    for (struct timer *timer = timers; timer; timer = timer->next) {
      if (timer->deadline <= now) {
        fire(timer, now);
      }
      first = timer->deadline < first ? timer->deadline : first;
    }
    struct timespec end = first == NEVER ? to_timespec(NEVER) : real_end(CLOCK_MONOTONIC, next_slice(first));
    REAL(pthread_cond_clockwait)(&changed, &lock, CLOCK_MONOTONIC, &end);
  }
  return unused;
}

// A child has no such thread, and the parent's goes on firing the timers that they share.
static void after_fork(void) {
  lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
  changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  thread_runs = false;
  for (struct timer *timer = timers; timer; timer = timer->next) {
    timer->deadline = NEVER;
  }
}

// pthread_atfork is this call, but lives in a static library of one version of glibc.
int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void), void *library);

__attribute__((constructor)) static void watch_forks(void) { __register_atfork(NULL, NULL, after_fork, NULL); }

// The thread must take none of the program's signals.
static int start_thread(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  int failure = pthread_create(&thread, NULL, run_timers, NULL);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  thread_runs = !failure;
  return failure;
}

static struct timer *find(int file) {
  struct timer *timer = timers;
  while (timer && timer->file != file) {
    timer = timer->next;
  }
  return timer;
}

EXPORT int timerfd_create(clockid_t clock, int flags) {
  int file = REAL(timerfd_create)(clock, flags);
  if (file < 0 || !follows(CLOCK_MONOTONIC)) {
    return file;
  }
  pthread_mutex_lock(&lock);
  struct timer *timer = find(file);  // one that had this number before
  if (!timer && (timer = malloc(sizeof *timer))) {
    timer->next = timers;
    timers = timer;
  }
  if (timer) {
    *timer = (struct timer){.next = timer->next, .file = file, .clock = clock, .deadline = NEVER};
  }
  pthread_mutex_unlock(&lock);
  return file;
}

static struct itimerspec setting_of(const struct timer *timer) {
  struct itimerspec setting = {.it_interval = to_timespec(timer->interval)};
  if (timer->deadline != NEVER) {
    int64_t left = timer->deadline - stack_now();
    setting.it_value = to_timespec(left > 0 ? left : 1);  // zero would say that it is not armed
  }
  return setting;
}

static int arm(struct timer *timer, int flags, const struct itimerspec *setting, struct itimerspec *old) {
  // Disarming the kernel's timer checks the descriptor and the flags, and clears the count.
  if (REAL(timerfd_settime)(timer->file, flags, &(struct itimerspec){0}, NULL) != 0) {
    return -1;
  }
  int failure = thread_runs ? 0 : start_thread();
  if (failure) {
    errno = failure;
    return -1;
  }
  struct itimerspec before = setting_of(timer);
  timer->interval = from_timespec(&setting->it_interval);
  timer->deadline = NEVER;
  if (from_timespec(&setting->it_value) != 0) {
    timer->deadline = flags & TFD_TIMER_ABSTIME ? deadline_at(timer->clock, &setting->it_value) : deadline_in(&setting->it_value);
  }
  if (old) {
    *old = before;
  }
  return REAL(pthread_cond_signal)(&changed);
}

EXPORT int timerfd_settime(int file, int flags, const struct itimerspec *setting, struct itimerspec *old) {
  pthread_mutex_lock(&lock);
  struct timer *timer = find(file);
  bool ours = timer && follows(timer->clock) && is_valid(&setting->it_value) && is_valid(&setting->it_interval);
  int result = ours ? arm(timer, flags, setting, old) : REAL(timerfd_settime)(file, flags, setting, old);
  pthread_mutex_unlock(&lock);
  return result;
}

EXPORT int timerfd_gettime(int file, struct itimerspec *setting) {
  pthread_mutex_lock(&lock);
  int result = REAL(timerfd_gettime)(file, setting);
  struct timer *timer = find(file);
  if (result == 0 && timer && follows(timer->clock)) {
    *setting = setting_of(timer);
  }
  pthread_mutex_unlock(&lock);
  return result;
}
