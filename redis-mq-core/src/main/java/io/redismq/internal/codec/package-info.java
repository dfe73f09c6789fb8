/** Payloads to bytes and stream fields, and back. */
@NullMarked
package io.redismq.internal.codec;

import org.jspecify.annotations.NullMarked;
