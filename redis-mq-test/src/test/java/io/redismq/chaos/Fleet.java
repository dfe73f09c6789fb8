package io.redismq.chaos;

import static com.google.common.base.Preconditions.checkState;

import io.redismq.test.JavaProcess;
import io.redismq.test.RedisDeployment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The producer and worker JVMs of one run. A seat keeps its role and its way to Redis from one process to the next. */
final class Fleet implements AutoCloseable {

    static final String READY = "ready for chaos";
    static final int SEATS = 2;

    private final Map<String, String> properties;
    private final List<RedisDeployment> ways;
    private final List<Seat> seats = new ArrayList<>();
    private int processes;

    /** @param ways how each seat of a role reaches Redis */
    Fleet(Map<String, String> properties, List<RedisDeployment> ways) {
        this.properties = properties;
        this.ways = ways;
    }

    /** Starts the role's processes, and returns when they are at work. */
    List<Seat> hire(Class<?> role) {
        List<Seat> hired = IntStream.range(0, SEATS)
                .mapToObj(number -> new Seat(role, number))
                .toList();
        seats.addAll(hired);
        hired.forEach(Seat::start);
        hired.forEach(seat -> seat.process().awaitLine(READY));
        return hired;
    }

    /** The last words of each process that has ended unasked. */
    List<String> casualties() {
        return seats.stream()
                .map(Seat::process)
                .filter(process -> !process.isAlive())
                .map(process -> "A process ended by itself: " + String.join("\n", process.output()))
                .toList();
    }

    @Override
    public void close() {
        seats.forEach(seat -> seat.process().close());
    }

    final class Seat {
        private final Class<?> role;
        private final int number;
        private JavaProcess process;
        private int id;

        private Seat(Class<?> role, int number) {
            this.role = role;
            this.number = number;
        }

        JavaProcess process() {
            return process;
        }

        /** What the ledger calls the process. */
        int id() {
            return id;
        }

        void replace(Consumer<JavaProcess> end) {
            checkState(process.isAlive(), "%s", casualties());
            end.accept(process);
            process.awaitExit();
            start();
            process.awaitLine(READY);
        }

        private void start() {
            id = ++processes;
            process = JavaProcess.of(role)
                    .jvmOptions("-Xmx192m", "-XX:+ExitOnOutOfMemoryError")
                    .properties(properties)
                    .properties(ways.get(number).properties())
                    .property("seat", Integer.toString(number))
                    .property("process", Integer.toString(id))
                    .start();
        }
    }
}
