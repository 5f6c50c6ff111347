#!/bin/sh
# Runs the JUnit tests on the packed runtime. Arguments go to JUnit's console launcher: with none,
# every test runs that needs neither java.desktop nor PoCL. CLU_DEVICE chooses the device.
set -eu
pack=$(cd "$(dirname "$0")/.." && pwd)
[ $# -gt 0 ] || set -- --scan-classpath "$pack/test/classes"
export CLU_TEST_TOOLS="$pack/test"
exec "$pack/runtime/bin/java" -Xcheck:jni -XX:+AllowUserSignalHandlers --enable-native-access=ALL-UNNAMED \
  -Dfake.driver="$pack/test/lib/libclu_fake_driver.so" -cp "$pack/lib/*:$pack/test/lib/*:$pack/test/classes" \
  org.junit.platform.console.ConsoleLauncher execute --disable-banner --details=summary \
  --exclude-tag=desktop --exclude-tag=pocl --exclude-tag=fake-gpu "$@"
