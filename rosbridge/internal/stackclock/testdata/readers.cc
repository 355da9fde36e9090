// Reads every clock without a rest until standard input ends. It fails if one goes back, and
// prints how many milliseconds each has advanced.
#include <sys/time.h>
#include <time.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

static long read_clock(int clock) {
  timespec t = {};
  timeval v = {};
  switch (clock) {
    case -1: gettimeofday(&v, nullptr); return v.tv_sec * 1000000000L + v.tv_usec * 1000;
    case -2: return time(nullptr) * 1000000000L;
    case -3: timespec_get(&t, TIME_UTC); break;
    default: clock_gettime(clock, &t);
  }
  return t.tv_sec * 1000000000L + t.tv_nsec;
}

int main() {
  setlinebuf(stdout);
  std::atomic<bool> done = false;
  std::vector<std::thread> threads;
  for (int clock : {-3, -2, -1, CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_MONOTONIC_RAW, CLOCK_MONOTONIC_COARSE, CLOCK_BOOTTIME}) {
    threads.emplace_back([&done, clock, first = read_clock(clock)] {
      for (long last = first; !done;) {
        long now = read_clock(clock);
        if (now < last) {
          printf("clock %d went back by %ld ns\n", clock, last - now);
          exit(1);
        }
        last = now;
      }
      printf("advanced %ld\n", (read_clock(clock) - first) / 1000000);
    });
  }
  puts("started");
  getchar();
  done = true;
  for (auto &thread : threads) thread.join();
  printf("cpu %ld\n", read_clock(CLOCK_PROCESS_CPUTIME_ID) / 1000000);
}
