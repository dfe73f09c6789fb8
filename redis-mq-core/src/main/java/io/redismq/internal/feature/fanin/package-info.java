/** One listener over several sources: priorities, weights and partitions. */
@NullMarked
package io.redismq.internal.feature.fanin;

import org.jspecify.annotations.NullMarked;
