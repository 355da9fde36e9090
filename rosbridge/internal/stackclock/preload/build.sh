#!/bin/sh
# Builds the clock library into the folder given. CC may name a cross compiler.
#
# It is linked to no version of glibc, so that one file loads in every ROS image from
# Ubuntu 20.04 on. Up to glibc 2.33, libdl and libpthread hold some of what it calls.
set -eu
# shellcheck disable=SC2086 # CC may hold options
exec ${CC:-cc} -std=gnu11 -D_GNU_SOURCE -U_FORTIFY_SOURCE -O2 -Wall -Wextra -Wconversion -Werror \
  -fPIC -fvisibility=hidden -fno-stack-protector -fno-delete-null-pointer-checks -Wno-nonnull-compare \
  -shared -nostdlib -s -o "$1/libpaddock-clock.so" "$(dirname "$0")"/*.c \
  -Wl,--no-as-needed -l:libdl.so.2 -l:libpthread.so.0 -lgcc
