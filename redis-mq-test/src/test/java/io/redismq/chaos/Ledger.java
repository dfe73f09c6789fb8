package io.redismq.chaos;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What every process did, in one order. It is a file that they all map into memory, so it owes nothing to Redis and
 * keeps the last entry before a kill -9.
 */
final class Ledger {

    /** What happened to a message. */
    enum Event {
        OFFERED,
        REFUSED,
        STORED,
        STARTED,
        FAILED,
        HANDLED
    }

    /** The time is the machine's, in milliseconds. */
    record Entry(Event event, int message, int attempt, int process, long time) {}

    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final List<Event> EVENTS = List.of(Event.values());
    private static final int SIZE_AT = 0;
    private static final int RELEASED_AT = 8;
    private static final int WIDTH = 16;

    private final ByteBuffer file;

    Ledger(Path path, Plan plan) {
        try (FileChannel channel =
                FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            file = channel.map(FileChannel.MapMode.READ_WRITE, 0, (8L * plan.messages() + 100_000) * WIDTH);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void add(Event event, int message, int attempt, int process) {
        long index = (long) LONGS.getAndAdd(file, SIZE_AT, 1L);
        int at = (int) (index + 1) * WIDTH;
        LONGS.set(file, at, (long) message << 32 | process << 16 | attempt << 8 | EVENTS.indexOf(event));
        LONGS.setVolatile(file, at + 8, System.currentTimeMillis());
    }

    int size() {
        return (int) (long) LONGS.getVolatile(file, SIZE_AT);
    }

    /** An entry without a time was cut short by a kill, and is left out. */
    Stream<Entry> entriesFrom(int first) {
        return IntStream.range(first, size())
                .mapToObj(index -> read((index + 1) * WIDTH))
                .filter(entry -> entry.time() != 0);
    }

    /** Lets the producers send the waves before this one. */
    void release(int waves) {
        LONGS.setVolatile(file, RELEASED_AT, (long) waves);
    }

    int released() {
        return (int) (long) LONGS.getVolatile(file, RELEASED_AT);
    }

    private Entry read(int at) {
        long time = (long) LONGS.getVolatile(file, at + 8);
        long packed = (long) LONGS.get(file, at);
        return new Entry(
                EVENTS.get((int) packed & 0xff),
                (int) (packed >>> 32),
                (int) (packed >>> 8) & 0xff,
                (int) (packed >>> 16) & 0xffff,
                time);
    }
}
