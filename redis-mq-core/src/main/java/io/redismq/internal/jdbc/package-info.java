/** What the features that use the application's database share. Nothing here loads unless one of them is on. */
@NullMarked
package io.redismq.internal.jdbc;

import org.jspecify.annotations.NullMarked;
