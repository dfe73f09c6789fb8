/**
 * Real Redis servers, network faults and child JVMs for tests and samples. Everything listens on loopback only, and no
 * process outlives the JVM that started it. Child processes need a POSIX shell: Linux, macOS or WSL.
 */
@NullMarked
package io.redismq.test;

import org.jspecify.annotations.NullMarked;
