/** From a delivery to the user's listener: decoding, the message view and expressions on it. */
@NullMarked
package io.redismq.internal.listener;

import org.jspecify.annotations.NullMarked;
