// Timed waits for file descriptors.
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "clock.h"

EXPORT int ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout, const sigset_t *mask) {
  if (!follows(CLOCK_MONOTONIC) || !is_valid(timeout)) {
    return REAL(ppoll)(files, count, timeout, mask);
  }
  int64_t deadline = deadline_in(timeout), slice = next_slice(deadline);
  int ready;
  do {
    struct timespec real = to_timespec(slice);
    ready = REAL(ppoll)(files, count, &real, mask);
  } while (ready == 0 && (slice = next_slice(deadline)) > 0);
  return ready;
}

EXPORT int poll(struct pollfd *files, nfds_t count, int milliseconds) {
  if (milliseconds <= 0) {
    return REAL(poll)(files, count, milliseconds);
  }
  struct timespec timeout = to_timespec(milliseconds * MILLISECOND);
  return ppoll(files, count, &timeout, NULL);
}

// Programs built with _FORTIFY_SOURCE call these two, which end one whose array is too short.
EXPORT int __poll_chk(struct pollfd *files, nfds_t count, int milliseconds, size_t size) {
  return size / sizeof *files < count ? REAL(__poll_chk)(files, count, milliseconds, size) : poll(files, count, milliseconds);
}

EXPORT int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *timeout, const sigset_t *mask, size_t size) {
  return size / sizeof *files < count ? REAL(__ppoll_chk)(files, count, timeout, mask, size) : ppoll(files, count, timeout, mask);
}

// Each slice that times out empties the sets, so they are put back before the next.
static int select_until(int count, fd_set *sets[3], int64_t deadline, const sigset_t *mask) {
  size_t bytes = ((size_t)count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
  char asked[3][bytes + 1];
  for (int i = 0; i < 3; i++) {
    if (sets[i]) {
      memcpy(asked[i], sets[i], bytes);
    }
  }
  for (int64_t slice = next_slice(deadline);;) {
    struct timespec real = to_timespec(slice);
    int ready = REAL(pselect)(count, sets[0], sets[1], sets[2], &real, mask);
    if (ready != 0 || (slice = next_slice(deadline)) == 0) {
      return ready;
    }
    for (int i = 0; i < 3; i++) {
      if (sets[i]) {
        memcpy(sets[i], asked[i], bytes);
      }
    }
  }
}

// Some programs give their limit on open files as the count, beside sets of the usual size.
// Like the kernel, this looks no further into the sets than there are open files.
static int within_set(int count) {
  while (count > FD_SETSIZE && fcntl(count - 1, F_GETFD) < 0) {
    count--;
  }
  return count;
}

EXPORT int pselect(int count, fd_set *read, fd_set *write, fd_set *except, const struct timespec *timeout, const sigset_t *mask) {
  if (count < 0 || !follows(CLOCK_MONOTONIC) || !is_valid(timeout)) {
    return REAL(pselect)(count, read, write, except, timeout, mask);
  }
  return select_until(within_set(count), (fd_set *[]){read, write, except}, deadline_in(timeout), mask);
}

EXPORT int select(int count, fd_set *read, fd_set *write, fd_set *except, struct timeval *timeout) {
  if (count < 0 || !follows(CLOCK_MONOTONIC) || !timeout || timeout->tv_sec < 0 || timeout->tv_usec < 0) {
    return REAL(select)(count, read, write, except, timeout);
  }
  struct timespec duration = {.tv_sec = timeout->tv_sec + timeout->tv_usec / 1000000, .tv_nsec = timeout->tv_usec % 1000000 * 1000};
  int64_t deadline = deadline_in(&duration);
  int ready = select_until(within_set(count), (fd_set *[]){read, write, except}, deadline, NULL);
  struct timespec left = time_left(deadline);
  *timeout = (struct timeval){.tv_sec = left.tv_sec, .tv_usec = left.tv_nsec / 1000};
  return ready;
}

static int epoll_until(int epoll, struct epoll_event *events, int most, int64_t deadline, const sigset_t *mask) {
  int64_t slice = next_slice(deadline);
  int ready;
  do {
    ready = REAL(epoll_pwait)(epoll, events, most, (int)((slice + MILLISECOND - 1) / MILLISECOND), mask);
  } while (ready == 0 && (slice = next_slice(deadline)) > 0);
  return ready;
}

EXPORT int epoll_pwait(int epoll, struct epoll_event *events, int most, int milliseconds, const sigset_t *mask) {
  if (milliseconds <= 0 || !follows(CLOCK_MONOTONIC)) {
    return REAL(epoll_pwait)(epoll, events, most, milliseconds, mask);
  }
  return epoll_until(epoll, events, most, stack_now() + milliseconds * MILLISECOND, mask);
}

EXPORT int epoll_wait(int epoll, struct epoll_event *events, int most, int milliseconds) {
  return epoll_pwait(epoll, events, most, milliseconds, NULL);
}

EXPORT int epoll_pwait2(int epoll, struct epoll_event *events, int most, const struct timespec *timeout, const sigset_t *mask) {
  if (!follows(CLOCK_MONOTONIC) || !is_valid(timeout)) {
    return REAL(epoll_pwait2)(epoll, events, most, timeout, mask);
  }
  return epoll_until(epoll, events, most, deadline_in(timeout), mask);
}
