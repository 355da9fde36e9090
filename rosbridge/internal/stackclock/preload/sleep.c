// The sleeps, and waiting for a signal.
#include <signal.h>
#include <unistd.h>

#include "clock.h"

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left) {
  if (!follows(clock) || !is_valid(time)) {
    return REAL(clock_nanosleep)(clock, flags, time, left);
  }
  bool absolute = flags & TIMER_ABSTIME;
  int64_t deadline = absolute ? deadline_at(clock, time) : deadline_in(time);
  int64_t slice = next_slice(deadline);
  do {
    struct timespec real = to_timespec(slice);
    int failure = REAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, &real, NULL);
    if (failure) {
      if (left && !absolute) {
        *left = time_left(deadline);
      }
      return failure;
    }
  } while ((slice = next_slice(deadline)) > 0);
  return 0;
}

EXPORT int nanosleep(const struct timespec *duration, struct timespec *left) {
  int failure = clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left);
  if (failure) {
    errno = failure;
    return -1;
  }
  return 0;
}

EXPORT int usleep(useconds_t microseconds) {
  struct timespec duration = to_timespec(microseconds * INT64_C(1000));
  return nanosleep(&duration, NULL);
}

EXPORT unsigned sleep(unsigned seconds) {
  struct timespec left = {.tv_sec = seconds};
  return nanosleep(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}

EXPORT int sigtimedwait(const sigset_t *set, siginfo_t *info, const struct timespec *timeout) {
  if (!follows(CLOCK_MONOTONIC) || !is_valid(timeout)) {
    return REAL(sigtimedwait)(set, info, timeout);
  }
  int64_t deadline = deadline_in(timeout), slice = next_slice(deadline);
  int result;
  do {
    struct timespec real = to_timespec(slice);
    result = REAL(sigtimedwait)(set, info, &real);
  } while (result < 0 && errno == EAGAIN && (slice = next_slice(deadline)) > 0);
  return result;
}
