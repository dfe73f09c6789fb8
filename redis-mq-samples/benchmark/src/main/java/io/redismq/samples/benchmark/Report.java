package io.redismq.samples.benchmark;

import io.redismq.samples.benchmark.Figure.Cost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints each row as it is measured, and writes them all as a CSV file and a chart. */
final class Report {

    record Row(String suite, Figure figure, @Nullable Figure peer, Goal goal) {

        /** The ratio to the peer, or the value itself if there is none. */
        double score() {
            return peer == null ? figure.value() : figure.value() / peer.value();
        }

        String verdict() {
            return goal.verdict(score());
        }
    }

    private static final String LINE = "  %-54s %10s %-6s %-4s %8s %9s  %s";
    private static final String CSV_HEADER =
            "suite,row,value,unit,acknowledges,redis_cpu_us,client_cpu_us,longest_command_ms,ratio,peer,goal,verdict";

    private final List<Row> rows = new ArrayList<>();
    private final long start = System.nanoTime();
    private String suite = "";

    void begin(String suite) {
        this.suite = suite;
        System.out.println("\n" + suite);
        System.out.println(
                LINE.formatted("", "", "", "acks", "Redis us", "client us", "").stripTrailing());
    }

    void note(String text) {
        System.out.println("  " + text);
    }

    /** Adds a figure, unless this suite shows it already. */
    void show(Figure figure) {
        if (rows.stream()
                .noneMatch(row -> row.suite().equals(suite) && row.figure().equals(figure))) {
            show(figure, Goal.NONE);
        }
    }

    void show(Figure figure, Goal goal) {
        add(new Row(suite, figure, null, goal));
    }

    void compare(Figure figure, Figure peer) {
        compare(figure, peer, Goal.NONE);
    }

    void compare(Figure figure, Figure peer, Goal goal) {
        show(peer);
        add(new Row(suite, figure, peer, goal));
    }

    private void add(Row row) {
        rows.add(row);
        Figure figure = row.figure();
        Cost cost = figure.cost();
        String ratio = row.peer() == null
                ? ""
                : number(row.score()) + "x " + row.peer().name() + "  ";
        String goal = row.verdict().isEmpty() ? "" : "[goal " + row.goal().text() + ": " + row.verdict() + "]";
        System.out.println(LINE.formatted(
                        figure.name(),
                        number(figure.value()),
                        figure.unit(),
                        acks(figure),
                        cost == null ? "" : number(cost.redisMicros()),
                        cost == null ? "" : number(cost.clientMicros()),
                        ratio + goal)
                .stripTrailing());
    }

    void finish(Path directory, List<String> charted, String setting) throws IOException {
        Files.createDirectories(directory);
        Files.write(
                directory.resolve("results.csv"),
                Stream.concat(Stream.of(CSV_HEADER), rows.stream().map(Report::csv))
                        .toList());
        List<Row> bars = rows.stream()
                .filter(row -> charted.contains(row.suite())
                        && row.peer() != null
                        && !row.verdict().isEmpty())
                .toList();
        if (!bars.isEmpty()) {
            Files.writeString(directory.resolve("ratios.svg"), Chart.of(bars, setting));
        }
        System.out.printf(
                "%nGoals: %d met, %d missed, in %d s. Results are in %s%n",
                rows.stream().filter(row -> row.verdict().equals("met")).count(),
                rows.stream().filter(row -> row.verdict().equals("MISSED")).count(),
                Duration.ofNanos(System.nanoTime() - start).toSeconds(),
                directory.toAbsolutePath());
    }

    private static String csv(Row row) {
        Figure figure = row.figure();
        Cost cost = figure.cost();
        return String.join(
                ",",
                row.suite(),
                quoted(figure.name()),
                decimal(figure.value()),
                figure.unit(),
                acks(figure),
                cost == null ? "" : decimal(cost.redisMicros()),
                cost == null ? "" : decimal(cost.clientMicros()),
                cost == null ? "" : decimal(cost.longestMillis()),
                row.peer() == null ? "" : decimal(row.score()),
                row.peer() == null ? "" : quoted(row.peer().name()),
                row.goal().text(),
                row.verdict());
    }

    private static String acks(Figure figure) {
        return switch (figure.acks()) {
            case YES -> "yes";
            case NO -> "no";
            case NOT_A_CONSUMER -> "";
        };
    }

    static String number(double value) {
        boolean whole = value >= 100 || value == Math.rint(value);
        return String.format(Locale.ROOT, whole ? "%,.0f" : value < 1 ? "%.3f" : "%.2f", value);
    }

    private static String decimal(double value) {
        return String.format(Locale.ROOT, "%.3f", value);
    }

    private static String quoted(String text) {
        return '"' + text.replace("\"", "\"\"") + '"';
    }
}
