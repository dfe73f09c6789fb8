package io.redismq.internal.engine;

import io.redismq.ListenerSettings;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.RunTimes;
import io.redismq.internal.spi.Source;
import java.util.function.Supplier;

/**
 * What the engine needs to run a listener.
 *
 * @param batch how runs are formed; of size 1 for a listener of single messages
 * @param source makes a new source for each start
 */
public record Listener(
        ListenerSettings settings,
        ListenerSettings.Batch batch,
        Supplier<Source> source,
        Handler handler,
        RunTimes times) {}
